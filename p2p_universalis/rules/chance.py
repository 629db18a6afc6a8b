"""The chance of winning a complication, tie dice and re-rolls included (X9, X10)."""

from collections import defaultdict
from fractions import Fraction
from functools import cache, lru_cache
from math import comb

from p2p_universalis.rules.actions import Side
from p2p_universalis.rules.state import State

PRECISION = Fraction(1, 10**12)


def win_chance(state: State, side: Side = Side.INITIATORS) -> Fraction:
    """The chance that a side wins if the pools are rolled as they stand. See `chance`."""
    complication = state.complication
    if complication is None:
        return Fraction(0)
    if complication.winner:
        return Fraction(complication.winner is side)
    return chance(complication.dice(side), complication.dice(side.other))


@lru_cache(maxsize=256)
def chance(ours: int, theirs: int) -> Fraction:
    """The chance that `ours` dice beat `theirs`.

    Every tie adds dice, so this is an endless series. Its terms are summed exactly until less
    than `PRECISION` is left, which is split evenly: the two sides' chances add up to exactly 1.
    """
    won = Fraction(0)
    undecided: dict[tuple[int, int], Fraction] = {(ours, theirs): Fraction(1)}
    while (left := sum(undecided.values(), Fraction(0))) >= PRECISION:
        after_tie: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
        for (a, b), reach in undecided.items():
            if a == b:
                won += reach / 2
                continue
            win, tie, dead_heat = _one_throw(a, b)
            won += reach * win
            # With equal successes, either side's sum is as likely to be the higher.
            after_tie[a + 1, b] += reach * (tie - dead_heat) / 2
            after_tie[a, b + 1] += reach * (tie - dead_heat) / 2
            after_tie[a + 1, b + 1] += reach * dead_heat
        undecided = after_tie
    return won + left / 2


@lru_cache(maxsize=4096)
def _one_throw(a: int, b: int) -> tuple[Fraction, Fraction, Fraction]:
    """The chances of more successes, of as many, and of as many with the same sum."""
    # Our successes plus their failures are binomial, and exceed b exactly when we win.
    ways, ours, theirs, fewer = _binomials(a + b), _binomials(a), _binomials(b), min(a, b)
    heats = sum(ours[k] * theirs[k] * _equal_sums(k) * 25 ** (fewer - k) for k in range(fewer + 1))
    throws = 2 ** (a + b)
    win, tie = Fraction(sum(ways[b + 1 :]), throws), Fraction(comb(a + b, b), throws)
    return win, tie, Fraction(heats, throws * 25**fewer)


def _binomials(n: int) -> list[int]:
    row = [1]
    for k in range(n):
        row.append(row[-1] * (n - k) // (k + 1))
    return row


@cache
def _equal_sums(k: int) -> int:
    """Of the 25**k ways for two sides' k successes to fall, how many have equal sums."""
    # The middle coefficient of (1 + x + ... + x**4) ** 2k, by the recurrence for a power.
    terms = [1]
    for m in range(1, 4 * k + 1):
        weighted = sum((i * (2 * k + 1) - m) * terms[m - i] for i in range(1, min(m, 4) + 1))
        terms.append(weighted // m)
    return terms[-1]
