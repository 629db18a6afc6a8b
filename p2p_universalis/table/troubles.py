"""Why a game cannot be opened or joined. `words.table` puts each into words."""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from p2p_universalis import rules


class Trouble(Exception):
    """The base of every error of a session that is meant for a player."""


@dataclass
class NoSavedGame(Trouble):
    table: str | None
    name: str | None


@dataclass
class SeatInUse(Trouble):
    name: str
    title: str


@dataclass
class SeatDamaged(Trouble):
    """The seat's key or papers cannot be read, or a store that was opened only to read."""

    path: Path


@dataclass
class TooNew(Trouble):
    path: Path
    version: int


@dataclass
class CannotWrite(Trouble):
    path: Path
    why: str


@dataclass
class NotAllowed(Trouble):
    """The rules refuse the table's settings, a name or a branch."""

    refusal: rules.Refusal


class Denial(StrEnum):
    NAME_TAKEN = auto()
    BAD_NAME = auto()
    FULL = auto()
    DISMISSED = auto()
    ENDED = auto()
    BUSY = auto()
    """The player who answered cannot seat anyone just now."""
    GARBLED = auto()
    """The two programs do not understand each other."""


@dataclass
class Denied(Trouble):
    """The code was right, but the table does not seat us. `name` is the one that is taken."""

    denial: Denial
    name: str = ""
