"""A seat that is restored, copied or moved plays on, and never goes back on its word."""

import json
import os
import shutil
import sys
import zipfile

import pytest

from p2p_universalis.bundles import BadFile, FileFlaw, packing
from p2p_universalis.bundles.failures import SeatIsHere
from p2p_universalis.ledger.format2.votes import is_vote
from p2p_universalis.present import reports
from p2p_universalis.present.boards.phase import board
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage.failures import SeatDamaged, SeatInUse
from p2p_universalis.storage.seats import find_seat, saved_seats
from p2p_universalis.table.values import News
from p2p_universalis.words.table import explain
from tests.players import Players
from tests.races.post import assert_one_story, exchange, frame

NAMES = "Ann", "Ben", "Cy"
ALARMS = {News.FORK, News.SIGNED_BOTH, News.OPEN_TWICE, News.MISCONDUCT}


def is_settled(player):
    return player.table.settled == player.table.length - 1


async def restored(post, player, backup):
    """Put the backup where the folder was."""
    await player.session.close()
    shutil.rmtree(post.laptops.folder / player.home)
    shutil.copytree(post.laptops.folder / backup, post.laptops.folder / player.home)
    return await post.open(player.home)


async def ann_settles_a_tenet_with_ben_and_forgets(post):
    ann, ben, cy = await post.start(*NAMES)
    await ann.copied("backup")
    ann.does("/tenet Remembered by Ben")
    await exchange(ann, ben)
    assert is_settled(ben)
    return ann, ben, cy


@pytest.mark.parametrize("where", ["in place", "on another laptop"])
async def test_a_backup_cannot_settle_a_rival_of_what_it_has_forgotten(post, where):
    lost, ben, cy = await ann_settles_a_tenet_with_ben_and_forgets(post)
    await lost.session.close()
    ann = await (restored(post, lost, "backup") if where == "in place" else post.open("backup"))
    ann.does("/tenet Its rival")
    await exchange(ann, cy)
    assert (is_settled(ann), is_settled(cy), ann.table.unheard) == (False, False, [1])
    assert News.RECOVERING in ann.news

    await exchange(ann, ben, cy)
    assert_one_story(ann, ben, cy)
    assert [move.action.text for move in ann.session.view.returned] == ["Its rival"]
    ben.does("/tenet Settled by the restored seat")
    await exchange(ben, ann)
    assert is_settled(ben) and not ann.table.unheard
    assert not ALARMS & (ann.news | ben.news | cy.news)


async def test_a_folder_restored_in_place_needs_only_one_player_who_remembers(post):
    lost, ben, _ = await ann_settles_a_tenet_with_ben_and_forgets(post)
    ann = await restored(post, lost, "backup")
    ben.does("/tenet Cy is away")
    await exchange(ben, ann)
    assert_one_story(ann, ben)


async def test_a_vote_that_never_left_the_lost_folder_does_not_silence_the_seat(post):
    lost, ben = await post.start("Ann", "Ben")
    await lost.copied("backup")
    lost.does("/tenet Nobody ever saw this")
    moves = [raw for raw in lost.table.exchange.entries() if not is_vote(raw)]
    ann = await restored(post, lost, "backup")
    ann.does("/tenet Another")
    await exchange(ann, ben)
    assert_one_story(ann, ben)
    assert ann.table.exchange.merge(moves) == 1  # The move turns up, but its vote stays dead.
    assert not ALARMS & ann.news


async def test_what_only_the_lost_folder_had_shown_as_settled_stays(post):
    lost, ben = await post.bidding("Ann", "Ben")
    await frame(lost, ben)
    await lost.copied("backup")
    ben.does("/interrupt")
    await ben.sends(lost)
    assert is_settled(lost) and not is_settled(ben)
    lost.does("/interrupt")  # The head of her last vote, which nobody else ever holds.
    ann = await restored(post, lost, "backup")
    ann.does("A rival line, and the one that turn order prefers.")
    await exchange(ann, ben)
    assert_one_story(ann, ben)
    assert ann.settled[: len(lost.settled)] == lost.settled


async def test_a_copy_at_a_table_of_two_asks_once_across_restarts(post):
    old, ben = await post.start("Ann", "Ben")
    await old.copied("new laptop")
    ann = await post.open("new laptop")
    ann.does("/tenet From the new laptop")
    await ann.sends(ben)
    await ann.session.close()
    ann = await post.open("new laptop")
    await ben.sends(ann)
    assert is_settled(ann)


async def test_a_moved_data_folder_votes_at_once(post):
    old, ben, _ = await post.start(*NAMES)
    await old.session.close()
    (post.laptops.folder / "Ann").rename(post.laptops.folder / "moved")
    ann = await post.open("moved")
    ann.does("/tenet Cy is away")
    await exchange(ann, ben)
    assert is_settled(ann) and not ann.news


async def test_a_seat_that_is_open_twice_says_so_and_stops_voting(post):
    first, ben, cy = await post.start(*NAMES)
    await first.copied("second")
    second = await post.open("second")
    await exchange(second, ben, cy)
    second.does("/tenet From the second laptop")
    await exchange(second, ben)
    await ben.sends(first)
    assert News.OPEN_TWICE in first.news
    ben.does("/tenet Only the first laptop hears this")
    await exchange(ben, first)
    assert not is_settled(ben)
    viewer = Viewer(first.session)  # The notice has passed, but the cause must stay in sight.
    for shown in list(reports.overview(viewer)), board(viewer):
        assert "on another computer too" in str(shown)

    await second.session.close()
    await first.session.close()
    ann = await post.open("Ann")
    await exchange(ann, ben, cy)
    cy.does("/tenet Back on one laptop")
    await exchange(cy, ann)
    assert_one_story(ann, cy)


