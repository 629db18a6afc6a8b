"""Components, traits and facts (C1 to C10, P1, P2)."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import Action, Kind, Purchase, Telling, When
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Thing, Who
from p2p_universalis.rules.house import RuleKey
from p2p_universalis.rules.limits import MAX_CAST, MAX_LABEL, MAX_LISTED, MAX_TEXT, MAX_TRAITS
from p2p_universalis.rules.lookup import importance, is_flashback, label, link_text, owner
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Phase
from p2p_universalis.rules.text import check_count, check_list, check_text, same_words
from p2p_universalis.rules.world import (
    TRAIT_KINDS,
    Component,
    Fact,
    FactKind,
    OutcomeChange,
    Settled,
)

AREA = Area(since=1)
AREA_2 = Area(since=2)
_FRAMING = {Phase.FRAMING: "S3"}


def _always(action: Action) -> bool:
    return True


class Create(Purchase, frozen=True, tag="create"):
    """Create a component (C1) or a template (P2). A place on stage replaces the old one (C8)."""

    kind: Kind
    role: str
    off_stage: bool = False
    template: bool = False


@AREA.move(Create, "C1", builds_world=_always)
def _create(d: Draft, seat: int, action: Create) -> str:
    check_text(action.role, MAX_LABEL, "C1")
    on_stage = not (action.off_stage or action.template)
    _make(d, seat, action.kind, action.role, on_stage, is_template=action.template)
    return action.role


AREA.offer(
    "new_place", "C8", Moment.BUYING, 10, just(Create(Kind.PLACE, BLANK)), rule_in_phase=_FRAMING
)
AREA.offer("character", "C1", Moment.BUYING, 40, just(Create(Kind.CHARACTER, BLANK)))
AREA.offer("prop", "C1", Moment.BUYING, 50, just(Create(Kind.PROP, BLANK)))
AREA.offer("off_stage", "C1", Moment.BUYING, 160, just(*(Create(k, BLANK, True) for k in Kind)))
_TEMPLATES = just(*(Create(kind, BLANK, template=True) for kind in Kind))
AREA.offer("template", "P2", Moment.BUYING, 170, _TEMPLATES)
AREA_2.offer("template", "P2", Moment.BUYING_TENETS, 6, _TEMPLATES)


class Instantiate(Purchase, frozen=True, tag="instance"):
    """Create an instance of a template (P2). An empty role means the template's."""

    template: int
    role: str = ""
    off_stage: bool = False


@AREA.move(Instantiate, "P2")
def _instantiate(d: Draft, seat: int, action: Instantiate) -> str:
    template = d.component(action.template, "P2")
    if not template.is_template:
        raise d.refuse(Reason.NOT_A_TEMPLATE, "P2", template)
    if template.eliminated:
        raise d.refuse(Reason.ELIMINATED, "C5", template)
    role = action.role or template.role
    check_text(role, MAX_LABEL, "P2")
    _make(d, seat, template.kind, role, not action.off_stage, template=template)
    return role


def _instances(view: MenuView) -> Iterator[Action]:
    return (Instantiate(t.id) for t in view.newest(view.state.components, view.state.templates))


AREA.offer("instance", "P2", Moment.BUYING, 180, _instances)


class Created(Event, frozen=True):
    """A new component. For a place on stage, `PlaceChanged` follows."""

    by: Who
    thing: Thing
    on_stage: bool
    is_template: bool = False
    template: Thing | None = None


def _make(
    d: Draft,
    seat: int,
    kind: Kind,
    role: str,
    on_stage: bool,
    *,
    is_template: bool = False,
    template: Component | None = None,
) -> None:
    on_stage = on_stage and d.state.scene is not None  # there is none yet when a world is built
    fact = d.new_fact(seat, FactKind.ROLE, role, (d.next_id,))
    parent = template.id if template else None
    made = Component(fact.id, kind, (fact,), is_template=is_template, template=parent)
    d.put_component(made.id, made)
    model = d.thing(template) if template else None
    d.emit(Created(d.who(seat), d.thing(made), on_stage, is_template, model))
    if on_stage:
        bring_on(d, seat, made)
    d.charge(1, ev.Why.COMPONENT, "C1")


class Enter(Purchase, frozen=True, tag="enter"):
    """Bring a known component on stage (C7). A place replaces the old one (S3, C8)."""

    component: int


