"""Entries and votes that go in and out of a game by hand, as in a bundle."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice

from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.ledger.format2.votes import is_vote
from p2p_universalis.ledger.identity import Identity, key_of
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.replica.host import Verdict
from p2p_universalis.storage.failures import StoreDamaged
from p2p_universalis.table.failures import Denial, Denied
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.stored_ledger import decode
from p2p_universalis.table.values import Notice

BATCH = 256


class Exchange:
    """Whatever touches the store may raise StoreFull or StoreDamaged."""

    def __init__(self, game_loop: GameLoop) -> None:
        self._loop = game_loop
        self._digest: tuple[object, bytes] | None = None

    @property
    def identities(self) -> Sequence[Identity]:
        return self._loop.identities

    @property
    def sender(self) -> Identity:
        """Who signs for this laptop: its first key that still has a seat."""
        return (self._loop.roster.own_seated or self.identities)[0]

    @property
    def lineage(self) -> Lineage:
        ledger = self._loop.stored.ledger
        return Lineage(ledger.lineage.games, ledger.anchor)

    @property
    def count(self) -> int:
        """How many entries and votes are here."""
        return self._loop.stored.seq + self._loop.stored.votes.count

    @property
    def news(self) -> int:
        """Rises with each one that is stored, even a vote that replaces another."""
        return self._loop.stored.seq + self._loop.stored.vote_seq

    @property
    def format(self) -> int:
        """The lowest format whose programs can read all that is here."""
        return self._loop.stored.store.format

    @property
    def digest(self) -> bytes:
        """Of all that a bundle would hold: equal on two laptops only if neither has news."""
        stored, notes = self._loop.stored, self._loop.peers.replica.notebook.summary
        version = stored, self.news, notes
        if self._digest is None or self._digest[0] != version:
            parts = [summary.digest for _, summary in sorted(stored.store.summaries().items())]
            parts += sorted(digest for _, digest in stored.votes.digests())
            parts.append(hashlib.sha256(notes).digest())
            self._digest = version, hashlib.sha256(b"".join(parts)).digest()
        return self._digest[1]

    def entries(self) -> Iterator[bytes]:
        """The `count` that are here now, in a valid order: the entries, then the votes."""
        stored = self._loop.stored
        entries = islice((raw for _, raw in stored.store.since(0)), stored.seq)
        return chain(entries, stored.votes.since(0))

    def readers(self) -> list[bytes]:
        """The cards of all who may read the game."""
        # The roster that the entries propose: a rewind not yet accepted may hold a removal.
        stored = self._loop.stored
        ledger, tip = stored.ledger, stored.proposed
        # Whoever is removed only provisionally still has a vote on it.
        firm = ledger.tree.nodes[ledger.format_at(tip).roster(tip).root]
        states = [ledger.states.after(tip)]
        if firm.id != ledger.tree.sitting_after(tip).root:
            states.append(ledger.states.after(firm))
        cards = [state.players[seat].key for state in states for seat in state.order]
        seated = {key_of(card) for card in cards}
        cards += [s.card for s in stored.ledger.index.spectators if s.sponsor in seated]
        return [*cards, self.sender.card]

    def lacks_tip(self, seat: int) -> bool:
        """Whether `seat` is not known to have the latest move."""
        shown = self._loop.shown
        return key_of(shown.state.players[seat].key) in shown.unconfirmed()

    def take(self, batch: Sequence[bytes], sender: bytes = b"") -> list[Verdict]:
        """Judge those that are not here yet. Nothing answers them until `finish`."""
        ids = [(entry_id(raw), raw) for raw in batch if not is_vote(raw)]
        lacking = set(self._loop.stored.store.lacking(id for id, _ in ids))
        new = [raw for id, raw in ids if id in lacking]
        verdicts = self._loop.take([decode(raw) for raw in new], b"", sender)
        if votes := list(filter(is_vote, batch)):
            verdicts += filter(None, self._loop.take_votes(votes, b"", sender))
        return verdicts

    def finish(self) -> None:
        """Forget the entries that fit nowhere, and do all that is automatic."""
        self._loop.stored.ledger.forget_waiting(b"")
        self._loop.finish_duties()

    def merge(self, raws: Iterable[bytes]) -> int:
        """Take entries in a valid order, and `finish`. Returns how many were new."""
        before, stream = self.news, iter(raws)
        while batch := list(islice(stream, BATCH)):
            self.take(batch)
        new = self.news - before
        self.finish()
        return new

    def report_change(self) -> None:
        self._loop.report_change()

    def notify(self, notice: Notice) -> None:
        self._loop.notices.add(notice)

    @contextmanager
    def intact(self) -> Iterator[None]:
        """Raises Denied if the store is under repair, or turns out to need it."""
        if self._loop.broken:
            raise Denied(Denial.BUSY)
        try:
            yield
        except StoreDamaged as error:
            self._loop.report_damage()
            raise Denied(Denial.BUSY) from error
