"""`python -m tests.protocol.making` writes the vectors of format 2, and never format 1's."""

import json

from tests.protocol.making import lines, spellings, version_2
from tests.protocol.vectors import PROTOCOL

MAKERS = {
    "format-2/keys": spellings.keys,
    "format-2/entries": spellings.entries,
    "format-2/ledgers": lines.cases,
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


for name, make in MAKERS.items():
    text = laid_out(make()) + "\n"
    (PROTOCOL / "vectors" / f"{name}.json").write_text(text, newline="\n")
