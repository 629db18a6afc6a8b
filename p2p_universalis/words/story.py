"""Events as lines: the story itself here, and all the rest in `mechanics`."""

from collections.abc import Iterable

from msgspec.structs import replace

from p2p_universalis.rules import Event, FactKind, Kind, When
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.events import Why
from p2p_universalis.words import mechanics, terms
from p2p_universalis.words.house import house_rule, recorded_rule
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Layer, Line, Role, Span, clean, fill, one_line

_PURCHASES = frozenset(
    (
        Why.TENET,
        Why.REPEAL,
        Why.TIME,
        Why.RESUME,
        Why.FADE,
        Why.INTERRUPT,
        Why.COMPONENT,
        Why.TRAIT,
        Why.FACT,
        Why.ENTER,
        Why.EXIT,
        Why.TAKEOVER,
        Why.ELIMINATE,
        Why.RESTORE,
        Why.SENTENCE,
        Why.DICE,
    )
)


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
        line = _story_line(event, new_place)
        if line is None:
            lines += mechanics.tell(event)
        elif sentence is None or line.spans[0].role is Role.HEADING:
            lines.append(line)
        else:
            # A purchase gets a line of its own only if the sentence does not show it plainly.
            plain = _shown_plainly(event, sentence)
            lines.append(replace(line, layer=Layer.DETAIL if plain else Layer.MECHANICS))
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
        case ev.TraitAdded() | ev.FactAdded(kind=FactKind.EVENT | FactKind.WORLD):
            return event.text in paid
        case ev.TimeSet(when=When.NOW):
            return not event.text or event.text in paid
        case ev.PlaceChanged(old=None):
            return event.place.label in paid
    return False


def _heading(text: str) -> Line:
    return Line((Span(text, Role.HEADING),), Layer.STORY)


def _told(by: ev.Who, spans: Iterable[Span]) -> Line:
    name = one_line(by.name)
    return Line((Span(f"{name}: ", Role.SPEAKER), *spans), Layer.STORY, name)


def _bought(by: ev.Who, template: str, fact: str, **fields: object) -> Line:
    return _told(by, fill(template, Role.WORDS, fact=Span(one_line(fact), Role.FACT), **fields))


def _prose(event: ev.Narrated) -> Iterable[Span]:
    position = 0
    for start, end in [*sorted(event.paid), (len(event.text), len(event.text))]:
        if start > position:
            yield Span(clean(event.text[position:start]), Role.COLOUR)
        if end > start:
            yield Span(clean(event.text[start:end]), Role.FACT)
        position = max(position, end)


def _story_line(event: Event, new_place: int | None) -> Line | None:
    match event:
        case ev.Narrated():
            return _told(event.by, _prose(event))
        case ev.Spoke():
            speech = Span(clean(event.text), Role.DIALOGUE)
            template = pgettext("story", "{who} says, “{speech}”")
            return _told(
                event.by, fill(template, Role.WORDS, who=event.character.label, speech=speech)
            )
        case ev.Started():
            return _heading(pgettext("heading", "Tenets"))
        case ev.GameEnded():
            return _heading(pgettext("heading", "The end"))
        case ev.TimeSet(text=""):
            return _bought(event.by, pgettext("story", "Time: {fact}"), terms.when_name(event.when))
        case ev.TimeSet():
            template = pgettext("story", "Time: {when}, {fact}")
            return _bought(event.by, template, event.text, when=terms.when_name(event.when))
        case ev.SceneFollowed():
            template = _("Back to scene {number}") if event.resumed else _("Scene {number} goes on")
            stage = ", ".join(thing.label for thing in event.stage)
            return _bought(
                event.by, template + (": {fact}" if stage else ""), stage, number=event.scene
            )
        case ev.FactAdded():
            return _bought(event.by, _fact_template(event.kind), event.text)
        case ev.RuleSet():
            return _bought(event.by, _fact_template(FactKind.TENET), house_rule(event.rule))
        case ev.Repealed():
            text = recorded_rule(event.text) if event.kind is FactKind.RULE else event.text
            return _bought(event.by, _("No longer holds: {fact}"), text)
        case ev.Created():
            return _bought(
                event.by,
                _creation_template(event),
                event.thing.label,
                kind=terms.kind_name(event.thing.kind),
                source=event.template.label if event.template else "",
            )
        case ev.PlaceChanged() if event.place.id == new_place:
            return _bought(event.by, pgettext("story", "New place: {fact}"), event.place.label)
        case ev.PlaceChanged():
            return _bought(event.by, pgettext("story", "Place: {fact}"), event.place.label)
        case ev.Entered():
            return _bought(event.by, pgettext("story", "Enter {fact}"), event.thing.label)
        case ev.Exited():
            return _bought(event.by, pgettext("story", "Exit {fact}"), event.thing.label)
        case ev.TraitAdded():
            text = event.text if event.times == 1 else f"{event.text} ×{event.times}"
            return _bought(event.by, _trait_template(event.kind), text, thing=event.thing.label)
        case ev.TraitRemoved():
            template = _("{thing} loses the trait {fact}")
            return _bought(event.by, template, event.text, thing=event.thing.label)
        case ev.Eliminated():
            return _bought(event.by, _("{fact} is gone from the story"), event.thing.label)
        case ev.Restored():
            return _bought(event.by, _("{fact} returns to the story"), event.thing.label)
    return None


def _fact_template(kind: FactKind) -> str:
    match kind:
        case FactKind.TENET | FactKind.RULE:
            return pgettext("story", "Tenet: {fact}")
        case FactKind.WORLD:
            return pgettext("story", "Fact: {fact}")
    return "{fact}"  # An event tells itself.


def _trait_template(kind: FactKind) -> str:
    match kind:
        case FactKind.NAME:
            return _("{thing} is named {fact}")
        case FactKind.FLAW:
            return _("{thing} — {fact} (harmful)")
    return "{thing} — {fact}"


def _creation_template(event: ev.Created) -> str:
    if event.is_template:
        return _("New template ({kind}): {fact}")
    if not event.on_stage:
        return _("Off stage, a new {kind}: {fact}")
    if event.template:
        return _("New {kind}: {fact}, after the template {source}")
    return _("New {kind}: {fact}")
