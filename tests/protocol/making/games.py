"""Whole games on the rules alone, by a random player who favours what has not been played yet."""

import random
from collections import Counter

from msgspec.structs import replace

from p2p_universalis import rules as r
from p2p_universalis.rules import OfferKind as K
from tests.protocol.making import difference
from tests.protocol.states import described, plain
from tests.rules.player import choose

GAMES = {
    "sealed dice": (1, 4, r.HouseRules(refresh=15)),
    "real dice": (2, 3, r.HouseRules(refresh=15, dice=r.Option.TABLE, own_characters=True)),
    "house rules": (
        3,
        5,
        r.HouseRules(refresh=10, skip_fine=1, skip_fine_each=True, takeover=2),
        40,
    ),
}
MOVES = 400
UNCOVERED = 13  # Stands for a bid above the bidder's coins, which only a ledger lets through.
RARE = {
    K.SEAT: 0.1, K.REMOVE: 0.03, K.EXCUSE: 0.15, K.FORGIVE: 3, K.DISCLOSE: 0.7, K.CALL_OFF: 0.3,
    K.FINE: 0.1, K.ADJUST_COINS: 0.05, K.ADJUST_CONTROL: 0.1, K.ADJUST_TURN: 0.1, K.CLAIM: 2,
    K.TEMPLATE: 0.6, K.INSTANCE: 2, K.CHALLENGE: 0.4, K.CONTINUE: 8, K.RESUME: 5, K.END: 4,
    K.CONFLICT: 6, K.OBSTACLE: 1, K.TAKE: 1.5,
}  # fmt: skip
SHY = {
    K.REPEAL: r.Repeal,
    K.DRAW_FACT: r.DrawFact,
    K.TEMPLATE: r.Instantiate,
    K.INSTANCE: r.Instantiate,
}
ODD = [
    *(r.Colour(text) for text in ("", " \n\u200b", "a\tb", "a\u202eb", "a\x85b")),
    r.Tenet("two\nlines"),
    r.Create(r.Kind.PROP, "x" * 201),
    r.Sentence("ab", (r.Part(r.AddFact("x"), 0, 2), r.Part(r.AddFact("y"), 1, 2))),
    r.Sentence("🌙", (r.Part(r.AddFact("x"), 0, 2),)),
    r.Sentence("ab", (r.Part(r.AddFact("x")), r.Part(r.Name(-1, "y")))),
    r.SetRule(r.RuleKey.DICE, 1),
    r.SetRule(r.RuleKey.SCENES, 0),
    r.SetRule(r.RuleKey.REFRESH, 1_000_001),
    r.Propose(r.Excuse(())),
]


class Game:
    def __init__(self, seed, seats, house, scene_moves=150):
        self.scene_moves = scene_moves
        self.rng = random.Random(seed)
        self.setup = r.Setup("Vectors", coins=40, rules=house)
        self.state = r.new_game(self.setup, "Ann", b"\0", r.RULESETS[1])
        self.first = self.shown = described(self.state)
        self.steps, self.played, self.refused = [], [], Counter()
        self.rolls = 0.6  # The chance that sealed dice fall before anyone else moves.
        for seat in range(1, seats + 1):
            self.play(0, r.Admit(f"Player {seat}", bytes([seat])))
        self.play(0, r.Dismiss(1))
        self.play(0, r.Arrange(self.state.order[::-1]))
        self.play(0, r.Start())

    def note(self, step):
        now = described(self.state)
        self.steps.append(plain(step) | {"state": difference(self.shown, now)})
        self.shown = now

    def play(self, seat, action):
        self.state = r.apply(self.state, seat, action).state
        if not r.is_ballot(action):
            self.played.append(action)
            self.note({"seat": seat, "action": action})
        while self.close():
            pass
        return self.state.moves * r.limits.IDS_PER_MOVE

    def close(self):
        state, rng = self.state, self.rng
        if not (rounds := r.open_rounds(state)):
            return False
        top, closing, step = rounds[-1], r.verdict(state), {}
        if top.kind is r.RoundKind.DICE and rng.random() < self.rolls:
            misses = sum(pool.size for pool in state.complication.pools) * rng.choice([0, 0, 1])
            stream = [10] * misses + [rng.randint(1, 10) for _ in range(2000)]  # Misses tie.
            forfeit = next((seat for seat in top.out if seat in top.leads), None)
            closing = r.throw(state, iter(stream), forfeit)
            used = sum(len(faces) for throw in closing.throws for _, faces in throw)
            step = {"faces": stream[:used]}
        elif isinstance(closing, r.BidsOpened):
            bids = tuple((seat, 999 if bid == UNCOVERED else bid) for seat, bid in closing.bids)
            out = sorted(seat for seat in rounds[0].out if seat in state.order)
            closing = r.BidsOpened(bids, tuple((seat, b"token") for seat in out))
        elif closing:
            step = {"ballots": top.ballots}
        if closing:
            self.state = r.close(state, closing).state
            self.note(step | {"closing": closing})
        return bool(closing)

    def try_wrong(self):
        for action in *self.rng.choices(self.played, k=6), self.rng.choice(ODD):
            seat = self.rng.choice([self.state.turn or 0, self.rng.choice(self.state.order)])
            if isinstance(result := r.apply(self.state, seat, action), r.Refusal):
                kind = result.reason, action if action in ODD else None
                self.refused[kind] += 1
                if self.refused[kind] <= 2 and not (kind[1] and self._untimely(result)):
                    self.refuse(seat, action)

    def refuse(self, seat, action):
        refusal = r.apply(self.state, seat, action)
        why = f"{refusal.rule} {refusal.reason.value}"
        self.steps.append(plain({"seat": seat, "action": action, "refused": why}))

    @staticmethod
    def _untimely(refusal):
        return refusal.reason in (r.Reason.WRONG_PHASE, r.Reason.NOT_YOUR_TURN)

    def carry(self, motion):
        turn = self.state.turn
        self.play(self.state.active[0] if turn is None else turn, r.Propose(motion))
        while any(round.motion == motion for round in self.state.rounds):
            self.play(r.awaited(self.state)[0], r.Vote(True))

    def weights(self):
        played = {type(action) for action in self.played}
        weights = RARE | {kind: 6 for kind, action in SHY.items() if action not in played}
        if self.state.phase in (r.Phase.BIDDING, r.Phase.ROLLING):
            weights[K.EXCUSE] = 1.5
        if self.state.complication:
            weights |= {K.PASS: 12, K.DRAW: 25, K.DICE: 8, K.RESOLVE: 10, K.CALL_OFF: 1}
        if self.state.moves > self.scene_moves * self.state.scene_number:
            weights |= {K.END: 30, K.CONFLICT: 0.5, K.OBSTACLE: 0.1}
        return weights

    def run(self):
        while self.state.moves < MOVES or self.state.phase is r.Phase.VOTE:
            state = self.state
            seat = self.rng.choice([*state.order, *r.awaited(state), *r.awaited(state)])
            if action := choose(state, seat, self.rng, self.weights()):
                if isinstance(action, r.Challenge) and self.rng.random() < 0.3:
                    action = replace(action, move=None)
                    if isinstance(r.quote(state, seat, action), r.Refusal):
                        continue
                self.play(seat, action)
                self.try_wrong()
        self.carry(r.Reseat(self.state.order[0], b"new"))
        self.play(self.state.order[0], r.Branch(self.state.order[:2]))
        self.carry(r.Finish())
        return self.written()

    def written(self):
        head = plain({"setup": self.setup, "name": "Ann", "key": b"\0"})
        return head | {"state": self.first, "steps": self.steps}


