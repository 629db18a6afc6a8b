"""A roll that could have been picked from two pays nothing to those who could have picked it."""

from itertools import cycle

import pytest

from p2p_universalis import rules as r
from p2p_universalis.rules import events as ev
from p2p_universalis.table.values import Sealing
from p2p_universalis.words import dice
from p2p_universalis.words.table import withholding
from tests.rules.table import ANN, BEN, CY, Table

ANN_WINS = 5, 4, 9, 9


def rolling(seats, *excused, **more):
    """Ann and Ben lead with two dice each, and Cy has none."""
    table = Table(seats, **more).fight()
    table.carry(BEN, r.Resolve())
    for seat in excused:
        table.carry(ANN, r.Excuse((seat,)))
    return table


def paid(table, withheld=(CY,)):
    table.close(r.throw(table.state, cycle(ANN_WINS), None, withheld))
    return [(p.who.name, p.won, p.amount) for p in table.last(ev.OutcomeBegan).payouts]


def warning(table):
    waiting = Sealing(r.RoundKind.DICE, table.state.order, (), (CY,), (CY,), (), (ANN, BEN), ())
    return withholding(waiting, table.state)


def test_two_leads_who_could_have_picked_earn_nothing():
    assert "nobody earns anything" in warning(rolling(6))
    table = rolling(6, CY)
    assert paid(table) == [("Ann", True, 0), ("Ben", False, 0)]
    assert [who.name for who in table.last(ev.RollDoubted).withheld] == ["Cy"]
    assert "would have paid 9 coins" in dice.payout(table.last(ev.OutcomeBegan).payouts[0])


def test_a_lone_lead_who_could_have_picked_loses():
    assert "the initiators lose" in warning(rolling(5, BEN))
    assert paid(rolling(5, BEN, CY)) == [("Ben", True, 0), ("Ann", False, 0)]


@pytest.mark.parametrize(
    ("seats", "version", "withheld"), [(5, 2, (CY,)), (3, 2, (CY,)), (6, 2, ()), (6, 1, (CY,))]
)
def test_other_rolls_pay_as_ever(seats, version, withheld):
    table = rolling(seats, CY, ruleset=r.RULESETS[version])
    assert paid(table, withheld) == [("Ann", True, 9), ("Ben", False, 2)]


@pytest.mark.parametrize(
    ("seats", "withheld"), [(5, (CY,)), (6, ()), (6, (3,)), (6, (CY, CY)), (6, (ANN,))]
)
def test_a_doubt_needs_its_grounds(seats, withheld):
    state = rolling(seats, CY).state
    closing = r.ThrownInDoubt(r.throw(state, cycle(ANN_WINS)).throws, None, withheld)
    assert r.close(state, closing).reason is r.Reason.BAD_CLOSING
