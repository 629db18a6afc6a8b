"""Cheating at sealed bids and dice (G2, G3), on real links."""

import pytest
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.flaws import Flaw
from p2p_universalis.rules import events as ev
from p2p_universalis.table.values import TableRefusal
from tests.misbehaving.cheat import Cheat, events, holds
from tests.misbehaving.honest import carry, only_in, plays_on, refuses
from tests.simulator.players import toward_dice
from tests.table.party import agree, play, until

CY = 2


@pytest.fixture
async def auction(party):
    ann, ben, cy = await party.bidding()
    return [ann, ben], Cheat(cy.table)


def bid(honest):
    for session, amount in zip(honest, (5, 3), strict=True):
        assert session.view.submit(rules.Bid(amount)) is None


async def revealed(honest, cheat):
    tables = [cheat.table, *(session.table for session in honest)]
    await until(lambda: all(len(Cheat(table).box.reveals) == 2 for table in tables))


async def goes_on_without_cy(honest):
    """The screen names Cy, the table excuses Cy, and the honest bids alone count."""
    await until(lambda: all(s.table.shared_sealing.withholding == (CY,) for s in honest))
    await carry(honest, rules.Excuse((CY,)))
    await until(lambda: all(s.table.state.phase == "framing" for s in honest))
    result = events(honest[1].table, ev.BidsRevealed)[-1]
    assert [(who.name, amount) for who, amount in result.bids] == [("Ann", 5), ("Ben", 3)]
    assert (result.framer.name, [who.name for who in result.withheld]) == ("Ann", ["Cy"])
    assert rules.funds(honest[1].table.state, CY) == 0
    await plays_on(honest)


@only_in(1)
async def test_two_commits(auction):
    honest, cheat = auction
    cheat.shirk().push(honest[0].table, cheat.forge(rules.Bid(1)), cheat.forge(rules.Bid(9)))
    await until(lambda: all(s.table.shared_sealing.doubled == (CY,) for s in honest))
    bid(honest)
    await agree(honest)
    assert honest[0].table.shared_sealing.revealed == ()
    await goes_on_without_cy(honest)


async def test_copying_anothers_commit(auction):
    honest, cheat = auction
    cheat.shirk()
    bid(honest)
    await until(lambda: len(cheat.box.commits) == 2)
    (anns,) = cheat.box.commits_of(0)
    cheat.write(replace(cheat.forge(rules.Bid(0)).entry, digest=anns))
    await revealed(honest, cheat)
    opened = cheat.box.reveals[cheat.box.reveal_of(0)]
    error = await refuses(honest[0], cheat, cheat.reveal(opened.value, opened.salt))
    assert error.flaw is Flaw.FALSE_REVEAL
    await goes_on_without_cy(honest)


async def test_a_reveal_that_comes_early_or_does_not_match(auction):
    honest, cheat = auction
    assert cheat.shirk().view.submit(rules.Bid(1)) is None
    await until(lambda: honest[0].table.shared_sealing.sealed == (CY,))
    salt = sealing.salt(cheat.identity, cheat.box.key)
    assert (await refuses(honest[0], cheat, cheat.reveal(1, salt))).flaw is Flaw.EARLY_REVEAL
    bid(honest)
    await revealed(honest, cheat)
    assert (await refuses(honest[0], cheat, cheat.reveal(6, salt))).flaw is Flaw.FALSE_REVEAL
    await goes_on_without_cy(honest)


async def test_a_bid_above_its_coins(auction):
    honest, cheat = auction
    cheat.write(cheat.forge(rules.Bid(500)).entry)
    bid(honest)
    await until(lambda: all(s.table.state.phase == "framing" for s in honest))
    (result,) = events(honest[1].table, ev.BidsRevealed)
    assert (result.framer.name, [who.name for who in result.void]) == ("Ann", ["Cy"])
    assert honest[1].table.state.players[CY].coins == 0
    await plays_on(honest)


async def test_withholding_a_bid_as_last_revealer(auction):
    honest, cheat = auction
    ann = honest[0]
    assert cheat.withhold_reveals().view.submit(rules.Bid(20)) is None
    bid(honest)
    await revealed(honest, cheat)
    await goes_on_without_cy(honest)
    await until(lambda: cheat.table.tip_id == ann.table.tip_id)
    coins, disclosure = ann.table.state.players[CY].coins, cheat.withheld[-1].entry.action
    assert (await refuses(ann, cheat, cheat.forge(rules.Interrupt()))).flaw is Flaw.AGAINST_RULES
    cheaper = cheat.forge(replace(disclosure, amount=0))
    assert (await refuses(ann, cheat, cheaper)).flaw is Flaw.FALSE_REVEAL
    cheat.push(ann.table, cheat.forge(disclosure))
    await until(lambda: not ann.table.state.debts)
    assert ann.table.state.players[CY].coins == coins - 20
    await plays_on(honest)


async def test_withholding_dice_as_the_last_lead(party):
    everyone = ann, ben, cy = await party.scene()
    cheat = Cheat(ann.table).withhold_reveals()
    await play(everyone, ben, rules.Obstacle(ben.table.state.stage[-1:], 1))
    while (state := ann.table.state).phase != "vote":
        action = toward_dice(state, state.turn, None)
        action = rules.BuyDice(20) if isinstance(action, rules.BuyDice) else action
        await play(everyone, everyone[state.turn], action)
    for session in everyone:
        session.view.submit(rules.Vote(True))
    await until(
        lambda: cheat.withheld and ben.table.shared_sealing and ben.table.shared_sealing.withholding
    )
    await until(lambda: ben.table.shared_sealing.withholding == (0,))
    assert ben.table.shared_sealing.leads == (1, 0)
    await carry([ben, cy], rules.Excuse((0,)))
    await until(lambda: ben.table.state.phase == "outcome")
    (outcome,) = events(ben.table, ev.OutcomeBegan)
    # Twenty dice against one, and still a loss that pays nothing.
    hers = next(payout for payout in outcome.payouts if payout.who.name == "Ann")
    assert (hers.won, hers.forfeited, hers.amount, len(hers.faces)) == (False, True, 0, 20)
    await plays_on([ben, cy])


@only_in(1)
async def test_reopening_an_auction_after_a_reveal(party):
    everyone = ann, ben, cy = await party.scene()
    honest, cheat = [ann, ben], Cheat(cy.table).withhold_reveals()
    await play(everyone, ann, rules.EndScene())
    assert cy.view.submit(rules.Bid(1)) is None
    bid(honest)
    await revealed(honest, cheat)
    challenge = rules.Challenge("The scene is not over.")
    assert ben.view.submit(challenge) is TableRefusal.BIDS_REVEALED
    cheat.push(ann.table, forged := cheat.forge(challenge))
    await until(lambda: holds(ann.table, forged))
    await play(everyone, ann, rules.Concede())
    assert ann.table.state.phase == "scene"
    await play(everyone, ann, rules.EndScene())
    assert ann.table.shared_sealing.sealed == (0, 1, 2)
    cheat.push(ann.table, cheat.forge(rules.Bid(6)))
    await until(lambda: all(s.table.shared_sealing.doubled == (CY,) for s in honest))
    await goes_on_without_cy(honest)
