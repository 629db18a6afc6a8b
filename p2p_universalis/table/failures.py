"""Why a game cannot be founded or joined. `words.table` puts each into words."""

from dataclasses import dataclass
from enum import StrEnum, auto

from p2p_universalis.storage.failures import Failure
from p2p_universalis.table.values import Refused


@dataclass
class NotAllowed(Failure):
    """The table's settings, a name, a branch or a further seat is refused."""

    refusal: Refused


class NewerVersion(Failure):
    """The game holds something that only a newer version of the program can read."""


@dataclass
class ProgramTooOld(Failure):
    """The program with which `name` asks to be let in lacks the format of this game."""

    name: str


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
class Denied(Failure):
    """The code was right, but the table does not seat us. `name` is the one that is taken."""

    denial: Denial
    name: str = ""
