"""The same vectors through an implementation that shares no code with ours."""

from itertools import islice

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from tests.protocol import reader
from tests.protocol.vectors import load, patched, raw_of, steps_of

unhex = bytes.fromhex


def test_keys():
    for vector in load("keys"):
        purposes = b"sign", b"mailbox", b"salt/" + unhex(vector["round"])
        seed, mailbox, salt = (reader.derive(unhex(vector["secret"]), each) for each in purposes)
        assert (seed.hex(), mailbox.hex()) == (vector["signing_seed"], vector["mailbox_secret"])
        assert salt.hex() == vector["salt"]
        keys = (
            Ed25519PrivateKey.from_private_bytes(seed),
            X25519PrivateKey.from_private_bytes(mailbox),
        )
        assert b"".join(key.public_key().public_bytes_raw() for key in keys).hex() == vector["card"]


def test_entries():
    for vector in load("entries")["valid"]:
        id, entry = reader.read(raw_of(vector))
        assert (id.hex(), reader.chapter(entry)) == (vector["id"], vector["chapter"])
    for vector in load("entries")["invalid"]:
        with pytest.raises(reader.Invalid, match=vector["flaw"]):
            reader.read(raw_of(vector))


def test_sealing():
    vectors = load("sealing")
    game, node, round, salt = (unhex(vectors[name]) for name in ("game", "node", "round", "salt"))
    assert reader.hashed("round", game, node).hex() == vectors["round_key"]
    for each in vectors["auctions"]:
        assert reader.hashed("auction", node, each["scene"]).hex() == each["key"]
    for each in vectors["commitments"]:
        made = reader.hashed("commit", game, round, each["seat"], each["value"], salt)
        assert made.hex() == each["digest"]
    for each in vectors["dice"]:
        stream = reader.faces(round, {seat: unhex(secret) for seat, secret in each["secrets"]})
        assert list(islice(stream, len(each["faces"]))) == each["faces"]
    for each in vectors["closes"]:
        closing = reader.canonical(each["closing"], "closing")
        assert reader.hashed("close", node, closing).hex() == each["id"]


@pytest.mark.parametrize("name", load("ledgers"))
def test_ledgers(name):
    case = load("ledgers")[name]
    ledger = reader.Ledger(list(map(unhex, case["games"])), unhex(case["anchor"]))
    for step in steps_of(name):
        if "flaw" in step:
            with pytest.raises(reader.Invalid, match=step["flaw"]):
                ledger.receive(raw_of(step), step)
        else:
            node = ledger.receive(raw_of(step), step)
            assert (node and node.hex()) == step.get("node")
        assert ledger.tip().hex() == step["tip"]


def test_throws_take_their_faces_from_the_stream():
    ties = 0
    for game in load("games").values():
        state = game["state"]
        for step in game["steps"]:
            if "faces" in step:
                pools, closing = state["complication"]["pools"], step["closing"]
                assert reader.thrown(pools, iter(step["faces"]), closing.get("forfeit")) == closing
                ties += len(closing["throws"]) - 1
            state = patched(state, step.get("state", {}))
    assert ties
