"""The lobby, votes, and going on without somebody."""

import pytest

from p2p_universalis import rules as r
from p2p_universalis.rules import events as ev
from tests.rules.table import ANN, BEN, CY, DEE, EVE, Table


def test_only_the_host_runs_the_lobby_and_seats_are_never_reused():
    table = Table(start=False)
    assert table.refusal(BEN, r.Start()) == ("NOT_HOST", "T1")
    assert table.refusal(ANN, r.Admit("Ben")) == ("NAME_TAKEN", "T1")
    assert table.refusal(ANN, r.Admit("Dee", b"\x01")) == ("KEY_TAKEN", "T1")
    table.do(ANN, r.Dismiss(BEN), r.Admit("Ben", b"\x01"))
    assert table.refusal(ANN, r.Arrange((ANN, BEN, CY))) == ("BAD_LIST", "T1")
    table.do(ANN, r.Arrange((3, ANN, CY)), r.Start())
    assert (table.state.turn, table.state.players[BEN].left) == (3, True)
    assert table.refusal(ANN, r.Dismiss(CY)) == ("WRONG_PHASE", "T1")


def test_two_to_twelve_play():
    assert Table(1, start=False).refusal(ANN, r.Start()) == ("TOO_FEW_PLAYERS", "T1")
    assert Table(12, start=False).refusal(ANN, r.Admit("Zoe")) == ("TABLE_FULL", "T1")


@pytest.mark.parametrize(
    "setup",
    [
        r.Setup(" "),
        r.Setup("x", coins=-1),
        r.Setup("x", rules=r.HouseRules(scenes=0)),
        r.Setup("x", rules=r.HouseRules(dice=r.Option.ON)),
    ],
)
def test_a_bad_setup_is_refused(setup):
    assert isinstance(r.new_game(setup, "Ann"), r.Refusal)


def test_presets():
    def table(preset):
        rules = r.PRESETS[preset]
        return Table(**{name: getattr(rules, name) for name in rules.__struct_fields__}).frame()

    assert table(r.Preset.SLOW).refusal(BEN, r.Interrupt()) == ("INTERRUPTS_OFF", "H1")
    for preset, coins in [(r.Preset.DIGEST, 30), (r.Preset.PLAYTEST, 35)]:
        game = table(preset)
        game.do(ANN, r.EndScene())
        assert game.coins[BEN] == coins


def test_a_majority_is_of_all_seats_and_must_remain():
    table = Table(4)
    assert table.refusal(ANN, r.Propose(r.Excuse((CY, DEE)))) == ("NO_MAJORITY_LEFT", "T6")
    table.carry(ANN, r.Excuse((DEE,)))
    table.do(ANN, r.Propose(r.Finish()))
    table.do(BEN, r.Vote(True))
    table.do(CY, r.Vote(False))
    assert table.last(ev.VoteClosed).result is ev.Result.DEFEATED


def test_a_fine_gets_past_an_absent_voter():
    table = Table().frame()
    table.do(ANN, r.CallFine(BEN, "rude"), r.Vote(True))
    table.do(BEN, r.Vote(False))
    assert table.refusal(ANN, r.Withdraw()) == ("NOTHING_TO_WITHDRAW", "D2")
    table.carry(ANN, r.Excuse((CY,)))
    assert (table.last(ev.FineDecided).payer, table.state.phase) == (None, "scene")


def test_a_player_needed_for_the_majority_is_excused_from_a_sealed_round_only():
    table = Table().frame()
    table.do(ANN, r.EndScene())
    table.carry(ANN, r.Excuse((CY,)))
    table.carry(ANN, r.Excuse((BEN,)))
    assert (table.state.active, table.state.rounds[0].out) == ((ANN, BEN), (CY, BEN))
    assert table.refusal(ANN, r.Propose(r.Excuse((BEN,)))) == ("NO_MAJORITY_LEFT", "T6")


