"""Races between honest players. Each cheats somebody in format 1, and nobody in format 2.

The one that needs a network, a returning player who meets only newcomers, is in tests/table.
"""

import pytest

from p2p_universalis import rules
from p2p_universalis.table.values import News
from tests.races.post import assert_one_story, carry, end_scene, exchange, frame

NAMES = "Ann", "Ben", "Cy"


async def crossed_moves(post):
    ann, ben, cy = everyone = await post.bidding(*NAMES)
    await frame(ann, ben, cy)
    ann.does("/trait hero1: brave")
    ben.does("/interrupt")
    await ben.sends(cy)
    await ann.sends(ben)
    await exchange(*everyone)
    assert_one_story(*everyone)


async def a_late_file_from_before_a_seating(post):
    ann, ben, cy = await post.bidding(*NAMES)
    await frame(ann, ben, cy)
    ann.does("/end")
    ben.does("/interrupt", *(f"Line {number}." for number in range(5)))
    await ben.sends(cy)
    await exchange(ann, ben)
    await end_scene(ann, ben)
    dee = await post.seat("Dee", [ann, ben])
    ann.does("/excuse Cy")
    await carry(ann, ben, dee)
    await frame(ben, ann, dee)
    await end_scene(ben, ann, dee)
    await frame(dee, ann, ben)
    await cy.sends(ann, ben, dee)
    await exchange(ann, ben, dee, cy)
    assert_one_story(ann, ben, cy, dee)
    assert len(cy.state.order) == 4


async def two_against_two(post):
    ann, ben, cy, dee = everyone = await post.start(*NAMES, "Dee")
    for player, line in (ann, "/leave"), (cy, "/remove Dee"):
        player.does(line)
        await exchange(*everyone)
    west = (ann, "/vote yes"), (ben, "/vote yes"), (ann, "/withdraw"), (ann, "/tenet West")
    east = (cy, "/withdraw"), (cy, "/vote yes"), (dee, "/vote yes"), (cy, "/remove Ben")
    for side, lines in ((ann, ben), west), ((cy, dee), (*east, (dee, "/vote yes"))):
        for player, line in lines:
            player.does(line)
            await exchange(*side)
    await exchange(*everyone)
    assert_one_story(*everyone)


async def a_fine_on_an_all_in_bidder(post):
    ann, ben, cy = everyone = await post.bidding(*NAMES)
    await frame(ann, ben, cy)
    await end_scene(ann, ben, cy)
    had = ben.wealth
    lines = (cy, "/fine Ben: biscuits"), (cy, "/challenge Not yet"), (ann, "/concede")
    ballots = (ann, "/vote yes"), (cy, "/vote yes"), (ben, "/vote no")
    for player, line in (ben, f"/bid {had}"), *lines, *ballots:
        player.tries(line)
        await exchange(*everyone)
    await end_scene(ann, ben, cy)
    for player in everyone:
        if player.awaited:
            player.does(f"/bid {player.wealth if player is ben else 1}")
    await exchange(*everyone)
    assert_one_story(*everyone)
    assert (ben.state.phase, ben.wealth) == ("framing", had - 2)


async def a_motion_crosses_the_last_reveal(post):
    ann, ben, cy = everyone = await post.bidding(*NAMES)
    cy.does("/bid 7")
    await exchange(*everyone)
    ann.does("/bid 3")
    ben.does("/bid 2")
    await exchange(ann, ben)
    await ann.sends(cy)
    assert cy.state.phase == "framing"
    ann.does("/excuse Cy")
    await exchange(ann, ben)
    await exchange(*everyone)
    assert_one_story(*everyone)
    assert (cy.state.scene.framer, cy.state.budget) == (2, 7)


async def _ann_reveals_with_cy_excused(post):
    ann, ben, cy = everyone = await post.bidding(*NAMES)
    await frame(ben, ann, cy)
    await end_scene(ben, ann, cy)
    ann.does("/excuse Cy")
    await carry(ann, ben)
    ben.does("/bid 3")
    await exchange(*everyone)
    ann.does("/bid 9")
    while not ann.table.shared_sealing.revealed and ann.table.format > 1:
        await ann.sends(ben)
        if ben.table.shared_sealing.revealed:
            break
        await ben.sends(ann)
        if ann.state.phase != "bidding":
            break
    return everyone


