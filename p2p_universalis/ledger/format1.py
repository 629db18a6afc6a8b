"""Format 1: the story is the line that most seats have acked. Every lobby is chosen so."""

from collections.abc import Callable

from p2p_universalis import rules
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.chained_reveals import ChainedReveals
from p2p_universalis.ledger.rounds import BallotBox, SealedRound
from p2p_universalis.ledger.tree import Node, Sitting, Tree


class Format1:
    rewinds = True

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._chosen: tuple[bytes, bytes] | None = None  # the last anchor asked for, and its tip

    def grown(self, node: Node, before: rules.State, after: rules.State) -> None:
        if node.sitting and self._chosen:
            anchor, tip = self._chosen
            self._chosen = (anchor, node.id) if tip == node.parent else None

    def named(self, node: Node, author: bytes) -> None:
        """Count an ack for the node and its ancestors, in every sitting where it has a vote."""
        tree = self._tree
        if self._chosen and self._chosen[1] != node.id:
            self._chosen = None
        while node.sitting:
            sitting = tree.sittings[node.sitting]
            if author not in sitting.voters:
                return
            if node.depth < sitting.settled_depth:
                # Nothing above the settled node sways the choice, so a long absence is cheap.
                node = tree.nodes[sitting.root]
                continue
            bit = 1 << sitting.voters.index(author)
            if node.acks & bit:
                return
            node.acks |= bit
            tree.nodes.put(node.id, node)
            if tree.has_majority(node) and (
                node.depth > sitting.settled_depth or node.id < sitting.settled
            ):
                sitting.settled, sitting.settled_depth = node.id, node.depth
                tree.sittings.put(sitting.root, sitting)
            node = tree.nodes[node.parent]

    def tip(self, anchor: Node) -> Node:
        tree, node = self._tree, anchor
        if self._chosen and self._chosen[0] == anchor.id:
            return tree.nodes[self._chosen[1]]
        while True:
            if node.opens and (settled := tree.sittings[node.id].settled) != node.id:
                node = tree.nodes[settled]
            elif node.children:
                node = min((tree.nodes[child] for child in node.children), key=_preference)
            else:
                self._chosen = anchor.id, node.id
                return node

    def settled(self, tip: Node) -> int:
        tree = self._tree
        sitting = tree.sitting_after(tip)
        while sitting.settled == sitting.root and (root := tree.nodes[sitting.root]).sitting:
            sitting = tree.sittings[root.sitting]
        return sitting.settled_depth

    def unconfirmed(self, tip: Node) -> list[bytes]:
        acks = self._tree.nodes[tip.id].acks
        voters = self._tree.sittings[tip.sitting].voters if tip.sitting else ()
        return [key for place, key in enumerate(voters) if not acks >> place & 1]

    def roster(self, tip: Node) -> Sitting:
        return self._tree.sitting_after(tip)

    def auction(
        self, node: Node, state: rules.State, round: rules.Round, box: BallotBox
    ) -> SealedRound:
        return ChainedReveals(state, round, box)

    def auction_key(self, node: Node, scene: int) -> bytes:
        return sealing.auction_key(self._tree.sitting_after(node).start, scene)

    def may_reveal(self, tip: Node, round: rules.Round) -> bool:
        # A seat reveals once only, so it leaves others out only when their excuse is firm.
        return not round.out or self._tree.has_majority(tip)

    def may_disclose(self, tip: Node) -> bool:
        return True

    def first_hidden(self, tip: Node, shown: Callable[[Node], bool]) -> None:
        return None


def _preference(node: Node) -> tuple[int, int, bytes]:
    # Length is no argument: a cheater can pad a line, but cannot add seats to it.
    return -node.acks.bit_count(), node.rank, node.id
