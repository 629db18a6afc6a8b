"""Judging entries one at a time, each against the state that it names."""

from collections import Counter, deque
from contextlib import suppress
from typing import Any

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger import burdens, entries, rounds, sealing, secret_traits
from p2p_universalis.ledger.archive import Archive, CachedMap, Row, numbered
from p2p_universalis.ledger.burdens import Burdens
from p2p_universalis.ledger.chained_reveals import ChainedReveals
from p2p_universalis.ledger.entries import (
    Ack,
    Close,
    Founding,
    Move,
    Placed,
    Signed,
    Talk,
    Upgrade,
    Watch,
)
from p2p_universalis.ledger.flaws import BadEntry, Flaw, Missing
from p2p_universalis.ledger.format import Format
from p2p_universalis.ledger.format1 import Format1
from p2p_universalis.ledger.format2 import starts
from p2p_universalis.ledger.format2.asking import Asking
from p2p_universalis.ledger.format2.finality import Agreement, Finality
from p2p_universalis.ledger.format2.format import Format2
from p2p_universalis.ledger.identity import CARD_BYTES, is_sound_key, key_of
from p2p_universalis.ledger.open_ballots import OpenBallots
from p2p_universalis.ledger.orphans import Orphans
from p2p_universalis.ledger.rounds import BallotBox, OpenRound, SealedRound
from p2p_universalis.ledger.states import States, upgraded
from p2p_universalis.ledger.tree import Node, Sitting, Tree

MAX_SPECTATORS = 64
MAX_STARTS = 16
_LISTED = 500  # how many of the latest forks and branches are offered for reading


class Lineage(msgspec.Struct, frozen=True):
    """Which game a replica holds."""

    games: tuple[entries.Digest, ...]
    """The founding, then each branch that led here."""
    anchor: entries.Digest | None = None
    """The start or branch that the story must pass through. If none, see `Ledger.anchor`."""


class Remark(msgspec.Struct, array_like=True, frozen=True):
    seat: int
    name: str
    text: str
    heard: int


class Spectator(msgspec.Struct, array_like=True, frozen=True):
    card: bytes
    name: str
    sponsor: bytes


class LastBid(msgspec.Struct, array_like=True, frozen=True):
    scene: int
    round: bytes
    digest: bytes
    depth: int


class Contradiction(msgspec.Struct, array_like=True, frozen=True):
    """Votes of one sitting that contradict each other."""

    forked: bool
    """They leave it unable to settle anything more."""
    keys: tuple[bytes, ...]
    """Each has signed two votes that one program would not."""


class LedgerIndex(msgspec.Struct):
    """The little that must be loaded whole; everything else is read from the archive on demand."""

    founding: Founding | None = None
    start: bytes | None = None
    starts: list[bytes] = []
    remarks: int = 0
    forks: list[bytes] = []
    branches: list[bytes] = []
    spectators: list[Spectator] = []
    snapshots: dict[bytes, int] = {}
    last_bids: dict[bytes, LastBid] = {}
    """Each key's latest commit in an auction."""
    asks: dict[bytes, list[bytes]] = {}
    conflicts: dict[bytes, Contradiction] = {}
    burdens: Burdens = msgspec.field(default_factory=Burdens)


