"""Random games of 2 to 12 seats under house rules. UNIVERSALIS_GAMES sets how many."""

import os
from collections import Counter
from graphlib import TopologicalSorter
from itertools import islice
from random import Random

import msgspec
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from msgspec.structs import replace

from p2p_universalis import rules as r
from p2p_universalis.rules import events as ev
from tests.rules import player
from tests.rules.fuzz import wild_action, wild_closing
from tests.rules.table import Table

HOUSE_RULES = st.fixed_dictionaries(
    {},
    optional={
        "refresh": st.sampled_from([10, 30, 0]),
        "scenes": st.integers(2, 9),
        "takeover": st.integers(0, 3),
        "interrupt": st.none() | st.integers(0, 3),
        "own_characters": st.booleans(),
        "harmful_traits": st.sampled_from([r.Option.IGNORE, r.Option.SUBTRACT]),
        "skip_fine": st.integers(0, 3),
        "skip_fine_each": st.booleans(),
        "dice": st.just(r.Option.TABLE),
        "world_building": st.just(True),
        "flashbacks": st.just(True),
        "facts": st.just(r.Option.EACH),
        "template_dice": st.just(r.Option.ONCE),
    },
)
SEEDS = st.integers(0, 2**32)
EVENTS = msgspec.msgpack.Decoder(tuple[r.AnyEvent, ...])
ACTIONS = msgspec.json.Decoder(r.AnyAction)


def wealth(state):
    return state.budget + sum(each.coins + each.winnings for each in state.players)


def purses(state):
    found = {(None, r.Purse.BUDGET): state.budget}
    for seat, each in enumerate(state.players):
        found |= {(seat, r.Purse.COINS): each.coins, (seat, r.Purse.WINNINGS): each.winnings}
    return Counter(found)


def without_ballots(state):
    return replace(state, rounds=tuple(replace(each, ballots=()) for each in state.rounds))


def list_price(state, action):
    """What the rulebook says that the bank takes for an action."""
    match action:
        case r.Sentence():
            return sum(list_price(state, part.purchase) for part in action.parts)
        case r.Eliminate() | r.Restore():
            kinds = [trait.kind for trait in state.components[action.component].traits]
            weight = {"count": 1, "ignore": 0, "subtract": -1}[state.rules.harmful_traits]
            return max(1, sum(weight if kind is r.FactKind.FLAW else 1 for kind in kinds))
        case r.Take():
            return state.rules.takeover
        case r.Interrupt():
            return state.rules.interrupt
        case r.SetTime():
            return int(action.when is r.When.PAST)
        case r.EndScene():
            return int(action.fade)
        case r.Stake(amount=coins) | r.BuyDice(count=coins) | r.Obstacle(dice=coins):
            return coins
        case r.Spend():
            return action.amount
        case r.AddLink() | r.Own() | r.Member() | r.Bar() | r.Secret() | r.SealTrait():
            return 1
    one_coin = (r.Tenet, r.SetRule, r.Repeal, r.Resume, r.Create, r.Instantiate, r.Enter, r.Exit)
    return int(
        isinstance(action, (*one_coin, r.Name, r.AddTrait, r.RemoveTrait, r.AddEvent, r.AddFact))
    )


class ChapterSummary:
    """Sources and sinks, reckoned from the rulebook and never from the engine's transfers."""

    # These move only what a payer has (T7), or all of it, so the engine's word is taken for how
    # much; refunds are held to what the struck moves cost, below.
    FORCED = (ev.Why.SKIP_FINE, ev.Why.BID_PENALTY, ev.Why.ADJUSTMENT, ev.Why.LEFT)
    REVERSED = (ev.Why.REFUND, ev.Why.REINSTATED)

    def __init__(self, state):
        self.total = state.setup.coins * len(state.order)
        self.costs = {}  # move -> what the bank gained by it

    def book(self, before, action, after, events):
        gain = price = list_price(before, action)
        budget = before.budget
        for event in events:
            match event:
                case ev.Joined():
                    gain -= before.setup.coins
                case ev.SceneEnded():
                    gain += max(0, budget - price) - before.rules.refresh * len(before.order)
                    budget = 0
                case ev.DiceRolled() if event.winner:
                    for hand in event.hands:
                        won = sum(face for face in hand.faces if face <= 5)
                        earned = won if hand.side is event.winner else len(hand.faces)
                        gain -= 0 if hand.who == event.forfeit else earned
                case ev.FineDecided() if len(event.yes) != len(event.no):
                    loser = event.accused if len(event.yes) > len(event.no) else event.accuser
                    votes = max(len(event.yes), len(event.no))
                    gain += min(votes, before.players[loser.seat].coins)
                case ev.CoinsMoved() if event.why in self.FORCED + self.REVERSED:
                    gain -= event.amount
                case ev.CoinsMoved(why=ev.Why.BUDGET_LOST) if not isinstance(action, r.EndScene):
                    gain -= event.amount
        self.total -= gain
        self.costs[after.moves] = None if isinstance(action, r.EndScene) else price
        assert wealth(after) == self.total
        costs = [self.costs[move] for e in events if isinstance(e, ev.Struck) for move in e.moves]
        if None not in costs and len(after.order) == len(after.players):
            coins = (e for e in events if isinstance(e, ev.CoinsMoved))
            assert sum(e.amount for e in coins if e.why is ev.Why.REFUND) == sum(costs)


