"""What a vote is about."""

from collections.abc import Iterable

from p2p_universalis import rules
from p2p_universalis.rules import CallFine, Motion, State
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import pgettext
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.terms import listed


def motion(question: Motion | CallFine, state: State) -> str:
    """A motion as a phrase that can follow "proposes to"."""
    seats = question.seats if isinstance(question, rules.Excuse) else ()
    if (seat := getattr(question, "seat", None)) is not None:
        seats = (seat,)
    text = ""
    if isinstance(question, rules.AdjustControl) and question.component in state.components:
        text = rules.label(state, state.components[question.component])
    elif isinstance(question, rules.Disallow) and question.fact in state.facts:
        text = fact_text(state.facts[question.fact])
    return phrase(question, (state.players[each].name for each in seats), text)


def phrase(question: Motion | CallFine, players: Iterable[str], text: str) -> str:
    """The same, given the names of the players and of the thing that the motion concerns."""
    who = question.name if isinstance(question, rules.Seat) else listed(players)
    said = _template(question).format(who=who, text=text, amount=getattr(question, "amount", 0))
    why = question.reason if isinstance(question, CallFine) else getattr(question, "why", "")
    return one_line(f"{said} ({why})" if why else said)


def _template(question: Motion | CallFine) -> str:
    match question:
        case CallFine():
            return pgettext("motion", "fine {who}")
        case rules.Excuse():
            return pgettext("motion", "go on without {who}")
        case rules.Seat():
            return pgettext("motion", "seat {who}")
        case rules.Remove():
            return pgettext("motion", "let {who} go from the table for good")
        case rules.Reseat():
            return pgettext("motion", "move the seat of {who} to another computer")
        case rules.Forgive():
            return pgettext("motion", "forgive {who} the withheld bid")
        case rules.Finish():
            return pgettext("motion", "end the game")
        case rules.AdjustCoins(take=True):
            return pgettext("motion", "lower the coins of {who} by {amount}")
        case rules.AdjustCoins():
            return pgettext("motion", "raise the coins of {who} by {amount}")
        case rules.AdjustControl():
            return pgettext("motion", "give {who} control of {text}")
        case rules.AdjustTurn():
            return pgettext("motion", "give the turn to {who}")
        case rules.Disallow():
            return pgettext("motion", "disallow the fact “{text}”")
        case rules.Resolve():
            return pgettext("motion", "roll the dice")
        case rules.CallOff():
            return pgettext("motion", "call off the complication")
