"""The choice of line on hand-made trees. Five seats; Ann narrates at the fork."""

import random

import pytest

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.ledger import Ledger
from p2p_universalis.ledger.story import FEW
from p2p_universalis.storage.store import Store
from tests.ledger.desk import Desk, identities


@pytest.fixture
def desk():
    desk = Desk(identities(5)).scene()
    desk.fork = desk.tip
    return desk


def chosen(desk):
    """The tip, which must be the same in whatever order the entries come."""
    for seed in range(3):
        ledger = Ledger(desk.lineage, Store.memory())
        ledger.admit(entries.read(desk.founding))
        for signed in random.Random(seed).sample(desk.log, len(desk.log)):
            ledger.admit(signed)
            ledger.tip()
        assert ledger.tip().id == desk.tip.id
    return desk.tip.id


def test_the_narrator_beats_an_interrupt_however_long_its_line(desk):
    desk.tell(1, desk.fork, 10)
    assert desk.tell(0, desk.fork, 1).id == chosen(desk)


def test_seat_order_counts_from_the_narrator(desk):
    turn = desk.tell(3, desk.fork, 0)
    desk.ack(turn, 0, 1, 2)
    lines = {seat: desk.tell(seat, turn, 1) for seat in (0, 4, 2)}
    assert chosen(desk) == lines[4].id


def test_more_seats_beat_the_narrator(desk):
    desk.tell(0, desk.fork, 3)
    desk.ack(rival := desk.tell(4, desk.fork, 0), 3)
    assert chosen(desk) == rival.id


def test_one_seats_rival_moves_go_by_lowest_id(desk):
    rivals = [desk.tell(0, desk.fork, 1) for _ in range(4)]
    assert chosen(desk) == min(node.id for node in rivals)


def test_the_deepest_majority_beats_a_larger_one(desk):
    desk.ack(desk.tell(0, desk.fork, 2), 1, 2, 3, 4)
    desk.ack(deeper := desk.tell(4, desk.fork, 2), 2, 3)
    assert chosen(desk) == deeper.id


def test_equally_deep_majorities_go_by_lowest_id(desk):
    desk.ack(one := desk.tell(0, desk.fork, 2), 1, 2, 3)
    desk.ack(other := desk.tell(4, desk.fork, 1), 2, 3)
    assert chosen(desk) == min(one.id, other.id)


def test_a_minority_displaces_nothing_that_is_acknowledged(desk):
    desk.ack(firm := desk.tell(4, desk.fork, 0), 2, 3)
    desk.ack(desk.tell(0, desk.fork, 10), 1)
    assert chosen(desk) == firm.id


def test_half_of_the_seats_is_no_majority():
    desk = Desk(identities(4)).scene()
    fork = desk.tip
    desk.ack(near := desk.tell(0, fork, 1), 1)
    desk.ack(desk.tell(2, fork, 5), 3)
    assert (chosen(desk), desk.ledger.settled(desk.tip)) == (near.id, fork.depth)


def test_an_ack_covers_ancestors_but_a_remark_is_no_ack(desk):
    first = desk.tell(0, desk.fork, 1)
    last = desk.tell(0, first, 3)
    desk.ack(first, 1)
    desk.write(2, entries.Talk(**desk.hand(2, last).heading, heard=0, text="Nice."))
    assert desk.ledger.settled(last) == desk.fork.depth
    desk.ack(last, 2)
    assert desk.ledger.settled(last) == first.depth


def test_each_sitting_has_its_own_majority(desk):
    for leaver in 4, 3:
        desk.play(0, rules.Propose(rules.Remove(leaver)))
        for seat in 1, 2:
            desk.play(seat, rules.Vote(True))
        desk.do_duties([0])
        desk.ack(desk.tip, 1, 2)
    desk.ack(last := desk.tell(0, desk.tip, 1), 1)
    desk.ack(desk.tell(3, desk.fork, 12), 4)  # Two of five, where they still had seats.
    assert (chosen(desk), desk.ledger.settled(last)) == (last.id, last.depth)


@pytest.mark.parametrize("acknowledged", [FEW, FEW + 1])
def test_a_rewind_is_deep_beyond_a_few_acknowledged_moves(desk, acknowledged):
    desk.ack(firm := desk.tell(0, desk.fork, acknowledged), 1, 2)
    desk.stored.story.follow(desk.tell(0, firm, 5))
    desk.ack(desk.tell(4, desk.fork, 8), 2, 3)
    rewind = desk.stored.story.rewind_to(desk.tip)
    assert (rewind.moves, rewind.acknowledged) == (acknowledged + 5, acknowledged)
    assert rewind.deep == (acknowledged > FEW)


def test_a_rewind_past_a_finished_auction_is_always_deep():
    desk = Desk().bidding()
    opening = desk.tip
    for seat in range(3):
        desk.play(seat, rules.Bid(1))
    desk.do_duties()
    desk.stored.story.follow(desk.tip)
    desk.ack(desk.play(1, rules.Propose(rules.Finish()), opening), 2)
    rewind = desk.stored.story.rewind_to(desk.tip)
    assert (rewind.moves, rewind.acknowledged, rewind.deep) == (1, 0, True)
