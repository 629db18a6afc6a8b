import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from p2p_universalis import system
from p2p_universalis.storage.failures import StoreDamaged, StoreFull, TooNew
from p2p_universalis.storage.store import Store
from p2p_universalis.storage.store_file import salvage, set_aside
from tests.replica.world import entry, story

MOVES = story(300, size=300)
RAWS = [move.raw for move in MOVES]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / ("игра #1%" if system.WINDOWS else "игра #1%?") / "game.db"
    with closing(Store.open(path)) as store:
        store.append(MOVES)
    return path


def snapshot(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_entries_come_back_in_order_and_only_once(path):
    with closing(Store.open(path)) as store:
        store.append([MOVES[5], late := entry(0, MOVES[1]), late])
        assert list(store.since(0)) == list(enumerate([*RAWS, late.raw], 1))
        assert list(store.since(300)) == [(301, late.raw)] and store.last_seq == 301
        assert store.chapter(0) == [*MOVES[:30], late]
        assert (store.raw(late.id), store.has(late.id)) == (late.raw, True)
        assert (store.raw(bytes(32)), store.has(bytes(32))) == (None, False)


def test_tallies_depend_on_the_entries_and_not_their_order():
    one, other = Store.memory(), Store.memory()
    one.append(MOVES)
    other.append(MOVES[:0:-1])
    assert [n for n, summary in other.summaries().items() if summary != one.summaries()[n]] == [0]
    other.append(MOVES)
    assert one.summaries() == other.summaries() and one.summaries(3, 3)[3].entries == 30


def test_settings_last_and_the_cache_is_written_whole(path):
    def rows():
        yield "a", b"k", b"half"
        raise ZeroDivisionError

    with closing(Store.open(path)) as store:
        store.set_setting("kept", b"")
        store.set_setting("gone", b"1")
        store.set_setting("gone", None)
        store.cache([("a", b"k", b"1"), ("b", b"k", b"2"), ("b", b"k", None)])
        with pytest.raises(ZeroDivisionError):
            store.cache(rows())
    with closing(Store.open(path)) as store:
        assert (store.setting("kept"), store.setting("gone")) == (b"", None)
        assert (store.cached("a", b"k"), store.cached("b", b"k")) == (b"1", None)
        store.clear_cache()
        assert store.cached("a", b"k") is None and store.last_seq == 300


def test_entries_are_synced_to_disk_even_after_a_write_that_is_not(path):
    seen = []
    with closing(Store.open(path)) as store:
        for durable in (True, False, True):
            store.write(
                lambda db: seen.append(db.execute("PRAGMA synchronous").fetchone()[0]),
                durable=durable,
            )
    assert seen == [2, 1, 2]


@pytest.mark.skipif(os.name != "posix", reason="POSIX modes")
def test_only_the_owner_can_read_the_files(path):
    with closing(Store.open(path)) as store:
        store.append([entry()])
        assert [file.stat().st_mode & 0o777 for file in path.parent.iterdir()] == [0o600] * 3


def test_a_reader_sees_one_moment_beside_a_writer(path):
    with closing(Store.open(path)) as store, closing(Store.open(path, read_only=True)) as reader:
        store.append([entry()])
        assert (reader.last_seq, len(reader.summaries()), store.last_seq) == (300, 10, 301)
        with pytest.raises(StoreFull):
            reader.append([entry(1)])
    with pytest.raises(FileNotFoundError):
        Store.open(path.with_name("absent"), read_only=True)


def test_a_full_disk_stores_nothing_and_the_store_goes_on(path):
    more = story(100, label=b"more", size=2000)
    with closing(Store.open(path)) as store:
        before = store.summaries()
        store.write(lambda db: db.execute("PRAGMA max_page_count = 1"))
        with pytest.raises(StoreFull):
            store.append(more)
        assert (store.last_seq, store.summaries()) == (300, before)
        store.write(lambda db: db.execute("PRAGMA max_page_count = 100000"))
        store.append(more)
        assert [seq for seq, _ in store.since(0)] == list(range(1, 401))


@pytest.mark.parametrize("crashed", [False, True])
def test_a_newer_store_is_refused_untouched(path, tmp_path, crashed):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 3")
        if crashed:  # the new version is still in the log
            path = shutil.copytree(path.parent, tmp_path / "copy") / path.name
    before = snapshot(path.parent)
    for read_only in (False, True):
        with pytest.raises(TooNew) as refusal:
            Store.open(path, read_only=read_only)
    assert refusal.value.version == 3 and snapshot(path.parent) == before


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE things (x)")
    before = snapshot(tmp_path)
    with pytest.raises(StoreDamaged):
        Store.open(tmp_path / "other.db")
    assert snapshot(tmp_path) == before


def test_a_store_without_its_header_is_set_aside_and_salvaged(path):
    wreck = bytes(4096) + path.read_bytes()[4096:]
    kept = []
    for _ in range(2):
        path.write_bytes(wreck)
        with pytest.raises(StoreDamaged):
            Store.open(path)
        kept.append(set_aside(path))
    assert len(set(kept)) == 2 and not path.exists()
    assert list(salvage(kept[0])) == RAWS and kept[0].read_bytes() == wreck


def test_salvage_finds_long_entries_and_those_still_in_the_log(path, tmp_path):
    with closing(Store.open(path)) as store:
        store.append([long := entry(body=os.urandom(30_000))])
        store.set_setting("secret", b"not an entry" * 9)
        copy = shutil.copytree(path.parent, tmp_path / "copy") / path.name
    assert list(salvage(set_aside(copy))) == [*RAWS, long.raw]


@pytest.mark.parametrize("seed", range(30))
def test_damage_anywhere_is_reported_or_harmless(path, seed):
    dice, data = random.Random(seed), bytearray(path.read_bytes())
    at = dice.randrange(len(data) // 4096) * 4096 + dice.choice([0, 100, 3000])
    data[at : at + 200] = dice.randbytes(200)
    path.write_bytes(data[: len(data) - 4096 * (seed % 10 == 0)])
    try:
        with closing(Store.open(path)) as store:
            store.summaries()
            assert [raw for _, raw in store.since(0)] == RAWS
    except StoreDamaged:
        rescued = list(salvage(set_aside(path)))
        assert set(rescued) <= set(RAWS) and len(rescued) > 280


def test_what_was_appended_survives_a_kill(path):
    program = """if True:
        import itertools, pathlib, sys
        from p2p_universalis.storage.store import StoredEntry, Store
        store = Store.open(pathlib.Path(sys.argv[1]))
        for n in itertools.count(1):
            store.append(StoredEntry(b"%d.%d" % (n, k), 0, b"", bytes(400)) for k in range(3))
            print(store.last_seq, flush=True)
    """
    with subprocess.Popen([sys.executable, "-c", program, path], stdout=subprocess.PIPE) as writer:
        told = [int(writer.stdout.readline()) for _ in range(40)]
        writer.kill()
    with closing(Store.open(path)) as store:
        assert len(list(store.since(0))) >= told[-1] and store.last_seq % 3 == 0
