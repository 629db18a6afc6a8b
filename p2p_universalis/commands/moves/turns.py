"""Commands and forms for taking turns, narrating and talking."""

from functools import partial
from typing import Any

from p2p_universalis import rules
from p2p_universalis.commands import labels, rewording, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.questions import Asked, Field, FormPlan, Number, Question, Writing
from p2p_universalis.commands.reader import Reader, first, number
from p2p_universalis.commands.results import Say
from p2p_universalis.commands.slots import About, Maybe, Shape, Value
from p2p_universalis.rules import Kind, OfferKind
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.lines import one_line

_SPEAKERS = suggest.components(lambda each: each.kind is Kind.CHARACTER, staged=True)


class _Gift(Value):
    """`PLAYER N`. A name may hold spaces."""

    def fields(self) -> tuple[str, ...]:
        return "seat", "amount"

    def read(self, reader: Reader, text: str) -> slots.Fields:
        name, _space, amount = text.rpartition(" ")
        seat = first(partial(reader.player, each) for each in (name, name.rstrip(": ")))
        return {"seat": seat, "amount": number(amount)}

    def write(self, namer: Namer, action: Any) -> str:
        return f"{namer.player(action.seat)} {action.amount}"


def _amount(asked: Asked, action: rules.Action) -> list[Field]:
    return [Number("amount", labels.up_to(asked), "1")]


def _spent(asked: Asked, action: rules.Spend) -> list[Field]:
    return [*_amount(asked, action), Writing("text", _("For what? (optional)"), optional=True)]


def _own_words(asked: Asked, action: rules.Reword) -> str:
    return one_line(action.old, 120)


def _new_words(asked: Asked, action: rules.Reword) -> list[Field]:
    old = Writing("old", _("Which words? Leave it empty for all of them"), optional=True)
    return [old, Writing("new", _("The new words"))]


def _reword(asked: Asked, action: rules.Reword, answers: dict[str, str]) -> rules.Reword:
    old = answers["old"] or action.old
    return rewording.find(asked.state, asked.seat, old, answers["new"], action.move)


_GIFT = _Gift("seat", "PLAYER N", Reader.player, suggestions=suggest.players)
_STATEMENT = Question(N_("Which move?"), lambda action: action.move, _own_words)
_SPENT = Maybe(slots.number("amount"), ":", slots.text("text", "NOTE", optional=True))


# fmt: off
_COMMANDS = (
    Command("say", "сказать", "T4", N_("Talk at the table, outside the story."), Say, slots.text()),
    Command("pass", "пас", "U1", N_("Pass the turn, a tenet or a stake."), rules.Pass),
    Command("interrupt", "перебить", "U2", OfferKind.INTERRUPT, rules.Interrupt,
            synonyms=("захватить",)),
    Command("colour", "описание", "T4", N_("Narrate, as any line without a slash does."),
            rules.Colour, slots.text(), synonyms=("color",)),
    Command("speak", "реплика", "T4", OfferKind.DIALOGUE, rules.Dialogue,
            About(_SPEAKERS, slots.text()),
            form=FormPlan((labels.COMPONENT,), labels.text(N_("What do they say?")))),
    Command("undo", "отменить", "T5", OfferKind.UNDO, rules.Undo),
    Command("reword", "исправить", "A1", OfferKind.REWORD, rules.Reword,
            Shape("[#MOVE:] OLD => NEW"), reader=rewording.read, writer=rewording.write,
            form=FormPlan((_STATEMENT,), _new_words, about=_own_words, make=_reword)),
    Command("spend", "потратить", "A2", OfferKind.SPEND, rules.Spend, _SPENT,
            form=FormPlan(fields=_spent)),
    Command("give", "подарить", "P6", OfferKind.GIVE, rules.Give, _GIFT, synonyms=("дать",),
            form=FormPlan((labels.PLAYER,), _amount)),
)

_FORMS: dict[str, FormPlan] = {
    OfferKind.COLOUR: FormPlan(fields=labels.text(N_("What happens?"))),
}
# fmt: on

SECTION = Section("Turns and talk", _COMMANDS, _FORMS)
