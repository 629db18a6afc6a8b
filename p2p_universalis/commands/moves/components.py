"""Commands and forms for components, traits and facts."""

import re
from functools import partial

from p2p_universalis import rules
from p2p_universalis.commands import keywords, labels, references, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.labels import capital
from p2p_universalis.commands.namer import Namer, escape
from p2p_universalis.commands.questions import Asked, Field, FormPlan, Picking, Question, Writing
from p2p_universalis.commands.reader import Reader, word
from p2p_universalis.commands.slots import About, AboutTrait, Maybe, Pair, Shape, Stop, Value, Words
from p2p_universalis.rules import Action, Kind, OfferKind
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.terms import kind_name

_WAITING = suggest.components(
    lambda each: each.controller is None and not each.eliminated and not each.is_template
)
_LIVING = suggest.components(lambda each: not each.eliminated)
_ELIMINATED = suggest.components(lambda each: each.eliminated)

_ROLE = slots.text("role", "ROLE")
_NEW = Words(slots.keyword("kind", Kind), _ROLE)
_INSTANCE = Maybe(slots.template("template"), ":", slots.text("role", "ROLE", optional=True))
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


def _name(asked: Asked, action: rules.Name) -> list[Field]:
    return [Writing("text", pgettext("form", "The name"))]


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
_TRAIT_FORM = FormPlan((labels.COMPONENT,), _trait, make=labels.trait_list)
_TEMPLATE = labels.which_component(N_("Of which template?"), lambda action: action.template)


# fmt: off
_COMMANDS = (
    Command("character", "персонаж", "C1", OfferKind.CHARACTER, rules.Create, _ROLE,
            {"kind": Kind.CHARACTER}, form=FormPlan(fields=labels.role)),
    Command("prop", "реквизит", "C1", OfferKind.PROP, rules.Create, _ROLE, {"kind": Kind.PROP},
            form=FormPlan(fields=labels.role)),
    Command("new", "создать", "C1", N_("Create a component, even if another has this role."),
            rules.Create, _NEW),
    Command("offstage", "закулисье", "C1", OfferKind.OFF_STAGE, rules.Create, _OFF_STAGE,
            reader=_read_off_stage, writer=_write_off_stage, form=FormPlan((_KIND,), labels.role)),
    Command("template", "шаблон", "P2", OfferKind.TEMPLATE, rules.Create, _NEW, {"template": True},
            form=FormPlan((_KIND,), labels.role)),
    Command("instance", "экземпляр", "P2", OfferKind.INSTANCE, rules.Instantiate, _INSTANCE,
            form=FormPlan((_TEMPLATE,), _own_role)),
    Command("enter", "ввести", "C7", OfferKind.ENTER, rules.Enter,
            slots.component("component", _WAITING), form=FormPlan((labels.COMPONENT,))),
    Command("exit", "вывести", "C7", OfferKind.EXIT, rules.Exit,
            slots.component("component", suggest.STAGED), form=FormPlan((labels.COMPONENT,))),
    Command("take", "взять", "C10", OfferKind.TAKE, rules.Take,
            slots.component("component", suggest.STAGED), form=FormPlan((labels.COMPONENT,))),
    Command("name", "имя", "C2", OfferKind.NAME, rules.Name,
            slots.AboutIndividual(suggest.ANY, slots.text("text", "NAME")),
            form=FormPlan((labels.COMPONENT,), _name)),
    Command("trait", "качество", "C2", OfferKind.TRAIT, rules.AddTrait,
            About(suggest.ANY, slots.text()), repeats=True, form=_TRAIT_FORM),
    Command("flaw", "изъян", "C2", OfferKind.FLAW, rules.AddTrait, About(suggest.ANY, slots.text()),
            {"harmful": True}, synonyms=("вредное",), repeats=True, form=_TRAIT_FORM),
    Command("untrait", "снять", "C2", OfferKind.UNTRAIT, rules.RemoveTrait,
            AboutTrait(suggest.ANY, _REMOVED), repeats=True, form=FormPlan((labels.TRAIT,))),
    Command("event", "событие", "C3", OfferKind.EVENT, rules.AddEvent, slots.text(),
            form=FormPlan(fields=_event)),
    Command("about", "касается", "C3", N_("Buy an event that concerns these components."),
            rules.AddEvent,
            Pair(slots.components("about", "X[, Y…]", suggest.ANY), ":", slots.text())),
    Command("fact", "факт", "C3", OfferKind.FACT, rules.AddFact, slots.text(),
            form=FormPlan(fields=labels.text(N_("What is true of this world?")))),
    Command("eliminate", "убрать", "C5", OfferKind.ELIMINATE, rules.Eliminate,
            Maybe(slots.component("component", _LIVING), ":", _DEPARTURE),
            form=FormPlan((labels.COMPONENT,), _departure)),
    Command("restore", "вернуть", "C6", OfferKind.RESTORE, rules.Restore,
            slots.component("component", _ELIMINATED), form=FormPlan((labels.COMPONENT,))),
)
# fmt: on

SECTION = Section("Components and facts", _COMMANDS)
