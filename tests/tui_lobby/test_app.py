"""Going straight to a table, the ways out, preferences, layouts and tiny terminals."""

import json
from functools import partial
from itertools import cycle

import pytest

from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage.seats import SavedSeat, home
from p2p_universalis.storage.settings import Settings
from p2p_universalis.table.failures import Denial, Denied
from p2p_universalis.table.session import Session
from p2p_universalis.tui import side_screens
from p2p_universalis.tui.app import UniversalisApp
from p2p_universalis.tui.russian_keyboard import latin_key
from p2p_universalis.tui.widgets.chooser import Chooser, ChooserEntry
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import LANGUAGES, language, set_language
from p2p_universalis.words.table import explain
from tests.tui_lobby.steps import answer, is_free, players, saved_game, seated
from tests.tui_lobby.test_lobby import wrong
from tests.tui_support import press, running, screen_text, sees, type_text, until


async def test_a_seat_in_use_is_refused_and_can_be_tried_again():
    seat = await saved_game()
    other_window = SavedSeat.load(seat.folder)
    other_window.lock()
    async with running(partial(Session.resume, seat)) as pilot:
        await sees(pilot, "already open in another window")
        assert pilot.app.failed
        other_window.unlock()
        await press(pilot, "enter")
        await seated(pilot)
        assert not pilot.app.failed
        await press(pilot, "ctrl+q")
    assert is_free(seat)


async def test_a_wrong_code_on_the_command_line_leads_to_the_join_form(host):
    typed = {"code": wrong(host.code), "name": "Ben", "address": ""}
    app = UniversalisApp(partial(Session.join, typed["code"], "Ben"), typed)
    async with running(app=app) as pilot:
        await sees(pilot, "Wrong code", typed["code"], "Ben")
        for denial in Denial:
            app.screen.failed(Denied(denial, "[b]Ann"))
            await sees(pilot, explain(Denied(denial, "[b]Ann")))
        await answer(pilot, host.code)
        await seated(pilot)
        assert players(host) == ["Ann", "Ben"]


async def test_a_crash_closes_the_session_and_prints_no_variables(capsys):
    def crash():
        sealed_bid = "".join(reversed("terces"))
        raise RuntimeError(len(sealed_bid))

    seat = await saved_game()
    with pytest.raises(RuntimeError):
        async with running(partial(Session.resume, seat)) as pilot:
            pilot.app.screen.call_later(crash)
            await until(pilot, lambda: False)
    report = capsys.readouterr().err
    assert "RuntimeError" in report
    assert "'secret'" not in report
    assert is_free(seat)


async def test_language_and_theme_switch_at_once_and_are_remembered(monkeypatch):
    async with running() as pilot:
        await press(pilot, "f3", "f2")
        await sees(pilot, "Столы поблизости", "Научиться играть", "F1 Справка", "Выйти")
        await press(pilot, "ctrl+p")
        await sees(pilot, "Что вы хотите сделать?", "Тёмная тема")
        await type_text(pilot, "ъъъ")
        await sees(pilot, "Ничего не найдено")
    set_language("en")
    assert (UniversalisApp().theme, language()) == ("light", "en")  # The environment wins,
    monkeypatch.delenv("UNIVERSALIS_LANGUAGE")
    assert (UniversalisApp().theme, language()) == ("light", "ru")  # and the locale does not.


