"""The scenarios hold, and between them every rule both allows and forbids something."""

import re
from pathlib import Path

import pytest

from p2p_universalis import rules as r
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.events import Why
from tests.commands.playing import SCENARIOS, run

SECTIONS = {"T": 7, "S": 8, "U": 3, "C": 10, "D": 6, "X": 13, "H": 2, "P": 6, "A": 6}
RULES = {f"{letter}{n}" for letter, count in SECTIONS.items() for n in range(1, count + 1)}

# These say what follows from a move, so what they forbid is refused under another number.
CONSEQUENCES = {"S2", "S7", "U3", "C4", "D5", "X10", "X11", "P1"}
FOUNDING = {"A6"}  # It refuses a world, before any line is played: see test_worlds.py.


def event(kind, /, **fields):
    def shown(before, action, happened):
        return isinstance(happened, kind) and all(
            getattr(happened, name) == value for name, value in fields.items()
        )

    return shown


def during(phase, shown):
    return lambda before, *rest: (
        before is not None and before.phase == phase and shown(before, *rest)
    )


def where(kind, holds):
    return lambda before, action, happened: (
        isinstance(happened, kind) and holds(before, action, happened)
    )


# An accepted move carries no rule number, so each rule is known by an event that only it causes.
AT_WORK = {
    "T1": event(ev.Started),
    "T2": during("tenets", event(ev.FactAdded, kind="tenet")),
    "T3": during("framing", event(ev.FactAdded, kind="tenet")),
    "T4": event(ev.Spoke),
    "T5": event(ev.Repealed),
    "T6": event(ev.Excused),
    "T7": event(ev.CoinsMoved, why=Why.ADJUSTMENT, balance=0),
    "S1": event(ev.BidsRevealed, tie=True),
    "S2": event(ev.CoinsMoved, purse="budget", why=Why.COMPONENT),
    "S3": event(ev.Framed),
    "S4": event(ev.SceneFollowed, resumed=False),
    "S5": event(ev.SceneFollowed, resumed=True),
    "S6": event(ev.SceneEnded, faded=True),
    "S7": event(ev.CoinsMoved, why=Why.REFRESH),
    "S8": event(ev.GameEnded, by_vote=True),
    "U1": during("scene", event(ev.Passed)),
    "U2": event(ev.Interrupted),
    "U3": where(ev.Narrated, lambda before, action, told: told.by.seat != before.turn),
    "C1": event(ev.Created, on_stage=False, is_template=False),
    "C2": event(ev.TraitRemoved),
    "C3": event(ev.FactAdded, kind="event"),
    "C4": event(ev.Eliminated, importance=4),
    "C5": event(ev.FactAdded, kind="departure"),
    "C6": event(ev.Restored),
    "C7": event(ev.Entered),
    "C8": where(ev.PlaceChanged, lambda before, action, change: change.old is not None),
    "C9": where(
        ev.TraitAdded,
        lambda before, action, added: (
            added.thing.id in before.components and added.thing.id not in before.stage
        ),
    ),
    "C10": event(ev.ControlTaken, adjusted=False),
    "D1": event(ev.Challenged),
    "D2": event(ev.ChallengeEnded, ending="conceded"),
    "D3": event(ev.Staked),
    "D4": event(ev.Reinstated),
    "D5": where(ev.Struck, lambda before, action, struck: len(struck.moves) > 1),
    "D6": event(ev.FineDecided),
    "X1": event(ev.ComplicationStarted, obstacle=True),
    "X2": event(ev.SideJoined),
    "X3": during("complication", event(ev.ControlTaken)),
    "X4": event(ev.PoolChanged, origin="trait", harmful=True),
    "X5": event(ev.PoolChanged, origin="fact"),
    "X6": where(
        ev.PoolChanged,
        lambda before, action, drawn: (
            isinstance(action, r.Draw) and before.facts[action.trait].kind == "name"
        ),
    ),
    "X7": event(ev.PoolChanged, origin="bought", count=-1),
    "X8": event(ev.RollOpened),
    "X9": event(ev.DiceRolled, winner="initiators"),
    "X10": event(ev.PoolChanged, origin="tie"),
    "X11": event(ev.CoinsMoved, why=Why.WINNINGS),
    "X12": during("outcome", event(ev.TraitAdded)),
    "X13": event(ev.CoinsMoved, why=Why.POCKETED),
    "H1": event(ev.RuleSet),
    "H2": event(ev.ControlTaken, adjusted=True),
    "P1": event(ev.TraitAdded, times=2),
    "P2": where(ev.Created, lambda before, action, made: made.template is not None),
    "P3": event(ev.Barred),
    "P4": event(ev.TraitAdded, kind="member"),
    "P5": event(ev.TraitAdded, kind="owns"),
    "P6": event(ev.Gave),
    "A1": during("challenge", event(ev.Reworded)),
    "A2": event(ev.Spent),
    "A3": event(ev.Titled),
    "A4": event(ev.SteppedAway),
    "A5": event(ev.Unveiled),
    "A6": where(ev.Entered, lambda before, action, entry: before.facts[entry.thing.id].move == 0),
}


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_scenario_holds(path):
    accepted, refused = run(path)
    assert accepted and refused


def test_a_wrong_expectation_is_noticed(tmp_path):
    for index, comment in enumerate(['#= {"coins": {"Ann": 25}}', "#! it is fine (T2)"]):
        path = tmp_path / f"{index}.txt"
        path.write_text(f"players: Ann, Ben\nAnn: /tenet Noir\n{comment}\n")
        with pytest.raises(AssertionError):
            run(path)


def test_every_rule_is_seen_at_work():
    steps = [step for path in SCENARIOS for step in run(path)[0]]
    happenings = [(before, action, each) for before, action, step in steps for each in step.events]
    seen = {rule for rule, shown in AT_WORK.items() if any(shown(*each) for each in happenings)}
    assert seen == RULES


def test_every_rule_refuses_something():
    refusals = [each for path in SCENARIOS for each in run(path)[1]]
    assert {given for given, _shows in refusals} - {"unknown"} == RULES - CONSEQUENCES - FOUNDING
    assert {shows for _given, shows in refusals} >= CONSEQUENCES


def test_the_engine_knows_no_other_rule_number():
    source = "".join(path.read_text("utf-8") for path in Path(r.__file__).parent.rglob("*.py"))
    numbers = set(re.findall(r'"([TSUCDXHPA]\d+)"', source))
    # X10 only ever refuses a forged closing, which no player can type.
    assert numbers - {"X10"} == RULES - CONSEQUENCES
