"""The JSON Schemas in protocol/schemas. Write them with `python -m tests.protocol.schemas`."""

import json

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.entries import Entry
from p2p_universalis.network.messages import AnyMessage
from p2p_universalis.table.bundle.contents import Manifest
from p2p_universalis.table.company import Presence
from p2p_universalis.table.door import Knock, Regret, Welcome
from tests.protocol.vectors import PROTOCOL

TYPES = {
    "entry": Entry,
    "closing": rules.Closing,
    "knock": Knock,
    "answer": Welcome | Regret,
    "presence": Presence,
    "network": AnyMessage,
    "manifest": Manifest,
}
# A length of base64 alone leaves the number of bytes open by two.
_EXACTLY = {44: "^[A-Za-z0-9+/]{43}=$", 88: "^[A-Za-z0-9+/]{86}==$"}


def _tidy(part):
    if part.get("contentEncoding") and part.get("minLength") == part.get("maxLength") in _EXACTLY:
        part["pattern"] = _EXACTLY[part["minLength"]]
    # Docstrings speak of our code, and rewording one must not change the protocol.
    return {k: v for k, v in part.items() if not (k in ("title", "description") and type(v) is str)}


def generate(name):
    schema = json.loads(json.dumps(msgspec.json.schema(TYPES[name])), object_hook=_tidy)
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
    return json.dumps(schema, indent=1) + "\n"


if __name__ == "__main__":
    for name in TYPES:
        (PROTOCOL / "schemas" / f"{name}.json").write_text(generate(name), newline="\n")