async def test_the_language_switches_at_a_table_without_closing_it():
    async with running(partial(Session.resume, await saved_game())) as pilot:
        session = await seated(pilot)
        pilot.app.set_language("ru")
        await until(pilot, lambda: "завет" in screen_text(pilot.app).lower())
        assert pilot.app.session is session


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_settings_read_alike_however_they_were_saved(encoding):
    stored = {"format": 1, "name": " Аня ", "theme": "Light", "language": "RU"}
    text = json.dumps(stored, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    (home() / "settings.json").write_bytes(text.encode(encoding))
    assert Settings.load(LANGUAGES) == Settings("Аня", "light", "ru")


@pytest.mark.parametrize(
    "damaged",
    [
        b"",
        b'{"name": "A',
        b"[]",
        b"\xff\x98\x00",
        b"[" * 99_999,
        b'{"name": "\\u001b", "theme": 1}',
    ],
    ids=range(6),
)
def test_damaged_settings_are_survived_and_replaced(damaged):
    (home() / "settings.json").write_bytes(damaged)
    assert Settings.load(LANGUAGES) == Settings()
    Settings(name="Ann").save()
    assert Settings.load(LANGUAGES).name == "Ann"


def test_a_slip_in_the_settings_loses_only_its_own_value():
    slips = '// mine\n{"name": "Zoe\u0308", "theme": "light",, "language": "r'
    (home() / "settings.json").write_text(slips, encoding="utf-8")
    assert Settings.load(LANGUAGES) == Settings("Zoë", "light")


def test_settings_of_a_newer_version_are_not_overwritten():
    (home() / "settings.json").write_text(newer := '{"format": 2, "name": "Ann", "more": 1}')
    Settings(name="Ben").save()
    assert (home() / "settings.json").read_text() == newer


def test_each_russian_key_is_the_latin_one_under_it():
    keys = ["й", "Й", "ctrl+з", "ctrl+shift+ф", "б", "comma", "full_stop", "q", "f1"]
    latin = ["q", "Q", "ctrl+p", "ctrl+shift+a", "comma", "question_mark", "full_stop", "q", "f1"]
    assert [latin_key(key, {"question_mark"}) for key in keys] == latin


async def test_keys_work_in_the_russian_layout_and_typing_is_left_alone():
    async with running() as pilot:
        await press(pilot, "2")
        await type_text(pilot, "лишнее")
        await press(pilot, "ctrl+г")  # Ctrl+U clears the field.
        await type_text(pilot, "йцукен.б")
        assert pilot.app.focused.value == "йцукен.б"
        await press(pilot, "escape", "й")
        await until(pilot, lambda: pilot.app.return_code == 0)


async def test_toasts_and_choosers_take_text_as_text():
    hostile = ["x [b + y", "[/]", "[@click=app.quit]q[/]", "\x1b[2Jz"]
    async with running() as pilot:
        picked = []
        choices = [ChooserEntry(plain(text), number) for number, text in enumerate(hostile)]
        pilot.app.push_screen(Chooser("[/]title", choices), picked.append)
        await sees(pilot, "[/]title", *hostile[:3], "[2Jz")
        assert "\x1b" not in screen_text(pilot.app)
        await type_text(pilot, "[/")
        await press(pilot, "down", "enter")
        assert picked == [choices[2]]
        pilot.app.screen.notify(" ".join(hostile), title="[/]", markup=True)
        await sees(pilot, *hostile[:3])
        assert "\x1b" not in screen_text(pilot.app)


async def test_every_window_survives_a_tiny_terminal(host):
    sizes = cycle([(9, 3), (1, 1)])

    async def survives():
        await until(pilot, lambda: pilot.app.screen is not lobby and pilot.app.screen.is_mounted)
        await pilot.resize_terminal(*next(sizes))
        await press(pilot, "tab", "escape")
        await until(pilot, lambda: pilot.app.screen is lobby)

    async with running(size=(1, 1)) as pilot:
        lobby = pilot.app.screen
        await until(pilot, lambda: lobby.query_one("#tables").option_count)
        for key in ["2", "3", "4", "5", "6", "f1"]:
            await press(pilot, key)
            await survives()
        for dialog in side_screens.InviteDialog, side_screens.ExportForm:
            pilot.app.push_screen(dialog(host))
            await survives()
        pilot.app.push_screen(side_screens.BranchForm(Viewer(host)))
        await survives()
        side_screens.send_file(lobby, host)
        await survives()
        await pilot.resize_terminal(80, 24)
        await sees(pilot, "Learn to play", "Smugglers")
