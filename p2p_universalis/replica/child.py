"""The child process: answers one job at a time, and ends when its parent's pipe closes."""

import os
import pickle
import sys
from contextlib import suppress
from typing import IO

from p2p_universalis import system
from p2p_universalis.replica import limits


def encode(value: object) -> bytes:
    # Pickle is safe here: both ends are this program, and peers' bytes stay opaque inside.
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(4) + data


def receive(pipe: IO[bytes]) -> object:
    size = int.from_bytes(pipe.read(4))
    data = pipe.read(size)
    if not data or len(data) < size:
        raise EOFError
    return pickle.loads(data)


def main() -> None:
    # Here, because the parent imports this module too and must not load Automerge.
    from p2p_universalis.replica.documents import Documents

    system.limit_own_memory(limits.CHILD_BYTES)
    documents = Documents()
    # The first answer says that we are ready, and who: on Windows a launcher stands between us.
    answer: object = os.getpid()
    with suppress(EOFError, OSError):
        while True:
            sys.stdout.buffer.write(encode(answer))
            sys.stdout.buffer.flush()
            job = receive(sys.stdin.buffer)
            # The parent times each job too, but it may be dead by then.
            system.die_after(2 * limits.JOB_SECONDS)
            answer = documents.run(job)  # type: ignore[arg-type]
            system.die_after(0)
