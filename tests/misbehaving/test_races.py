"""Attacks that depend on who hears what first, on the simulator's clock and network."""

import pytest

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.rules import events as ev
from p2p_universalis.table import admission, peers
from tests import inside
from tests.ledger.desk import Desk, identities
from tests.misbehaving.cheat import Cheat, blamed, events, holds, vote_at
from tests.misbehaving.hall import Hall


@pytest.fixture
def withheld(format):
    """Ann has bid 5 and Ben 3. Cy has seen both, and sits on a bid of 9."""
    hall = Hall.started(format).bidding()
    cheat = Cheat(hall.tables[2]).withhold_reveals()
    for seat, amount in enumerate((5, 3, 9)):
        hall.play(seat, rules.Bid(amount))
    return hall, cheat


def late_close(cheat):
    """The withheld reveal, and the close that it makes possible."""
    reveal, box = cheat.withheld[0], cheat.box
    evidence = (*box.reveals, reveal.id)
    return reveal, cheat.sign(entries.Close(**cheat.heading(), round=box.key, evidence=evidence))


def test_a_late_reveal_before_the_excuse_is_carried_counts(withheld):
    hall, cheat = withheld
    ann = hall.tables[0]
    hall.play(0, rules.Propose(rules.Excuse((2,))))
    cheat.push(ann, cheat.withheld[0])
    hall.wait()
    assert (ann.state.scene.framer, ann.state.budget, ann.state.debts) == (2, 9, ())
    assert [event.result for event in events(ann, ev.VoteClosed)] == [ev.Result.LAPSED]
    hall.plays_on(0, 1)


def test_a_late_reveal_after_the_excuse_changes_nothing(withheld):
    hall, cheat = withheld
    ann, ben, _ = hall.tables
    late = late_close(cheat)
    hall.excuse(2, 0, 1)
    cheat.push(ann, *late)
    hall.wait()
    assert holds(ben, *late) and ben.rewind is None
    assert (ben.state.scene.framer, [debt.seat for debt in ben.state.debts]) == (0, [2])
    hall.plays_on(0, 1)


def test_a_late_reveal_shown_to_one_while_the_other_carries_the_excuse(withheld):
    hall, cheat = withheld
    ann, ben, _ = hall.tables
    hall.play(0, rules.Propose(rules.Excuse((2,))))
    hall.cut((0, 1), (1, 2))
    hall.play(1, rules.Vote(True))
    cheat.push(ann, cheat.withheld[0])
    hall.wait()
    assert ann.state.scene.framer == 2 and ben.state.players[2].excused
    hall.cut()
    # Ben's excuse was his alone, so it was no ground for him to finish the auction on.
    for table in ann, ben:
        if table.rewind:
            table.accept_rewind()
    hall.wait()
    assert (ben.state.scene.framer, ben.state.budget) == (2, 9)
    hall.plays_on(0, 1)


def test_a_different_commit_for_each_player():
    hall = Hall(Desk().bidding())
    ann, ben, cy = hall.tables
    cheat = Cheat(cy).shirk()
    hall.play(0, rules.Bid(5))
    hall.play(1, rules.Bid(3))
    hall.cut((0, 1))
    cheat.stop_listening()  # So it relays nothing.
    cheat.push(ann, cheat.forge(rules.Bid(1)))
    cheat.push(ben, cheat.forge(rules.Bid(9)))
    hall.wait()
    assert (ann.shared_sealing.revealed, ben.shared_sealing.revealed) == ((0,), (1,))
    hall.cut((0, 2), (1, 2))
    assert ann.shared_sealing.doubled == ben.shared_sealing.withholding == (2,)
    hall.excuse(2, 0, 1)
    assert (ben.state.scene.framer, [debt.seat for debt in ben.state.debts]) == (0, [2])
    hall.plays_on(0, 1)


def test_a_latecomer_who_hears_the_founders_puppets_first(format):
    hall, (dee,) = Hall.started(format).bidding(), identities(1, first=50)
    desk = hall.desk
    welcome = hall.world.machines[1].program.admissions.let_in(
        admission.JoinRequest("Dee", dee.card)
    )
    hall.wait()
    for seat in 1, 2:
        hall.play(seat, rules.Vote(True))
    # The false history seats Dee too, and the founder runs it on a second machine.
    puppets = Desk([desk.keys[0], *identities(2, first=20), dee], desk.founding)
    hall.world.machines[0].crash()
    hall.world.machines.pop(0)
    false = hall.world.add(desk.keys[:1], desk.founding, puppets.lineage).table
    hall.cut((0, 2), (1, 2))
    false.exchange.merge(signed.raw for signed in puppets.log)
    if format == 2:
        false.exchange.merge(vote_at(false, key).raw for key in puppets.keys[1:3])
        assert false.settled == false.length - 1
    late = hall.world.add([dee], welcome.founding, welcome.lineage, None, welcome.peers).table
    hall.cut((0, 2), (1, 2), (0, 3), (1, 3))
    assert holds(late, *puppets.log) and inside.is_joining(late)
    hall.cut()
    ben = hall.tables[1]
    assert (late.state, late.rewind, inside.is_joining(late)) == (ben.state, None, False)
    for seat, amount in (1, 4), (2, 1):
        hall.play(seat, rules.Bid(amount))
    hall.tables.append(late)
    if format == 2:  # There a latecomer bids in the auction that is open.
        hall.play(3, rules.Bid(0))
    hall.excuse(0, 1, 2, 3)
    hall.plays_on(1, 2, 3)


def test_a_flood_spread_over_many_links(format, monkeypatch):
    hall = Hall.started(format).scene()
    hall.restart(0)
    monkeypatch.setattr(peers, "MAX_OWN_ENTRIES", 30)
    ann, cheat = hall.tables[0], Cheat(hall.tables[2])
    for burst in range(3):
        talk = (entries.Talk(**cheat.heading(), heard=burst, text=f"{n}!") for n in range(20))
        cheat.push(ann, *map(cheat.sign, talk))
        hall.wait()
        hall.cut((0, 2))
        hall.cut()
    assert (blamed(ann), ann.remarks) == ([("Cy", "flood")], 40)
    ann.notices.clear()
    hall.plays_on(0, 1)


def test_a_withheld_ack_and_a_crash_before_the_player_has_acked():
    desk = Desk(identities(5)).scene()
    hall, fork = Hall(desk), desk.tip
    machine = hall.world.machines[4]
    for seat, moves, backers in (0, 5, (1, 2)), (3, 8, (1, 2)):
        desk.log.clear()
        desk.ack(desk.tell(seat, fork, moves), *backers)
        machine.game_loop.take(desk.log, b"")
    shown = machine.table.tip_id
    assert machine.table.rewind
    machine.program.disk.synced = None  # The program dies; the power stays on.
    machine.crash()
    machine.start()
    assert machine.table.rewind and machine.table.tip_id == shown