class Ledger:
    def __init__(
        self, lineage: Lineage, archive: Archive, index: LedgerIndex | None = None
    ) -> None:
        self.lineage = lineage
        self.index = index or LedgerIndex()
        self.tree = Tree(archive)
        self.states = States(archive, self.tree, self.index.snapshots)
        self.remarks: CachedMap[Remark] = CachedMap(archive, "talk", Remark)
        self.orphans: Orphans[Signed] = Orphans()
        self.boxes: CachedMap[BallotBox] = CachedMap(archive, "round", BallotBox)
        self.finality = Finality(archive, self.tree, lineage.games[-1], self.index.starts)
        self.finality.on_change = self._counted
        self.finality.charge = self._charge = self.index.burdens.charge
        self.asking = Asking(archive, self.index.asks)
        self._format2 = Format2(self.tree, self.finality)
        self._formats: dict[int, Format] = {1: Format1(self.tree), 2: self._format2}
        self._archive = archive
        self._unsaved: set[bytes] = set()
        if self.index.founding:
            self.states.first = _first_state(self.index.founding)

    @property
    def anchor(self) -> bytes | None:
        """What the story passes through for ever: the first start seen or, in format 2, final."""
        return self.lineage.anchor or self.index.start

    def tip(self) -> Node | None:
        """The end of the story that these entries propose (G1); None before the founding."""
        nodes = self.tree.nodes
        chosen = self.anchor
        anchor = nodes.get(chosen) if chosen else starts.provisional_start(self.tree, self.finality)
        if anchor:
            return self.format_at(anchor).tip(anchor)
        if (founding := nodes.get(self.lineage.games[0])) is None:
            return None
        tip = self.format_at(founding).tip(founding)
        # The true start is still on its way, so whatever another has made final is not ours.
        while (sitting := self.tree.sitting_after(tip)).format > 1 and sitting.start:
            tip = nodes[nodes[sitting.start].parent]
        return tip

    def settled(self, tip: Node) -> int:
        return self.format_at(tip).settled(tip)

    def unconfirmed(self, tip: Node) -> list[bytes]:
        return self.format_at(tip).unconfirmed(tip)

    def format_at(self, node: Node) -> Format:
        sitting = self.tree.sitting_after(node)
        return self._formats[1 if sitting.is_lobby else sitting.format]

    def votes_at(self, node: Node) -> bool:
        """Whether what follows `node` is settled by votes."""
        return self.format_at(node) is self._format2

    def holds(self, id: bytes) -> bool:
        return id in self._unsaved or self._archive.has(id)

    def receive(self, signed: Signed, source: bytes, signer: bytes | None = None) -> list[Signed]:
        """Take an entry from outside. Returns it and those that waited for it, in a valid order.

        Returns nothing if it is held already or must wait, and raises BadEntry if it is bad.
        `signer` is a key that is known to have signed it.
        """
        if signed.id in self.orphans or self.holds(signed.id):
            return []
        self._check_game(signed)
        if signer != signed.entry.author:
            entries.check_signature(signed)
        return self.admit(signed, source)

    def admit(self, signed: Signed, source: bytes = b"") -> list[Signed]:
        """Like `receive`, for a new entry whose signature is known to be good."""
        queue: deque[tuple[Signed, bytes]] = deque()
        accepted = self._enter_or_wait(signed, source, queue)
        while queue:
            # A bad entry that had to wait stays out; the replica notices that it never got in.
            with suppress(BadEntry):
                accepted += self._enter_or_wait(*queue.popleft(), queue)
        return accepted

    def forget_waiting(self, source: bytes) -> None:
        """Drop the entries and votes from `source` that fit nowhere yet."""
        self.orphans.forget(source)
        self.finality.waiting.forget(source)

    def enter(self, signed: Signed) -> Node:
        """Judge an entry and record it. Returns the node that it makes or names."""
        self._check_game(signed)
        entry, replayed = signed.entry, self.states.replayed
        try:
            node = (
                self._found(signed.id, entry)
                if isinstance(entry, Founding)
                else self._place(signed.id, entry)
            )
        finally:
            self._charge(entry.author, (self.states.replayed - replayed) * burdens.REPLAYED_MOVE)
        self._charge(entry.author, len(signed.raw))
        self._unsaved.add(signed.id)
        return node

    def box(self, node: Node, round: rules.Round) -> BallotBox:
        """The ballots of a round that is open after `node`."""
        game = self.tree.sitting_after(node).game
        if round.kind is rules.RoundKind.BID:
            key = self.format_at(node).auction_key(node, round.scene)
        else:
            opening = next(n for n in self.tree.ancestors(node) if n.depth <= round.opened)
            key = sealing.round_key(game, opening.id)
        return self.boxes.get(key) or BallotBox(game, key)

    def open_rounds(self, node: Node) -> list[OpenRound]:
        """The rounds that take ballots after `node`: a sealed one, then a vote that is on top."""
        state, found = self.states.after(node), list[OpenRound]()
        stack = rules.open_rounds(state)
        for round in stack:
            if round.kind is rules.RoundKind.BID:
                box = self.box(node, round)
                found.append(self.format_at(node).auction(node, state, round, box))
            elif round.kind is rules.RoundKind.DICE:
                found.append(ChainedReveals(state, round, self.box(node, round)))
            elif round is stack[-1]:
                found.append(OpenBallots(state, round, self.box(node, round)))
        return found

    def sealed_round(self, node: Node) -> SealedRound | None:
        return next((r for r in self.open_rounds(node) if isinstance(r, SealedRound)), None)

    def auction(self, node: Node, scene: int) -> BallotBox | None:
        """Format 1: the bids for a scene, which stand even while its auction is not open."""
        if self.tree.sitting_after(node).format > 1:
            return None
        return self.boxes.get(self.format_at(node).auction_key(node, scene))

    def close_of(self, entry: Close) -> Node:
        """The node that an accepted close stands for."""
        return self.tree.nodes[self._decided(entry, self.tree.nodes[entry.at])[0]]

    def rows(self) -> list[Row]:
        """All that changed since `saved`, to be written in one transaction with `index`."""
        return [row for cached in self._maps() for row in cached.rows()]

    def saved(self) -> None:
        for cached in self._maps():
            cached.saved()
        self._unsaved.clear()

    def _maps(self) -> list[CachedMap[Any]]:
        votes = self.finality.epochs, self.finality.agreements, self.asking.replies
        return [self.tree.nodes, self.tree.sittings, self.boxes, self.remarks, *votes]

    def _counted(self, sitting: Sitting, agreement: Agreement) -> None:
        index, finality = self.index, self.finality
        if sitting.is_first and agreement.final:
            index.start = index.start or sitting.root
        if (agreement.forked or agreement.proofs) and sitting.start == self.anchor:
            index.conflicts[sitting.root] = Contradiction(agreement.forked, tuple(agreement.proofs))
            ours = agreement.final if agreement.forked else None
            if ours and ours.depth > (finality.kept.depth if finality.kept else 0):
                finality.kept = ours
        self._format2.counted(sitting, agreement)

    def _enter_or_wait(
        self, signed: Signed, source: bytes, queue: deque[tuple[Signed, bytes]]
    ) -> list[Signed]:
        try:
            node = self.enter(signed)
        except Missing as missing:
            self.orphans.keep(signed, source, missing.id)
            return []
        queue += self.orphans.release(signed.id)
        queue += self.orphans.release(node.id)
        return [signed]

    def _check_game(self, signed: Signed) -> None:
        entry, games = signed.entry, self.lineage.games
        if signed.id != games[0] if isinstance(entry, Founding) else entry.game not in games:
            raise BadEntry(Flaw.OTHER_GAME)

    def _found(self, id: bytes, entry: Founding) -> Node:
        state = self.states.first = _first_state(entry)
        self.index.founding = entry
        root = Node(id, b"", 0, opens=True)
        self._open_sitting(root, id, entry.universalis, b"", state)
        self.tree.grow(root)
        return root

    def _place(self, id: bytes, entry: Placed) -> Node:
        if (node := self.tree.nodes.get(entry.at)) is None:
            raise Missing(entry.at)
        sitting = self.tree.sitting_after(node)
        upgrades = isinstance(entry, Upgrade)
        if entry.game != sitting.game:
            raise BadEntry(Flaw.OTHER_GAME)
        if entry.depth != node.depth or (entry.universalis != sitting.format) != upgrades:
            raise BadEntry(Flaw.MALFORMED)
        seat = sitting.seats.get(entry.author)
        if isinstance(entry, Ack):
            # Whoever leaves at this node may still vouch for it.
            earlier = self.tree.sittings[node.sitting].seats if node.sitting else {}
            if seat is None and entry.author not in earlier:
                raise BadEntry(Flaw.NO_SEAT)
        elif seat is None:
            raise BadEntry(Flaw.NO_SEAT)
        elif isinstance(entry, Talk | Watch):
            self._note(entry, sitting)
            return node
        elif isinstance(entry, entries.Ask | entries.AskAnswer):
            if sitting.is_lobby:
                raise BadEntry(Flaw.MALFORMED)
            if sitting.game == self.lineage.games[-1]:
                self.asking.file(entry)
            if isinstance(entry, entries.Ask):
                self._charge(entry.author, burdens.RARE_ENTRY)
            return node
        elif isinstance(entry, Move | Upgrade):
            parent, node = node, self._move(id, entry, node, seat)
            if node.opens and self.tree.sittings[node.id].start == node.id:
                self._charge(entry.author, burdens.RARE_ENTRY)
            elif len(parent.children) > 1:
                self._charge(entry.author, burdens.FORK)
        elif isinstance(entry, Close):
            node = self._close(entry, node)
        else:
            round = self._round(entry.round, node)
            if isinstance(entry, entries.Reveal):
                self._await(round.box, entry.commits + entry.after)
            round.file(id, entry, seat)
            self.boxes.put(entry.round, round.box)
            if round.box.count_of(seat) > burdens.USUAL_BALLOTS:
                self._charge(entry.author, burdens.RARE_ENTRY)
            if isinstance(entry, entries.Commit) and node.auction:
                bid = LastBid(round.round.scene, entry.round, entry.digest, node.depth)
                self.index.last_bids[entry.author] = bid
        self.format_at(node).named(node, entry.author)
        return node

    def _note(self, entry: Talk | Watch, sitting: Sitting) -> None:
        index = self.index
        if (first := self.tree.sittings.get(self.anchor or b"")) and sitting.start != first.root:
            # The founder can seat anyone under any name in a lobby, even after the start.
            sitting = first
        if (seat := sitting.seats.get(entry.author)) is None:
            return
        if isinstance(entry, Talk):
            name = sitting.names[seat]
            heard = min(entry.heard, index.remarks)
            self.remarks.put(numbered(index.remarks), Remark(seat, name, entry.text, heard))
            index.remarks += 1
        else:
            index.spectators.append(Spectator(entry.card, entry.name, entry.author))
            if len(index.spectators) > MAX_SPECTATORS:
                # Whoever brought the most makes room, so that no seat can crowd out the others.
                brought = Counter(spectator.sponsor for spectator in index.spectators)
                index.spectators.remove(max(index.spectators, key=lambda s: brought[s.sponsor]))

    def _move(self, id: bytes, entry: Move | Upgrade, parent: Node, seat: int) -> Node:
        before = self.states.after(parent)
        node = Node(id, parent.id, parent.depth + 1, seat=seat)
        if isinstance(entry, Move):
            action, node.again = entry.action, entry.again
        elif entry.rules_version in entries.FORMATS[entry.universalis]:
            action, node.rules_version = rules.Start(), entry.rules_version
            before = upgraded(before, entry.rules_version)
        else:
            raise BadEntry(Flaw.OTHER_VERSION)
        if rules.is_ballot(action):
            raise BadEntry(Flaw.MALFORMED)
        _check_keys(before, action, entry.universalis)
        secret_traits.check(before, seat, action)
        if isinstance(action, rules.Disclose):
            _check_disclosure(before, seat, action)
        if isinstance(result := rules.apply(before, seat, action), rules.Refusal):
            raise BadEntry(Flaw.AGAINST_RULES, result)
        order = before.order
        first = order.index(before.turn) if before.turn in order else 0
        node.rank = (order.index(seat) - first) % len(order)
        node.action, node.events = action, result.events
        self._grow(node, parent, before, result.state, entry.universalis)
        return node

    def _close(self, entry: Close, parent: Node) -> Node:
        id, decided, closing = self._decided(entry, parent)
        if known := self.tree.nodes.get(id):
            return known
        if isinstance(result := rules.close(decided.state, closing), rules.Refusal):
            raise BadEntry(Flaw.AGAINST_RULES, result)
        node = Node(id, parent.id, parent.depth + 1, result.events, closing=closing)
        node.reveals = decided.round.kind is not rules.RoundKind.VOTE
        node.sealed_roll = decided.round.kind is rules.RoundKind.DICE
        node.listed = decided.listed(entry.evidence)
        self._grow(node, parent, decided.state, result.state, entry.universalis)
        return node

    def _decided(self, entry: Close, parent: Node) -> tuple[bytes, OpenRound, rules.Closing]:
        round = self._round(entry.round, parent)
        self._await(round.box, entry.evidence)
        closing = round.closing(entry.evidence)
        if closing is None or not rules.can_close(round.state, round.round):
            raise BadEntry(Flaw.FALSE_CLOSE)
        listed = (round.listed(entry.evidence) or {}).values()
        id = sealing.digest("close", parent.id, msgspec.json.encode(closing), *listed)
        return id, round, closing

    def _round(self, key: bytes, node: Node) -> OpenRound:
        for round in self.open_rounds(node):
            if round.box.key == key:
                return round
        raise BadEntry(Flaw.NO_SUCH_ROUND)

    def _await(self, box: BallotBox, ids: tuple[bytes, ...]) -> None:
        for id in ids:
            if not box.holds(id) and not self.holds(id):
                raise Missing(id)

    def _grow(
        self, node: Node, parent: Node, before: rules.State, after: rules.State, format: int
    ) -> None:
        index, sitting = self.index, self.tree.sitting_after(parent)
        is_start = before.phase is rules.Phase.LOBBY and after.phase is not rules.Phase.LOBBY
        if isinstance(node.action, rules.Branch):
            # A branch is no rival of its parent's children: it is the root of another game.
            self._open_sitting(node, node.id, format, node.id, after)
            index.branches = [*index.branches[-_LISTED:], node.id]
        else:
            node.sitting = sitting.root
            if is_start or _seats(after) != sitting.seats:
                start = node.id if is_start else sitting.start
                self._open_sitting(node, sitting.game, format, start, after)
            if len(parent.children) == 1:
                index.forks = [*index.forks[-_LISTED:], parent.id]
        if is_start:
            # The host rules the lobby alone, so could regrow it; in format 1 the first start holds.
            if format == 1 and not index.starts:
                index.start = node.id
            if len(index.starts) < MAX_STARTS:
                index.starts.append(node.id)
        self.tree.grow(node)
        if node.opens or after.scene_number != before.scene_number:
            sitting = self.tree.sitting_after(node)
            if not sitting.is_lobby:
                index.burdens.reached(self.tree, sitting, after.scene_number)
        self.states.remember(node.id, after)
        self.format_at(node).grown(node, before, after)

    def _open_sitting(
        self, root: Node, game: bytes, format: int, start: bytes, state: rules.State
    ) -> None:
        root.opens = True
        seats = _seats(state)
        lobby = state.phase is rules.Phase.LOBBY
        voters = tuple(key for key, seat in seats.items() if not lobby or seat == state.host)
        names = {seat: state.players[seat].name for seat in state.order}
        sitting = Sitting(root.id, game, format, start, seats, names, voters, root.id, root.depth)
        sitting.is_first = bool(root.sitting) and start == root.id
        self.tree.sittings.put(root.id, sitting)


