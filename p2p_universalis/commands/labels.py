"""The labels, questions and fields that the forms of several areas share."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.commands import cards
from p2p_universalis.commands.questions import Asked, Label, Question, StepOption, Writing
from p2p_universalis.commands.reader import Reader
from p2p_universalis.rules import Component, FactKind, State
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.moves.links import links_to
from p2p_universalis.words.terms import fact_kind_name, kind_name


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def name_of(state: State, component: int) -> str:
    return shown_label(state, state.components[component])


def shown_label(state: State, component: Component) -> str:
    return component.name or shown_role(state, component)


def shown_role(state: State, component: Component) -> str:
    """A template is not counted among its instances, though in commands it is the first."""
    alike = rules.by_role(state, component.role)
    if len(alike) == 1 or not any(id in state.templates for id in alike):
        return rules.role_label(state, component)
    before = sum(id < component.id and id not in state.templates for id in alike)
    numbered = before and not component.is_template
    return f"{component.role} ({before + 1})" if numbered else component.role


def heading_of(state: State, component: Component) -> str:
    return ", ".join(filter(None, (component.name, shown_role(state, component))))


def special_notes(state: State, component: Component) -> list[str]:
    """What is special about it now."""
    notes = []
    if component.is_template:
        notes.append(pgettext("stage", "template"))
    if component.eliminated:
        notes.append(pgettext("stage", "eliminated"))
    if state.scene and not state.scene.ended and component.id in state.scene.barred:
        notes.append(pgettext("stage", "barred"))
    if state.complication and component.id in state.complication.committed:
        notes.append(pgettext("stage", "committed"))
    if (owner := rules.owner(state, component.id)) is not None:
        notes.append(_("claimed by {name}").format(name=state.players[owner].name))
    return notes


def counted_traits(state: State, component: Component) -> Counter[tuple[str, FactKind]]:
    """All but its role and its name, and then the links that point at it."""
    own = Counter(
        (fact_text(trait), trait.kind)
        for trait in rules.drawable_traits(state, component)
        if trait.kind not in (FactKind.ROLE, FactKind.NAME)
    )
    return own + Counter((text, FactKind.LINK) for text in links_to(state, component))


def _summary(state: State, component: Component) -> Label:
    """`Anna, ranger`, then what is special about it now, then its traits."""
    notes = [kind_name(component.kind), *special_notes(state, component)]
    traits = [
        "−" * (kind is FactKind.FLAW) + text + (f" ×{times}" if times > 1 else "")
        for (text, kind), times in counted_traits(state, component).items()
    ]
    return Label(
        heading_of(state, component), " · ".join([", ".join(notes), *traits]), component.id
    )


def components(state: State, wanted: Callable[[Component], bool]) -> list[StepOption[int]]:
    """The stage first, then the newest first."""
    ids = dict.fromkeys((*state.stage, *sorted(state.components, reverse=True)))
    found = filter(wanted, (state.components[id] for id in ids))
    return [StepOption(heading_of(state, each), each.id, component=each.id) for each in found]


def fact_label(state: State, fact: rules.Fact) -> Label:
    about = (name_of(state, each) for each in fact.about if each in state.components)
    return Label(fact_text(fact), ", ".join((fact_kind_name(fact.kind), *about)))


def which_component(text: str, id_of: Callable[[Any], int]) -> Question:
    def label(asked: Asked, action: Any) -> Label:
        return _summary(asked.state, asked.state.components[id_of(action)])

    return Question(text, id_of, label)


def which_player(text: str, seat_of: Callable[[Any], int | None]) -> Question:
    def label(asked: Asked, action: Any) -> str:
        seat = seat_of(action)
        return asked.state.players[asked.seat if seat is None else seat].name

    return Question(text, seat_of, label)


def _fact(asked: Asked, action: Any) -> Label:
    return fact_label(asked.state, asked.state.facts[action.fact])


def _trait(asked: Asked, action: Any) -> str:
    return f"{name_of(asked.state, action.component)}: {fact_text(asked.state.facts[action.trait])}"


COMPONENT = which_component(N_("Which component?"), lambda action: action.component)
PLAYER = which_player(N_("Which player?"), lambda action: action.seat)
FACT = Question(N_("Which fact?"), lambda action: action.fact, _fact)
TRAIT = Question(N_("Which trait?"), lambda action: (action.component, action.trait), _trait)
EFFECT = N_("What does it do?")


def text(label: str) -> Callable[[Asked, Any], list[Writing]]:
    """The one field `text`. Its label is untranslated."""
    return lambda asked, action: [Writing("text", _(label))]


def repeated(asked: Asked, action: Any, answers: dict[str, Any]) -> rules.Action:
    """`strong x3` means in a form what it means in a command."""
    words, copies = cards.counted(answers["text"])
    return cards.repeated(asked.state, replace(action, **answers | {"text": words}), copies)


def trait_list(asked: Asked, action: rules.AddTrait, answers: dict[str, Any]) -> rules.Action:
    """`quick, strong x2, -lame` is as many traits in a form as on a card."""
    items = [
        replace(each, harmful=True) if action.harmful and isinstance(each, rules.AddTrait) else each
        for each in cards.read_items(answers["text"])
    ]
    return cards.card(
        Reader(asked.state, asked.seat), action.component, items or [replace(action, text="")]
    )


def why(asked: Asked, action: Any) -> list[Writing]:
    return [Writing("why", _("Why? (optional)"), optional=True)]


def role(asked: Asked, action: rules.Create) -> list[Writing]:
    if action.kind is rules.Kind.PLACE:
        return [Writing("role", _("What place is it?"), _("such as: a lighthouse"))]
    if action.kind is rules.Kind.PROP:
        return [Writing("role", _("What thing is it?"), _("such as: a rusty key"))]
    return [Writing("role", _("Who is it? A role, not a name yet"), _("such as: a smuggler"))]


def up_to(asked: Asked) -> str:
    return _("How many? Up to {most}").format(most=asked.offer.most or 0)
