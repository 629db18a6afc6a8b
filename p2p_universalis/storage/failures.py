"""Why a saved game cannot be opened or written. `words.table` puts each into words."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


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
    """The seat's key or info cannot be read, or a store that was opened only to read."""

    path: Path


@dataclass
class TooNew(Failure):
    path: Path
    version: int


@dataclass
class CannotWrite(Failure):
    path: Path
    why: str


class StoreFailure(Exception):
    """The store could not do what was asked. Not for a player as it is."""


class StoreFull(StoreFailure):
    """A write failed, usually on a full disk. Nothing changed, and the store is still usable."""


class StoreDamaged(StoreFailure):
    """The file is not an intact store. Close it, `set_aside` it and `salvage` it."""


@contextmanager
def as_cannot_write(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, StoreFull) as error:
        raise CannotWrite(path, getattr(error, "strerror", None) or str(error)) from error
