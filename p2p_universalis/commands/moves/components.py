"""Commands and forms for components, traits and facts."""

import re
from functools import partial

from p2p_universalis import rules
from p2p_universalis.commands import keywords, labels, references, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.labels import capital
from p2p_universalis.commands.namer import Namer, escape
from p2p_universalis.commands.questions import (
    Asked,
    Field,
    FormPlan,
    Picking,
    Question,
    Writing,
)
from p2p_universalis.commands.reader import Reader, word
from p2p_universalis.commands.slots import About, AboutTrait, Maybe, Pair, Shape, Stop, Value, Words
from p2p_universalis.rules import (
    Action,
    Kind,
    OfferKind,
)
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.terms import kind_name

_TEMPLATES = suggest.components(lambda each: each.is_template)
_WAITING = suggest.components(
    lambda each: each.controller is None and not each.eliminated and not each.is_template
)
_LIVING = suggest.components(lambda each: not each.eliminated)
_ELIMINATED = suggest.components(lambda each: each.eliminated)

_ROLE = slots.text("role", "ROLE")
_NEW = Words(slots.keyword("kind", Kind), _ROLE)
_INSTANCE = Maybe(
    slots.component("template", _TEMPLATES), ":", slots.text("role", "ROLE", optional=True)
)
_OFF_STAGE = Shape(
    "character|place|prop|instance ROLE",
    (Stop("", suggest.words(*Kind, "instance"), " "), *_INSTANCE.stops("instance")),
)


def _read_off_stage(reader: Reader, text: str) -> Action:
    head, rest = word(text)
    match keywords.keyword(head, (*Kind, "instance", "template")):
        case "instance":
            return rules.Instantiate(**_INSTANCE.read(reader, rest), off_stage=True)
        case "template":
            return rules.Create(**_NEW.read(reader, rest), off_stage=True, template=True)
    return rules.Create(**_NEW.read(reader, text), off_stage=True)


def _write_off_stage(namer: Namer, action: object) -> str | None:
    match action:
        case rules.Instantiate(off_stage=True):
            return f"{keywords.shown('instance')} {_INSTANCE.write(namer, action)}"
        case rules.Create(off_stage=True, template=True):
            return f"{keywords.shown('template')} {_NEW.write(namer, action)}"
        case rules.Create(off_stage=True):
            return _NEW.write(namer, action)
    return None


def _read_removed(reader: Reader, text: str) -> int:
    assert reader.holder
    complication = reader.state.complication
    settled = {each.fact for each in complication.settled} if complication else set()
    # Of equal traits (P1) the latest goes, unless the outcome has settled it (X12).
    traits = sorted(reader.holder.traits, key=lambda trait: (trait.id in settled, -trait.id))
    return references.trait(text, traits).id


def _read_departure(reader: Reader, text: str) -> tuple[str, ...]:
    pieces = re.findall(r"(?:\\[\\;]|[^;])+", text)
    return tuple(filter(None, (re.sub(r"\\([\\;])", r"\1", each).strip() for each in pieces)))


def _write_departure(namer: Namer, facts: tuple[str, ...]) -> str:
    return "; ".join(escape(fact, ";") for fact in facts)


_REMOVED = Value(
    "trait",
    "TRAIT",
    _read_removed,
    Namer.fact,
    suggest.traits(lambda state, holder: holder.traits[1:]),
)
_DEPARTURE = Value("facts", "FACT; FACT…", _read_departure, _write_departure)


def _own_role(asked: Asked, action: rules.Instantiate) -> list[Field]:
    role = asked.state.components[action.template].role
    return [Writing("role", _("Its own role (optional)"), role, optional=True)]


def _trait(asked: Asked, action: rules.AddTrait) -> list[Field]:
    example = _("such as: afraid of water") if action.harmful else _("such as: quick")
    return [Writing("text", pgettext("form", "The trait"), example)]


def _event(asked: Asked, action: rules.AddEvent) -> list[Field]:
    known = partial(labels.components, asked.state, lambda each: not each.is_template)
    about = Picking("about", _("Whom it concerns"), known, (), True, _("nobody in particular"))
    return [Writing("text", _("What happens?")), about]


def _departure(asked: Asked, action: rules.Eliminate) -> list[Field]:
    def facts(text: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, text.split(";"))))

    label = _("Facts about the departure, one for each coin, with ; between (optional)")
    return [Writing("facts", label, optional=True, read=facts)]


