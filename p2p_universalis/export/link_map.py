"""The geometry of the map of who is linked to whom: a ring for each group of linked components."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import wrap

from p2p_universalis.present.book.contents import Book, BookCard, BookLink, links

WIDTH = 780
_BOX_WIDTH, _BOX_HEIGHT = 116, 38
_MOST_IN_A_RING = 12  # The list under the map has every link.
_LONGEST_NAME, _LONGEST_WORDS = 16, 24
_LETTER = 6  # about the width of one
_BEND = 26  # between links that join the same two

Point = tuple[float, float]


@dataclass(frozen=True)
class MapBox:
    card: BookCard
    lines: list[str]
    x: int
    y: int
    width: int = _BOX_WIDTH
    height: int = _BOX_HEIGHT


@dataclass(frozen=True)
class MapArrow:
    link: BookLink
    words: list[str]
    path: str
    head: str
    x: int
    y: int


@dataclass(frozen=True)
class LinkRing:
    height: int
    boxes: list[MapBox]
    arrows: list[MapArrow]


def rings(book: Book) -> list[LinkRing]:
    cards, every = {card.id: card for card in book.cast}, links(book)
    neighbours: defaultdict[int, set[int]] = defaultdict(set)
    for link in every:
        neighbours[link.one].add(link.other)
        neighbours[link.other].add(link.one)
    return [_ring(group, neighbours, cards, every) for group in _groups(neighbours)]


def _groups(neighbours: dict[int, set[int]]) -> Iterator[list[int]]:
    """Each begins with its most linked member, and keeps neighbours side by side."""
    seen: set[int] = set()
    for first in sorted(neighbours, key=lambda id: (-len(neighbours[id]), id)):
        group, ahead = [], [first]
        while ahead:
            if (id := ahead.pop()) not in seen:
                seen.add(id)
                group.append(id)
                ahead += sorted(neighbours[id], reverse=True)
        if group:
            yield group[:_MOST_IN_A_RING]


def _ring(
    group: list[int],
    neighbours: dict[int, set[int]],
    cards: dict[int, BookCard],
    every: list[BookLink],
) -> LinkRing:
    hub = len(neighbours[group[0]]) >= 4
    around = group[1:] if hub else group
    radius = 0 if len(group) == 2 else 50 + 22 * len(around)
    places: dict[int, Point] = {group[0]: (WIDTH / 2, 0)}
    for number, id in enumerate(around):
        angle = 2 * math.pi * number / len(around) + (math.pi / 2 if radius else 0)
        reach = (WIDTH - _BOX_WIDTH) / 2 - 4 if len(group) > 2 else 170
        places[id] = WIDTH / 2 - reach * math.cos(angle), -radius * math.sin(angle)
    heights = [y for _x, y in places.values()]
    top, bottom = min(heights) - _BOX_HEIGHT, max(heights) + _BOX_HEIGHT
    places = {id: (x, y - top) for id, (x, y) in places.items()}

    pairs = defaultdict(list)
    for link in every:
        if link.one in places and link.other in places:
            pairs[frozenset((link.one, link.other))].append(link)
    arrows = [
        _arrow(link, places, (number - (len(shown) - 1) / 2) * (1 if link.one < link.other else -1))
        for shown in (between[:3] for between in pairs.values())
        for number, link in enumerate(shown)
    ]
    boxes = [
        MapBox(cards[id], _lines(cards[id].label, _LONGEST_NAME), round(x), round(y))
        for id, (x, y) in places.items()
    ]
    return LinkRing(round(bottom - top), boxes, arrows)


def _lines(text: str, width: int) -> list[str]:
    return wrap(text, width, max_lines=2, placeholder="…")


def _arrow(link: BookLink, places: dict[int, Point], bend: float) -> MapArrow:
    (x1, y1), (x2, y2) = places[link.one], places[link.other]
    across = bend * _BEND / math.hypot(x2 - x1, y2 - y1)
    aside = (y1 - y2) * across, (x2 - x1) * across
    pull = (x1 + x2) / 2 + 2 * aside[0], (y1 + y2) / 2 + 2 * aside[1]
    start, end = _edge((x1, y1), pull), _edge((x2, y2), pull)
    back = math.atan2(pull[1] - end[1], pull[0] - end[0])
    barbs = [
        (end[0] + 10 * math.cos(back + t), end[1] + 10 * math.sin(back + t)) for t in (-0.35, 0.35)
    ]
    # Words of links that run side by side are staggered, or they would cover each other.
    t = 0.5 + 0.2 * bend * (abs(y2 - y1) > abs(x2 - x1) / 2)
    x, y = (
        (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c
        for a, b, c in zip(start, pull, end, strict=True)
    )
    words = _lines(link.words, _LONGEST_WORDS)
    short = math.dist(start, end) < _LETTER * max(map(len, words), default=0) + 40
    if short and abs(y2 - y1) < abs(x2 - x1) / 2:  # The words would hide the whole arrow.
        y -= _BOX_HEIGHT / 2 + 7 * len(words)
    path = f"M{_xy(start)}Q{_xy(pull)} {_xy(end)}"
    head = f"M{_xy(end)}L{_xy(barbs[0])} {_xy(barbs[1])}z"
    return MapArrow(link, words, path, head, round(x), round(y))


def _edge(centre: Point, toward: Point) -> Point:
    """Where a line from the centre of a box leaves it."""
    dx, dy = toward[0] - centre[0], toward[1] - centre[1]
    scale = max(abs(dx) / (_BOX_WIDTH / 2 + 3), abs(dy) / (_BOX_HEIGHT / 2 + 3), 1)
    return centre[0] + dx / scale, centre[1] + dy / scale


def _xy(point: Point) -> str:
    return f"{point[0]:.0f} {point[1]:.0f}"
