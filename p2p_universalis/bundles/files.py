"""Opening and replacing the files that players carry."""

import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from p2p_universalis.bundles.failures import BadFile, FileFlaw
from p2p_universalis.storage import atomic
from p2p_universalis.storage.failures import CannotWrite


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise BadFile(path, FileFlaw.UNKNOWN)
        file = path.open("rb")
    except (OSError, ValueError) as error:
        raise BadFile(path, FileFlaw.UNREADABLE, _why(error)) from error
    with file:
        yield file


def read(file: BinaryIO, path: Path, size: int) -> bytes:
    try:
        return file.read(size)
    except OSError as error:  # A USB stick was pulled out, say.
        raise BadFile(path, FileFlaw.UNREADABLE, _why(error)) from error


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:  # Writing will say what is wrong with it.
        return False


@contextmanager
def replacing(
    path: Path, is_own_kind: Callable[[Path], bool], mode: int = 0o666
) -> Iterator[BinaryIO]:
    """Write `path` whole or not at all, and never over a file of another kind."""
    try:
        if path.exists() and not (
            path.is_file() and (not path.stat().st_size or is_own_kind(path))
        ):
            raise BadFile(path, FileFlaw.IN_THE_WAY)
        with atomic.whole(path, mode) as file:
            yield file
    except (OSError, ValueError) as error:
        raise CannotWrite(path, _why(error)) from error


def _why(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
