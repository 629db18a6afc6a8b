"""Components, traits and facts (C1 to C10, P1, P2).

Like every handler of a `Telling`, each returns a few words that identify the statement.
"""

from msgspec.structs import replace

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.actions import Kind
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.house import RuleKey
from p2p_universalis.rules.limits import MAX_CAST, MAX_LABEL, MAX_LISTED, MAX_TEXT, MAX_TRAITS
from p2p_universalis.rules.lookup import importance, label, owner
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.text import check_count, check_list, check_text, same_words
from p2p_universalis.rules.world import Component, Deed, FactKind, Settled


def create(d: Draft, seat: int, action: do.Create) -> str:
    check_text(action.role, MAX_LABEL, "C1")
    on_stage = not (action.off_stage or action.template)
    _make(d, seat, action.kind, action.role, on_stage, is_template=action.template)
    return action.role


def instantiate(d: Draft, seat: int, action: do.Instantiate) -> str:
    template = d.component(action.template, "P2")
    if not template.is_template:
        raise d.refuse(Reason.NOT_A_TEMPLATE, "P2", template)
    if template.eliminated:
        raise d.refuse(Reason.ELIMINATED, "C5", template)
    role = action.role or template.role
    check_text(role, MAX_LABEL, "P2")
    _make(d, seat, template.kind, role, not action.off_stage, template=template)
    return role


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
    fact = d.new_fact(seat, FactKind.ROLE, role, (d.next_id,))
    parent = template.id if template else None
    made = Component(fact.id, kind, (fact,), is_template=is_template, template=parent)
    d.put_component(made.id, made)
    model = d.thing(template) if template else None
    d.emit(ev.Created(d.who(seat), d.thing(made), on_stage, is_template, model))
    if on_stage:
        bring_on(d, seat, made)
    d.charge(1, ev.Why.COMPONENT, "C1")


def enter(d: Draft, seat: int, action: do.Enter) -> str:
    component = d.component(action.component, "C7")
    if component.is_template:
        raise d.refuse(Reason.IS_A_TEMPLATE, "P2", component)
    if component.eliminated:
        raise d.refuse(Reason.ELIMINATED, "C5", component)
    if component.controller is not None:
        raise d.refuse(Reason.ALREADY_ON_STAGE, "C7", component)
    _check_unclaimed(d, seat, component)
    _check_not_reversing(d, seat, component, Deed.EXITED)
    bring_on(d, seat, component)
    if component.kind is not Kind.PLACE:
        d.emit(ev.Entered(d.who(seat), d.thing(component)))
    d.charge(1, ev.Why.ENTER, "C8" if component.kind is Kind.PLACE else "C7")
    return label(d.state, component)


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
            d.emit(ev.PlaceChanged(d.who(seat), d.thing(component), d.thing(old) if old else None))
    else:
        check_count(len(scene.cast) + 1, MAX_CAST, "C7")
        d.set_scene(cast=(*scene.cast, component.id))
    seen = component.appearances
    if seen[-1:] != (scene.number,):
        seen = (*seen, scene.number)
    d.change(component, controller=seat, appearances=seen)


def exit_stage(d: Draft, seat: int, action: do.Exit) -> str:
    component = on_stage(d, action.component, "C7")
    if component.kind is Kind.PLACE:
        raise d.refuse(Reason.PLACE_CANNOT_EXIT, "C8", component)
    _check_control(d, seat, component)
    _check_free_to_go(d, component)
    _take_off(d, component)
    _settle(d, seat, Deed.EXITED, component)
    d.emit(ev.Exited(d.who(seat), d.thing(component)))
    d.charge(1, ev.Why.EXIT, "C7")
    return label(d.state, component)


def _take_off(d: Draft, component: Component) -> Component:
    if d.scene.place == component.id:
        d.set_scene(place=None)
    else:
        d.set_scene(cast=tuple([each for each in d.scene.cast if each != component.id]))
    return d.change(component, controller=None)


def take(d: Draft, seat: int, action: do.Take) -> str:
    component = on_stage(d, action.component, "C10")
    if component.controller == seat:
        raise d.refuse(Reason.ALREADY_YOURS, "C10", component)
    if d.state.complication and component.id in d.state.complication.committed:
        raise d.refuse(Reason.COMMITTED, "X3", component)
    _check_unclaimed(d, seat, component)
    hand_over(d, seat, component, adjusted=False)
    if d.state.rules.takeover != 1:
        d.house_rule = RuleKey.TAKEOVER
    d.charge(d.state.rules.takeover, ev.Why.TAKEOVER, "C10")
    return label(d.state, component)


def hand_over(d: Draft, seat: int, component: Component, *, adjusted: bool) -> None:
    assert component.controller is not None
    d.change(component, controller=seat)
    d.emit(ev.ControlTaken(d.who(seat), d.thing(component), d.who(component.controller), adjusted))


def name(d: Draft, seat: int, action: do.Name) -> str:
    return _add_trait(d, seat, action.component, FactKind.NAME, action.text)


def add_trait(d: Draft, seat: int, action: do.AddTrait) -> str:
    kind = FactKind.FLAW if action.harmful else FactKind.TRAIT
    return _add_trait(d, seat, action.component, kind, action.text)


def _add_trait(d: Draft, seat: int, reference: int, kind: FactKind, text: str) -> str:
    check_text(text, MAX_LABEL, "C2")
    component = d.component(reference, "C2")
    _check_control(d, seat, component)
    if kind is FactKind.NAME and component.name is not None:
        raise d.refuse(Reason.ALREADY_NAMED, "C2", component)
    check_count(len(component.traits) + 1, MAX_TRAITS, "C2")
    _check_not_reversing(d, seat, component, Deed.REMOVED, text)
    thing = d.thing(component)
    fact = d.new_fact(seat, kind, text, (component.id,))
    traits = d.change(component, traits=(*component.traits, fact)).traits
    _settle(d, seat, Deed.ADDED, component, fact.id)
    times = sum([each.text == text and each.kind is kind for each in traits])
    d.emit(ev.TraitAdded(d.who(seat), thing, fact.id, kind, text, times))
    d.charge(1, ev.Why.TRAIT, "C2")
    return f"{thing.label}: {text}"