async def test_a_packed_seat_votes_at_once_and_leaves_no_second_copy(post, tmp_path):
    old, ben, _ = await post.start(*NAMES)
    post.laptops.use("Ann")
    with pytest.raises(SeatInUse):
        packing.pack(find_seat(), tmp_path)
    await old.session.close()
    with Players(tmp_path) as players:
        leaving = players.new("Ann", tmp_path / "Ann")
        packed = json.loads(leaving.run("pack", "--output", post.laptops.stick, "--json").stdout)
        assert not saved_seats()
        arriving = players.new("Ann", tmp_path / "new laptop")
        arriving.env["UNIVERSALIS_VOTE_RECORDS"] = str(tmp_path / "its records")
        assert "is now on this computer" in arriving.run("unpack", packed["file"]).stdout
        assert not list(post.laptops.stick.glob(f"*{packing.SUFFIX}"))
        arriving.resume("--offline").play("/tenet Cy is away", f"/bundle {tmp_path / 'sent'}")
        await ben.reads(tmp_path / "sent")
        arriving.play(f"/import {await ben.writes()}")
        assert arriving.seat["settled"] == arriving.state["moves"]


async def test_a_bad_pack_changes_nothing(post, tmp_path):
    ann, ben = await post.start("Ann", "Ben")
    await ann.copied("stale")
    await ann.session.close()
    file, _ = packing.pack(find_seat(), tmp_path)
    good = file.read_bytes()
    with zipfile.ZipFile(other := tmp_path / "other.zip", "w") as archive:
        archive.writestr("../seat.json", "{}")
    post.laptops.use("new laptop")
    for data, flaw in (
        (b"", FileFlaw.NOT_PACKED),
        ((await ben.writes()).read_bytes(), FileFlaw.NOT_PACKED),
        (other.read_bytes(), FileFlaw.NOT_PACKED),
        (good[:-100], FileFlaw.DAMAGED),
        (good.replace(b"By Post", b"By Pots"), FileFlaw.DAMAGED),
    ):
        (bad := tmp_path / "bad").write_bytes(data)
        with pytest.raises(BadFile) as refused:
            packing.unpack(bad)
        assert (refused.value.flaw, saved_seats(), bad.exists()) == (flaw, [], True)
        assert str(bad) in explain(refused.value)
    post.laptops.use("stale")
    with pytest.raises(SeatIsHere) as refused:
        packing.unpack(file)
    assert file.exists() and "already on this computer" in explain(refused.value)


async def test_a_restored_founder_cannot_settle_a_second_start_with_other_players(post):
    lost, ben, cy = await post.lobby(*NAMES)
    await exchange(lost, ben, cy)
    await lost.copied("backup")
    lost.does("/start")
    await exchange(lost, cy)
    ann = await restored(post, lost, "backup")
    ann.does("/dismiss Cy", "/start")
    await exchange(ann, ben)
    assert is_settled(cy) and not is_settled(ann) and not is_settled(ben)

    await cy.sends(ben)
    await exchange(ben, ann, cy)
    assert_one_story(ann, ben, cy)
    assert len(ann.state.order) == 3 and not ALARMS & ann.news


@pytest.mark.parametrize("laptop", ["Ann", "new laptop"])
async def test_a_backup_file_cannot_settle_a_rival_of_what_it_has_forgotten(post, tmp_path, laptop):
    ann, ben, cy = await post.start(*NAMES)
    await ann.session.close()
    post.laptops.use("Ann")
    packing.back_up(find_seat(), file := tmp_path / "backup.universalis-seat")
    ann = await post.open("Ann")
    ann.does("/tenet Remembered by Ben")
    await exchange(ann, ben)
    assert is_settled(ann)
    await ann.session.close()
    shutil.rmtree(ann.session.seat.folder)
    post.laptops.use(laptop)
    packing.unpack(file)
    ann = await post.open(laptop)
    ann.does("/tenet Its rival")
    await exchange(ann, cy)
    assert (is_settled(ann), is_settled(cy), file.exists()) == (False, False, True)
    await exchange(ann, ben, cy)
    assert_one_story(ann, ben, cy)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
@pytest.mark.parametrize("write", [packing.back_up, packing.pack])
async def test_only_its_owner_can_read_a_file_with_the_key(post, tmp_path, write):
    ann, _ = await post.start("Ann", "Ben")
    await ann.session.close()
    usual = os.umask(0o022)
    try:
        write(ann.session.seat, file := tmp_path / "mine.universalis-seat")
    finally:
        os.umask(usual)
    assert file.stat().st_mode & 0o777 == 0o600


async def test_a_damaged_key_is_not_backed_up_and_its_advice_brings_the_seat_back(post, tmp_path):
    ann, _ = await post.start("Ann", "Ben")
    await ann.session.close()
    post.laptops.use("Ann")
    packing.back_up(seat := find_seat(), file := tmp_path / "sound")
    (seat.folder / "seat.key").write_bytes(b"")
    with pytest.raises(SeatDamaged) as damaged:
        packing.back_up(seat, tmp_path / "useless")
    assert not (tmp_path / "useless").exists()
    assert f"move the folder {seat.folder} somewhere else" in explain(damaged.value)

    seat.folder.rename(tmp_path / "somewhere else")
    packing.unpack(file)
    (await post.open("Ann")).does("/tenet Back again")
