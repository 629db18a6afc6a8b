"""Real tables on the simulator's clock and network, with every link under the test's control."""

import random
from unittest.mock import Mock

from p2p_universalis import rules
from p2p_universalis.bots.steady import leading_on
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.table.seat_view import SeatView
from tests.ledger.desk import FRAMING, Desk, identities
from tests.misbehaving.cheat import blamed
from tests.simulator.players import toward_dice
from tests.simulator.world import World


class Hall:
    """Each seat of a desk's game on a machine of its own."""

    def __init__(self, desk):
        self.desk, self.world = desk, World(0)
        self.world.watchdog = Mock()  # It would rightly object to the cheat.
        lineage = Lineage(desk.lineage.games, desk.start.id)
        self.tables = [self.world.add([key], desk.founding, lineage).table for key in desk.keys]
        for table in self.tables:
            table.exchange.merge(signed.raw for signed in desk.log)
        self.wait()

    @classmethod
    def started(cls, format, seats=3):
        keys = identities(seats)
        return cls(Desk(keys, entries.found(keys[0], "Ann", rules.Setup("Hall"), format).raw))

    def bidding(self):
        for seat in range(len(self.tables)):
            self.play(seat, rules.Pass())
        return self

    def scene(self):
        """Ann narrates, with a ranger on stage."""
        self.bidding()
        for seat in range(len(self.tables)):
            self.play(seat, rules.Bid(1 if seat else 5))
        for action in FRAMING:
            self.play(0, action)
        return self

    def roll(self):
        """Ben leads the initiators and Ann the targets, and all agree to roll."""
        ann = self.tables[0]
        self.play(1, rules.Obstacle(ann.state.stage[-1:], 4))
        while (state := ann.state).phase != "vote":
            self.play(state.turn, toward_dice(state, state.turn, None))
        for seat in ann.awaited:
            self.play(seat, rules.Vote(True))

    def restart(self, seat):
        machine = self.world.machines[seat]
        machine.quit()
        machine.start()
        self.tables[seat] = machine.table
        self.wait()
        return machine.table

    def blames(self, seat):
        """Whom a table has named, and for what, since it was last asked."""
        self.wait()
        named = blamed(self.tables[seat])
        self.tables[seat].notices.clear()
        return named

    def wait(self):
        self.world.time.run(3)

    def view(self, seat):
        table = self.tables[seat]
        return SeatView(table, table.exchange.sender)

    def play(self, seat, action):
        assert self.view(seat).submit(action) is None
        self.wait()

    def cut(self, *pairs):
        """Only these links are down."""
        keys = [machine.key for machine in self.world.machines]
        self.world.network.blocked = {frozenset((keys[a], keys[b])) for a, b in pairs}
        self.world.network.review()
        self.wait()

    def excuse(self, seat, *voters):
        self.carry(rules.Excuse((seat,)), *voters)

    def carry(self, motion, *voters):
        self.play(voters[0], rules.Propose(motion))
        for voter in voters[1:]:
            self.play(voter, rules.Vote(True))

    def plays_on(self, *seats):
        honest, scene = [self.tables[seat] for seat in seats], self.tables[seats[0]].state.scene
        while (state := honest[0].state).phase == "framing":
            self.play(state.turn, leading_on(state, state.turn, random.Random(0)))
        self.play(state.turn, rules.Colour("And on it goes."))
        for table in honest:
            assert table.state == honest[0].state and table.state.scene.number == scene.number
            assert table.passage(table.settled).action == rules.Colour("And on it goes.")
            assert blamed(table) == []