class Entered(Event, frozen=True):
    by: Who
    thing: Thing


@AREA.move(Enter, "C7")
def _enter(d: Draft, seat: int, action: Enter) -> str:
    component = d.component(action.component, "C7")
    if component.is_template:
        raise d.refuse(Reason.IS_A_TEMPLATE, "P2", component)
    if component.eliminated and not is_flashback(d.state):
        gone = d.refuse(Reason.ELIMINATED, "C5", component)
        raise d.unless(RuleKey.FLASHBACKS, gone) if d.scene.when is When.PAST else gone
    if component.controller is not None:
        raise d.refuse(Reason.ALREADY_ON_STAGE, "C7", component)
    if component.id in d.scene.barred:
        raise d.refuse(Reason.BARRED, "P3", component)
    _check_unclaimed(d, seat, component)
    _check_not_reversing(d, seat, component, OutcomeChange.EXITED)
    bring_on(d, seat, component)
    if component.kind is not Kind.PLACE:
        d.emit(Entered(d.who(seat), d.thing(component)))
    bring_belongings(d, seat, component)
    d.charge(1, ev.Why.ENTER, "C8" if component.kind is Kind.PLACE else "C7")
    return label(d.state, component)


def _entrances(view: MenuView, *, places: bool) -> Iterator[Action]:
    complication, scene = view.state.complication, view.state.scene
    assert scene
    flashback = is_flashback(view.state)
    held = complication and not complication.winner and scene.place in complication.committed
    if not (held if places else len(scene.cast) >= MAX_CAST):
        for each in view.newest(view.state.components, view.state.places if places else None):
            if (each.kind is Kind.PLACE) == places and (flashback or not each.eliminated):
                yield Enter(each.id)


AREA.offer(
    "known_place", "C8", Moment.BUYING, 20, partial(_entrances, places=True), rule_in_phase=_FRAMING
)
AREA.offer("enter", "C7", Moment.BUYING, 60, partial(_entrances, places=False))


class PlaceChanged(Event, frozen=True):
    by: Who
    place: Thing
    old: Thing | None = None


def bring_on(d: Draft, seat: int, component: Component, *, announce: bool = True) -> None:
    """Put a component on stage under a player's control. A place ousts the old one."""
    scene = d.scene
    if component.kind is Kind.PLACE:
        old = None if scene.place is None else d.state.components[scene.place]
        if old:
            _check_free_to_go(d, old)
            d.change(old, controller=None)
        d.set_scene(place=component.id)
        if announce:
            d.emit(PlaceChanged(d.who(seat), d.thing(component), d.thing(old) if old else None))
        if old:
            _send_belongings_off(d, seat, old)
    else:
        check_count(len(scene.cast) + 1, MAX_CAST, "C7")
        d.set_scene(cast=(*scene.cast, component.id))
    seen = component.appearances
    if seen[-1:] != (scene.number,):
        seen = (*seen, scene.number)
    d.change(component, controller=seat, appearances=seen)


class Exit(Purchase, frozen=True, tag="exit"):
    """Take a character or prop off stage (C7)."""

    component: int


class Exited(Event, frozen=True):
    by: Who
    thing: Thing


@AREA.move(Exit, "C7")
def _exit_stage(d: Draft, seat: int, action: Exit) -> str:
    component = on_stage(d, action.component, "C7")
    if component.kind is Kind.PLACE:
        raise d.refuse(Reason.PLACE_CANNOT_EXIT, "C8", component)
    check_control(d, seat, component)
    _check_free_to_go(d, component)
    _send_off(d, seat, component)
    _send_belongings_off(d, seat, component)
    d.charge(1, ev.Why.EXIT, "C7")
    return label(d.state, component)


AREA.offer("exit", "C7", Moment.BUYING, 70, lambda view: (Exit(each.id) for each in view.stage))


def _send_off(d: Draft, seat: int, component: Component) -> None:
    _take_off(d, component)
    _settle(d, seat, OutcomeChange.EXITED, component)
    d.emit(Exited(d.who(seat), d.thing(component)))


def _take_off(d: Draft, component: Component) -> Component:
    if d.scene.place == component.id:
        d.set_scene(place=None)
    else:
        d.set_scene(cast=tuple([each for each in d.scene.cast if each != component.id]))
    return d.change(component, controller=None)


