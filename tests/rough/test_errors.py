"""An error in the program itself leaves the player at the table, with the draft."""

import asyncio
import json
import shutil

import pytest

from p2p_universalis import cli, rules
from p2p_universalis.cli.headless import Headless
from p2p_universalis.cli.plain import Plain
from p2p_universalis.present import card_writing
from p2p_universalis.present.callback_errors import pass_callback_errors_to
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage import error_reports
from p2p_universalis.storage.seats import home
from p2p_universalis.table.session import Session
from p2p_universalis.tui.app import UniversalisApp
from p2p_universalis.tui.error_guard import ErrorGuard
from p2p_universalis.tui.table.screen import TableScreen
from tests.rough.hands import burst
from tests.tui_support import running, sees, until
from tests.tui_table.game import up_to
from tests.tui_table.play import as_one_player, at_table, choose, dialog, draft, keys, table_screen

SECRET = "".join(reversed("dib delaes"))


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
    pass_callback_errors_to(app.guard.outlive)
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


async def through_an_error(pilot):
    before = pilot.app.screen_stack[1]
    pilot.app.screen.call_later(fault)
    await until(pilot, lambda: before not in pilot.app.screen_stack and not pilot.app._moves_due)


async def test_what_is_typed_on_a_card_or_in_a_form_stays(guarded):
    async with running(app=guarded) as pilot:
        await keys(pilot, "ctrl+n")
        await keys(pilot, *"smith", "tab", *"Oa", "left")
        await through_an_error(pilot)
        await at_table(pilot)
        await keys(pilot, "d", "enter")
        await until(pilot, lambda: not table_screen(pilot).card.is_open)
        made = [*guarded.session.table.state.components.values()][-1]
        assert (made.role, made.name) == ("smith", "Oda")

        moves = guarded.session.table.state.moves
        await choose(pilot, "event")
        await dialog(pilot)
        await keys(pilot, *"The bell")
        await through_an_error(pilot)
        await dialog(pilot)
        await sees(pilot, "Open it again")
        await keys(pilot, *" rings", "enter")  # By someone who has not looked up.
        await choose(pilot, "event")
        await dialog(pilot)
        assert guarded.focused.value == "The bell"
        assert guarded.session.table.state.moves == moves and not draft(pilot)

        guarded.leave_table()
        await sees(pilot, "Learn to play")
        await keys(pilot, "3")
        await dialog(pilot)
        await keys(pilot, *"417-tiger", "tab", *"Dee")
        await through_an_error(pilot)
        await dialog(pilot)
        await keys(pilot, "escape")
        await until(pilot, lambda: len(guarded.screen_stack) == 2)
        await keys(pilot, "3")
        form = await dialog(pilot)
        assert (form.text("code"), form.text("name")) == ("417-tiger", "Dee")


async def test_a_card_that_cannot_be_drawn_is_put_away(guarded, monkeypatch):
    async with running(app=guarded) as pilot:
        await keys(pilot, "ctrl+n")
        await keys(pilot, *"smith")
        with monkeypatch.context() as broken:
            broken.setattr(card_writing, "preview", fault)
            burst(guarded, "y")
            await until(pilot, lambda: guarded.viewer.unsent_cards)
            await until(pilot, lambda: not guarded._moves_due and guarded.focused)
        await keys(pilot, "ctrl+n")
        await sees(pilot, "smithy")


@pytest.fixture
def by_lines(monkeypatch, capsys, tmp_path):
    """Runs the command on a saved game, and returns its status, its output and its reports."""

    async def begin():
        await (await Session.one_laptop(["Ann", "Ben"], rules.Setup("Mill"))).close()

    def run(*arguments, lines=""):
        (script := tmp_path / "lines.txt").write_text(lines)
        with script.open() as typed, pytest.raises(SystemExit) as ended:
            monkeypatch.setattr("sys.stdin", typed)
            cli.main(arguments)
        printed = "".join(capsys.readouterr())
        reports = [*(home() / error_reports.FOLDER).iterdir()]
        for report in reports:
            assert str(report) in printed or json.dumps(str(report)) in printed
            assert "in fault" in report.read_text() and SECRET not in report.read_text()
        assert SECRET not in printed and "Traceback" not in printed
        shutil.rmtree(home() / error_reports.FOLDER)
        return ended.value.code, printed, reports

    asyncio.run(begin())
    return run


LINES = "/say hello\n/tenet No seals\n/tenets\n"


def test_plain_mode_outlives_a_line_and_a_story_that_fail(by_lines, monkeypatch):
    monkeypatch.setattr(Viewer, "say", fault)
    monkeypatch.setattr(Plain, "story", fault)
    status, printed, _ = by_lines("resume", "--plain", lines=LINES)
    assert status == 1 and "error over that line" in printed
    assert "left something unsaid" in printed and "No seals" in printed


def test_headless_mode_answers_every_line_and_tells_each_error_once(by_lines, monkeypatch):
    monkeypatch.setattr(Viewer, "say", fault)
    monkeypatch.setattr(Headless, "state", fault)
    status, printed, reports = by_lines("resume", "--json", lines=LINES)
    events = [json.loads(line) for line in printed.splitlines()]
    answers = [(each["event"], each.get("kind")) for each in events if "line" in each]
    assert answers == [("refused", "program_error"), ("accepted", None), ("accepted", None)]
    told = [each["detail"] for each in events if each.get("kind") == "program_error"]
    assert status == 1 and sorted(told) == sorted(map(str, reports))


def test_any_other_command_ends_with_a_report_and_no_traceback(by_lines, monkeypatch):
    monkeypatch.setattr(cli, "_run", fault)
    status, printed, reports = by_lines("export")
    assert status == 1 and "had to stop" in printed and len(reports) == 1
