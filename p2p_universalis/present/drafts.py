"""A sentence being written, with its purchases shown as marked words instead of as commands."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from p2p_universalis import commands, rules

_PURCHASE = re.compile(r"\(/\w(?:\\.|[^()\\])*\)")


class PaidWords(Struct, frozen=True):
    """These words, at this offset of the text, stand for `source`, such as `(/prop rope)`."""

    start: int
    words: str
    source: str

    @property
    def end(self) -> int:
        return self.start + len(self.words)


class MarkedText(Struct, frozen=True):
    text: str = ""
    marks: tuple[PaidWords, ...] = ()

    @property
    def line(self) -> str:
        """What to send, and what to save."""
        line, position = "", 0
        for mark in self.marks:
            line += self.text[position : mark.start] + mark.source
            position = mark.end
        return line + self.text[position:]

    def part(self, start: int, end: int) -> "MarkedText":
        """A mark that is cut through leaves plain words, which cost nothing."""
        whole = (mark for mark in self.marks if start <= mark.start and mark.end <= end)
        return MarkedText(self.text[start:end], _moved(whole, -start))

    def __add__(self, more: "MarkedText") -> "MarkedText":
        return MarkedText(self.text + more.text, self.marks + _moved(more.marks, len(self.text)))

    def edited(self, start: int, end: int, new: "MarkedText") -> "MarkedText":
        return self.part(0, start) + new + self.part(end, len(self.text))


def _moved(marks: Iterable[PaidWords], by: int) -> tuple[PaidWords, ...]:
    return tuple(replace(mark, start=mark.start + by) for mark in marks)


def marked(line: str, state: rules.State, seat: int, before: str = "") -> MarkedText:
    """`before` is the line up to where this one goes. What has no words stays as it was typed."""
    done, position = MarkedText(), 0
    for found in list(_PURCHASE.finditer(line))[: rules.limits.MAX_PARTS]:
        so_far = before + line[: found.start()]
        if words := _words(so_far, found[0], state, seat):
            done += MarkedText(line[position : found.start()])
            done += MarkedText(words, (PaidWords(0, words, found[0]),))
            position = found.end()
    return done + MarkedText(line[position:])


def _words(before: str, purchase: str, state: rules.State, seat: int) -> str:
    without = commands.parse(before, state, seat)
    known = len(without.parts) if isinstance(without, rules.Sentence) else 0
    told = commands.parse(before + purchase, state, seat)
    if isinstance(told, rules.Sentence) and len(told.parts) > known and told.parts[known].end:
        return told.text[told.parts[known].start :]
    return ""
