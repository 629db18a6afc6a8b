"""Styled text that any front end can show. Nothing here is ever markup."""

import re
from enum import StrEnum, auto
from string import Formatter

from msgspec import Struct


class Role(StrEnum):
    """What a span is, for a front end to choose its style by."""

    HEADING = auto()
    SPEAKER = auto()  # "Ann: " at the start of a line
    COLOUR = auto()
    DIALOGUE = auto()
    FACT = auto()  # something paid for
    WORDS = auto()  # the program's own words around a fact
    MECHANICS = auto()
    PRICE = auto()  # " (1 coin)" at the end of a line
    SUCCESS = auto()  # a die, also marked by brackets
    FAILURE = auto()
    # Around the story: on boards, cards and menus.
    PLAIN = auto()
    TITLE = auto()
    STRONG = auto()
    STRUCK = auto()  # no longer true
    MUTED = auto()
    PLAYER = auto()  # a player's name
    AWAITED = auto()  # what the table waits for
    GOOD = auto()
    BAD = auto()
    WARNING = auto()
    CODE = auto()  # the table's code, to be read across a room


class Layer(StrEnum):
    """Who wants a line."""

    STORY = auto()  # prose, facts and headings: what a book prints
    MECHANICS = auto()  # bids, disputes and dice: shown at the table too
    DETAIL = auto()  # single coins, turns and ballots: for ledgers and audits


class Span(Struct, frozen=True, gc=False, omit_defaults=True):
    """Clean text with one role. It holds its own spaces."""

    text: str
    role: Role
    seat: int | None = None  # the player in whose colour it is shown


class Line(Struct, frozen=True, gc=False):
    """A paragraph. Only colour and dialogue can hold line breaks."""

    spans: tuple[Span, ...]
    layer: Layer
    by: str = ""  # the player who told it

    @property
    def text(self) -> str:
        return "".join([span.text for span in self.spans])


_BREAKS = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_BIDI = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    """Make untrusted text inert for a terminal. Line breaks stay; a control shows as U+FFFD."""
    if text.isprintable():
        return text
    text = _BREAKS.sub("\n", text).replace("\t", " ")
    return _CONTROLS.sub("\ufffd", _BIDI.sub("", text))


def one_line(text: str, width: int | None = None) -> str:
    """Clean text on a single line, cut to `width` characters."""
    text = " ".join(clean(text).split())
    return text if width is None or len(text) <= width else text[: width - 1].rstrip() + "…"


def fill(template: str, role: Role, **fields: object) -> tuple[Span, ...]:
    """Like `str.format`, into spans. A field that is a span keeps its own role."""
    spans = []
    for literal, name, _spec, _conversion in Formatter().parse(template):
        if literal:
            spans.append(Span(literal, role))
        if name is not None:
            field = fields[name]
            spans.append(field if isinstance(field, Span) else Span(one_line(str(field)), role))
    return tuple(spans)
