"""Parts for a peer that misbehaves. It only ever calls servers that a test has started."""

import asyncio
import socket
from contextlib import asynccontextmanager, suppress

from p2p_universalis.network.addresses import Address, ip_of
from p2p_universalis.network.discovery import adverts, records
from p2p_universalis.network.links import handshake, sockets, tls
from p2p_universalis.network.links.messages import Welcome, expect, tell
from p2p_universalis.network.links.wire import Wire
from p2p_universalis.network.tasks import Tasks
from tests import loopback


@asynccontextmanager
async def calling(address):
    wire = await sockets.connect(address, None)
    try:
        await wire.secured()
        yield wire
    finally:
        wire.abort()


async def link(wire, key, seat):
    """An honest handshake, after which the test may say anything."""
    handshake.prove(wire, key, await handshake.greet(wire, key, table=seat.table))
    await expect(wire, Welcome)
    if handshake.public(key) < seat.id:
        tell(wire, Welcome())


def send_raw(wire, data):
    """Bytes inside TLS but outside any frame."""
    wire._session().write(data)
    wire._flush()


@asynccontextmanager
async def serving(script):
    """A TLS server with a certificate of its own, running `script(wire)` for each caller."""
    tasks, context = Tasks(), tls.new_server()

    async def run(wire):
        try:
            with suppress(*handshake.FAILURES):
                await script(wire)
        finally:
            wire.close()

    server = await asyncio.get_running_loop().create_server(
        lambda: Wire(context, lambda wire: tasks.spawn(run(wire))), loopback.ADDRESS, 0
    )
    try:
        yield Address(*server.sockets[0].getsockname())
    finally:
        server.close()
        await tasks.cancel()


def announcement(advert, key, port, ttl=8, txt=None):
    names = records.names(advert.table, handshake.public(key))
    txt = adverts.encode(advert, key, port) if txt is None else txt
    own = records.OwnRecords(names, txt, port, [ip_of(loopback.ADDRESS)], ttl)
    (packet,) = own.response(own.announced)
    return packet


def shout(*packets, port=5353):
    """Multicast on the loopback interface alone."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sock:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        sock.bind((loopback.ADDRESS, port))
        sock.setsockopt(
            socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(loopback.ADDRESS)
        )
        for packet in packets:
            sock.sendto(packet, ("224.0.0.251", 5353))
