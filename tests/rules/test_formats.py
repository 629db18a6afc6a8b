"""What must stay the same everywhere: accepted text, the signed JSON, and snapshots."""

import os
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p_universalis import rules as r
from p2p_universalis.rules.id_map import IdMap
from tests.rules.table import ANN, Table


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "EMPTY_TEXT"),
        (" \u200b\xa0", "EMPTY_TEXT"),
        ("x" * 1001, "TEXT_TOO_LONG"),
        ("two\nlines", "BAD_CHARACTER"),
        ("\x1b[2J", "BAD_CHARACTER"),
        ("\x9b2J", "BAD_CHARACTER"),
        ("a\u202eb", "BAD_CHARACTER"),
        ("\ud800", "BAD_CHARACTER"),
    ],
)
def test_bad_text_is_refused(text, reason):
    assert Table().refusal(ANN, r.Tenet(text))[0] == reason


def test_colour_takes_lines_joined_emoji_and_code_points_not_yet_assigned():
    table, text = Table().frame(), "One.\nДва 👩\u200d🚀 \U00050000"
    table.do(ANN, r.Colour(text))
    assert table.last(r.events.Narrated).text == text


@pytest.mark.parametrize("name", ["MAPTA", " ма рта", "Мар\u200bта", "Mapта"])
def test_look_alike_names_are_found_but_not_refused(name):
    assert r.look_alike(name, ["Марго", "Марта"]) == "Марта"
    assert r.look_alike(name, ["Марго"]) is None
    table = Table(start=False)
    table.do(ANN, r.Admit("Марта"), r.Admit(name))
    assert len(table.state.order) == 5


def test_fold():
    assert r.fold("  Е\u0308Ж  Cafe\u0301") == r.fold("еж café")
    assert r.fold("мой") != r.fold("мои")


@pytest.mark.parametrize(
    ("action", "wire"),
    [
        (r.Pass(), '{"do":"pass"}'),
        (r.Create(r.Kind.PROP, "key"), '{"do":"create","kind":"prop","role":"key"}'),
        (
            r.Propose(r.Reseat(2, b"\x01")),
            '{"do":"propose","motion":{"do":"reseat","seat":2,"key":"AQ=="}}',
        ),
        (
            r.Sentence("Go", (r.Part(r.Exit(4000), 0, 2),)),
            '{"do":"sentence","text":"Go","parts":[{"purchase":{"do":"exit","component":4000},"end":2}]}',
        ),
    ],
)
def test_the_wire_form_of_actions(action, wire):
    assert msgspec.json.encode(action).decode() == wire
    assert msgspec.json.decode(wire, type=r.ActionV1) == action
    with pytest.raises(msgspec.ValidationError):
        msgspec.json.decode(wire[:-1] + ',"more":1}', type=r.ActionV1)


GAME = """
import hashlib, random, msgspec
from p2p_universalis import rules as r
from tests.rules import player, table
rng, game = random.Random(7), table.Table(4, coins=200)
while game.state.moves < 400:
    seat = rng.choice(r.awaited(game.state) * 4 + game.state.order)
    if closing := player.closing(game.state, rng):
        game.close(closing)
    elif action := player.choose(game.state, seat, rng):
        game.do(seat, action)
assert len(game.state.components) > 10
print(hashlib.sha256(r.snapshot(game.state) + msgspec.json.encode(game.events)).hexdigest())
"""


def test_a_seeded_game_gives_the_same_bytes_in_every_process():
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", GAME],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert one == other != b""


def test_a_damaged_snapshot_is_a_value_error():
    data = r.snapshot(Table().fight().state)
    for damaged in (b"", data[:-9], data[:1] + b"\x63" + data[2:]):
        with pytest.raises(ValueError, match="not a snapshot"):
            r.restore(damaged)


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 12).map(lambda n: n * 100_000), st.none() | st.integers()))
)
def test_an_id_map_is_a_sorted_dict_that_never_changes(changes):
    history = [(IdMap(), {})]
    for key, value in changes:
        kept, model = history[-1]
        model = {k: v for k, v in sorted((model | {key: value}).items()) if v is not None}
        history.append((kept.put(key, value), model))
    for kept, model in history:
        assert (list(kept.items()), len(kept)) == (list(model.items()), len(model))
        assert list(kept.values()) == list(kept.newest_first())[::-1] == list(model.values())
        assert kept == IdMap(model)
