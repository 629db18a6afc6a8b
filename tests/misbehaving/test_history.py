"""Rewriting the story (G1, G4), on real links."""

from contextlib import closing

import pytest

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import Flaw
from p2p_universalis.storage.store import Store
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Standing, TableRefusal
from tests import inside
from tests.ledger.desk import Desk, identities
from tests.misbehaving.cheat import Cheat, holds, is_linked, told_of, vote_at
from tests.misbehaving.honest import carry, only_in, plays_on, refuses
from tests.table.party import agree, alone, play, story, told, until

ANNS = [f"Ann's line {number}." for number in range(5)]
BENS = [f"Ben's line {number}." for number in range(8)]


async def test_backdating_an_interrupt_and_padding_its_line(party):
    ann, ben, cy = await party.scene()
    cheat, fork = Cheat(cy.table).shirk(), inside.tip(cy.table)
    await play([ann, ben], ann, rules.Colour("Rain."))
    padding = [rules.Colour(f"Padding {number}.") for number in range(100)]
    line = cheat.line(fork, [rules.Interrupt(), *padding])
    rewinds = ann.table.rewinds
    cheat.push(ann.table, *line)
    await until(lambda: holds(ann.table, *line) and holds(ben.table, *line))
    assert (story(ann), ann.table.rewinds, ann.table.rewind) == (["Rain."], rewinds, None)
    assert [len(scene) for scene in ben.table.cut_scenes()] == [len(line)]
    await plays_on([ann, ben])


@pytest.fixture
async def asked(party):
    """Ben told a long line offline and lost. Then Cy acks it, which makes a rival majority."""
    ann, ben, cy = await party.scene()
    await ben.close()
    ben = await party.keep(Session.resume(ben.seat, online=False))
    for action in rules.Interrupt(), *map(rules.Colour, BENS):
        assert ben.view.submit(action) is None
    lost = inside.tip(ben.table)
    for line in ANNS:
        await play([ann, cy], ann, rules.Colour(line))
    ben = await party.reopen(ben)
    await until(lambda: story(ben)[:5] == ANNS and is_linked(ann.table, cy.table))
    await agree([ann, ben, cy])
    await until(lambda: inside.tip(ann.table).acks == 0b111)
    cheat = Cheat(cy.table).shirk()
    cheat.push(ann.table, cheat.sign(entries.Ack(**cheat.heading(lost))))
    await until(lambda: ann.table.rewind and ben.table.rewind)
    assert story(ann) == story(ben) == ANNS
    assert ann.table.rewind.acknowledged == len(ANNS)
    assert ann.view.submit(rules.Colour("Meanwhile...")) is TableRefusal.REWIND
    return ann, ben


@only_in(1)
async def test_a_withheld_ack_asks_first_even_after_a_restart(party, asked):
    ann, ben = asked
    ann = await party.reopen(ann)
    await ben.close()
    with closing(Store.open(ben.seat.store_path)) as store:
        store.clear_cache()
    ben = await party.reopen(ben)
    for session in ann, ben:
        assert session.table.rewind and story(session) == ANNS
        session.table.accept_rewind()
        assert story(session) == BENS
    assert ANNS in map(told, ben.table.cut_scenes())
    await plays_on([ann, ben])


@only_in(1)
async def test_a_withheld_ack_can_be_answered_by_a_branch(party, asked):
    ann, ben = asked
    seats = [ann.branch([0, 1])]
    await until(lambda: ben.table.branches)
    seats.append(ben.follow(ben.table.branches[0]))
    await party.close()
    ann, ben = [await party.keep(Session.resume(seat)) for seat in seats]
    ben.add_address(ann.addresses[0])
    assert (story(ben), ben.table.state.order, ben.table.rewind) == (ANNS, (0, 1), None)
    await plays_on([ann, ben])


