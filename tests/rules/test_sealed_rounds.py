"""What only a network brings about: withheld bids and dice, and seats that come and go."""

import pytest

from p2p_universalis import rules as r
from p2p_universalis.rules import events as ev
from tests.rules.table import ANN, BEN, CY, DEE, EVE, Table


def withheld(seat, bids):
    table = Table().to_bidding()
    table.close(r.BidsOpened(bids, ((seat, b"token"),)))
    return table


def test_a_recorded_bid_is_no_move_and_shows_no_amount():
    table = Table().to_bidding()
    result = r.apply(table.state, BEN, r.Bid(7))
    assert result.state.moves == table.state.moves
    assert result.events == (ev.BidSealed(ev.Who(BEN, "Ben")),)
    assert r.awaited(result.state) == (ANN, CY)
    assert r.verdict(result.state) is None


def test_a_debtor_can_neither_spend_nor_bid_until_the_bid_is_disclosed():
    table = withheld(CY, ((ANN, 4), (BEN, 1)))
    assert table.state.debts == (r.Debt(CY, 1, b"token", winning_bid=5),)
    hero = table.do(ANN, r.Create(r.Kind.PLACE, "mill"), r.Create(r.Kind.CHARACTER, "hero"))
    assert table.refusal(CY, r.Take(hero)) == ("IN_DEBT", "S1")
    table.do(ANN, r.SetTime(r.When.NOW), r.EndScene())
    assert table.refusal(CY, r.Bid(1)) == ("IN_DEBT", "S1")
    assert table.refusal(CY, r.Disclose(2, 0)) == ("NO_DEBT", "S1")
    table.do(CY, r.Disclose(1, 4, b"salt"), r.Bid(30))
    assert not table.state.debts


@pytest.mark.parametrize(
    ("seat", "amount", "left"),
    [(ANN, 3, 25), (ANN, 4, 21), (CY, 4, 25), (CY, 5, 20), (CY, 10**30, 0), (CY, -3, 25)],
)
def test_a_disclosed_bid_is_paid_if_it_would_have_won(seat, amount, left):
    table = withheld(seat, ((BEN, 4),))
    table.do(seat, r.Disclose(1, amount))
    assert (table.coins[seat], table.state.turn, table.state.budget) == (left, BEN, 4)


def test_the_table_may_forgive_a_debt():
    table = withheld(CY, ((ANN, 0), (BEN, 0)))
    table.carry(ANN, r.Forgive(CY))
    assert (table.state.debts, table.coins[CY]) == ((), 25)


def test_a_bid_above_ones_coins_cannot_win_and_costs_them_all():
    table = Table().to_bidding()
    table.close(r.BidsOpened(((ANN, 26), (BEN, 2), (CY, -1))))
    assert (table.state.turn, table.coins) == (BEN, [0, 23, 25])


def test_a_seat_without_a_bid_loses_even_a_tie_at_zero():
    table = Table().to_bidding()
    table.close(r.BidsOpened(((CY, 0),)))
    assert table.state.turn == CY


def test_without_any_good_bid_a_blameless_seat_frames():
    assert withheld(ANN, ()).state.turn == BEN


def test_the_excused_sit_an_auction_out_and_a_latecomer_bids():
    table = Table(5).to_bidding()
    table.carry(ANN, r.Excuse((EVE, CY)))
    assert table.refusal(CY, r.Bid(1)) == ("EXCUSED", "T6")
    table.do(CY, r.Return())
    table.carry(ANN, r.Seat("Fay", b"fay"))
    assert r.open_rounds(table.state)[0].out == (EVE, CY)
    assert table.refusal(CY, r.Bid(1)) == ("SITTING_OUT", "T6")
    assert r.awaited(table.state) == (ANN, BEN, DEE, 5)
    assert table.coins[5] == 25


def test_under_version_1_a_latecomer_sits_the_open_auction_out():
    table = Table(ruleset=r.RULESETS[1]).to_bidding()
    table.carry(ANN, r.Seat("Dee", b"dee"))
    assert table.refusal(DEE, r.Bid(1)) == ("SITTING_OUT", "T6")


def test_bids_close_under_an_excuse_but_under_no_other_vote():
    table = Table().to_bidding()
    closing = r.BidsOpened(((ANN, 0), (BEN, 1), (CY, 0)))
    table.do(ANN, r.Propose(r.Finish()), r.Bid(0))
    assert not r.can_close(table.state, r.open_rounds(table.state)[0])
    assert r.close(table.state, closing).reason is r.Reason.BAD_CLOSING
    table.do(ANN, r.Withdraw(), r.Propose(r.Excuse((CY,))))
    assert r.can_close(table.state, r.open_rounds(table.state)[0])
    table.close(closing)
    assert table.last(ev.VoteClosed).result is ev.Result.LAPSED
    assert table.state.active == (ANN, BEN, CY)


