"""Inviting, branching, exporting, and a game by file."""

import asyncio
from functools import partial

import pytest

from p2p_universalis import bundles, rules
from p2p_universalis.export.record.checking import audit_record
from p2p_universalis.network.pairing import codes
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage.seats import saved_seats
from p2p_universalis.table.session import Session
from p2p_universalis.tui import side_screens
from p2p_universalis.tui.dialogs import by_file
from p2p_universalis.tui.dialogs.file_picker import file_name
from p2p_universalis.tui.widgets.progress import ProgressDialog, WorkDone
from tests.tui_lobby.steps import answer, players, saved_game, seated
from tests.tui_support import press, running, sees, shows, until


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def test_the_invitation_has_both_codes_and_an_address_and_can_be_renewed(host):
    async with running() as pilot:
        pilot.app.push_screen(side_screens.InviteDialog(host))
        old = host.code
        await sees(pilot, old, codes.spell(old, "ru"), host.watch_code(), str(host.addresses[0]))
        await press(pilot, "right", "enter")
        await sees(pilot, "will stop working")
        await press(pilot, "enter")
        await until(pilot, lambda: host.code != old and shows(pilot.app, host.code))
        await press(pilot, "right", "enter")
        await answer(pilot, "[b]nowhere")
        await sees(pilot, "✗", "[b]nowhere")


async def test_a_branch_keeps_those_who_are_ticked():
    async with running(partial(Session.resume, await saved_game())) as pilot:
        stem = await seated(pilot)
        pilot.app.push_screen(side_screens.BranchForm(Viewer(stem)))
        others = [name for seat, name in enumerate(players(stem)) if seat != stem.view.seat]
        await sees(pilot, f"[x] {others[0]}")
        await press(pilot, "space")
        await sees(pilot, f"[ ] {others[0]}")
        await press(pilot, "enter")
        await until(pilot, lambda: pilot.app.session not in (None, stem))
        assert set(players(await seated(pilot))) == {"Ann", "Ben", "Cleo"} - {others[0]}
    assert len(saved_seats()) == 2


async def test_a_book_never_replaces_a_file_unasked(tmp_path, friend):
    session = await friend(Session.resume(await saved_game("../Winter: court")))
    (book := tmp_path / "Winter-court.md").write_text("precious")
    async with running() as pilot:
        pilot.app.push_screen(side_screens.ExportForm(session))
        await sees(pilot, "Markdown")
        await press(pilot, "down", "enter")
        await sees(pilot, "File name")
        await press(pilot, "enter")
        await sees(pilot, "already exists")
        await press(pilot, "enter")  # The safe answer has the focus.
        assert book.read_text() == "precious"
        await answer(pilot, "")
        await press(pilot, "left", "enter")
        await sees(pilot, "The book of “../Winter: court”")
        assert "It never stops snowing" in book.read_text(encoding="utf-8")


async def test_the_signed_record_is_offered_beside_the_books(tmp_path, friend):
    session = await friend(Session.resume(await saved_game("Winter")))
    async with running() as pilot:
        pilot.app.push_screen(side_screens.ExportForm(session))
        await sees(pilot, "The signed record")
        await press(pilot, "down", "down", "down", "enter")
        await sees(pilot, "File name")
        await press(pilot, "enter")
        await sees(pilot, "The record of “Winter”")
    report = await asyncio.to_thread(audit_record, tmp_path / "Winter.record")
    assert (report.bad, report.tip) == (None, session.table.tip_id)


def test_any_title_gives_a_harmless_file_name():
    titles = ["../../etc", "CON", "🌊", "Сказка: о\\море?", "x" * 200]
    stems = ["etc", "story", "story", "Сказка-о-море", "x" * 48]
    assert [file_name(title, ".md") for title in titles] == [f"{stem}.md" for stem in stems]


