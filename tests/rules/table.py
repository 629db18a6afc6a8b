"""A table for tests: all seats in one place, with rounds closed as soon as they are decided."""

from p2p_universalis import rules as r

ANN, BEN, CY, DEE, EVE = range(5)
NAMES = ["Ann", "Ben", "Cy", "Dee", "Eve", *(f"Player {n}" for n in range(6, 14))]


class Table:
    def __init__(self, seats=3, *, start=True, coins=25, ruleset=r.RULESETS[r.VERSION], **house):
        setup = r.Setup("Test", coins=coins, rules=r.HouseRules(**house))
        self.state = r.new_game(setup, "Ann", b"", ruleset)
        self.events = []
        for seat in range(1, seats):
            self.do(ANN, r.Admit(NAMES[seat], bytes([seat])))
        if start:
            self.do(ANN, r.Start())

    def take(self, result):
        assert isinstance(result, r.Accepted), result
        self.state = result.state
        self.events += result.events

    def do(self, seat, *actions):
        """Returns the id of the first thing that the last action made."""
        for action in actions:
            self.take(r.apply(self.state, seat, action))
            made = self.state.moves * r.limits.IDS_PER_MOVE
            while closing := r.verdict(self.state):
                self.close(closing)
        return made

    def close(self, closing):
        self.take(r.close(self.state, closing))

    def refusal(self, seat, action):
        result = r.apply(self.state, seat, action)
        assert isinstance(result, r.Refusal), result.events
        return result.reason.name, result.rule

    def carry(self, seat, motion):
        self.do(seat, r.Propose(motion))
        while any(round.motion == motion for round in self.state.rounds):
            self.do(r.awaited(self.state)[0], r.Vote(True))

    def to_bidding(self):
        while self.state.phase is r.Phase.TENETS:
            self.do(self.state.turn, r.Pass())
        return self

    def win(self, framer=ANN, bid=1):
        for seat in r.awaited(self.to_bidding().state):
            self.do(seat, r.Bid(bid if seat == framer else 0))
        return self

    def frame(self, framer=ANN, bid=2):
        self.win(framer, bid)
        self.place = self.do(framer, r.Create(r.Kind.PLACE, "mill"))
        self.hero = self.do(framer, r.SetTime(r.When.NOW), r.Create(r.Kind.CHARACTER, "hero"))
        return self

    def fight(self, ours=2, theirs=2):
        """Ann's hero against Ben's wolf, with bought dice; it ends on Ben's turn."""
        self.frame().do(ANN, r.Pass())
        self.wolf = self.do(BEN, r.Create(r.Kind.CHARACTER, "wolf"))
        self.do(ANN, r.Obstacle((self.wolf,), ours))
        if theirs:
            self.do(BEN, r.BuyDice(theirs))
        return self

    def roll(self, *faces, forfeit=None):
        self.carry(self.state.turn, r.Resolve())
        self.close(r.throw(self.state, iter(faces), forfeit))
        return self

    def last(self, kind):
        return next(event for event in reversed(self.events) if isinstance(event, kind))

    @property
    def coins(self):
        return [self.state.players[seat].coins for seat in self.state.order]

    @property
    def pools(self):
        return {pool.seat: pool.size for pool in self.state.complication.pools}
