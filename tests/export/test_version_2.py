"""The moves of version 2 in the book, and a sequel founded on that book."""

import json
import re

import pytest

from p2p_universalis import export, rules
from p2p_universalis.commands import state_json, worlds
from p2p_universalis.table.failures import NotAllowed
from p2p_universalis.table.session import Session
from p2p_universalis.words.i18n import speaking
from tests.export.games import NAMES, play

STORY = """
Ann: /tenet Nobody ever dies
Ben: /rule facts each
Ann: /reword ever dies => dies on stage
Cy: /pass
Ann: /pass
Ben: /pass
Ann: /bid 20
Ben: /bid 0
Cy: /bid 0
Ann: /title The wake
Ann: /place parlour
Ann: /time now
Ann: An old (/character butlr) with (/trait grey hair) pours the tee.
Ann: /card butlr: discreet x2, -deaf
Ann: /reword tee => tea
Ann: /reword butlr => head butler
Ann: /reword pours => hurls
Ann: /undo
Ann: /link head butler to keeper: serves
Ann: /member head butler: raider
Ann: /secret head butler: the true heir
Ann: /spend 2: the long silence
Ann: /eliminate logbook
Ben: /obstacle 1 vs head butler
Ben: /aim Get him to talk
"""


@pytest.fixture
async def table(party):
    world = worlds.read(b"/card keeper: =Ansa\n/card prop logbook\n/template character raider")
    session = await party.keep(Session.practice(NAMES, rules.Setup("Wake", world=world)))
    play(session.table, STORY)
    return session.table


async def test_the_book_has_the_new_words_and_their_history(table):
    book = export.render(table, "md")
    for text in (
        "## Scene 1: The wake",
        "An old **head butler** with **grey hair** pours the tea.",
        "Head butler — **discreet** ×2, **deaf**",
        "Nobody dies on stage *(Ann. Reworded from: Nobody ever dies)*",
        "Reworded from: butlr",
        "- discreet ×2\n- deaf (harmful)\n- serves Ansa\n- member of raider\n- a secret",
        "← head butler: serves",
        "**The long silence**",
        "- head butler → serves → Ansa\n- head butler → is one of → raider",
        "The aim: Get him to talk",
        "Came with the world",
    ):
        assert text in book
    assert "hurls" not in book and "true heir" not in book
    assert "Reworded: “tee” is now “tea”" in export.render(table, "md", mechanics=True)
    page = export.render(table, "html")
    assert "The wake" in page and "true heir" not in page
    names = re.findall('<text class="name" x="[0-9]+" y="[0-9]+">(.*?)<', page.split('"cast"')[0])
    assert sorted(names) == ["Ansa", "head butler", "raider"]


@pytest.mark.parametrize("language", ["en", "ru"])
async def test_a_sequel_begins_where_the_book_ends_but_for_its_secrets(party, table, language):
    with speaking(language):
        book = export.render(table, "json")
    assert json.loads(book)["language"] == language
    setup = rules.Setup("Sequel", world=worlds.read(book.encode("utf-16")))
    sequel = await party.keep(Session.practice(NAMES, setup))
    before, after = state_json(table.state), state_json(sequel.table.state)
    assert (after["tenets"], after["rules"]) == (before["tenets"], before["rules"])
    butler = before["components"]["head butler"]
    butler |= {"importance": 7, "secrets": 0, "traits": butler["traits"][:-1]}
    off_stage = {role: each | {"controller": None} for role, each in before["components"].items()}
    assert after["components"] == off_stage


async def test_the_largest_world_reaches_a_player_who_joins(party):
    world = worlds.read("".join(f"/fact {n:046}\n" for n in range(999)).encode())
    setup = rules.Setup("т" * 200, "🌙" * 1000, world=world)
    ben = await party.join(await party.keep(Session.host("Ann", setup)), "Ben")
    assert len(ben.table.state.facts) == 999
    with pytest.raises(NotAllowed):
        await Session.host("Ann", setup, format=1)
