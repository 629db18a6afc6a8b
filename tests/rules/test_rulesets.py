"""A later version of the rules is an addition: here, a toy one beside version 1."""

import ast
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import msgspec
import pytest

from p2p_universalis import commands
from p2p_universalis import rules as r
from p2p_universalis.commands import slots, vocabulary
from p2p_universalis.commands.declaring import Command
from p2p_universalis.rules.area import Area, gather, just
from p2p_universalis.rules.refusals import Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.rulesets import AREAS
from p2p_universalis.words.refusals import explain
from tests.rules.table import ANN, BEN, Table

TOYS = Area(since=2)


class Weather(r.Purchase, frozen=True, tag="weather"):
    text: str


@TOYS.move(Weather, "W1")
def _weather(d, seat, action):
    d.set_scene(time=action.text)
    d.charge(3, r.events.Why.FACT, "W1")
    return action.text


TOYS.offer("weather", "W1", Moment.BUYING, 5, just(Weather(r.BLANK)))


class Feast(r.Motion, frozen=True, tag="feast"):
    pass


@TOYS.move(Feast, "W2")
def _feast(d, motion):
    for seat in d.state.order:
        d.transfer(None, seat, 10, r.events.Why.ADJUSTMENT)


def _no_fines_while_bidding(d, seat, action):
    if d.state.phase is r.Phase.BIDDING and isinstance(action, r.CallFine):
        raise Refused(r.Reason.SITTING_OUT, "W3")


def _tip_the_framer(d, before):
    if d.state.scene_number > before.scene_number:
        d.transfer(None, d.state.scene.framer, 100, r.events.Why.ADJUSTMENT)


TOYS.before_moves.append(_no_fines_while_bidding)
TOYS.after_moves.append(_tip_the_framer)

V1, TOY = gather(1, (*AREAS, TOYS)), gather(2, (*AREAS, TOYS))
LATER = (Weather("rain"), r.Sentence("Rain.", (r.Part(Weather("rain")),)), r.Propose(Feast()))


def kinds(table):
    return {offer.kind: offer for offer in r.offers(table.state, ANN)}


def test_a_new_move_is_offered_priced_saved_and_undone(monkeypatch):
    monkeypatch.setitem(r.RULESETS, 2, TOY)
    table = Table(ruleset=TOY).frame()
    before = table.state
    assert kinds(table)["weather"].price.total == 3
    table.do(ANN, LATER[1])
    assert (table.state.scene.time, table.coins[ANN]) == ("rain", before.players[ANN].coins - 3)
    assert r.restore(r.snapshot(table.state)) == table.state
    table.do(ANN, r.Undo())
    assert (table.state.scene, table.state.players) == (before.scene, before.players)
    table.carry(ANN, Feast())
    assert table.coins[BEN] == 35


@pytest.mark.parametrize("action", LATER)
def test_an_older_game_neither_decodes_nor_plays_it(action):
    wire = msgspec.json.encode(action)
    assert msgspec.json.decode(wire, type=TOY.actions) == action
    for older in (V1.actions, r.ActionV1):
        with pytest.raises(msgspec.ValidationError):
            msgspec.json.decode(wire, type=older)
    table = Table(ruleset=V1).frame()
    assert "weather" not in kinds(table)
    assert "This game keeps version 1 of the rules" in explain(r.apply(table.state, ANN, action))


def test_a_version_can_act_before_and_after_every_move():
    old, new = (Table(ruleset=each).to_bidding() for each in (V1, TOY))
    assert new.refusal(ANN, r.CallFine(BEN, "late")) == ("SITTING_OUT", "W3")
    assert isinstance(r.apply(old.state, ANN, r.CallFine(BEN, "late")), r.Accepted)
    assert new.win().coins[ANN] == old.win().coins[ANN] + 100


def test_a_house_rule_that_the_version_lacks_is_refused_and_not_suggested():
    keys = tuple(key for key in V1.house_rules if key is not r.RuleKey.TAKEOVER)
    older = replace(V1, house_rules=keys)
    table = Table(ruleset=older)
    assert table.refusal(ANN, r.SetRule(r.RuleKey.TAKEOVER, 2))[0] == "LATER_RULES"
    assert commands.complete("/rule take", Table().state, ANN)
    assert not commands.complete("/rule take", table.state, ANN)
    founded = r.new_game(r.Setup("Test", rules=r.HouseRules(takeover=2)), "Ann", b"", older)
    assert founded.reason is r.Reason.LATER_RULES


def test_its_command_is_known_only_to_games_that_have_it(monkeypatch):
    command = Command("weather", "погода", "W1", "Set the weather.", Weather, slots.text())
    monkeypatch.setattr(vocabulary, "COMMANDS", (*vocabulary.COMMANDS, command))
    monkeypatch.setitem(vocabulary.BY_SPELLING, "weather", command)
    for ruleset, known in (TOY, True), (V1, False):
        state = Table(ruleset=ruleset).frame().state
        assert ("/weather TEXT" in commands.help_text("", ruleset)) == known
        assert bool(commands.complete("/weat", state, ANN)) == known
        assert commands.parse("/weather rain", state, ANN) == Weather("rain")
    assert commands.write(Weather("rain"), state) == "/weather rain"


def test_no_name_hides_another_in_the_package():
    """`rules` gathers its modules' names with star imports, where a clash would go unseen."""
    for line in ast.parse(Path(r.__file__).read_text("utf-8")).body:
        if isinstance(line, ast.ImportFrom) and line.names[0].name == "*":
            for name, value in vars(import_module(line.module)).items():
                if name[0] != "_" and getattr(value, "__module__", None) == line.module:
                    assert getattr(r, name) is value, name
