"""Late, double and overlong input, and typing while the game moves on."""

import asyncio

from textual import events
from textual.widgets._toast import Toast

from p2p_universalis.tui.app import UniversalisApp
from p2p_universalis.tui.dialogs.file_picker import OpenFile
from p2p_universalis.tui.lobby.screen import LobbyScreen
from p2p_universalis.tui.table.screen import TableScreen
from tests.rough.hands import burst, click, place_of
from tests.tui_support import running, sees, until
from tests.tui_table.game import up_to
from tests.tui_table.play import as_one_player, at_table, dialog, draft, keys, run, settle, write


async def test_undoing_a_paste_and_pasting_too_much():
    async with running(await as_one_player(up_to("scene"))) as pilot:
        pilot.app.post_message(events.Paste("line\n" * 8))
        await sees(pilot, "line")
        await pilot.pause()
        await keys(pilot, "ctrl+z")
        await until(pilot, lambda: not draft(pilot))
        await keys(pilot, "ctrl+y")
        pilot.app.post_message(events.Paste("x" * 2**20))
        await sees(pilot, "was not pasted")
        assert draft(pilot) == "line\n" * 8


async def test_a_sentence_never_becomes_a_bid_nor_a_bid_a_sentence():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        await keys(pilot, *"The bell strikes ")
        run(session, "0: /end")
        await sees(pilot, "Your secret bid: press Esc")
        before = pilot.app.screen
        pilot.app.redraw()
        await until(pilot, lambda: pilot.app.screen is not before and pilot.app.focused)
        await sees(pilot, "Your secret bid: press Esc")
        await write(pilot, "12")
        assert session.view.sealing.mine is None and draft(pilot) == "The bell strikes 12"

        await keys(pilot, "escape", "1")
        run(session, "0: /bid 9\n1: /bid 0\n2: /bid 0")
        await sees(pilot, "No number is wanted now")
        moves = session.table.state.moves
        await write(pilot, "2")
        assert session.table.state.moves == moves
        await keys(pilot, "escape")
        assert draft(pilot) == "The bell strikes 12"


async def test_a_remark_outlasts_a_change_of_language():
    async with running(await as_one_player(up_to("scene"))) as pilot:
        await keys(pilot, "f4", *"Tea?")
        pilot.app.set_language("ru")
        await sees(pilot, "Tea?", "F2 Ещё")


async def test_the_lobby_takes_each_choice_once(tmp_path, monkeypatch):
    (tmp_path / "folder").mkdir()
    monkeypatch.chdir(tmp_path)
    async with running() as pilot:
        app = pilot.app
        await pilot.resize_terminal(2, 2)
        await keys(pilot, "pagedown", "ctrl+p")
        await until(
            pilot, lambda: any(each.option_count for each in app.screen.query("CommandList"))
        )
        await keys(pilot, "pageup", "pageup")
        await pilot.resize_terminal(80, 24)
        await sees(pilot, "Light theme")
        burst(app, *"theme")
        await until(pilot, lambda: not place_of(app, "Change the language"))
        burst(app, "enter", "enter", "enter")
        await until(pilot, lambda: app.theme == "light")
        await pilot.pause()
        assert app.theme == "light" and isinstance(app.screen_stack[1], LobbyScreen)

        app.push_screen(OpenFile("Open", ".universalis"))
        await dialog(pilot)
        click(app, *await until(pilot, lambda: place_of(app, "▸ folder")), times=2)
        await until(pilot, lambda: not place_of(app, "▸ folder"))
        await keys(pilot, "escape")

        burst(app, "ctrl+c")
        spot = await until(pilot, lambda: place_of(app, "To quit"))
        await app.screen.query_one(Toast).remove()
        click(app, *spot, times=2)
        await settle(pilot)

        burst(app, *"12")
        await at_table(pilot)


async def test_nothing_opens_over_a_table_that_is_on_its_way():
    seated = asyncio.Event()

    async def opening():
        await seated.wait()
        return await as_one_player()

    async with (app := UniversalisApp(opening)).run_test() as pilot:
        await keys(pilot, "ctrl+p")
        seated.set()
        await at_table(pilot)
        assert [type(screen) for screen in app.screen_stack[1:]] == [TableScreen]
