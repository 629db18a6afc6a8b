"""The JSON Schemas in protocol/schemas. Write them with `python -m tests.protocol.schemas`."""

import json
import re

import msgspec

from p2p_universalis import rules
from p2p_universalis.bundles.contents import BundleManifest
from p2p_universalis.export.record.container import RecordManifest
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.format2.votes import LineVote
from p2p_universalis.network.links.messages import AnyMessage
from p2p_universalis.replica.vote_sync import Have, Votes, Want
from p2p_universalis.table.admission import JoinAccepted, JoinDenied, Knock
from p2p_universalis.table.presence import Presence
from p2p_universalis.table.roster_chain import ShownChain
from tests.protocol.vectors import PROTOCOL

TYPES = {
    "entry": entries.kinds(1),
    "closing": rules.ClosingV1,
    "closing-2": rules.Closing,
    "knock": Knock,
    "answer": JoinAccepted | JoinDenied,
    "presence": Presence,
    "chain": ShownChain,
    "network": AnyMessage,
    "manifest": BundleManifest,
    "record": RecordManifest,
    "format-2/entry": entries.kinds(2),
    "format-2/vote": LineVote,
    "format-2/vote-frames": Have | Want | Votes,
}
# The protocol's names for the types whose classes are called otherwise.
_PUBLISHED = {
    "JoinAccepted": "Welcome",
    "JoinDenied": "Regret",
    "BundleManifest": "Manifest",
    "KeyChallenge": "Challenge",
    "CodeConfirmation": "Confirm",
    "AddressGossip": "Gossip",
    "LinkRefusal": "Refusal",
}
# A length of base64 alone leaves the number of bytes open by two.
_EXACTLY = {44: "^[A-Za-z0-9+/]{43}=$", 88: "^[A-Za-z0-9+/]{86}==$"}


def _tidy(part):
    if part.get("contentEncoding") and part.get("minLength") == part.get("maxLength") in _EXACTLY:
        part["pattern"] = _EXACTLY[part["minLength"]]
    # Docstrings speak of our code, and rewording one must not change the protocol.
    return {k: v for k, v in part.items() if not (k in ("title", "description") and type(v) is str)}


def _without_version_2(definitions):
    """Both versions share the types of a setup. Version 1 refuses what was added to them."""
    later = [key for key in rules.RuleKey if key not in rules.RULESETS[1].house_rules]
    for name in "FactKind", "World", "WorldCard", "WorldTrait":
        del definitions[name]
    del definitions["Setup"]["properties"]["world"]
    for key in later:
        del definitions["HouseRules"]["properties"][key.field]
        definitions["RuleKey"]["enum"].remove(key)
    definitions["Option"]["enum"].remove(rules.Option.ONCE)


def generate(name):
    text = json.dumps(msgspec.json.schema(TYPES[name]))
    text = re.sub(r'_typing\.Union[^"]*"', '"', text)  # a generic class goes by its plain name
    for ours, published in _PUBLISHED.items():
        text = text.replace(f'{ours}"', f'{published}"')
    schema = json.loads(text, object_hook=_tidy)
    if name == "entry":
        _without_version_2(schema["$defs"])
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
    return json.dumps(schema, indent=1) + "\n"


def meaning(text):
    """A schema without the order of its alternatives. That of fields is signed, so it stays."""

    def in_order(part):
        if "anyOf" in part:
            part["anyOf"].sort(key=json.dumps)
        for key in part.keys() & {"$defs", "mapping"}:
            part[key] = dict(sorted(part[key].items()))
        return part

    return json.dumps(json.loads(text, object_hook=in_order), indent=1)


if __name__ == "__main__":
    for name in TYPES:
        path, text = PROTOCOL / "schemas" / f"{name}.json", generate(name)
        if not path.exists() or meaning(path.read_text()) != meaning(text):
            path.write_text(text, newline="\n")