@only_in(2)
async def test_settling_a_different_story_with_each_player(party):
    ann, ben, cy = await party.scene()
    twice = cy.table.exchange.sender
    await cy.close()
    ann, ben = await alone(party, ann), await alone(party, ben)
    assert ben.view.submit(rules.Interrupt()) is None
    for session, lines in (ann, ANNS), (ben, BENS):
        for line in lines:
            assert session.view.submit(rules.Colour(line)) is None
        session.table.exchange.merge([vote_at(session.table, twice).raw])
        assert session.table.settled == session.table.length - 1

    for forget_the_cache in False, True:
        await party.close()
        for session in (ann, ben) if forget_the_cache else ():
            with closing(Store.open(session.seat.store_path)) as store:
                store.clear_cache()
        ann, ben = await party.reopen(ann), await party.reopen(ben)
        ben.add_address(ann.addresses[0])
        for session, lines in (ann, ANNS), (ben, BENS):
            table = session.table
            await until(lambda table=table: "Cy" in told_of(table, News.FORK))
            assert (story(session), table.settled, table.rewind) == (lines, table.length - 1, None)

    await until(lambda: is_linked(ann.table, ben.table))
    voted = ann.table.exchange.news - inside.store(ann.table).last_seq
    assert ann.view.submit(rules.Colour("Nobody settles this.")) is None
    ann.table.exchange.finish()
    assert ann.table.exchange.news - inside.store(ann.table).last_seq == voted
    seats = [ann.branch([0, 1])]
    await until(lambda: ben.table.branches)
    seats.append(ben.follow(ben.table.branches[0]))
    await party.close()
    ann, ben = [await party.keep(Session.resume(seat)) for seat in seats]
    ben.add_address(ann.addresses[0])
    assert story(ben)[:-1] == ANNS
    await plays_on([ann, ben])


def regrown(founder):
    """The founder's own history from the same founding, among puppets with the players' names."""
    keys = [founder.table.exchange.sender, *identities(3)]
    return Desk(keys, founder.info.founding, ["Ann", "Ben", "Cy", "Eli"])


async def test_the_founder_regrowing_history_with_puppets(party):
    ann, ben, cy = await party.bidding()
    cheat, puppets = Cheat(ann.table), regrown(ann).scene()
    puppets.ack(puppets.tell(0, puppets.tip, 20), 1, 2, 3)
    puppets.write(1, entries.Talk(**puppets.hand(1).heading, heard=0, text="I, Ben, cheat."))
    cheat.push(ben.table, *puppets.log)
    await until(lambda: holds(ben.table, *puppets.log) and holds(cy.table, *puppets.log))
    # The puppets have bid for this very scene, from the same seat numbers.
    assert (ben.table.shared_sealing.sealed, ben.table.talk(), ben.table.rewind) == ((), [], None)
    for session, amount in (ann, 0), (ben, 7), (cy, 2):
        assert session.view.submit(rules.Bid(amount)) is None
    await until(lambda: cy.table.state.phase == "framing")
    assert (cy.table.state.turn, cy.table.state.budget) == (1, 7)
    await plays_on([ben, cy])

    dee = await party.join(cy, "Dee")
    await play([ben, cy], ben, rules.EndScene())
    await until(lambda: ben.table.state.phase == cy.table.state.phase == "vote")
    for session in ben, cy:
        assert session.view.submit(rules.Vote(True)) is None
    await until(lambda: dee.view.standing is Standing.SEATED)
    await agree([ben, cy, dee])
    assert holds(dee.table, *puppets.log)
    assert (story(dee), dee.table.state) == (story(ben), ben.table.state)


async def test_a_removed_seat_that_moves(party):
    ann, ben, cy = await party.scene()
    before = inside.tip(cy.table)
    await carry([ann, ben], rules.Remove(2))
    await until(lambda: cy.view.standing is Standing.GONE and not is_linked(ann.table, cy.table))
    # It has no link any more, so only a seated accomplice can carry its entries.
    removed, accomplice = Cheat(cy.table), Cheat(ben.table)
    fields = accomplice.heading() | {"author": removed.identity.key}
    move = removed.sign(entries.Move(**fields, action=rules.Interrupt()))
    assert (await refuses(ann, accomplice, move)).flaw is Flaw.NO_SEAT
    line = removed.line(before, [rules.Interrupt(), *map(rules.Colour, BENS)])
    accomplice.push(ann.table, *line)
    ben.table.exchange.merge(signed.raw for signed in line)
    await until(lambda: holds(ann.table, *line))
    assert (ann.table.state.order, story(ann)) == ((0, 1), [])
    ann.table.notices.clear()
    await plays_on([ann, ben])
