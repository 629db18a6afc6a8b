"""A real ledger that can be copied cheaply, the way a restart copies it: from its checkpoint."""

from functools import cache

import msgspec

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.ledger import Ledger, LedgerIndex

sign_entry = cache(entries.sign)
sign_vote = cache(votes.sign)


class Checkpoint:
    """An archive in memory. The game's states are shared, since a node has only one."""

    def __init__(self, lineage, ids=frozenset(), rows=None, index=None, states=None):
        self.lineage, self.ids, self.rows = lineage, ids, rows or {}
        self.index = index or msgspec.msgpack.encode(LedgerIndex())
        self.states = {} if states is None else states

    def has(self, id):
        return id in self.ids

    def cached(self, part, key):
        return self.rows.get((part, key))

    def open(self):
        ledger = Ledger(self.lineage, self, msgspec.msgpack.decode(self.index, type=LedgerIndex))
        replay = ledger.states.after

        def after(node):
            if node.id not in self.states:
                self.states[node.id] = replay(node)
            return self.states[node.id]

        ledger.states.after = after
        return ledger

    def after(self, ledger, added=()):
        """The checkpoint of `ledger`, which was opened from this one and has taken `added`."""
        rows = self.rows | {(part, key): value for part, key, value in ledger.rows()}
        ids, index = self.ids.union(s.id for s in added), msgspec.msgpack.encode(ledger.index)
        return Checkpoint(self.lineage, ids, rows, index, self.states)

    def with_entries(self, added):
        ledger = self.open()
        for signed in added:
            ledger.states.after(ledger.enter(signed))
        return self.after(ledger, added)


class Violation(Exception):
    """A promise to the players is broken. `steps` lead there."""

    def __init__(self, promise, steps=()):
        super().__init__(f"{promise}: {'; '.join(steps)}")
        self.promise = promise
