"""Components as cards: on the stage, in lists, and one in full."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice, takewhile

from msgspec import Struct
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.commands.labels import capital, name_of, shown_role, special_notes
from p2p_universalis.present.intents import Begin, Destination, Open
from p2p_universalis.present.offers import price_tag
from p2p_universalis.present.parts import Article, Control, Menu, Paragraph
from p2p_universalis.present.text import Text, listing, muted, strong, text, unstyled
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import BLANK, Component, FactKind, State
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Role, one_line
from p2p_universalis.words.offers import offer_help, offer_name
from p2p_universalis.words.terms import kind_name, when_name

_ONE_A_LINE = 8
_ALIKE_LISTED = 5


class Card(Struct, frozen=True):
    id: int
    kind: rules.Kind
    heading: Text
    notes: list[str]  # whatever is special about it now
    traits: list[Text]  # its own, without the role, the name and what follows
    inherited: list[Text]  # from its templates
    links: list[Text]  # to others, and from them
    belongings: list[Text]  # what it owns, and whose it is
    importance: int
    controller: str
    seat: int | None  # of the controller
    mine: bool

    @property
    def everything(self) -> list[Text]:
        return [*self.traits, *self.inherited, *self.links, *self.belongings]


class Stage(Struct, frozen=True):
    title: str
    cards: list[Card]
    empty: str  # what to say if there are none
    touched: int | None  # the card that shortcuts act on


@for_viewer
def stage(viewer: Viewer) -> Stage | None:
    """None between scenes."""
    state, scene = viewer.state, viewer.state.scene
    if scene is None or scene.ended:
        return None
    staged, last = [state.components[id] for id in state.stage], touched(viewer)

    def make() -> Stage:
        title = unstyled(listing(pgettext("pane", "Stage"), time_of(scene)))
        shown = (each for each in staged if each.id == last or not _is_carried(state, each))
        cards = [card(state, each, viewer.seat) for each in shown]
        return Stage(title, cards, _("The stage is empty."), last)

    related = [state.components[id] for each in staged for id in rules.templates_of(each)]
    related += [state.components[state.facts[id].about[0]] for c in staged for id in c.linked]
    committed = state.complication.committed if state.complication else ()
    depends_on = scene, staged, related, committed, state.claims, state.rules, last
    return viewer.kept("stage", depends_on, make)


def _is_carried(state: State, component: Component) -> bool:
    """A belonging with nothing written on it needs no card beside its owner's, which names it."""
    owner = rules.holder(state, component)
    bare = len(component.traits) == len(component.linked) == 1
    return bare and owner is not None and owner.controller == component.controller


def touched(viewer: Viewer) -> int | None:
    """The card that the viewer last wrote on, brought on or pointed at."""
    state = viewer.state
    pointed, since = viewer.pointed.get(viewer.seat, (0, -1))
    for statement in takewhile(lambda each: each.move > since, reversed(state.statements)):
        if statement.seat == viewer.seat and (id := _subject(statement)) and id in state.stage:
            viewer.pointed[viewer.seat] = id, statement.move  # A roll forgets the statements.
            return id
    if pointed in state.stage:
        return pointed
    mine = [id for id in state.stage if state.components[id].controller == viewer.seat]
    people = [id for id in mine if state.components[id].kind is rules.Kind.CHARACTER]
    return next(reversed(people or mine or state.stage), None)


def _subject(statement: rules.Statement) -> int | None:
    action = statement.action
    purchases = (
        [p.purchase for p in action.parts] if isinstance(action, rules.Sentence) else [action]
    )
    made = iter(sorted(id for id, before in statement.before.components if before is None))
    ids: dict[int, int | None] = {}
    subject = None
    for index, purchase in enumerate(purchases):
        if isinstance(purchase, rules.Create | rules.Instantiate):
            subject = ids[rules.made_by(index)] = next(made, None)
        elif not isinstance(purchase, rules.Draw) and (id := getattr(purchase, "component", 0)):
            subject = ids.get(id, id)
    return subject