def check_world(state):
    assert min(purses(state).values()) >= 0
    assert len(state.active) >= state.majority
    assert not state.budget or r.acting_framer(state) is not None
    controlled = {c.id: c for c in state.components.values() if c.controller is not None}
    assert sorted(controlled) == sorted(state.stage)
    for each in controlled.values():
        assert each.controller in state.order and not each.is_template
        assert not each.eliminated or state.scene.when is r.When.PAST
        assert each.id not in state.scene.barred
    links = [t for each in state.components.values() for t in each.traits if t.about[1:]]
    assert sorted((t.about[1], t.id) for t in links) == sorted(
        (each.id, id) for each in state.components.values() for id in each.linked
    )
    assert all(t.text == r.link_text(t.words, state.components[t.about[1]]) for t in links)
    owners = [t.about[::-1] for t in links if t.kind is r.FactKind.OWNS]
    assert len(dict(owners)) == len(owners)
    TopologicalSorter({owned: [owner] for owned, owner in owners}).prepare()  # no circle
    for each in state.components.values():
        assert all(state.facts[trait.id] == trait for trait in each.traits)
    assert not any(fact.move in state.struck for fact in state.facts.values())
    for pool in state.complication.pools if state.complication else ():
        assert 0 <= pool.size == sum(source.count for source in pool.sources)
    assert all(seat in state.outcome for seat, each in enumerate(state.players) if each.winnings)
    assert state.turn is None or state.turn in state.active
    assert bool(r.awaited(state)) or state.phase is r.Phase.ENDED or state.rounds


def onward(state, seat, rng, absent):
    """The dullest action that brings the end of the scene nearer, taken from the offers."""
    menu = {offer.kind: offer for offer in r.offers(state, seat)}
    kind, missing = r.OfferKind, r.missing_frame(state)
    if state.phase is r.Phase.VOTE:
        motion = state.rounds[-1].motion
        return r.Vote(motion == r.Excuse(absent) or isinstance(motion, r.CallOff | r.Resolve))
    wanted = [kind.BID, kind.ROLL, kind.ESCALATE, kind.END, kind.CALL_OFF, kind.PASS, kind.TIME]
    wanted += [kind.NEW_PLACE if "place" in missing else kind.CHARACTER]
    offer = next(menu[each] for each in wanted if each in menu)
    action = next(offer.choices()).action
    if isinstance(action, r.Roll):
        return replace(action, faces=tuple(islice(player.faces(rng), len(action.faces))))
    return action


def play_on(state, rng, absent=()):
    """Those present reach the next scene, or the end, without a move from the `absent`."""
    goal = state.scene_number + 1
    for _ in range(600):
        if state.phase is r.Phase.ENDED or state.scene_number >= goal:
            return
        # A vote already cast may change the roster, and with it what makes a majority.
        absent = [s for s in absent if s in state.order][: len(state.order) - state.majority]
        silent = tuple(seat for seat in absent if seat in state.active)
        present = [seat for seat in state.order if seat not in absent]
        top = state.rounds[-1].motion if state.rounds else None
        if closing := player.closing(state, rng) if not silent else r.verdict(state):
            result = r.close(state, closing)
        elif away := [seat for seat in present if seat not in state.active]:
            result = r.apply(state, away[0], r.Return())
        elif silent and (top != r.Excuse(silent) or not set(r.awaited(state)) - set(silent)):
            # An older motion of their own, or one to remove them, may be in a player's way.
            ways = r.Propose(r.Excuse(silent)), r.Withdraw()
            tries = (r.apply(state, seat, way) for way in ways for seat in present)
            result = next((tried for tried in tries if isinstance(tried, r.Accepted)), None)
        else:
            seat = next(seat for seat in r.awaited(state) if seat in present)
            result = r.apply(state, seat, onward(state, seat, rng, silent))
        assert isinstance(result, r.Accepted), result
        state = result.state
    raise AssertionError("the game does not get on")


