"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from p2p_universalis import system
from p2p_universalis.storage.failures import as_cannot_write


@contextmanager
def whole(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` once it is written and synced. Raises OSError."""
    draft = path.with_name(f".universalis-{os.urandom(6).hex()}.new")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            file.flush()
            system.sync(file.fileno())
        system.replace(draft, path)
        with suppress(OSError):  # Not every kind of disk can.
            system.sync_name(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_privately(path: Path, data: bytes) -> None:
    """Replace a file in one step, readable only by its owner."""
    with as_cannot_write(path), whole(path, 0o600) as file:
        file.write(data)
