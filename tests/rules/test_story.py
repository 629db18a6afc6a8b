"""Sentences, undoing and striking, and the finer points of complications."""

import pytest

from p2p_universalis import rules as r
from p2p_universalis.rules import events as ev
from tests.rules.table import ANN, BEN, CY, Table

GUARD = r.Create(r.Kind.CHARACTER, "guard")


def strike(table, made, challenger=CY):
    table.do(challenger, r.Challenge("no", made // r.limits.IDS_PER_MOVE))
    table.do(table.state.challenge.author, r.Concede())


def test_a_sentence_is_one_move_whose_parts_build_on_each_other():
    table = Table().frame(bid=3)
    parts = (r.Part(GUARD, 2, 7), r.Part(r.Name(r.made_by(0), "Olaf"), 9, 13))
    sentence = r.Sentence("A guard, Olaf, yawns.", parts)
    assert r.quote(table.state, ANN, sentence) == r.Price(coins=1, budget=1)
    moves, guard = table.state.moves, table.do(ANN, sentence)
    assert (table.state.moves, r.by_name(table.state, " OLAF")) == (moves + 1, (guard,))
    assert table.last(ev.Narrated).paid == ((2, 7), (9, 13))
    refusal = r.apply(table.state, ANN, r.Sentence("x", (r.Part(GUARD), r.Part(r.Exit(-2)))))
    assert (refusal.reason, refusal.part) == (r.Reason.NO_SUCH_COMPONENT, 1)
    overlap = r.Sentence("guard", (r.Part(GUARD, 0, 3), r.Part(GUARD, 2, 5)))
    assert table.refusal(ANN, overlap) == ("BAD_SPAN", "T4")
    assert table.refusal(ANN, r.Sentence("x", (r.Part(GUARD),) * 22))[0] == "CANNOT_AFFORD"


def test_striking_fells_what_stood_on_a_move_and_keeps_the_ids_of_the_rest():
    table = Table().frame(bid=3)
    first, second = table.do(ANN, GUARD), table.do(ANN, GUARD)
    table.do(ANN, r.Pass())
    take, trait = table.do(BEN, r.Take(first)), table.do(BEN, r.AddTrait(first, "tall"))
    assert r.label(table.state, table.state.components[second]) == "guard#2"
    moves = table.state.moves
    strike(table, first)
    state = table.state
    assert sorted(state.struck) == [made // r.limits.IDS_PER_MOVE for made in (first, take, trait)]
    assert (r.by_role(state, "Guard"), state.moves) == ((second,), moves + 2)
    assert (state.turn, state.budget, table.coins) == (BEN, 1, [21, 25, 25])


def test_a_move_falls_if_it_would_now_cost_more():
    table = Table().frame()
    rule = table.do(ANN, r.SetRule(r.RuleKey.TAKEOVER, 0))
    assert r.quote(table.state, BEN, r.Take(table.hero)) == r.Price(house_rule=r.RuleKey.TAKEOVER)
    table.do(BEN, r.Take(table.hero))
    strike(table, rule)
    assert (table.state.rules.takeover, table.state.components[table.hero].controller) == (1, ANN)


def test_a_reversed_payment_moves_only_what_the_payer_has():
    table = Table(coins=2).win(ANN, 0)
    time = table.do(ANN, r.SetTime(r.When.FUTURE))
    table.carry(ANN, r.AdjustCoins(BEN, 9, take=True))
    strike(table, time)
    assert table.coins == [1, 0, 2]


def test_a_refund_to_the_budget_of_an_ended_scene_is_lost_with_it():
    table = Table().frame(bid=3)
    guard, end = table.do(ANN, GUARD), table.do(ANN, r.EndScene())
    strike(table, guard)
    assert (table.state.phase, table.state.budget, table.coins[ANN]) == ("bidding", 0, 27)
    strike(table, end)
    assert (table.state.phase, table.state.budget, table.coins[ANN]) == ("scene", 1, 22)


def test_a_refund_of_pocketed_winnings_goes_to_coins():
    table = Table().fight().roll(1, 2, 9, 9)
    flaw = table.do(ANN, r.AddTrait(table.wolf, "lame", harmful=True))
    kept = table.do(ANN, r.AddTrait(table.wolf, "wet"))
    table.do(ANN, r.Pass())
    table.do(BEN, r.Pass())
    strike(table, flaw)
    assert (table.coins[ANN], kept in table.state.facts, table.state.phase) == (23, True, "scene")
    assert table.refusal(CY, r.Challenge("no", table.wolf // 1000))[0] == "NOTHING_TO_CHALLENGE"


def test_undo_goes_back_move_by_move_until_somebody_elses():
    table = Table().frame()
    table.do(ANN, r.Colour("Rain."), r.Undo(), r.Undo())
    assert (table.state.phase, table.state.budget) == ("framing", 1)
    assert r.missing_frame(table.state) == ("cast",)
    table.do(BEN, r.Take(table.place))
    assert table.refusal(ANN, r.Undo()) == ("NOTHING_TO_UNDO", "T5")


def test_undoing_a_tenet_gives_the_turn_back():
    table = Table()
    table.do(ANN, r.Tenet("No guns"), r.Undo())
    assert (table.state.turn, table.coins[ANN], table.state.tenets) == (ANN, 25, ())


@pytest.mark.parametrize("armed", list(r.Party))
def test_disallowing_the_deciding_fact_overturns_a_challenge(armed):
    table = Table()
    tenet = table.do(ANN, r.Tenet("No guns"))
    guard = table.frame().do(ANN, GUARD)
    table.do(BEN, r.Challenge("no"), r.Escalate())
    for seat, party in [(BEN, r.Party.CHALLENGER), (CY, None), (ANN, r.Party.AUTHOR)]:
        stake = r.Stake(party, 2, tenet) if party is armed else r.Stake(party, 3)
        table.do(seat, stake if party else r.Pass())
    assert (guard in table.state.components) == (armed is r.Party.AUTHOR)
    decided = table.state
    table.carry(CY, r.Disallow(tenet))
    stands = armed is r.Party.CHALLENGER
    assert (guard in table.state.components, not table.state.struck) == (stands, stands)
    assert table.coins[ANN] == (18 if stands else 20)
    table.state = decided
    table.do(ANN, r.Colour("And so on."))
    assert table.refusal(CY, r.Propose(r.Disallow(tenet))) == ("NOT_CITED", "D4")


def test_a_challenge_reaches_only_so_far_back():
    table = Table().frame()
    table.do(ANN, *[r.Colour("On and on.")] * r.limits.MAX_STATEMENTS)
    assert len(table.state.statements) == r.limits.MAX_STATEMENTS
    assert table.refusal(BEN, r.Challenge("no", table.hero // 1000))[0] == "NOTHING_TO_CHALLENGE"


def test_the_oldest_statement_stays_within_reach_of_its_open_challenge():
    table = Table().frame()
    guard = table.do(ANN, GUARD)
    table.do(ANN, *[r.Colour("On and on.")] * (r.limits.MAX_STATEMENTS - 1))
    table.do(BEN, r.Challenge("no", guard // r.limits.IDS_PER_MOVE))
    table.carry(BEN, r.AdjustControl(table.hero, CY))
    table.do(ANN, r.Concede())
    assert table.state.stage == (table.place, table.hero)
    assert table.state.components[table.hero].controller == CY


def test_repealing_a_house_rule_brings_back_the_one_before():
    table = Table(refresh=7).frame()
    first, second = (table.do(ANN, r.SetRule(r.RuleKey.REFRESH, coins)) for coins in (8, 9))
    table.do(ANN, r.Repeal(second))
    assert table.state.rules.refresh == 8
    table.do(ANN, r.Repeal(first))
    assert table.state.rules.refresh == 7


def test_after_a_quiet_round_a_majority_rolls_and_undoing_is_no_way_to_stall():
    table = Table().fight()
    table.do(BEN, r.Pass())
    table.do(CY, r.Pass())
    table.do(ANN, r.Propose(r.Resolve()))
    assert table.state.rounds[-1].unanimous
    table.do(BEN, r.Vote(False))
    table.do(ANN, r.Pass())
    table.do(BEN, r.BuyDice(1), r.Undo(), r.Pass())
    table.do(CY, r.Propose(r.Resolve()))
    table.do(BEN, r.Vote(False))
    table.do(ANN, r.Vote(True))
    assert table.state.phase == "rolling"


def test_each_instance_draws_on_its_templates_traits():
    table = Table().fight()
    orc = table.do(BEN, r.Create(r.Kind.CHARACTER, "orc", template=True))
    strong = table.do(BEN, r.AddTrait(orc, "strong"))
    one, two = table.do(BEN, r.Instantiate(orc)), table.do(BEN, r.Instantiate(orc))
    table.do(BEN, r.Draw(one, strong), r.Draw(two, strong))
    assert table.refusal(BEN, r.Draw(one, strong)) == ("ALREADY_DRAWN", "X5")
    assert table.refusal(BEN, r.Enter(orc)) == ("IS_A_TEMPLATE", "P2")
    assert [source.text for source in table.state.complication.pool(BEN).sources[1:]] == [
        "strong"
    ] * 2
    unused = [(part.id, trait.text) for part, trait in r.unused_traits(table.state)]
    assert unused[-2:] == [(one, "orc"), (two, "orc")]
    assert r.importance(table.state, table.state.components[one]) == 1


def test_a_later_narrator_cannot_buy_back_what_an_earlier_one_removed():
    table = Table().fight()
    fangs = table.do(BEN, r.AddTrait(table.wolf, "клыки"))
    table.roll(4, 5, 9, 9).do(ANN, r.RemoveTrait(table.wolf, fangs), r.Exit(table.wolf), r.Pass())
    for action in (r.AddTrait(table.wolf, "Клыки"), r.Enter(table.wolf)):
        assert table.refusal(BEN, action) == ("REVERSES_OUTCOME", "X12")


def test_a_later_narrator_cannot_repeal_or_eliminate_what_an_earlier_one_brought():
    table = Table().fight()
    ghost = table.do(BEN, GUARD)
    table.do(BEN, r.Eliminate(ghost))
    older = table.do(BEN, r.AddFact("It rains"))
    fact = table.roll(4, 5, 9, 9).do(ANN, r.Restore(ghost), r.AddFact("Wolves fear fire"))
    table.do(ANN, r.Pass())
    for action in (r.Repeal(fact), r.Eliminate(ghost)):
        assert table.refusal(BEN, action) == ("REVERSES_OUTCOME", "X12")
    table.do(BEN, r.Repeal(older))


def test_a_pool_is_capped():
    table = Table(coins=200).fight(theirs=r.limits.MAX_POOL)
    assert table.refusal(BEN, r.BuyDice(1)) == ("POOL_FULL", "X7")


def test_scenes_in_story_time():
    table = Table().frame()
    for opening in (r.SetTime(r.When.PAST), r.Continue(), r.SetTime(r.When.FUTURE), r.Resume(1)):
        table.do(ANN, r.EndScene())
        table.win().do(ANN, opening)
        for key in (table.place, table.hero):
            if key not in table.state.stage:
                table.do(ANN, r.Enter(key))
    assert [scene.number for scene in r.story_order(table.state)] == [2, 3, 1, 5, 4]
    assert table.state.components[table.hero].appearances == (1, 2, 3, 4, 5)
