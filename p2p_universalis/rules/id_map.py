"""An immutable map from ids to things, in order of play.

The book lists and searches all 50,000 facts of a long game, and a checkpoint rebuilds them.
An rpds map does both several times slower than this, and in a random order.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, ValuesView
from itertools import chain
from typing import TypeVar

T = TypeVar("T")

_BITS = 18  # the ids of some 260 moves share a box, which is all that a change copies


class IdMap(Mapping[int, T]):
    def __init__(self, things: Mapping[int, T] | None = None) -> None:
        self._boxes: dict[int, dict[int, T]] = {}
        keys, start = sorted(things or ()), 0
        while things and start < len(keys):
            number = keys[start] >> _BITS
            end = bisect_left(keys, (number + 1) << _BITS, start)
            self._boxes[number] = {key: things[key] for key in keys[start:end]}
            start = end

    def put(self, key: int, thing: T | None) -> "IdMap[T]":
        """A map with this thing under the key, or with nothing there."""
        box = _with(self._boxes.get(key >> _BITS, {}), key, thing)
        changed: IdMap[T] = IdMap()
        changed._boxes = _with(self._boxes, key >> _BITS, box or None)
        return changed

    def __getitem__(self, key: int) -> T:
        return self._boxes[key >> _BITS][key]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, int) and key in self._boxes.get(key >> _BITS, ())

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self._boxes.values())

    def __len__(self) -> int:
        return sum(map(len, self._boxes.values()))

    def __eq__(self, other: object) -> bool:
        return self._boxes == other._boxes if isinstance(other, IdMap) else super().__eq__(other)

    def values(self) -> ValuesView[T]:
        return _Values(self)

    def newest_first(self) -> Iterator[T]:
        return chain.from_iterable(reversed(b.values()) for b in reversed(self._boxes.values()))


class _Values(ValuesView[T]):
    _mapping: IdMap[T]

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(box.values() for box in self._mapping._boxes.values())


def _with(old: dict[int, T], key: int, value: T | None) -> dict[int, T]:
    new = old.copy()
    if value is None:
        new.pop(key, None)
        return new
    new[key] = value
    in_order = not old or key in old or key > next(reversed(old))
    return new if in_order else {each: new[each] for each in sorted(new)}