async def test_join_by_file(tmp_path, friend):
    host = await friend(Session.host("Ann", rules.Setup("By post"), online=False))
    (tmp_path / "my stick").mkdir()
    async with running() as pilot:
        lobby = pilot.app.screen
        await press(pilot, "5", "down", "enter")
        await sees(pilot, "Your name")
        await answer(pilot, "Ben")
        await sees(pilot, "Ben.universalis-request.txt")
        await press(pilot, "enter")
        await sees(pilot, "check words")
        (request,) = tmp_path.glob("Ben*")
        await press(pilot, "escape")

        # The host's side, at the host's own table.
        side_screens.receive_file(lobby, host)
        await sees(pilot, request.name)
        await press(pilot, "enter")
        await sees(pilot, "Ben asks for a seat", bundles.read_request(request).check_words("en"))
        await press(pilot, "enter")
        await sees(pilot, "Ben has a seat")
        await press(pilot, "enter")
        await sees(pilot, "File name")
        await answer(pilot, "nowhere/game")
        await sees(pilot, "There is no folder")
        await press(pilot, "ctrl+u")
        await answer(pilot, r"my\ stick/game")
        await sees(pilot, "The game is written")
        await press(pilot, "escape")

        whole = (tmp_path / "my stick/game.universalis").read_bytes()
        (tmp_path / "my stick/half.universalis").write_bytes(whole[: len(whole) // 2])
        for onward, name, news in (
            (["enter"], "half", "nothing was changed"),
            (["tab", "enter"], "game", "Ben now has “By post”"),  # By the button.
        ):
            await press(pilot, "5", *onward)
            await sees(pilot, "half.universalis")
            await press(pilot, "tab")
            await answer(pilot, f"'{name}.universalis'")
            await sees(pilot, news)
            await press(pilot, "enter")
        assert players(await seated(pilot)) == ["Ann", "Ben"]


async def test_join_through_a_folder_and_stop_using_it(tmp_path, friend):
    host = await friend(Session.host("Ann", rules.Setup("By post"), online=False))
    (stick := tmp_path / "my stick").mkdir()
    async with running() as pilot:
        by_file.choose_folder(pilot.app.screen, host)
        await sees(pilot, "Use this folder")
        await press(pilot, "tab")
        await answer(pilot, "nowhere")
        await sees(pilot, "There is no folder")
        await press(pilot, "ctrl+u")
        await answer(pilot, "my stick")
        await until(pilot, lambda: host.info.folder == str(stick))

        await press(pilot, "5", "down", "down", "enter")
        await sees(pilot, "Your name")
        await answer(pilot, "Ben")
        await sees(pilot, "Use this folder")
        await press(pilot, "down", "enter", "tab", "enter")
        await sees(pilot, "Your request is in")
        (request,) = stick.glob("request*")
        bundles.admit(host, bundles.read_request(request))
        ben = await seated(pilot)
        assert host.view.submit(rules.Start()) is None
        await until(pilot, lambda: ben.table.state.phase is rules.Phase.TENETS)

        await answer(pilot, "/folder")
        await sees(pilot, "Stop using it")
        await pilot.click("#ok")
        await sees(pilot, "This game uses no shared folder")
        assert not (ben.folder or saved_seats()[0].info.folder or request.exists())


async def test_a_bundle_is_merged_at_the_table(tmp_path, friend):
    host = await friend(Session.host("Ann", rules.Setup("By post"), online=False))
    bundles.admit(host, bundles.ask("Ben", tmp_path / "request"))
    (imported,) = await bundles.import_file(await bundles.write(host, tmp_path / "first"))
    for action in (rules.Start(), rules.Tenet("Letters take a week")):
        assert host.view.submit(action) is None
    await bundles.write(host, tmp_path / "second.universalis")
    async with running(partial(Session.resume, imported.seat, online=False)) as pilot:
        side_screens.receive_file(pilot.app.screen, await seated(pilot))
        await sees(pilot, "second.universalis")
        await press(pilot, "enter")
        await sees(pilot, "The table waits for you")
        await press(pilot, "enter")
        await sees(pilot, "Letters take a week")


async def test_the_step_after_a_job_outlives_its_dialog(tmp_path, host):
    async with running() as pilot:
        reply = partial(by_file.send_file, pilot.app.screen, host, "reply")

        async def work(_progress):
            return WorkDone("Merged.", "Write the file", reply)

        await pilot.app.push_screen(ProgressDialog("Import", work))
        await sees(pilot, "Write the file")
        await press(pilot, "enter")
        await sees(pilot, "File name")
        await press(pilot, "enter")
        await sees(pilot, "The game is written")
        assert bundles.is_bundle(tmp_path / "reply.universalis")


async def test_a_game_is_backed_up_moved_away_and_brought_back_from_the_lobby(tmp_path):
    await saved_game("../Winter court")
    (stick := tmp_path / "stick").mkdir()

    async def choose(*keys, path, told):
        await press(pilot, "7")
        await sees(pilot, "(•)")
        await press(pilot, *keys, "enter")
        await sees(pilot, "In the folder")
        await answer(pilot, str(path))
        await sees(pilot, told)
        await press(pilot, "escape")

    async with running() as pilot:
        await choose(path=tmp_path, told="The backup of")
        [backup] = tmp_path.glob("Winter-court-*.universalis-seat")
        await choose("down", "down", path=backup, told="already on this computer")
        await choose("down", path=stick, told="has left this computer")
        await sees(pilot, "saved here by itself")
        assert len([*stick.iterdir()]) == 1 and not saved_seats()
        await choose(path=backup, told="keep it to yourself")
        await sees(pilot, "one laptop: Ann, Ben, Cleo")
        assert backup.exists() and len(saved_seats()) == 1
