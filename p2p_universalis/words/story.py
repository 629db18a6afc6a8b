"""The events of a move as lines. Each event has its words in `moves/`."""

from collections.abc import Iterable

from msgspec.structs import replace

from p2p_universalis.rules import Event, FactKind, Kind, When
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.events import Why
from p2p_universalis.words import motions, terms
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Layer, Line, Role, Span
from p2p_universalis.words.moves import EVENTS
from p2p_universalis.words.wording import bought, said

_PURCHASES = frozenset((
    Why.TENET, Why.REPEAL, Why.TIME, Why.RESUME, Why.FADE, Why.INTERRUPT, Why.COMPONENT, Why.TRAIT,
    Why.FACT, Why.ENTER, Why.EXIT, Why.TAKEOVER, Why.ELIMINATE, Why.RESTORE, Why.SENTENCE, Why.DICE,
    Why.BAR, Why.SPOKEN,
))  # fmt: skip


def tell(events: Iterable[Event]) -> list[Line]:
    """The lines of one move or closing. Its price stands once, at the end of its first line."""
    lines: list[Line] = []
    spent = 0
    sentence: list[str] | None = None  # the paid words, once a sentence has begun
    new_place = None
    for event in events:
        if isinstance(event, ev.CoinsMoved) and event.why in _PURCHASES and event.amount < 0:
            spent -= event.amount
        if isinstance(event, ev.Created) and event.thing.kind is Kind.PLACE and event.on_stage:
            new_place = event.thing.id
            continue  # `PlaceChanged` follows, and tells both
        for line in _lines(event, new_place):
            if sentence is not None and line.spans[0].role is Role.SPEAKER:
                # A purchase gets a line of its own only if the sentence does not show it plainly.
                plain = _shown_plainly(event, sentence)
                line = replace(line, layer=Layer.DETAIL if plain else Layer.MECHANICS)
            lines.append(line)
        if isinstance(event, ev.Narrated) and event.paid:
            sentence = [event.text[start:end] for start, end in event.paid]
    shown = [index for index, line in enumerate(lines) if line.layer is not Layer.DETAIL]
    if spent and shown:
        first = lines[shown[0]]
        price = Span(f" ({terms.coins(spent)})", Role.PRICE)
        lines[shown[0]] = replace(first, spans=(*first.spans, price))
    return lines


def _shown_plainly(event: Event, paid: list[str]) -> bool:
    match event:
        case ev.Created(on_stage=True):
            return event.thing.label.partition("#")[0] in paid
        case ev.TraitAdded(kind=FactKind.OWNS | FactKind.MEMBER):
            return False
        case ev.TraitAdded() | ev.FactAdded(kind=FactKind.EVENT | FactKind.WORLD):
            return event.text in paid
        case ev.TimeSet(when=When.NOW):
            return not event.text or event.text in paid
        case ev.PlaceChanged(old=None):
            return event.place.label in paid
    return False


def _lines(event: Event, new_place: int | None) -> list[Line]:
    if isinstance(event, ev.PlaceChanged) and event.place.id == new_place:
        return [bought(event.by, pgettext("story", "New place: {fact}"), event.place.label)]
    if isinstance(event, ev.VoteOpened | ev.VoteClosed):
        return [motions.vote(event)]
    words = EVENTS[type(event)]
    worded = said(event, _(words)) if isinstance(words, str) else words(event)
    return worded if isinstance(worded, list) else [worded]
