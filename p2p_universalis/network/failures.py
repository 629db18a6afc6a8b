"""What is wrong with a typed code or address. `words.network.explain` puts each into words."""

from dataclasses import dataclass
from enum import Enum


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
