"""Edits of plain text, and how to apply two made at the same time. Positions are code points."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple


class Splice(NamedTuple):
    """One edit. In a list of them, each applies to the text that the one before it left."""

    start: int
    deleted: int
    inserted: str


def apply(text: str, splices: Iterable[Splice]) -> str:
    for start, deleted, inserted in splices:
        text = text[:start] + inserted + text[start + deleted :]
    return text


def carry(position: int, splices: Iterable[Splice]) -> int:
    """Where a cursor ends up after somebody else's edits."""
    for start, deleted, inserted in splices:
        if position > start:
            position = max(position - deleted, start) + len(inserted)
    return position


def _shared_start(a: str, b: str) -> int:
    low, high = 0, min(len(a), len(b))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if a[low:middle] == b[low:middle] else (low, middle - 1)
    return low


def _span(old: str, new: str, offset: int = 0) -> list[Splice]:
    if old == new:
        return []
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    return [Splice(offset + head, len(old) - head - tail, new[head : len(new) - tail])]


def diff(old: str, new: str) -> list[Splice]:
    """Splices that turn `old` into `new`, sparing the text between edits where that is cheap."""
    whole = _span(old, new)
    if not whole or not (whole[0].deleted and whole[0].inserted):
        return whole

    start, deleted, inserted = whole[0]
    for piece in (r"\s+|\S+", r"[^\n]+\n?|\n"):  # words if they are few, else lines
        before, after = re.findall(piece, old[start : start + deleted]), re.findall(piece, inserted)
        if len(before) * len(after) <= 1_000_000:
            break
    else:
        return whole
    offsets = [start + size for size in accumulate(map(len, after), initial=0)]
    return [
        splice
        for _, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes()
        for splice in _span("".join(before[a:b]), "".join(after[c:d]), offsets[c])
    ]


def transform(
    ours: Sequence[Splice], theirs: Sequence[Splice]
) -> tuple[list[Splice], list[Splice]]:
    """Given two lists of edits of one text, return (ours after theirs, theirs after ours).

    Both orders give the same text, in which everything that either side inserted survives.
    """
    if not ours or not theirs:
        return list(ours), list(theirs)
    ours, theirs = list(_simple(ours)), list(_simple(theirs))
    # Halving keeps the recursion shallow however long the lists are.
    if (half := len(ours) // 2) > 0:
        first, theirs = transform(ours[:half], theirs)
        second, theirs = transform(ours[half:], theirs)
        return first + second, theirs
    if (half := len(theirs) // 2) > 0:
        ours, first = transform(ours, theirs[:half])
        ours, second = transform(ours, theirs[half:])
        return ours, first + second
    if not ours or not theirs:
        return ours, theirs
    return _after(ours[0], theirs[0], leads=True), _after(theirs[0], ours[0], leads=False)


def _simple(splices: Iterable[Splice]) -> Iterator[Splice]:
    for start, deleted, inserted in splices:
        if deleted:
            yield Splice(start, deleted, "")
        if inserted:
            yield Splice(start, 0, inserted)


def _after(edit: Splice, other: Splice, *, leads: bool) -> list[Splice]:
    """Move a pure insertion or deletion past another. `leads` orders insertions at one place."""
    start, end = edit.start, edit.start + edit.deleted
    if other.deleted:
        start, end = carry(start, [other]), carry(end, [other])
        return list(_simple([Splice(start, end - start, edit.inserted)]))
    gap = len(other.inserted)
    if other.start < start or (other.start == start and (edit.deleted or not leads)):
        return [edit._replace(start=start + gap)]
    if other.start < end:
        return [Splice(start, other.start - start, ""), Splice(start + gap, end - other.start, "")]
    return [edit]
