"""What a player may do now. This lists candidates only: `quote` judges and prices each."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from p2p_universalis.rules import actions as do
from p2p_universalis.rules.actions import Action, Kind, Party, Propose, Side, When
from p2p_universalis.rules.engine import apply, quote
from p2p_universalis.rules.events import Accepted
from p2p_universalis.rules.house import RuleKey
from p2p_universalis.rules.limits import MAX_CAST, MAX_NUMBER, MAX_POOL
from p2p_universalis.rules.lookup import challengeable, funds, importance, unused_traits
from p2p_universalis.rules.prices import BLANK, Choice, Offer, Price
from p2p_universalis.rules.prices import OfferKind as K
from p2p_universalis.rules.rounds import awaited
from p2p_universalis.rules.shelf import Shelf
from p2p_universalis.rules.state import Phase, State
from p2p_universalis.rules.story import NARRATION
from p2p_universalis.rules.world import TRAIT_KINDS, Component, FactKind

T = TypeVar("T")
Row = tuple[K, str, Callable[["_View"], Iterable[Action]]]


class _View:
    """The world for one player. Unless `ordered`, it spares the sorting of indexes."""

    def __init__(self, state: State, seat: int, *, ordered: bool) -> None:
        self.state, self.seat, self.ordered = state, seat, ordered
        self.others = [each for each in state.order if each != seat]
        self.stage = [state.components[key] for key in state.stage]
        self.mine = [each.id for each in self.stage if each.controller == seat]
        self.theirs = [each.id for each in self.stage if each.controller != seat]
        self.funds = funds(state, seat)

    def newest(self, shelf: Shelf[T], keys: Iterable[int] | None = None) -> Iterator[T]:
        if keys is None:
            return shelf.newest_first()
        return (shelf[key] for key in (sorted(keys, reverse=True) if self.ordered else keys))

    def off_stage(self) -> Iterator[Component]:
        return (each for each in self.newest(self.state.components) if each.controller is None)

    def everything(self) -> Iterator[Component]:
        yield from self.stage
        yield from self.off_stage()

    def entrances(self, *, places: bool) -> Iterator[Action]:
        complication, scene = self.state.complication, self.state.scene
        assert scene
        held = complication and not complication.winner and scene.place in complication.committed
        if not (held if places else len(scene.cast) >= MAX_CAST):
            for each in self.newest(self.state.components, self.state.places if places else None):
                if (each.kind is Kind.PLACE) == places and not each.eliminated:
                    yield do.Enter(each.id)

    def affordable(self, components: Iterable[Component]) -> Iterator[int]:
        return (each.id for each in components if importance(self.state, each) <= self.funds)

    def repeals(self) -> Iterator[Action]:
        yield from map(do.Repeal, reversed(self.state.tenets))
        for fact in self.newest(self.state.facts, self.state.world_facts):
            yield do.Repeal(fact.id)

    def aims(self, seat: int | None) -> list[int | None]:
        """A player's own pool (None), then the opposing ones; nothing if they have no side."""
        complication = self.state.complication
        own = complication.pool(seat) if complication and seat is not None else None
        if complication is None or own is None:
            return []
        return [None, *(pool.seat for pool in complication.pools if pool.side is not own.side)]

    def draws(self) -> Iterator[Action]:
        for component, trait in unused_traits(self.state):
            flaw = trait.kind is FactKind.FLAW
            for harmful in (flaw, not flaw):
                for aim in self.aims(component.controller):
                    yield do.Draw(component.id, trait.id, harmful, aim)

    def fact_draws(self) -> Iterator[Action]:
        if aims := self.aims(self.seat):
            for fact in self.newest(self.state.facts):
                if fact.kind not in TRAIT_KINDS and fact.removed is None:
                    yield from (do.DrawFact(fact.id, aim) for aim in aims)

    def claims(self) -> Iterator[Action]:
        state = self.state
        if state.rules.own_characters and self.seat not in dict(state.claims):
            known = self.everything() if state.turn == self.seat else self.stage
            yield from (do.Claim(each.id) for each in known if each.kind is Kind.CHARACTER)

    def resumptions(self) -> Iterator[Action]:
        scene = self.state.scene
        if scene and scene.when is None and not scene.framed:
            yield from map(do.Resume, range(scene.number - 1, 0, -1))

    def rolls(self) -> Iterator[Action]:
        for pool in self.state.complication.pools if self.state.complication else ():
            yield do.Roll((1,) * pool.size, None if pool.seat == self.seat else pool.seat)

    def citations(self) -> Iterator[Action]:
        dispute = self.state.ruling.dispute if self.state.ruling else self.state.challenge
        cited = [fact for party in Party for fact in dispute.cited(party)] if dispute else []
        return (Propose(do.Disallow(fact)) for fact in dict.fromkeys(cited))


def _just(*actions: Action) -> Callable[[_View], Iterable[Action]]:
    return lambda view: actions