class Game(RuleBasedStateMachine):
    @initialize(
        seats=st.integers(2, 12), coins=st.sampled_from([60, 25, 200, 3]), house=HOUSE_RULES
    )
    def sit_down(self, seats, coins, house):
        self.state = Table(seats, coins=coins, **house).state
        self.tally = ChapterSummary(self.state)

    def accept(self, action, result):
        assert isinstance(result, r.Accepted), (action, result)
        before, after = self.state, result.state
        assert after.moves == before.moves + (not r.is_ballot(action))
        assert EVENTS.decode(msgspec.msgpack.encode(result.events)) == result.events
        booked = purses(before)
        for event in result.events:
            if isinstance(event, ev.CoinsMoved):
                purse = (None if event.purse is r.Purse.BUDGET else event.who.seat, event.purse)
                booked[purse] += event.amount
                assert booked[purse] == event.balance >= 0
        assert booked == purses(after)
        if r.is_ballot(action):
            assert without_ballots(after) == without_ballots(before)
        else:
            self.tally.book(before, action, after, result.events)
            check_world(after)
        self.state = after

    def act(self, seat, action):
        state = self.state
        assert ACTIONS.decode(msgspec.json.encode(action)) == action
        result = r.apply(state, seat, action)
        if not r.is_ballot(action) and any(each.ballots for each in state.rounds):
            bare = r.apply(without_ballots(state), seat, action)
            assert bare.state == without_ballots(result.state)
        self.accept(action, result)

    def close(self, closing):
        result, bare = r.close(self.state, closing), r.close(without_ballots(self.state), closing)
        self.accept(closing, result)
        assert (bare.state, bare.events) == (without_ballots(result.state), result.events)

    def step(self, rng):
        state = self.state
        if closing := r.verdict(state) or (rng.random() < 0.8 and player.closing(state, rng)):
            self.close(misbehave(state, closing, rng))
            return
        seat = rng.choice((rng.random() < 0.75 and r.awaited(state)) or state.order)
        weights = self.mood | ({r.OfferKind.PASS: 15} if state.phase == "tenets" else {})
        if action := player.choose(state, seat, rng, weights):
            self.act(seat, action)

    @rule(
        seed=SEEDS, check=st.sampled_from(["offers", "refusals", "snapshot", "progress", "absence"])
    )
    def play(self, seed, check):
        rng = Random(seed)
        # A few kinds of move are the fashion for a while, so that rare ones meet each other.
        usual = player.WEIGHTS | player.ROSTER
        fashion = rng.sample(list(r.OfferKind), 8) + [r.OfferKind.CHALLENGE] * (rng.random() < 0.3)
        self.mood = player.ROSTER | {kind: usual.get(kind, 1) * 8 for kind in fashion}
        for _ in range(3 if self.state.phase is r.Phase.ENDED else 30):
            self.step(rng)
        getattr(self, f"check_{check}")(rng)

    def check_offers(self, rng):
        """Whatever is offered is accepted, and takes from the player what was quoted."""
        state = self.state
        seat = rng.choice(r.awaited(state) or state.order)
        for offer in r.offers(state, seat):
            choices = list(islice(offer.choices(), 4))
            assert choices
            for action, price in map(msgspec.structs.astuple, choices):
                result = r.apply(state, seat, action)
                assert isinstance(result, r.Accepted), (action, result)
                assert offer.price in (None, price)
                future = isinstance(action, r.SetTime) and action.when is r.When.FUTURE
                to_others = future * (len(state.order) - 1) + isinstance(action, r.Give)
                assert price.total == list_price(state, action) + to_others
                if price.total and not any(isinstance(e, ev.Struck) for e in result.events):
                    paid = Counter()
                    for e in result.events:
                        if isinstance(e, ev.CoinsMoved) and e.amount < 0:
                            paid[e.purse] -= e.amount * (e.why not in ("budget_lost", "skip_fine"))
                    assert [paid[p] for p in r.Purse] == [price.coins, price.budget, price.winnings]

    def check_refusals(self, rng):
        """Wild input never raises; a refusal changes nothing; what is accepted keeps the books."""
        state, frozen = self.state, r.snapshot(self.state)
        for _ in range(40):
            seat, action = rng.choice([*state.order, state.turn or 0, -1]), wild_action(state, rng)
            result = r.apply(state, seat, action)
            quoted = r.quote(state, seat, action)
            if isinstance(result, r.Refusal):
                assert quoted == result and result.rule
                msgspec.msgpack.encode(result)
            else:
                check_world(result.state)
                r.snapshot(result.state)
        for _ in range(5):
            if isinstance(result := r.close(state, wild_closing(state, rng)), r.Accepted):
                check_world(result.state)
                msgspec.msgpack.encode(result.events)
        assert r.snapshot(state) == frozen

    def check_snapshot(self, rng):
        data = r.snapshot(self.state)
        restored = r.restore(data)
        assert restored == self.state and r.snapshot(restored) == data
        self.state = restored

    def check_progress(self, rng):
        play_on(self.state, rng)

    def check_absence(self, rng):
        order = self.state.order
        play_on(self.state, rng, tuple(rng.sample(order, len(order) - self.state.majority)))


def misbehave(state, closing, rng):
    """Now and then, close a sealed round as the ledger does when somebody withholds."""
    if rng.random() > 0.15:
        return closing
    if isinstance(closing, r.BidsOpened) and closing.bids:
        (seat, _), *rest = rng.sample(closing.bids, len(closing.bids))
        if rng.random() < 0.5:
            return r.BidsOpened(tuple(rest), ((seat, b"token"),))
        return r.BidsOpened((*rest, (seat, 1000)))
    if isinstance(closing, r.Thrown) and state.rounds[0].leads:
        return r.throw(state, player.faces(rng), rng.choice(state.rounds[0].leads))
    return closing


TestGame = Game.TestCase
TestGame.settings = settings(
    max_examples=int(os.environ.get("UNIVERSALIS_GAMES", "60")),
    stateful_step_count=15,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],  # a seed does not shrink
    suppress_health_check=list(HealthCheck),
)
