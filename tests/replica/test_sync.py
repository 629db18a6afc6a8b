import itertools
import random

import pytest

from p2p_universalis.replica import wire
from tests.replica.inline_worker import InlineWorker

from .world import Stranger, World, entry, story

OFFER, PUSH, PULL = b"\3", b"\4", b"\5"


def table(size, **options):
    world = World(**options)
    return world, [world.player(f"p{number}") for number in range(size)]


def test_a_full_mesh_sends_a_move_once_to_each_peer():
    world, players = table(5)
    world.mesh(*players)
    world.settle()
    moves = story(40)
    for player, move in zip(itertools.cycle(players), moves):
        player.play(move)
        world.clock.run(0.0016)  # one hop
        assert all(other.store.has(move.id) for other in players)
    world.settle()
    world.assert_agreed(moves)
    assert (world.frames[PUSH], world.frames[PULL]) == (4 * 40, 0)


def test_a_chain_relays_without_waiting_for_a_timer():
    world, players = table(4)
    for a, b in itertools.pairwise(players):
        world.link(a, b)
    world.settle()
    players[0].play(move := entry())
    world.clock.run(0.005)
    assert players[-1].store.has(move.id)


def test_a_move_arrives_although_its_push_was_lost_with_a_link():
    world, (a, b, c) = table(3)
    world.mesh(a, b, c)
    world.settle()
    a.play(move := entry())
    world.clock.run(0)
    world.unlink(a, c)
    world.settle()
    world.assert_agreed([move])
    assert world.frames[OFFER] and world.frames[PULL] == 1


def test_a_newcomer_downloads_the_game_once_in_slices_with_progress():
    world, (*old, new) = table(4)
    moves = story(900, per_chapter=150)
    for player in old:
        player.play(*moves)
    world.mesh(*old, new)
    assert not new.replica.synced(old[0])
    world.settle()
    world.assert_agreed(moves)
    assert [raw for _, raw in new.store.since(0)] == [move.raw for move in moves]
    assert world.frames[PULL] == 6
    assert max(new.slices) == 128 and sum(new.slices) == 900
    steps = [step for step in new.progress if step]
    assert steps == sorted(steps) and steps[0] == (0, 900) and len(set(steps)) >= len(new.slices)
    assert new.progress[-1] is None and all(map(new.replica.synced, old))


def test_only_the_missing_changes_of_chapters_that_differ_travel():
    world, (a, b) = table(2)
    moves = story(3200, per_chapter=20, size=400)
    a.play(*moves, ours := entry(7, moves[140], b"a"))
    b.play(*moves, theirs := entry(7, moves[141], b"b"))
    world.link(a, b)
    world.settle()
    world.assert_agreed([*moves, ours, theirs])
    assert world.frames[PULL] == 2
    assert world.bytes < 4 * 160 * 40 + 4000  # the greetings, and little else


def test_an_import_reaches_the_far_end_of_a_chain():
    world, (a, b, c) = table(3)
    world.link(a, b)
    world.link(b, c)
    world.settle()
    a.play(*(moves := story(400, per_chapter=100)))
    world.settle()
    world.assert_agreed(moves)


@pytest.mark.parametrize(("length", "size"), [(2300, 0), (80, 65_400)])
def test_a_chapter_too_big_for_one_frame_comes_in_pages(length, size):
    world, (a, b) = table(2)
    moves = story(length, per_chapter=length, size=size)
    a.play(*moves)
    b.play(*moves[:10])
    world.link(a, b)
    world.settle()
    world.assert_agreed(moves)
    assert world.frames[PULL] > 3


@pytest.mark.parametrize("remembers", [True, False])
def test_an_entry_may_rest_on_a_later_chapter(remembers):
    world, (a, b) = table(2)
    b.remembers = remembers
    later = entry(1)
    a.play(later, earlier := entry(0, later))
    world.link(a, b)
    world.settle()
    world.assert_agreed([later, earlier])


