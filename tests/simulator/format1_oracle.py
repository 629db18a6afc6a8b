"""The choice of line and the dice, worked out the slow way from the specification."""

import hashlib
from collections import defaultdict

from p2p_universalis import rules
from p2p_universalis.ledger import entries


class Oracle:
    """Counts acks afresh. From the ledger it takes only the shape of the tree and the states."""

    def __init__(self, ledger, held):
        self.ledger = ledger
        self.children = defaultdict(set)
        self.acks = defaultdict(set)
        for signed in held:
            if node := self._acked_by(signed):
                self._ack(node, signed.entry.author)

    def node(self, id):
        return self.ledger.tree.nodes[id]

    def roster(self, id):
        state = self.ledger.states.after(self.node(id))
        return {state.players[seat].key[:32] for seat in state.order}

    def supporters(self, id):
        return self.acks[id] & self.roster(self.node(id).parent)

    def has_majority(self, id):
        return 2 * len(self.supporters(id)) > len(self.roster(self.node(id).parent))

    def tip(self):
        id = self.ledger.anchor
        while True:
            firm = [n for n in self._sitting(id) if self.has_majority(n)]
            start = id
            id = min(firm, key=lambda n: (-self.node(n).depth, n), default=id)
            while self.children[id] and self.roster(id) == self.roster(start):
                id = min(self.children[id], key=self._preference)
            if self.roster(id) == self.roster(start):
                return id

    def _acked_by(self, signed):
        entry = signed.entry
        if isinstance(entry, entries.Move):
            return None if isinstance(entry.action, rules.Branch) else self.node(signed.id)
        if isinstance(entry, entries.Close):
            return self.ledger.close_of(entry)
        if isinstance(entry, entries.Ack | entries.Commit | entries.Reveal | entries.Ballot):
            return self.node(entry.at)
        return None

    def _ack(self, node, key):
        while node.parent and key not in self.acks[node.id]:
            self.acks[node.id].add(key)
            if not isinstance(node.action, rules.Branch):
                self.children[node.parent].add(node.id)
            node = self.node(node.parent)

    def _sitting(self, root):
        roster, stack = self.roster(root), list(self.children[root])
        while stack:
            yield (id := stack.pop())
            if self.roster(id) == roster:
                stack += self.children[id]

    def _preference(self, id):
        node = self.node(id)
        state = self.ledger.states.after(self.node(node.parent))
        first = state.order.index(state.turn) if state.turn is not None else 0
        seats = [None, *state.order[first:], *state.order[:first]]
        return -len(self.supporters(id)), seats.index(node.seat), id


def faces(round, secrets, wanted):
    fields = [b"universalis/1/dice", round]
    for seat in sorted(secrets):
        fields += [seat.to_bytes(8), secrets[seat]]
    seed = b"".join(len(field).to_bytes(4) + field for field in fields)
    stream = hashlib.shake_256(seed).digest(2 * wanted + 64)
    return [byte % 10 + 1 for byte in stream if byte < 250][:wanted]
