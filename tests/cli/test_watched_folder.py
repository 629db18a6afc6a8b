"""Playing through a watched folder: real processes first, then what can go wrong with a folder."""

import asyncio
import errno
import os
import random
import shutil
import threading
from contextlib import contextmanager, suppress
from unittest.mock import patch

import pytest

from p2p_universalis import bundles, rules
from p2p_universalis.bundles import folder_files, folder_joining, receiving, watched_folder
from p2p_universalis.bundles.failures import FileFlaw
from p2p_universalis.present import files, status
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage.seats import find_seat
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News
from tests.cli.laptops import play
from tests.players import agree
from tests.waiting import until

NAMES = "Ann", "Ben", "Cyd"


async def found(format):
    await (await Session.host("Ann", rules.Setup("By Post"), online=False, format=format)).close()


def seat_through(players, folders, format=None):
    """Ann hosts, and the others ask for their seats through their folders."""
    table = ann, *guests = [players.new(name) for name in NAMES]
    if format:
        with patch.dict(os.environ, UNIVERSALIS_HOME=str(ann.home)):
            asyncio.run(found(format))
    (ann.resume if format else ann.host)("--offline", "--folder", folders[0]).seated()
    for guest, folder in zip(guests, folders[1:], strict=True):
        guest.start("join", "--name", guest.name, "--folder", folder)
    checks = {guest.name: guest.event("asked")["check"] for guest in guests}
    for guest in guests:
        ann.event("notice", kind="folder_request", player=guest.name)
    while checks:
        request = ann.play("/import")
        assert request["check"] == checks.pop(request["request"])
        ann.play("/import yes")
    return [player.seated() for player in table]


def an_auction_and_a_roll(ann, ben, cyd):
    """Nobody writes or imports a file, and nobody reveals by hand."""
    ann.play("/start")
    for name in ann.state["players"]:  # In the order in which their requests came.
        player = (ann, ben, cyd)[NAMES.index(name)]
        player.until(phase="tenets", turn=name)
        player.play("/pass")
    for player, bid in ((ann, 3), (ben, 7), (cyd, 1)):
        player.until(phase="bidding")
        player.play(f"/bid {bid}")
    ben.until(phase="framing", turn="Ben", budget=7)
    ben.play("/place cave", "/time now", "/character bear")
    cyd.until(lambda state: "bear" in state["components"])
    cyd.play("/obstacle 2 vs bear")
    ben.until(phase="complication")
    ben.play("/dice 3: rage", "/resolve")
    for before, player in ((ben, ann), (ann, cyd)):
        player.until(tip=before.state["tip"])
        player.play("/agree")
    assert any(agree(ann, ben, cyd, phase="outcome")["winnings"].values())
    notices = {e["kind"] for p in (ann, ben, cyd) for e in p.events if e["event"] == "notice"}
    assert notices == {"folder_ready", "folder_request"}


@pytest.mark.parametrize("format", [1, 2])
def test_three_play_through_one_folder_and_it_is_remembered(players, tmp_path, format):
    (folder := tmp_path / "общая папка").mkdir()
    table = ann, ben, cyd = seat_through(players, [folder] * 3, format)
    an_auction_and_a_roll(*table)
    assert len(list(folder.glob("[!.]*"))) == 3  # A draft may be on its way.

    assert ben.quit() == 0
    cyd.play("/say last words")
    assert cyd.quit() == 0
    assert ann.play("/folder off")["folder"] is None
    assert ben.resume("--offline").event("talk")["text"] == "Cyd says: last words"
    assert ben.play("/папка")["folder"] == str(folder)
    assert ann.ask(f"/folder {tmp_path / 'typo'}")["kind"] == "no_folder"


