"""What a replica asks its worker to do, and the answers. Only the worker runs Automerge."""

from typing import NamedTuple

from p2p_universalis.replica.edits import Splice
from p2p_universalis.replica.history import Share
from p2p_universalis.replica.host import Authors, PeerFlaw


class Unpack(NamedTuple):
    """Read a peer's sync message. Answer: its entries, as `Signers`.

    Signatures are checked here to use a second core. A thread would wait for the GIL instead.
    """

    message: bytes


class LoadDocument(NamedTuple):
    """Read a record's document. Answer: its entries or votes, in order."""

    document: bytes


class Describe(NamedTuple):
    """Answer: a sync message with the heads of the chapter that holds `raws`."""

    chapter: int
    raws: list[bytes]


class Supply(NamedTuple):
    """Answer: a sync message with the changes for `raws` that the heads in `message` lack."""

    chapter: int
    raws: list[bytes]
    message: bytes


class Revise(NamedTuple):
    """Edit the notebook, then merge a sync message into it. Answer: Revised or Stale."""

    seen: bytes
    history: list[bytes] | None  # only sent after Stale
    actor: bytes
    splices: list[Splice]
    message: bytes | None
    whole: bool  # the message holds a whole history, so disputes can be settled
    their_seen: bytes | None  # a peer's history in brief, to answer
    authors: Authors | None = None  # None for an unsigned notebook


class Revised(NamedTuple):
    seen: bytes
    size: int
    ops: int
    shares: dict[bytes, Share]
    text: str
    splices: list[Splice]  # what the merge did to the text
    own: list[bytes]
    merged: list[bytes]
    rewritten: list[bytes] | None  # the history that replaces ours, if we lost a dispute
    lost: str  # our own signed text in the changes that it lacks
    disputed: bool
    skipped: bool
    answer: list[bytes]


class Stale(NamedTuple):
    """The worker's notebook is not the stored one. Ask again with the history."""


class Failed(NamedTuple):
    """The answer to any job that could not be done. If it held a peer's bytes, they are why."""

    flaw: PeerFlaw


Job = Unpack | LoadDocument | Describe | Supply | Revise
