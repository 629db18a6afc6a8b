"""Commands and forms for taking turns, narrating and talking."""

from p2p_universalis import rules
from p2p_universalis.commands import labels, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.questions import FormPlan
from p2p_universalis.commands.results import Say
from p2p_universalis.commands.slots import About
from p2p_universalis.rules import Kind, OfferKind
from p2p_universalis.words.i18n import N_

_SPEAKERS = suggest.components(lambda each: each.kind is Kind.CHARACTER, staged=True)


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
)

_FORMS: dict[str, FormPlan] = {
    OfferKind.COLOUR: FormPlan(fields=labels.text(N_("What happens?"))),
}
# fmt: on

SECTION = Section("Turns and talk", _COMMANDS, _FORMS)
