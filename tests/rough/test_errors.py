"""An error in the program itself leaves the player at the table, with the draft."""

import asyncio
import shutil

import pytest

from p2p_universalis.storage import error_reports
from p2p_universalis.storage.seats import home
from p2p_universalis.tui.app import UniversalisApp
from p2p_universalis.tui.error_guard import ErrorGuard
from p2p_universalis.tui.table.screen import TableScreen
from tests.tui_support import running, sees, until
from tests.tui_table.game import up_to
from tests.tui_table.play import as_one_player, draft, keys, table_screen

SECRET = "".join(reversed("terces"))


def fault(*_):
    sealed_bid = SECRET
    raise RuntimeError(sealed_bid)


async def failing_work():
    fault()


@pytest.fixture
async def guarded():
    session = await as_one_player(up_to("scene"))

    async def opening():
        return session

    app = UniversalisApp(opening)
    app.guard = ErrorGuard(app)
    asyncio.get_running_loop().set_exception_handler(app.guard.in_callback)
    yield app
    shutil.rmtree(home() / error_reports.FOLDER)


async def test_wherever_an_error_is_raised_the_table_and_the_draft_stay(guarded, monkeypatch):
    monkeypatch.setattr("p2p_universalis.tui.error_guard._REDRAWS", 99)
    places = [
        lambda screen: screen.call_later(fault),
        lambda screen: screen.composer.editor.call_later(fault),
        lambda screen: screen.run_worker(failing_work),
        lambda screen: screen.app.call_later(fault),
        lambda screen: asyncio.get_running_loop().call_soon(fault),
    ]
    async with running(app=guarded) as pilot:
        session = guarded.session
        for count, raise_in in enumerate(places, 1):
            await keys(pilot, "x")
            raise_in(before := table_screen(pilot))
            await until(
                pilot,
                lambda before=before: (
                    isinstance(guarded.screen, TableScreen)
                    and guarded.screen is not before
                    and guarded.focused
                    and draft(pilot)
                ),
            )
            assert draft(pilot) == "x" * count and guarded.session is session
        await until(
            pilot, lambda: any("error-reports" in n.message for n in guarded._notifications)
        )
    for report in guarded.guard.reports:
        text = report.read_text()
        assert "RuntimeError" in text and "in fault" in text
        assert SECRET not in text and str(home().parent) not in text


async def test_a_screen_that_always_fails_gives_way_to_advice(guarded, monkeypatch):
    async with running(app=guarded) as pilot:
        with monkeypatch.context() as broken:
            broken.setattr(TableScreen, "on_mount", fault)
            guarded.redraw()
            await sees(pilot, "resume --plain", "error-reports")
        await keys(pilot, "enter")
        await sees(pilot, "F2 More")
