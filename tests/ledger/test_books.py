"""A long game: moves cost the same at any length, and the cache changes nothing but speed."""

import random
import sqlite3

import pytest

from p2p_universalis import rules
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.storage.store import Store
from p2p_universalis.table.stored_ledger import CHECKPOINT_ENTRIES, SNAPSHOT_MOVES, StoredLedger
from tests.ledger.desk import Desk
from tests.misbehaving.hall import Hall
from tests.simulator.players import toward_dice


@pytest.fixture(scope="module")
def long_game():
    """About 3,000 entries, with scenes, auctions and rolls. Cy acks only by playing."""
    desk, rng = Desk().scene(), random.Random(1)
    while len(desk.log) < 3000:
        state = desk.state
        if state.phase == "scene" and rng.random() < 0.7:
            desk.play(state.turn, rules.Colour(f"Line {len(desk.log)}."))
        else:
            keen = state.phase != "scene" or rng.random() < 0.7
            for seat in rules.awaited(state):
                action = toward_dice(state, seat, rng) if keen else rules.EndScene()
                legal = isinstance(rules.quote(state, seat, action), rules.Price)
                desk.play(seat, action if legal else rules.Pass())
        desk.do_duties()
        desk.ack(desk.tip, 0, 1)
        desk.stored.story.follow(desk.tip)
        desk.stored.checkpoint_if_due(snapshot=True)
    assert desk.ledger.index.snapshots
    return desk


def reopened(desk, *, cache):
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.deserialize(desk.stored.store._db.serialize())
    store = Store(db)
    if not cache:
        store.clear_cache()
    return StoredLedger(store, desk.founding, desk.lineage)


def view(books):
    books.story.follow(tip := books.proposed)
    lines = [list(books.story), *books.story.cut_scenes(books.ledger.index.forks)]
    told = [[(node.id, node.action, node.events) for node in line] for line in lines]
    return told, books.ledger.settled(tip), books.ledger.states.after(tip)


@pytest.fixture
def applied(monkeypatch):
    """Every application of the rules from now on."""
    calls = []
    for name in "apply", "close":
        real = getattr(rules, name)
        monkeypatch.setattr(rules, name, lambda *a, real=real: calls.append(a) or real(*a))
    return calls


def test_it_reopens_equal_with_and_without_its_cache(long_game, applied):
    expected = view(long_game.stored)
    assert view(reopened(long_game, cache=True)) == expected
    assert len(applied) < CHECKPOINT_ENTRIES + SNAPSHOT_MOVES
    applied.clear()
    assert view(reopened(long_game, cache=False)) == expected
    assert len(applied) >= long_game.tip.depth


@pytest.mark.parametrize("wins", [False, True])
def test_late_acks_and_a_fork_from_before_the_checkpoint(long_game, wins):
    desk = Desk()
    desk.stored, story = reopened(long_game, cache=True), long_game.stored.story
    old = next(n for n in list(story)[40:] if desk.ledger.states.after(n).phase == "scene")
    desk.log.clear()
    desk.ack(story[300], 2)
    rival = desk.tell(2, old, story.length if wins else 5)
    desk.ack(rival, 1)
    assert (desk.tip.id == rival.id) == wins
    expected = view(desk.stored)
    assert len(expected[0]) == 2
    assert view(reopened(desk, cache=True)) == expected
    desk.stored.checkpoint(snapshot=True)
    assert view(reopened(desk, cache=True)) == expected
    assert view(reopened(desk, cache=False)) == expected


def test_a_new_move_is_applied_without_replaying_the_game(applied):
    desk = Desk().scene()
    desk.ack(desk.tell(0, desk.tip, 250), 1, 2)  # More than the states kept in memory.
    hall = Hall(desk)
    applied.clear()
    hall.play(0, rules.Colour("One more."))
    assert all(table.settled == desk.tip.depth + 1 for table in hall.tables)
    # Once in each of three ledgers, and once as the author's table tries it out.
    assert [call[2] for call in applied] == [rules.Colour("One more.")] * 4


def test_an_own_entry_that_peers_would_refuse_is_not_stored():
    desk = Desk().scene()
    action = rules.Sentence("𝄞" * 10_000, (rules.Part(rules.AddEvent("𝄞" * 1000)),) * 7)
    assert isinstance(rules.quote(desk.state, 0, action), rules.Price)
    before = desk.stored.store.last_seq
    with pytest.raises(BadEntry) as caught:
        desk.play(0, action)
    assert (caught.value.flaw, desk.stored.store.last_seq) == (Flaw.TOO_LARGE, before)
