"""Styled text that is never parsed: whatever a player wrote is shown as it was written."""

import re
from collections.abc import Iterable

from textual.content import Content

from p2p_universalis.present.badges import BADGES
from p2p_universalis.words.lines import Role, Span

MUTED = "$foreground 68%"
RULE = "$foreground 25%"
PAID = "underline $text-primary"
PRICE = "$text-primary"
GOOD = "$text-success"
BAD = "$text-error"
HEADING = "bold $text-accent"

_ROLES = {
    Role.HEADING: HEADING,
    Role.SPEAKER: "bold $text-secondary",
    Role.DIALOGUE: "italic",
    Role.FACT: PAID,
    Role.WORDS: MUTED,
    Role.MECHANICS: MUTED,
    Role.PRICE: MUTED,
    Role.SUCCESS: f"bold {GOOD}",
    Role.FAILURE: MUTED,
    Role.TITLE: "bold $text-primary",
    Role.STRONG: "bold",
    Role.STRUCK: f"strike {MUTED}",
    Role.MUTED: MUTED,
    Role.PLAYER: "$text-secondary",
    Role.AWAITED: "$text-primary",
    Role.GOOD: GOOD,
    Role.BAD: BAD,
    Role.WARNING: "$text-warning",
    Role.CODE: "bold $text-primary",
}
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """The text with nothing left in it that a terminal would obey. Line feeds stay."""
    return _CONTROLS.sub(" ", text)


def plain(text: str, style: str = "") -> Content:
    """Text for any widget, title or tooltip, never parsed as markup."""
    return Content.styled(inert(text), style) if style else Content(inert(text))


def styled(spans: Iterable[Span]) -> Content:
    return Content().join(map(_span, spans))


def _span(span: Span) -> Content:
    simple_price = span.role is Role.PRICE and re.fullmatch(r" \((\d+) \w+\)", span.text)
    text = f" {simple_price[1]}¢" if simple_price else span.text
    return plain(text, _ROLES.get(span.role, "") if span.seat is None else colour_of(span.seat))


def colour_of(seat: int) -> str:
    return f"$player-{seat % len(BADGES)}"


def coins(count: int) -> Content:
    """A number of coins where there is no room for the word."""
    return plain(f"{count}¢", PRICE)


def joined(*parts: Content | str, by: str = "") -> Content:
    """The parts that are not empty, with a muted separator."""
    return plain(by, MUTED).join(plain(p) if isinstance(p, str) else p for p in parts if p)


def wrapped(text: Content, width: int, indent: int = 0) -> list[Content]:
    """Lines of at most `width` cells. All but the first are indented, if there is room."""
    width = max(width, 2)  # A wide character must fit.
    if text.cell_length <= width and "\n" not in text.plain:
        return [text]
    if not indent or width < indent + 8:
        return text.wrap(width)
    lines = text[indent:].wrap(width - indent)
    return [text[:indent] + lines[0], *(line.pad_left(indent) for line in lines[1:])]
