"""A seat and a bundle as the first release wrote them. Every later one must open them."""

import shutil
from contextlib import asynccontextmanager, closing
from pathlib import Path

import msgspec
import pytest

from p2p_universalis import bundles, export, rules
from p2p_universalis.export.record.checking import audit_record
from p2p_universalis.ledger.entries import sign
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.storage.seats import find_seat, home
from p2p_universalis.storage.store import Store
from p2p_universalis.table.audit import audit, audit_seat
from p2p_universalis.table.reading import read
from p2p_universalis.table.session import Session
from tests import inside
from tests.table.party import story, told, until

STORED = Path(__file__).parents[1] / "fixtures" / "format-1"
BUNDLE = STORED / "game.universalis"
TIP = bytes.fromhex("092e6bfd9d74840742886513b694eddc697ee295038bde2046fadca2c4c6e74b")
COINS = {"Ann": 32, "Ben": 30, "Cy": 29}
NOTES = "The miller lies. Мельник лжёт."


@pytest.fixture
def seat():
    shutil.copytree(STORED / "seat", home() / "tables" / "stored")
    return find_seat("Desk")


@asynccontextmanager
async def resumed(seat):
    session = await Session.resume(seat, online=False)
    try:
        yield session
    finally:
        await session.close()


def check_game(session):
    table = session.table
    assert (table.tip_id, table.length, table.settled) == (TIP, 71, 70)
    assert story(session) == [f"Мельница скрипит {line}." for line in range(1, 51)]
    assert [told(scene) for scene in table.cut_scenes()] == [["The wheel stops."]]
    assert {player.name: player.coins for player in table.state.players} == COINS
    assert [(r.name, r.text) for r in table.talk()] == [("Cy", "Tea?"), ("Ben", "Yes, please.")]
    assert (session.view.seat, table.state.phase, session.view.sealing.mine) == (1, "bidding", 7)
    assert not table.notices  # Nothing was set aside or salvaged.


def keep_cache(store):
    assert store.cached("checkpoint", b"")


def clear_cache(store):
    store.clear_cache()


def foreign_cache(store):
    mark = msgspec.msgpack.decode(store.cached("checkpoint", b"")) | {"version": 0}
    store.cache(
        [("checkpoint", b"", msgspec.msgpack.encode(mark)), ("node", TIP, b"another shape")]
    )


@pytest.mark.parametrize("cache", [keep_cache, clear_cache, foreign_cache])
async def test_the_seat_opens_with_all_that_it_held(seat, cache):
    with closing(Store.open(seat.store_path)) as store:
        cache(store)
    async with resumed(seat) as session:
        check_game(session)
        assert (session.table.notebook.text, session.view.draft) == (NOTES, "At dawn the ranger")
        assert session.table.shared_sealing.sealed == (1,)


def test_the_seat_and_the_bundle_verify(seat):
    with bundles.opened(BUNDLE) as contents:
        carried = audit(contents.entries(), contents.manifest.lineage)
    for report, entries in (audit_seat(seat), 96), (carried, 97):
        assert (report.bad, report.entries, report.tip, report.coins) == (None, entries, TIP, COINS)
        assert (report.auctions, report.rolls, report.cut_moves) == (1, 1, 1)


def test_the_seat_gives_a_record_that_verifies(seat, tmp_path):
    with read(seat) as table:
        export.write(table, "record", path := tmp_path / "stored.record")
    report = audit_record(path)
    assert (report.bad, report.entries, report.tip, report.coins) == (None, 96, TIP, COINS)
    assert (report.format, report.settled) == (1, 70)


async def test_the_bundle_refills_a_seat_that_lost_its_store(seat):
    seat.store_path.unlink()
    (imported,) = await bundles.import_file(BUNDLE)
    assert (imported.sender, imported.new, imported.rejected) == ("Ann", 96, 0)
    async with resumed(find_seat("Desk")) as session:
        check_game(session)
        assert session.table.notebook.text == f"Ann: {NOTES}"


async def test_play_goes_on_and_the_stored_bid_wins(seat):
    async with resumed(seat) as session:
        table = session.table
        assert (await bundles.import_into(session, BUNDLE)).new == 1
        await until(lambda: table.notebook.text == f"Ann: {NOTES}")

        def hand(seat):
            return inside.local_seat(table, Identity(bytes([seat + 1]) * 32))

        auction = inside.ledger(table).auction(inside.tip(table), 2)
        table.exchange.merge([sign(hand(2).commit(auction, 5), hand(2).identity).raw])
        for other in 0, 2:
            table.exchange.merge([sign(hand(other).duty(), hand(other).identity).raw])
        assert (table.state.turn, table.state.budget) == (1, 7)
        assert session.view.submit(rules.Colour("Dawn.")) is None
    report = audit_seat(seat)
    assert (report.bad, report.moves, report.auctions) == (None, 72, 2)
    assert report.coins == COINS | {"Ben": 23}
