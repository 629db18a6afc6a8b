"""Commands and forms for taking turns, narrating and talking."""

from p2p_universalis import rules
from p2p_universalis.commands import labels, slots, suggest
from p2p_universalis.commands.declaring import Command, Section
from p2p_universalis.commands.questions import (
    FormPlan,
    Writing,
)
from p2p_universalis.commands.results import Say
from p2p_universalis.commands.slots import About
from p2p_universalis.rules import (
    Kind,
    OfferKind,
)
from p2p_universalis.words.i18n import N_, _

_SPEAKERS = suggest.components(lambda each: each.kind is Kind.CHARACTER, staged=True)


# fmt: off
_COMMANDS = (
    Command("say", "сказать", "T4", N_("Talk at the table, outside the story."), Say, slots.text()),
    Command("pass", "пас", "U1", N_("Pass the turn, a tenet or a stake."), rules.Pass),
    Command("interrupt", "перебить", "U2", N_("Take the turn from the narrator."),
            rules.Interrupt, synonyms=("захватить",)),
    Command("colour", "описание", "T4", N_("Narrate, as any line without a slash does."),
            rules.Colour, slots.text(), synonyms=("color",)),
    Command("speak", "реплика", "T4",
            N_("Speak for a character that you control, even out of turn."),
            rules.Dialogue, About(_SPEAKERS, slots.text())),
    Command("undo", "отменить", "T5", N_("Take back your latest purchase or colour."), rules.Undo),
)

_FORMS: dict[str, FormPlan] = {
    OfferKind.COLOUR: FormPlan(fields=lambda asked, action: [Writing("text", _("What happens?"))]),
    OfferKind.DIALOGUE: FormPlan(
        (labels.COMPONENT,), lambda asked, action: [Writing("text", _("What do they say?"))]),
}
# fmt: on

SECTION = Section("Turns and talk", _COMMANDS, _FORMS)