@contextmanager
def copied_badly(folders):
    """In place and in halves, late, as conflict copies, and always with the same time."""
    dice, done, versions = random.Random(3), threading.Event(), {}

    def copy(source, target):
        data = source.read_bytes()
        known = versions.setdefault(source.name, [])
        known += [data] if data not in known else []
        half, how = len(data) // 2, dice.randrange(8)
        if how == 0:
            data = data[:half]
        elif how == 1:
            data = data[:half] + bytes(50) + data[half + 50 :]
        elif how == 2:
            data = dice.choice(known)
        elif how == 3 and source.suffix == bundles.SUFFIX:
            target = target.with_stem(f"{target.stem}.sync-conflict-{dice.randrange(2)}")
        target.write_bytes(data)
        os.utime(target, (1e9, 1e9))

    def run():
        homes = {}
        while not done.wait(0.03):
            for folder in folders:
                for path in folder.glob("[!.]*"):
                    if (
                        "conflict" not in path.name
                        and homes.setdefault(path.name, folder) == folder
                    ):
                        with suppress(FileNotFoundError):
                            # Now and then back into its writer's folder, too.
                            for other in folders:
                                if other != folder or dice.random() < 0.02:
                                    copy(path, other / path.name)

    (copier := threading.Thread(target=run)).start()
    try:
        yield
    finally:
        done.set()
        copier.join()


def test_three_play_through_folders_that_are_copied_badly(players, tmp_path):
    folders = [tmp_path / f"{name}'s drive" for name in NAMES]
    for folder in folders:
        folder.mkdir()
    with copied_badly(folders):
        an_auction_and_a_roll(*seat_through(players, folders))


def test_a_mistyped_folder_founds_no_table(players, tmp_path):
    ann = players.new("Ann").host("--offline", "--folder", tmp_path / "typo")
    assert (ann.event("refused")["kind"], ann.ended()) == ("no_folder", 1)
    assert not list(ann.home.glob("tables/*")) and not (tmp_path / "typo").exists()


# In this process, with no pauses


@pytest.fixture
async def pair(laptops, tmp_path, monkeypatch):
    for name in ("BUSY_SECONDS", "IDLE_SECONDS", "RETRY_SECONDS"):
        monkeypatch.setattr(watched_folder, name, 0.005)
    table = await laptops.table("Ann", "Ben")
    (folder := tmp_path / "shared").mkdir()
    for session in table:
        await bundles.watch(session, folder)
    await quiet(*table)
    return *table, folder


async def quiet(*table):
    """Wait until all hold the same, and have written it."""
    await until(
        lambda: (
            len({session.table.exchange.digest for session in table}) == 1
            and all(session.folder.up_to_date and session.folder.report for session in table)
        )
    )


async def looks(monkeypatch, count=20):
    """Wait until the folders have been looked at this often."""
    made, survey = [], folder_files.survey
    with monkeypatch.context() as changed:
        changed.setattr(folder_files, "survey", lambda *where: made.append(0) or survey(*where))
        await until(lambda: len(made) >= count)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def news(session):
    return [notice.news for notice in session.table.notices]


def tenets(session):
    return len(session.table.state.tenets)


async def test_idle_laptops_leave_their_files_alone(pair, laptops, monkeypatch):
    ann, ben, folder = pair
    play(ann, "/tenet Pirates")
    ben.table.notebook.splice(0, 0, "a note")
    await until(lambda: tenets(ben) and ann.table.notebook.text == "a note")
    await quiet(ann, ben)
    await looks(monkeypatch)
    before = contents(folder)
    await ben.close()
    laptops.use("Ben")
    bundles.resume_watching(ben := await laptops.open(find_seat()))
    await quiet(ann, ben)
    await looks(monkeypatch)
    assert contents(folder) == before and len(before) == 2


async def test_two_copies_of_a_seat_do_not_fight_over_its_file(
    pair, laptops, tmp_path, monkeypatch
):
    ann, ben, folder = pair
    await ben.close()
    shutil.copytree(tmp_path / "Ben", tmp_path / "other laptop")
    table = [ann]
    for home in ("Ben", "other laptop"):
        laptops.use(home)
        table.append(await laptops.open(find_seat()))
        bundles.resume_watching(table[-1])
        table[-1].view.say(f"from {home}")
        await until(lambda: all(session.table.remarks == len(table) - 1 for session in table))
        await quiet(*table)
    await looks(monkeypatch)
    await quiet(*table)
    before = contents(folder)
    await looks(monkeypatch)
    assert contents(folder) == before