class Take(Purchase, frozen=True, tag="take"):
    """Take control of a component on stage (C10)."""

    component: int


@AREA.move(Take, "C10", out_of_turn=True)
def _take(d: Draft, seat: int, action: Take) -> str:
    component = on_stage(d, action.component, "C10")
    if component.controller == seat:
        raise d.refuse(Reason.ALREADY_YOURS, "C10", component)
    if d.state.complication and component.id in d.state.complication.committed:
        raise d.refuse(Reason.COMMITTED, "X3", component)
    _check_unclaimed(d, seat, component)
    hand_over(d, seat, component, adjusted=False)
    for each in _belongings(d, seat, component):
        if each.controller == component.controller:
            hand_over(d, seat, each, adjusted=False)
    if d.state.rules.takeover != 1:
        d.house_rule = RuleKey.TAKEOVER
    d.charge(d.state.rules.takeover, ev.Why.TAKEOVER, "C10")
    return label(d.state, component)


AREA.offer("take", "C10", Moment.IN_SCENE, 40, lambda view: map(Take, view.theirs))


class ControlTaken(Event, frozen=True):
    by: Who
    thing: Thing
    previous: Who
    adjusted: bool = False  # handed over by a vote, or because its controller left


def hand_over(d: Draft, seat: int, component: Component, *, adjusted: bool) -> None:
    assert component.controller is not None
    d.change(component, controller=seat)
    d.emit(ControlTaken(d.who(seat), d.thing(component), d.who(component.controller), adjusted))


def _belongings(d: Draft, seat: int, component: Component) -> list[Component]:
    """What goes along when a player moves this component, given as it was before the move (P5)."""
    state = d.state
    held = (*d.scene.barred, *(state.complication.committed if state.complication else ()))
    found = [component]
    for going in found:  # it grows as it is read
        owned = (state.components[t.about[1]] for t in going.traits if t.kind is FactKind.OWNS)
        found += [
            each
            for each in owned
            if not each.eliminated and each.id not in held
            if each.controller in (None, seat, component.controller)
            if owner(state, each.id) in (None, seat)
        ]
    return found[1:]


def bring_belongings(d: Draft, seat: int, component: Component) -> None:
    """A place that is owned stays where it is: only a narrator moves the scene."""
    for each in _belongings(d, seat, component):
        waits = each.controller is None and each.kind is not Kind.PLACE
        sent_off = _reversed(d, seat, each, OutcomeChange.EXITED)
        if waits and not sent_off and len(d.scene.cast) < MAX_CAST:
            bring_on(d, seat, each)
            d.emit(Entered(d.who(seat), d.thing(each)))


def _send_belongings_off(d: Draft, seat: int, component: Component) -> None:
    for each in _belongings(d, seat, component):
        if each.id in d.scene.cast:
            _send_off(d, seat, each)


class Name(Purchase, frozen=True, tag="name"):
    """Name a component that has no name (C2)."""

    component: int
    text: str


@AREA.move(Name, "C2", builds_world=_always)
def _name(d: Draft, seat: int, action: Name) -> str:
    check_text(action.text, MAX_LABEL, "C2")
    return add_trait(d, seat, d.component(action.component, "C2"), FactKind.NAME, action.text)


def _namings(view: MenuView) -> Iterator[Action]:
    return (Name(c.id, BLANK) for c in view.everything() if c.name is None and not c.is_template)


AREA.offer("name", "C2", Moment.BUYING, 80, _namings)


class AddTrait(Purchase, frozen=True, tag="trait"):
    """Buy a trait (C2), or the same one again (P1)."""

    component: int
    text: str
    harmful: bool = False


@AREA.move(AddTrait, "C2", builds_world=_always)
def _buy_trait(d: Draft, seat: int, action: AddTrait) -> str:
    kind = FactKind.FLAW if action.harmful else FactKind.TRAIT
    check_text(action.text, MAX_LABEL, "C2")
    return add_trait(d, seat, d.component(action.component, "C2"), kind, action.text)


def _additions(view: MenuView, *, harmful: bool) -> Iterator[Action]:
    return (AddTrait(each.id, BLANK, harmful) for each in view.everything())


