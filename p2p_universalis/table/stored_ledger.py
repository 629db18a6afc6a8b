"""The ledger and the story on a store: loading, storing before anything else, and checkpoints."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.entries import Signed
from p2p_universalis.ledger.flaws import BadEntry, Flaw, Missing
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.finality import Counted
from p2p_universalis.ledger.format2.votes import SignedVote
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Ledger, LedgerIndex, Lineage
from p2p_universalis.ledger.story import Story
from p2p_universalis.ledger.tree import Node, Place
from p2p_universalis.replica.host import NO_SIGNERS, Signers, Verdict
from p2p_universalis.storage.failures import StoreDamaged, StoreFull
from p2p_universalis.storage.store import Store, StoredEntry
from p2p_universalis.storage.vote_store import StoredVote, VoteStore
from p2p_universalis.table.failures import NewerVersion

# Raise this whenever anything cached changes its shape; the cache is then rebuilt from entries.
_CACHE_VERSION = 12
_CHECKPOINT = "checkpoint", b""
_KEPT = "kept"
CHECKPOINT_ENTRIES = 600
SNAPSHOT_MOVES = 500


Allows = Callable[[bytes], bool]
"""Whether to judge something that this key has signed."""


def anyone(author: bytes) -> bool:
    return True


class _Checkpoint(msgspec.Struct):
    version: int
    seq: int
    tip: bytes | None
    index: LedgerIndex
    vote_seq: int = 0


class _Uncached:
    """A store whose cache we can neither use nor clear."""

    def __init__(self, store: Store) -> None:
        self.has = store.has

    def cached(self, part: str, key: bytes) -> None:
        return None


class StoredLedger:
    ledger: Ledger
    story: Story
    _kept: Place | None

    def __init__(
        self, store: Store, founding: bytes, lineage: Lineage, own: Sequence[Identity] = ()
    ) -> None:
        self.store = store
        self.votes = VoteStore(store)
        self.vote_watchers: list[Callable[[list[SignedVote]], None]] = []
        """They hear of votes once those are stored, in this order."""
        self._lineage = lineage
        self.own = own
        if not store.last_seq:
            store_entries(store, [entries.read(founding)])
        self._load()

    @property
    def tip(self) -> Node:
        """The end of the story as the player sees it."""
        return self.story[self.story.length - 1]

    @property
    def proposed(self) -> Node:
        tip = self.ledger.tip()
        assert tip is not None, "the founding is always stored"
        return tip

    def owner(self, node: Node) -> bytes | None:
        """The key of this laptop that made the move, if one did."""
        seats = self.ledger.tree.sittings[node.sitting].seats if node.sitting else {}
        return next((own.key for own in self.own if seats.get(own.key, -1) == node.seat), None)

    def write(self, signed: Signed) -> list[Signed]:
        """Store the player's own entry. Raises BadEntry or StoreFull, and then nothing changed."""
        entries.read(signed.raw)  # What peers and the next start would refuse must never be stored.
        return self._store([] if self.ledger.holds(signed.id) else self.ledger.admit(signed))

    def receive(
        self,
        offered: Sequence[Signed | Flaw],
        source: bytes,
        allows: Allows = anyone,
        signers: Signers = NO_SIGNERS,
    ) -> tuple[list[Verdict], list[Signed]]:
        """Judge entries from outside (a flaw stands for an unreadable one), and store the good."""
        accepted: list[Signed] = []
        judged = list(offered)
        with self.store.reading():
            for place, signed in enumerate(offered):
                try:
                    if isinstance(signed, Signed) and allows(signed.entry.author):
                        accepted += self.ledger.receive(signed, source, signers.get(signed.raw))
                except BadEntry as error:
                    judged[place] = flaw_of(error)
        new = {signed.raw for signed in self._store(accepted)}
        return [self._verdict(each, new) for each in judged], accepted

    def receive_votes(
        self, raws: Sequence[bytes], source: bytes, allows: Allows = anyone
    ) -> list[Verdict | None]:
        """Judge votes from outside, and store those that count. None is for one that is no news."""
        finality, before = self.ledger.finality, self._outcome()
        counted: list[Counted] = []
        ids: list[bytes | None] = []
        with self.store.reading():
            for raw in raws:
                try:
                    counted += finality.receive(signed := votes.read(raw), source, allows)
                    ids.append(signed.id)
                except BadEntry:
                    ids.append(None)
        # Losing them in a power cut matters only if they choose the line or settle some of it.
        self.keep_votes(counted, durable=self._outcome() != before)
        new = {each.signed.id for each in counted}

        def verdict(id: bytes) -> Verdict | None:
            if id in new:
                return Verdict.ACCEPTED
            return Verdict.WAITING if id in finality.waiting else None

        return [verdict(id) if id else Verdict.BAD for id in ids]

    def keep_votes(self, counted: list[Counted], *, durable: bool) -> None:
        """Store votes that the ledger has counted. Raises StoreFull, and then it has not."""
        if not counted:
            return
        nodes, kept = self.ledger.tree.nodes, self.ledger.finality.kept
        rows = [
            StoredVote(id, nodes[vote.sitting].depth, vote.sitting, vote.epoch, raw, each.covered)
            for each in counted
            for id, vote, raw in [each.signed]
        ]
        with self._undone_if_full():
            if kept != self._kept:
                self.store.set_setting(_KEPT, msgspec.json.encode(kept))
                self._kept = kept
            self.votes.add(rows, durable=durable)
        self.vote_seq += len(rows)
        for watcher in self.vote_watchers:
            watcher([each.signed for each in counted])

    def count_waiting_votes(self) -> None:
        """Call after storing entries: votes often come before the moves that they name."""
        self.keep_votes(self.ledger.finality.count_ready(), durable=True)

    def checkpoint_if_due(self, *, snapshot: bool) -> None:
        """Checkpoints bound both memory and the next start."""
        if self._unsaved >= CHECKPOINT_ENTRIES:
            due = self.ledger.states.since_snapshot(self.tip) >= SNAPSHOT_MOVES
            self.checkpoint(snapshot=snapshot and due)

    def checkpoint(self, *, snapshot: bool) -> None:
        if self.store.read_only:
            return
        ledger = self.ledger
        rows = [*ledger.rows(), *self.story.line.rows()]
        if snapshot and self.story.tip:
            # A little way back, as late ballots and rival moves name nodes just before the tip.
            rows += ledger.states.snapshot(self.story[max(self.story.length - 16, 0)])
        mark = _Checkpoint(_CACHE_VERSION, self.seq, self.story.tip, ledger.index, self.vote_seq)
        self._unsaved = 0
        with suppress(StoreFull):  # Only a cache: the next start is slower, and nothing is lost.
            self.store.cache([*rows, (*_CHECKPOINT, msgspec.msgpack.encode(mark))])
            ledger.saved()
            self.story.line.saved()

    def _outcome(self) -> tuple[bytes, int]:
        tip = self.proposed
        return tip.id, self.ledger.settled(tip)

    def _verdict(self, signed: Signed | Flaw, new: Collection[bytes]) -> Verdict:
        if not isinstance(signed, Signed):
            return Verdict.TOO_NEW if signed is Flaw.OTHER_VERSION else Verdict.BAD
        if signed.raw in new:
            return Verdict.ACCEPTED
        if signed.id in self.ledger.orphans:
            return Verdict.WAITING
        return Verdict.ACCEPTED if self._holds_as_sent(signed) else Verdict.BAD

    def _holds_as_sent(self, signed: Signed) -> bool:
        """Whether this very copy is good: an id does not cover the signature."""
        stored = self.store.raw(signed.id)
        if stored is None or stored == signed.raw:
            return stored is not None
        try:
            entries.check_signature(signed)
        except BadEntry:
            return False
        return True

    def _store(self, accepted: list[Signed]) -> list[Signed]:
        with self._undone_if_full():
            store_entries(self.store, accepted)
        self.seq += len(accepted)
        self._unsaved += len(accepted)
        return accepted

    @contextmanager
    def _undone_if_full(self) -> Iterator[None]:
        try:
            yield
        except StoreFull:
            # The ledger ran ahead of the disk, so nobody may see it (G5).
            shown = self.story.tip
            self._load()
            if shown and (node := self.ledger.tree.nodes.get(shown)):
                self.story.follow(node)
            raise

    def _load(self) -> None:
        mark = self._read_checkpoint()
        archive = _Uncached(self.store) if self.store.read_only and not mark.seq else self.store
        self.ledger = Ledger(self._lineage, archive, mark.index)
        self.story = Story(archive, self.ledger.tree, mark.tip)
        self.seq, self.vote_seq, self._unsaved = mark.seq, mark.vote_seq, 0
        kept = self.store.setting(_KEPT) if self.store.format > 1 else None
        self._kept = msgspec.json.decode(kept, type=Place) if kept else None
        self.ledger.finality.kept = self._kept
        for seq, raw in self.store.since(mark.seq):
            self.seq = seq
            try:
                signed = entries.read(raw)
                node = self.ledger.enter(signed)
            except (BadEntry, Missing) as error:
                if isinstance(error, BadEntry) and error.newer:
                    raise NewerVersion from error
                raise StoreDamaged(f"entry {self.seq} does not fit") from error
            self._retrace(signed, node)
            self._unsaved += 1
            if self._unsaved >= CHECKPOINT_ENTRIES:
                self.checkpoint(snapshot=False)
        try:
            for raw in self.votes.since(mark.vote_seq):
                self.ledger.finality.admit(votes.read(raw))
        except BadEntry as error:
            raise StoreDamaged("a vote does not fit") from error
        self.vote_seq = self.votes.last_seq

    def _retrace(self, signed: Signed, node: Node) -> None:
        """Move the story as the player saw it move, so that a restart answers no question (G4)."""
        own = any(identity.key == signed.entry.author for identity in self.own)
        if self.ledger.votes_at(node):
            # The votes are counted last. A close of our own may be one that is not shown yet.
            if own and node.sitting and not isinstance(signed.entry, entries.Close):
                self.story.follow(node)
            return
        if not self.story.tip or (own and node.sitting):
            self.story.follow(node)
        proposed = self.proposed
        if self.ledger.votes_at(proposed):
            return
        if proposed.id != self.story.tip and not self.story.rewind_to(proposed).deep:
            # Own moves stay until `ShownStory` takes them off, for it hands them back.
            dropped = self.story.dropped_for(proposed)
            if not any(self.owner(lost) for lost in dropped):
                self.story.follow(proposed)

    def _read_checkpoint(self) -> _Checkpoint:
        stored = self.store.cached(*_CHECKPOINT)
        if stored is not None:
            with suppress(msgspec.DecodeError):
                mark = msgspec.msgpack.decode(stored, type=_Checkpoint)
                if mark.version == _CACHE_VERSION:
                    return mark
            if not self.store.read_only:
                self.store.clear_cache()
        return _Checkpoint(_CACHE_VERSION, 0, None, LedgerIndex())


def store_entries(store: Store, accepted: Sequence[Signed]) -> None:
    if any(signed.entry.universalis > 1 for signed in accepted):
        store.allow_votes()
    store.append(records(accepted))


def records(accepted: Iterable[Signed]) -> list[StoredEntry]:
    return [StoredEntry(s.id, s.chapter, s.entry.author, s.raw) for s in accepted]


def decode(raw: bytes) -> Signed | Flaw:
    try:
        return entries.read(raw)
    except BadEntry as error:
        return flaw_of(error)


def flaw_of(error: BadEntry) -> Flaw:
    """As a player should hear it: what a newer program may have made calls for an update."""
    return Flaw.OTHER_VERSION if error.newer else error.flaw
