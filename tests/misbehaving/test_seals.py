"""Format 2: cheating at seals, and drawing a secret out before its time (G2, G3)."""

import pytest

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import Flaw
from p2p_universalis.rules import events as ev
from p2p_universalis.table.values import News
from tests import inside
from tests.misbehaving.cheat import Cheat, events, holds, signed_by, told_of, vote_at, watch_judge
from tests.misbehaving.hall import Hall

ANN, BEN, CY = range(3)


@pytest.fixture
def hall():
    return Hall.started(2).bidding()


def refusal(hall, cheat, entry):
    ann, signed = hall.tables[ANN], cheat.sign(entry)
    errors = watch_judge(ann)
    cheat.push(ann, signed)
    assert hall.blames(ANN) == [("Cy", "bad-entry")] and not holds(ann, signed)
    return errors[0].flaw


def bids(table):
    return {who.name: amount for who, amount in events(table, ev.BidsRevealed)[-1].bids}


def anns(hall, kind):
    """What Ann's program has signed of one kind, whether or not anybody has it."""
    return signed_by(hall.tables[ANN], hall.desk.keys[ANN], kind)


def in_league(hall):
    """Ben and Cy play on, but settle nothing until they choose to."""
    return [Cheat(table).withhold_votes() for table in hall.tables[1:]]


def settle(hall, league):
    ann = hall.tables[ANN]
    for cheat in league:
        cheat.push_votes(ann, vote_at(ann, cheat.identity))
    hall.wait()


def test_a_commit_for_each_player_and_a_seal_for_each(hall):
    ann, ben, cy = hall.tables
    cheat = Cheat(cy).shirk()
    hall.play(ANN, rules.Bid(5))
    hall.play(BEN, rules.Bid(3))
    hall.cut((ANN, BEN))
    cheat.stop_listening()
    cheat.push(ann, cheat.forge(rules.Bid(1)))
    cheat.push(ben, cheat.forge(rules.Bid(9)))
    hall.wait()
    assert ann.tip_id != ben.tip_id
    assert ann.shared_sealing.revealed == ben.shared_sealing.revealed == ()
    hall.cut((ANN, CY), (BEN, CY))
    assert ann.tip_id == ben.tip_id and ann.shared_sealing.withholding == (CY,)
    hall.excuse(CY, ANN, BEN)
    assert (bids(ben), [debt.seat for debt in ben.state.debts]) == ({"Ann": 5, "Ben": 3}, [CY])
    hall.plays_on(ANN, BEN)


def test_a_seal_that_omits_a_bidder_or_lists_a_stale_commit(hall):
    ann, cheat = hall.tables[ANN], Cheat(hall.tables[CY]).shirk()
    hall.play(ANN, rules.Bid(5))
    stale = cheat.forge(rules.Bid(9))
    cheat.write(stale.entry)
    hall.wait()

    def seal(*evidence):
        return entries.Close(**cheat.heading(), round=cheat.box.key, evidence=evidence)

    assert refusal(hall, cheat, seal(*cheat.box.commits)) is Flaw.FALSE_CLOSE
    hall.carry(rules.AdjustCoins(BEN, 1), ANN, BEN)
    hall.play(BEN, rules.Bid(3))
    assert ann.shared_sealing.sealed == (ANN, BEN)
    assert refusal(hall, cheat, seal(*cheat.box.commits, stale.id)) is Flaw.FALSE_CLOSE
    assert anns(hall, entries.Reveal) == []
    hall.excuse(CY, ANN, BEN)
    assert bids(ann) == {"Ann": 5, "Ben": 3}
    hall.plays_on(ANN, BEN)


def test_changing_a_bid_or_reopening_the_scene_after_the_seal():
    hall = Hall.started(2).scene()
    ann, cheat = hall.tables[ANN], Cheat(hall.tables[CY]).withhold_reveals()
    hall.play(ANN, rules.EndScene())
    before, better = inside.tip(ann), cheat.forge(rules.Bid(6))
    for seat, amount in enumerate((5, 3, 1)):
        hall.play(seat, rules.Bid(amount))
    assert ann.shared_sealing.revealed == (ANN, BEN)
    challenge, tip = rules.Challenge("The scene is not over."), ann.tip_id
    assert refusal(hall, cheat, cheat.forge(challenge).entry) is Flaw.AGAINST_RULES
    honest = (id for id, commit in cheat.box.commits.items() if commit.seat != CY)
    seal = entries.Close(
        **cheat.heading(before), round=cheat.box.key, evidence=(*honest, better.id)
    )
    backdated = better, cheat.sign(seal), *cheat.line(before, [challenge])
    cheat.push(ann, *backdated)
    hall.wait()
    assert holds(ann, *backdated) and ann.tip_id == tip
    opened = cheat.reveal(6, cheat.withheld[0].entry.salt)
    assert refusal(hall, cheat, opened.entry) is Flaw.FALSE_REVEAL
    hall.excuse(CY, ANN, BEN)
    assert bids(ann) == {"Ann": 5, "Ben": 3}
    hall.plays_on(ANN, BEN)


