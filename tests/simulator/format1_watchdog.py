"""The weaker guarantees of format 1, checked against its specification."""

from collections import defaultdict

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.ledger import Ledger
from p2p_universalis.storage.store import Store
from p2p_universalis.table.values import News
from tests.simulator.format1_oracle import Oracle, faces
from tests.simulator.promises import demand


def held_by(store):
    return [entries.read(raw) for _, raw in store.since(0)]


class Watchdog:
    halted = False

    def __init__(self, world, prelude=()):
        self.world = world
        self.written = {signed.id: signed.entry for signed in prelude}
        self.accepted = defaultdict(list)  # machine -> the entries of what it said yes to
        self.typed_bids = defaultdict(set)
        self.shown = {}  # machine -> (its line, how much of it was acknowledged)
        self._secrets = {}

    def demand(self, holds, promise, what):
        demand(holds, "G6", what)

    def sent(self, machine):
        """Only what reaches a disk is looked at."""

    def at_rest(self, machines):
        """Format 1 does not promise that all gets settled."""

    def held_up_by(self, machine):
        """Nor that a restored seat is never taken to withhold."""

    def stored(self, machine, raw):
        """An entry has reached a disk."""
        signed = entries.read(raw)
        if signed.id in self.written:
            return
        own = any(signed.entry.author == identity.key for identity in machine.identities)
        demand(own, "G5", "an entry was sent before its author had stored it")
        self.written[signed.id] = signed.entry
        if isinstance(signed.entry, entries.Reveal):
            self._revealed(machine, signed.entry)

    def submitted(self, machine, seat, action, state, seq):
        """The table has said yes to an action; `seq` is where its store stood before."""
        new = [entries.read(raw) for _, raw in machine.program.disk.since(seq)]
        if isinstance(action, rules.Bid):
            return
        mine = [s.id for s in new if getattr(s.entry, "action", None) == action]
        known = any(getattr(e, "action", None) == action for e in self.written.values())
        demand(mine or known, "G5", "an accepted move is not on disk")
        self.accepted[machine] += mine

    def restored(self, machine, *, with_record):
        # The player chose to go back in time; what only this disk held goes with it.
        self.accepted.pop(machine, None)
        self.shown.pop(machine, None)

    def look(self, machine):
        """After every event at a machine: has its story changed in a way that it may not?"""
        game_loop = machine.game_loop
        line, settled = self.shown.get(machine, ([], 0))
        if line[-1:] != [game_loop.shown.tip.id]:
            story = game_loop.stored.story
            kept = min(len(line), story.length)
            while kept and story[kept - 1].id != line[kept - 1]:
                kept -= 1
            if kept < len(line) and not game_loop.roster.joining:
                self._rewound(machine, line, kept, settled)
            line = line[:kept] + [story[depth].id for depth in range(kept, story.length)]
        machine.agreed_to_rewind = False
        self.shown[machine] = line, min(game_loop.shown.settled, len(line) - 1)

    def conclude(self, machines):
        """The network has healed and gone quiet."""
        first = machines[0].game_loop
        held = held_by(first.stored.store)
        ids = {signed.id for signed in held}
        for machine in machines:
            game_loop = machine.game_loop
            same = game_loop.stored.store.summaries() == first.stored.store.summaries()
            demand(same, "G1", "linked replicas hold different entries")
            demand(
                game_loop.shown.tip.id == first.shown.tip.id,
                "G1",
                "the same entries, but different stories",
            )
            demand(
                game_loop.shown.state == first.shown.state,
                "G1",
                "the same story, but different states",
            )
            demand(ids >= set(self.accepted[machine]), "G5", "an accepted move has vanished")
            blamed = [n for n in machine.table.notices if n.news is News.MISCONDUCT]
            self.world.count("honest peer paused after a stall", len(blamed))
            demand(
                all(n.detail == "orphans" for n in blamed), "G1", f"honest peer blamed: {blamed}"
            )
        ledger = first.stored.ledger
        demand(Oracle(ledger, held).tip() == first.shown.tip.id, "G1", "not the specified line")
        self._in_any_order(machines[0], held)
        self._all_readable(machines[0].table, held)
        for signed in held:
            if isinstance(signed.entry, entries.Close):
                self._closed(ledger, signed.entry)

    def _revealed(self, machine, reveal):
        game_loop = machine.game_loop
        state = game_loop.stored.ledger.states.after(game_loop.stored.ledger.tree.nodes[reveal.at])
        round = state.rounds[0]
        keys = {seat: state.players[seat].key[:32] for seat in state.order}
        ballots = [
            s.entry
            for s in held_by(machine.program.disk)
            if getattr(s.entry, "round", None) == reveal.round
        ]
        seat_of = self._seats(game_loop.stored.ledger)
        sealed = {seat_of(e) for e in ballots if isinstance(e, entries.Commit)}
        opened = {seat_of(e) for e in ballots if isinstance(e, entries.Reveal)}
        needed = set(keys) - set(round.out)
        demand(sealed >= needed, "G2", "a seat revealed before all had sealed")
        if seat_of(reveal) in round.leads:
            demand(opened >= needed - set(round.leads), "G3", "a lead did not reveal last")
        secret = self._secrets.setdefault((reveal.round, reveal.author), reveal.salt)
        demand(secret == reveal.salt, "G3", "one seat had two secrets for one round")

    def _seats(self, ledger):
        tree = ledger.tree
        return lambda entry: tree.sitting_after(tree.nodes[entry.at]).seats[entry.author]

    def _rewound(self, machine, line, kept, settled):
        game_loop = machine.game_loop
        nodes = game_loop.stored.ledger.tree.nodes
        self.world.count("rewind")
        dropped = [nodes[id] for id in line[kept:]]
        finished = any(isinstance(n.closing, rules.BidsOpened | rules.Thrown) for n in dropped)
        if finished or settled + 1 - kept > 3:
            demand(machine.agreed_to_rewind, "G4", "a deep rewind without asking")
        if settled >= kept:
            self.world.count("acknowledged move displaced by another majority")
            oracle = Oracle(game_loop.stored.ledger, held_by(game_loop.stored.store))
            rivals = (
                game_loop.stored.story[d].id for d in range(kept, game_loop.stored.story.length)
            )
            demand(any(map(oracle.has_majority, rivals)), "G4", "a minority displaced a majority")

    def _in_any_order(self, machine, held):
        archive = Store.memory()
        ledger = Ledger(machine.lineage, archive)
        for signed in self.world.rng.sample(held, len(held)):
            ledger.admit(signed)
        same = ledger.tip().id == machine.table.tip_id
        archive.close()
        demand(same, "G1", "the story depends on the order of arrival")

    def _all_readable(self, table, held):
        passages = [table.passage(number) for number in range(table.length)]
        passages += (passage for scene in table.cut_scenes() for passage in scene)
        readable = {passage.action for passage in passages}
        for entry in (signed.entry for signed in held):
            if isinstance(entry, entries.Move) and not isinstance(entry.action, rules.Branch):
                demand(entry.action in readable, "G5", "a lost move is in no cut scene")

    def _closed(self, ledger, close):
        node = ledger.close_of(close)
        before = ledger.states.after(ledger.tree.nodes[close.at])
        if isinstance(node.closing, rules.BidsOpened):
            for seat, amount in node.closing.bids:
                typed = self.typed_bids[before.scene_number + 1, seat]
                demand(amount in typed, "G2", "a bid was counted that nobody typed")
        elif isinstance(node.closing, rules.Thrown) and before.rounds[0].leads:
            secrets, queue, seat_of = {}, list(close.evidence), self._seats(ledger)
            while queue:
                reveal = self.written[queue.pop()]
                secrets[seat_of(reveal)] = reveal.salt
                queue += reveal.after
            needed = set(before.order) - set(before.rounds[0].out)
            demand(secrets.keys() >= needed, "G3", "a roll left out a seat's secret")
            thrown = [face for throw in node.closing.throws for _, pool in throw for face in pool]
            demand(thrown == faces(close.round, secrets, len(thrown)), "G3", "not the sealed dice")
            if node.closing.forfeit is not None:
                winnings = ledger.states.after(node).players[node.closing.forfeit].winnings
                demand(winnings == 0, "G3", "withholding paid")
