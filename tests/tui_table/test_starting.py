"""From the command to the first screen of a table: what is loaded, and what is typed meanwhile."""

import asyncio
import os
import subprocess
import sys

import pytest

from p2p_universalis.table.session import Session
from p2p_universalis.tui.app import UniversalisApp
from p2p_universalis.words import catalogues
from tests.rough.test_terminals import wait_for
from tests.tui_lobby.steps import saved_game, seated
from tests.tui_support import sees

PROGRAM = """
import sys
from p2p_universalis.cli import main
try:
    main(["resume"])
finally:
    with open(sys.argv[1], "w") as file:
        print(*sys.modules, file=file)
"""
SLOW_TO_LOAD = {
    *("aiohttp", "automerge", "babel", "jinja2", "markdown_it", "nacl", "pydantic", "pygments"),
    *("segno", "spake2", "typer", "zeroconf", "cryptography.x509", "importlib.metadata"),
    *(f"p2p_universalis.{name}" for name in ("bots", "bundles", "export", "kit", "web")),
    *(f"p2p_universalis.tui.{name}" for name in ("dialogs", "lobby", "reading", "tutorial")),
    "p2p_universalis.network.mesh",
    "p2p_universalis.tui.widgets.form",
}


async def test_a_table_shows_what_was_typed_early_without_loading_anything_slow(tmp_path):
    pty = pytest.importorskip("pty")
    await saved_game()
    ours, theirs = pty.openpty()
    pytest.importorskip("tty").setraw(theirs)  # Or the terminal itself would show the letters.
    os.write(ours, b"Wolves howl")
    command = [sys.executable, "-c", PROGRAM, tmp_path / "loaded"]
    env = os.environ | {"TERM": "xterm"}
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    os.close(theirs)
    try:
        wait_for(ours, b"Wolves howl")
        os.close(ours)
        process.wait(60)
    finally:
        process.kill()
    loaded = set((tmp_path / "loaded").read_text().split())
    assert "p2p_universalis.tui.table.screen" in loaded
    assert loaded & SLOW_TO_LOAD == set()


async def test_an_early_enter_sends_nothing():
    seat, typed = await saved_game(), asyncio.Event()

    async def opening():
        await typed.wait()
        return await Session.resume(seat)

    async with UniversalisApp(opening).run_test() as pilot:
        await pilot.press("enter", *"Snox", "backspace", "w", "enter", *"Ice")
        typed.set()
        session = await seated(pilot)
        await sees(pilot, "Snow", "Ice")
        assert pilot.app.screen.composer.editor.text == "Snow\nIce"
        assert len(session.table.state.tenets) == 1


def test_a_compiled_catalogue_is_used_only_while_it_is_whole_and_up_to_date(tmp_path, monkeypatch):
    folder = tmp_path / "ru"
    folder.mkdir()

    def translate(russian):
        (folder / "a.po").write_text(f'msgid "Yes"\nmsgstr "{russian}"\n', encoding="utf-8")
        return catalogues.load(folder).gettext("Yes")

    (folder / "__pycache__").touch()  # Nothing can be written there.
    assert translate("Да") == "Да"
    (folder / "__pycache__").unlink()
    assert (translate("Да"), translate("Ну")) == ("Да", "Ну")
    [kept] = (folder / "__pycache__").iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert translate("Ну") == "Ну"
    monkeypatch.setitem(sys.modules, "babel.messages.pofile", None)
    assert translate("Ну") == "Ну"
