"""How a file in `moves/` declares the words of its area of the game, and what those files share."""

from collections.abc import Callable, Iterable, Mapping
from string import Formatter
from typing import Any, NamedTuple

from p2p_universalis.rules import events as ev
from p2p_universalis.words import terms
from p2p_universalis.words.i18n import pgettext
from p2p_universalis.words.lines import Layer, Line, Role, Span, fill, one_line

_QUOTED = 60  # characters of a statement that is referred to
_OTHER_NAMES = {"who": "by", "number": "scene"}

InContext = tuple[str, str]


def NP_(context: str, message: str) -> InContext:
    """Mark a message in a constant, to be passed through `pgettext` when it is shown."""
    return context, message


class OfferWords(NamedTuple):
    name: InContext  # short, for a button
    help: str  # untranslated
    price: InContext | None = None  # a template, if the bare {price} would mislead


class Wording(NamedTuple):
    offers: Mapping[str, OfferWords]  # by kind of offer
    events: Mapping[type, str | Callable[[Any], Line | list[Line]]]  # a string is for `said`
    # A phrase that can follow "proposes to". It may hold {who}, {text} and {amount}.
    motions: Mapping[type, Callable[[Any], str]] = {}


def said(event: ev.Event, template: str, **fields: object) -> Line:
    """A line of mechanics. Fields that are not given come from the event, by their names.

    {who} may also be the event's `by`, and {number} its `scene`.
    """
    for _text, name, _spec, _conversion in Formatter().parse(template):
        if name and name not in fields:
            fields[name] = getattr(event, name if hasattr(event, name) else _OTHER_NAMES[name])
    return line(template.format(**{name: _called(value) for name, value in fields.items()}))


def detail(event: ev.Event, template: str, **fields: object) -> Line:
    """The same, for ledgers and audits only."""
    return Line(said(event, template, **fields).spans, Layer.DETAIL)


def line(text: str, layer: Layer = Layer.MECHANICS) -> Line:
    return Line((Span(one_line(text), Role.MECHANICS),), layer)


def _called(value: object) -> str:
    if isinstance(value, tuple):
        return terms.listed(map(_called, value))
    if isinstance(value, ev.Who):
        return value.name
    return value.label if isinstance(value, ev.Thing) else str(value)


def quoted(texts: Iterable[str]) -> str:
    quote = pgettext("quotation", "“{text}”")
    return ", ".join(quote.format(text=one_line(text, _QUOTED)) for text in texts if text)


def heading(text: str) -> Line:
    return Line((Span(text, Role.HEADING),), Layer.STORY)


def told(by: ev.Who, spans: Iterable[Span]) -> Line:
    name = one_line(by.name)
    return Line((Span(f"{name}: ", Role.SPEAKER), *spans), Layer.STORY, name)


def noted(by: ev.Who, template: str, text: str) -> Line:
    """A line of the story whose {text} is colour."""
    return told(by, fill(template, Role.WORDS, text=Span(one_line(text), Role.COLOUR)))


def bought(by: ev.Who, template: str, fact: str, **fields: object) -> Line:
    return told(by, fill(template, Role.WORDS, fact=Span(one_line(fact), Role.FACT), **fields))
