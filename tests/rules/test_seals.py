"""Once secrets are being revealed, nothing can reopen their round or change what it is worth."""

import pytest

from p2p_universalis import rules as r
from p2p_universalis.words.status import status
from tests.rules.table import ANN, BEN, CY, Table

V1 = r.RULESETS[1]
EVERYONE = r.BidsSealed((ANN, BEN, CY))


def auction(**more):
    table = Table(**more).frame()
    table.do(ANN, r.EndScene())
    return table


def sealed():
    table = auction()
    table.close(EVERYONE)
    return table


def rolling(**more):
    table = Table(**more).fight()
    table.carry(BEN, r.Resolve())
    return table


@pytest.mark.parametrize(
    ("make", "refusal"), [(sealed, ("BIDS_OPENING", "S1")), (rolling, ("DICE_ROLLING", "X9"))]
)
def test_only_what_gets_past_an_absent_player_is_accepted(make, refusal):
    table = make()
    held_up = r.Challenge("no"), r.CallFine(ANN, "late"), r.Propose(r.AdjustCoins(ANN, 1)), r.Bid(1)
    for action in (*held_up, r.Propose(r.Finish()), r.Propose(r.Seat("Dee"))):
        assert table.refusal(BEN, action) == refusal
    assert {offer.kind for offer in r.offers(table.state, BEN)} == {"excuse", "remove", "branch"}
    table.do(BEN, r.Propose(r.Remove(CY)), r.Withdraw())
    table.carry(BEN, r.Reseat(ANN, b"new"))
    table.carry(BEN, r.Excuse((CY,)))
    table.do(CY, r.Return())
    assert table.refusal(CY, r.CallFine(ANN, "late")) == refusal


def test_a_sealed_auction_closes_as_any_other():
    table = sealed()
    assert table.state.rounds[0].sealed and "being opened" in status(table.state, ANN)
    table.close(r.BidsOpened(((ANN, 1), (BEN, 3), (CY, 0))))
    assert (table.state.scene.framer, table.state.budget) == (BEN, 3)


def test_a_seal_lists_exactly_those_who_take_part_and_comes_once():
    table = auction()
    table.carry(ANN, r.Excuse((CY,)))
    for seats in (ANN,), (BEN, ANN), (ANN, BEN, CY), (ANN, BEN, BEN):
        assert r.close(table.state, r.BidsSealed(seats)).reason is r.Reason.BAD_CLOSING
    table.close(r.BidsSealed((ANN, BEN)))
    assert r.close(table.state, r.BidsSealed((ANN, BEN))).reason is r.Reason.BAD_CLOSING


def test_a_branch_bids_anew():
    table = sealed()
    table.do(ANN, r.Branch((ANN, BEN, CY)))
    table.do(ANN, r.Bid(1))
    table.close(EVERYONE)


def test_version_1_has_no_seal_and_real_dice_need_none():
    assert r.close(auction(ruleset=V1).state, EVERYONE).reason is r.Reason.BAD_CLOSING
    for table in rolling(ruleset=V1), rolling(dice=r.Option.TABLE):
        table.do(CY, r.CallFine(ANN, "late"))


def test_only_a_lobby_can_adopt_later_rules():
    lobby = Table(start=False, ruleset=V1).state
    assert r.adopt_rules(lobby, 2) == Table(start=False).state
    assert r.adopt_rules(Table(ruleset=V1).state, 2).reason is r.Reason.WRONG_PHASE
