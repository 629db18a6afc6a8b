"""Starting a complication, gathering its dice, and calling it off (X1 to X8)."""

from collections.abc import Iterator

from msgspec.structs import replace

from p2p_universalis.rules import event as ev
from p2p_universalis.rules import story
from p2p_universalis.rules.actions import Action, Kind, Motion, Propose, Side, Telling
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Thing, Who
from p2p_universalis.rules.house import RuleKey
from p2p_universalis.rules.limits import MAX_LISTED, MAX_POOL, MAX_TEXT
from p2p_universalis.rules.lookup import drawable_traits, spent_by_another, unused_traits
from p2p_universalis.rules.moves.components import on_stage
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Phase
from p2p_universalis.rules.text import check_list, check_number, check_text
from p2p_universalis.rules.world import (
    TRAIT_KINDS,
    Complication,
    DiceSource,
    FactKind,
    Origin,
    Pool,
)

AREA = Area(since=1)
AREA_2 = Area(since=2)


class Conflict(Telling, frozen=True, tag="conflict"):
    """Start a complication against others' components, with one's own as its `source` (X1)."""

    targets: tuple[int, ...]
    source: int | None = None


@AREA.move(Conflict, "X1")
def _conflict(d: Draft, seat: int, action: Conflict) -> str:
    return _start(d, seat, action.targets, action.source, obstacle=False)


def _conflicts(view: MenuView) -> Iterator[Action]:
    for target in view.theirs if view.state.phase is Phase.SCENE else ():
        yield from (Conflict((target,), source) for source in (*view.mine, None))


AREA.offer("conflict", "X1", Moment.NARRATING, 30, _conflicts)


class Obstacle(Telling, frozen=True, tag="obstacle"):
    """Start a complication by buying dice, in or out of turn (X1)."""

    targets: tuple[int, ...]
    dice: int
    why: str = ""


@AREA.move(Obstacle, "X1", out_of_turn=True)
def _obstacle(d: Draft, seat: int, action: Obstacle) -> str:
    check_number(action.dice, 1)
    text = _start(d, seat, action.targets, None, obstacle=True)
    source = DiceSource(Origin.OBSTACLE, action.dice, seat, d.move, why=action.why)
    change_pool(d, seat, source, "X1")
    d.charge(action.dice, ev.Why.DICE, "X1")
    return text


def _obstacles(view: MenuView) -> Iterator[Action]:
    return (Obstacle((each,), 1) for each in view.theirs)


def _most_dice(view: MenuView) -> int:
    return min(view.funds, MAX_POOL)


AREA.offer("obstacle", "X1", Moment.IN_SCENE, 50, _obstacles, most=_most_dice)


class ComplicationStarted(Event, frozen=True):
    by: Who
    targets: tuple[Thing, ...]
    defenders: tuple[Who, ...]
    source: Thing | None = None
    obstacle: bool = False


def _start(
    d: Draft, seat: int, named: tuple[int, ...], source: int | None, *, obstacle: bool
) -> str:
    if d.state.complication:
        raise Refused(Reason.COMPLICATION_OPEN, "X1")
    if not d.scene.framed and not d.replaying:
        raise Refused(Reason.NOT_FRAMED, "S3")
    check_list(named, MAX_LISTED, "X1")
    actor = None if source is None else on_stage(d, source, "X1")
    if actor and actor.controller != seat:
        raise d.refuse(Reason.NOT_YOURS, "C9", actor, actor.controller)
    targets = [on_stage(d, each, "X1") for each in named]
    for target in targets:
        if target.controller == seat:
            raise d.refuse(Reason.OWN_TARGET, "X1", target)
    defenders = tuple(s for s in d.state.seating if any(t.controller == s for t in targets))
    pools = [Pool(seat, Side.INITIATORS), *(Pool(each, Side.TARGETS) for each in defenders)]
    committed = (actor.id, *named) if actor else named
    d.set(complication=Complication(seat, d.move, source, named, _from(d, seat, pools), committed))
    things = tuple(d.thing(target) for target in targets)
    acting = d.thing(actor) if actor else None
    d.emit(ComplicationStarted(d.who(seat), things, d.whom(defenders), acting, obstacle))
    return ", ".join(thing.label for thing in things)


def _from(d: Draft, starter: int, pools: list[Pool]) -> tuple[Pool, ...]:
    seating = d.state.seating
    first = seating.index(starter)
    return tuple(sorted(pools, key=lambda pool: (seating.index(pool.seat) - first) % len(seating)))


class Aim(Telling, frozen=True, tag="aim"):
    """Say what one's own complication is for, in or out of turn. It is colour (A3)."""

    text: str


class Aimed(Event, frozen=True):
    by: Who
    text: str


@AREA_2.move(Aim, "A3", out_of_turn=True)
def _state_aim(d: Draft, seat: int, action: Aim) -> str:
    complication = gathering(d, "A3")
    if seat != complication.starter:
        raise Refused(Reason.NOT_STARTER, "A3", player=d.name(complication.starter))
    check_text(action.text, MAX_TEXT, "A3")
    d.set(complication=replace(complication, aim=action.text))
    d.emit(Aimed(d.who(seat), action.text))
    return action.text