_LOBBY: list[Row] = [
    (K.START, "T1", _just(do.Start())),
    (K.ADMIT, "T1", _just(do.Admit(BLANK))),
    (K.DISMISS, "T1", lambda v: map(do.Dismiss, v.others)),
    (K.ARRANGE, "T1", lambda v: [do.Arrange(v.state.order)]),
]
_AWAITED: list[Row] = [
    (K.VOTE, "T6", _just(do.Vote(True), do.Vote(False))),
    (K.STAKE, "D3", _just(*(do.Stake(party, 1) for party in Party))),
    (K.CONCEDE, "D2", _just(do.Concede())),
    (K.ESCALATE, "D2", _just(do.Escalate())),
    (K.PASS, "U1", _just(do.Pass())),
]
_TENETS: list[Row] = [
    (K.TENET, "T3", _just(do.Tenet(BLANK))),
    (K.RULE, "H1", lambda v: [do.SetRule(RuleKey.REFRESH, v.state.rules.refresh)]),
    (K.REPEAL, "T5", _View.repeals),
]
_PURCHASES: list[Row] = [
    (K.NEW_PLACE, "C8", _just(do.Create(Kind.PLACE, BLANK))),
    (K.KNOWN_PLACE, "C8", lambda v: v.entrances(places=True)),
    (K.RESUME, "S5", _View.resumptions),
    (K.CHARACTER, "C1", _just(do.Create(Kind.CHARACTER, BLANK))),
    (K.PROP, "C1", _just(do.Create(Kind.PROP, BLANK))),
    (K.ENTER, "C7", lambda v: v.entrances(places=False)),
    (K.EXIT, "C7", lambda v: (do.Exit(each.id) for each in v.stage)),
    (K.NAME, "C2", lambda v: (do.Name(c.id, BLANK) for c in v.everything() if c.name is None)),
    (K.TRAIT, "C2", lambda v: (do.AddTrait(each.id, BLANK) for each in v.everything())),
    (K.FLAW, "C2", lambda v: (do.AddTrait(each.id, BLANK, True) for each in v.everything())),
    (K.UNTRAIT, "C2", lambda v: (
        do.RemoveTrait(each.id, trait.id) for each in v.everything() for trait in each.traits[1:]
    )),
    (K.EVENT, "C3", _just(do.AddEvent(BLANK))),
    (K.FACT, "C3", _just(do.AddFact(BLANK))),
    (K.ELIMINATE, "C5", lambda v: map(
        do.Eliminate, v.affordable(each for each in v.everything() if not each.eliminated)
    )),
    (K.RESTORE, "C6", lambda v: map(
        do.Restore, v.affordable(v.newest(v.state.components, v.state.eliminated))
    )),
    (K.OFF_STAGE, "C1", _just(*(do.Create(kind, BLANK, off_stage=True) for kind in Kind))),
    (K.TEMPLATE, "P2", _just(*(do.Create(kind, BLANK, template=True) for kind in Kind))),
    (K.INSTANCE, "P2", lambda v: (
        do.Instantiate(each.id) for each in v.newest(v.state.components, v.state.templates)
    )),
    (K.DICE, "X7", lambda v: (do.BuyDice(1, aim) for aim in v.aims(v.seat))),
]  # fmt: skip
_NARRATOR: list[Row] = [
    (K.TIME, "S3", _just(*map(do.SetTime, When))),
    (K.CONTINUE, "S4", _just(do.Continue())),
    (K.CONFLICT, "X1", lambda v: (
        do.Conflict((target,), source)
        for target in (v.theirs if v.state.phase is Phase.SCENE else ())
        for source in (*v.mine, None)
    )),
    (K.DRAW, "X4", lambda v: v.draws() if v.state.phase is Phase.COMPLICATION else ()),
    (K.DRAW_FACT, "X5", lambda v: v.fact_draws() if v.state.phase is Phase.COMPLICATION else ()),
    (K.RESOLVE, "X8", _just(Propose(do.Resolve()))),
    (K.END, "S6", _just(do.EndScene())),
    (K.FADE, "S6", _just(do.EndScene(fade=True))),
]  # fmt: skip
_IN_SCENE: list[Row] = [
    (K.COLOUR, "T4", _just(do.Colour(BLANK))),
    (K.DIALOGUE, "T4", lambda v: (do.Dialogue(each, BLANK) for each in v.mine)),
    (K.INTERRUPT, "U2", _just(do.Interrupt())),
    (K.TAKE, "C10", lambda v: map(do.Take, v.theirs)),
    (K.OBSTACLE, "X1", lambda v: (do.Obstacle((each,), 1) for each in v.theirs)),
    (K.SIDE, "X2", _just(*map(do.JoinSide, Side))),
    (K.CALL_OFF, "X8", _just(Propose(do.CallOff()))),
    (K.CLAIM, "H1", _View.claims),
]
_UNPAUSED: list[Row] = [
    (K.UNDO, "T5", _just(do.Undo())),
    (K.CHALLENGE, "D1", lambda v: (
        do.Challenge(BLANK, each.move) for each in challengeable(v.state) if each.seat != v.seat
    )),
]  # fmt: skip
_ANY_TIME: list[Row] = [
    (K.BID, "S1", _just(do.Bid(0))),
    (K.ROLL, "X9", _View.rolls),
    (K.RETURN, "T6", _just(do.Return())),
    (K.DISCLOSE, "S1", lambda v: (
        do.Disclose(debt.scene, 0) for debt in v.state.debts if debt.seat == v.seat
    )),
    (K.WITHDRAW, "D2", _just(do.Withdraw())),
    (K.DISALLOW, "D4", _View.citations),
    (K.FINE, "D6", lambda v: (do.CallFine(seat, BLANK) for seat in v.others)),
    (K.EXCUSE, "T6", lambda v: (Propose(do.Excuse((seat,))) for seat in (*v.others, v.seat))),
    (K.SEAT, "T1", _just(Propose(do.Seat(BLANK)))),
    (K.REMOVE, "T1", lambda v: (Propose(do.Remove(seat)) for seat in (*v.others, v.seat))),
    (K.FORGIVE, "S1", lambda v: (
        Propose(do.Forgive(seat)) for seat in dict.fromkeys(debt.seat for debt in v.state.debts)
    )),
    (K.ADJUST_COINS, "H2", lambda v: (
        Propose(do.AdjustCoins(seat, 1, take)) for seat in v.state.order for take in (False, True)
    )),
    (K.ADJUST_CONTROL, "H2", lambda v: (
        Propose(do.AdjustControl(each.id, seat))
        for each in (() if v.state.phase is Phase.VOTE else v.stage)
        for seat in v.state.order
    )),
    (K.ADJUST_TURN, "H2", lambda v: (Propose(do.AdjustTurn(seat)) for seat in v.state.order)),
    (K.FINISH, "S8", _just(Propose(do.Finish()))),
    (K.BRANCH, "G6", lambda v: [do.Branch((v.seat,))]),
]  # fmt: skip