def test_a_challenge_to_the_end_of_a_scene_suspends_the_bidding():
    table = Table().frame(bid=5)
    table.do(ANN, r.EndScene(fade=True))
    bidding = r.open_rounds(table.state)
    table.do(BEN, r.Challenge("too soon"))
    assert r.open_rounds(table.state) == ()
    assert r.close(table.state, r.BidsOpened(())).reason is r.Reason.BAD_CLOSING
    table.do(BEN, r.Withdraw())
    assert r.open_rounds(table.state) == bidding
    table.do(BEN, r.Challenge("too soon"))
    table.do(ANN, r.Concede())
    state = table.state
    assert (state.phase, state.turn, state.budget, table.coins) == ("scene", ANN, 3, [20, 25, 25])
    assert state.components[table.hero].controller == ANN


@pytest.mark.parametrize("version", r.RULESETS)
def test_a_suspended_auction_still_allows_an_excuse_that_leaves_no_majority(version):
    table, excuse = Table(2, ruleset=r.RULESETS[version]).frame(bid=5), r.Excuse((ANN,))
    table.do(BEN, r.Challenge("not a hero"))
    assert table.refusal(BEN, r.Propose(excuse))[0] == "NO_MAJORITY_LEFT"
    table.do(BEN, r.Withdraw())
    table.do(ANN, r.EndScene(fade=True))
    table.do(BEN, r.Challenge("too soon"))
    table.carry(BEN, excuse)
    assert (table.state.phase, table.state.active) == ("challenge", (ANN, BEN))
    assert table.refusal(BEN, r.Propose(excuse))[0] == "NO_MAJORITY_LEFT"  # Ann is out already.
    table.do(BEN, r.Withdraw())
    assert (r.open_rounds(table.state)[0].out, r.awaited(table.state)) == ((ANN,), (BEN,))


def test_sealed_dice_draw_on_through_a_tie():
    table = Table().fight(2, 1).roll(1, 9, 4, *(2, 3, 7, 5))
    first, second = (event for event in table.events if isinstance(event, ev.DiceRolled))
    assert (first.winner, second.winner) == (None, r.Side.INITIATORS)
    assert table.pools == {ANN: 2, BEN: 2}
    assert [player.winnings for player in table.state.players] == [5, 2, 0]


def test_endless_ties_go_to_the_targets():
    table = Table().fight().roll(*[10] * 10_000)
    assert table.state.complication.winner is r.Side.TARGETS
    assert len(table.state.complication.throws) == r.limits.MAX_THROWS


def test_a_lead_who_withholds_loses_and_earns_nothing():
    table = Table().fight().roll(1, 2, 3, 9, forfeit=ANN)
    assert table.state.outcome == (BEN, ANN)
    assert [player.winnings for player in table.state.players] == [0, 3, 0]


def test_leads_are_the_first_players_present_and_only_they_forfeit():
    table = Table().fight()
    table.do(CY, r.JoinSide(r.Side.TARGETS))
    table.carry(BEN, r.Excuse((ANN,)))
    table.carry(BEN, r.Resolve())
    (round,) = r.open_rounds(table.state)
    assert (round.kind, round.leads, round.out) == (r.RoundKind.DICE, (None, BEN), (ANN,))
    assert r.verdict(table.state) is None
    closing = r.throw(table.state, iter([1, 1, 1, 1]), CY)
    assert r.close(table.state, closing).reason is r.Reason.BAD_CLOSING


@pytest.mark.parametrize(
    "throws",
    [
        (),
        (((ANN, (1,)), (BEN, (1,))),),  # ends on a tie
        (((ANN, (1, 1)), (BEN, (9,))),),  # a die too many
        (((ANN, (0,)), (BEN, (9,))),),
        (((ANN, (1,)), (BEN, (9,))),) * 2,  # goes on after a win
    ],
)
def test_impossible_throws_are_refused(throws):
    table = Table().fight(1, 1)
    table.carry(BEN, r.Resolve())
    assert isinstance(r.close(table.state, r.Thrown(throws)), r.Refusal)


def test_a_tie_of_table_dice_opens_a_new_round_and_anyone_rolls_for_the_excused():
    table = Table(dice=r.Option.TABLE).fight(1, 1)
    table.carry(BEN, r.Resolve())
    opened = table.state.rounds[0].opened
    table.do(ANN, r.Roll((8,)))
    table.do(BEN, r.Roll((9,)))
    assert table.state.rounds[0].opened == opened + 1
    assert table.refusal(CY, r.Roll((1, 1), ANN)) == ("NOT_EXCUSED", "T6")
    table.carry(BEN, r.Excuse((ANN,)))
    table.do(CY, r.Roll((1, 2), ANN))
    table.do(BEN, r.Roll((9, 9)))
    assert (table.state.turn, table.coins[ANN]) == (BEN, 25)  # 22, and 3 pocketed for her