AREA_2.offer("aim", "A3", Moment.IN_SCENE, 55, just(Aim(BLANK)))


class JoinSide(Telling, frozen=True, tag="side"):
    """Join a side, for good (X2)."""

    side: Side


class SideJoined(Event, frozen=True):
    who: Who
    side: Side


@AREA.move(JoinSide, "X2", out_of_turn=True, challengeable=False)
def _join(d: Draft, seat: int, action: JoinSide) -> str:
    complication = gathering(d, "X2")
    if complication.pool(seat):
        raise Refused(Reason.SIDE_IS_FINAL, "X2")
    pools = _from(d, complication.starter, [*complication.pools, Pool(seat, action.side)])
    d.set(complication=replace(complication, pools=pools))
    d.emit(SideJoined(d.who(seat), action.side))
    return ""


AREA.offer("side", "X2", Moment.IN_SCENE, 60, just(*map(JoinSide, Side)))


class Draw(Telling, frozen=True, tag="draw"):
    """Draw on a participant's trait (X4), or on its template's (P2).

    Without `opponent`, the controller's pool gains a die (helpful) or loses one (harmful).
    With it, that opposing pool loses a die (helpful) or gains one (harmful).
    """

    component: int
    trait: int
    harmful: bool = False
    opponent: int | None = None
    why: str = ""


@AREA.move(Draw, "X4")
def _draw(d: Draft, seat: int, action: Draw) -> str:
    complication = gathering(d, "X4")
    component = on_stage(d, action.component, "X4")
    own = None if component.controller is None else complication.pool(component.controller)
    if own is None:
        raise d.refuse(Reason.NOT_A_PARTICIPANT, "X4", component)
    trait = next((t for t in drawable_traits(d.state, component) if t.id == action.trait), None)
    if trait is None:
        raise d.refuse(Reason.NO_SUCH_TRAIT, "X4", component)
    if trait.kind is FactKind.NAME and component.kind is not Kind.CHARACTER:
        raise d.refuse(Reason.NAME_GIVES_NOTHING, "X6", component)
    if trait.kind is FactKind.NAME and action.harmful:
        raise d.refuse(Reason.NAME_ALWAYS_HELPS, "X6", component)
    if trait.kind is FactKind.SECRET:
        raise Refused(Reason.STILL_SECRET, "A5")
    spent = spent_by_another(d.state, trait)
    _use(d, (component.id, trait.id), trait.text)
    if spent:
        raise d.unless(RuleKey.TEMPLATE_DICE, Refused(Reason.ALREADY_DRAWN, "H1", text=trait.text))
    owner, sign = _aim(d, own, action.opponent, "X4")
    count = -sign if action.harmful else sign
    source = DiceSource(Origin.TRAIT, count, seat, d.move, trait.text, action.why, component.id)
    thing = d.thing(component)
    change_pool(d, owner, source, "X4", thing, harmful=action.harmful)
    return f"{thing.label}: {trait.text}"


def _draws(view: MenuView) -> Iterator[Action]:
    if view.state.phase is not Phase.COMPLICATION:
        return
    for component, trait in unused_traits(view.state):
        flaw = trait.kind is FactKind.FLAW
        for harmful in (flaw, not flaw):
            for aim in _aims(view, component.controller):
                yield Draw(component.id, trait.id, harmful, aim)


AREA.offer("draw", "X4", Moment.NARRATING, 40, _draws)


class DrawFact(Telling, frozen=True, tag="draw-fact"):
    """Draw on a fact that is no trait: a die for oneself, or one less for `opponent` (X5)."""

    fact: int
    opponent: int | None = None
    why: str = ""


@AREA.move(DrawFact, "X5")
def _draw_fact(d: Draft, seat: int, action: DrawFact) -> str:
    own = _own_pool(d, seat, "X5")
    fact = d.fact(action.fact, "X5")
    if fact.kind in TRAIT_KINDS:
        raise Refused(Reason.FACT_IS_A_TRAIT, "X5", text=fact.text)
    _use(d, (0, fact.id), fact.text)
    owner, sign = _aim(d, own, action.opponent, "X5")
    source = DiceSource(Origin.FACT, sign, seat, d.move, fact.text, action.why)
    change_pool(d, owner, source, "X5", is_rule=fact.rule is not None)
    return fact.text


def _fact_draws(view: MenuView) -> Iterator[Action]:
    if view.state.phase is not Phase.COMPLICATION:
        return
    if aims := _aims(view, view.seat):
        for fact in view.newest(view.state.facts):
            if fact.kind not in TRAIT_KINDS and fact.removed is None:
                yield from (DrawFact(fact.id, aim) for aim in aims)


AREA.offer("draw_fact", "X5", Moment.NARRATING, 50, _fact_draws)


class BuyDice(Telling, frozen=True, tag="dice"):
    """Buy dice for one's own pool, or remove them from `opponent`'s (X7)."""

    count: int
    opponent: int | None = None
    why: str = ""


