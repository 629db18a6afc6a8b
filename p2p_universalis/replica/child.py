"""The child process: answers one job at a time, and ends when its parent's pipe closes."""

import pickle
import sys
from contextlib import suppress
from typing import IO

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


if sys.platform == "win32":
    import faulthandler

    def _limit_memory() -> None:
        """Windows has no such limit; the screening of changes bounds their size instead."""

    def _die_after(seconds: int) -> None:
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True)
        else:
            faulthandler.cancel_dump_traceback_later()

else:
    import resource
    import signal

    def _limit_memory() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS refuses
            resource.setrlimit(resource.RLIMIT_AS, (limits.CHILD_BYTES, limits.CHILD_BYTES))

    def _die_after(seconds: int) -> None:
        signal.alarm(seconds)


def main() -> None:
    # Here, because the parent imports this module too and must not load Automerge.
    from p2p_universalis.replica.documents import Documents

    _limit_memory()
    documents = Documents()
    answer: object = None  # the first one says that we are ready
    with suppress(EOFError, OSError):
        while True:
            sys.stdout.buffer.write(encode(answer))
            sys.stdout.buffer.flush()
            job = receive(sys.stdin.buffer)
            # The parent times each job too, but it may be dead by then.
            _die_after(2 * limits.JOB_SECONDS)
            answer = documents.run(job)  # type: ignore[arg-type]
            _die_after(0)