def known_as(state: State, words: str) -> list[Component]:
    """Those with this name or role that could be on stage, the newest first."""
    ids = dict.fromkeys((*rules.by_name(state, words), *reversed(rules.by_role(state, words))))
    found = (state.components[id] for id in ids)
    return list(islice((c for c in found if not c.is_template and not c.eliminated), _ALIKE_LISTED))


def time_of(scene: rules.Scene) -> str:
    return scene.time or (when_name(scene.when) if scene.when else "")


def trait_text(trait: str, kind: rules.FactKind) -> Text:
    """A minus marks a harmful one."""
    return text(f"−{trait}", Role.BAD) if kind is rules.FactKind.FLAW else text(trait)


def card(state: State, component: Component, me: int | None = None) -> Card:
    role, seat = shown_role(state, component), component.controller
    heading = strong(component.name) + text(f", {role}") if component.name else strong(role)
    own = [trait for trait in component.traits[1:] if trait.kind is not FactKind.NAME]
    inherited = rules.drawable_traits(state, component)[len(component.traits) :]
    linked = (fact_text(each) for each in own if each.kind is FactKind.LINK)
    # A language that declines names has an arrow inside the link already.
    links = [muted("→ " * ("→" not in words)) + text(words) for words in linked]
    owned = [muted("+ ") + text(fact_text(each)) for each in own if each.kind is FactKind.OWNS]
    for each in (state.facts[id] for id in component.linked):
        other = one_line(name_of(state, each.about[0]))
        if each.kind is FactKind.LINK:
            links.append(muted(f"← {other}: {one_line(each.words)}"))
        elif each.kind is FactKind.OWNS:
            owned.append(muted(_("belongs to {name}").format(name=other)))
    return Card(
        component.id,
        component.kind,
        heading,
        special_notes(state, component),
        _counted(each for each in own if each.kind not in (FactKind.LINK, FactKind.OWNS)),
        _counted(each for each in inherited if each.kind is not FactKind.NAME),
        links,
        owned,
        rules.importance(state, component),
        "" if seat is None else state.players[seat].name,
        seat,
        seat is not None and seat == me,
    )


def _counted(traits: Iterable[rules.Fact]) -> list[Text]:
    counts = Counter((fact_text(each), each.kind) for each in traits)
    return [trait_text(*trait) + muted(f" ×{n}" if n > 1 else "") for trait, n in counts.items()]


def summary(state: State, id: int) -> Text:
    """One line for a list that is searched."""
    shown = card(state, state.components[id])
    notes = ", ".join([kind_name(shown.kind), *shown.notes])
    return listing(shown.heading, muted(notes), *shown.everything)


def not_yours(state: State, id: int) -> str:
    seat = state.components[id].controller
    return _("{name} controls {component}, so you cannot simply change it.").format(
        name="" if seat is None else state.players[seat].name, component=name_of(state, id)
    )


@for_viewer
def all_components(viewer: Viewer) -> Menu:
    state = viewer.state
    ids = dict.fromkeys((*state.stage, *sorted(state.components, reverse=True)))
    entries = [Control(summary(state, id), Open(Destination.COMPONENT, id)) for id in ids]
    return Menu(_("Components and their cards"), entries)


@for_viewer
def in_full(viewer: Viewer, id: int) -> Article | None:
    """All that is known of a component, and all that can be done with it now."""
    state = viewer.state
    if (component := state.components.get(id)) is None:
        return None
    shown = card(state, component, viewer.seat)
    notes = [kind_name(shown.kind), *shown.notes]
    notes.append(_("importance {number}").format(number=rules.importance(state, component)))
    if shown.controller:
        notes.append(_("controlled by {name}").format(name=shown.controller))
    texts = [muted(capital(" · ".join(notes)))]
    if not may_write(viewer, id):
        texts.append(muted(not_yours(state, id)))
    traits = [muted("• ") + trait for trait in shown.everything]
    texts += traits if len(traits) <= _ONE_A_LINE else [listing(*traits, by="  ")]
    for secret in () if viewer.shared else viewer.view.own_secrets(component):
        texts.append(muted(_("Your secret, which only you see: {text}").format(text=secret)))
    write = Control(text(_("Write on the card")), Open(Destination.CARD, id), primary=True)
    controls = [write] * (may_write(viewer, id) and K.TRAIT in viewer.offers)
    controls += _controls(viewer, component)
    return Article(unstyled(shown.heading), [*map(Paragraph, texts)], controls)


