"""The notebook between real sessions on loopback."""

from textual.events import Paste
from textual.widgets import TextArea

from p2p_universalis.present.viewer import Viewer
from p2p_universalis.replica.limits import NOTE_CHARACTERS
from p2p_universalis.table.session import Session
from p2p_universalis.tui.reading.notebook import NotebookScreen
from tests.export.games import NAMES, SETUP
from tests.table import party as together
from tests.tui_reading.support import showing
from tests.tui_support import screen_text, sees, type_text, until


def paper(pilot):
    return pilot.app.screen.query_one(TextArea)


async def test_two_type_at_once_and_keep_their_places(party):
    ann, ben = await party.gather(["Ann", "Ben"])
    ann.table.notebook.splice(0, 0, "top\nbottom")
    await together.until(lambda: ben.table.notebook.text == "top\nbottom")
    async with (
        showing(NotebookScreen(Viewer(ann))) as hers,
        showing(NotebookScreen(Viewer(ben))) as his,
    ):
        await sees(hers, "Here now: Ben")
        await his.press("down", "end")
        for one, other in zip("Мельник ", " drawer.", strict=True):
            await type_text(hers, one)
            await type_text(his, other)
        both = "Мельник top\nbottom drawer."
        await until(hers, lambda: paper(hers).text == paper(his).text == both)
        assert (paper(hers).cursor_location, paper(his).cursor_location) == ((0, 8), (1, 14))

        await his.press("shift+home")
        await hers.press("enter")
        await until(his, lambda: paper(his).text.count("\n") == 2)
        assert paper(his).selected_text == "bottom drawer."
        await his.press("ctrl+z")
        assert paper(his).text == ben.table.notebook.text == "Мельник \ntop\nbottom drawer."


async def test_what_was_written_apart_is_merged(party):
    ann, ben = await party.gather(["Ann", "Ben"])
    await ben.close()
    ben = await party.keep(Session.resume(ben.seat, online=False))
    async with showing(NotebookScreen(Viewer(ben))) as his:
        await sees(his, "Nobody else is in reach")
        await type_text(his, "(on the train)")
        await his.press("escape")
    async with showing(NotebookScreen(Viewer(ann))) as hers:
        await type_text(hers, "(at home")
        ben = await party.reopen(ben)
        await sees(hers, "(on the train)")
        await type_text(hers, ")")
        await sees(hers, "(at home)", "(on the train)")
        await until(hers, lambda: ben.table.notebook.text == paper(hers).text)


async def test_a_paste_is_kept_whole_or_refused_in_words(party):
    session = await party.keep(Session.practice(NAMES, SETUP))
    notebook = session.table.notebook
    async with showing(NotebookScreen(Viewer(session))) as pilot:
        pilot.app.post_message(Paste("one\r\ntwo"))
        await until(pilot, lambda: notebook.text == "one\ntwo")
        pilot.app.post_message(Paste(("x" * 63 + "\n") * (NOTE_CHARACTERS // 64)))
        await sees(pilot, f"the notebook holds {NOTE_CHARACTERS} characters")
        assert paper(pilot).text == notebook.text == "one\ntwo"
        await type_text(pilot, "!")
        await until(pilot, lambda: notebook.text == "one\ntwo!")
        await sees(pilot, f"8 of {NOTE_CHARACTERS} characters")
        assert "does not fit" not in screen_text(pilot.app)


async def test_control_codes_are_inert_and_left_in_place(party):
    session = await party.keep(Session.practice(NAMES, SETUP))
    notebook, odd = session.table.notebook, "\x1b[2J[b]a\r\nb\x0cc\u2028d"
    notebook.splice(0, 0, odd)
    async with showing(NotebookScreen(Viewer(session))) as pilot:
        await pilot.press("down", "end", "z")
        await until(pilot, lambda: notebook.text == odd + "z")
        await sees(pilot, "\ufffd[2J[b]a")
        assert "\x1b" not in screen_text(pilot.app)