AREA.offer("trait", "C2", Moment.BUYING, 90, partial(_additions, harmful=False))
AREA.offer("flaw", "C2", Moment.BUYING, 100, partial(_additions, harmful=True))


class TraitAdded(Event, frozen=True):
    """`kind` is that of any trait but the role. `thing` has its label from before."""

    by: Who
    thing: Thing
    id: int
    kind: FactKind
    text: str
    times: int = 1  # P1
    words: str = ""  # see `Fact`


def add_trait(
    d: Draft, seat: int, component: Component, kind: FactKind, text: str, *other: int, **more: Any
) -> str:
    """`other` is the component that it points at, and `more` are fields of its `Fact`."""
    check_control(d, seat, component)
    if kind is FactKind.NAME and component.name is not None:
        raise d.refuse(Reason.ALREADY_NAMED, "C2", component)
    check_count(len(component.traits) + 1, MAX_TRAITS, "C2")
    _check_not_reversing(d, seat, component, OutcomeChange.REMOVED, text)
    thing = d.thing(component)
    fact = d.new_fact(seat, kind, text, (component.id, *other), **more)
    traits = d.change(component, traits=(*component.traits, fact)).traits
    _follow_name(d, fact)
    _settle(d, seat, OutcomeChange.ADDED, component, fact.id)
    times = sum([each.text == text and each.kind is kind for each in traits])
    d.emit(TraitAdded(d.who(seat), thing, fact.id, kind, text, times, fact.words))
    d.charge(1, ev.Why.TRAIT, "C2")
    return f"{thing.label}: {text}"


def change_fact(d: Draft, fact: Fact) -> None:
    """Put a fact in the place of the one with its id, on its component too."""
    d.put_fact(fact.id, fact)
    if fact.kind in TRAIT_KINDS:
        component = d.state.components[fact.about[0]]
        d.change(component, traits=tuple(fact if t.id == fact.id else t for t in component.traits))
        _follow_name(d, fact)


def _follow_name(d: Draft, changed: Fact) -> None:
    """Traits that point at a component call it what it is called now."""
    if changed.kind is FactKind.NAME or changed.kind is FactKind.ROLE:
        component = d.state.components[changed.about[0]]
        for link in [d.state.facts[id] for id in component.linked]:
            change_fact(d, replace(link, text=link_text(link.words, component)))


class RemoveTrait(Purchase, frozen=True, tag="untrait"):
    """Remove a trait or the name (C2). `trait` is the id of a fact in `Component.traits`."""

    component: int
    trait: int


class TraitRemoved(Event, frozen=True):
    by: Who
    thing: Thing
    id: int
    kind: FactKind
    text: str


@AREA.move(RemoveTrait, "C2")
def _remove_trait(d: Draft, seat: int, action: RemoveTrait) -> str:
    component = d.component(action.component, "C2")
    check_control(d, seat, component)
    trait = next((each for each in component.traits if each.id == action.trait), None)
    if trait is None:
        raise d.refuse(Reason.NO_SUCH_TRAIT, "C2", component)
    if trait.kind is FactKind.ROLE:
        raise d.refuse(Reason.ROLE_IS_PERMANENT, "C2", component)
    # By text: removing an older copy of a repeated trait would reverse it just as well.
    _check_not_reversing(d, seat, component, OutcomeChange.ADDED, trait.text)
    thing = d.thing(component)
    d.put_fact(trait.id, replace(trait, removed=d.move))
    d.change(component, traits=tuple([each for each in component.traits if each.id != trait.id]))
    _follow_name(d, trait)
    for other in (d.state.components[id] for id in trait.about[1:]):
        d.change(other, linked=tuple(id for id in other.linked if id != trait.id))
    _settle(d, seat, OutcomeChange.REMOVED, component, trait.id)
    d.emit(TraitRemoved(d.who(seat), thing, trait.id, trait.kind, trait.text))
    d.charge(1, ev.Why.TRAIT, "C2")
    return f"{thing.label}: {trait.text}"


def _removals(view: MenuView) -> Iterator[Action]:
    return (RemoveTrait(each.id, t.id) for each in view.everything() for t in each.traits[1:])


AREA.offer("untrait", "C2", Moment.BUYING, 110, _removals)


