"""What a replica asks of the table that owns it."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple, Protocol

Signers = Mapping[bytes, bytes | None]
"""Entries in order, each with the key that has signed it, or None if that is yet to be checked."""
NO_SIGNERS: Signers = {}


class Verdict(Enum):
    ACCEPTED = "accepted"  # stored now, or held before
    WAITING = "waiting"  # depends on an entry that is not here yet
    BAD = "bad"
    TOO_NEW = "too-new"  # a newer version of the program made it


class PeerFlaw(Enum):
    """Something that no honest peer does."""

    MALFORMED = "malformed"
    INFLATED = "inflated"
    TAMPERED = "tampered"  # deleted or overwrote keys
    REUSED_ACTOR = "reused-actor"
    BAD_ENTRY = "bad-entry"
    FORGED_NOTE = "forged-note"
    ORPHANS = "orphans"
    FLOOD = "flood"
    OVERSIZED = "oversized"
    ENDLESS_SYNC = "endless-sync"


class Misconduct(Exception):
    """Raised within this package by whatever finds a flaw in a peer's bytes."""

    def __init__(self, flaw: PeerFlaw) -> None:
        super().__init__(flaw.value)
        self.flaw = flaw


class Authors(NamedTuple):
    """Who may write in a signed notebook."""

    game: bytes
    keys: frozenset[bytes]
    """Every key that has had a seat since the start."""
    own: bytes
    """The key that this laptop writes under; empty while it may not write."""
    starter: bytes
    """Who started the game, and so types the lobby's text again."""


class Host(Protocol):
    """A peer is named by its key. The host may call back into the replica from any method."""

    def send(self, peer: bytes, frame: bytes, /) -> None:
        """Deliver `frame` in order, or else end the link."""

    def judge(self, peer: bytes, chapter: int, raws: Signers, /) -> Sequence[Verdict]:
        """Verify and store entries, calling `Replica.add` for the new ones. May raise StoreFull."""

    def misbehaved(self, peer: bytes, flaw: PeerFlaw, /) -> None:
        """The replica has stopped listening to `peer` until it is linked again."""

    def may_write(self, peer: bytes, /) -> bool:
        """Whether `peer` may edit the notebook."""

    def authors(self) -> Authors | None:
        """None while the notebook is unsigned: in a lobby, and in a game of format 1."""

    def sign_note(self, change: bytes, key: bytes, /) -> bytes:
        """The change as it is stored, signed by a key that `authors` has given as our own."""

    def notebook_changed(self) -> None:
        """The notebook's text has changed, other than by typing here."""

    def progressed(self) -> None:
        """`Replica.progress` or `Replica.synced` may have changed."""

    def store_damaged(self) -> None:
        """The store raised StoreDamaged. The replica has closed itself."""
