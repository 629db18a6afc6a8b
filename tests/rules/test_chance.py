"""The chance of winning, against enumeration and against the engine's own dice."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest

from p2p_universalis import rules as r
from tests.rules.player import faces
from tests.rules.table import BEN, Table


@cache
def results(dice):
    """(successes, their sum) -> how many of the 10**dice throws give it, counted die by die."""
    if not dice:
        return {(0, 0): 1}
    ways = Counter()
    for ((hits, total), count), face in product(results(dice - 1).items(), range(1, 11)):
        ways[(hits + 1, total + face) if face <= 5 else (hits, total)] += count
    return ways


@cache
def bounds(ours, theirs, throws):
    """The chances of having won, and of having lost, within so many throws."""
    if not throws:
        return Fraction(0), Fraction(0)
    won, lost, ties = 0, 0, Counter()
    for (a, x), (b, y) in product(results(ours).items(), results(theirs).items()):
        if a[0] == b[0]:
            ties[ours + (a[1] >= b[1]), theirs + (b[1] >= a[1])] += x * y
        won, lost = won + x * y * (a[0] > b[0]), lost + x * y * (a[0] < b[0])
    for pools, ways in ties.items():
        later = bounds(*pools, throws - 1)
        won, lost = won + ways * later[0], lost + ways * later[1]
    return Fraction(won, 10 ** (ours + theirs)), Fraction(lost, 10 ** (ours + theirs))


@pytest.mark.parametrize(("ours", "theirs"), [(1, 0), (1, 1), (1, 2), (3, 1), (0, 3), (4, 3)])
def test_the_chance_lies_within_what_enumeration_allows(ours, theirs):
    won, lost = bounds(ours, theirs, 9)
    assert 1 - won - lost < 1e-5
    assert won < r.chance(ours, theirs) < 1 - lost


def test_the_two_sides_chances_add_up_to_one():
    assert r.chance(5, 8) + r.chance(8, 5) == 1
    assert r.chance(7, 7) == Fraction(1, 2)


def test_the_engines_dice_win_as_often_as_the_board_says():
    table, stream, rolls = Table().fight(2, 1), faces(Random(1)), 4000
    expected = float(r.win_chance(table.state, r.Side.INITIATORS))
    table.carry(BEN, r.Resolve())
    ends = (r.close(table.state, r.throw(table.state, stream)).state for _ in range(rolls))
    wins = sum(state.complication.winner is r.Side.INITIATORS for state in ends)
    assert abs(wins / rolls - expected) < 3 * (expected * (1 - expected) / rolls) ** 0.5
