"""Every order in which an auction or a roll can race with other moves.

Any seat may act at any node that could still become final, and any such node may become final at
any time. That allows every real run, and more. What each seat then does is the ledger's own duty.
"""

from collections import deque
from typing import NamedTuple

from p2p_universalis import rules
from p2p_universalis.ledger import entries, sealing
from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.votes import LineVote
from p2p_universalis.ledger.local_seat import LocalSeat
from tests.ledger.desk import Desk
from tests.search.copies import Violation, sign_entry, sign_vote
from tests.search.scenes import checkpoint

INFORMED = "a bid sealed after a rival's was open counts"
VOID = "an honest bid is void"
TWO_ROLLS = "two rolls are shown"
ABANDONED = "a roll is abandoned after a reveal"


class Table(NamedTuple):
    """All that has been signed. `facts` say the same without the ids that depend on the order."""

    checkpoint: object
    final: bytes
    facts: frozenset
    unplayed: frozenset


def carried(motion):
    """Ann proposes and Ben agrees."""
    return [(0, rules.Propose(motion)), (1, rules.Vote(True)), (0, None)]


REOPENING = [(2, rules.Challenge("Not yet")), (0, rules.Concede()), (0, rules.EndScene())]


def auction():
    """Scene 1 has ended. Ann and Cy will bid 1, and Ben all that he has."""
    desk = Desk(format=2).scene()
    desk.play(0, rules.EndScene())
    return desk


def roll():
    """Cy's agreement will open the roll, in which Ben and then Ann reveal last."""
    return Desk(format=2).complication()


class Search:
    """Each of `plays` is a run of (seat, action) that can be played once; None is a close."""

    def __init__(self, desk, plays, only=None):
        self.desk, self.plays, self.only = desk, plays, only
        self.states = self.results = 0
        self.played = set()
        desk.settle()
        ledger = (start := checkpoint(desk)).open()
        for raw in desk.stored.votes.since(0):
            ledger.finality.receive(votes.read(raw), b"")
        self._first = Table(start.after(ledger), desk.tip.id, frozenset(), frozenset(plays))

    def run(self):
        came_from, queue = {self._first[1:]: None}, deque([self._first])
        while queue:
            table = queue.popleft()
            self.states += 1
            ledger = table.checkpoint.open()
            key = table[1:]
            try:
                table = self._check(table, ledger)
            except Violation as violation:
                raise Violation(violation.promise, _path(came_from, key)) from None
            for step, after in self._steps(table, ledger):
                if after[1:] not in came_from:
                    came_from[after[1:]] = key, step
                    queue.append(after)
        return self

    def _open_nodes(self, table, ledger):
        nodes, queue = [], [table.final]
        while queue:
            nodes.append(ledger.tree.nodes[queue.pop()])
            queue += nodes[-1].children
        return nodes

    def _steps(self, table, ledger):
        for node in self._open_nodes(table, ledger):
            at = f"at {node.depth}"
            if node.id != table.final:
                yield f"{node.depth} is final", self._make_final(table, node)
            for seat in range(3):
                local = self._seat(ledger, node, seat)
                entry = local.duty() or self._bid(local)
                if entry and not (isinstance(entry, entries.Close) and seat):
                    after = self._sign(table, [(seat, entry)], node)
                    if after.facts != table.facts:
                        yield f"{'ABC'[seat]}: {type(entry).__name__} {at}", after
            for name in sorted(table.unplayed):
                if after := self._sign(table, self.plays[name], node):
                    self.played.add(name)
                    yield f"{name} {at}", after._replace(unplayed=table.unplayed - {name})

    def _seat(self, ledger, node, seat):
        return LocalSeat(ledger, node, ledger.states.after(node), self.desk.keys[seat], seat)

    def _bid(self, local):
        auction = local.ledger.sealed_round(local.node)
        if auction is None or auction.round.kind is not rules.RoundKind.BID:
            return None
        if local.seat not in auction.taking_part or local.seat in auction.progress().sealed:
            return None
        return local.entry_for(rules.Bid(rules.funds(local.state, 1) if local.seat == 1 else 1))

    def _sign(self, table, run, node):
        """None if the rules refuse any of it."""
        ledger, facts, added = table.checkpoint.open(), set(table.facts), []
        node = ledger.tree.nodes[node.id]
        for seat, step in run:
            local = self._seat(ledger, node, seat)
            if isinstance(step, rules.Action):
                if isinstance(rules.apply(local.state, seat, step), rules.Refusal):
                    return None
                step = local.entry_for(step)
            elif step is None:
                vote = ledger.open_rounds(node)[-1]
                if (evidence := vote.evidence()) is None:
                    return None
                step = entries.Close(**local.heading, round=vote.box.key, evidence=tuple(evidence))
            signed = sign_entry(step, local.identity)
            if ledger.holds(signed.id):
                return table
            try:
                node = ledger.enter(signed)
            except BadEntry:
                return None
            added.append(signed)
            facts.add(self._fact(step, seat, node, facts))
        return table._replace(
            checkpoint=table.checkpoint.after(ledger, added), facts=frozenset(facts)
        )

    def _fact(self, entry, seat, node, facts):
        if isinstance(entry, entries.Commit):
            informed = any(fact[0] == "reveal" and fact[1] != seat for fact in facts)
            return "commit", seat, entry.digest, informed
        if isinstance(entry, entries.Reveal):
            return "reveal", seat, entry.round, len(entry.commits), len(entry.after)
        return (
            ("ballot", seat, entry.round)
            if isinstance(entry, entries.Ballot)
            else ("node", node.id)
        )

    def _make_final(self, table, node):
        ledger = table.checkpoint.open()
        sitting = ledger.tree.sitting_after(node)
        for key in self.desk.keys[:2]:
            root, id = sitting.root, node.id
            vote = LineVote(2, key.key, sitting.game, root, 0, root, id, seen=id)
            ledger.finality.admit(sign_vote(vote, key))
        assert ledger.settled(node) == node.depth
        return table._replace(checkpoint=table.checkpoint.after(ledger), final=node.id)

    def _check(self, table, ledger):
        """Returns the table with the rolls that could be on a screen by now."""
        facts = set(table.facts)
        informed = {fact[2] for fact in facts if fact[0] == "commit" and fact[3]}
        nodes = self._open_nodes(table, ledger)
        for node in nodes:
            self.results += node.id == table.final and node.reveals and node.listed is None
            if node.listed and informed & set(node.listed.values()):
                self._broken(INFORMED)
            if any(getattr(event, "void", ()) for event in node.events):
                self._broken(VOID)
            if node.sealed_roll and not ledger.format_at(node).first_hidden(node, lambda _: False):
                facts.add(("shown", node.id))
        if sum(fact[0] == "shown" for fact in facts) > 1:
            self._broken(TWO_ROLLS)
        line = {node.id for node in ledger.tree.ancestors(ledger.tree.nodes[table.final])}
        line.update(node.id for node in nodes)
        rolls = {fact[2] for fact in facts if fact[0] == "reveal" and fact[3]}
        if rolls - {sealing.round_key(self.desk.lineage.games[-1], id) for id in line}:
            self._broken(ABANDONED)
        return table._replace(facts=frozenset(facts))

    def _broken(self, promise):
        if self.only in (None, promise):
            raise Violation(promise)


def _path(came_from, key):
    steps = []
    while came_from[key]:
        key, step = came_from[key]
        steps.append(step)
    return steps[::-1]
