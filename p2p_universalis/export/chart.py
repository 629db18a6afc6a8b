"""The geometry of the chart of coins: a strip for each player, so that no colour is needed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from p2p_universalis.present.book.contents import Book

WIDTH = 640
LEFT, RIGHT = 28, 604
_ABOVE, _PLOT, _BELOW = 28, 56, 26
_TICKS_APART = 26


@dataclass(frozen=True)
class ChartStrip:
    name: str
    coins: int
    top: float
    base: float
    line: str
    area: str
    last: float
    """The height at which the line ends."""


@dataclass(frozen=True)
class Chart:
    height: int
    most: int
    strips: list[ChartStrip]
    ticks: list[tuple[float, int]]
    """(x, number) of as many scenes as there is room for."""


def chart(book: Book) -> Chart | None:
    """None before anyone has had coins. All strips share both scales."""
    players = [player for player in book.players if player.history]
    if not players:
        return None
    first = min(player.history[0][0] for player in players)
    most = max(1, *(coins for player in players for _move, coins in player.history))

    def x(move: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * (move - first) / (book.moves + 1 - first), 1)

    strips = []
    for index, player in enumerate(players):
        base = (index + 1) * (_ABOVE + _PLOT)
        points = [(x(move), round(base - _PLOT * n / most, 1)) for move, n in player.history]
        start, height = points[0]
        line = f"M{start} {height}" + "".join(f"H{a}V{b}" for a, b in _thinned(points))
        line += f"H{RIGHT}"
        area = f"{line}V{base}H{start}Z"
        strips.append(
            ChartStrip(player.name, player.coins, base - _PLOT, base, line, area, points[-1][1])
        )
    ticks: list[tuple[float, int]] = []
    for scene in book.scenes:
        if not ticks or x(scene.opened) - ticks[-1][0] >= _TICKS_APART:
            ticks.append((x(scene.opened), scene.number))
    return Chart(len(strips) * (_ABOVE + _PLOT) + _BELOW, most, strips, ticks)


def _thinned(points: list[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    """Within each unit of width, only the extremes and the last point can be seen."""
    for _column, group in groupby(points, key=lambda point: int(point[0])):
        crowd = list(group)
        heights = [y for _x, y in crowd]
        for y in dict.fromkeys([min(heights), max(heights)]):
            if y != heights[-1]:
                yield crowd[0][0], y
        yield crowd[-1]
