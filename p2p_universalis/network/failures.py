"""What can go wrong on the way to a table. `words.network.explain` puts each into words."""

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from p2p_universalis.network.addresses import Address
    from p2p_universalis.network.discovery.adverts import Discovery


class NetworkFailure(Exception):
    """The base of every failure meant for a player."""


class MalformedCode(NetworkFailure):
    """Not a code. `word` is the first unknown word, if the shape was right."""

    def __init__(self, word: str | None = None, nearest: str | None = None) -> None:
        super().__init__()  # No arguments: a nearly right code must not reach a log.
        self.word = word
        self.nearest = nearest


class AddressFlaw(Enum):
    SHAPE = "shape"
    PORT = "port"
    ZONE = "zone"


@dataclass
class MalformedAddress(NetworkFailure):
    text: str
    flaw: AddressFlaw


class PairingFailure(NetworkFailure):
    """Pairing failed; nothing has changed, and it may be tried again."""


class WrongCode(PairingFailure):
    """A table with this number answered, and its words are different."""


@dataclass
class NoTable(PairingFailure):
    """Nobody advertises the code's number or, with no `discovery`, the address has another."""

    nameplate: str
    discovery: "Discovery | None"


@dataclass
class Unreachable(PairingFailure):
    """None of these addresses answered. `seen` tells that the table was advertised."""

    addresses: "tuple[Address, ...]"
    seen: bool


@dataclass
class TooManyGuesses(PairingFailure):
    wait: int  # Seconds.


@dataclass
class OtherVersion(PairingFailure):
    theirs: int
    ours: int
