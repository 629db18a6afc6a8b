"""The tree of moves, and its sittings: the stretches of it under one roster."""

from collections.abc import Iterator

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.archive import Archive, CachedMap

CLOSE_RANK = -1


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
    """The deepest node that a majority has acked, or else the root."""
    settled_depth: int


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
