"""Version 2 of the rules against its page, its schemas and its vectors."""

import hashlib
import hmac
import re

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from p2p_universalis import rules
from p2p_universalis.ledger import secret_traits
from p2p_universalis.ledger.identity import Identity
from tests.protocol.test_our_code import played
from tests.protocol.test_schemas import validator
from tests.protocol.vectors import PROTOCOL, load

OLD, NEW = ({*each.moves, *each.closings} for each in (rules.RULESETS[1], rules.RULESETS[2]))
ADDED = {kind.__struct_config__.tag: kind for kind in NEW - OLD}


@pytest.mark.parametrize("name", load("games-2"))
def test_games(name):
    game = load("games-2")[name]
    played(game, rules.RULESETS[2])
    entry, closing = validator("format-2/entry"), validator("closing-2")
    known = entry.schema["$defs"]
    entry.evolve(schema=known["Setup"] | {"$defs": known}).validate(game["setup"])
    action = entry.evolve(schema=known["Move"]["properties"]["action"] | {"$defs": known})
    for step in game["steps"]:
        (closing if "closing" in step else action).validate(step.get("closing") or step["action"])


def test_the_games_hold_all_that_version_2_adds():
    steps = (step for game in load("games-2").values() for step in game["steps"])
    seen = {step.get("action", step.get("closing"))["do"] for step in steps if "state" in step}
    assert set(ADDED) - seen == {"secret"}  # It travels sealed.


def test_the_page_lists_each_with_its_fields_in_order():
    page = (PROTOCOL / "actions-2.md").read_text("utf-8")
    rows = dict(re.findall(r"^\| `([a-z-]+)` \|([^|]*)\|", page, re.MULTILINE))
    for tag, kind in ADDED.items():
        required = len(kind.__struct_fields__) - len(kind.__struct_defaults__)
        fields = [name + "?" * (n >= required) for n, name in enumerate(kind.__struct_fields__)]
        assert re.findall(r"`(\w+\??)`", rows[tag]) == fields


@pytest.mark.parametrize("vector", load("secret-traits"), ids=lambda vector: vector["seat"])
def test_a_seal_is_as_the_page_says(vector):
    secret, node, text = *map(bytes.fromhex, (vector["secret"], vector["node"])), vector["text"]

    def derive(purpose):
        return hmac.digest(secret, b"universalis/1/" + purpose, "sha256")

    def digest(tag, *fields):
        parts = b"universalis/1/" + tag, *fields
        return hashlib.sha256(b"".join(len(part).to_bytes(4) + part for part in parts)).digest()

    nonce = derive(b"trait-nonce/" + digest(b"secret-nonce", node, text.encode()))
    salt, cipher = derive(b"trait-salt/" + nonce), ChaCha20Poly1305(derive(b"trait-key/" + nonce))
    commitment = digest(b"secret-trait", vector["seat"].to_bytes(8), text.encode(), salt)
    box = cipher.encrypt(bytes(12), text.encode().ljust(800, b"\0"), None)
    assert (salt.hex(), (commitment + nonce + box).hex()) == (vector["salt"], vector["seal"])
    assert secret_traits.seal(Identity(secret), vector["seat"], text, node).hex() == vector["seal"]