_PRICED_BY_CHOICE = (K.TIME, K.ELIMINATE, K.RESTORE)
_RULE_IN_PHASE = {
    (K.PASS, Phase.TENETS): "T2",
    (K.TENET, Phase.TENETS): "T2",
    (K.PASS, Phase.CHALLENGE): "D3",
    (K.PASS, Phase.OUTCOME): "X13",
    (K.NEW_PLACE, Phase.FRAMING): "S3",
    (K.KNOWN_PLACE, Phase.FRAMING): "S3",
}


def offers(state: State, seat: int) -> tuple[Offer, ...]:
    """Every kind of thing that a player may do now, with its price and its choices."""
    return tuple(_offers(state, seat, None))


def first_offer(state: State, seat: int, kinds: Iterable[K]) -> Offer | None:
    """The first of `kinds` that a player is offered. It is quicker than `offers`."""
    return next(_offers(state, seat, kinds), None)


def _offers(state: State, seat: int, kinds: Iterable[K] | None) -> Iterator[Offer]:
    if seat not in state.order:
        return
    # Any move brings an excused player back, so they are offered what they could do then.
    back = apply(state, seat, do.Return())
    present = back.state if isinstance(back, Accepted) else state
    quick, ordered = _View(present, seat, ordered=False), _View(present, seat, ordered=True)
    rows = {row[0]: row for row in _rows(quick)}
    wanted = rows.values() if kinds is None else (rows[kind] for kind in kinds if kind in rows)
    for kind, rule, candidates in wanted:
        if first := next(_choices(state, quick, candidates), None):
            price = None if kind in _PRICED_BY_CHOICE else first.price
            choices = partial(_choices, state, ordered, candidates)
            rule = _RULE_IN_PHASE.get((kind, state.phase), rule)
            yield Offer(kind, rule, price, choices, _most(quick, kind))


def _rows(view: _View) -> Iterator[Row]:
    """Only the groups worth trying: one that is bound to fail could scan the whole world."""
    state, phase = view.state, view.state.phase
    my_turn = state.turn == view.seat
    if phase is Phase.LOBBY:
        yield from _LOBBY
    if phase in NARRATION:
        yield from _IN_SCENE
        yield from _PURCHASES if my_turn and view.funds else ()
        yield from _NARRATOR if my_turn else ()
    if phase in NARRATION or phase is Phase.TENETS:
        yield from _TENETS if my_turn and view.funds else ()
    if view.seat in awaited(state):
        yield from _AWAITED
    if phase in NARRATION or phase in (Phase.TENETS, Phase.BIDDING):
        yield from _UNPAUSED
    yield from _ANY_TIME


def _choices(
    state: State, view: _View, candidates: Callable[[_View], Iterable[Action]]
) -> Iterator[Choice]:
    for action in candidates(view):
        if isinstance(price := quote(state, view.seat, action), Price):
            yield Choice(action, price)


def _most(view: _View, kind: K) -> int | None:
    if kind is K.BID or kind is K.STAKE:
        return min(view.funds, view.state.players[view.seat].coins, MAX_NUMBER)
    return min(view.funds, MAX_POOL) if kind is K.DICE or kind is K.OBSTACLE else None