def remove_trait(d: Draft, seat: int, action: do.RemoveTrait) -> str:
    component = d.component(action.component, "C2")
    _check_control(d, seat, component)
    trait = next((each for each in component.traits if each.id == action.trait), None)
    if trait is None:
        raise d.refuse(Reason.NO_SUCH_TRAIT, "C2", component)
    if trait.kind is FactKind.ROLE:
        raise d.refuse(Reason.ROLE_IS_PERMANENT, "C2", component)
    # By text: removing an older copy of a repeated trait would reverse it just as well.
    _check_not_reversing(d, seat, component, Deed.ADDED, trait.text)
    thing = d.thing(component)
    d.put_fact(trait.id, replace(trait, removed=d.move))
    d.change(component, traits=tuple([each for each in component.traits if each.id != trait.id]))
    _settle(d, seat, Deed.REMOVED, component, trait.id)
    d.emit(ev.TraitRemoved(d.who(seat), thing, trait.id, trait.kind, trait.text))
    d.charge(1, ev.Why.TRAIT, "C2")
    return f"{thing.label}: {trait.text}"


def add_event(d: Draft, seat: int, action: do.AddEvent) -> str:
    check_list(action.about, MAX_LISTED, "C3", optional=True)
    about = [d.component(reference, "C3") for reference in action.about]
    for component in about:
        _check_control(d, seat, component)
    _state_fact(d, seat, FactKind.EVENT, action.text, about, "C3")
    d.charge(1, ev.Why.FACT, "C3")
    return action.text


def add_fact(d: Draft, seat: int, action: do.AddFact) -> str:
    _state_fact(d, seat, FactKind.WORLD, action.text, [], "C3")
    d.charge(1, ev.Why.FACT, "C3")
    return action.text


def _state_fact(
    d: Draft, seat: int, kind: FactKind, text: str, about: list[Component], rule: str
) -> None:
    check_text(text, MAX_TEXT, rule)
    fact = d.new_fact(seat, kind, text, tuple([each.id for each in about]))
    d.emit(ev.FactAdded(d.who(seat), fact.id, kind, text, tuple([d.thing(each) for each in about])))


def eliminate(d: Draft, seat: int, action: do.Eliminate) -> str:
    component = d.component(action.component, "C5")
    if component.eliminated:
        raise d.refuse(Reason.ELIMINATED, "C5", component)
    _check_control(d, seat, component)
    _check_free_to_go(d, component)
    _check_not_reversing(d, seat, component, Deed.RESTORED)
    price = _price(d, component)
    thing = d.thing(component)
    if len(action.facts) > price:
        raise Refused(Reason.TOO_MANY_FACTS, "C5", text=thing.label, limit=price)
    check_count(len(action.facts), MAX_LISTED, "C5")
    if component.controller is not None:
        component = _take_off(d, component)
    d.change(component, eliminated=True)
    _settle(d, seat, Deed.ELIMINATED, component)
    d.emit(ev.Eliminated(d.who(seat), thing, price))
    for text in action.facts:
        _state_fact(d, seat, FactKind.DEPARTURE, text, [component], "C5")
    d.charge(price, ev.Why.ELIMINATE, "C5")
    return thing.label


def restore(d: Draft, seat: int, action: do.Restore) -> str:
    component = d.component(action.component, "C6")
    if not component.eliminated:
        raise d.refuse(Reason.NOT_ELIMINATED, "C6", component)
    _check_not_reversing(d, seat, component, Deed.ELIMINATED)
    price = _price(d, component)
    d.change(component, eliminated=False)
    _settle(d, seat, Deed.RESTORED, component)
    d.emit(ev.Restored(d.who(seat), d.thing(component), price))
    d.charge(price, ev.Why.RESTORE, "C6")
    return label(d.state, component)


def _price(d: Draft, component: Component) -> int:
    price = importance(d.state, component)
    if price != len(component.traits):
        d.house_rule = RuleKey.HARMFUL_TRAITS
    return price


def claim(d: Draft, seat: int, action: do.Claim) -> str:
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
    d.emit(ev.Claimed(d.who(seat), d.thing(component)))
    return label(d.state, component)


def on_stage(d: Draft, reference: int, rule: str) -> Component:
    component = d.component(reference, rule)
    if component.controller is None:
        raise d.refuse(Reason.NOT_ON_STAGE, rule, component)
    return component


def _check_control(d: Draft, seat: int, component: Component) -> None:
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
        raise d.refuse(Reason.CLAIMED, "H1", component, claimant)


def _settle(d: Draft, seat: int, deed: Deed, component: Component, fact: int | None = None) -> None:
    complication = d.state.complication
    if complication and complication.winner:
        settled = (*complication.settled, Settled(seat, deed, component.id, fact))
        d.set(complication=replace(complication, settled=settled))


def _check_not_reversing(
    d: Draft, seat: int, component: Component, deed: Deed, text: str = ""
) -> None:
    for done in d.state.complication.settled if d.state.complication else ():
        if done.seat == seat or done.deed is not deed or done.component != component.id:
            continue
        if done.fact is None or same_words(d.state.facts[done.fact].text, text):
            raise d.refuse(Reason.REVERSES_OUTCOME, "X12", component, done.seat)