async def test_moves_get_settled_by_themselves(pair):
    ann, ben, _ = pair
    play(ann, "/tenet Pirates")
    await until(lambda: ann.table.settled == ben.table.settled == ann.table.length - 1)
    assert ann.table.format == 2
    assert "not connected" not in status.status(Viewer(ann)).text + status.status(Viewer(ben)).text


async def test_a_stick_is_pulled_out_and_comes_back(pair, tmp_path):
    ann, ben, folder = pair
    folder.rename(tmp_path / "pocket")
    play(ann, "/tenet Pirates")
    await until(lambda: News.FOLDER_MISSING in news(ann))
    assert not (ann.folder.up_to_date or tenets(ben) or folder.exists())
    (tmp_path / "pocket").rename(folder)
    await until(lambda: tenets(ben))
    await quiet(ann, ben)
    assert news(ann) == [News.FOLDER_READY, News.FOLDER_MISSING, News.FOLDER_READY]

    for path in list(folder.glob("game-*")):  # Another stick, under the same name.
        path.unlink()
    await until(lambda: len(list(folder.glob("game-*"))) == 2)


@pytest.mark.parametrize(
    ("number", "told"), [(errno.ENOSPC, News.FOLDER_FULL), (errno.EROFS, News.FOLDER_CLOSED)]
)
async def test_a_folder_that_takes_nothing_is_still_read(pair, monkeypatch, number, told):
    ann, ben, folder = pair
    copy = shutil.copyfileobj

    def failing(source, target):
        if ben.table.exchange.identities[0].key.hex()[:8] in target.name:
            target.write(b"a part")
            raise OSError(number, os.strerror(number))
        copy(source, target)

    with monkeypatch.context() as changed:
        changed.setattr(shutil, "copyfileobj", failing)
        ben.view.say("hello")
        await until(lambda: told in news(ben))
        play(ann, "/tenet Pirates")
        await until(lambda: tenets(ben))
        assert not ann.table.remarks
    await until(lambda: ann.table.remarks)
    await quiet(ann, ben)
    assert news(ben) == [News.FOLDER_READY, told, News.FOLDER_READY]
    assert len(contents(folder)) == 2


async def test_strangers_and_other_games_are_left_alone(pair, laptops, monkeypatch):
    ann, ben, folder = pair
    others = await laptops.table("Dan", "Eve")
    await bundles.write(others[0], folder / "renamed.universalis")
    for name in ("holiday.jpg", "junk.universalis", "request for leave.txt", "._x.universalis"):
        (folder / name).write_bytes(b"not ours")
    (folder / "empty.universalis").touch()
    (folder / "folder.universalis").mkdir()
    theirs = {name: data for name, data in contents(folder).items() if "-from-" not in name}
    monkeypatch.setattr(watched_folder, "COPYING_SECONDS", 0)
    for session in others:
        await bundles.watch(session, folder)
    play(others[0], "/tenet Robots")
    play(ann, "/tenet Pirates")
    await until(lambda: tenets(ben) and tenets(others[1]))
    await quiet(ann, ben)
    await quiet(*others)
    assert theirs.items() <= contents(folder).items()
    assert [news(session) for session in (ann, ben, *others)] == [[News.FOLDER_READY]] * 4


