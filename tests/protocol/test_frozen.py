"""What the first release published of format 1 stays as it was, whatever is regenerated."""

import hashlib

import pytest

from tests.protocol.vectors import PROTOCOL

RELEASED = {
    "schemas/entry": "17b09f9866e8d89d",
    "schemas/closing": "86c75562a4dda093",
    "vectors/bundle": "dc855d936f254f68",
    "vectors/entries": "f9461d75fab9695e",
    "vectors/games": "a37cf7050417ceda",
    "vectors/keys": "7a27a32809296849",
    "vectors/ledgers": "2124e721f8332292",
    "vectors/network": "8f078b6b652f3a10",
    "vectors/sealing": "8904bec529cf4f8b",
}


@pytest.mark.parametrize("name", RELEASED)
def test_the_file_is_as_released(name):
    text = (PROTOCOL / f"{name}.json").read_text("utf-8")
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == RELEASED[name]