def corners():
    """What chance seldom finds. The order is Cy, Ben, Ann."""
    game, ann, ben, cy = Game(0, 3, r.HouseRules(scenes=4)), 0, 2, 3
    play = game.play

    def auction(bids):
        for seat, amount in bids.items():
            play(seat, r.Bid(amount))

    def dispute(move, *stakes):
        play(ben, r.Challenge("No", move))
        play(ben, r.Escalate())
        for action in stakes:
            play(game.state.turn, action)

    tenet = play(cy, r.Tenet("No magic"))
    play(ann, r.Propose(r.Remove(ben)))
    game.refuse(ben, r.Propose(r.Excuse((ann,))))
    play(ann, r.Withdraw())
    for seat in ben, ann, cy:
        play(seat, r.Pass())
    auction({cy: 6, ben: 6, ann: 2})
    play(cy, r.Create(r.Kind.PLACE, "mill"))
    play(cy, r.SetTime(r.When.FUTURE, "next winter"))
    hero = play(cy, r.Create(r.Kind.CHARACTER, "hero"))
    witch = play(cy, r.Create(r.Kind.CHARACTER, "witch"))
    play(cy, r.Name(witch, "Yaga"))
    play(cy, r.AddTrait(hero, "brave"))
    # A strike takes the name with it, and is overturned; then a defeat is overturned.
    for_it, against = r.Stake(r.Party.CHALLENGER, 2, tenet), r.Stake(r.Party.AUTHOR, 3)
    dispute(witch // 1000, for_it, r.Pass(), against)
    game.carry(r.Disallow(tenet))
    rule = play(cy, r.SetRule(r.RuleKey.TAKEOVER, 0))
    play(ann, r.Take(witch))  # It would be dearer without the rule.
    dispute(rule // 1000, replace(for_it, fact=None), r.Pass(), r.Stake(r.Party.AUTHOR, 1, tenet))
    game.carry(r.Disallow(tenet))
    play(cy, r.EndScene())
    play(ben, r.Challenge("Too soon"))
    play(cy, r.Concede())
    play(cy, r.EndScene())

    auction({cy: UNCOVERED, ben: 0, ann: 4})
    play(ann, r.Resume(1))
    play(ben, r.Obstacle((hero,), 3))
    play(ann, r.Draw(hero, hero))
    game.rolls = 0
    game.carry(r.Resolve())
    game.carry(r.Excuse((ben,)))
    game.rolls = 1
    game.close()
    play(ann, r.Eliminate(witch, ("She flees",)))
    play(ann, r.Pass())
    play(ann, r.EndScene(fade=True))

    auction({cy: 3, ann: 3})
    play(ben, r.Disclose(3, 9))
    play(cy, r.Resume(1))
    play(cy, r.EndScene())
    auction({cy: 0, ben: 0, ann: 0})
    play(ben, r.Continue())
    play(ben, r.Create(r.Kind.PLACE, "ford"))
    play(ben, r.EndScene())
    return game.written()


def games():
    return {"corners": corners()} | {name: Game(*recipe).run() for name, recipe in GAMES.items()}
