"""What one seat can make the others store or replay is bounded, and they still agree."""

import pytest
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.ledger import burdens, entries, states
from p2p_universalis.replica.host import Verdict
from p2p_universalis.table import allowances
from tests import inside
from tests.ledger.desk import Desk, identities
from tests.misbehaving.cheat import Cheat, holds, holds_vote, key, vote_at
from tests.misbehaving.hall import Hall

KIB = 1024
FLOOD = [("Cy", "flood")]
ALLOWED = 160 * KIB
"""In the first scene, with the small allowances of these tests."""


@pytest.fixture(autouse=True)
def _small_allowances(monkeypatch):
    monkeypatch.setattr(allowances, "AT_FIRST", 128 * KIB)
    monkeypatch.setattr(allowances, "EACH_SCENE", 32 * KIB)
    monkeypatch.setattr(allowances, "EACH_OPENING", 8 * KIB)


@pytest.fixture
def hall(format):
    return Hall.started(format).scene()


def talk(cheat, first, kibibytes):
    """Remarks of a little over 2 KiB each."""
    numbers = range(first, first + kibibytes // 2)
    return [cheat.sign(entries.Talk(**cheat.heading(), heard=n, text="z" * 1800)) for n in numbers]


def kept(table, offered):
    return [each for each in offered if holds(table, each)]


def size(signed):
    return sum(len(each.raw) for each in signed)


def test_a_slow_flood(hall):
    ann, cheat = hall.tables[0], Cheat(hall.tables[2]).shirk()
    hall.cut((1, 2))
    flood = talk(cheat, 0, 300)
    for _ in range(2):
        cheat.push(ann, *flood)
        assert hall.blames(0) == FLOOD
        assert ALLOWED / 2 < size(kept(ann, flood)) < ALLOWED
    ann = hall.restart(0)
    cheat.push(ann, *flood)
    assert hall.blames(0) == FLOOD
    assert size(kept(ann, flood)) < ALLOWED + 12 * KIB
    hall.plays_on(0, 1)
    assert hall.tables[1].remarks == ann.remarks

    # Each scene adds to the allowance.
    hall.play(0, rules.EndScene())
    hall.excuse(2, 0, 1)
    for seat in 0, 1:
        hall.play(seat, rules.Bid(1))
    cheat.push(ann, *flood)
    assert hall.blames(0) == FLOOD
    assert ALLOWED + 12 * KIB < size(kept(ann, flood)) < ALLOWED + 32 * KIB


def test_a_different_flood_for_each_player(hall):
    ann, ben, cy = hall.tables
    cheat = Cheat(cy).shirk()
    hall.cut((0, 1))
    cheat.stop_listening()
    for seat, first in (0, 0), (1, 1000):
        cheat.push(hall.tables[seat], *talk(cheat, first, 200))
        assert hall.blames(seat) == FLOOD
    apart = ann.remarks + ben.remarks
    hall.cut((0, 2), (1, 2))
    assert ann.remarks == ben.remarks == apart
    hall.plays_on(0, 1)


def test_a_flood_by_file_or_through_ones_own_spectator(hall):
    ann, cheat, (guest,) = hall.tables[0], Cheat(hall.tables[2]), identities(1, first=9)
    assert cheat.view.admit_spectator(guest.card, "Guest") is None
    hall.wait()
    flood = talk(cheat.shirk(), 0, 300)
    assert Verdict.BAD in ann.exchange.take([each.raw for each in flood], cheat.identity.key)
    assert Verdict.BAD in ann.game_loop.take(flood, guest.key)
    assert size(kept(ann, flood)) < ALLOWED
    hall.plays_on(0, 1)


def test_a_flood_from_the_founders_puppets(hall):
    ben, founder = hall.tables[1], Cheat(hall.tables[0]).shirk()
    puppets = Desk([founder.identity, *identities(6, first=20)], hall.desk.founding)
    founder.push(ben, *puppets.log)
    flood = [
        entries.sign(entries.Talk(**puppets.hand(s).heading, heard=n, text="z" * 1800), key)
        for s, key in list(enumerate(puppets.keys))[1:]
        for n in range(25)
    ]
    founder.push(ben, *flood)
    assert hall.blames(1) == [("Ann", "flood")]
    assert ALLOWED / 2 < size(kept(ben, flood)) < ALLOWED + 3 * KIB
    assert kept(hall.tables[2], flood) == kept(ben, flood)


def test_endless_epochs_among_puppets():
    hall = Hall.started(2).scene()
    ben, founder = hall.tables[1], Cheat(hall.tables[0]).shirk()
    puppets = Desk([founder.identity, *identities(2, first=20)], hall.desk.founding)
    founder.push(ben, *puppets.log)
    hall.wait()
    root = dict.fromkeys(["sitting", "base", "head"], puppets.start.id)
    root |= {"seen": None, "base_epoch": None}
    flood = [vote_at(ben, key, epoch=n, **root) for n in range(250) for key in puppets.keys[1:]]
    founder.push_votes(ben, *flood)
    assert hall.blames(1) == [("Ann", "flood")]
    assert holds_vote(ben, flood[100]) and not holds_vote(ben, flood[-1])


@pytest.mark.parametrize("kind", ["forks", "branches", "ballots"])
def test_small_entries_that_make_much_work(hall, kind):
    ann, cheat = hall.tables[0], Cheat(hall.tables[2]).shirk()
    fork, again = inside.tip(ann), [bytes([number]) * 32 for number in range(60)]
    hall.play(0, rules.EndScene())
    if kind == "ballots":
        flood = [cheat.forge(rules.Bid(amount)) for amount in range(60)]
    else:
        (move,) = cheat.line(fork, [rules.Interrupt() if kind == "forks" else rules.Branch((2,))])
        flood = [cheat.sign(replace(move.entry, again=each)) for each in again]
    cheat.push(ann, *flood)
    assert hall.blames(0) == FLOOD and size(flood) < ALLOWED / 4
    assert 0 < len(kept(ann, flood)) <= (40 if kind == "forks" else 7)


def test_making_the_others_replay_old_moves(hall, monkeypatch):
    """Even with entries that turn out to be bad."""
    monkeypatch.setattr(burdens, "REPLAYED_MOVE", 4 * KIB)
    ann, cheat = hall.tables[0], Cheat(hall.tables[2]).shirk()
    old = inside.ledger(ann).tree.nodes[inside.tip(ann).parent]
    flood = [cheat.line(old, [rules.Colour(f"Out of turn {n}.")])[0] for n in range(50)]
    replays = inside.ledger(ann).states
    monkeypatch.setattr(states, "_KEPT", 0)  # as in a long game, where no old state is at hand
    replays._recent.clear()
    before = replays.replayed
    ann.game_loop.take(flood, key(cheat.table))
    assert 0 < (replays.replayed - before - old.depth) * 4 * KIB <= ALLOWED


def test_an_honest_table_that_has_used_up_an_allowance_goes_on(format):
    hall = Hall.started(format, 2).scene()
    for number in range(50):
        assert hall.view(0).say(f"{number} {'z' * 1800}") is None
    assert hall.blames(1) == [("Ann", "flood")] and hall.tables[1].remarks < 50
    for _ in range(3):
        ben = hall.restart(1)
    assert ben.remarks == 50
