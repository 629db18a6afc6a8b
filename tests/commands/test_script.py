"""`universalis script`, on files as people save them."""

import json
import unicodedata
from pathlib import Path

import pytest

from p2p_universalis.cli import main
from p2p_universalis.commands import text_files, vocabulary
from tests.commands.playing import FRAMED

ROOT = Path(__file__).parents[2]
SCRIPT = (ROOT / "tests/scenarios/first-scene.txt").read_text(encoding="utf-8")


@pytest.fixture
def script(tmp_path, capsys):
    def play(data, *options):
        path = tmp_path / "game.txt"
        if data is not None:
            path.write_bytes(data.encode() if isinstance(data, str) else data)
        with pytest.raises(SystemExit) as ending:
            main(["script", str(path), *options])
        return ending.value.code or 0, *capsys.readouterr()

    return play


def shouted(text):
    lines = (line.partition(": /") for line in text.splitlines())
    return "\n".join(
        f"{name.upper()}: /{rest.split()[0].upper()} {rest.partition(' ')[2]}" if rest else name
        for name, _mark, rest in lines
    ).replace("players:", "PLAYERS:")


SAVED = {
    "bom": SCRIPT.encode("utf-8-sig"),
    "crlf": SCRIPT.replace("\n", "\r\n"),
    "cr": SCRIPT.replace("\n", "\r"),
    **{
        name: SCRIPT.encode(name)
        for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251")
    },
    "stray spaces": SCRIPT.replace(": ", " :\t ").replace("\n", "  \n "),
    "no-break spaces": SCRIPT.replace(" ", "\u00a0"),
    "letter case": shouted(SCRIPT),
    "decomposed": unicodedata.normalize("NFD", SCRIPT),
    "terminal colours": SCRIPT.replace("/", "\x1b[1;32m/").replace("\n", "\x1b[0m\n"),
    "dos ending": SCRIPT + "\x1a",
}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved_it_is_the_same_game(script, form):
    assert script(SAVED[form], "--json") == script(SCRIPT, "--json")


def test_a_western_code_page_is_read_with_a_note(script):
    code, out, err = script("players: Zoë, René\nZoë: /tenet Un café".encode("cp1252"))
    assert code == 0 and "Zoë: Tenet: *Un café*" in out and "Windows-1252" in err


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "Could not read"),
        ("# nothing\n\n", "empty"),
        ("\nMy game\nplayers: Ann, Ben", "Line 2: a script begins with"),
        ("players: Ann", "Line 1: a game needs at least two"),
        ("players: Ann, ANN", "Line 1: ANN is listed twice"),
        ("players: " + ",".join("abcdefghijklm"), "Line 1: The table is full"),
        (SCRIPT.encode("koi8-r"), "Line 2: this is not text"),
        (SCRIPT.encode("cp866"), "Line 2: this is not text"),
        (SCRIPT.encode().replace(b"/tenet", b"/\xff", 1), "Line 3: this is not text"),
        (b"PK\x03\x04\x00\x00\x08\x00", "Line 1: this is not text"),
        (b" " * (text_files.MAX_BYTES + 1), "larger than 16 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_an_unusable_file_names_the_cause(script, data, cause):
    code, out, err = script(data, "--json")
    assert (code, out) == (2, "") and cause in err


def test_a_refused_line_changes_nothing_and_play_goes_on(script):
    lines = [
        "players: Ann, Ben",
        "",
        "Ann: /say hi",
        "Ben: /pass",
        "Bob: /pass",
        "hello",
        "Ann: /quit",
        "Ann: /pas",
        "Ann: /pass",
    ]
    code, out, _err = script("\n".join(lines), "--json")
    rows = [json.loads(row) for row in out.splitlines()]
    assert code == 1
    assert [(row["line"], row["ok"]) for row in rows] == [(n, n in (3, 9)) for n in range(3, 10)]
    assert all(row["state"] == rows[0]["state"] and row["reason"] for row in rows[1:-1])
    assert (rows[1]["rule"], rows[-1]["state"]["turn"]) == ("T2", "Ben")


def test_the_story_is_printed_and_escapes_are_not(script):
    code, out, err = script(FRAMED + "Ann: Rain falls.\nBen: /say \x1b[2J\nAnn: \x1b[2J")
    assert code == 1 and "== Scene 1 ==" in out and "Ann: Rain falls.\n" in out
    assert "\x1b" not in out + err and "Line 15: The text holds a control character" in err


def test_a_script_can_branch(script):
    _code, out, _err = script(FRAMED + "Cy: /branch Ann", "--json")
    assert json.loads(out.splitlines()[-1])["state"]["players"] == ["Ann", "Cy"]


def test_sealed_dice_differ_unless_seeded(script):
    fight = (
        FRAMED + "Ben: /obstacle 20 vs guard\nAnn: /dice 20\nAnn: /resolve\nBen: /agree\nCy: /agree"
    )
    assert script(fight, "--seed", "7") == script(fight, "--seed", "7")
    (code, one, _err), (_code, other, _err) = script(fight), script(fight)
    assert code == 0 and "the sum of the successful faces" in one and one != other


def test_the_reference_lists_every_command_and_its_example_plays(script):
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    for command in vocabulary.COMMANDS:
        assert f"| `{command.usage}` | `/{command.russian}` |".replace("|", "") in page.replace(
            "\\", ""
        ).replace("|", "")
    example = page[page.index("\nplayers: ") :].partition("```")[0]
    code, out, _err = script(example, "--json")
    assert code == 0
    assert all(
        f"| `{key}`" in page or f", `{key}`" in page
        for key in json.loads(out.splitlines()[-1])["state"]
    )
