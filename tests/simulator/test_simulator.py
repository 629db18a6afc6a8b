from collections import Counter
from itertools import chain

import pytest

from tests.simulator import witness
from tests.simulator.builds import BUILDS
from tests.simulator.openings import OPENINGS, stop_of
from tests.simulator.promises import Violation
from tests.simulator.runs import simulate

SAFETY = {witness.STAYS, witness.ONE_STORY, witness.NO_BLAME}
FAULTS = ["crash at a write", "even partition", "write refused by a full disk", "late file"]
FAULTS += ["link lost with frames in flight", "backup restored"]
COVERED = {
    *(f"fault: {fault}" for fault in FAULTS),
    *(f"in the story: {what}" for what in ("auction", "roll", "excuse", "latecomer seated")),
    *("majority went on alone", "branch", "run with real signatures and Automerge"),
}


def run_until_covered(format, least, wanted):
    seen = Counter()
    for seed in range(400):
        seen += simulate(seed, format)
        if seed + 1 >= least and wanted <= seen.keys():
            break
    assert wanted - seen.keys() == set()


def first_violation(stop, likely, format, **options):
    """A change to the program shifts what each seed does, and then others have to be tried."""
    others = (seed for seed in range(1, 3000) if stop in (None, stop_of(seed)))
    with pytest.raises(Violation) as caught:
        for seed in chain(likely, others):
            simulate(seed, format, **options)
    return caught.value.guarantee


def test_format_2_keeps_its_promises_through_every_kind_of_fault():
    cheats = "one key run twice", "withholding votes", "withholding reveals"
    more = {"fault: second start", "epoch after the first", "fork with a proof"}
    run_until_covered(2, 80, COVERED | more | {f"cheat: {cheat}" for cheat in cheats})


def test_format_1_keeps_its_weaker_guarantees():
    run_until_covered(1, 50, COVERED | {"rewind"})


def test_a_seed_replays_the_same_run():
    assert simulate(7) == simulate(7) != simulate(7 + OPENINGS)


@pytest.mark.parametrize(
    ("promise", "stop", "seeds"),
    [
        (witness.STAYS, None, [43, 52]),
        (witness.ONE_STORY, None, [43, 52]),
        (witness.NO_REWIND, None, [55, 150]),
        (witness.ONE_ROLL, "roll", [107, 150, 294]),
        (witness.BLIND_BIDS, "ended", [18, 244, 349]),
        (witness.NO_BLAME, "ended", [54, 411, 602]),
        (witness.NO_PENALTY, "ended", [17, 36]),
    ],
)
def test_format_1_breaks_the_promises_of_format_2(promise, stop, seeds):
    assert first_violation(stop, seeds, 1, only=promise) == promise


@pytest.mark.parametrize(
    ("build", "format", "broken", "stop", "seeds"),
    [
        ("revealing-early", 1, {"G2"}, None, []),
        ("preferring-the-longer-line", 1, {"G1", "G4"}, None, [101]),
        ("sending-before-storing", 1, {"G5"}, None, [68]),
        ("rewinding-unasked", 1, {"G4"}, None, [111]),
        ("waiting-for-the-excused", 1, {"G6"}, None, []),
        (
            "settling-what-is-certified",
            2,
            SAFETY,
            None,
            [29],
        ),
        ("revealing-before-it-is-final", 2, {witness.BLIND_BIDS}, "ended", [54]),
        ("showing-dice-at-once", 2, {witness.ONE_ROLL}, "roll", [150]),
        ("keeping-bids-through-a-fine", 2, {witness.NO_PENALTY}, "ended", [36]),
        ("voting-at-once-after-a-restore", 2, SAFETY | {witness.GOES_ON}, None, [48]),
        ("never-opening-an-epoch", 2, {witness.GOES_ON}, None, [4]),
        ("keeping-no-proof", 2, {witness.PROOF}, None, [50]),
        ("never-syncing-the-disk", 2, {witness.NOTHING_LOST, witness.STAYS}, None, [28]),
    ],
)
def test_a_broken_build_is_caught(build, format, broken, stop, seeds):
    assert first_violation(stop, seeds, format, build=BUILDS[build]) in broken
