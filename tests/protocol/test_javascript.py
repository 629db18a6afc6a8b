"""Real records, and the vectors of format 2, through a checker in JavaScript.

It opens records with Automerge's own JavaScript library, and shares no code with the program.
"""

import json
import os
import shutil
import subprocess
from base64 import b64decode
from pathlib import Path

import pytest

from p2p_universalis import rules as r
from p2p_universalis.ledger.entries import entry_id
from tests.export import records
from tests.export.records import Parts, body, evening, forged, record_of
from tests.protocol.states import plain
from tests.protocol.vectors import PROTOCOL, load, steps_of

CHECKER = Path(__file__).parent / "checker"
LEDGERS = "format-2/ledgers"


def node(script, *arguments):
    installed = (PROTOCOL.parent / "node_modules" / "@automerge" / "automerge").is_dir()
    if not (shutil.which("node") and installed):
        lacking = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        lacking("needs Node 20 and `npm ci`")
    done = subprocess.run(["node", CHECKER / script, *arguments], capture_output=True, text=True)
    assert done.stderr == ""
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def check(folder, files):
    paths = [folder / f"{number}.record" for number in range(len(files))]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    return node("check-record.js", *paths)


def with_a_disclosure_of_less(parts, keys):
    true = next(raw for raw in parts.raws if b'"disclose"' in raw)
    less = body(true) | {"action": body(true)["action"] | {"amount": 1}}
    parts.raws.append(records.signed(less, keys[2]))


def with_a_tie_die_in_the_wrong_pool(parts, keys):
    id, text = next(pair for pair in parts.results.items() if "]]],[[" in pair[1])
    (_, first), (_, second) = (closing := json.loads(text))["throws"][1]
    if len(first) > 1:
        second.insert(0, first.pop())
    else:
        first.append(second.pop(0))
    parts.results[id] = json.dumps(closing, separators=(",", ":"))


FORGERIES = {
    records.reworded: "forged",
    records.with_a_false_signature_on_the_last: "forged",
    records.without_a_move: "orphan",
    records.with_a_move_by_a_stranger: "no_seat",
    records.with_a_bid_that_its_owner_raised: "false_reveal",
    records.with_another_bid_in_a_result: "false_result",
    records.with_another_die_in_a_result: "false_dice",
    records.with_a_lost_move_as_its_anchor: "other_game",
    with_a_disclosure_of_less: "false_reveal",
    with_a_tie_die_in_the_wrong_pool: "false_dice",
}


@pytest.mark.parametrize("format", [1, 2])
def test_it_finds_the_game_that_was_played_and_every_forgery(format, tmp_path):
    game, record = evening(format), record_of(format)
    forgeries = [forged(format, forgery) for forgery in FORGERIES]
    status, (found, *refused) = check(tmp_path, [record, *forgeries, record[:-1]])
    assert (status, refused) == (1, [{"flaw": flaw} for flaw in (*FORGERIES.values(), "length")])
    assert found.pop("lost") > 0
    assert found == {
        "format": format,
        "signatures": len(Parts(record).raws),
        "settled": game.table.tip_id.hex(),
        "tip": game.table.tip_id.hex(),
        "seats": 4,
        "auctions": plain(game.closings(r.BidsOpened)),
        "rolls": plain(game.closings(r.Thrown)),
        "disclosed": [9],
        "signed_both": [],
    }
    assert [auction["bids"] for auction in found["auctions"]][:2] == [
        [[0, 5], [1, 1], [2, 2]],
        [[0, 3], [1, 1]],
    ]
    assert len(found["rolls"][-1]["throws"]) > 1


def test_it_calls_nothing_final_that_the_votes_do_not_prove(tmp_path):
    parts = Parts(record_of(2))
    last = body(parts.raws[-1])["sitting"]
    votes = [raw for raw in parts.of_kind("vote") if body(raw)["sitting"] == last]
    for raw in votes[2:]:  # Two of four are no majority.
        parts.raws.remove(raw)
    status, (found,) = check(tmp_path, [parts.whole()])
    assert (status, found["tip"]) == (0, entry_id(parts.of_kind("move")[-1]).hex())
    assert bytes.fromhex(found["settled"]) == b64decode(last)


def test_it_agrees_with_the_vectors_of_format_2():
    _, (found,) = node("run-vectors.js", PROTOCOL / "vectors" / "format-2")
    keys, votes = load("format-2/keys"), load("format-2/entries")["votes"]
    assert found["weak"] == keys["weak"]
    assert found["rosters"] == [roster["digest"] for roster in keys["rosters"]]
    assert found["votes"] == [vote.get("flaw") for vote in votes["valid"] + votes["invalid"]]
    undecided = set()
    for name, case in load(LEDGERS).items():
        assert found["ledgers"][name]["signed_both"] == case["signed_both"], name
        for step, its in zip(steps_of(name, LEDGERS), found["ledgers"][name]["steps"], strict=True):
            if its["tip"] is None:
                undecided.add(name)
                its["tip"] = step["tip"]
            expected = {"flaw": step.get("flaw"), "waits": "waits" in step, "tip": step["tip"]}
            assert its == expected | {"final": step["final"]}, (name, step.get("why"))
    assert undecided == {"a certificate beats turn order"}  # Only the rules know whose turn it is.
