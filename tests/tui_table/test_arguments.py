"""The program's own commands fill their dialogs with what was typed after them."""

import json
import threading

from p2p_universalis import bundles, export, rules
from p2p_universalis.table.session import Session
from tests.tui_support import running, sees, until
from tests.tui_table.play import answer, at_table, dialog, keys, run, write


async def saved():
    session = await Session.one_laptop(["Ann", "Ben", "Cy"], rules.Setup("The mill"))
    run(session, "0: /tenet No magic")
    return session


async def test_export_takes_its_file_and_format_and_leaves_the_screen_alive(tmp_path, monkeypatch):
    begun, go_on, render = threading.Event(), threading.Event(), export.render

    def slowly(*arguments):
        begun.set()
        assert go_on.wait(30)
        return render(*arguments)

    monkeypatch.setattr(export, "render", slowly)
    monkeypatch.chdir(tmp_path)
    async with running(await saved()) as pilot:
        await write(pilot, '/export "our tale.JSON"')
        await sees(pilot, "(•) Data")
        await answer(pilot, "", "")
        await until(pilot, begun.is_set)
        await sees(pilot, "One moment")
        go_on.set()
        await at_table(pilot)
        book = json.loads((tmp_path / "our tale.JSON").read_bytes())
        assert [tenet["text"] for tenet in book["tenets"]] == ["No magic"]

        await write(pilot, "/export tale.html")
        await dialog(pilot)
        await keys(pilot, "down")
        await answer(pilot, "", "")
        await at_table(pilot)
        assert "# The mill" in (tmp_path / "tale.md").read_text(encoding="utf-8")


async def test_bundle_and_import_take_their_files(party, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stick").mkdir()
    session = await party.keep(Session.host("Ann", rules.Setup("By post"), online=False))
    bundles.ask("Ben", tmp_path / "stick" / "ask.txt")
    async with running(session) as pilot:
        await write(pilot, "/bundle stick")
        await answer(pilot, "")
        await sees(pilot, "Close")
        assert bundles.is_bundle(tmp_path / "stick" / bundles.suggested_name(session))
        await keys(pilot, "escape")
        await at_table(pilot)
        await write(pilot, "/import ask.txt")
        await answer(pilot, "")
        await sees(pilot, "A request for a seat", "Ben")


async def test_branch_ticks_those_who_are_named(party):
    ann, _ben, _cy = await party.bidding()
    async with running(ann) as pilot:
        await write(pilot, "/branch Zed")
        await dialog(pilot)
        await sees(pilot, "Zed", "[x] Ben", "[x] Cy")
        await keys(pilot, "escape")
        await at_table(pilot)
        await write(pilot, "/branch cy")
        await sees(pilot, "[ ] Ben", "[x] Cy")
        await answer(pilot, "")
        await until(pilot, lambda: pilot.app.session not in (None, ann))
        assert pilot.app.session.table.state.order == (0, 2)
