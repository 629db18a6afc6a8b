"""Judging votes, and keeping for each sitting its highest certificate and its final node."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from p2p_universalis.ledger.archive import Archive, CachedMap, numbered
from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.ledger.flaws import BadEntry, Flaw, Missing
from p2p_universalis.ledger.format2 import epochs, votes
from p2p_universalis.ledger.format2.epochs import ROOT_EPOCH, Certificate, Epoch, HeldVote
from p2p_universalis.ledger.format2.votes import SignedVote, is_majority
from p2p_universalis.ledger.orphans import Orphans
from p2p_universalis.ledger.tree import Node, Place, Sitting, Tree

MAX_RIVAL_VOTES = 4
"""Votes kept of one key in one epoch. Two already prove a broken promise."""


class Agreement(msgspec.Struct, array_like=True):
    """How far the votes of one sitting have come."""

    best: Certificate
    final: Place | None
    """None only while the start of the game is provisional."""
    final_epoch: int = 0
    top: int = ROOT_EPOCH
    """The highest epoch in which a vote counts."""
    forked: bool = False
    """Another line is final too, or outranks ours. We keep ours, and vote no more."""
    proofs: dict[bytes, tuple[bytes, bytes]] = {}
    """Two votes of each key that has broken a promise."""


class Counted(msgspec.Struct, frozen=True):
    """A vote that has come to count, and the ids of those that it makes needless."""

    signed: SignedVote
    covered: list[bytes]


class Finality:
    def __init__(self, archive: Archive, tree: Tree, game: bytes, starts: list[bytes]) -> None:
        self.starts = starts
        self.epochs: CachedMap[Epoch] = CachedMap(archive, "epoch", Epoch)
        self.agreements: CachedMap[Agreement] = CachedMap(archive, "agreement", Agreement)
        self.waiting: Orphans[SignedVote] = Orphans()
        self.kept: Place | None = None
        """After a fork, the final node that was shown. Counting afresh must not pick the other."""
        self.on_change: Callable[[Sitting, Agreement], None] = lambda *_: None
        self.charge: Callable[[bytes, int], None] = lambda *_: None
        """Hears of the bytes that a key's votes add to what is kept."""
        self._tree, self._game = tree, game
        self._last_open: bytes | None = None
        self._ready: deque[tuple[SignedVote, bytes]] = deque()

    def agreement(self, sitting: Sitting) -> Agreement:
        if (found := self.agreements.get(sitting.root)) is not None:
            return found
        root = self._tree.nodes[sitting.root].place
        return Agreement(Certificate(ROOT_EPOCH, root), None if sitting.is_first else root)

    def epoch(self, sitting: Sitting, number: int) -> Epoch:
        found = self.epochs.get(sitting.root + numbered(number)) if number >= 0 else None
        return found or Epoch()

    def final_sittings(self, root: bytes) -> Iterator[Sitting]:
        """The sitting of `root`, and each that a final change of the roster has opened since."""
        while True:
            yield (sitting := self._tree.sittings[root])
            final = self.agreement(sitting).final
            if final is None or final.id == root or not self._tree.nodes[final.id].opens:
                return
            root = final.id

    def due(self, tip: Node) -> tuple[Sitting, Place]:
        """The last final roster on the way to `tip`, and the head that it is to vote for.

        That is the tip, or else the first change of the roster that is not yet final.
        """
        tree = self._tree
        sitting, head = tree.sitting_after(tip), tip.place
        while not self.is_open(sitting.root):
            root = tree.nodes[sitting.root]
            sitting, head = tree.sittings[root.sitting], root.place
        return sitting, head

    def latest(self, sitting: Sitting, key: bytes) -> list[HeldVote]:
        """A key's votes in the highest epoch in which it has any."""
        return [vote for vote in self.latest_of_each(sitting) if vote.author == key]

    def latest_of_each(self, sitting: Sitting) -> Iterator[HeldVote]:
        unheard, number = set(sitting.voters), self.agreement(sitting).top
        while unheard and number >= 0:
            epoch = self.epoch(sitting, number)
            yield from (vote for vote in epoch.votes if vote.author in unheard)
            unheard, number = unheard - epoch.voters, number - 1

    def is_open(self, root: bytes) -> bool:
        """Whether the votes of this sitting count here."""
        if root == self._last_open:
            return True
        if (sitting := self._tree.sittings.get(root)) is None:
            return False
        node = self._tree.nodes[root]
        before = None if sitting.is_first or not node.sitting else self._tree.sittings[node.sitting]
        if before and self.agreement(before).final != node.place:
            return False
        self._last_open = root  # Nothing closes it again, and every move asks many times.
        return True

    def stands_by(self, signed: SignedVote) -> bool:
        """Whether a vote counts here, and no later vote of its key could go back on its `seen`."""
        sitting, vote = self.look_up(signed)
        promised = Certificate(vote.epoch, vote.seen) if vote.seen else vote.base
        held = self._is_covered(sitting, vote)
        return held and self.agreement(sitting).best.rank >= promised.rank

    def is_overtaken(self, vote: votes.LineVote) -> bool:
        """Whether a vote goes no further than what is certified, nor its `seen` than is final."""
        nodes = self._tree.nodes
        agreement, head = self.agreements.get(vote.sitting), nodes.get(vote.head)
        if not (agreement and head and agreement.final and vote.epoch == agreement.best.epoch):
            return False
        seen = nodes.get(vote.seen or vote.sitting)
        return bool(seen and seen.depth <= agreement.final.depth) and self._tree.is_below(
            agreement.best.node, head.place
        )

    def receive(
        self, signed: SignedVote, source: bytes, allows: Callable[[bytes], bool] = lambda _: True
    ) -> list[Counted]:
        """Take a vote from outside. Raises BadEntry if it is bad, or its author is not allowed."""
        if signed.id in self.waiting:
            return []
        found = None
        with suppress(Missing):
            if self._is_covered(*(found := self.look_up(signed))):
                return []
        if not allows(signed.vote.author):
            raise BadEntry(Flaw.TOO_LARGE)
        votes.check_signature(signed)
        return self._count_or_wait(signed, source, found) + self.count_ready()

    def admit(self, signed: SignedVote, source: bytes = b"") -> list[Counted]:
        """Like `receive`, for a vote whose signature is known to be good."""
        return self._count_or_wait(signed, source) + self.count_ready()

    def node_arrived(self, id: bytes) -> None:
        self._ready += self.waiting.release(id)

    def count_ready(self) -> list[Counted]:
        """Count the votes that waited for something which has now come."""
        counted: list[Counted] = []
        while self._ready:
            with suppress(BadEntry):
                counted += self._count_or_wait(*self._ready.popleft())
        return counted

    def look_up(self, signed: SignedVote) -> tuple[Sitting, HeldVote]:
        """Check all that does not depend on other votes. Raises Missing or BadEntry."""
        tree, vote = self._tree, signed.vote
        if vote.game != self._game:
            raise BadEntry(Flaw.OTHER_GAME)
        if tree.nodes.get(vote.sitting) is None:
            raise Missing(vote.sitting)
        sitting = tree.sittings.get(vote.sitting)
        if sitting is None or sitting.is_lobby or sitting.format != votes.FORMAT:
            raise BadEntry(Flaw.FALSE_VOTE)
        if sitting.game != vote.game:
            raise BadEntry(Flaw.OTHER_GAME)
        if vote.author not in sitting.voters:
            raise BadEntry(Flaw.NO_SEAT)
        head = self._place(sitting, vote.head)
        seen = self._place(sitting, vote.seen) if vote.seen else None
        base_epoch = ROOT_EPOCH if vote.base_epoch is None else vote.base_epoch
        base = Certificate(base_epoch, self._place(sitting, vote.base))
        # Every node of the sitting lies below its root, which may be very far up.
        above = (node for node in (base.node, seen) if node and node.id != sitting.root)
        if (
            not all(tree.is_below(head, node) for node in above)
            or base_epoch > vote.epoch
            or (base_epoch == ROOT_EPOCH and vote.base != sitting.root)
            or vote.roster != self.roster_after(sitting, head)
        ):
            raise BadEntry(Flaw.FALSE_VOTE)
        return sitting, HeldVote(vote.author, vote.epoch, base, head, seen, signed.raw)

    def roster_after(self, sitting: Sitting, head: Place) -> bytes | None:
        """What a vote for `head` signs as the new roster."""
        if head.id == sitting.root or not self._tree.nodes[head.id].opens:
            return None
        return votes.roster_digest(self._tree.sittings[head.id].voters)

    def _place(self, sitting: Sitting, id: bytes) -> Place:
        if (node := self._tree.nodes.get(id)) is None:
            raise Missing(id)
        if sitting.root not in (node.id, node.sitting):
            raise BadEntry(Flaw.FALSE_VOTE)
        return node.place

    def _is_covered(self, sitting: Sitting, vote: HeldVote) -> bool:
        own = self.epoch(sitting, vote.epoch).of(vote.author)
        return any(epochs.covers(self._tree, held, vote) for held in own)

    def _count_or_wait(
        self, signed: SignedVote, source: bytes, new: tuple[Sitting, HeldVote] | None = None
    ) -> list[Counted]:
        try:
            sitting, vote = new or self.look_up(signed)
            if not new and self._is_covered(sitting, vote):
                return []
            self._check_justified(sitting, vote)
        except Missing as missing:
            self.waiting.keep(signed, source, missing.id)
            return []
        epoch = self.epoch(sitting, vote.epoch)
        own = epoch.of(vote.author)
        covered = [held for held in own if epochs.covers(self._tree, vote, held)]
        if len(own) - len(covered) >= MAX_RIVAL_VOTES:
            return []
        epoch.votes = [*(held for held in epoch.votes if held not in covered), vote]
        if not covered:
            self.charge(vote.author, len(signed.raw))
        self._tally(sitting, epoch, vote)
        self._ready += self.waiting.release(sitting.root + numbered(vote.epoch))
        return [Counted(signed, [entry_id(held.raw) for held in covered])]

    def _check_justified(self, sitting: Sitting, vote: HeldVote) -> None:
        """Raises Missing with what must change before the vote can count."""
        voters, root = len(sitting.voters), sitting.root
        if not self.is_open(root):
            raise Missing(b"final" + root)
        if any(held.base == vote.base for held in self.epoch(sitting, vote.epoch).votes):
            return  # Another vote of this epoch has been through the same checks.
        before = self.epoch(sitting, vote.epoch - 1)
        if vote.epoch and not is_majority(len(before.voters), voters):
            raise Missing(root + numbered(vote.epoch - 1))
        named = self.epoch(sitting, vote.base.epoch)
        if vote.base.epoch != ROOT_EPOCH and not epochs.is_certified(
            self._tree, named, vote.base.node, voters
        ):
            raise Missing(root + numbered(vote.base.epoch))

    def _tally(self, sitting: Sitting, epoch: Epoch, vote: HeldVote) -> None:
        """Whatever a new vote certifies or makes final lies on its own line."""
        tree, agreement = self._tree, self.agreement(sitting)
        # While every key keeps its first promise, an epoch's certificates lie on one line.
        honest = len(epoch.votes) == len(epoch.voters)
        floor = epoch.final_depth if honest else -1
        certified, final = epochs.count_line(
            tree, epoch.votes, vote.head, len(sitting.voters), floor
        )
        agreement.top = max(agreement.top, vote.epoch)
        if certified and (found := Certificate(vote.epoch, certified)).rank > agreement.best.rank:
            agreement.best = found
        if final:
            epoch.final_depth = max(epoch.final_depth, final.depth)
            self._make_final(agreement, final, vote.epoch)
        if agreement.final and not tree.is_below(agreement.best.node, agreement.final):
            agreement.forked = True
        self.epochs.put(sitting.root + numbered(vote.epoch), epoch)
        if agreement.forked and not agreement.proofs:
            everything = (self.epoch(sitting, n) for n in range(agreement.top + 1))
            agreement.proofs = epochs.broken_promises(everything)
        elif not honest:
            agreement.proofs = epochs.broken_promises([epoch]) | agreement.proofs
        self.agreements.put(sitting.root, agreement)
        self.on_change(sitting, agreement)

    def _make_final(self, agreement: Agreement, node: Place, epoch: int) -> None:
        tree = self._tree
        if not all(tree.on_one_line(node, ours) for ours in (agreement.final, self.kept) if ours):
            agreement.forked = True
        elif agreement.final is None or node.depth > agreement.final.depth:
            agreement.final, agreement.final_epoch = node, epoch
            self._ready += self.waiting.release(b"final" + node.id)
