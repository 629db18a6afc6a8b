"""What a vote is about, and how it opens and closes."""

from collections.abc import Iterable

from p2p_universalis import rules
from p2p_universalis.rules import CallFine, Motion, State
from p2p_universalis.rules import events as ev
from p2p_universalis.words.house import worded
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Line, one_line
from p2p_universalis.words.moves import MOTIONS
from p2p_universalis.words.terms import listed
from p2p_universalis.words.wording import said


def motion(question: Motion | CallFine, state: State) -> str:
    """A motion as a phrase that can follow "proposes to"."""
    seats, text = rules.concerning(state, question)
    text = worded(text, rules.is_rule(state, getattr(question, "fact", None)))
    return _phrase(question, (state.players[each].name for each in seats), text)


def _phrase(question: Motion | CallFine, players: Iterable[str], text: str) -> str:
    who = question.name if isinstance(question, rules.Seat) else listed(players)
    template = MOTIONS[type(question)](question)
    phrase = template.format(who=who, text=text, amount=getattr(question, "amount", 0))
    why = question.reason if isinstance(question, CallFine) else getattr(question, "why", "")
    return one_line(f"{phrase} ({why})" if why else phrase)


def vote(event: ev.VoteOpened | ev.VoteClosed) -> Line:
    match event:
        case ev.VoteOpened(motion=rules.Seat(name, key)) if key:  # Only a request has a key.
            return said(event, _("{who} asks for a seat."), who=name)
        case ev.VoteOpened(motion=rules.Remove(seat)) if seat == event.by.seat:
            return said(event, _("{who} asks to leave the table for good."))
        case ev.VoteOpened():
            template = _("{who} proposes to {motion}.")
            if isinstance(event.motion, CallFine):
                template += " " + _("Everyone votes.")
            elif event.unanimous:
                template += " " + _("All must agree.")
        case ev.VoteClosed():
            template = {
                ev.Result.CARRIED: _("Carried: {motion}."),
                ev.Result.DEFEATED: _("Defeated: {motion}."),
                ev.Result.WITHDRAWN: _("Withdrawn: {motion}."),
                ev.Result.LAPSED: _("No longer in question: {motion}."),
            }[event.result]
    names, text = (who.name for who in event.players), worded(event.text, event.is_rule)
    return said(event, template, motion=_phrase(event.motion, names, text))
