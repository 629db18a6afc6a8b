"""Commands and forms for bidding, and for framing and ending a scene."""

from p2p_universalis import rules
from p2p_universalis.commands import labels, references, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.labels import capital, name_of
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.questions import (
    Asked,
    Field,
    FormPlan,
    Label,
    Number,
    Question,
    Writing,
)
from p2p_universalis.commands.reader import Reader, required
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.commands.slots import Shape, Stop, Words
from p2p_universalis.rules import Action, Kind, OfferKind, fold
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.terms import when_name


def _read_place(reader: Reader, text: str) -> Action:
    state = reader.state
    found = references.meanings(state, required(text))
    # A character of the same role does not hide a place.
    found += [state.components[each] for each in rules.by_role(state, text)]
    places = [each for each in found if each.kind is Kind.PLACE and not each.is_template]
    named = [each for each in places if each.name and fold(each.name) == fold(text)]
    oldest = [each for each in places if each not in named][:1]
    if places:
        distinct = {each.id: each for each in named + oldest}
        return rules.Enter(references.only(state, text, list(distinct.values())).id)
    if (parts := references.numbered(text)) and rules.by_role(state, parts[0]):
        raise Misread(Slip.UNKNOWN_COMPONENT, text)
    return rules.Create(Kind.PLACE, text)


def _write_place(namer: Namer, action: object) -> str | None:
    match action:
        case _ if namer.explicit:
            return None
        case rules.Create(Kind.PLACE, role, off_stage=False, template=False):
            return role
        case rules.Enter(component):
            known = namer.state.components.get(component)
            return namer.component(component) if known and known.kind is Kind.PLACE else None
    return None


def _bid(asked: Asked, action: rules.Bid) -> list[Field]:
    return [Number("amount", _("Your bid, from 0 to {most}").format(most=asked.offer.most))]


def _exact_time(asked: Asked, action: rules.SetTime) -> list[Field]:
    if action.when is rules.When.NOW:
        return []
    return [Writing("text", _("When exactly? (optional)"), optional=True)]


def _when(asked: Asked, action: rules.SetTime) -> str:
    last = rules.find_scene(asked.state, asked.state.scene_number - 1)
    if action.when is rules.When.NOW and last and rules.era(asked.state, last) is not action.when:
        return _("Now: back to the present")
    return capital(when_name(action.when))


def _scene(asked: Asked, action: rules.Resume) -> Label:
    state, scene = asked.state, rules.find_scene(asked.state, action.scene)
    stage = (name_of(state, id) for id in (scene.stage if scene else ()) if id in state.components)
    return Label(_("Scene {number}").format(number=action.scene), ", ".join(stage))


_PLACES = suggest.components(
    lambda each: each.kind is Kind.PLACE and not each.eliminated and not each.is_template
)
_WHEN = slots.keyword("when", rules.When, ignoring=",")


# fmt: off
_COMMANDS = (
    Command("bid", "ставка", "S1", OfferKind.BID, rules.Bid, slots.number("amount"),
            form=FormPlan(fields=_bid, priced=False)),
    Command("place", "место", "S3", N_("Set or change the place, new or known."),
            rules.Create, Shape("X", (Stop("", _PLACES),)),
            reader=_read_place, writer=_write_place),
    Command("time", "время", "S3", N_("Set the time of the scene."),
            rules.SetTime, Words(_WHEN, slots.text("text", "[TEXT]", optional=True))),
    Command("continue", "продолжить", "S4", OfferKind.CONTINUE, rules.Continue),
    Command("resume", "возобновить", "S5", OfferKind.RESUME, rules.Resume, slots.number("scene"),
            form=FormPlan((Question(N_("Which scene?"), lambda action: action.scene, _scene),))),
    Command("title", "название", "A3", OfferKind.TITLE, rules.Title, slots.text(),
            form=FormPlan(fields=labels.text(N_("The title of the scene")))),
    Command("end", "конец", "S6", OfferKind.END, rules.EndScene, synonyms=("завершить",),
            form=FormPlan(confirm=True)),
    Command("fade", "затенить", "S6", OfferKind.FADE, rules.EndScene, fixed={"fade": True},
            synonyms=("затенение",), form=FormPlan(confirm=True)),
    Command("finish", "финал", "S8", OfferKind.FINISH, rules.Finish, form=FormPlan(confirm=True)),
)

_FORMS: dict[str, FormPlan] = {
    OfferKind.NEW_PLACE: FormPlan(fields=labels.role),
    OfferKind.KNOWN_PLACE: FormPlan((labels.COMPONENT,)),
    OfferKind.TIME: FormPlan(
        (Question(N_("When?"), lambda action: action.when, _when),), _exact_time,
        title=lambda asked, action: when_name(action.when)),
}
# fmt: on

SECTION = Section("Scenes", _COMMANDS, _FORMS)
