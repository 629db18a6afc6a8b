"""`--plain`, and the subcommands that do one job."""

import asyncio
import json
import re
import sqlite3
from contextlib import closing

import pytest

from p2p_universalis import bundles, commands, rules
from p2p_universalis.ledger.flaws import Flaw
from p2p_universalis.ledger.story import Rewind
from p2p_universalis.present import reports
from p2p_universalis.present.boards.lobby import lobby
from p2p_universalis.present.text import unstyled
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.replica.host import PeerFlaw
from p2p_universalis.storage import failures
from p2p_universalis.storage.store_file import unwrap, wrap
from p2p_universalis.table.failures import Denial, NewerVersion, NotAllowed
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Notice, Standing, TableRefusal
from p2p_universalis.words.i18n import set_language
from p2p_universalis.words.table import explain

GAME = """/tenet Wolves can talk
/sit Ben
/pass
/sit Ann
/pass
/bid 10
/status
/sit Ben
/bid 8
/sit Ann
/place forest
/time now
/character ranger
/flaw ranger: lame
/say \x1b[2J hello
/sit Ben
/obstacle 2 vs ranger
/sit Ann
/dice 2: luck
/options
/stage
/board
/tenets
/players
/story 1
/bid 3
"""


@pytest.fixture
def shared_laptop(players, tmp_path, monkeypatch):
    async def begin():
        session = await Session.one_laptop(["Ann", "Ben"], rules.Setup("One Laptop"))
        await session.close()
        return session.seat

    player = players.new("Ann")
    monkeypatch.setenv("UNIVERSALIS_HOME", str(player.home))
    return player, asyncio.run(begin())


def test_a_game_in_sentences_from_the_lobby(shared_laptop):
    player, _seat = shared_laptop
    done = player.run("--plain", input="99\n2\nAnn\nnonsense\n\n7\n" + GAME)
    said = done.stdout
    assert (done.returncode, done.stderr) == (0, "")
    for sentence in (
        "7. Resume: “One Laptop”",
        "Choose a number from 1 to",
        "Sealed: Ann. Still to seal: Ben.",
        "A player excused before sealing bids 0.",
        "importance 2, controlled by Ann: ranger, lame (harmful).",
        "The chance of winning is 50.0%.",
        "Ben: 23 coins.",
        "1 coin. For example: /",
    ):
        assert sentence in said
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2500-\u25ff]", said)
    # Once for each player and once on request, though the table stirs more often.
    assert said.count("Sealed: Ann. Still to seal: Ben.") == 3
    assert "Your sealed bid" not in said  # Ben reads the same terminal.


def test_a_subcommand_speaks_the_language_chosen_on_the_screen(players, tmp_path):
    (tmp_path / "settings.json").write_text('{"language": "ru"}')
    player = players.new("Аня", home=tmp_path, env={"UNIVERSALIS_LANGUAGE": ""})
    assert re.search("[а-я]", player.run("export").stderr)
    assert not re.search("[а-я]", player.run("--language", "en", "export").stderr)


def test_hosting_from_the_lobby_in_russian(players):
    done = players.new("Аня").run(
        "--plain", "--language", "ru", input="1\nАня\nЛес\n2\n\n/игроки\n"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "Вы за столом «Лес»." in done.stdout
    assert re.search(r"остальным: \d{3}(-[а-яё]+){3}\.", done.stdout)
    # Tables of tests that run beside this one are listed under their own titles.
    assert not re.search("[A-Za-z]{2,}", re.sub("Enter|JSON|Рядом: .*", "", done.stdout))


def test_hosting_from_the_lobby_on_a_world_of_ones_own(players, tmp_path):
    (bad := tmp_path / "bad.txt").write_text("/fact Salt is money\n/crad guide")
    (good := tmp_path / "good.txt").write_text("/tenet No magic")
    typed = f'1\nAnn\nSalt\n\n5\n{bad}\n5\n"{good}"\n/tenets\n'
    said = players.new("Ann").run("--plain", input=typed).stdout
    assert "The world bad.txt: Line 2:" in said and "No magic" in said


def test_verify_names_a_tampered_entry(shared_laptop):
    player, seat = shared_laptop
    assert player.run("resume", "--plain", input=GAME).returncode == 0
    with closing(sqlite3.connect(seat.store_path)) as store, store:
        rows = store.execute("SELECT seq, raw FROM entries").fetchall()
        seq, raw = next((seq, unwrap(raw)) for seq, raw in rows if b"Wolves" in unwrap(raw))
        forged = wrap(raw.replace(b"Wolves", b"Horses"), seq)
        store.execute("UPDATE entries SET raw = ? WHERE seq = ?", (forged, seq))
    done = player.run("verify", "one laptop", "--json")
    bad = json.loads(done.stdout)["bad"]
    assert (done.returncode, bad["number"], bad["flaw"], bad["player"]) == (1, seq, "forged", "Ann")
    missing = player.run("verify", "no such game")
    assert missing.returncode == 2
    assert "universalis tables" in missing.stderr


def test_doctor_reports_on_loopback(players):
    done = players.new("Ann").run("doctor", "--json")
    findings = {each["kind"]: each for each in map(json.loads, done.stdout.splitlines())}
    assert findings["listening"]["level"] == "ok"
    assert done.returncode == any(each["level"] == "problem" for each in findings.values())


@pytest.mark.parametrize("language", ["en", "ru"])
def test_everything_has_words_of_its_own(language, tmp_path):
    set_language(language)
    everything = [
        *TableRefusal,
        *Denial,
        *Standing,
        NewerVersion(),
        *Flaw,
        *(Notice(news, "Ann") for news in News if news is not News.MISCONDUCT),
        *(Notice(News.MISCONDUCT, "Ann", fault.value) for fault in PeerFlaw),
        *(bundles.BadFile(tmp_path, defect) for defect in bundles.FileFlaw),
        Rewind(5, 4, True),
        failures.NoSavedGame(None, None),
        failures.NoSavedGame("Wolves", None),
        failures.SeatInUse("Ann", "Wolves"),
        failures.SeatDamaged(tmp_path),
        failures.TooNew(tmp_path, 2),
        failures.CannotWrite(tmp_path, "full"),
        failures.CannotRead(tmp_path, "busy"),
        failures.SeatDamaged(tmp_path / "game.sqlite"),
        NotAllowed(rules.Refusal(rules.Reason.EMPTY_TEXT, "T1")),
        commands.Mistake(commands.Slip.EMPTY),
    ]
    texts = [explain(each) for each in everything]
    assert len(set(texts)) == len(texts)
    assert all(bool(re.search("[а-я]", text)) == (language == "ru") for text in texts)


async def test_a_table_with_no_network_says_how_to_join_it_and_asks_for_no_code(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("UNIVERSALIS_HOME", str(tmp_path))
    session = await Session.host("Ann", rules.Setup("By Post"), online=False)
    viewer = Viewer(session)
    said = " ".join([*reports.welcome(viewer), reports.status_line(viewer)])
    shown = " ".join(unstyled(each.text) for each in lobby(viewer))
    await session.close()
    for words in said, shown:
        assert "/import FILE" in words and "code" not in words
