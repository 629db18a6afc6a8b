import asyncio
import os
import socket
import ssl

import pytest

from p2p_universalis.network import mesh
from p2p_universalis.network.addresses import Address
from p2p_universalis.network.links import handshake, live, redial, unproven, wire
from p2p_universalis.network.links.messages import (
    AddressGossip,
    Hello,
    KeyChallenge,
    LinkRefusal,
    LinkRefused,
    Welcome,
    encode,
    expect,
    tell,
)
from p2p_universalis.network.links.wire import MAX_FRAME, Broken, FrameKind
from tests import loopback
from tests.network import rogue
from tests.network.seats import Seat, new_key, until


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    """Redial sooner, and never time out: that could pass a test, or fail one on a busy machine."""
    monkeypatch.setattr(mesh, "TICK", 0.1)
    monkeypatch.setattr(redial, "GAP", 0.05)
    monkeypatch.setattr(mesh, "HANDSHAKE_TIME", 1000)
    monkeypatch.setattr(live, "MAX_SILENCE", 10**6)


async def talk(a, b):
    """Check that a frame gets from `a` to `b`."""
    await until(lambda: b.id in a.mesh.links)
    a.mesh.send(b.id, frame := os.urandom(8))
    await until(lambda: frame in b.frames[a.id])


async def test_frames_arrive_in_order_and_closing_flushes_them(linked):
    a, b = linked
    frames = [b"", os.urandom(MAX_FRAME), *(b"%d" % n for n in range(2000))]
    for frame in frames:
        a.mesh.send(b.id, frame)
        b.mesh.send(a.id, b"crossing")
    with pytest.raises(ValueError, match="at most"):
        a.mesh.send(b.id, bytes(MAX_FRAME + 1))
    await a.mesh.close()
    await until(lambda: not b.mesh.links)
    assert b.frames[a.id] == frames
    assert b.events == [("linked", a.id), ("unlinked", a.id)]


async def test_links_are_tls_13_without_nagle(linked):
    for seat in linked:
        (link,) = seat.mesh._links.wires.values()
        assert link._tls.version() == "TLSv1.3"
        sock = link._transport.get_extra_info("socket")
        assert sock.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    old = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    old.check_hostname, old.verify_mode = False, ssl.CERT_NONE
    old.maximum_version = ssl.TLSVersion.TLSv1_2
    with pytest.raises(OSError):
        await asyncio.open_connection(*linked[0].address, ssl=old)


async def test_gossip_makes_a_full_mesh_of_twelve_with_one_link_a_pair(sit):
    host = await sit()
    seats = [host] + [await sit(host.table, known={host.id: [host.address]}) for _ in range(11)]
    for seat in seats:
        seat.admit(*seats)
    await until(lambda: all(len(seat.mesh.links) == len(seat.known) == 11 for seat in seats))
    await until(lambda: not any(seat.mesh._redial._dialling for seat in seats))
    await talk(seats[3], seats[7])
    assert [len(seat.events) for seat in seats] == [11] * 12
    assert seats[3].known[seats[7].id] == [seats[7].address]


async def test_peers_find_each_other_by_mdns_alone(sit):
    a = await sit()
    b = await sit(a.table)
    a.advertise()
    b.admit(a)
    await until(lambda: b.mesh.seen == {a.id})
    a.admit(b)
    await talk(b, a)
    assert b.mesh.seen == set()


async def test_a_restarted_peer_comes_back_from_what_it_learned(sit, linked):
    a, b = linked
    await until(lambda: a.known)
    await a.mesh.close()
    again = await sit(a.table, a.key, known=a.known)
    again.admit(b)
    await talk(b, again)


@pytest.mark.parametrize("lower", [True, False])
async def test_a_new_link_replaces_one_that_the_peer_has_forgotten(sit, lower):
    ours, theirs = sorted([new_key(), new_key()], key=handshake.public, reverse=not lower)
    a = await sit(key=ours)
    a.admitted.add(peer := handshake.public(theirs))
    async with rogue.calling(a.address) as stale:
        await rogue.link(stale, theirs, a)
        await until(lambda: a.mesh.links)
        b = await sit(a.table, theirs, known={a.id: [a.address]})
        b.admit(a)
        await talk(b, a)
        await until(stale.ended.is_set)
    assert a.events == [("linked", peer), ("unlinked", peer), ("linked", peer)]


async def test_a_latecomer_is_turned_away_until_seated(sit):
    host = await sit(interfaces=["127.0.0.1"])
    late = await sit(host.table)
    late.admit(host)
    late.mesh.add_address(Address("localhost", host.mesh.port))
    await until(lambda: late.events.count(("turned_away", host.id)) >= 2)
    assert host.events == []
    host.admit(late)
    await talk(late, host)


async def test_a_removed_peer_gets_what_was_sent_and_no_more(linked):
    a, b = linked
    a.mesh.send(b.id, farewell := os.urandom(1 << 20))
    a.admitted.clear()
    a.mesh.review()
    a.mesh.send(b.id, b"secret")
    b.mesh.send(a.id, b"too late")
    await until(lambda: ("turned_away", a.id) in b.events)
    assert (b.frames[a.id], a.frames[b.id]) == ([farewell], [])


async def test_a_dropped_peer_stays_out_for_a_while(linked):
    a, b = linked
    now = asyncio.get_running_loop().time
    began = now()
    a.mesh.drop(b.id, 0.5)
    assert not a.mesh.links
    await talk(a, b)
    assert now() - began >= 0.5
    assert ("turned_away", a.id) not in b.events


async def test_a_taken_port_is_swapped_and_a_free_one_kept(sit):
    first = await sit()
    second = await sit(port=first.mesh.port)
    assert second.mesh.port not in (0, first.mesh.port)
    await first.mesh.close()
    assert (await sit(port=first.mesh.port)).mesh.port == first.mesh.port


