"""Taking an argument apart: numbers, lists, and separators that names may hold too."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import TypeVar

from p2p_universalis.commands import references
from p2p_universalis.commands.keywords import separator
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.rules import Component, State, fold

T = TypeVar("T")
U = TypeVar("U")

_MAX_CUTS = 4  # places tried for one separator
_MAX_PIECES = 100  # of a list


class Reader:
    """Who reads a line, in which state, and what its sentence has mentioned so far."""

    def __init__(self, state: State, seat: int) -> None:
        self.state = state
        self.seat = seat
        self.called: dict[str, int] = {}  # roles and names given in this sentence, folded
        self.subject: int | None = None  # the component that the sentence last spoke of

    def component(self, text: str) -> int:
        if (made := self.called.get(fold(text))) is not None:
            return made
        return references.component(self.state, text).id

    def existing(self, text: str) -> Component:
        """A component that was there before this line."""
        found = self.state.components.get(self.component(text))
        if found is None:
            raise Misread(Slip.UNKNOWN_COMPONENT, text)
        return found

    def components(self, text: str) -> tuple[int, ...]:
        return listed(text, self.component)

    def player(self, text: str) -> int:
        return references.player(self.state, text)

    def players(self, text: str) -> tuple[int, ...]:
        return listed(text, self.player)

    def about(self, text: str) -> tuple[int, str]:
        """`X: TEXT`. Inside a sentence, a bare `TEXT` is about its subject."""
        if self.subject is not None and ":" not in text:
            return self.subject, required(text)
        return cut(text, ":", self.component, required)


def first(attempts: Iterable[Callable[[], T]]) -> T:
    """The first reading that works, or else the first one's mistake."""
    failure = None
    for attempt in attempts:
        try:
            return attempt()
        except Misread as misread:
            failure = failure or misread
    raise failure or Misread(Slip.USAGE)


def cut(text: str, mark: str, left: Callable[[str], T], right: Callable[[str], U]) -> tuple[T, U]:
    """Read both sides of a separator, wherever they both make sense."""

    def at(match: re.Match[str]) -> tuple[T, U]:
        return left(text[: match.start()].strip()), right(text[match.end() :].strip())

    places = islice(separator(mark).finditer(text), _MAX_CUTS)
    return first(partial(at, match) for match in places)


def maybe_cut(
    text: str, mark: str, left: Callable[[str], T], right: Callable[[str], U]
) -> tuple[T, U | None]:
    """Like `cut`, where the separator and the right side may be left out."""
    try:
        return left(text), None
    except Misread:
        if not separator(mark).search(text):
            raise
    return cut(text, mark, left, right)


def with_why(text: str, read: Callable[[str], T]) -> tuple[T, str]:
    """`…[: WHY]`."""
    value, why = maybe_cut(text, ":", read, str)
    return value, why or ""


def listed(text: str, read: Callable[[str], T]) -> tuple[T, ...]:
    """Items between commas. An item may hold commas of its own."""
    pieces = text.split(",", _MAX_PIECES)
    items: list[T] = []

    def take(count: int) -> None:
        items.append(read(",".join(pieces[:count]).strip()))
        del pieces[:count]

    while pieces:
        first(partial(take, count) for count in range(1, min(len(pieces), _MAX_CUTS) + 1))
    return tuple(items)


def word(text: str) -> tuple[str, str]:
    """The first word, without a colon after it, and the rest."""
    head, _space, rest = text.partition(" ")
    return head.removesuffix(":"), rest


def required(text: str) -> str:
    if not text:
        raise Misread(Slip.USAGE)
    return text


def number(text: str) -> int:
    """A whole number. Whether it is in range is for the rules to say."""
    digits = required(text).replace("−", "-")
    if not re.fullmatch("[+-]?[0-9]{1,18}", digits):
        raise Misread(Slip.NOT_A_NUMBER, text)
    return int(digits)


def hexadecimal(text: str) -> bytes:
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise Misread(Slip.USAGE) from None
