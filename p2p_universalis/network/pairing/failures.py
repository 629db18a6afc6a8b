"""Why a well-formed code leads to no table. `words.network.explain` puts each into words."""

from dataclasses import dataclass

from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.failures import NetworkFailure


class PairingFailure(NetworkFailure):
    """Pairing failed; nothing has changed, and it may be tried again."""


class WrongCode(PairingFailure):
    """A table with this number answered, and its words are different."""


@dataclass
class NoTable(PairingFailure):
    """Nobody advertises the code's number or, with no `discovery`, the address has another."""

    nameplate: str
    discovery: Discovery | None


@dataclass
class Unreachable(PairingFailure):
    """None of these addresses answered. `seen` tells that the table was advertised."""

    addresses: tuple[Address, ...]
    seen: bool


@dataclass
class TooManyGuesses(PairingFailure):
    wait: int  # Seconds.


@dataclass
class OtherVersion(PairingFailure):
    theirs: int
    ours: int