async def a_bid_after_a_reveal(post):
    ann, ben, cy = everyone = await _ann_reveals_with_cy_excused(post)
    open_bid = await ann.writes()
    cy.does("/challenge Not yet")
    await exchange(ben, cy)
    await cy.reads(open_bid)
    ben.tries("/concede")
    await exchange(ben, cy)
    if ben.state.phase == "scene" and ben.tries("/excuse Ann"):
        await carry(ben, cy)
    await end_scene(ben, cy)
    cy.tries("/bid 10")
    await exchange(ben, cy)
    await exchange(*everyone)
    assert (cy.state.scene.framer, cy.state.budget) == (0, 9)
    assert_one_story(*everyone)


async def an_auction_reopened_before_a_reveal_arrives(post):
    ann, ben, cy = everyone = await _ann_reveals_with_cy_excused(post)
    had = cy.wealth
    cy.does("/challenge Not yet")
    await exchange(ben, cy)
    ben.tries("/concede")
    await exchange(*everyone)
    await end_scene(ben, ann, cy)
    cy.tries("/bid 10")
    await exchange(*everyone)
    assert (cy.state.phase, cy.wealth) == ("framing", had)
    assert_one_story(*everyone)


async def a_slow_lead(post):
    ann, ben, cy = everyone = await post.bidding(*NAMES)
    await frame(ann, ben, cy)
    for player, *lines in (
        (ann, "/pass"),
        (ben, "/character wolf", "/pass"),
        (cy, "/pass"),
        (ann, "/conflict hero1 vs wolf", "/dice 3", "/pass"),
        (ben, "/dice 8", "/resolve"),
        (cy, "/agree"),
    ):
        player.does(*lines)
        await exchange(*everyone)
    ann.does("/agree")
    while True:
        await exchange(ann, cy)
        await ann.sends(ben)
        if ben.state.phase == "outcome" or len(ben.table.shared_sealing.revealed) == 3:
            break
        await ben.sends(ann, cy)
    ann.does("/excuse Ben")
    await carry(ann, cy)
    await exchange(*everyone)
    assert len(ann.rolls | ben.rolls | cy.rolls) == 1
    assert_one_story(*everyone)


async def a_second_start_from_a_backup(post):
    lost, ben, cy = await post.lobby(*NAMES)
    await exchange(lost, ben, cy)
    await lost.copied("backup")
    lost.does("/start", "/tenet The first story")
    await exchange(lost, ben)
    await lost.session.close()
    ann = await post.open("backup")
    ann.does("/arrange Ann, Cy, Ben", "/start", "/tenet The second story")
    await exchange(ann, cy)
    await exchange(ann, ben, cy)
    assert all(News.TWO_STARTS in player.news for player in (ann, ben, cy))
    assert_one_story(ann, ben, cy)
    assert [fact.text for fact in map(cy.state.facts.get, cy.state.tenets)] == ["The first story"]
    assert isinstance(cy.table.passage(3).action, rules.Start)


RACES = [
    crossed_moves,
    a_late_file_from_before_a_seating,
    two_against_two,
    a_fine_on_an_all_in_bidder,
    a_motion_crosses_the_last_reveal,
    a_bid_after_a_reveal,
    an_auction_reopened_before_a_reveal_arrives,
    a_slow_lead,
    a_second_start_from_a_backup,
]


@pytest.mark.parametrize("race", RACES)
async def test_nobody_is_cheated(post, race):
    await race(post)


@pytest.mark.parametrize("race", RACES)
async def test_it_is_a_true_race_in_format_1(post, race):
    post.laptops.format = 1
    with pytest.raises(AssertionError) as fault:
        await race(post)
    assert "cannot" not in str(fault.value), "the race could not be played"
