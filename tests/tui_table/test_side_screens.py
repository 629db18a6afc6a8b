"""The other screens are a key or a palette entry away, and lead back to the table."""

from tests.tui_support import running, sees, until
from tests.tui_table.game import up_to
from tests.tui_table.play import as_one_player, at_table, choose, draft, keys, table_screen, write

PLACES = {
    "Where my coins went": "CoinsScreen",
    "shared notebook": "NotebookScreen",
    "A recap": "RecapScreen",
    "Cut scenes": "CutScenesScreen",
    "projector": "ProjectorScreen",
}


async def test_reading_screens_open_and_a_new_language_keeps_the_draft():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        app = pilot.app
        for entry, screen in PLACES.items():
            await choose(pilot, entry)
            await until(
                pilot, lambda s=screen: type(app.screen).__name__ == s and app.screen.is_mounted
            )
            await keys(pilot, "escape")

        await at_table(pilot)
        await keys(pilot, "f3")
        await sees(pilot, "The book of", "Act on it")
        await keys(pilot, "f2")
        await sees(pilot, "controlled by")
        await keys(pilot, "escape")

        await at_table(pilot)
        await write(pilot, "/help bid")
        await sees(pilot, "/bid")
        await keys(pilot, "escape")
        await at_table(pilot)
        await keys(pilot, *"Half a line")
        before = table_screen(pilot)
        await choose(pilot, "Русский")
        await sees(pilot, "Ваш рассказ")
        assert table_screen(pilot) is not before and draft(pilot) == "Half a line"
