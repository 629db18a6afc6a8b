"""What can go wrong on the way to a table. `words.network.explain` puts each into words."""

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from p2p_universalis.network.addresses import Address
    from p2p_universalis.network.discovery.adverts import Discovery


class NetworkFailure(Exception):
    """The base of every error meant for a player."""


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


class MalformedAddress(NetworkFailure):
    def __init__(self, text: str, fault: AddressFlaw) -> None:
        super().__init__(text, fault)
        self.text = text
        self.fault = fault


class PairingFailure(NetworkFailure):
    """Pairing failed; nothing has changed, and it may be tried again."""


class WrongCode(PairingFailure):
    """A table with this number answered, and its words are different."""


class NoTable(PairingFailure):
    """Nobody advertises the code's number or, with no `discovery`, the address has another."""

    def __init__(self, nameplate: str, discovery: "Discovery | None") -> None:
        super().__init__(nameplate, discovery)
        self.nameplate = nameplate
        self.discovery = discovery


class Unreachable(PairingFailure):
    """None of these addresses answered. `seen` tells that the table was advertised."""

    def __init__(self, addresses: Sequence["Address"], seen: bool) -> None:
        super().__init__(addresses, seen)
        self.addresses = tuple(addresses)
        self.seen = seen


class TooManyGuesses(PairingFailure):
    def __init__(self, wait: int) -> None:
        super().__init__(wait)
        self.wait = wait  # Seconds.


class OtherVersion(PairingFailure):
    def __init__(self, theirs: int, ours: int) -> None:
        super().__init__(theirs, ours)
        self.theirs = theirs
        self.ours = ours
