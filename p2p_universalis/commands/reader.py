"""Taking an argument apart: numbers, lists, and separators that names may hold too."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import TypeVar

from p2p_universalis.commands import references
from p2p_universalis.commands.keywords import separator
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.rules import Component, State, by_role, fold, templates_of
from p2p_universalis.rules.text import normalized

T = TypeVar("T")
U = TypeVar("U")

_MAX_CUTS = 4  # places tried for one separator
_MAX_PIECES = 100  # of a list

# Spaces of no width and marks of direction, which come along with pasted text.
_UNSEEN = re.compile("[\u200b\u2060\ufeff\u202a-\u202e\u2066-\u2069]")


def tidy(text: str) -> str:
    """Text in one form however it was typed. Several lines keep their breaks and indents."""
    lines = normalized("NFC", _UNSEEN.sub("", text)).strip().splitlines()
    if len(lines) == 1:
        return " ".join(lines[0].split())
    return "\n".join(line.expandtabs(4).rstrip() for line in lines)


class Reader:
    """Who reads a line, in which state, and what its sentence has mentioned so far."""

    def __init__(self, state: State, seat: int) -> None:
        self.state = state
        self.seat = seat
        self.called: dict[str, int] = {}  # roles and names given in this sentence, folded
        self.instances: dict[int, int] = {}  # template -> the latest made of it in this sentence
        self.subject: int | None = None  # the component that the sentence last spoke of
        self.holder: Component | None = None  # the component whose trait is being read

    def component(self, text: str) -> int:
        if (made := self.called.get(fold(text))) is not None:
            return made
        return references.component(self.state, text).id

    def template(self, text: str) -> int:
        """Where only a template will do, it is meant before an older component of its role."""
        found, templates = self.component(text), self.state.templates
        if found in templates or found not in self.state.components:
            return found
        return next((each for each in by_role(self.state, text) if each in templates), found)

    def individual(self, component: int, text: str) -> int:
        """Who is meant to get a name. For a template, that is its one unnamed instance on stage."""
        state = self.state
        if component not in state.templates or references.bare_id(text) is not None:
            return component
        if component in self.instances:
            return self.instances[component]
        unnamed = [
            each
            for each in state.components.values()
            if component in templates_of(each) and each.name is None
        ]
        staged = [each for each in unnamed if each.controller is not None]
        if len(staged) == 1:
            return staged[0].id
        listed = (staged or unnamed)[: references.MAX_CANDIDATES]
        raise Misread(
            Slip.NAMES_A_TEMPLATE, text, tuple(references.label(state, c) for c in listed)
        )

    def existing(self, text: str) -> Component:
        """A component that was there before this line."""
        found = self.state.components.get(self.component(text))
        if found is None:
            raise Misread(Slip.UNKNOWN_COMPONENT, text)
        return found

    def player(self, text: str) -> int:
        return references.player(self.state, text)

    def players(self, text: str) -> tuple[int, ...]:
        return listed(text, self.player)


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