def test_an_absent_player_cannot_fill_the_stack_of_votes():
    table = Table(5)
    table.do(EVE, r.Propose(r.Excuse((ANN,))), r.Propose(r.Remove(ANN)))
    assert table.refusal(EVE, r.Propose(r.Excuse((BEN,)))) == ("VOTE_OPEN", "T6")
    assert table.refusal(ANN, r.Propose(r.Remove(EVE))) == ("VOTE_OPEN", "T1")
    table.carry(BEN, r.Remove(EVE))
    assert (table.state.order, table.state.rounds) == ((ANN, BEN, CY, DEE), ())


def test_an_excused_framers_powers_go_to_the_next_seat_until_they_act():
    table = Table().win(ANN, 5)
    table.carry(BEN, r.Excuse((ANN,)))
    table.do(BEN, r.Create(r.Kind.PLACE, "mill"))
    assert (table.state.budget, table.coins[BEN]) == (4, 25)
    table.do(ANN, r.SetTime(r.When.NOW))
    assert (table.state.turn, table.state.active) == (ANN, (ANN, BEN, CY))


@pytest.mark.parametrize(("each", "coins"), [(False, [23, 23, 25]), (True, [25, 21, 27])])
def test_a_skipped_turn_is_fined(each, coins):
    table = Table(skip_fine=2, skip_fine_each=each).frame()
    table.carry(ANN, r.Excuse((BEN,)))
    table.do(ANN, r.Pass())
    assert (table.state.turn, table.coins) == (CY, coins)


@pytest.mark.parametrize("phase", ["lobby", "bidding", "ended"])
def test_a_seat_moves_to_a_new_key_in_any_phase(phase):
    table = Table(start=phase != "lobby").to_bidding()
    if phase == "ended":
        table.carry(ANN, r.Finish())
    coins = table.coins
    assert table.refusal(ANN, r.Propose(r.Reseat(CY, b"\x01"))) == ("KEY_TAKEN", "T1")
    table.do(ANN, r.Propose(r.Reseat(CY, b"new")))
    table.do(BEN, r.Vote(True))
    assert table.state.players[CY].key == b"\x02"  # the proposer is no yes
    table.do(ANN, r.Vote(True))
    assert (table.state.players[CY].key, table.coins, table.state.phase) == (b"new", coins, phase)


def test_a_player_who_leaves_hands_on_their_components_and_their_pool_goes():
    table = Table().fight()
    table.carry(BEN, r.Remove(BEN))
    state = table.state
    assert (state.order, state.turn, state.complication) == ((ANN, CY), CY, None)
    assert state.components[table.wolf].controller == CY
    assert table.refusal(BEN, r.Pass()) == ("NOT_SEATED", "T1")


def test_one_player_branches_in_mid_roll_goes_on_and_seats_a_latecomer():
    table = Table().fight()
    table.carry(BEN, r.Resolve())
    table.do(ANN, r.Propose(r.Excuse((CY,))))
    assert table.refusal(CY, r.Branch((ANN,))) == ("BAD_LIST", "G6")
    table.do(CY, r.Branch((CY,)))
    assert (table.state.phase, table.state.turn, table.state.rounds) == ("scene", CY, ())
    assert table.refusal(CY, r.Propose(r.Remove(CY))) == ("TOO_FEW_PLAYERS", "T1")
    assert table.refusal(CY, r.Propose(r.Seat("Dee"))) == ("WRONG_PHASE", "T1")
    table.do(CY, r.EndScene())
    table.carry(CY, r.Seat("Dee", b"dee"))
    table.do(CY, r.Bid(1))
    table.do(DEE, r.Bid(0))
    assert (table.state.order, table.state.scene.number) == ((CY, DEE), 2)


def test_excuses_are_lifted_when_a_branch_leaves_no_majority():
    table = Table()
    table.carry(ANN, r.Excuse((CY,)))
    table.do(ANN, r.Branch((ANN, CY)))
    assert table.state.active == (ANN, CY)


def test_the_game_ends_at_the_scene_limit_or_by_a_vote_in_mid_outcome():
    table = Table(scenes=1).frame()
    table.do(ANN, r.EndScene())
    assert (table.state.phase, r.awaited(table.state)) == ("ended", ())
    table = Table().fight().roll(1, 2, 9, 9)
    table.carry(CY, r.Finish())
    assert (table.state.phase, table.state.stage, table.coins) == ("ended", (), [24, 24, 25])