class AddEvent(Purchase, frozen=True, tag="event"):
    """Buy an event, which may concern components (C3)."""

    text: str
    about: tuple[int, ...] = ()


@AREA.move(AddEvent, "C3")
def _add_event(d: Draft, seat: int, action: AddEvent) -> str:
    check_list(action.about, MAX_LISTED, "C3", optional=True)
    about = [d.component(reference, "C3") for reference in action.about]
    for component in about:
        check_control(d, seat, component)
    _state_fact(d, seat, FactKind.EVENT, action.text, about, "C3")
    d.charge(1, ev.Why.FACT, "C3")
    return action.text


AREA.offer("event", "C3", Moment.BUYING, 120, just(AddEvent(BLANK)))


class AddFact(Purchase, frozen=True, tag="fact"):
    """Buy a standing fact about the world (C3)."""

    text: str


@AREA.move(AddFact, "C3", builds_world=_always)
def _add_fact(d: Draft, seat: int, action: AddFact) -> str:
    _state_fact(d, seat, FactKind.WORLD, action.text, [], "C3")
    d.charge(1, ev.Why.FACT, "C3")
    return action.text


AREA.offer("fact", "C3", Moment.BUYING, 130, just(AddFact(BLANK)))
AREA_2.offer("fact", "C3", Moment.BUYING_TENETS, 4, just(AddFact(BLANK)))


def _state_fact(
    d: Draft, seat: int, kind: FactKind, text: str, about: list[Component], rule: str
) -> None:
    check_text(text, MAX_TEXT, rule)
    fact = d.new_fact(seat, kind, text, tuple([each.id for each in about]))
    d.emit(ev.FactAdded(d.who(seat), fact.id, kind, text, tuple([d.thing(each) for each in about])))


class Eliminate(Purchase, frozen=True, tag="eliminate"):
    """Eliminate a component, with up to one fact for each coin (C5)."""

    component: int
    facts: tuple[str, ...] = ()


class Eliminated(Event, frozen=True):
    by: Who
    thing: Thing
    importance: int


@AREA.move(Eliminate, "C5")
def _eliminate(d: Draft, seat: int, action: Eliminate) -> str:
    component = d.component(action.component, "C5")
    if component.eliminated:
        raise d.refuse(Reason.ELIMINATED, "C5", component)
    check_control(d, seat, component)
    _check_free_to_go(d, component)
    _check_not_reversing(d, seat, component, OutcomeChange.RESTORED)
    price = _price(d, component)
    thing = d.thing(component)
    if len(action.facts) > price:
        raise Refused(Reason.TOO_MANY_FACTS, "C5", text=thing.label, limit=price)
    check_count(len(action.facts), MAX_LISTED, "C5")
    if component.controller is not None:
        component = _take_off(d, component)
    d.change(component, eliminated=True)
    _settle(d, seat, OutcomeChange.ELIMINATED, component)
    d.emit(Eliminated(d.who(seat), thing, price))
    for text in action.facts:
        _state_fact(d, seat, FactKind.DEPARTURE, text, [component], "C5")
    d.charge(price, ev.Why.ELIMINATE, "C5")
    return thing.label


def _eliminations(view: MenuView) -> Iterator[Action]:
    return map(Eliminate, _affordable(view, (c for c in view.everything() if not c.eliminated)))


AREA.offer("eliminate", "C5", Moment.BUYING, 140, _eliminations, price_varies=True)


class Restore(Purchase, frozen=True, tag="restore"):
    """Restore an eliminated component, off stage (C6)."""

    component: int


class Restored(Event, frozen=True):
    by: Who
    thing: Thing
    importance: int


@AREA.move(Restore, "C6")
def _restore(d: Draft, seat: int, action: Restore) -> str:
    component = d.component(action.component, "C6")
    if not component.eliminated:
        raise d.refuse(Reason.NOT_ELIMINATED, "C6", component)
    _check_not_reversing(d, seat, component, OutcomeChange.ELIMINATED)
    price = _price(d, component)
    d.change(component, eliminated=False)
    _settle(d, seat, OutcomeChange.RESTORED, component)
    d.emit(Restored(d.who(seat), d.thing(component), price))
    d.charge(price, ev.Why.RESTORE, "C6")
    return label(d.state, component)


def _restorations(view: MenuView) -> Iterator[Action]:
    gone = view.newest(view.state.components, view.state.eliminated)
    return map(Restore, _affordable(view, gone))


