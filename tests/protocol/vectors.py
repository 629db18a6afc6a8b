"""Loading protocol/vectors, as its README describes. Nothing here uses our code."""

import json
from functools import cache
from pathlib import Path

PROTOCOL = Path(__file__).parents[2] / "protocol"


@cache
def load(name, folder="vectors"):
    return json.loads((PROTOCOL / folder / f"{name}.json").read_text("utf-8"))


def raw_of(vector):
    if "body_hex" in vector:
        return bytes.fromhex(vector["body_hex"] + vector["signature"])
    body = vector["body"].replace("~", "a" * vector["fill"]) if "fill" in vector else vector["body"]
    return body.encode() + bytes.fromhex(vector["signature"])


def steps_of(name, file="ledgers"):
    case = load(file)[name]
    return [*(steps_of(case["extends"], file) if "extends" in case else ()), *case["steps"]]


def patched(old, patch):
    """JSON Merge Patch (RFC 7386)."""
    if not isinstance(patch, dict):
        return patch
    old = old if isinstance(old, dict) else {}
    new = old | {key: patched(old.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in new.items() if value is not None}