def test_a_full_disk_blames_nobody_and_heals():
    world, (a, b) = table(2)
    world.link(a, b)
    world.settle()
    b.store.full = True
    moves = story(300)
    for move in moves:
        a.play(move)
        world.clock.run(0.2)
    assert not b.held() and not b.replica.idle
    b.store.full = False
    world.settle()
    world.assert_agreed(moves)


def test_a_silent_peer_delays_catching_up_by_one_turn_only():
    world, (a, b) = table(2)
    a.play(*(moves := story(200)))
    sleeper = Stranger(world)
    world.link(b, sleeper)
    sleeper.say(b, wire.encode(wire.SyncHello(True, bytes(8), a.store.summaries())))
    world.clock.run(0.01)
    world.link(a, b)
    world.clock.run(1.2)
    assert b.held() == {move.raw for move in moves} and not b.flaws
    world.settle()


def test_a_link_that_one_side_takes_up_late_still_syncs():
    world, (a, b) = table(2)
    a.play(ours := entry(body=b"a"))
    b.play(theirs := entry(body=b"b"))
    world.links[a, b], world.links[b, a] = [], []
    a.replica.linked(b)
    world.settle()
    b.replica.linked(a)
    world.settle()
    world.assert_agreed([ours, theirs])


def test_a_table_without_links_gives_its_worker_nothing():
    class Watched(InlineWorker):
        calls = 0

        def start(self, *job, **options):
            self.calls += 1

        submit = start

    world = World()
    player = world.player("alone", worker=Watched(world.clock))
    player.play(*story(5))
    world.settle()
    assert player.worker.calls == 0


def test_a_damaged_entry_is_reported_and_never_sent():
    world, (a, b) = table(2)
    a.play(*story(3))
    a.store.write(lambda db: db.execute("UPDATE entries SET raw = zeroblob(200) WHERE seq = 2"))
    world.link(a, b)
    world.settle()
    assert len(a.damage) == 1 and not b.flaws and not b.held()


def stormy_evening(seed):
    world, players = table(4, seed=seed, delay=random.Random(seed).choice([0.001, 0.05, 0.8]))
    dice = random.Random(seed)
    played = []
    for step in range(120):
        a, b = dice.sample(players, 2)
        roll = dice.random()
        if roll < 0.45 and not a.store.full:
            known = [record for record in played[-12:] if a.store.has(record.id)]
            parent = dice.choice(known) if known else None
            played.append(entry(max(0, step // 20 - dice.randrange(2)), parent, b"%d" % step))
            a.play(played[-1])
        elif roll < 0.6:
            size = len(a.notebook.text)
            a.notebook.splice(dice.randint(0, size), 0, chr(0x400 + step))
        elif roll < 0.8:
            world.link(a, b)
        elif roll < 0.9:
            world.unlink(a, b)
        elif roll < 0.94:
            a.store.full = False
            a.restart()
        else:
            a.store.full = not a.store.full
        world.clock.run(dice.choice([0, 0.002, 0.3, 2]))
    for player in players:
        player.store.full = False
    for a, b in itertools.pairwise(players):
        if (a, b) not in world.links:
            world.link(a, b)
    world.settle()
    world.assert_agreed(played)
    return world


@pytest.mark.parametrize("seed", range(12))
def test_replicas_agree_after_partitions_restarts_and_full_disks(seed):
    assert stormy_evening(seed).players[0].notebook.text


def test_a_seed_replays_exactly():
    first, second = stormy_evening(99), stormy_evening(99)
    assert (first.frames, first.bytes) == (second.frames, second.bytes)
    assert first.players[0].notebook.export() == second.players[0].notebook.export()


def test_later_chapters_do_not_overtake_a_long_one():
    world, (a, b) = table(2)
    b.remembers = False
    moves = story(1500, per_chapter=1500)
    for chapter in range(1, 5):
        moves.append(entry(chapter, moves[-1]))
    a.play(*moves)
    world.link(a, b)
    world.settle()
    world.assert_agreed(moves)
    assert sum(b.slices) == len(moves)