AREA.offer("restore", "C6", Moment.BUYING, 150, _restorations, price_varies=True)


def _affordable(view: MenuView, components: Iterable[Component]) -> Iterator[int]:
    return (each.id for each in components if importance(view.state, each) <= view.funds)


def _price(d: Draft, component: Component) -> int:
    price = importance(d.state, component)
    if price != len(component.traits):
        d.house_rule = RuleKey.HARMFUL_TRAITS
    return price


class Claim(Telling, frozen=True, tag="claim"):
    """Claim a character as one's own (H1, own-characters)."""

    component: int


class Claimed(Event, frozen=True):
    by: Who
    thing: Thing


@AREA.move(Claim, "H1", out_of_turn=True)
def _claim(d: Draft, seat: int, action: Claim) -> str:
    if not d.state.rules.own_characters:
        raise Refused(Reason.CLAIMS_OFF, "H1")
    component = d.component(action.component, "H1")
    if component.kind is not Kind.CHARACTER:
        raise d.refuse(Reason.NOT_A_CHARACTER, "H1", component)
    if component.is_template:
        raise d.refuse(Reason.IS_A_TEMPLATE, "P2", component)
    if any(claimant == seat for claimant, _ in d.state.claims):
        raise Refused(Reason.ALREADY_CLAIMED_ONE, "H1")
    _check_unclaimed(d, seat, component)
    if component.controller not in (None, seat):
        raise d.refuse(Reason.NOT_YOURS, "C9", component, component.controller)
    if component.controller is None and not d.replaying:
        d.check_turn(seat, "H1")
    d.set(claims=(*d.state.claims, (seat, component.id)))
    d.emit(Claimed(d.who(seat), d.thing(component)))
    return label(d.state, component)


def _claims(view: MenuView) -> Iterator[Action]:
    state = view.state
    if state.rules.own_characters and view.seat not in dict(state.claims):
        known = view.everything() if state.turn == view.seat else view.stage
        yield from (Claim(each.id) for each in known if each.kind is Kind.CHARACTER)


AREA.offer("claim", "H1", Moment.IN_SCENE, 80, _claims)


def on_stage(d: Draft, reference: int, rule: str) -> Component:
    component = d.component(reference, rule)
    if component.controller is None:
        raise d.refuse(Reason.NOT_ON_STAGE, rule, component)
    return component


def check_control(d: Draft, seat: int, component: Component) -> None:
    """C9, except that the narrators of an outcome may act on all that is committed (X12)."""
    if component.controller is None or component.controller == seat:
        return
    complication = d.state.complication
    if not (complication and complication.winner and component.id in complication.committed):
        raise d.refuse(Reason.NOT_YOURS, "C9", component, component.controller)


def _check_free_to_go(d: Draft, component: Component) -> None:
    complication = d.state.complication
    if complication and not complication.winner and component.id in complication.committed:
        raise d.refuse(Reason.COMMITTED, "X3", component)


def _check_unclaimed(d: Draft, seat: int, component: Component) -> None:
    if (claimant := owner(d.state, component.id)) not in (None, seat):
        raise d.unless(RuleKey.OWN_CHARACTERS, d.refuse(Reason.CLAIMED, "H1", component, claimant))


def _settle(
    d: Draft, seat: int, change: OutcomeChange, component: Component, fact: int | None = None
) -> None:
    complication = d.state.complication
    if complication and complication.winner:
        settled = (*complication.settled, Settled(seat, change, component.id, fact))
        d.set(complication=replace(complication, settled=settled))


def _check_not_reversing(
    d: Draft, seat: int, component: Component, change: OutcomeChange, text: str = ""
) -> None:
    if done := _reversed(d, seat, component, change, text):
        raise d.refuse(Reason.REVERSES_OUTCOME, "X12", component, done.seat)


def _reversed(
    d: Draft, seat: int, component: Component, change: OutcomeChange, text: str = ""
) -> Settled | None:
    """Such a change by an earlier narrator of this outcome."""
    for done in d.state.complication.settled if d.state.complication else ():
        if done.seat == seat or done.change is not change or done.component != component.id:
            continue
        if done.fact is None or same_words(d.state.facts[done.fact].text, text):
            return done
    return None
