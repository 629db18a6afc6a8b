"""`python -m tests.protocol.making [NAME…]` writes these vectors anew."""

import json
import sys

from tests.protocol.making import basics, games, ledgers, version_2
from tests.protocol.vectors import PROTOCOL

MAKERS = {
    "keys": basics.keys,
    "entries": basics.spellings,
    "sealing": basics.hashes,
    "ledgers": ledgers.cases,
    "games": games.games,
    "games-2": version_2.games,
    "secret-traits": version_2.seals,
}


def laid_out(value, indent=""):
    """JSON with one line for each step or case."""
    inner = indent + " "
    if isinstance(value, dict) and len(indent) < 2:
        lines = [f"{inner}{json.dumps(key)}: {laid_out(v, inner)}" for key, v in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        lines = [inner + laid_out(each, "   ") for each in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return json.dumps(value, separators=(",", ":"))


for name in sys.argv[1:] or MAKERS:
    text = laid_out(MAKERS[name]()) + "\n"
    (PROTOCOL / "vectors" / f"{name}.json").write_text(text, newline="\n")
