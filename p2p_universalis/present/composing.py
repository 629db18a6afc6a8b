"""The text box: what a line in it means now, what it would cost, and how it could go on."""

from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from p2p_universalis import commands, rules
from p2p_universalis.commands import Local, Mistake, Say, forms
from p2p_universalis.commands.labels import heading_of
from p2p_universalis.commands.parser import split_command
from p2p_universalis.commands.questions import whole_number
from p2p_universalis.commands.reader import tidy
from p2p_universalis.present import components
from p2p_universalis.present.answers import Answer, refusal, refused
from p2p_universalis.present.intents import Recover, TableTalk
from p2p_universalis.present.offers import way_in
from p2p_universalis.present.parts import Control
from p2p_universalis.present.text import text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import Phase
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.offers import price_in_full
from p2p_universalis.words.terms import dice

Meaning = rules.Action | Say | Local | Answer
"""An answer is a refusal: the line means nothing."""

_PROSE = (rules.Colour, rules.Sentence, rules.Tenet)
_NOT_NOW = (rules.Reason.NOT_YOUR_TURN, rules.Reason.WRONG_PHASE)


class Purpose(StrEnum):
    """Each keeps a text of its own, so that a bid never lands in the middle of a draft."""

    STORY = auto()
    TALK = auto()
    NUMBER = auto()


class Prompt(Struct, frozen=True):
    title: str
    hint: str  # shown while nothing is written
    task: Literal["", "tenet", "frame", "bid", "tell", "gather", "answer", "wait"] = ""
    """A front end that has a key for the task may put a hint of its own."""


class Forecast(Struct, frozen=True):
    """What sending the text would do, or else why it cannot be sent and what to do instead."""

    sends: Literal["", "words", "bid", "move"] = ""
    price: str = ""  # of a move
    complaint: str = ""
    ways: list[Control] = []


def natural(viewer: Viewer) -> Purpose:
    """What the player is likeliest to type now."""
    phase = viewer.state.phase
    # On a shared screen a bid has a hidden field, and on one laptop everyone talks aloud.
    if viewer.shared and (phase is Phase.BIDDING or viewer.session.info.local):
        return Purpose.STORY
    if (K.BID in viewer.offers and phase is Phase.BIDDING) or _dice_to_roll(viewer):
        return Purpose.NUMBER
    talking = phase in (Phase.LOBBY, Phase.ENDED, Phase.BIDDING, Phase.CHALLENGE)
    return Purpose.TALK if talking else Purpose.STORY


def _dice_to_roll(viewer: Viewer) -> int:
    offer = viewer.offers.get(K.ROLL)
    rolls = (choice.action for choice in offer.choices()) if offer else ()
    return next((len(r.faces) for r in rolls if isinstance(r, rules.Roll) and r.owner is None), 0)


@for_viewer
def prompt(viewer: Viewer, purpose: Purpose) -> Prompt:
    asked = _prompt(viewer, purpose)
    return replace(asked, title=f"{viewer.view.name} · {asked.title}") if viewer.shared else asked


def _prompt(viewer: Viewer, purpose: Purpose) -> Prompt:
    state, offers = viewer.state, viewer.offers
    if purpose is Purpose.TALK:
        return Prompt(pgettext("pane", "Table talk"), _("Say something to the other players"))
    if purpose is Purpose.NUMBER:
        if count := _dice_to_roll(viewer):
            hint = _("Roll {dice} and type the faces").format(dice=dice(count))
            return Prompt(_("Your dice"), hint)
        most = offers[K.BID].most if K.BID in offers else 0
        return Prompt(_("Your secret bid"), _("Type a number from 0 to {most}").format(most=most))
    story, ahead = pgettext("composer", "Your story"), _("Write ahead for your turn")
    if state.phase is Phase.TENETS and K.TENET in offers:
        return Prompt(_("Your tenet"), _("Write a tenet, or pass"), "tenet")
    if state.phase is Phase.FRAMING and state.turn == viewer.seat:
        return Prompt(story, _("Go through the checklist first"), "frame")
    if K.BID in offers and viewer.shared:
        return Prompt(story, ahead, "bid")
    if state.phase in (Phase.VOTE, Phase.CHALLENGE) and viewer.view.awaited:
        return Prompt(pgettext("composer", "Your draft"), _("Answer on the board"), "answer")
    if K.DRAW in offers:
        return Prompt(story, _("Tick traits on the board, or tell what happens"), "gather")
    if K.COLOUR in offers and state.turn == viewer.seat:
        return Prompt(story, _("Tell what happens. It is free"), "tell")
    if K.COLOUR in offers:
        return Prompt(story, _("You may finish your sentence"))
    return Prompt(pgettext("composer", "Your draft"), ahead, "wait")


