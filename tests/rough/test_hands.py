"""Late, double and overlong input, and typing while the game moves on."""

import asyncio

import pytest
from textual import events
from textual.geometry import Size
from textual.widgets._toast import Toast

from p2p_universalis import rules
from p2p_universalis.present.intents import Destination, Open
from p2p_universalis.table.session import Session
from p2p_universalis.tui.app import UniversalisApp
from p2p_universalis.tui.dialogs.file_picker import OpenFile, PickFolder
from p2p_universalis.tui.lobby.forms import HostForm
from p2p_universalis.tui.lobby.screen import LobbyScreen
from p2p_universalis.tui.reading.coins import CoinsScreen
from p2p_universalis.tui.table.screen import TableScreen
from p2p_universalis.tui.widgets.steady_screen import SteadyScreen
from tests.rough.hands import burst, click, place_of
from tests.rough.places import all_screens
from tests.tui_support import running, sees, until
from tests.tui_table.game import phases, up_to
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
        await dialog(pilot)
        await keys(pilot, "pageup", "pageup")
        await pilot.resize_terminal(80, 24)
        await sees(pilot, "Light theme")
        burst(app, *"theme")
        await until(pilot, lambda: not place_of(app, "Change the language"))
        click(app, *place_of(app, "Light theme"), times=2)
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


async def test_a_click_on_a_row_that_a_list_has_just_lost():
    async with running() as pilot:
        menu, spot = pilot.app.screen.query_one("#menu"), place_of(pilot.app, "7  Back up")
        style = pilot.app.screen.get_style_at(*spot)
        assert style.meta["option"] == 6
        menu.remove_option_at_index(6)
        menu.post_message(events.Click(menu, 0, 0, 0, 0, 1, False, False, False, style=style))
        await settle(pilot)
        assert isinstance(pilot.app.screen, LobbyScreen) and not pilot.app._exception


async def test_input_that_comes_as_the_program_ends():
    async with running() as pilot:
        app = pilot.app
    with app._context():
        for late in events.Paste("x"), events.Key("й", "й"):
            await app.on_event(late)
    assert not app._exception


async def test_quitting_while_a_form_is_being_built():
    async with running() as pilot:
        pilot.app.push_screen(HostForm())
    assert not pilot.app._exception


async def test_a_key_that_is_refused_and_a_time_that_is_typed():
    session = await as_one_player(up_to("bidding"))
    async with running(session) as pilot:
        await keys(pilot, "f5")
        told = await until(pilot, lambda: [each.message for each in pilot.app._notifications])
        assert "must first bid" in told[0]

        run(session, phases()["framing"])
        await sees(pilot, "lighthouse")
        await keys(pilot, "enter")
        await dialog(pilot)
        await keys(pilot, *"at dusk")
        await sees(pilot, "Now: at dusk", "past: at dusk")
        await keys(pilot, "enter")
        await at_table(pilot)
        await sees(pilot, "at dusk")


async def test_a_double_enter_in_a_dialog_does_not_send_the_draft_under_it():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        moves = session.table.state.moves
        await keys(pilot, *"The bell", "f2")
        await dialog(pilot)
        burst(pilot.app, *"theme", "enter", "enter", "!")
        await until(pilot, lambda: draft(pilot).endswith("!"))
        assert (draft(pilot), session.table.state.moves) == ("The bell!", moves)


@pytest.mark.parametrize("pasted", [False, True])
async def test_a_path_goes_to_its_field_though_the_list_of_files_had_the_keys(tmp_path, pasted):
    (folder := tmp_path / "флешка").mkdir()
    async with running(await as_one_player(up_to("scene"))) as pilot:
        app, chosen = pilot.app, []
        app.push_screen(PickFolder("Where", ".universalis", "About"), chosen.append)
        await dialog(pilot)
        if pasted:
            app.post_message(events.Paste(str(folder)))
            await until(pilot, lambda: app.screen.text("file"))
        burst(app, *("" if pasted else str(folder)), "enter")
        assert await until(pilot, lambda: chosen) == [folder]


