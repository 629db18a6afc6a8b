"""The ledger and the story on a store: loading, storing before anything else, and checkpoints."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import msgspec

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.entries import Signed
from p2p_universalis.ledger.flaws import BadEntry, Missing
from p2p_universalis.ledger.ledger import Ledger, LedgerIndex, Lineage
from p2p_universalis.ledger.story import Story
from p2p_universalis.ledger.tree import Node
from p2p_universalis.replica.host import Verdict
from p2p_universalis.storage.store import Store, StoreDamaged, StoredEntry, StoreFull
from p2p_universalis.table.signatures import Signatures

# Raise this whenever anything cached changes its shape; the cache is then rebuilt from entries.
_CACHE_VERSION = 2
_CHECKPOINT = "checkpoint", b""
CHECKPOINT_ENTRIES = 600
SNAPSHOT_MOVES = 500


class _Checkpoint(msgspec.Struct):
    version: int
    seq: int
    tip: bytes | None
    index: LedgerIndex


class _Uncached:
    """A store whose cache we can neither use nor clear."""

    def __init__(self, store: Store) -> None:
        self.has = store.has

    def cached(self, shelf: str, key: bytes) -> None:
        return None


class StoredLedger:
    ledger: Ledger
    story: Story

    def __init__(
        self, store: Store, founding: bytes, lineage: Lineage, own: Collection[bytes] = ()
    ) -> None:
        self.store = store
        self.signatures = Signatures()
        self._lineage = lineage
        self._own = own
        if not store.last_seq:
            store.append(records([entries.read(founding)]))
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

    def is_own(self, node: Node) -> bool:
        seats = self.ledger.tree.sittings[node.sitting].seats if node.sitting else {}
        return any(seats.get(key, -1) == node.seat for key in self._own)

    def write(self, signed: Signed) -> list[Signed]:
        """Store the player's own entry. Raises BadEntry or StoreFull, and then nothing changed."""
        entries.read(signed.raw)  # What peers and the next start would refuse must never be stored.
        return self._stored([] if self.ledger.holds(signed.id) else self.ledger.admit(signed))

    def receive(
        self, offered: Sequence[Signed | None], source: bytes
    ) -> tuple[list[Verdict], list[Signed]]:
        """Judge entries from outside (None is an unreadable one), and store the good ones."""
        accepted: list[Signed] = []
        with self.store.reading():
            for signed in filter(None, offered):
                with suppress(BadEntry):
                    accepted += self.ledger.receive(signed, source, self.signatures.check)
        new = {signed.raw for signed in self._stored(accepted)}
        verdicts = [Verdict.ACCEPTED if s and s.raw in new else self._verdict(s) for s in offered]
        return verdicts, accepted

    def tidy(self, *, snapshot: bool) -> None:
        """Checkpoint if it is due, which bounds both memory and the next start."""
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
        mark = _Checkpoint(_CACHE_VERSION, self.seq, self.story.tip, ledger.index)
        self._unsaved = 0
        with suppress(StoreFull):  # Only a cache: the next start is slower, and nothing is lost.
            self.store.cache([*rows, (*_CHECKPOINT, msgspec.msgpack.encode(mark))])
            ledger.saved()
            self.story.line.saved()

    def _verdict(self, signed: Signed | None) -> Verdict:
        if signed and signed.id in self.ledger.orphans:
            return Verdict.WAITING
        return Verdict.ACCEPTED if signed and self._holds_as_sent(signed) else Verdict.BAD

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

    def _stored(self, accepted: list[Signed]) -> list[Signed]:
        try:
            self.store.append(records(accepted))
        except StoreFull:
            # The ledger ran ahead of the disk, so nobody may see it (G5).
            shown = self.story.tip
            self._load()
            if shown and (node := self.ledger.tree.nodes.get(shown)):
                self.story.follow(node)
            raise
        self.seq += len(accepted)
        self._unsaved += len(accepted)
        return accepted

    def _load(self) -> None:
        mark = self._read_checkpoint()
        archive = _Uncached(self.store) if self.store.read_only and not mark.seq else self.store
        self.ledger = Ledger(self._lineage, archive, mark.index)
        self.story = Story(archive, self.ledger.tree, mark.tip)
        self.seq, self._unsaved = mark.seq, 0
        for seq, raw in self.store.since(mark.seq):
            self.seq = seq
            try:
                signed = entries.read(raw)
                node = self.ledger.enter(signed)
            except (BadEntry, Missing) as error:
                raise StoreDamaged(f"entry {self.seq} does not fit") from error
            self._retrace(signed, node)
            self._unsaved += 1
            if self._unsaved >= CHECKPOINT_ENTRIES:
                self.checkpoint(snapshot=False)

    def _retrace(self, signed: Signed, node: Node) -> None:
        """Move the story as the player saw it move, so that a restart answers no question (G4)."""
        if not self.story.tip or (signed.entry.author in self._own and node.sitting):
            self.story.follow(node)
        proposed = self.proposed
        if proposed.id != self.story.tip and not self.story.rewind_to(proposed).deep:
            # Own moves stay until the clerk takes them off, for it is the one to hand them back.
            dropped = self.story.dropped_for(proposed)
            if not any(self.is_own(lost) for lost in dropped):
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


def records(accepted: Iterable[Signed]) -> list[StoredEntry]:
    return [StoredEntry(s.id, s.chapter, s.entry.author, s.raw) for s in accepted]


def readable(raw: bytes) -> Signed | None:
    try:
        return entries.read(raw)
    except BadEntry:
        return None
