"""What docs/threats.md admits that we do not stop, and the way out that remains."""

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.ledger import chained_reveals, entries
from p2p_universalis.ledger.ledger import Ledger, Lineage
from p2p_universalis.storage.store import Store
from tests.ledger.desk import Desk, identities, sealed_box


def carry(desk, motion, *voters):
    desk.play(voters[0], rules.Propose(motion))
    for seat in voters:
        desk.play(seat, rules.Vote(True))
    desk.do_duties(voters)
    desk.ack(desk.tip, *voters)


def test_a_founder_with_two_starts_makes_two_games():
    one = Desk()
    other = Desk([one.keys[0], *one.keys[:0:-1]], one.founding)
    for first, second in (one, other), (other, one):
        ledger = Ledger(Lineage(one.lineage.games), Store.memory())
        for signed in entries.read(one.founding), *first.log, *second.log:
            ledger.admit(signed)
        assert ledger.tip().id == first.start.id


def test_a_majority_of_an_old_roster_can_ask_for_a_rewind():
    desk = Desk(identities(3))
    fork, (dee,) = desk.tip, identities(1, first=9)
    carry(desk, rules.Remove(2), 0, 1)
    carry(desk, rules.Seat("Dee", dee.card), 0, 1)
    desk.keys.append(dee)
    carry(desk, rules.Remove(1), 0, 3)
    desk.stored.story.follow(desk.tip)
    for _ in range(2):
        fork = desk.play(1, rules.Withdraw(), desk.play(1, rules.Propose(rules.Finish()), fork))
    desk.ack(fork, 2)
    assert desk.tip.id == fork.id
    assert desk.stored.story.rewind_to(desk.tip).deep


def test_a_seat_cannot_bury_the_vote_on_its_removal():
    desk = Desk().scene()
    desk.play(2, rules.Propose(rules.Excuse((0,))))
    desk.play(0, rules.Propose(rules.Remove(2)))
    assert rules.apply(desk.state, 2, rules.Propose(rules.Remove(1))).reason == "vote_open"
    desk.play(1, rules.Vote(True))
    desk.do_duties([0])
    assert (desk.state.order, desk.state.phase) == ((0, 1), "scene")


def test_a_reveal_on_a_lost_line_casts_doubt_on_a_player_who_has_come_back():
    desk = Desk().scene()
    carry(desk, rules.Excuse((1,)), 0, 2)
    fork = desk.tip
    desk.ack(desk.play(1, rules.Return()), 2)
    desk.play(0, rules.EndScene())
    for seat in range(3):
        desk.play(seat, rules.Bid(seat))
    reveal = desk.hand(0).duty()
    lost = desk.hand(0, desk.play(0, rules.EndScene(), fork))
    desk.write(0, replace(reveal, **lost.heading, commits=reveal.commits[::2]))
    desk.do_duties([1, 2])
    assert chained_reveals.in_dispute(sealed_box(desk.hand(1)).reveals.values()) == {1}
    assert desk.state.phase == "bidding"
    carry(desk, rules.Excuse((0,)), 1, 2)
    assert (desk.state.phase, desk.state.budget) == ("framing", 2)