async def test_a_file_whose_middle_comes_last_is_explained_and_then_read(pair, monkeypatch):
    ann, ben, folder = pair
    await bundles.watch(ben, None)
    play(ann, "/tenet Pirates")
    await bundles.watch(ann, None)
    (path,) = folder.glob(f"*{ann.table.exchange.sender.key.hex()[:8]}*")
    whole, middle = path.read_bytes(), path.stat().st_size // 2
    path.write_bytes(whole[:middle] + bytes(50) + whole[middle + 50 :])
    monkeypatch.setattr(watched_folder, "COPYING_SECONDS", 0.05)
    await bundles.watch(ben, folder)
    await until(lambda: News.FOLDER_BAD_FILE in news(ben))
    assert not tenets(ben)
    path.write_bytes(whole)
    await until(lambda: tenets(ben))
    (folder / "later.universalis").write_bytes(whole[:17] + b"\x09" + whole[18:])
    await until(lambda: News.FOLDER_TOO_NEW in news(ben))


@pytest.mark.parametrize("name", ["{}", "{} (conflicted copy)"])
async def test_a_restored_seat_reads_its_own_file_before_replacing_it(
    pair, laptops, tmp_path, name
):
    ann, ben, folder = pair
    await ben.close()
    await ann.close()
    shutil.copytree(tmp_path / "Ann", tmp_path / "backup")
    laptops.use("Ann")
    bundles.resume_watching(ann := await laptops.open(find_seat()))
    play(ann, "/tenet Pirates")
    await ann.close()
    (path,) = folder.glob(f"*{ann.table.exchange.sender.key.hex()[:8]}*")
    path.rename(path.with_stem(name.format(path.stem)))

    laptops.use("backup")
    bundles.resume_watching(restored := await laptops.open(find_seat()))
    await until(lambda: tenets(restored))
    await quiet(restored)
    await until(lambda: path.exists() and len(list(folder.iterdir())) == 2)


async def test_a_drive_that_hangs_does_not_stop_the_game(pair, monkeypatch):
    ann, ben, _ = pair
    hanging, answers, survey = threading.Event(), threading.Event(), folder_files.survey

    def slow(*where):
        hanging.set()
        answers.wait(60)
        return survey(*where)

    monkeypatch.setattr(folder_files, "survey", slow)
    await asyncio.to_thread(hanging.wait)
    play(ann, "/tenet Pirates")
    assert tenets(ann) and not ann.folder.up_to_date
    answers.set()
    await until(lambda: tenets(ben))


@pytest.mark.parametrize("trouble", ["the file changes", "the program is killed"])
async def test_a_newcomer_whose_first_merge_is_cut_short_goes_on(
    laptops, tmp_path, monkeypatch, trouble
):
    monkeypatch.setattr(folder_joining, "BUSY_SECONDS", 0.005)
    (ann,) = await laptops.lobby("Ann")
    (folder := tmp_path / "shared").mkdir()
    laptops.use("Ben")
    merge, cut_short = receiving._merge, []

    async def failing_once(session, envelope, *rest):
        if cut_short:
            return await merge(session, envelope, *rest)
        cut_short.append(shutil.copytree(tmp_path / "Ben", tmp_path / "as it was"))
        raise bundles.BadFile(envelope.path, FileFlaw.DAMAGED)

    monkeypatch.setattr(receiving, "_merge", failing_once)
    asked = asyncio.Queue()
    joining = asyncio.create_task(
        bundles.join_through(folder, "Ben", lambda request, _: asked.put_nowait(request))
    )
    bundles.admit(ann, await asked.get())
    await bundles.write(ann, folder / "answer.universalis")
    seat = await asyncio.wait_for(joining, 30)
    if trouble == "the program is killed":
        laptops.use("as it was")
        seat = await asyncio.wait_for(bundles.join_through(folder, "Ben", lambda *_: None), 30)
    assert cut_short and (await laptops.open(seat)).view.seat == 1


async def test_a_request_that_was_announced_is_answered_though_it_is_being_copied_again(pair):
    ann, _, folder = pair
    bundles.ask("Cyd", path := folder / "request.txt")
    await until(lambda: ann.folder.requests)
    path.write_bytes(b"")
    assert files.request_in(ann, files.typed_path(files.waiting_request(ann))).name == "Cyd"