def test_all_the_others_in_league_to_draw_out_a_reveal(hall):
    ann, league = hall.tables[ANN], in_league(hall)
    before = inside.tip(ann)
    for seat, amount in enumerate((5, 3, 1)):
        hall.play(seat, rules.Bid(amount))
    assert ann.shared_sealing.confirming and anns(hall, entries.Reveal) == []
    settle(hall, league)
    assert len(anns(hall, entries.Reveal)) == 1

    # They know her bid now, and settle a line on which theirs are not yet fixed.
    tip = ann.tip_id
    (rival,) = league[0].line(before, [rules.Propose(rules.AdjustCoins(BEN, 1))])
    league[0].push(ann, rival)
    for cheat in league:
        cheat.push_votes(ann, vote_at(ann, cheat.identity, head=rival.id, seen=rival.id))
    hall.wait()
    assert (ann.tip_id, bids(ann)["Ann"]) == (tip, 5)
    assert "Ben, Cy" in told_of(ann, News.SIGNED_BOTH) + told_of(ann, News.FORK)


def test_all_the_others_in_league_to_draw_out_a_disclosure(hall):
    ann, league = hall.tables[ANN], in_league(hall)
    for seat, amount in enumerate((5, 3, 1)):
        hall.play(seat, rules.Bid(amount))
    hall.excuse(ANN, BEN, CY)
    for cheat in league:
        cheat.reveal_at_once()
    hall.wait()

    def disclosures():
        return [m for m in anns(hall, entries.Move) if isinstance(m.action, rules.Disclose)]

    assert [debt.seat for debt in ann.state.debts] == [ANN]
    assert disclosures() == anns(hall, entries.Reveal) == []
    settle(hall, league)
    assert [move.action.amount for move in disclosures()] == [5]


def test_all_the_others_in_league_to_measure_a_bid_by_whether_it_is_sealed_again(hall):
    """On a line that they never settle, they take her coins away to see when she stops."""
    ann = hall.tables[ANN]
    hall.play(ANN, rules.Bid(20))
    league = in_league(hall)
    hall.carry(rules.AdjustCoins(ANN, ann.state.players[ANN].coins - 20, take=True), BEN, CY)
    assert ann.state.players[ANN].coins == 20 and len(anns(hall, entries.Commit)) == 1
    assert hall.view(ANN).sealing.lapsed is None
    settle(hall, league)
    assert hall.view(ANN).sealing.mine == 20


def test_all_the_others_in_league_to_see_a_roll_that_they_can_drop():
    hall = Hall.started(2).scene()
    ann, league = hall.tables[ANN], in_league(hall)
    for cheat in league:
        cheat.reveal_at_once()
    hall.roll()
    assert len(signed_by(ann, league[0].identity, entries.Reveal)) == 2
    assert len(anns(hall, entries.Reveal)) == 1  # that of the first auction
    settle(hall, league)
    assert len(anns(hall, entries.Reveal)) == 2
    assert ann.shared_sealing.confirming and events(ann, ev.DiceRolled) == []


def test_picking_the_better_of_two_rolls():
    """Both leads and Cy are in league, at a table where they are no majority."""
    hall = Hall.started(2, 6).scene()
    dee, honest = hall.tables[3], (3, 4, 5)
    Cheat(hall.tables[CY]).withhold_reveals()
    hall.roll()
    assert dee.shared_sealing.withholding == (CY,)
    hall.excuse(CY, *honest, ANN)
    (outcome,) = events(dee, ev.OutcomeBegan)
    assert [payout.amount for payout in outcome.payouts] == [0, 0]
    assert any(payout.unpaid for payout in outcome.payouts)
    assert [player.winnings for player in dee.state.players] == [0] * 6


def test_a_secret_that_was_revealed_before_its_excuse_still_counts():
    """So a player who drops out at the wrong moment puts no honest roll in doubt."""
    hall = Hall.started(2, 6).scene()
    slow = Cheat(hall.tables[BEN]).withhold_reveals()
    hall.roll()
    hall.excuse(CY, ANN, 3, 4, 5)
    slow.write(slow.local_seat.duty())
    hall.wait()
    (outcome,) = events(hall.tables[3], ev.OutcomeBegan)
    assert any(payout.amount for payout in outcome.payouts)
    assert events(hall.tables[3], ev.RollDoubted) == []
