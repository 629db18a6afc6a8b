"""A6: the file of a world, however it was saved, and the worlds that come with the program."""

import json
from random import Random

import pytest

from p2p_universalis import rules as r
from p2p_universalis.commands import state_json, transcript, worlds
from p2p_universalis.commands.script import Game
from p2p_universalis.commands.text_files import Unusable
from p2p_universalis.words.i18n import speaking
from p2p_universalis.words.story import tell

TEXT = """# Мой мир
/tenet No magic
/rule flashbacks on

/fact Ёжики правят миром
/template character sailor
/card sailor: knows knots
/card pilot: =Kit, strong x2, -seasick
/card place harbour
/card prop lantern: dented
/owns pilot: lantern
/member pilot: sailor
/link harbour to Kit: misses
"""


def founded(world):
    return r.new_game(r.Setup("Test", world=world), "Ann")


def test_a_world_costs_nobody_anything_and_waits_off_stage():
    state = founded(worlds.read(TEXT.encode()))
    for action in r.Admit("Ben"), r.Start():
        state = r.apply(state, 0, action).state
    shown = state_json(state)
    assert shown["coins"] == {"Ann": 25, "Ben": 25} and shown["rules"]["flashbacks"]
    assert shown["tenets"] == ["No magic", "flashbacks on"]
    assert {role: each["importance"] for role, each in shown["components"].items()} == {
        "sailor": 2,
        "pilot": 7,
        "harbour": 2,
        "lantern": 2,
    }
    assert not state.stage and not r.challengeable(state)
    assert r.restore(r.snapshot(state)) == state


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", "\r").encode("cp1251"),
        TEXT.replace("\n", " \t\n\n  ").replace(": ", ":\xa0").replace(" -", " –").encode(),
    ],
)
def test_it_reads_the_same_however_it_was_saved(data):
    assert worlds.read(data) == worlds.read(TEXT.encode())


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("Once upon a time", "begin it with /tenet"),
        ("/card guide =Tamra, tall", "Write: /card"),
        ("/card guide tall, -lame", "Write: /card"),
        ("/bid 3", "holds only tenets"),
        ("/secret pilot: a spy", "holds only tenets"),
        ("/quit", "holds only tenets"),
        ("/crad cook", "Did you mean /card"),
        ("/card pilot: =Jo", "has a name already"),
        ("/rule flashbacks maybe", "does not fit"),
    ],
)
def test_a_bad_line_is_named_by_its_number(line, why):
    with pytest.raises(Unusable, match=f"^Line 14: .*{why}"):
        worlds.read(f"{TEXT}{line}\n/tenet Fine\n".encode())


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"# nothing\n", "holds nothing"),
        (b'{"format": "other"}', "not a book"),
        (b'{"format": "universalis-book",\n"version": 1,\n oops}', "^Line 3: "),
        (b'{"x":' + b"[" * 100_000, "not a book"),
        (b"/fact a\n" * 1000, "^Line 1000: A world holds at most 999"),
        ((b"/fact " + b"a" * 900 + b"\n") * 60, "in 50 KB"),
    ],
)
def test_what_is_no_world_says_why(data, why):
    with pytest.raises(Unusable, match=why):
        worlds.read(data)


def test_a_book_of_the_first_release_gives_its_house_rules_back():
    tenets = ["Players reply within 2 days", "Игра кончается на сцене 7", "Some later rule"]
    with speaking("ru"):
        tenets[1] = worlds.sequels.house_rule(r.SetRule(r.RuleKey.SCENES, 7))
    book = {"format": "universalis-book", "version": 1, "house_rules": ["Nobody may interrupt"]}
    book["tenets"] = [{"kind": "rule", "text": text} for text in tenets]
    state = founded(worlds.read(json.dumps(book).encode()))
    assert state.rules == r.HouseRules(interrupt=None, reply_within=172_800, scenes=7)
    assert state_json(state)["tenets"][-1] == "Some later rule"


def test_a_founding_cannot_point_outside_its_world_or_bring_one_to_version_1():
    card = r.WorldCard(r.Kind.PROP, "cup", traits=(r.WorldTrait(kind=r.FactKind.OWNS, other=5),))
    assert founded(r.World(cast=(card,))).reason is r.Reason.NO_SUCH_COMPONENT
    setup = r.Setup("Test", world=r.World(("Noir",)))
    assert r.new_game(setup, "Ann", b"", r.RULESETS[1]).reason is r.Reason.LATER_RULES
    presets = [r.oldest_version(r.Setup("Test", rules=each)) for each in r.PRESETS.values()]
    assert (r.oldest_version(setup), presets) == (2, [1, 1, 1, 2])


@pytest.mark.parametrize("english", worlds.BUILT_IN)
def test_each_built_in_world_frames_a_scene_with_no_invention(english):
    shapes = []
    for name in english, worlds.BUILT_IN[english]:
        table = Game(transcript.read(f"world: {name}\nplayers: A, B".encode()), "T", Random(1))
        cast = table.state.setup.world.cast
        place, hero = (next(c.role for c in cast if c.kind == k) for k in ("place", "character"))
        told = "".join(line.text for line in tell(table.opening.steps[0].events))
        assert place in told and table.state.setup.world.tenets[0] in told
        lines = "A: /pass", "B: /pass", "A: /bid 2", "B: /bid 0", "A: /time now"
        for line in (*lines, f"A: /place {place}", f"A: /enter {hero}"):
            assert table.play(line).reason is None
        assert table.state.phase == "scene" and len(table.state.components) == len(cast)
        shapes.append([(each.kind, [t.kind for t in each.traits]) for each in cast])
        assert hero.isascii() == (name == english)
    assert shapes[0] == shapes[1]


def test_a_script_finds_its_world_beside_itself(tmp_path):
    (tmp_path / "my world.txt").write_text(TEXT, "utf-8")
    script = transcript.read(b"# A sequel\nworld: my world.txt\nplayers: Ann, Ben")
    assert len(Game(script, "T", Random(1), tmp_path).state.components) == 4
    with pytest.raises(Unusable, match=r"^Line 2: Could not read .* lighthouse, caravan"):
        Game(script, "T", Random(1), tmp_path / "elsewhere")


def test_a_template_is_found_behind_an_older_component_of_its_role():
    lines = "/card guard: =Bob\n/template character guard\n/member Bob: guard"
    bob, template = worlds.read(lines.encode()).cast
    assert template.is_template and bob.traits[-1].other == 1
