"""Why a saved game cannot be read or written: every such error is sorted by its cause here.

The cause decides the advice, and wrong advice does harm: restoring a backup over a sound game loses
moves. `words.table` puts each failure into words.
"""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

_DAMAGE = {
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # our statements are fixed, so the schema must have changed
    sqlite3.SQLITE_CONSTRAINT,
}
_NO_ROOM = 64 * 1024  # With fewer bytes free, SQLite cannot make its side files.


class Failure(Exception):
    """The base of every failure that is meant for a player."""


@dataclass
class NoSavedGame(Failure):
    table: str | None
    name: str | None


@dataclass
class SeatInUse(Failure):
    name: str
    title: str


@dataclass
class SeatDamaged(Failure):
    """The seat's key or info is missing or garbled, or a store that was opened only to read."""

    path: Path


@dataclass
class TooNew(Failure):
    path: Path
    version: int


@dataclass
class CannotWrite(Failure):
    path: Path
    why: str


@dataclass
class CannotRead(Failure):
    """The system refuses. What the file holds may well be sound."""

    path: Path
    why: str


class StoreFailure(Exception):
    """The store could not do what was asked. Not for a player as it is."""


class StoreFull(StoreFailure):
    """The system refused, usually on a full disk. Nothing changed, and the store is usable."""


class StoreDamaged(StoreFailure):
    """The file is not an intact store. Close it, `set_aside` it and `salvage` it."""


def store_failure(error: sqlite3.Error | UnicodeDecodeError) -> StoreFailure:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
    # A page that the disk cannot give back is as lost as a garbled one.
    damaged = code & 0xFF in _DAMAGE or code == sqlite3.SQLITE_IOERR_READ
    if code == sqlite3.SQLITE_FULL:
        return StoreFull(os.strerror(errno.ENOSPC))
    return (StoreDamaged if damaged else StoreFull)(str(error))


@contextmanager
def as_cannot_write(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, StoreFull) as error:
        raise CannotWrite(path, why_not_written(error, path)) from error


@contextmanager
def as_cannot_read(path: Path) -> Iterator[None]:
    """For a file that a seat cannot do without."""
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, StoreDamaged) as error:
        raise SeatDamaged(path) from error
    except (OSError, StoreFull) as error:
        raise CannotRead(path, _why(error, path, writing=False)) from error


def why_not_written(error: OSError | StoreFull, path: Path) -> str:
    return _why(error, path, writing=True)


def _why(error: OSError | StoreFull, path: Path, *, writing: bool) -> str:
    """SQLite does not pass on the system's reason, so that has to be looked for."""
    if isinstance(error, OSError):
        return error.strerror or str(error)
    with suppress(OSError):
        needed = [path.parent, *filter(Path.exists, [path])]
        if not all(os.access(each, os.W_OK if writing else os.R_OK) for each in needed):
            return os.strerror(errno.EACCES)
        if writing and shutil.disk_usage(path.parent).free < _NO_ROOM:
            return os.strerror(errno.ENOSPC)
    return str(error)
