"""Format 2: the story runs through the highest certificate, and secrets wait for finality."""

from collections.abc import Callable
from itertools import takewhile

from p2p_universalis import rules
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.format2.auction import SealedAuction, UnsealedAuction
from p2p_universalis.ledger.format2.finality import Agreement, Finality
from p2p_universalis.ledger.rounds import BallotBox, SealedRound
from p2p_universalis.ledger.tree import Node, Place, Sitting, Tree


class Format2:
    rewinds = False

    def __init__(self, tree: Tree, finality: Finality) -> None:
        self._tree, self._finality = tree, finality
        # The last anchor asked for, its tip, and the node down to which votes have chosen.
        self._chosen: tuple[bytes, Place, Place] | None = None
        self._hidden: Node | None = None

    def grown(self, node: Node, before: rules.State, after: rules.State) -> None:
        self._tree.add_jump(node)
        self._track_auction(node, before, after)
        self._finality.node_arrived(node.id)
        if node.sitting and self._chosen:
            anchor, tip, voted = self._chosen
            if self._displaces(node, tip, voted):
                self._chosen = anchor, node.place, voted

    def named(self, node: Node, author: bytes) -> None:
        """Only votes count."""

    def counted(self, sitting: Sitting, agreement: Agreement) -> None:
        """A vote has been counted. Choose the line afresh unless it only went further down it."""
        if self._chosen:
            (anchor, tip, voted), best, tree = self._chosen, _voted_for(agreement), self._tree
            if best != voted:
                stays = tree.is_below(best, voted) and tree.is_below(tip, best)
                self._chosen = (anchor, tip, best) if stays else None

    def tip(self, anchor: Node) -> Node:
        nodes = self._tree.nodes
        if self._chosen and self._chosen[0] == anchor.id:
            return nodes[self._chosen[1].id]
        *_, sitting = self._finality.final_sittings(anchor.id)
        voted = _voted_for(self._finality.agreement(sitting))
        node = nodes[voted.id]
        while node.children:
            node = min((nodes[child] for child in node.children), key=_preference)
        self._chosen = anchor.id, node.place, voted
        return node

    def settled(self, tip: Node) -> int:
        sitting = self.roster(tip)
        final = self._finality.agreement(sitting).final
        return final.depth if final else self._tree.nodes[sitting.root].depth - 1

    def unconfirmed(self, tip: Node) -> list[bytes]:
        sitting, head = self._finality.due(tip)
        if head.id == sitting.root and not sitting.is_first:
            return []
        final = self.settled(tip) >= head.depth
        missing = set(sitting.voters)
        for vote in self._finality.latest_of_each(sitting):
            # Until the head is final, a seat's word counts only once it has seen it certified.
            if (place := vote.head if final else vote.seen) and self._tree.is_below(place, head):
                missing.discard(vote.author)
        return [key for key in sitting.voters if key in missing]

    def roster(self, tip: Node) -> Sitting:
        return self._finality.due(tip)[0]

    def auction(
        self, node: Node, state: rules.State, round: rules.Round, box: BallotBox
    ) -> SealedRound:
        if not node.seal:
            return UnsealedAuction(state, round, box)
        return SealedAuction(state, round, box, self._tree.nodes[node.seal].listed or {})

    def auction_key(self, node: Node, scene: int) -> bytes:
        return sealing.auction_key(node.auction, scene)

    def may_reveal(self, tip: Node, round: rules.Round) -> bool:
        """A bid once its seal is final, and dice at a final node."""
        fixed = self._tree.nodes[tip.seal] if tip.seal else tip
        return fixed.depth <= self.settled(tip)

    def may_disclose(self, tip: Node) -> bool:
        return tip.depth <= self.settled(tip)

    def first_hidden(self, tip: Node, shown: Callable[[Node], bool]) -> Node | None:
        """Faces that a rival line could replace would be a second roll."""
        tree, settled, known = self._tree, self.settled(tip), self._hidden
        if not (known and known.depth > settled and tree.is_below(tip.place, known.place)):
            new = takewhile(lambda n: n.depth > settled and not shown(n), tree.ancestors(tip))
            rolls = [node for node in new if node.sealed_roll]
            self._hidden = rolls[-1] if rolls else None
        return self._hidden

    def _displaces(self, node: Node, tip: Place, voted: Place) -> bool:
        """Whether the line that ended at `tip` now ends at this new node."""
        tree, parent = self._tree, Place(node.parent, node.depth - 1)
        if parent == tip:
            return True
        if parent.depth < voted.depth or not tree.is_below(tip, parent):
            return False
        return _preference(node) < _preference(tree.nodes[tree.above(tip, node.depth).id])

    def _track_auction(self, node: Node, before: rules.State, after: rules.State) -> None:
        if (opened := _auction_opened(after)) is None:
            return
        parent = self._tree.nodes[node.parent]
        same = bool(node.sitting) and opened == _auction_opened(before)
        if same and (parent.seal or _funds(before) == _funds(after)):
            node.auction = parent.auction
            node.seal = parent.seal if node.listed is None else node.id
        else:
            node.auction = node.id


def _voted_for(agreement: Agreement) -> Place:
    return agreement.final if agreement.forked and agreement.final else agreement.best.node


def _preference(node: Node) -> tuple[int, bytes]:
    """A close before a move, then turn order, then the lowest id."""
    return node.rank, node.id


def _auction_opened(state: rules.State) -> int | None:
    return next((each.opened for each in state.rounds if each.kind is rules.RoundKind.BID), None)


def _funds(state: rules.State) -> dict[int, int]:
    return {seat: rules.funds(state, seat) for seat in state.order}
