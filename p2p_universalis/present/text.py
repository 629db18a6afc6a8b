"""Putting styled text together. A span's role says what it is; a front end picks the style."""

from collections.abc import Iterable

from p2p_universalis.rules import State
from p2p_universalis.words.lines import Role, Span

Text = tuple[Span, ...]


def text(words: str, role: Role = Role.PLAIN) -> Text:
    return (Span(words, role),) if words else ()


def strong(words: str) -> Text:
    return text(words, Role.STRONG)


def muted(words: str) -> Text:
    return text(words, Role.MUTED)


def listing(*parts: Text | str, by: str = " · ") -> Text:
    """The parts that are not empty, with a muted separator."""
    spans: list[Span] = []
    for part in filter(None, parts):
        spans += muted(by) if spans else ()
        spans += text(part) if isinstance(part, str) else part
    return tuple(spans)


def unstyled(spans: Text) -> str:
    return "".join(span.text for span in spans)


def names(state: State, seats: Iterable[int]) -> str:
    return ", ".join(state.players[seat].name for seat in seats)
