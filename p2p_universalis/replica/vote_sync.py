"""Keeping the votes of linked programs the same (protocol/replica.md, "Votes").

A new vote is pushed to those who will not get it from its author. Soon after, everyone is told
which epochs have changed, and asks for those that differ from their own.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated, Protocol

import msgspec

from p2p_universalis.clock import Clock, Timers
from p2p_universalis.ledger.entries import Count, Digest
from p2p_universalis.ledger.format2.votes import SignedVote
from p2p_universalis.replica import limits
from p2p_universalis.replica.host import Misconduct, PeerFlaw
from p2p_universalis.replica.links import RETRY_SECONDS, Credit
from p2p_universalis.storage.vote_store import EpochKey, VoteStore

TELL_SECONDS = 0.3
_FEW = 32  # more votes than this are fetched by those who lack them, not pushed


class Have(msgspec.Struct, tag="have", tag_field="frame"):
    epochs: Annotated[
        list[tuple[Digest, Count, Digest]], msgspec.Meta(max_length=limits.HAVE_EPOCHS)
    ]


class Want(msgspec.Struct, tag="want", tag_field="frame"):
    epochs: Annotated[list[tuple[Digest, Count]], msgspec.Meta(max_length=limits.WANT_EPOCHS)]


class Votes(msgspec.Struct, tag="votes", tag_field="frame", omit_defaults=True):
    votes: Annotated[list[bytes], msgspec.Meta(max_length=limits.FRAME_VOTES)]
    answer: bool = False


_decode = msgspec.json.Decoder(Have | Want | Votes).decode


class VoteHost(Protocol):
    def send_votes(self, peer: bytes, frame: bytes, /) -> None: ...

    def judge_votes(self, peer: bytes, raws: Sequence[bytes], /) -> bool:
        """Verify and store them. Returns False if the disk is full; raises Misconduct."""

    def put_off(self, peer: bytes, raws: Sequence[bytes], /) -> bool:
        """Whether these can decide nothing, and so will be judged a moment later."""

    def reached_by(self, peer: bytes, /) -> Collection[bytes]:
        """The seats whose votes `peer` gets from their authors."""

    def has_entries_of(self, peer: bytes, /) -> bool:
        """Whether we have fetched all the entries that `peer` has mentioned."""


@dataclass
class _VoteLink:
    credit: Credit
    untold: dict[EpochKey, None] = field(default_factory=dict)
    wanted: dict[EpochKey, bytes] = field(default_factory=dict)
    asked: dict[EpochKey, bytes] | None = None


class VoteSync:
    """`received` raises Misconduct. Timers work inside `guard`, as the store may fail."""

    def __init__(
        self,
        store: VoteStore,
        host: VoteHost,
        clock: Clock,
        guard: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._store, self._host, self._clock, self._guard = store, host, clock, guard
        self._links: dict[bytes, _VoteLink] = {}
        self._timers = Timers(clock)

    def linked(self, peer: bytes) -> None:
        credit = Credit(limits.VOTE_CREDIT, limits.VOTE_CREDIT_PER_SECOND, self._clock)
        self._links[peer] = _VoteLink(credit)
        self._tell(peer, [(*epoch, digest) for epoch, digest in self._store.digests()])

    def unlinked(self, peer: bytes) -> None:
        self._links.pop(peer, None)

    def close(self) -> None:
        self._links.clear()
        self._timers.cancel_all()

    def fetching(self, peer: bytes) -> bool:
        link = self._links.get(peer)
        return bool(link and (link.wanted or link.asked))

    def spread(self, stored: Sequence[SignedVote]) -> None:
        for peer, link in list(self._links.items()):
            link.untold |= {(s.vote.sitting, s.vote.epoch): None for s in stored}
            self._timers.start("tell", TELL_SECONDS, self._tell_news)
            reached = self._host.reached_by(peer)
            raws = [s.raw for s in stored if s.vote.author not in reached]
            if raws and len(stored) <= _FEW:
                self._send(peer, Votes(raws))

    def fetch(self) -> None:
        """Ask for what differs. Votes name nodes, so the entries come first."""
        for peer, link in list(self._links.items()):
            while link.wanted and link.asked is None and self._host.has_entries_of(peer):
                first = list(islice(link.wanted, limits.WANT_EPOCHS))
                claimed = {epoch: link.wanted.pop(epoch) for epoch in first}
                differing = {e: d for e, d in claimed.items() if self._store.digest(e) != d}
                if differing:
                    link.asked = differing
                    self._send(peer, Want(list(differing)))

    def received(self, peer: bytes, data: bytes) -> None:
        if (link := self._links.get(peer)) is None:
            return
        try:
            frame = _decode(data)
        except (ValueError, RecursionError) as error:
            raise Misconduct(PeerFlaw.MALFORMED) from error
        if isinstance(frame, Votes):
            self._take(peer, link, frame)
        elif isinstance(frame, Want):
            link.credit.spend(1 + len(frame.epochs))
            raws = [raw for epoch in frame.epochs for raw in self._store.of(epoch)]
            self._send(peer, Votes(raws, answer=True))
        else:
            link.credit.spend(1 + len(frame.epochs) // 4)
            link.wanted |= {(sitting, epoch): digest for sitting, epoch, digest in frame.epochs}
            if len(link.wanted) > limits.WANTED_EPOCHS:
                raise Misconduct(PeerFlaw.FLOOD)
        self.fetch()

    def _take(self, peer: bytes, link: _VoteLink, frame: Votes) -> None:
        link.credit.spend(1 + len(frame.votes) // (8 if frame.answer and link.asked else 1))
        if not frame.answer and self._host.put_off(peer, frame.votes):
            return
        asked = link.asked if frame.answer else None
        stored = self._host.judge_votes(peer, frame.votes)
        if asked is None:
            return
        if stored:
            link.asked = None
            return

        def ask_again() -> None:
            link.wanted, link.asked = asked | link.wanted, None
            with self._guard():
                self.fetch()

        self._timers.restart(peer, RETRY_SECONDS, ask_again)

    def _tell_news(self) -> None:
        with self._guard():
            for peer, link in list(self._links.items()):
                untold, link.untold = link.untold, {}
                self._tell(peer, [(*epoch, self._store.digest(epoch)) for epoch in untold])

    def _tell(self, peer: bytes, epochs: list[tuple[bytes, int, bytes]]) -> None:
        for start in range(0, len(epochs), limits.HAVE_EPOCHS):
            self._send(peer, Have(epochs[start : start + limits.HAVE_EPOCHS]))

    def _send(self, peer: bytes, frame: Have | Want | Votes) -> None:
        self._host.send_votes(peer, msgspec.json.encode(frame))
