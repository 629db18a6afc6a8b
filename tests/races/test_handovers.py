"""How often one file must change hands, going round the table, until the first player knows."""

from itertools import pairwise

import pytest

from tests.races.post import exchange

NAMES = "Ann", "Ben", "Cy", "Dee", "Eve"


async def passes(players, done, on_arrival=lambda player: None):
    for number in range(30):
        holder = players[number % len(players)]
        on_arrival(holder)
        if done(holder):
            return number
        await holder.sends(players[(number + 1) % len(players)])
    raise AssertionError("the file goes round for ever")


def bid(player):
    if player.awaited:
        player.tries("/bid 1")


@pytest.mark.parametrize(
    ("seats", "to_settle", "for_an_auction"), [(2, 1, 3), (3, 2, 6), (5, 4, 12)]
)
async def test_the_numbers_in_the_manual(post, seats, to_settle, for_an_auction):
    players = await post.start(*NAMES[:seats])
    players[0].does("/pass")
    assert await passes(players, lambda p: p.table.settled == p.table.length - 1) == to_settle
    for before, player in pairwise(players):
        await before.sends(player)
        player.does("/pass")
    await exchange(*players)
    assert await passes(players, lambda p: p.state.phase == "framing", bid) == for_an_auction
