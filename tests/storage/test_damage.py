"""Stores and seat files that are damaged, missing, or from a later version."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from p2p_universalis import rules
from p2p_universalis.storage.failures import SeatDamaged, TooNew
from p2p_universalis.storage.seats import find_seat, saved_seats, unreadable_seats
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Standing, TableRefusal
from p2p_universalis.words.table import explain
from tests import inside
from tests.table.party import agree, play, story, until


def overwritten(path):
    path.write_bytes(random.Random(1).randbytes(path.stat().st_size))


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def one_word_changed(path):
    assert b"Rain." in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Rain.", b"Snow."))


async def told_and_closed(party, who):
    sessions = await party.scene()
    await play(sessions, sessions[0], rules.Colour("Rain."))
    await sessions[who].close()
    return sessions


@pytest.mark.parametrize(
    ("damage", "who"), [(overwritten, 0), (cut_short, 1), (one_word_changed, 2)]
)
async def test_a_damaged_store_is_set_aside_and_refilled(party, damage, who):
    sessions = await told_and_closed(party, who)
    path = sessions[who].seat.store_path
    damage(path)
    remains = path.read_bytes()

    back = sessions[who] = await party.keep(Session.resume(sessions[who].seat))
    await until(lambda: story(back) == ["Rain."])
    await agree(sessions)
    (notice,) = [n for n in back.table.notices if n.news is News.STORE_SET_ASIDE]
    assert Path(notice.detail).read_bytes()[4096:] == remains[4096:]
    assert (back.view.standing, back.view.seat) == (Standing.SEATED, who)
    await play(sessions, back, rules.Interrupt() if who else rules.Pass())


async def test_a_deleted_store_is_refilled(party):
    sessions = await told_and_closed(party, 0)
    sessions[0].seat.store_path.unlink()
    back = await party.keep(Session.resume(sessions[0].seat))
    await until(lambda: story(back) == ["Rain."])


async def test_a_store_from_a_later_version_is_refused_untouched(party):
    seat = (await told_and_closed(party, 0))[0].seat
    with closing(sqlite3.connect(seat.store_path)) as db:
        db.execute("PRAGMA user_version = 3")
    before = {path.name: path.read_bytes() for path in seat.folder.iterdir()}
    with pytest.raises(TooNew):
        await Session.resume(seat)
    assert {path.name: path.read_bytes() for path in seat.folder.iterdir()} == before


async def test_damaged_papers_fall_back_on_the_spare(party):
    sessions = await told_and_closed(party, 1)
    (sessions[1].seat.folder / "seat.json").write_text("{")
    sessions[1] = await party.keep(Session.resume(find_seat(name="Ben")))
    await play(sessions, sessions[1], rules.Interrupt())


async def test_a_seat_without_papers_is_named_and_hides_no_other(party):
    sessions = await told_and_closed(party, 1)
    for name in "seat.json", "seat.spare.json":
        (sessions[1].seat.folder / name).write_text("")
    assert sorted(seat.info.name for seat in saved_seats()) == ["Ann", "Cy"]
    assert [type(failure) for failure in unreadable_seats()] == [SeatDamaged]


async def test_a_full_disk_refuses_the_move_and_tells_nobody_of_it(party):
    sessions = ann, ben, _ = await party.scene()
    db = inside.store(ann.table)._db
    (pages,) = db.execute("PRAGMA page_count").fetchone()
    db.execute(f"PRAGMA max_page_count = {pages}")
    assert ann.view.submit(rules.Colour("Rain. " * 1500)) is TableRefusal.DISK_FULL
    assert "cannot be saved: the disk is full." in explain(ann.table.notices[-1])
    db.execute("PRAGMA max_page_count = 1000000")
    await play(sessions, ann, rules.Colour("Sun."))
    assert story(ann) == story(ben) == ["Sun."]


async def test_a_store_that_may_not_be_written_is_not_called_full(party):
    sessions = ann, _, _ = await party.scene()
    db = inside.store(ann.table)._db
    db.execute("PRAGMA query_only = ON")
    assert ann.view.submit(rules.Colour("Rain.")) is TableRefusal.DISK_FULL
    said = explain(ann.table.notices[-1])
    assert "readonly" in said and "full" not in said
    db.execute("PRAGMA query_only = OFF")
    await play(sessions, ann, rules.Colour("Sun."))
