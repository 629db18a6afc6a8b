"""Two seats and a bundle as format 2 first wrote them. Every later release must open them."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from p2p_universalis import bundles
from p2p_universalis.storage.seats import find_seat
from p2p_universalis.storage.store import Store
from p2p_universalis.table.audit import audit, audit_seat
from p2p_universalis.table.values import News
from tests.cli.laptops import laptops_in
from tests.races.post import Post, assert_one_story, exchange

STORED = Path(__file__).parents[1] / "fixtures" / "format-2"
TIP = bytes.fromhex("29c41d1b39f516b431f1a84165b8380905d75d73bd23062b1c8ba8a36bb4648e")
COINS = {"Ann": 28, "Ben": 29}


@pytest.fixture
async def post(tmp_path):
    for name in "ann", "ben":
        shutil.copytree(STORED / name, tmp_path / name / "tables" / "stored")
    async with laptops_in(tmp_path) as laptops:
        laptops.use("ben")
        yield Post(laptops)


@pytest.mark.parametrize("cached", [True, False])
async def test_the_seat_opens_with_all_that_it_held(post, cached):
    if not cached:
        with closing(Store.open(find_seat().store_path)) as store:
            store.clear_cache()
    ben = await post.open("ben")
    table, view = ben.table, ben.session.view
    assert (table.format, table.tip_id, table.length, table.settled) == (2, TIP, 33, 32)
    assert {
        ben.state.players[seat].name: ben.state.players[seat].coins for seat in ben.state.order
    } == COINS
    assert [len(scene) for scene in table.cut_scenes()] == [1]
    assert [(remark.name, remark.text) for remark in table.talk()] == [("Ben", "Tea?")]
    assert (table.notebook.text, view.draft) == (
        "The miller lies. Мельник лжёт.",
        "At dawn the wolf",
    )
    assert (ben.state.phase, view.sealing.mine) == ("bidding", 7)
    assert ben.news <= {News.RECOVERING}  # Nothing was set aside or salvaged.


async def test_the_seat_and_the_bundle_verify(post):
    with bundles.opened(STORED / "game.universalis") as contents:
        carried = audit(contents.entries(), contents.manifest.lineage)
    held = audit_seat(find_seat())
    assert (held.tip, held.entries, held.votes) == (TIP, 51, 12)
    assert carried.moves == held.moves + 1  # Ann's bid completed the seal.
    for report in held, carried:
        assert (report.bad, report.settled, report.coins) == (None, 32, COINS)
        assert (report.auctions, report.rolls, report.cut_moves) == (1, 1, 1)


async def test_play_goes_on_with_the_stored_bids_and_the_stored_secret(post):
    ann, ben = await post.open("ann"), await post.open("ben")
    assert await ben.reads(STORED / "game.universalis")
    await exchange(ann, ben)
    assert (ben.state.scene.framer, ben.state.budget) == (1, 7)
    ben.does("/place den", "/time now", "/enter wolf", "/unveil wolf")
    await exchange(ben, ann)
    assert_one_story(ann, ben)
    assert "afraid of fire" in {fact.text for fact in ann.state.facts.values()}
