"""Checking a game from nothing: every signature, commit, die and coin, trusting no cache."""

from collections.abc import Callable, Iterable
from itertools import islice

from msgspec import Struct, field

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.archive import Row
from p2p_universalis.ledger.flaws import BadEntry, Flaw, Missing
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.starts import founder_of
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.ledger.ledger import Ledger, Lineage
from p2p_universalis.ledger.tree import Node
from p2p_universalis.storage.failures import StoreDamaged
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.storage.store import Store
from p2p_universalis.storage.vote_store import VoteStore
from p2p_universalis.table.reading import read_store
from p2p_universalis.table.stored_ledger import flaw_of

_BATCH = 1000
_SNAPSHOT_MOVES = 5000


class FirstFlaw(Struct, frozen=True):
    """The first bad entry. `kind` and `author` are empty if they cannot be told."""

    number: int
    """Its place among the entries, from 1."""
    id: bytes
    flaw: Flaw
    refusal: rules.Refusal | None = None
    kind: str = ""
    author: str = ""


class Report(Struct):
    entries: int = 0
    """How many were found good."""
    votes: int = 0
    format: int = 1
    moves: int = 0
    settled: int = 0
    signed_both: list[str] = field(default_factory=list)
    """The players whose keys have signed votes that contradict each other."""
    cut_moves: int = 0
    auctions: int = 0
    rolls: int = 0
    tip: bytes = b""
    coins: dict[str, int] = field(default_factory=dict)
    bad: FirstFlaw | None = None


class _Memory:
    def __init__(self) -> None:
        self.ids: set[bytes] = set()
        self._rows: dict[tuple[str, bytes], bytes | None] = {}

    def has(self, id: bytes) -> bool:
        return id in self.ids

    def cached(self, part: str, key: bytes) -> bytes | None:
        return self._rows.get((part, key))

    def keep(self, rows: Iterable[Row]) -> None:
        self._rows.update(((part, key), value) for part, key, value in rows)


def audit(
    raws: Iterable[bytes],
    lineage: Lineage,
    progress: Callable[[int], object] = lambda done: None,
    closed: Callable[[bytes, rules.Closing], object] = lambda id, closing: None,
) -> Report:
    """Judge entries in the order of a store or a bundle, and stop at the first bad one.

    `closed` hears what each close decides.
    """
    memory, report, nodes = _Memory(), Report(), 0
    ledger = Ledger(lineage, memory)
    for raw in raws:
        signed: entries.Signed | votes.SignedVote | None = None
        try:
            if votes.is_vote(raw):
                votes.check_signature(signed := votes.read(raw))
                ledger.finality.admit(signed)
                report.votes += 1
                continue
            signed = entries.read(raw)
            entries.check_signature(signed)
            if not memory.has(signed.id):
                node = ledger.enter(signed)
                nodes += node.id == signed.id and bool(node.sitting)
                if node.id == lineage.anchor and not _is_start(ledger, node):
                    report.bad = FirstFlaw(report.entries + 1, signed.id, Flaw.OTHER_GAME)
                    return report
                if isinstance(signed.entry, entries.Close) and node.closing:
                    closed(signed.id, node.closing)
        except (BadEntry, Missing) as error:
            report.bad = _first_flaw(ledger, report.entries + report.votes + 1, raw, signed, error)
            break
        memory.ids.add(signed.id)
        report.entries += 1
        if report.entries % _BATCH == 0:
            _checkpoint(ledger, memory)
            progress(report.entries)
    if report.bad is None and (baseless := ledger.finality.waiting.first()):
        number, flaw = report.entries + report.votes, BadEntry(Flaw.FALSE_VOTE)
        report.bad = _first_flaw(ledger, number, baseless.raw, baseless, flaw)
    if tip := ledger.tip():
        _sum_up(report, ledger, tip, nodes)
    elif report.bad is None:
        report.bad = FirstFlaw(1, lineage.games[0], Flaw.ORPHAN)
    return report


def audit_seat(seat: SavedSeat, progress: Callable[[int, int], object] = lambda *_: None) -> Report:
    """Audit a saved game, even while it is being played. Progress is (done, total)."""
    done = 0

    def raws(store: Store) -> Iterable[bytes]:
        nonlocal done
        for seq, raw in store.since(0):
            done = seq
            yield raw
        yield from VoteStore(store).since(0)

    with read_store(seat) as store:
        try:
            total = store.last_seq
            report = audit(raws(store), seat.info.lineage, lambda done: progress(done, total))
        except StoreDamaged:
            return Report(entries=done, bad=FirstFlaw(done + 1, b"", Flaw.MALFORMED))
        if report.bad is None:
            store.check_structure()
    return report


def _is_start(ledger: Ledger, node: Node) -> bool:
    """Nobody signs a file's anchor. Any other node would make a lost line pass for the story."""
    sitting = ledger.tree.sitting_after(node)
    return (sitting.start, sitting.game) == (node.id, ledger.lineage.games[-1])


def _checkpoint(ledger: Ledger, memory: _Memory) -> None:
    memory.keep(ledger.rows())
    if (tip := ledger.tip()) and ledger.states.since_snapshot(tip) >= _SNAPSHOT_MOVES:
        memory.keep(ledger.states.snapshot(tip))
    ledger.saved()


def _first_flaw(
    ledger: Ledger,
    number: int,
    raw: bytes,
    signed: entries.Signed | votes.SignedVote | None,
    error: Exception,
) -> FirstFlaw:
    bad = error if isinstance(error, BadEntry) else BadEntry(Flaw.ORPHAN)
    kind = author = ""
    if signed:
        entry = signed[1]
        kind = str(entry.__struct_config__.tag)
        players = ledger.states.after(tip).players if (tip := ledger.tip()) else ()
        author = next((p.name for p in players if key_of(p.key) == entry.author), "")
    return FirstFlaw(number, entries.entry_id(raw), flaw_of(bad), bad.refusal, kind, author)


def _sum_up(report: Report, ledger: Ledger, tip: Node, moves: int) -> None:
    format = ledger.format_at(tip)
    if hidden := format.first_hidden(tip, lambda _: False):
        # Its winnings would give the dice away.
        moves -= sum(
            n.action is not None
            for n in islice(ledger.tree.ancestors(tip), tip.depth - hidden.depth)
        )
        tip = ledger.tree.nodes[hidden.parent]
    state = ledger.states.after(tip)
    report.format, report.settled = ledger.tree.sitting_after(tip).format, format.settled(tip)
    keys = {key for conflict in ledger.index.conflicts.values() for key in conflict.keys}
    starts = (ledger.tree.sittings[id] for id in ledger.index.starts)
    final = [s for s in starts if s.format > 1 and ledger.finality.agreement(s).final]
    keys.update(founder_of(ledger.tree, sitting) for sitting in final[1:])
    report.signed_both = [player.name for player in state.players if key_of(player.key) in keys]
    report.tip, report.moves = tip.id, tip.depth
    report.coins = {state.players[seat].name: state.players[seat].coins for seat in state.order}
    for node in ledger.tree.ancestors(tip):
        moves -= node.action is not None and bool(node.sitting)
        report.auctions += isinstance(node.closing, rules.BidsOpened)
        report.rolls += isinstance(node.closing, rules.Thrown)
    report.cut_moves = moves