@AREA.move(BuyDice, "X7")
def _buy_dice(d: Draft, seat: int, action: BuyDice) -> str:
    own = _own_pool(d, seat, "X7")
    check_number(action.count, 1)
    owner, sign = _aim(d, own, action.opponent, "X7")
    source = DiceSource(Origin.BOUGHT, sign * action.count, seat, d.move, why=action.why)
    change_pool(d, owner, source, "X7")
    d.charge(action.count, ev.Why.DICE, "X7")
    return action.why or str(action.count)


def _dice_to_buy(view: MenuView) -> Iterator[Action]:
    return (BuyDice(1, aim) for aim in _aims(view, view.seat))


AREA.offer("dice", "X7", Moment.BUYING, 190, _dice_to_buy, most=_most_dice)


def check_unrolled(d: Draft, motion: Motion) -> None:
    gathering(d, "X8")


def check_unpaused(d: Draft) -> None:
    if d.state.phase is not Phase.COMPLICATION:
        raise d.wrong_phase("X8")


def _propose_calling_off(d: Draft, seat: int) -> bool:
    check_unpaused(d)
    return True


class ComplicationEnded(Event, frozen=True):
    lapsed: bool  # unrolled and unpaid


def end_complication(d: Draft, motion: Motion) -> None:
    if d.state.complication:
        d.emit(ComplicationEnded(lapsed=d.state.complication.winner is None))
        d.set(complication=None)


class CallOff(Motion, frozen=True, tag="call-off"):
    """Drop the complication unpaid; all must agree (X8)."""


@AREA.move(
    CallOff,
    "X8",
    check=check_unrolled,
    opening=_propose_calling_off,
    upkeep=end_complication,
    excused_agree=True,
)
def _call_off(d: Draft, motion: CallOff) -> None:
    """In the record of the story, `CallOff` stands for any end of a complication."""
    story.record(d, None, motion)


AREA.offer("call_off", "X8", Moment.IN_SCENE, 70, just(Propose(CallOff())))


def gathering(d: Draft, rule: str) -> Complication:
    """The complication, provided that it has not been rolled."""
    if d.state.complication is None:
        raise Refused(Reason.NO_COMPLICATION, rule)
    if d.state.complication.winner:
        raise d.wrong_phase(rule)
    return d.state.complication


def _own_pool(d: Draft, seat: int, rule: str) -> Pool:
    pool = gathering(d, rule).pool(seat)
    if pool is None:
        raise Refused(Reason.NO_SIDE, rule, player=d.name(seat))
    return pool


def _aim(d: Draft, own: Pool, opponent: int | None, rule: str) -> tuple[int, int]:
    """Whose pool an advantage changes, and which way."""
    if opponent is None:
        return own.seat, 1
    pool = gathering(d, rule).pool(opponent)
    if pool is None:
        d.check_seated(opponent, rule)
    if pool is None or pool.side is own.side:
        raise Refused(Reason.NOT_AN_OPPONENT, rule, player=d.name(opponent))
    return opponent, -1


def _aims(view: MenuView, seat: int | None) -> list[int | None]:
    """A player's own pool (None), then the opposing ones; nothing if they have no side."""
    complication = view.state.complication
    own = complication.pool(seat) if complication and seat is not None else None
    if complication is None or own is None:
        return []
    return [None, *(pool.seat for pool in complication.pools if pool.side is not own.side)]


def _use(d: Draft, drawn: tuple[int, int], text: str) -> None:
    complication = gathering(d, "X5")
    if drawn in complication.drawn:
        raise Refused(Reason.ALREADY_DRAWN, "X5", text=text)
    committed = complication.committed
    if drawn[0] and drawn[0] not in committed:
        committed = (*committed, drawn[0])
    d.set(
        complication=replace(complication, drawn=(*complication.drawn, drawn), committed=committed)
    )


class PoolChanged(Event, frozen=True):
    by: Who | None  # None for a tie die
    owner: Who
    count: int  # negative: dice were taken away
    size: int
    origin: Origin
    text: str = ""  # the trait or fact
    why: str = ""
    thing: Thing | None = None
    harmful: bool = False
    is_rule: bool = False  # the text is the record of a house rule


def change_pool(
    d: Draft,
    owner: int,
    source: DiceSource,
    rule: str,
    thing: Thing | None = None,
    *,
    harmful: bool = False,
    is_rule: bool = False,
) -> None:
    check_text(source.why, MAX_TEXT, rule, optional=True)
    complication = gathering(d, rule)
    pool = complication.pool(owner)
    assert pool
    size = pool.size + source.count
    if size < 0:
        raise Refused(Reason.POOL_TOO_SMALL, rule, player=d.name(owner), limit=pool.size)
    if size > MAX_POOL and source.origin is not Origin.TIE:
        raise Refused(Reason.POOL_FULL, rule, player=d.name(owner), limit=MAX_POOL)
    changed = replace(pool, size=size, sources=(*pool.sources, source))
    pools = tuple([changed if each is pool else each for each in complication.pools])
    d.set(complication=replace(complication, pools=pools))
    by = None if source.by is None else d.who(source.by)
    details = (source.origin, source.text, source.why, thing, harmful, is_rule)
    d.emit(PoolChanged(by, d.who(owner), source.count, size, *details))