async def test_closing_while_starting_leaves_nothing_running(strict_loop):
    seat, before = Seat(), asyncio.all_tasks()
    await asyncio.gather(seat.mesh.start(), seat.mesh.close())
    assert asyncio.all_tasks() == before
    assert seat.mesh.addresses == []


async def test_a_dead_first_address_holds_nothing_up(sit):
    a = await sit()
    with socket.create_server((loopback.ADDRESS, 0)) as mute:
        b = await sit(a.table, known={a.id: [Address(*mute.getsockname()), a.address]})
        a.admit(b)
        b.admit(a)
        await talk(b, a)


async def test_a_silent_link_is_given_up(sit, monkeypatch):
    monkeypatch.setattr(live, "MAX_SILENCE", 2)
    a, key = await sit(), new_key()
    a.admitted.add(peer := handshake.public(key))
    async with rogue.calling(a.address) as link:
        await rogue.link(link, key, a)
        await until(lambda: a.events == [("linked", peer), ("unlinked", peer)])


async def test_a_peer_that_never_reads_is_cut_off(linked, monkeypatch):
    monkeypatch.setattr(wire, "MAX_BACKLOG", 1 << 20)
    a, b = linked
    for _ in range(64):  # The loop never turns, so `b` reads nothing.
        a.mesh.send(b.id, bytes(1 << 19))
    await until(lambda: ("unlinked", b.id) in a.events)
    await talk(a, b)


async def test_another_version_is_reported_and_told_ours(sit):
    async def newer(link):
        await link.read()
        tell(link, LinkRefusal("version", wire=2))

    friend = os.urandom(32)
    async with rogue.serving(newer) as address:
        a = await sit(known={friend: [address]})
        a.admitted.add(friend)
        error = await until(lambda: a.mesh.other_version)
    assert (error.theirs, error.ours) == (2, 1)
    async with rogue.calling(a.address) as link:
        link.send(FrameKind.CONTROL, b'{"wire": 2, "type": "something new"}')
        assert await expect(link, LinkRefusal) == LinkRefusal("version", wire=1)


async def test_a_caller_cannot_borrow_a_seats_key(linked):
    a, b = linked
    async with rogue.calling(a.address) as link:
        tell(link, hello := Hello(1, b.id, bytes(32), a.table))
        said = await expect(link, KeyChallenge)
        digest = handshake.transcript(link.certificate, encode(hello), a.id, said.nonce, a.table)
        handshake.prove(link, new_key(), handshake.Handshake(a.id, a.table, digest))
        with pytest.raises(Broken):
            await expect(link, Welcome)
    assert a.events == [("linked", b.id)]


async def test_a_stranger_and_another_table_are_refused(linked):
    a, _ = linked
    async with rogue.calling(a.address) as link:
        with pytest.raises(LinkRefused, match="unseated"):
            await rogue.link(link, new_key(), a)
    async with rogue.calling(a.address) as link:
        with pytest.raises(LinkRefused, match="table"):
            await handshake.greet(link, new_key(), table=b"another")


async def test_a_relay_in_the_middle_gets_no_link(sit):
    a, heard = await sit(), []

    async def relay(victim):
        async with rogue.calling(a.address) as onward:
            onward.send(*await victim.read())
            victim.send(*await onward.read())
            try:
                heard.append(await victim.read())
            except Broken:
                heard.append("hung up")

    async with rogue.serving(relay) as address:
        b = await sit(a.table, known={a.id: [address]})
        a.admit(b)
        b.admit(a)
        await until(lambda: heard)
    assert (heard[0], a.events, b.events) == ("hung up", [], [])


@pytest.mark.parametrize(
    ("seated", "data"),
    [
        (False, (wire.MAX_GREETING + 1).to_bytes(4) + b"\0"),
        (False, b"\0\0\0\1\1x"),
        (False, b"\0\0\0\2\0{}"),
        (True, (MAX_FRAME + 1).to_bytes(4) + b"\1"),
        (True, b"\0\0\0\1\0x"),
        (True, (len(GOSSIP := encode(AddressGossip(1, []))).to_bytes(4) + b"\0" + GOSSIP) * 500),
    ],
    ids=["long hello", "early data", "empty hello", "long frame", "bad gossip", "endless gossip"],
)
async def test_bad_frames_end_the_connection_at_once(linked, seated, data):
    (a, b), key = linked, new_key()
    a.admitted.add(handshake.public(key))
    async with rogue.calling(a.address) as link:
        if seated:
            await rogue.link(link, key, a)
        rogue.send_raw(link, data)
        await until(link.ended.is_set)
    await talk(b, a)
    assert list(a.frames) == [b.id]


async def test_idlers_and_garbage_lock_nobody_out(sit):
    a = await sit()
    idlers = [await asyncio.open_connection(*a.address) for _ in range(3 * unproven.MAX_WAITING)]
    reader, writer = idlers[-1]
    writer.write(b"GET / HTTP/1.1\r\n\r\n")
    assert await reader.read() == b""
    b = await sit(a.table, known={a.id: [a.address]})
    a.admit(b)
    b.admit(a)
    await talk(b, a)
    await until(lambda: sum(not reader.at_eof() for reader, _ in idlers) <= unproven.MAX_WAITING)
    for _, writer in idlers:
        writer.close()


async def test_an_idler_is_timed_out(sit, monkeypatch):
    monkeypatch.setattr(mesh, "HANDSHAKE_TIME", 0.05)
    reader, writer = await asyncio.open_connection(*(await sit()).address)
    assert await asyncio.wait_for(reader.read(), 30) == b""
    writer.close()
