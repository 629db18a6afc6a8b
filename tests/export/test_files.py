"""`universalis export`, and how the book reaches the disk."""

import errno
import json
import os
import subprocess
import sys

import pytest

from p2p_universalis import export, rules
from p2p_universalis.cli import main
from p2p_universalis.table.session import Session
from tests.export.games import NAMES, SETUP, do, mill


@pytest.fixture
async def saved(party):
    session = await party.keep(Session.one_laptop(NAMES, SETUP))
    do(session.table, 0, rules.Tenet("Вода помнит"))
    return session


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    def run(*arguments):
        try:
            status = main(["export", *map(str, arguments)])
        except SystemExit as ending:
            status = ending.code
        return status or 0, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


async def test_the_command_works_beside_a_running_player(party, tmp_path):
    session = await party.keep(mill(Session.one_laptop))
    path = tmp_path / "книга.json"
    command = [sys.executable, "-m", "p2p_universalis", "export", "--format", "json", "--output"]
    done = subprocess.run([*command, path], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "") and str(path) in done.stdout
    assert path.read_text("utf-8") == export.render(session.table, "json")
    do(session.table, 2, rules.Colour("And play goes on."))


async def test_the_ending_tells_the_format_unless_it_is_given(saved, run, tmp_path):
    for name, start in ("a.md", "# "), ("a.HTM", "<!doctype"), ("a.json", "{"):
        assert run("--output", name)[0] == 0
        assert (tmp_path / name).read_text("utf-8").startswith(start)
    assert run("--output", "a.md", "--format", "JSON", "--mechanics")[0] == 0
    assert json.loads((tmp_path / "a.md").read_bytes())["mechanics"]
    assert run() == (0, export.render(saved.table, "md"), "")


async def test_the_latest_table_is_taken_unless_another_is_named(saved, party, run):
    await party.keep(Session.one_laptop(NAMES, rules.Setup("Later")))
    assert run()[1].startswith("# Later")
    assert "Вода помнит" in run("miller")[1] and "Вода помнит" in run(saved.seat.id)[1]


async def test_mistakes_are_explained_and_write_nothing(saved, run, tmp_path):
    for arguments, words in [
        (["--output", "a.pdf"], "--format"),
        (["--output", "a.md", "--format", "pdf"], "Choose md, json, html or record"),
        (["--output", "nowhere/a.md"], "does not exist"),
        (["--output", ".", "--format", "md"], "is a folder"),
        (["--output", "x" * 300 + ".md"], "Choose another name"),
        (["--output", saved.seat.folder / "seat.json"], "among the saved games"),
        (["dragons", "--output", "a.md"], "dragons"),
    ]:
        status, printed, complaint = run(*arguments)
        assert (status, printed) == (2, "") and words in complaint
    assert not list(tmp_path.iterdir())


async def test_a_damaged_game_is_refused(saved, run, tmp_path):
    await saved.close()
    saved.seat.store_path.write_bytes(b"rubbish" * 1000)
    status, _printed, complaint = run("--output", "a.md")
    assert status == 2 and "game.sqlite" in complaint and not list(tmp_path.iterdir())


async def test_a_full_disk_leaves_the_older_book_as_it_was(saved, tmp_path, monkeypatch):
    def full(_file):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "a.md").write_text("older")
    with monkeypatch.context() as patch, pytest.raises(export.ExportFailure, match="no room"):
        patch.setattr(os, "fsync", full)
        export.write(saved.table, "md", path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "older")


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
async def test_a_link_and_the_older_files_mode_are_kept(saved, tmp_path):
    (path := tmp_path / "a.md").touch(0o600)
    (link := tmp_path / "link.md").symlink_to(path)
    export.write(saved.table, "md", link)
    assert link.is_symlink() and "Вода помнит" in path.read_text("utf-8")
    assert path.stat().st_mode & 0o777 == 0o600