async def test_a_card_left_open_does_not_take_the_keys_after_a_redraw():
    async with running(await as_one_player(up_to("scene"))) as pilot:
        await keys(pilot, "ctrl+n")
        await keys(pilot, *"smith", "f4")
        await until(pilot, lambda: pilot.app.focused is pilot.app.screen.composer.editor)
        await keys(pilot, *"Te")
        await sees(pilot, "Enter sends it")
        pilot.app.set_language("ru")
        await sees(pilot, "F2 Ещё")
        await keys(pilot, *"a?")
        await sees(pilot, "Tea?")
        await keys(pilot, "enter", "escape")
        await keys(pilot, "ctrl+n")
        await sees(pilot, "smith")


async def test_a_paste_or_a_click_that_reaches_a_card_just_closed():
    async with running(await as_one_player(up_to("scene"))) as pilot:
        await keys(pilot, "ctrl+n")
        await sees(pilot, "Role")
        card = pilot.app.screen.card
        presses = [button.run for button in card.pickable]
        assert len(presses) > 3
        card.put_away()
        for press in presses:
            press()
        card.post_message(events.Paste("The bell"))
        await until(pilot, lambda: draft(pilot) == "The bell")


async def test_a_late_key_waits_for_a_dialog_that_is_being_built():
    async with running() as pilot:
        app = pilot.app
        app.push_screen(picker := OpenFile("Open", ".universalis"))
        await app.run_action("cancel", picker)  # As Textual does for a key from the screen before.
        await until(pilot, lambda: isinstance(app.screen, LobbyScreen) and not picker.is_running)
    assert not app._exception


async def test_a_key_that_was_bound_on_a_screen_now_closing_does_nothing():
    async with running(await as_one_player(up_to("scene"))) as pilot:
        app, old = pilot.app, pilot.app.screen
        app.redraw()
        await app.run_action("key('^N')", old)
        assert not old.card.is_open
        await until(pilot, lambda: isinstance(app.screen, TableScreen) and app.screen is not old)
        await app.run_action("key('^N')", old)
        assert not old.card.is_open


async def test_a_double_click_does_not_pass_for_the_next_player_too():
    session = await Session.one_laptop(["Ann", "Ben", "Cy"], rules.Setup("Twice"))
    async with running(session) as pilot:
        await sees(pilot, "F5 Pass")
        await settle(pilot)
        moves = session.table.state.moves
        await pilot.click(offset=place_of(pilot.app, "F5 Pass"), times=2)
        await settle(pilot)
        assert session.table.state.moves == moves + 1


async def test_each_quick_click_on_a_tick_box_counts():
    async with running(await as_one_player(up_to("complication")), (100, 30)) as pilot:
        await sees(pilot, "☐")
        await settle(pilot)
        await pilot.click(offset=place_of(pilot.app, "☐"), times=2)
        await sees(pilot, "☒")


async def test_a_double_enter_on_a_button_says_a_remark_once():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        await keys(pilot, "f5", *"Tea?")
        await sees(pilot, "Say it as table talk")
        hints = pilot.app.screen.composer.hints
        await keys(pilot, "tab")
        await until(pilot, lambda: hints.has_focus)
        await keys(pilot, "end")
        await until(pilot, lambda: hints.current is hints.pickable[-1])
        await keys(pilot, "enter", "enter")
        await until(pilot, lambda: not draft(pilot))
        await settle(pilot)
        assert [each.text for each in session.table.talk()].count("Tea?") == 1


async def test_a_window_that_is_resized_twice_while_busy_comes_to_its_last_size():
    async with running(await as_one_player(up_to("scene"))) as pilot:
        await at_table(pilot)
        pilot.app.screen.act(Open(Destination.COINS))
        await until(pilot, lambda: isinstance(pilot.app.screen, CoinsScreen))
        await settle(pilot)
        screen, free = pilot.app.screen, asyncio.Event()
        screen.call_later(free.wait)
        for size in Size(100, 30), Size(59, 16):
            pilot.app._size = size
            screen.post_message(events.Resize(size, size))
            screen.call_later(lambda: None)  # Any message between them keeps them apart.
        free.set()
        sizes = []
        for _ in range(10):
            await pilot._wait_for_screen()
            sizes.append(screen.outer_size)
        assert sizes[2:] == [(59, 16)] * 8


def test_every_screen_ignores_sizes_that_are_past():
    assert all_screens(SteadyScreen) == all_screens()
