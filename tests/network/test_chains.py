"""What passes before admission when two ends name different sittings."""

import pytest

from p2p_universalis.network.links import handshake
from p2p_universalis.network.links.chains import MAX_CHAIN
from p2p_universalis.network.links.wire import Broken, FrameKind
from tests.network import rogue
from tests.network.seats import new_key, until

EARLIER, LATER = bytes(32), bytes([1]) * 32


def at(seat, sitting):
    """Returns the chains that the seat is shown."""
    taken = []
    seat.sitting, seat.take_chain = lambda: sitting, taken.append
    seat.chain_for = lambda peer, since: since + sitting
    return taken


async def test_whoever_misses_a_player_asks_an_unknown_advertiser_and_gives_it_no_link(sit):
    returning = await sit()
    newcomer = await sit(returning.table)
    taken, given = at(returning, EARLIER), at(newcomer, LATER)
    returning.admitted.add(handshake.public(new_key()))
    newcomer.admitted.add(returning.id)
    newcomer.advertise()
    await until(lambda: taken and given)
    assert (taken[0], given[0]) == (EARLIER + LATER, LATER + EARLIER)
    assert returning.events == [] and ("linked", returning.id) not in newcomer.events


async def test_an_oversized_chain_is_cut_off_unread(sit):
    seat, key = await sit(), new_key()
    taken = at(seat, EARLIER)
    async with rogue.calling(seat.address) as wire:
        handshake.prove(wire, key, await handshake.greet(wire, key, seat.table, sitting=LATER))
        assert await wire.read() == (FrameKind.DATA, LATER + EARLIER)
        wire.send(FrameKind.DATA, bytes(MAX_CHAIN + 1))
        with pytest.raises(Broken):
            await wire.read()
    assert taken == []


async def test_one_typed_address_is_enough_for_a_chain_of_several_parts(sit):
    returning = await sit()
    newcomer = await sit(returning.table)
    at(newcomer, LATER)
    taken = at(returning, EARLIER)
    returning.sitting = lambda: bytes([9 + len(taken)]) * 32 if len(taken) < 2 else LATER
    returning.peers = lambda: {newcomer.id} if len(taken) == 2 else set()
    newcomer.admitted.add(returning.id)
    returning.mesh.add_address(newcomer.address)
    await until(lambda: returning.mesh.links and newcomer.mesh.links)
