"""Real mDNS on loopback, where other test runs may be advertising too."""

import asyncio
import os
import random
import socket
import subprocess
import sys

from msgspec.structs import replace
from zeroconf import ServiceInfo
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

from p2p_universalis.network.discovery import adverts, records
from p2p_universalis.network.discovery.browser import Advert, Browser, Discovery
from tests import loopback
from tests.network.rogue import announcement, shout
from tests.network.seats import LOOPBACK, new_key, until


def find(browser, table):
    return next((seen for seen in browser.tables if seen.advert.table == table), None)


async def test_a_table_appears_changes_and_leaves(sit, browser):
    noticed = []
    host = await sit()
    browser.on_change = lambda: noticed.append(find(browser, host.table))
    title = "Щ" * 100 + " 🐉👨‍👩‍👧 [b]"
    advert = Advert(host.table, title, "Про драконов", "ru", 2, True, False, "Ёж", ("417", "100"))
    host.mesh.advertise(advert)
    seen = await until(lambda: noticed and noticed[-1])
    assert (seen.advert, seen.addresses) == (advert, (host.address,))
    host.mesh.advertise(replace(advert, seats=3))
    await until(lambda: noticed[-1].advert.seats == 3)
    await host.mesh.close()
    await until(lambda: noticed[-1] is None)


async def test_a_lobby_opened_later_lists_a_hall(sit):
    hosts = [await sit() for _ in range(40)]
    hosts.append(await sit(hosts[0].table))
    for host in hosts:
        host.advertise("The same title")
    await until(lambda: all(host.mesh.discovery is Discovery.ON for host in hosts))
    browser = Browser(LOOPBACK)
    await browser.start()
    try:
        await until(lambda: {host.id for host in hosts} <= {a.peer for a in browser.advertisers})
        ours = {host.table for host in hosts}
        assert len([seen for seen in browser.tables if seen.advert.table in ours]) == 40
        assert set(find(browser, hosts[0].table).addresses) == {hosts[0].address, hosts[-1].address}
    finally:
        await browser.close()


async def test_garbage_and_forgeries_leave_the_lobby_as_it_was(sit, browser):
    host = await sit()
    host.advertise("Real")
    real = (await until(lambda: find(browser, host.table))).advert
    txt = adverts.encode(real, host.key, host.mesh.port)
    packet = announcement(real, host.key, host.mesh.port)
    chance = random.Random(1)
    shout(
        *(packet[: chance.randrange(60)] + chance.randbytes(40) for _ in range(100)),
        announcement(real, host.key, host.mesh.port, txt=txt.replace(b"Real", b"Fake")),
        announcement(real, host.key, 1, txt=txt),
        announcement(marker := Advert(os.urandom(32), "Last"), new_key(), 1),
    )
    await until(lambda: find(browser, marker.table))
    seen = find(browser, host.table)
    assert (seen.advert, seen.addresses) == (real, (host.address,))


async def test_a_stock_mdns_stack_and_ours_see_each_other(sit, browser):
    host = await sit()
    host.advertise("Ours")
    name = records.names(host.table, host.id).instance
    stock, found = AsyncZeroconf(interfaces=LOOPBACK), []
    try:
        watcher = AsyncServiceBrowser(
            stock.zeroconf, records.SERVICE, [lambda name, **_: found.append(name)]
        )
        await until(lambda: name in found)
        info = await stock.async_get_service_info(records.SERVICE, name, 20_000)
        assert (info.parsed_addresses(), info.port) == ([loopback.ADDRESS], host.mesh.port)
        assert info.properties[b"t0"] == b"Ours"
        await watcher.async_cancel()

        advert = Advert(os.urandom(32), "Theirs")
        theirs = ServiceInfo(
            records.SERVICE,
            f"{advert.table.hex()[:16]}.{records.SERVICE}",
            port=9,
            properties=adverts.encode(advert, new_key(), 9),
            parsed_addresses=LOOPBACK,
        )
        await stock.async_register_service(theirs, cooperating_responders=True)
        assert (await until(lambda: find(browser, advert.table))).advert == advert
    finally:
        await stock.async_close()


async def test_a_response_from_another_port_is_no_mdns(browser):
    stray, marker = Advert(os.urandom(32), "Stray"), Advert(os.urandom(32), "Last")
    shout(announcement(stray, new_key(), 1), port=0)
    shout(announcement(marker, new_key(), 1))
    await until(lambda: find(browser, marker.table))
    assert not find(browser, stray.table)


async def test_a_one_shot_query_is_answered_to_the_asker(sit):
    host = await sit()
    host.advertise()
    await until(lambda: host.mesh.discovery is Discovery.ON)
    with socket.socket(type=socket.SOCK_DGRAM) as asker:
        asker.setblocking(False)
        asker.bind((LOOPBACK[0], 0))
        asker.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(LOOPBACK[0]))
        asker.sendto(records.one_shot_query(records.subtype(host.table)), ("224.0.0.251", 5353))
        reply = await asyncio.wait_for(asyncio.get_running_loop().sock_recv(asker, 9000), 30)
    assert [service.port for service in records.read(reply).services()] == [host.mesh.port]


async def test_discovery_recovers_when_a_socket_goes_deaf(sit, browser):
    """Windows's event loop reports an error once, and reads that socket no more."""
    (channel,) = browser._mdns.multicast
    channel._sockets.close()
    for receiver in channel._receivers:
        receiver.error_received(ConnectionResetError())
    host = await sit()
    host.advertise()
    await until(lambda: find(browser, host.table))


def test_importing_the_layer_leaves_the_slow_libraries_for_later():
    script = (
        "import sys, p2p_universalis.network.mesh, p2p_universalis.network.pairing.joining;"
        "print({'zeroconf', 'spake2'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
