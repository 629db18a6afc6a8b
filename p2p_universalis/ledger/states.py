"""The state of the game after any node: recent ones from memory, old ones from a snapshot."""

from collections import OrderedDict

from p2p_universalis import rules
from p2p_universalis.ledger.archive import Archive, Row
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.tree import Node, Tree

_KEPT = 192
_PART = "state"


class States:
    def __init__(self, archive: Archive, tree: Tree, snapshots: dict[bytes, int]) -> None:
        self._archive = archive
        self._tree = tree
        self._snapshots = snapshots  # node -> its depth
        self._recent: OrderedDict[bytes, rules.State] = OrderedDict()
        self.first: rules.State | None = None
        self.replayed = 0
        """How many moves have been played again so far."""

    def remember(self, id: bytes, state: rules.State) -> None:
        self._recent[id] = state
        self._recent.move_to_end(id)
        if len(self._recent) > _KEPT:
            self._recent.popitem(last=False)

    def after(self, node: Node) -> rules.State:
        steps: list[bytes] = []
        for ancestor in self._tree.ancestors(node):
            if (state := self._at_hand(ancestor)) is not None:
                break
            steps.append(ancestor.id)
        assert state is not None
        self.remember(ancestor.id, state)
        self.replayed += len(steps)
        while steps:
            state = _repeat(state, self._tree.nodes[id := steps.pop()])
            if len(steps) < _KEPT // 8:  # A long way back must not push out the states in play.
                self.remember(id, state)
        return state

    def since_snapshot(self, node: Node) -> int:
        return node.depth - max(self._snapshots.values(), default=0)

    def snapshot(self, node: Node) -> list[Row]:
        """Rows that save this state, and thin out older ones so that their number stays small."""
        if node.id in self._snapshots:
            return []
        rows: list[Row] = [(_PART, node.id, rules.snapshot(self.after(node)))]
        ages: set[int] = set()
        for id, depth in sorted(self._snapshots.items(), key=lambda item: item[1]):
            # Of those about equally far back, keep the oldest.
            age = max(node.depth - depth, 0).bit_length() // 2
            if age in ages:
                del self._snapshots[id]
                rows.append((_PART, id, None))
            ages.add(age)
        self._snapshots[node.id] = node.depth
        return rows

    def _at_hand(self, node: Node) -> rules.State | None:
        if (state := self._recent.get(node.id)) is not None:
            return state
        if node.id in self._snapshots and (stored := self._archive.cached(_PART, node.id)):
            return rules.restore(stored)
        return None if node.parent else self.first


def upgraded(lobby: rules.State, version: int) -> rules.State:
    if isinstance(state := rules.adopt_rules(lobby, version), rules.Refusal):
        raise BadEntry(Flaw.AGAINST_RULES, state)
    return state


def _repeat(state: rules.State, node: Node) -> rules.State:
    if node.rules_version:
        state = upgraded(state, node.rules_version)
    if node.closing is not None:
        result = rules.close(state, node.closing)
    else:
        assert node.seat is not None and node.action is not None
        result = rules.apply(state, node.seat, node.action)
    assert not isinstance(result, rules.Refusal), "a node was accepted once, so it is again"
    return result.state
