"""The tree of moves, the acks on it, and the choice of the line that is the story."""

from collections.abc import Iterator

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.shelf import Archive, Shelf

CLOSE_RANK = -1


class Node(msgspec.Struct, array_like=True):
    """A move or a close, with what the rules made of it."""

    id: bytes
    parent: bytes
    depth: int
    events: "tuple[rules.Event, ...]" = ()
    seat: int | None = None
    action: "rules.Action | None" = None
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
    start: bytes
    """The move that ended the lobby, or the latest branch; empty in the lobby."""
    seats: dict[bytes, int]
    names: dict[int, str]
    voters: tuple[bytes, ...]
    settled: bytes
    """The deepest node that a majority has acked, or else the root."""
    settled_depth: int

    def majority(self, acks: int) -> bool:
        return 2 * acks.bit_count() > len(self.voters)


class Tree:
    def __init__(self, archive: Archive) -> None:
        self.nodes: Shelf[Node] = Shelf(archive, "node", Node)
        self.sittings: Shelf[Sitting] = Shelf(archive, "sitting", Sitting)
        self._chosen: tuple[bytes, bytes] | None = None  # the last anchor asked for, and its tip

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
        extends = self._chosen is not None and self._chosen[1] == parent.id
        self._chosen = (self._chosen[0], node.id) if self._chosen and extends else None

    def ack(self, node: Node, key: bytes) -> None:
        """Count `key` for the node and its ancestors, in every sitting where it has a vote."""
        if self._chosen and self._chosen[1] != node.id:
            self._chosen = None
        while node.sitting:
            sitting = self.sittings[node.sitting]
            if key not in sitting.voters:
                return
            if node.depth < sitting.settled_depth:
                # Nothing above the settled node sways the choice, so a long absence is cheap.
                node = self.nodes[sitting.root]
                continue
            bit = 1 << sitting.voters.index(key)
            if node.acks & bit:
                return
            node.acks |= bit
            self.nodes.put(node.id, node)
            if sitting.majority(node.acks) and (
                node.depth > sitting.settled_depth or node.id < sitting.settled
            ):
                sitting.settled, sitting.settled_depth = node.id, node.depth
                self.sittings.put(sitting.root, sitting)
            node = self.nodes[node.parent]

    def lacks_ack(self, node: Node, key: bytes) -> bool:
        voters = self.sittings[node.sitting].voters if node.sitting else ()
        return key in voters and not node.acks >> voters.index(key) & 1

    def has_majority(self, node: Node) -> bool:
        return not node.sitting or self.sittings[node.sitting].majority(node.acks)

    def choose(self, anchor: bytes) -> Node:
        """The tip of the story that passes through `anchor`, a node that opens a sitting."""
        if self._chosen and self._chosen[0] == anchor:
            return self.nodes[self._chosen[1]]
        node = self.nodes[anchor]
        while True:
            if node.opens and (settled := self.sittings[node.id].settled) != node.id:
                node = self.nodes[settled]
            elif node.children:
                node = min((self.nodes[child] for child in node.children), key=_preference)
            else:
                self._chosen = anchor, node.id
                return node

    def settled_depth(self, tip: Node) -> int:
        """How far a majority has acked the chosen line that ends at `tip`."""
        sitting = self.sitting_after(tip)
        while sitting.settled == sitting.root and (root := self.nodes[sitting.root]).sitting:
            sitting = self.sittings[root.sitting]
        return sitting.settled_depth


def _preference(node: Node) -> tuple[int, int, bytes]:
    # Length is no argument: a cheater can pad a line, but cannot add seats to it.
    return -node.acks.bit_count(), node.rank, node.id
