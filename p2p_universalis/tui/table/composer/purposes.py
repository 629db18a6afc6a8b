"""What a line in the composer means, which depends on what the table is waiting for."""

from enum import Enum, auto
from typing import TYPE_CHECKING

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import Phase
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.table.actions.questions import faces, whole_number
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.terms import dice

if TYPE_CHECKING:
    from p2p_universalis.commands import Parsed


class Purpose(Enum):
    """Each has a text of its own, so that a bid never lands in the middle of a draft."""

    STORY = auto()
    TALK = auto()
    NUMBER = auto()


def natural(actor: Actor) -> Purpose:
    """What a player is likeliest to type now."""
    state, offers = actor.state, actor.offers
    if actor.passes_laptop:
        return Purpose.STORY
    if (K.BID in offers and state.phase is Phase.BIDDING) or _own_roll(actor):
        return Purpose.NUMBER
    if state.phase in (Phase.LOBBY, Phase.ENDED, Phase.BIDDING, Phase.CHALLENGE):
        return Purpose.TALK
    return Purpose.STORY


def _own_roll(actor: Actor) -> int:
    """How many real dice the player has to roll."""
    rolls = (
        (choice.action for choice in actor.offers[K.ROLL].choices())
        if K.ROLL in actor.offers
        else ()
    )
    return next((len(r.faces) for r in rolls if isinstance(r, rules.Roll) and r.owner is None), 0)


def read(actor: Actor, purpose: Purpose, text: str) -> "Parsed | str":
    """What the text means, or a complaint. A command is a command whatever the purpose."""
    from p2p_universalis import commands
    from p2p_universalis.commands.parser import split_command, tidy

    state, me = actor.state, actor.table.me
    command = split_command(tidy(text))
    if purpose is Purpose.TALK and not command:
        if state.phase is Phase.BIDDING and whole_number(text) is not None:
            return _("This is table talk, which everyone reads, so a bare number is not sent.")
        return commands.Say(text)
    if purpose is Purpose.NUMBER and not command:
        if state.phase is Phase.ROLLING:
            typed = faces(text)
            return (
                rules.Roll(typed)
                if typed
                else _("Type the faces as numbers with spaces between them.")
            )
        amount = whole_number(text)
        return (
            _("A bid is one whole number. F4 is for talk.") if amount is None else rules.Bid(amount)
        )
    parsed = commands.parse(text, state, state.host if me is None else me)
    if state.era is Phase.TENETS and isinstance(parsed, rules.Colour) and not command:
        return rules.Tenet(" ".join(parsed.text.split()))
    return parsed


def prompt(actor: Actor, purpose: Purpose) -> tuple[str, str]:
    """The composer's title, and what it says while it is empty."""
    state, offers = actor.state, actor.offers
    if purpose is Purpose.TALK:
        return pgettext("pane", "Table talk"), _("Say something to the other players")
    if purpose is Purpose.NUMBER:
        if count := _own_roll(actor):
            return _("Your dice"), _("Roll {dice} and type the faces").format(dice=dice(count))
        most = offers[K.BID].most if K.BID in offers else 0
        return _("Your secret bid"), _("Type a number from 0 to {most}").format(most=most)
    story = pgettext("composer", "Your story")
    if state.phase is Phase.TENETS and K.TENET in offers:
        return _("Your tenet"), _("Write a tenet, or pass with F5")
    if state.phase is Phase.FRAMING and state.turn == actor.table.me:
        return story, _("Press Enter for the next step of the checklist")
    if K.BID in offers and actor.passes_laptop:
        return story, _("Press Enter to bid")
    if K.COLOUR in offers and state.turn == actor.table.me:
        return story, _("Tell what happens. It is free; F7 adds a paid fact")
    if K.COLOUR in offers:
        return story, _("You may finish your sentence")
    return pgettext("composer", "Your draft"), _("Write ahead for your turn, or talk with F4")
