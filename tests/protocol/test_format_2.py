"""Our code against the vectors of format 2. `python -m tests.protocol.making` writes them."""

import json
import random

import jsonschema
import pytest

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.voter import next_vote
from p2p_universalis.ledger.identity import Identity, is_sound_key
from p2p_universalis.ledger.ledger import Ledger, Lineage
from p2p_universalis.storage.store import Store
from tests.protocol.steps import final_of, outcome, signed_both
from tests.protocol.vectors import load, raw_of, steps_of

unhex = bytes.fromhex
LEDGERS = "format-2/ledgers"
CASES, ALONE = load(LEDGERS), load("format-2/entries")
READERS = {"entries": entries, "votes": votes}


def test_keys():
    keys = load("format-2/keys")
    assert [key for key in keys["weak"] + keys["sound"] if is_sound_key(unhex(key))] == keys[
        "sound"
    ]
    for roster in keys["rosters"]:
        assert votes.roster_digest(map(unhex, roster["keys"])).hex() == roster["digest"]


@pytest.mark.parametrize("kind", READERS)
def test_spellings(kind):
    reader, author = READERS[kind], Identity(unhex(ALONE["secret"]))
    for vector in ALONE[kind]["valid"]:
        id, fields, raw = reader.read(raw_of(vector))
        assert (id.hex(), reader.sign(fields, author).raw) == (vector["id"], raw)
    for vector in ALONE[kind]["invalid"]:
        with pytest.raises(BadEntry) as bad:
            reader.check_signature(reader.read(raw_of(vector)))
        assert bad.value.flaw == vector["flaw"], vector["why"]


def ledger_for(name):
    games, anchor = CASES[name]["games"], CASES[name].get("anchor")
    return Ledger(Lineage(tuple(map(unhex, games)), anchor and unhex(anchor)), Store.memory())


@pytest.mark.parametrize("name", CASES)
def test_ledgers(name):
    ledger = ledger_for(name)
    for step in steps_of(name, LEDGERS):
        if step.get("honest"):
            vote = votes.read(raw_of(step)).vote
            assert next_vote(ledger.tree, ledger.finality, ledger.tip(), vote.author).vote == vote
        expected = step.keys() - {"why", "honest", "body", "signature"}
        assert outcome(ledger, raw_of(step)) == {field: step[field] for field in expected}
    assert signed_both(ledger) == CASES[name]["signed_both"]


@pytest.mark.parametrize("name", [name for name in CASES if not CASES[name]["signed_both"]])
def test_any_order_of_arrival_gives_the_last_tip_and_final_node(name):
    ledger = ledger_for(name)
    valid = [step for step in steps_of(name, LEDGERS) if "flaw" not in step]
    for raw in map(raw_of, random.Random(name).sample(valid, len(valid))):
        if votes.is_vote(raw):
            ledger.finality.receive(votes.read(raw), b"peer")
        else:
            ledger.receive(entries.read(raw), b"peer")
            ledger.finality.count_ready()
    final = final_of(ledger)
    assert (ledger.tip().id.hex(), final and final.hex()) == (valid[-1]["tip"], valid[-1]["final"])


def test_entries_votes_and_closings_fit_the_schemas():
    def validate(name, value):
        jsonschema.Draft202012Validator(load(name, "schemas")).validate(value)

    steps = steps_of("a withheld bid", LEDGERS)
    for vector in *ALONE["entries"]["valid"], *ALONE["votes"]["valid"], *steps:
        body = json.loads(vector["body"])
        validate("format-2/vote" if body["kind"] == "vote" else "format-2/entry", body)
        if "closing" in vector:
            validate("closing-2", vector["closing"])
