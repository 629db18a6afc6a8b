"""Telling the story in words, and taking a statement back (T4, T5)."""

from itertools import pairwise
from typing import Generic

from msgspec import Struct
from msgspec.structs import replace

from p2p_universalis.rules import event as ev
from p2p_universalis.rules import story
from p2p_universalis.rules.actions import Action, Kind, P, Telling
from p2p_universalis.rules.area import Area, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Thing, Who
from p2p_universalis.rules.limits import MAX_COLOUR, MAX_PARTS
from p2p_universalis.rules.moves.components import AddTrait, Create, Instantiate, Name, on_stage
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import NARRATION, Phase
from p2p_universalis.rules.text import check_count, check_text

AREA = Area(since=1)


class Colour(Telling, frozen=True, tag="colour"):
    """Narrate for free (T4), or finish an interrupted sentence (U3)."""

    text: str


class Narrated(Event, frozen=True):
    """Colour, or a sentence; the events of a sentence's purchases follow it."""

    by: Who
    text: str
    paid: tuple[tuple[int, int], ...] = ()  # (start, end) of each part


@AREA.move(Colour, "T4", finishes_sentence=True)
def _colour(d: Draft, seat: int, action: Colour) -> str:
    check_text(action.text, MAX_COLOUR, "T4", prose=True)
    d.emit(Narrated(d.who(seat), action.text))
    return action.text


AREA.offer("colour", "T4", Moment.IN_SCENE, 10, just(Colour(BLANK)))


class Dialogue(Telling, frozen=True, tag="dialogue"):
    """Speak for a character that one controls, in or out of turn (T4)."""

    component: int
    text: str


class Spoke(Event, frozen=True):
    by: Who
    character: Thing
    text: str


@AREA.move(Dialogue, "T4", out_of_turn=True)
def _dialogue(d: Draft, seat: int, action: Dialogue) -> str:
    check_text(action.text, MAX_COLOUR, "T4", prose=True)
    speaker = on_stage(d, action.component, "T4")
    if speaker.kind is not Kind.CHARACTER:
        raise d.refuse(Reason.NOT_A_CHARACTER, "T4", speaker)
    if speaker.controller != seat:
        raise d.refuse(Reason.NOT_YOURS, "C9", speaker, speaker.controller)
    d.emit(Spoke(d.who(seat), d.thing(speaker), action.text))
    return action.text


AREA.offer("dialogue", "T4", Moment.IN_SCENE, 20, lambda v: (Dialogue(c, BLANK) for c in v.mine))


class Part(Struct, Generic[P], frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A purchase inside a sentence. It pays for `text[start:end]`; spans must not overlap."""

    purchase: P
    start: int = 0
    end: int = 0


class Sentence(Telling, Generic[P], frozen=True, tag="sentence"):
    """Prose with purchases inside it: one move, all or nothing. See `made_by`."""

    text: str
    parts: tuple[Part[P], ...]


def is_card(sentence: Sentence) -> bool:
    """Whether it buys nothing but one component's role, name and traits."""
    about = set()
    for index, part in enumerate(sentence.parts):
        if isinstance(part.purchase, Name | AddTrait):
            about.add(part.purchase.component)
        elif isinstance(part.purchase, Create):
            about.add(made_by(index))
        else:
            return False
    return len(about) == 1


@AREA.move(Sentence, "T4", builds_world=is_card)
def _sentence(d: Draft, seat: int, action: Sentence) -> str:
    check_text(action.text, MAX_COLOUR, "T4", prose=True)
    check_count(len(action.parts), MAX_PARTS, "T4")
    spans = tuple([(part.start, part.end) for part in action.parts])
    inside = all(0 <= start <= end <= len(action.text) for start, end in spans)
    marked = sorted(span for span in spans if span[0] != span[1])
    if not inside or any(one[1] > other[0] for one, other in pairwise(marked)):
        raise Refused(Reason.BAD_SPAN, "T4")
    d.emit(Narrated(d.who(seat), action.text, spans))
    for index, part in enumerate(action.parts):
        first_id = d.next_id
        try:
            d.rule_for(part.purchase).play(d, seat, part.purchase)
        except Refused as refused:
            refused.refusal = replace(refused.refusal, part=index)
            raise
        if isinstance(part.purchase, Create | Instantiate):
            d.made[made_by(index)] = first_id
        story.notice_framed(d)
    d.charge(0, ev.Why.SENTENCE, "T4")
    return action.text


def made_by(part: int) -> int:
    """The id by which later parts of a sentence name the component that `parts[part]` creates."""
    return -1 - part


def _blank_card(kind: Kind) -> Sentence:
    parts: tuple[Part, ...]
    parts = Part(Create(kind, BLANK), 0, 1), Part(AddTrait(made_by(0), BLANK), 3, 4)
    return Sentence(f"{BLANK}: {BLANK}", parts)


AREA.offer("card", "C1", Moment.BUYING_TENETS, 2, just(*map(_blank_card, Kind)), price_varies=True)


class Undo(Action, frozen=True, tag="undo"):
    """Take back one's own latest purchase or colour (T5)."""


@AREA.move(Undo, "T5", keeps_undo=True)
def _undo(d: Draft, seat: int, action: Undo) -> None:
    state = d.state
    if state.phase not in NARRATION and state.phase is not Phase.TENETS:
        raise d.wrong_phase("T5")
    last = state.statements[-1] if state.statements else None
    if not (last and last.seat == seat and last.open_to_challenge and last.move > state.undo_floor):
        raise Refused(Reason.NOTHING_TO_UNDO, "T5")
    story.strike(d, last.move, undone_by=seat)
    if state.phase is Phase.TENETS and not d.rule_for(last.action).timing:
        d.set(narrator=seat)


AREA.offer("undo", "T5", Moment.UNPAUSED, 10, just(Undo()))
