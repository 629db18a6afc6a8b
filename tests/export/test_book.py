"""What a book holds, and what it must not."""

import base64
import json
import re
from html import unescape
from itertools import pairwise

import msgspec
import pytest

from p2p_universalis import export, rules
from p2p_universalis.commands.cards import is_list
from p2p_universalis.export import chart
from p2p_universalis.export.chapters import in_prose
from p2p_universalis.present.book.contents import Book, gather
from p2p_universalis.table.session import Session
from p2p_universalis.words.i18n import set_language
from tests.export.games import NAMES, SETUP, do, mill, play, raced, wander
from tests.table.party import until


def everything(table):
    return {format: export.render(table, format, mechanics=True) for format in export.BookFormat}


@pytest.mark.parametrize("format", export.BookFormat)
async def test_the_story_is_told_in_order_without_struck_moves(party, format):
    table = (await party.keep(mill())).table
    book = unescape(export.render(table, format))
    in_order = ["Magic always", "Fog lies", "Is anybody", "His hat", "is young", "black water"]
    places = [book.index(text) for text in in_order]
    assert places == sorted(places)
    assert "The Miller's Lantern" in book and "Ralph Mazza and Mike Holmes" in book
    mechanics = unescape(export.render(table, format, mechanics=True))
    for text in "He draws a musket", "made of cheese", "we agreed on no guns", "the fog hides her":
        assert text not in book and text in mechanics


async def test_paid_words_stand_out(party):
    table = (await party.keep(mill())).table
    assert "A **ranger** called **Anna** comes" in export.render(table, "md")
    assert "A <strong>ranger</strong> called <strong>Anna</strong>" in export.render(table, "html")
    assert "*(struck out)* Ben: He draws a musket." in export.render(table, "md", mechanics=True)


@pytest.mark.parametrize("format", ["md", "html"])
async def test_the_prose_has_no_bookkeeping_and_marks_the_complication(party, format):
    table = (await party.keep(mill())).table
    book, mechanics = (export.render(table, format, asked) for asked in (False, True))
    for text in "New place", "Time:", "New template", "control of":
        assert text not in book and text in mechanics
    in_order = ["toward its master", "Anna against miller", "Ann wins the roll", "Anna wrenches"]
    places = [book.index(text) for text in in_order]
    assert places == sorted(places)
    first, *others = json.loads(export.render(table, "json"))["scenes"]
    assert [(c["source"], c["winners"]) for c in first["complications"]] == [("Anna", ["Ann"])]
    assert not any(scene["complications"] for scene in others)


async def test_json_holds_the_world_as_data(party):
    table = (await party.keep(mill())).table
    book = json.loads(export.render(table, "json"))
    assert (book["format"], book["version"]) == ("universalis-book", 1)
    assert [(p["name"], p["coins"]) for p in book["players"]] == [
        ("Ann", 38),
        ("Ben", 21),
        ("Cy", 33),
    ]
    assert [coins for _move, coins in book["players"][0]["history"]] == [25, 24, 23, 14, 18, 28, 38]
    assert book["story_order"] == [2, 1, 3]
    assert [(s["place"], s["framer"], s["bid"], s["faded"]) for s in book["scenes"]] == [
        ("old mill", "Ann", 9, False),
        ("village green", "Ben", 8, True),
        ("old mill", "Cy", 6, False),
    ]
    assert [t["text"] for t in book["tenets"] if t["removed"]] == ["No firearms"]
    cast = {card["label"]: card for card in book["cast"]}
    miller = cast["miller"]
    assert (miller["by"], miller["importance"], miller["appearances"]) == ("Ben", 2, [1, 2])
    assert sorted(trait["removed"] for trait in miller["traits"]) == [False, True]
    assert cast["grey wolf"]["template"] == cast["wolf"]["id"] and cast["grey wolf"]["eliminated"]


