from collections import Counter

import pytest

from tests.simulator.builds import BUILDS, quick
from tests.simulator.watchdog import Violation
from tests.simulator.world import OPENINGS, opening, simulate


@pytest.fixture(autouse=True)
def signatures_checked_once():
    with quick():
        yield


def test_the_guarantees_hold_through_every_kind_of_fault():
    seen = sum(map(simulate, range(50)), Counter())
    faults = ["crash at a write", "even partition", "restore", "write refused by a full disk"]
    for what in [*faults, "link lost with frames in flight", "rewind", "branch"]:
        assert seen[what], what
    for event in "BidsRevealed", "DiceRolled", "Excused":
        assert seen[f"in the final story: {event}"], event


def test_a_seed_replays_the_same_run():
    assert simulate(7) == simulate(7) != simulate(7 + OPENINGS)


@pytest.mark.parametrize(
    ("build", "guarantees"),
    [
        ("revealing-early", {"G2"}),
        ("preferring-the-longer-line", {"G1", "G4"}),
        ("sending-before-storing", {"G5"}),
        ("rewinding-unasked", {"G4"}),
        ("waiting-for-the-excused", {"G6"}),
    ],
)
def test_a_broken_build_is_caught(build, guarantees):
    with pytest.raises(Violation) as caught:
        for seed in range(200):
            opening(seed % OPENINGS)  # played by the sound build
            with BUILDS[build]():
                simulate(seed)
    assert caught.value.guarantee in guarantees
