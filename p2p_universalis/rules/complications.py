"""Starting a complication and gathering its dice (X1 to X7)."""

from msgspec.structs import replace

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.actions import Kind, Side
from p2p_universalis.rules.components import on_stage
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.limits import MAX_LISTED, MAX_POOL, MAX_TEXT
from p2p_universalis.rules.lookup import drawable_traits
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.text import check_list, check_number, check_text
from p2p_universalis.rules.world import (
    TRAIT_KINDS,
    Complication,
    DiceSource,
    FactKind,
    Origin,
    Pool,
)


def conflict(d: Draft, seat: int, action: do.Conflict) -> str:
    return _start(d, seat, action.targets, action.source, obstacle=False)


def obstacle(d: Draft, seat: int, action: do.Obstacle) -> str:
    check_number(action.dice, 1)
    text = _start(d, seat, action.targets, None, obstacle=True)
    source = DiceSource(Origin.OBSTACLE, action.dice, seat, d.move, why=action.why)
    change_pool(d, seat, source, "X1")
    d.charge(action.dice, ev.Why.DICE, "X1")
    return text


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
    d.emit(ev.ComplicationStarted(d.who(seat), things, d.whom(defenders), acting, obstacle))
    return ", ".join(thing.label for thing in things)


def _from(d: Draft, starter: int, pools: list[Pool]) -> tuple[Pool, ...]:
    seating = d.state.seating
    first = seating.index(starter)
    return tuple(sorted(pools, key=lambda pool: (seating.index(pool.seat) - first) % len(seating)))


def join(d: Draft, seat: int, action: do.JoinSide) -> str:
    complication = gathering(d, "X2")
    if complication.pool(seat):
        raise Refused(Reason.SIDE_IS_FINAL, "X2")
    pools = _from(d, complication.starter, [*complication.pools, Pool(seat, action.side)])
    d.set(complication=replace(complication, pools=pools))
    d.emit(ev.SideJoined(d.who(seat), action.side))
    return ""


def draw(d: Draft, seat: int, action: do.Draw) -> str:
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
    _use(d, (component.id, trait.id), trait.text)
    owner, sign = _aim(d, own, action.opponent, "X4")
    count = -sign if action.harmful else sign
    source = DiceSource(Origin.TRAIT, count, seat, d.move, trait.text, action.why, component.id)
    thing = d.thing(component)
    change_pool(d, owner, source, "X4", thing, harmful=action.harmful)
    return f"{thing.label}: {trait.text}"


def draw_fact(d: Draft, seat: int, action: do.DrawFact) -> str:
    own = _own_pool(d, seat, "X5")
    fact = d.fact(action.fact, "X5")
    if fact.kind in TRAIT_KINDS:
        raise Refused(Reason.FACT_IS_A_TRAIT, "X5", text=fact.text)
    _use(d, (0, fact.id), fact.text)
    owner, sign = _aim(d, own, action.opponent, "X5")
    source = DiceSource(Origin.FACT, sign, seat, d.move, fact.text, action.why)
    change_pool(d, owner, source, "X5", is_rule=fact.rule is not None)
    return fact.text


def buy_dice(d: Draft, seat: int, action: do.BuyDice) -> str:
    own = _own_pool(d, seat, "X7")
    check_number(action.count, 1)
    owner, sign = _aim(d, own, action.opponent, "X7")
    source = DiceSource(Origin.BOUGHT, sign * action.count, seat, d.move, why=action.why)
    change_pool(d, owner, source, "X7")
    d.charge(action.count, ev.Why.DICE, "X7")
    return action.why or str(action.count)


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


def change_pool(
    d: Draft,
    owner: int,
    source: DiceSource,
    rule: str,
    thing: ev.Thing | None = None,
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
    d.emit(ev.PoolChanged(by, d.who(owner), source.count, size, *details))
