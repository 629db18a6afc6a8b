"""Why a file is not taken. `words.bundle` puts each into words."""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from p2p_universalis.storage.failures import Failure


class FileFlaw(StrEnum):
    UNREADABLE = auto()
    """`detail` is the system's reason."""
    UNKNOWN = auto()
    """Neither a bundle nor a request."""
    NOT_PACKED = auto()
    """Not a packed seat."""
    TRUNCATED = auto()
    DAMAGED = auto()
    OVERSIZED = auto()
    INFLATING = auto()
    FOREIGN = auto()
    """No key on this computer opens it."""
    OTHER_GAME = auto()
    """A key opens it, but it is not the game in hand."""
    IN_THE_WAY = auto()
    """Writing would replace a file that is something else."""


@dataclass
class BadFile(Failure):
    path: Path
    flaw: FileFlaw
    detail: str = ""

    @property
    def kind(self) -> str:
        """What programs are told. Other failures go by the name of their class."""
        return self.flaw


@dataclass
class NoFolder(Failure):
    """What was given as a folder to watch is not there, or is a file."""

    path: Path


@dataclass
class SeatIsHere(Failure):
    """Unpacking would replace a seat that may have played on."""

    folder: Path
