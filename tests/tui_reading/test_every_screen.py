"""What holds for all the reading screens."""

import pytest

from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.session import Session
from p2p_universalis.tui.reading.book import BookScreen
from p2p_universalis.tui.reading.coins import CoinsScreen
from p2p_universalis.tui.reading.cut_scenes import CutScenesScreen
from p2p_universalis.tui.reading.notebook import NotebookScreen
from p2p_universalis.tui.reading.projector import ProjectorScreen
from p2p_universalis.tui.reading.recap import RecapScreen
from p2p_universalis.words.i18n import set_language
from tests.export.games import SETUP, worded
from tests.tui_reading.support import showing
from tests.tui_support import screen_text, sees

TEXT, NAME = "[/]x [b + y 猫", "[red]A[/b]"
SCREENS = {
    BookScreen: [TEXT, NAME],
    CoinsScreen: [NAME],
    CutScenesScreen: ["Ничего не вырезано"],
    NotebookScreen: [TEXT],
    RecapScreen: [TEXT, NAME],
    ProjectorScreen: [TEXT, NAME],
}


@pytest.mark.parametrize("screen", SCREENS)
async def test_brackets_stay_text_and_any_size_survives(party, screen):
    session = await party.keep(worded(TEXT, [NAME, "[@click=x]"]))
    session.table.notebook.splice(0, 0, TEXT)
    set_language("ru")
    async with showing(screen(Viewer(session)), (1, 1)) as pilot:
        for size in (7, 9), (80, 24):
            await pilot.press("down")
            await pilot.resize_terminal(*size)
        await sees(pilot, *SCREENS[screen])
        await pilot.press("escape")
        assert pilot.app.answers == [None]


async def test_each_opens_before_the_game_has_started(party):
    session = await party.keep(Session.host("Ann", SETUP, online=False))
    async with showing(BookScreen(Viewer(session))) as pilot:
        await sees(pilot, "No characters, places or props yet.")
        for screen, words in [
            (CoinsScreen, "No coins have moved yet."),
            (RecapScreen, "No scene has been played yet."),
            (ProjectorScreen, "Lobby"),
        ]:
            await pilot.app.push_screen(screen(Viewer(session)))
            await sees(pilot, words)
            await pilot.press("down", "escape")
        await pilot.press("enter", "f2")
        assert pilot.app.answers == [], screen_text(pilot.app)