def may_write(viewer: Viewer, id: int) -> bool:
    """Whether control is no obstacle. An outcome may act on any committed component (X12)."""
    state, seat = viewer.state, viewer.seat
    committed = state.complication.committed if state.complication else ()
    in_outcome = seat in state.outcome and id in committed
    return in_outcome or state.components[id].controller in (None, seat)


def contests(viewer: Viewer, id: int) -> list[Control]:
    """What a player can do about a component that another controls (C9)."""
    attempts: dict[K, rules.Action] = {
        K.TAKE: rules.Take(id),
        K.CONFLICT: rules.Conflict((id,)),
        K.OBSTACLE: rules.Obstacle((id,), 1),
    }
    return _allowed(viewer, id, attempts)


def ways_past(viewer: Viewer, action: rules.Action) -> list[Control]:
    """The same, if the action is refused because it touches another's component."""
    why = viewer.view.quote(action)
    if not isinstance(why, rules.Refusal) or why.reason is not rules.Reason.NOT_YOURS:
        return []
    at_fault: object = action
    if isinstance(action, rules.Sentence) and why.part is not None:
        at_fault = action.parts[why.part].purchase
    for id in getattr(at_fault, "about", None) or (getattr(at_fault, "component", 0),):
        if id in viewer.state.components and (ways := contests(viewer, id)):
            return ways
    return []


def _controls(viewer: Viewer, component: Component) -> list[Control]:
    id = component.id
    attempts: dict[K, rules.Action] = {
        K.KNOWN_PLACE if component.kind is rules.Kind.PLACE else K.ENTER: rules.Enter(id),
        K.TRAIT: rules.AddTrait(id, BLANK),
        K.NAME: rules.Name(id, BLANK),
        K.FLAW: rules.AddTrait(id, BLANK, harmful=True),
        K.DIALOGUE: rules.Dialogue(id, BLANK),
        K.UNTRAIT: rules.RemoveTrait(id, component.traits[-1].id),
        K.EXIT: rules.Exit(id),
        K.ELIMINATE: rules.Eliminate(id),
        K.RESTORE: rules.Restore(id),
        K.CLAIM: rules.Claim(id),
        K.SECRET: rules.Secret(id, BLANK),
        K.UNVEIL: rules.Unveil(id),
        K.BAR: rules.Bar(id),
    }
    for kind in filter(viewer.offers.__contains__, (K.LINK, K.OWN, K.MEMBER)):
        # These need a partner: one of those that the offer begins with will do.
        tried = (replace(c.action, component=id) for c in islice(viewer.offers[kind].choices(), 4))
        if action := next((each for each in tried if viewer.price(each) is not None), None):
            attempts[kind] = action
    for choice in viewer.offers[K.DRAW].choices() if K.DRAW in viewer.offers else ():
        if isinstance(choice.action, rules.Draw) and choice.action.component == id:
            attempts = {K.DRAW: choice.action} | attempts
    return contests(viewer, id) + _allowed(viewer, id, attempts)


def _allowed(viewer: Viewer, id: int, attempts: dict[K, rules.Action]) -> list[Control]:
    return [
        Control(text(offer_name(kind)), Begin(kind, id), price_tag(cost), offer_help(kind))
        for kind, action in attempts.items()
        if kind in viewer.offers and (cost := viewer.price(action)) is not None
    ]
