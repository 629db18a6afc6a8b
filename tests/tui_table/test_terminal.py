"""What terminals and their users do to a screen."""

import pytest
from textual import events

from p2p_universalis import rules
from p2p_universalis.present.answers import Answer
from p2p_universalis.table.table import Table
from tests.tui_support import running, screen_text, sees, shows, until
from tests.tui_table import game
from tests.tui_table.game import up_to
from tests.tui_table.play import (
    as_one_player,
    at_table,
    choose,
    click,
    dialog,
    draft,
    keys,
    run,
    table_screen,
)

MARKUP = "x [b + y [/] [@click=app.quit]$z"


async def test_players_text_is_never_markup_and_escapes_are_inert():
    names = ["[b]Al", "[/]Bo", "x [b + y"]
    session = await as_one_player("0: /pass\n1: /pass\n2: /pass", names=names, title=MARKUP)
    run(session, "0: /bid 9\n1: /bid 0\n2: /bid 0")
    for action in (
        rules.Create(rules.Kind.PLACE, "[/red]"),
        rules.SetTime(rules.When.PAST, "[/i]"),
        rules.Create(rules.Kind.CHARACTER, MARKUP),
        rules.Tenet("[/u]"),
    ):
        assert session.view.submit(action) is None
    session.view_of(1).say("\x1b[2J\x1b]0;title\x07\x9b1m [/b]")
    async with running(session, (140, 40)) as pilot:
        await sees(pilot, MARKUP, "[/red]", "Stage · [/i]", "§ [/u]", "[/]Bo:", "[/b]")
        pilot.app.post_message(events.Paste("\x1b[31m[/x]"))
        await sees(pilot, "[31m[/x]")
        assert not {"\x1b", "\x07", "\x9b"} & set(screen_text(pilot.app))

        await click(pilot, "♦ x [b")
        await sees(pilot, "Role x [b + y [/]")
        await click(pilot, "More…")
        await sees(pilot, "controlled by [b]Al")
        await keys(pilot, "escape")
        await choose(pilot, "Trait", "app.quit")
        await sees(pilot, f"Trait · {MARKUP}")
        await keys(pilot, "escape")
        await at_table(pilot)
        assert session.view_of(2).submit(rules.CallFine(0, MARKUP)) is None
        await sees(pilot, "x [b + y calls a vote")
        table_screen(pilot).responder.show(Answer(False, MARKUP + " toast"))
        await sees(pilot, "$z toast")


@pytest.mark.parametrize("phase", ["framing", "complication"])
async def test_every_size_survives(phase):
    session = await as_one_player(up_to(phase))
    session.view_of(1).say("全角の文字 😀")
    async with running(session, (1, 1)) as pilot:
        for width, height in (2, 2), (3, 24), (5, 3), (6, 9), (8, 24), (24, 12), (61, 1), (61, 6):
            await pilot.resize_terminal(width, height)
            await keys(pilot, "tab", "pageup")
        for key in "f1", "f2":
            await keys(pilot, key)
            for size in (1, 1), (7, 7):
                await pilot.resize_terminal(*size)
            await keys(pilot, "escape")
            await at_table(pilot)
        await pilot.resize_terminal(80, 24)
        await sees(pilot, "⌂ lighthouse", "F2 More")


async def test_the_keys_work_on_a_russian_layout():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        await keys(pilot, "ctrl+е")
        await sees(pilot, "Say something to the other players")
        await keys(pilot, "escape", "tab", *"да")
        assert draft(pilot) == "да"
        await keys(pilot, "ctrl+з")
        await sees(pilot, "Everything you can do now")


async def test_without_colour_nothing_is_lost(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    session = await as_one_player(up_to("outcome"))
    async with running(session) as pilot:
        await sees(pilot, "[F5 Pass]", "▶ ● Alice", "−afraid of fire")
        assert "┃ 2 ┃ ┃ 5 ┃ │ 9 │" in screen_text(pilot.app)
        story = table_screen(pilot).story
        story.jump_view(0)
        story.move_view(1)
        segments = [each for y in range(story.size.height) for each in story.render_line(y)]
        assert [each.text for each in segments if each.style.underline][:1] == [
            "A sea story with no magic"
        ]


async def test_help_tells_the_phase_its_prices_and_the_keys():
    session = await as_one_player(up_to("scene"))
    async with running(session, (100, 120)) as pilot:
        await keys(pilot, "f1")
        await sees(pilot, "Scene ·", "F7", "Take control: 1 coin")


async def test_a_long_story_is_read_only_where_it_is_seen(monkeypatch):
    session = await as_one_player(up_to("scene"))
    _table, read = session.table, set()
    for number in range(400):
        assert session.view.submit(rules.Colour(f"Line {number}")) is None
    passage = Table.passage
    monkeypatch.setattr(Table, "passage", lambda self, n: read.add(n) or passage(self, n))
    async with running(session) as pilot:
        await sees(pilot, "Line 399")
        assert len(read) < 30
        await keys(pilot, "pageup")
        await sees(pilot, "more below", "Line 375")
        run(session, "0: The latest.")
        await pilot.pause()
        assert shows(pilot.app, "Line 375") and not shows(pilot.app, "The latest.")
        await keys(pilot, "shift+tab", "home")
        await sees(pilot, "Scene 1 · Lighthouse")
        await keys(pilot, "end")
        run(session, "0: And after it.")
        await sees(pilot, "The latest.", "And after it.")
        assert len(read) < 100


async def test_twelve_players_and_twenty_five_traits_stay_readable():
    names = [f"Player {letter}" for letter in "ABCDEFGHJKML"]
    passes = "\n".join(f"{seat}: /{word}" for word in ("pass", "bid 0") for seat in range(12))
    traits = "".join(f"\n0: /trait ox: quality {number}" for number in range(1, 26))
    script = f"{passes}\n0: /place barn\n0: /time now\n0: /character ox{traits}"
    session = await as_one_player(script, names=names, coins=40, title=game.TITLES["en"])
    async with running(session) as pilot:
        await click(pilot, "♦ ox")
        await click(pilot, "More…")
        await dialog(pilot)
        await sees(pilot, "importance 26", *(f"quality {number}" for number in range(1, 26)))
        await keys(pilot, "escape")
        await at_table(pilot)
        run(session, "11: /interrupt")
        await until(pilot, lambda: "▶ ≈ Player L" in screen_text(pilot.app))
