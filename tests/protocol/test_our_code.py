"""Our code against the frozen vectors. A failure here means that stored games would change."""

import random
from itertools import islice
from typing import get_args

import msgspec
import pytest

from p2p_universalis import rules
from p2p_universalis.ledger import entries, sealing
from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Ledger, Lineage
from p2p_universalis.storage.store import Store
from tests.ledger.desk import Desk
from tests.protocol.states import described, plain
from tests.protocol.vectors import load, patched, raw_of, steps_of

unhex = bytes.fromhex


def test_keys():
    for vector in load("keys"):
        identity = Identity(unhex(vector["secret"]))
        assert identity.card.hex() == vector["card"]
        assert sealing.salt(identity, unhex(vector["round"])).hex() == vector["salt"]


def test_valid_entries_are_read_and_written_alike():
    author = Identity(unhex(load("entries")["secret"]))
    for vector in load("entries")["valid"]:
        signed = entries.read(raw_of(vector))
        entries.check_signature(signed)
        assert (signed.id.hex(), signed.chapter) == (vector["id"], vector["chapter"])
        assert entries.sign(signed.entry, author).raw == raw_of(vector)


# The vectors are those of a reader of format 1 alone, to which any other format is unknown.
INVALID = {vector["why"]: vector for vector in load("entries")["invalid"]}
OF_FORMAT_2 = INVALID.pop("version 2")


def test_an_entry_of_format_2_is_refused_in_a_game_of_format_1():
    desk, entry = Desk().scene(), entries.read(raw_of(OF_FORMAT_2)).entry
    in_place = msgspec.structs.replace(entry, **desk.hand(0).heading | {"universalis": 2})
    in_place = msgspec.structs.replace(in_place, action=rules.Create(rules.Kind.PROP, "axe"))
    with pytest.raises(BadEntry, match="malformed"):
        desk.write(0, in_place)
    desk.write(0, msgspec.structs.replace(in_place, universalis=1))


def test_a_format_beyond_ours_is_to_us_what_format_2_is_to_that_reader():
    later = f'"universalis":{entries.NEWEST + 1}'.encode()
    with pytest.raises(BadEntry) as bad:
        entries.read(raw_of(OF_FORMAT_2).replace(b'"universalis":2', later))
    assert bad.value.flaw == OF_FORMAT_2["flaw"] == "other_version"


@pytest.mark.parametrize("vector", INVALID.values(), ids=INVALID)
def test_invalid_entries(vector):
    with pytest.raises(BadEntry) as bad:
        entries.check_signature(entries.read(raw_of(vector)))
    assert bad.value.flaw == vector["flaw"]


def test_sealing():
    vectors = load("sealing")
    game, node, round, salt = (unhex(vectors[name]) for name in ("game", "node", "round", "salt"))
    assert sealing.round_key(game, node).hex() == vectors["round_key"]
    for each in vectors["auctions"]:
        assert sealing.auction_key(node, each["scene"]).hex() == each["key"]
    for each in vectors["commitments"]:
        made = sealing.commitment(game, round, each["seat"], each["value"], salt)
        assert made.hex() == each["digest"]
    for each in vectors["dice"]:
        stream = sealing.dice(round, {seat: unhex(secret) for seat, secret in each["secrets"]})
        assert list(islice(stream, len(each["faces"]))) == each["faces"]
    for each in vectors["closes"]:
        closing = msgspec.json.encode(msgspec.convert(each["closing"], rules.Closing))
        assert sealing.digest("close", node, closing).hex() == each["id"]


def ledger_for(name):
    case = load("ledgers")[name]
    return Ledger(Lineage(tuple(map(unhex, case["games"])), unhex(case["anchor"])), Store.memory())


@pytest.mark.parametrize("name", load("ledgers"))
def test_ledgers(name):
    ledger, states = ledger_for(name), {}
    for step in steps_of(name):
        signed = entries.read(raw_of(step))
        if "flaw" in step:
            with pytest.raises(BadEntry) as bad:
                ledger.receive(signed, b"peer")
            assert bad.value.flaw == step["flaw"], step["why"]
        else:
            assert ledger.receive(signed, b"peer") == [signed]
        if "node" in step:
            node = ledger.tree.nodes[unhex(step["node"])]
            states[node.id] = patched(states.get(node.parent), step["state"])
            assert described(ledger.states.after(node)) == states[node.id]
            assert plain(node.closing) == step.get("closing")
        assert ledger.tip().id.hex() == step["tip"]


@pytest.mark.parametrize("name", load("ledgers"))
def test_any_order_of_arrival_gives_the_last_tip(name):
    ledger, valid = ledger_for(name), [step for step in steps_of(name) if "flaw" not in step]
    arrivals = random.Random(name).sample(valid, len(valid))
    accepted = [ledger.receive(entries.read(raw_of(step)), b"peer") for step in arrivals]
    assert sum(map(len, accepted)) == len(valid)
    assert ledger.tip().id.hex() == valid[-1]["tip"]


def closed(state, step):
    closing, counted = msgspec.convert(step["closing"], rules.Closing), state
    if "faces" in step:
        assert rules.throw(state, iter(step["faces"]), closing.forfeit) == closing
    if "ballots" in step:
        for seat, ballot in step["ballots"]:
            counted = rules.apply(counted, seat, msgspec.convert(ballot, rules.ActionV1)).state
        assert rules.verdict(counted) == closing
    return rules.close(state, closing)


@pytest.mark.parametrize("name", load("games"))
def test_games(name):
    assert played(load("games")[name], rules.RULESETS[1]).phase is rules.Phase.ENDED


def played(game, ruleset):
    setup, key = msgspec.convert([game["setup"], game["key"]], tuple[rules.Setup, bytes])
    state, expected = rules.new_game(setup, game["name"], key, ruleset), game["state"]
    assert described(state) == expected
    for step in game["steps"]:
        if "closing" in step:
            result = closed(state, step)
        else:
            result = rules.apply(
                state, step["seat"], msgspec.convert(step["action"], ruleset.actions)
            )
        assert isinstance(result, rules.Refusal) == ("refused" in step), (step, result)
        if "refused" not in step:
            state, expected = result.state, patched(expected, step["state"])
            assert described(state) == expected, step
    return state


def test_the_games_hold_every_action_and_closing_and_carry_every_motion():
    seen = set()
    for game in load("games").values():
        state = game["state"]
        for step in (step for step in game["steps"] if "refused" not in step):
            seen.add(step.get("action", step.get("closing"))["do"])
            seen.update(ballot["do"] for _, ballot in step.get("ballots", ()))
            if step.get("closing", {}).get("carried"):
                seen.add(state["rounds"][-1]["motion"]["do"])
            state = patched(state, step["state"])
    kinds = *rules.RULESETS[1].moves, *get_args(rules.ClosingV1)
    assert {kind.__struct_config__.tag for kind in kinds} - seen == {"bid"}  # Bids travel sealed.
