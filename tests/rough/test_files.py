"""Full, read-only and forbidden disks, and seats with a file amiss: each is told as what it is."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from p2p_universalis import bundles, cli, rules
from p2p_universalis.commands import text_files
from p2p_universalis.storage.seats import find_seat
from p2p_universalis.table.values import News, Standing
from p2p_universalis.words.table import explain
from tests.cli.laptops import laptops_in, play

TENET = "The sea is never named."


@pytest.fixture
async def laptops(tmp_path):
    async with laptops_in(tmp_path) as made:
        yield made


@pytest.fixture
async def post(laptops):
    """Ben's closed seat, and a file from Ann with one move that he lacks."""
    ann, ben = await laptops.table("Ann", "Ben")
    await ben.close()
    play(ann, f"/tenet {TENET}")
    path = await bundles.write(ann, laptops.stick)
    laptops.use("Ben")
    return ben.seat, path


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        cli._run([str(each) for each in arguments])
    printed = capsys.readouterr()
    return ended.value.code or 0, printed.out + printed.err


# One process for all the commands, as starting Python is most of the time.
EACH = """
from p2p_universalis import cli
for line in "export", "verify", "resume --plain --offline":
    try:
        cli.main(line.split())
    except SystemExit as ended:
        print("status", ended.code or 0)
"""
# Root is bound by the modes of files only once it has given up its right to ignore them.
BOUND = "setpriv --bounding-set=-dac_override,-dac_read_search"
DISKS = {
    "full": ("{ cat /dev/zero > $D/filler 2>/dev/null; true; }", "", "the disk is full"),
    "read-only": ("mount -o remount,ro $D", "", "access is denied"),
    "not mine": ("chmod -R a-w $D", BOUND, "access is denied"),
}


def on_disk(folder, home, prepare, prefix):
    """Export, verify and resume, with a copy of `home` on a small disk that only they see."""
    if not (shutil.which("unshare") and shutil.which("setpriv")) or (
        subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode
    ):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs mount namespaces")
    folder.mkdir()
    script = f'mount -t tmpfs -o size=4m none $D && cp -r "$0"/. $D && {prepare} && {prefix} "$@"'
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script, home, sys.executable, "-u", "-c", EACH],
        env=os.environ | {"D": str(folder), "UNIVERSALIS_HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )
    assert "Traceback" not in done.stdout and "damaged" not in done.stdout, done.stdout
    return done.stdout


@pytest.mark.parametrize(
    ("disk", "crashed"), [("full", False), ("full", True), ("read-only", True), ("not mine", False)]
)
async def test_reading_needs_no_writing(laptops, tmp_path, disk, crashed):
    ann, _ = await laptops.table("Ann", "Ben")
    play(ann, f"/tenet {TENET}")
    if not crashed:  # Otherwise the newest moves are in the log alone.
        await ann.close()
    prepare, prefix, cause = DISKS[disk]
    printed = on_disk(
        tmp_path / "disk", tmp_path / "Ann", f"rm -f $D/tables/*/*-shm && {prepare}", prefix
    )
    book, verdict, playing = printed.split("status 0")
    assert TENET in book and "By Post" in verdict
    assert cause in playing and "status 1" in playing


async def test_a_data_folder_that_is_forbidden_is_not_called_empty(post, tmp_path):
    printed = on_disk(tmp_path / "disk", tmp_path / "Ben", "chmod 0 $D/tables", BOUND)
    assert printed.count("Could not read") == printed.count("access is denied") == 3


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "p2p_universalis", "--version"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.startswith("The disk is full")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--home", "~nosuchuser/x", "tables"], "full path"),
        (["export", "я" * 160], "No saved game matches"),
        (["verify", "я" * 160], "No saved game matches"),
    ],
)
def test_a_name_that_can_be_no_path(capsys, arguments, said):
    status, printed = command(capsys, *arguments)
    assert status == 2 and said in printed


async def test_a_missing_key_is_named_on_import(post):
    seat, path = post
    (seat.folder / "seat.key").unlink()
    with pytest.raises(bundles.BadFile) as refused:
        await bundles.import_file(path)
    assert "seat.key is damaged or missing" in explain(refused.value)


@pytest.mark.parametrize("name", ["seat.json", "lock"])
@pytest.mark.parametrize("contents", [None, b"", b"garbage" * 99], ids=["gone", "empty", "garbage"])
async def test_a_file_that_can_be_done_without(laptops, post, name, contents):
    seat, _ = post
    (seat.folder / name).unlink()
    if contents is not None:
        (seat.folder / name).write_bytes(contents)
    assert find_seat(str(seat.folder)).folder == seat.folder
    assert (await laptops.open(find_seat())).view.standing is Standing.SEATED


@pytest.mark.parametrize("gone", [False, True])
async def test_a_lost_store_is_told_and_keeps_the_seat(laptops, post, gone):
    seat, path = post
    seat.store_path.unlink() if gone else seat.store_path.write_bytes(b"")
    ben = await laptops.open(find_seat())
    assert [notice.news for notice in ben.table.notices] == [News.STORE_LOST]
    assert ben.view.standing is Standing.JOINING
    await bundles.import_into(ben, path)
    assert ben.view.standing is Standing.SEATED
    play(ben, "/pass")


async def test_a_wrecked_index_is_found_by_verify_and_mended_by_import(post, capsys):
    seat, path = post
    with closing(sqlite3.connect(seat.store_path)) as db:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'sqlite_autoindex_entries_1'"
        (page,) = db.execute(query).fetchone()
    with seat.store_path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    status, printed = command(capsys, "verify")
    assert status == 2 and "rebuilds the file" in printed

    (imported,) = await bundles.import_file(path)
    assert imported.new and News.STORE_SET_ASIDE in [notice.news for notice in imported.notices]
    assert command(capsys, "verify")[0] == 0
    assert TENET in command(capsys, "export")[1]


def test_blank_lines_are_not_read_one_by_one(monkeypatch):
    tidied = []
    monkeypatch.setattr(text_files, "tidy", lambda line: tidied.append(line) or line)
    text = "\n" * 1000 + "# note\r\r\n \t\r\n" + "\r" * 100_000 + "Ann: /pass"
    assert text_files.lines(text) == [(101_003, "Ann: /pass")]
    assert tidied == ["Ann: /pass"]


def test_a_heap_of_accents_is_not_sorted():
    heap = "e" + "\u0301\u0316" * 30_000
    assert text_files.lines(heap) == [(1, heap)]
    assert rules.fold(heap) == heap
    assert text_files.lines("e\u0301") == [(1, "é")]
