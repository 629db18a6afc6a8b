"""The votes of one epoch: which nodes they certify and make final, and the promises in them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from p2p_universalis.ledger.format2.votes import is_half, is_majority
from p2p_universalis.ledger.tree import Place, Tree

ROOT_EPOCH = -1
"""The epoch in which a sitting's root counts as certified."""
_INVERTED = bytes(range(255, -1, -1))


class Certificate(NamedTuple):
    """A node that a majority backs in one epoch."""

    epoch: int
    node: Place

    @property
    def rank(self) -> tuple[int, int, bytes]:
        """By epoch, then by depth, then the lowest id."""
        return self.epoch, self.node.depth, self.node.id.translate(_INVERTED)


class HeldVote(msgspec.Struct, array_like=True, frozen=True):
    """A vote whose nodes have been looked up."""

    author: bytes
    epoch: int
    base: Certificate
    head: Place
    seen: Place | None
    raw: bytes = b""


class Epoch(msgspec.Struct, array_like=True):
    """The votes that count in it, less those that another covers."""

    votes: list[HeldVote] = []
    final_depth: int = -1

    def of(self, key: bytes) -> list[HeldVote]:
        """One vote, unless the key has broken its promise."""
        return [vote for vote in self.votes if vote.author == key]

    @property
    def voters(self) -> set[bytes]:
        return {vote.author for vote in self.votes}


def covers(tree: Tree, later: HeldVote, earlier: HeldVote) -> bool:
    """Whether one vote of a key says all that another of the same epoch does."""
    if later.base != earlier.base or not tree.is_below(later.head, earlier.head):
        return False
    return earlier.seen is None or bool(later.seen and tree.is_below(later.seen, earlier.seen))


def is_certified(tree: Tree, epoch: Epoch, node: Place, voters: int) -> bool:
    backers = {
        vote.author
        for vote in epoch.votes
        if vote.base.node.depth <= node.depth and tree.is_below(vote.head, node)
    }
    return is_majority(len(backers), voters)


def count_line(
    tree: Tree, votes: Sequence[HeldVote], line: Place, voters: int, floor: int
) -> tuple[Place | None, Place | None]:
    """On the line that ends at `line`: the deepest certified node, and the deepest final one.

    Nodes no deeper than `floor` are not looked for, which spares the votes of those long absent.
    """
    shared: dict[bytes, int] = {}

    def reach(node: Place | None) -> int:
        if node is None or node.depth <= floor:
            return floor
        if node.id not in shared:
            shared[node.id] = tree.shared_depth(line, node)
        return shared[node.id]

    spans = [(v.author, v.base.node.depth, reach(v.head), reach(v.seen)) for v in votes]
    certified = None
    for depth in sorted({d for d in shared.values() if d > floor}, reverse=True):
        if is_majority(len({key for key, top, end, _ in spans if top <= depth <= end}), voters):
            certified = certified or tree.above(line, depth)
            if is_half(len({key for key, _, _, seen in spans if depth <= seen}), voters):
                return certified, tree.above(line, depth)
    return certified, None


def broken_promises(epochs: Iterable[Epoch]) -> dict[bytes, tuple[bytes, bytes]]:
    """For each key that broke a promise in these epochs, given in order: two votes that show it."""
    proofs: dict[bytes, tuple[bytes, bytes]] = {}
    locks: dict[bytes, tuple[Certificate, bytes]] = {}
    for epoch in epochs:
        for vote in epoch.votes:
            if len(own := epoch.of(vote.author)) > 1:
                proofs.setdefault(vote.author, (own[0].raw, own[1].raw))
            if (lock := locks.get(vote.author)) and vote.base.rank < lock[0].rank:
                proofs.setdefault(vote.author, (lock[1], vote.raw))
        for vote in epoch.votes:
            if vote.seen:
                locks[vote.author] = Certificate(vote.epoch, vote.seen), vote.raw
    return proofs
