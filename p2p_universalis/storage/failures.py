"""Why a saved game cannot be opened or written. `words.table` puts each into words."""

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
    """The seat's key or papers cannot be read, or a store that was opened only to read."""

    path: Path


@dataclass
class TooNew(Failure):
    path: Path
    version: int


@dataclass
class CannotWrite(Failure):
    path: Path
    why: str
