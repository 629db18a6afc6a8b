"""Traits that point at another component, and keeping one out of a scene (P3 to P5)."""

from collections.abc import Iterator
from itertools import islice

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import Action, Purchase
from p2p_universalis.rules.area import Area, MenuView
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Thing, Who
from p2p_universalis.rules.limits import MAX_CAST, MAX_LABEL, MAX_LINKED
from p2p_universalis.rules.lookup import holder, label, link_text, templates_of
from p2p_universalis.rules.moves.components import add_trait, check_control
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.text import check_count, check_text
from p2p_universalis.rules.world import Component, FactKind

AREA = Area(since=2)


class AddLink(Purchase, frozen=True, tag="link"):
    """Buy a trait that ties a component to another: "sister of", "hates" (P5)."""

    component: int
    other: int
    text: str


@AREA.move(AddLink, "P5")
def _link(d: Draft, seat: int, action: AddLink) -> str:
    check_text(action.text, MAX_LABEL, "P5")
    component, other = d.component(action.component, "P5"), d.component(action.other, "P5")
    return _tie(d, seat, component, other, FactKind.LINK, action.text)


def _tie(
    d: Draft, seat: int, component: Component, other: Component, kind: FactKind, words: str = ""
) -> str:
    if component.id == other.id:
        raise d.refuse(Reason.LINK_TO_ITSELF, "P5", component)
    check_count(len(other.linked) + 1, MAX_LINKED, "P5")
    d.change(other, linked=(*other.linked, d.next_id))
    return add_trait(d, seat, component, kind, link_text(words, other), other.id, words=words)


# A menu with every pair would grow with the square of the world. These name each component with
# one possible partner, and the form asks for the real one.


def _links(view: MenuView) -> Iterator[Action]:
    partners = [each.id for each in islice(view.everything(), 2)]
    for each in view.everything():
        yield from islice((AddLink(each.id, id, BLANK) for id in partners if id != each.id), 1)


AREA.offer("link", "P5", Moment.BUYING, 112, _links)


class Own(Purchase, frozen=True, tag="own"):
    """Buy the trait that a component owns another, which then comes and goes with it (P5)."""

    component: int
    other: int


@AREA.move(Own, "P5")
def _own(d: Draft, seat: int, action: Own) -> str:
    component, owned = d.component(action.component, "P5"), d.component(action.other, "P5")
    for each in component, owned:
        _check_no_template(d, each)
        check_control(d, seat, each)
    if holder(d.state, owned):
        raise d.refuse(Reason.ALREADY_OWNED, "P5", owned)
    above = holder(d.state, component)
    while above:
        if above.id == owned.id:
            raise d.refuse(Reason.OWNS_ITS_OWNER, "P5", owned)
        above = holder(d.state, above)
    return _tie(d, seat, component, owned, FactKind.OWNS)


def _ownings(view: MenuView) -> Iterator[Action]:
    def changeable() -> Iterator[Component]:
        return (c for c in view.everything() if not c.is_template and c.id not in view.theirs)

    free = list(islice((c for c in changeable() if not holder(view.state, c)), 3))
    for each in changeable():
        yield from (Own(each.id, owned.id) for owned in reversed(free))


AREA.offer("own", "P5", Moment.BUYING, 114, _ownings)


class Member(Purchase, frozen=True, tag="member"):
    """Buy the trait that a component is a member of a template (P4)."""

    component: int
    other: int


@AREA.move(Member, "P4")
def _member(d: Draft, seat: int, action: Member) -> str:
    component, template = d.component(action.component, "P4"), d.component(action.other, "P4")
    _check_no_template(d, component)
    if not template.is_template:
        raise d.refuse(Reason.NOT_A_TEMPLATE, "P4", template)
    if template.eliminated:
        raise d.refuse(Reason.ELIMINATED, "C5", template)
    if template.id in templates_of(component):
        raise d.refuse(Reason.ALREADY_A_MEMBER, "P4", component)
    return _tie(d, seat, component, template, FactKind.MEMBER)


def _memberships(view: MenuView) -> Iterator[Action]:
    known = view.newest(view.state.components, view.state.templates)
    templates = [each.id for each in known if not each.eliminated]
    for each in view.everything() if templates else ():
        yield from islice((Member(each.id, t) for t in templates if t not in templates_of(each)), 1)


AREA.offer("member", "P4", Moment.BUYING, 185, _memberships)


class Bar(Purchase, frozen=True, tag="bar"):
    """Keep a component that is off stage out of this scene (P3)."""

    component: int


class Barred(Event, frozen=True):
    by: Who
    thing: Thing


@AREA.move(Bar, "P3")
def _bar(d: Draft, seat: int, action: Bar) -> str:
    component = d.component(action.component, "P3")
    _check_no_template(d, component)
    if component.controller is not None:
        raise d.refuse(Reason.ALREADY_ON_STAGE, "P3", component)
    if component.id in d.scene.barred:
        raise d.refuse(Reason.BARRED, "P3", component)
    check_count(len(d.scene.barred) + 1, MAX_CAST, "P3")
    d.set_scene(barred=(*d.scene.barred, component.id))
    d.emit(Barred(d.who(seat), d.thing(component)))
    d.charge(1, ev.Why.BAR, "P3")
    return label(d.state, component)


AREA.offer("bar", "P3", Moment.BUYING, 75, lambda view: (Bar(c.id) for c in view.off_stage()))


def _check_no_template(d: Draft, component: Component) -> None:
    if component.is_template:
        raise d.refuse(Reason.IS_A_TEMPLATE, "P2", component)