_KIND = Question(
    N_("Of what kind?"),
    lambda action: action.kind,
    lambda asked, action: capital(kind_name(action.kind)),
)
_TEMPLATE = labels.which_component(N_("Of which template?"), lambda action: action.template)


# fmt: off
_COMMANDS = (
    Command("character", "персонаж", "C1", N_("Create a character on stage."),
            rules.Create, _ROLE, {"kind": Kind.CHARACTER}),
    Command("prop", "реквизит", "C1", N_("Create a prop on stage."),
            rules.Create, _ROLE, {"kind": Kind.PROP}),
    Command("new", "создать", "C1", N_("Create a component, even if another has this role."),
            rules.Create, _NEW),
    Command("offstage", "закулисье", "C1", N_("Create a component and keep it off stage."),
            rules.Create, _OFF_STAGE, reader=_read_off_stage, writer=_write_off_stage),
    Command("template", "шаблон", "P2",
            N_("Create a template, whose traits all its instances share."),
            rules.Create, _NEW, {"template": True}),
    Command("instance", "экземпляр", "P2", N_("Create an instance of a template."),
            rules.Instantiate, _INSTANCE),
    Command("enter", "ввести", "C7", N_("Bring a known component on stage."),
            rules.Enter, slots.component("component", _WAITING)),
    Command("exit", "вывести", "C7", N_("Take a component of yours off stage."),
            rules.Exit, slots.component("component", suggest.STAGED)),
    Command("take", "взять", "C10", N_("Take control of a component, even out of turn."),
            rules.Take, slots.component("component", suggest.STAGED)),
    Command("name", "имя", "C2", N_("Give a component a name."),
            rules.Name, About(suggest.ANY, slots.text("text", "NAME"))),
    Command("trait", "качество", "C2", N_("Add a trait, or buy the same one again."),
            rules.AddTrait, About(suggest.ANY, slots.text())),
    Command("flaw", "изъян", "C2", N_("Add a harmful trait."),
            rules.AddTrait, About(suggest.ANY, slots.text()),
            {"harmful": True}, synonyms=("вредное",)),
    Command("untrait", "снять", "C2", N_("Remove a trait or the name."),
            rules.RemoveTrait, AboutTrait(suggest.ANY, _REMOVED)),
    Command("event", "событие", "C3", N_("Make something happen, as a fact."),
            rules.AddEvent, slots.text()),
    Command("about", "касается", "C3", N_("Buy an event that concerns these components."),
            rules.AddEvent,
            Pair(slots.components("about", "X[, Y…]", suggest.ANY), ":", slots.text())),
    Command("fact", "факт", "C3", N_("State a lasting fact about the world."),
            rules.AddFact, slots.text()),
    Command("eliminate", "убрать", "C5",
            N_("Put a component out of the story, paying its importance."),
            rules.Eliminate, Maybe(slots.component("component", _LIVING), ":", _DEPARTURE)),
    Command("restore", "вернуть", "C6",
            N_("Bring an eliminated component back, paying its importance."),
            rules.Restore, slots.component("component", _ELIMINATED)),
)

_FORMS: dict[str, FormPlan] = {
    OfferKind.CHARACTER: FormPlan(fields=labels.role),
    OfferKind.PROP: FormPlan(fields=labels.role),
    OfferKind.OFF_STAGE: FormPlan((_KIND,), labels.role),
    OfferKind.TEMPLATE: FormPlan((_KIND,), labels.role),
    OfferKind.INSTANCE: FormPlan((_TEMPLATE,), _own_role),
    OfferKind.ENTER: FormPlan((labels.COMPONENT,)),
    OfferKind.EXIT: FormPlan((labels.COMPONENT,)),
    OfferKind.TAKE: FormPlan((labels.COMPONENT,)),
    OfferKind.NAME: FormPlan(
        (labels.COMPONENT,), lambda asked, action: [Writing("text", pgettext("form", "The name"))]),
    OfferKind.TRAIT: FormPlan((labels.COMPONENT,), _trait),
    OfferKind.FLAW: FormPlan((labels.COMPONENT,), _trait),
    OfferKind.UNTRAIT: FormPlan((labels.TRAIT,)),
    OfferKind.EVENT: FormPlan(fields=_event),
    OfferKind.FACT: FormPlan(
        fields=lambda asked, action: [Writing("text", _("What is true of this world?"))]),
    OfferKind.ELIMINATE: FormPlan((labels.COMPONENT,), _departure),
    OfferKind.RESTORE: FormPlan((labels.COMPONENT,)),
}
# fmt: on

SECTION = Section("Components and facts", _COMMANDS, _FORMS)
