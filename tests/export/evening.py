"""A game played by file on laptops of their own, with fixed keys, so that the dice repeat."""

import random
from itertools import pairwise

from p2p_universalis import rules as r
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.replica.process import ProcessWorker
from p2p_universalis.storage.store import Store
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.reading import StoppedClock
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.table import Table
from tests.ledger.desk import FRAMING, NAMES, identities

ANN, BEN, CY, DEE = range(4)


class Evening:
    """Three have started a game, and Dee waits outside. Files go round those who are `here`."""

    def __init__(self, format):
        self.keys = identities(4)
        founding = entries.found(self.keys[ANN], "Ann", r.Setup("Mill")).raw
        lineage, self.views = Lineage((entries.entry_id(founding),)), []
        for key in self.keys:
            world = StoppedClock(), random.Random(0).randbytes, ProcessWorker
            loop = GameLoop(Store.memory(), founding, lineage, [key], *world)
            loop.start_format = lambda: format
            self.views.append(SeatView(Table(loop), key))
        self.here, self._given = [ANN, BEN, CY], [set() for _ in self.keys]
        for seat in BEN, CY:
            self.play(ANN, r.Admit(NAMES[seat], self.keys[seat].card))
        self.play(ANN, r.Start())

    @property
    def table(self):
        return self.views[ANN].table

    def submit(self, seat, action):
        refusal = self.views[seat].submit(action)
        assert refusal is None, refusal

    def carry(self, sender, receiver):
        exchange, given = self.views[sender].table.exchange, self._given[receiver]
        exchange.finish()
        new = [raw for raw in exchange.entries() if raw not in given]
        given.update(new)
        return self.views[receiver].table.exchange.merge(new) if new else 0

    def pass_files(self):
        while sum(self.carry(a, b) for a, b in pairwise([*self.here, self.here[0]])):
            pass

    def play(self, seat, *actions):
        for action in actions:
            self.submit(seat, action)
        self.pass_files()

    def vote(self, proposer, motion):
        self.play(proposer, r.Propose(motion))
        while self.table.state.phase == "vote":
            self.play(next(s for s in self.table.awaited if s in self.here), r.Vote(True))

    def bidding(self):
        for seat in ANN, BEN, CY:
            self.play(seat, r.Pass())
        return self

    def scene(self):
        self.bidding()
        for seat, amount in (ANN, 5), (BEN, 1), (CY, 2):
            self.play(seat, r.Bid(amount))
        self.play(ANN, *FRAMING)
        return self

    def before_a_roll(self):
        """One die against one. Only Cy's agreement is lacking."""
        self.play(BEN, r.Obstacle(self.table.state.stage[-1:], 1))
        if self.table.state.turn != ANN:
            self.play(ANN, r.Interrupt())
        self.play(ANN, r.BuyDice(1), r.Propose(r.Resolve()))
        self.play(BEN, r.Vote(True))
        return self

    def roll(self):
        self.before_a_roll().play(CY, r.Vote(True))
        while self.table.state.phase == "outcome":
            self.play(self.table.state.turn, r.Pass())

    def closings(self, kind):
        story = self.table.game_loop.stored.story
        nodes = (story[depth] for depth in range(story.length))
        return [node.closing for node in nodes if isinstance(node.closing, kind)]

    def withhold(self, amount):
        """Cy bids, and is gone before the others have."""
        self.play(CY, r.Bid(amount))
        self.here.remove(CY)
        self.play(ANN, r.Bid(3))
        self.play(BEN, r.Bid(1))
        self.vote(ANN, r.Excuse((CY,)))
        return self

    def end_scene(self):
        framer = self.table.state.scene.framer
        if self.table.state.turn != framer:
            self.play(framer, r.Interrupt())
        self.play(framer, r.EndScene())

    def whole(self):
        """A race, rolls up to a tie, a withheld bid that is disclosed, and a latecomer."""
        self.scene()
        self.submit(ANN, r.Colour("Rain."))
        self.submit(BEN, r.Interrupt())
        self.views[CY].say("Tea?")
        self.carry(BEN, CY)
        self.pass_files()
        while not any(len(roll.throws) > 1 for roll in self.closings(r.Thrown)):
            self.roll()
        self.end_scene()
        self.withhold(9)
        self.here.append(CY)
        self.pass_files()
        self.play(ANN, *FRAMING, r.EndScene())
        self.vote(ANN, r.Seat("Dee", self.keys[DEE].card))
        self.here.append(DEE)
        self.pass_files()
        for seat in self.table.awaited:
            self.play(seat, r.Bid(seat))
        self.play(self.table.state.turn, r.Colour("Dawn."))
        return self
