"""The tree of moves, and its sittings: the stretches of it under one roster."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.archive import Archive, CachedMap

CLOSE_RANK = -1


class Place(NamedTuple):
    """A node in brief. "Below" means further from the founding."""

    id: bytes
    depth: int


class Node(msgspec.Struct, array_like=True):
    """A move or a close, with what the rules made of it."""

    id: bytes
    parent: bytes
    depth: int
    events: "tuple[rules.AnyEvent, ...]" = ()
    seat: int | None = None
    action: "rules.AnyAction | None" = None
    closing: "rules.Closing | None" = None
    again: bytes | None = None
    rank: int = CLOSE_RANK
    """Seats between the narrator and the author."""
    reveals: bool = False
    """Whether it finishes an auction or a roll."""
    sitting: bytes = b""
    """The root of the sitting whose roster votes on this node; none for a founding or a branch."""
    opens: bool = False
    """Whether a new sitting starts here."""
    acks: int = 0
    """One bit for each voter of `sitting`."""
    children: list[bytes] = []
    jump: bytes = b""
    """The ancestor at `_jump_depth`, by which a far one is reached in few steps."""
    rules_version: int = 0
    """Set on a start that moves the game on to a later version of the rules."""
    auction: bytes = b""
    """Format 2, while bids are due: the last node that opened the auction or changed any funds."""
    seal: bytes = b""
    """Format 2: the node that sealed that auction, if one has."""
    listed: dict[int, bytes] | None = None
    """On a seal: each bidder's commitment."""
    sealed_roll: bool = False
    """Whether it shows the faces of sealed dice."""

    @property
    def place(self) -> Place:
        return Place(self.id, self.depth)


class Sitting(msgspec.Struct, array_like=True):
    """A stretch of the game under one roster."""

    root: bytes
    game: bytes
    format: int
    start: bytes
    """The move that ended the lobby, or the latest branch; empty in the lobby."""
    seats: dict[bytes, int]
    names: dict[int, str]
    voters: tuple[bytes, ...]
    settled: bytes
    """Where acks count: the deepest node that a majority has acked, or else the root."""
    settled_depth: int
    is_first: bool = False
    """Whether its root is a start."""

    @property
    def is_lobby(self) -> bool:
        return not self.start


class Tree:
    def __init__(self, archive: Archive) -> None:
        self.nodes: CachedMap[Node] = CachedMap(archive, "node", Node)
        self.sittings: CachedMap[Sitting] = CachedMap(archive, "sitting", Sitting)

    def sitting_after(self, node: Node) -> Sitting:
        """The sitting in which the node's children are played."""
        return self.sittings[node.id if node.opens else node.sitting]

    def ancestors(self, node: Node) -> Iterator[Node]:
        """The node itself, its parent, and so on up to the founding."""
        yield node
        while node.parent:
            node = self.nodes[node.parent]
            yield node

    def above(self, place: Place, depth: int) -> Place:
        """The ancestor of `place` at `depth`."""
        id, at = place
        while at > depth:
            node = self.nodes[id]
            jumps = node.jump and _jump_depth(at) >= depth
            id, at = (node.jump, _jump_depth(at)) if jumps else (node.parent, at - 1)
        return Place(id, at)

    def is_below(self, place: Place, other: Place) -> bool:
        """Whether `place` is `other`, or follows from it."""
        return place.depth >= other.depth and self.above(place, other.depth) == other

    def on_one_line(self, one: Place, other: Place) -> bool:
        return self.is_below(one, other) or self.is_below(other, one)

    def shared_depth(self, one: Place, other: Place) -> int:
        """The depth of the last node that both follow from."""
        depth = min(one.depth, other.depth)
        left, right = self.above(one, depth).id, self.above(other, depth).id
        while left != right:
            a, b = self.nodes[left], self.nodes[right]
            if a.jump and b.jump and a.jump != b.jump:
                left, right, depth = a.jump, b.jump, _jump_depth(depth)
            else:
                left, right, depth = a.parent, b.parent, depth - 1
        return depth

    def add_jump(self, node: Node) -> None:
        if (depth := _jump_depth(node.depth)) < node.depth - 1:
            node.jump = self.above(Place(node.parent, node.depth - 1), depth).id

    def grow(self, node: Node) -> None:
        self.nodes.put(node.id, node)
        if not node.sitting:
            return
        parent = self.nodes[node.parent]
        parent.children.append(node.id)
        self.nodes.put(parent.id, parent)

    def has_majority(self, node: Node) -> bool:
        """Whether most voters have acked the node."""
        if not node.sitting:
            return True
        return 2 * node.acks.bit_count() > len(self.sittings[node.sitting].voters)


def _jump_depth(depth: int) -> int:
    """The depth with its lowest bit cleared, as in a Fenwick tree."""
    return depth & (depth - 1)