def is_sound_founding(signed: Signed) -> bool:
    try:
        entries.check_signature(signed)
        return isinstance(signed.entry, Founding) and _first_state(signed.entry) is not None
    except BadEntry:
        return False


def _seats(state: rules.State) -> dict[bytes, int]:
    return {key_of(state.players[seat].key): seat for seat in state.order}


def _first_state(founding: Founding) -> rules.State:
    if founding.rules_version not in entries.FORMATS[founding.universalis]:
        raise BadEntry(Flaw.OTHER_VERSION)
    if founding.universalis > 1 and not is_sound_key(founding.author):
        raise BadEntry(Flaw.WEAK_KEY)
    card, ruleset = founding.author + founding.mailbox, rules.RULESETS[founding.rules_version]
    state = rules.new_game(founding.setup, founding.name, card, ruleset)
    if isinstance(state, rules.Refusal):
        raise BadEntry(Flaw.AGAINST_RULES, state)
    return state


def _check_keys(state: rules.State, action: rules.Action, format: int) -> None:
    seating = action.motion if isinstance(action, rules.Propose) else action
    keys = list(_seats(state)) if isinstance(action, rules.Start) else []
    if isinstance(seating, rules.Admit | rules.Seat | rules.Reseat):
        keys = [key_of(seating.key)]
        if len(seating.key) != CARD_BYTES or keys[0] in _seats(state):
            raise BadEntry(Flaw.MALFORMED)
    if format > 1 and not all(map(is_sound_key, keys)):
        raise BadEntry(Flaw.WEAK_KEY)


def _check_disclosure(state: rules.State, seat: int, action: rules.Disclose) -> None:
    for debt in state.debts:
        if (debt.seat, debt.scene) == (seat, action.scene):
            game, key, promised = rounds.split_token(debt.token)
            if not 0 <= action.amount < 2**32 or promised != sealing.commitment(
                game, key, seat, action.amount, action.salt
            ):
                raise BadEntry(Flaw.FALSE_REVEAL)