@for_viewer
def read(viewer: Viewer, line: str, purpose: Purpose | None = None) -> Meaning:
    """A command is a command whatever the purpose. With none, other text is always narration."""
    state = viewer.state
    bare = purpose is not None and not split_command(tidy(line))
    if bare and purpose is Purpose.TALK:
        if state.phase is Phase.BIDDING and whole_number(line) is not None:
            why = _("This is table talk, which everyone reads, so a bare number is not sent.")
            return refusal("usage", why)
        return Say(line)
    if bare and purpose is Purpose.NUMBER:
        return _number(state, line)
    parsed = commands.parse(line, state, _reader(viewer))
    if bare and state.era is Phase.TENETS and isinstance(parsed, rules.Colour):
        return rules.Tenet(" ".join(parsed.text.split()))
    return refused(parsed) if isinstance(parsed, Mistake) else parsed


def _reader(viewer: Viewer) -> int:
    """Someone with no seat reads lines as the host would."""
    return viewer.state.host if viewer.seat is None else viewer.seat


def _number(state: rules.State, line: str) -> Meaning:
    if state.phase is Phase.ROLLING:
        try:
            return rules.Roll(forms.read_faces(line))
        except forms.Incomplete as incomplete:
            return refusal("usage", str(incomplete))
    if (amount := whole_number(line)) is None:
        return refusal("usage", _("A bid is one whole number. To talk, begin with /say."))
    return rules.Bid(amount)


@for_viewer
def forecast(viewer: Viewer, line: str, purpose: Purpose) -> Forecast:
    meant = read(viewer, line, purpose)
    if isinstance(meant, Answer):
        # It may only be half typed, so what is wrong with it waits until it is sent.
        return Forecast()
    if isinstance(meant, Say | Local):
        return Forecast("words")
    cost = viewer.view.quote(meant)
    if isinstance(cost, rules.Price):
        sealed = isinstance(meant, rules.Bid)
        if sealed:
            return Forecast("bid")
        warning = viewer.vote_warning(meant) or _doubles(viewer, meant)
        return Forecast("move", price=price_in_full(cost), complaint=warning)
    ways = components.ways_past(viewer, meant)
    if isinstance(cost, rules.Refusal) and cost.reason in _NOT_NOW:
        ways += way_in(viewer, cost)
        if isinstance(meant, _PROSE):
            ways.append(Control(text(_("Say it as table talk")), TableTalk(line)))
    return Forecast(complaint=refused(cost, viewer.state, viewer.seat).text, ways=ways)


def _doubles(viewer: Viewer, action: rules.Action) -> str:
    """A word of warning before a second component with a role that the story has."""
    state = viewer.state
    purchases = (
        [p.purchase for p in action.parts] if isinstance(action, rules.Sentence) else [action]
    )
    roles = (each.role for each in purchases if isinstance(each, rules.Create))
    known = [heading_of(state, each) for role in roles for each in components.known_as(state, role)]
    return _("Already in the story: {names}").format(names="; ".join(known)) if known else ""


def plain_words(draft: str) -> str:
    """The draft as words for a move to use. A command, or a sentence that buys things, is none."""
    words = " ".join(tidy(draft).split())
    return "" if split_command(words) or "(/" in words else words


@for_viewer
def completions(viewer: Viewer, line: str) -> list[commands.Completion]:
    found = commands.complete(line, viewer.state, _reader(viewer))
    return [each for each in found if each.line.strip() != line.strip()]


def rest_of_a_name(viewer: Viewer, line: str) -> str:
    """What would finish the name, on stage or at the table, that the prose ends in."""
    state, begun = viewer.state, line.rpartition(" ")[2]
    if len(begun) < 2 or not begun[0].isupper():
        return ""
    names = [state.components[id].name or "" for id in state.stage]
    names += [state.players[seat].name for seat in state.order]
    return next((name[len(begun) :] for name in names if name.startswith(begun)), "")


def lost_prose(viewer: Viewer) -> Recover | None:
    """Narration that lost a race goes straight back into an empty text box."""
    lost = viewer.view.returned[:1]
    prose = lost and isinstance(lost[0].action, _PROSE)
    return Recover(lost[0].id.hex(), "edit") if prose else None