async def test_a_random_game_loses_no_line_and_no_coin(party):
    table = (await party.keep(Session.practice([*NAMES, "Dee"], SETUP))).table
    wander(table, 1, 300)
    books = everything(table)
    assert msgspec.json.decode(books["json"], type=Book) == gather(table, mechanics=True)
    book, state = gather(table, mechanics=False), table.state
    assert [p.history[-1][1] for p in book.players] == [p.coins for p in state.players]
    told = {
        passage.number: passage.action.text
        for passage in map(table.passage, range(table.length))
        if isinstance(passage.action, rules.Colour | rules.Sentence)
    }
    printed = {p.move: p.text for scene in book.scenes for p in scene.paragraphs if p.move in told}
    assert printed and printed == {n: text for n, text in told.items() if n not in state.struck}
    prose = [p.text for scene in in_prose(book, table).scenes for p in scene.paragraphs]
    own = [text for n, text in printed.items() if not is_list(table.passage(n).action)]
    assert own and [text for text in own if not any(text in each for each in prose)] == []
    assert books["html"].count('<article class="card') == len(state.components)


async def test_a_table_that_has_not_started_is_a_book_too(party):
    table = (await party.keep(Session.host("Ann", SETUP, online=False))).table
    for book in everything(table).values():
        assert "Ann" in book and "Coins over time" not in book


async def test_the_book_is_in_the_players_language(party):
    session = await party.keep(Session.practice(["Аня", "Боря"], rules.Setup("Мельница")))
    play(session.table, "Аня: /pass\nБоря: /pass\nАня: /bid 3\nБоря: /bid 0\nАня: /place луг")
    set_language("ru")
    books = everything(session.table)
    assert '<html lang="ru">' in books["html"] and "## Сцена 1: луг" in books["md"]
    names = {"Universalis", "universalis", "Ramshead", "Publishing"}
    assert set(re.findall("[A-Za-z]{2,}", books["md"])) == names


async def test_cut_scenes_come_with_the_mechanics(party):
    _ann, ben, _cy = await raced(party)
    assert "swift" not in export.render(ben.table, "md")
    assert all("swift" in book for book in everything(ben.table).values())
    assert "## Cut scenes" in export.render(ben.table, "md", mechanics=True)


async def test_no_key_code_or_sealed_bid_is_exported(party):
    ann = await party.keep(Session.host("Ann", rules.Setup("Secrets", coins=900_000)))
    ben = await party.join(ann, "Ben")
    await until(lambda: ben.view.seat == 1)
    do(ann.table, 0, rules.Start(), rules.Pass())
    await until(lambda: ben.table.state.turn == 1)
    do(ben.table, 1, rules.Pass())
    await until(lambda: ann.table.state.phase == "bidding")
    unsealed = everything(ann.table)
    do(ann.table, 0, rules.Bid(731_942))
    assert everything(ann.table) == unsealed

    keys = [ann.seat.identities()[0].secret, *(player.key for player in ann.table.state.players)]
    secrets = [ann.code, ann.watch_code(), *(key.hex()[:16] for key in keys)]
    secrets += [base64.b64encode(key).decode()[:16] for key in keys]
    books = "".join(everything(ann.table).values())
    assert not [secret for secret in secrets if secret in books]

    do(ben.table, 1, rules.Bid(0))
    await until(lambda: ann.table.state.phase == "framing")
    assert all("731942" in book for book in everything(ann.table).values())


async def test_the_chart_of_a_long_game_is_small_and_keeps_its_peaks(party):
    book = gather((await party.keep(mill())).table, mechanics=False)
    book.moves = 100_000
    book.players[0].history = [(n, 90 if n == 50_001 else n % 7) for n in range(1, 100_000)]
    drawn = chart.chart(book)
    strip = drawn.strips[0]
    steps = [(float(x), float(y)) for x, y in re.findall(r"H([\d.]+)V([\d.]+)", strip.line)]
    assert drawn.most == 90 and len(steps) < 3 * chart.WIDTH
    assert [round(x) for x, y in steps if y == strip.top] == [(chart.LEFT + chart.RIGHT) // 2]
    assert all(before[0] <= after[0] for before, after in pairwise(steps))
