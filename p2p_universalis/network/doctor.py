"""A check of this machine's network, for a player who cannot find or reach a table."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2p_universalis import system
from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery.adverts import Discovery, Sighting
from p2p_universalis.network.discovery.browser import Browser
from p2p_universalis.network.interfaces import InterfaceKind, LocalAddress, scan
from p2p_universalis.network.links import handshake, sockets
from p2p_universalis.network.links.messages import LinkRefused

LISTEN_TIME = 1.5
MAX_TABLES = 48
_AT_ONCE = 128


class Level(Enum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"


class Sign(Enum):
    """What was found. The comments tell what `Finding.subject` is."""

    CONFINED = "confined"  # The interfaces asked for.
    ABSENT = "absent"  # One of those.
    NO_NETWORK = "no-network"
    INTERFACE = "interface"  # An interface, here and down to DEAF.
    LINK_LOCAL = "link-local"
    VPN = "vpn"
    VIRTUAL = "virtual"
    MULTICAST = "multicast"
    DEAF = "deaf"
    PORT_TAKEN = "port-taken"
    LISTENING = "listening"
    CANNOT_LISTEN = "cannot-listen"
    WINDOWS_FIREWALL = "windows-firewall"
    MACOS_PERMISSION = "macos-permission"
    NO_TABLES = "no-tables"
    REACHABLE = "reachable"  # A table's title, here and below.
    UNREACHABLE = "unreachable"
    OTHER_VERSION = "other-version"


_OK = {Sign.INTERFACE, Sign.MULTICAST, Sign.LISTENING, Sign.REACHABLE}
_NOTES = {Sign.CONFINED, Sign.LINK_LOCAL, Sign.VPN, Sign.VIRTUAL, Sign.NO_TABLES}
_NOTES |= {Sign.WINDOWS_FIREWALL, Sign.MACOS_PERMISSION}


@dataclass(frozen=True)
class Finding:
    sign: Sign
    subject: str = ""
    addresses: tuple[str, ...] = ()

    @property
    def level(self) -> Level:
        return (
            Level.OK if self.sign in _OK else Level.NOTE if self.sign in _NOTES else Level.PROBLEM
        )


async def examine(interfaces: Sequence[str] | None) -> list[Finding]:
    """Takes about two seconds, or four if a table does not answer."""
    locals_ = scan(interfaces)
    findings = [*_confinement(interfaces), *_interfaces(locals_)]
    if not locals_:
        return findings
    findings.append(await _listening(locals_, interfaces is not None))
    # A program cannot see these settings, and each blocks only other machines.
    if system.WINDOWS:
        findings.append(Finding(Sign.WINDOWS_FIREWALL))
    if system.MACOS:
        findings.append(Finding(Sign.MACOS_PERMISSION))
    browser = Browser(interfaces)
    await browser.start()
    try:
        while browser.status is Discovery.STARTING:
            await asyncio.sleep(0.02)
        await asyncio.sleep(LISTEN_TIME)
        findings += _multicast(browser, locals_)
        tables = browser.tables[:MAX_TABLES]
    finally:
        await browser.close()
    room = asyncio.Semaphore(_AT_ONCE)
    calls = (_call(table, locals_, interfaces is not None, room) for table in tables)
    return findings + (list(await asyncio.gather(*calls)) or [Finding(Sign.NO_TABLES)])


def _confinement(interfaces: Sequence[str] | None) -> Iterator[Finding]:
    if interfaces is not None:
        yield Finding(Sign.CONFINED, ", ".join(interfaces))
        yield from (Finding(Sign.ABSENT, wanted) for wanted in interfaces if not scan([wanted]))


def _interfaces(locals_: list[LocalAddress]) -> Iterator[Finding]:
    signs = {
        InterfaceKind.LAN: Sign.INTERFACE,
        InterfaceKind.LINK_LOCAL: Sign.LINK_LOCAL,
        InterfaceKind.VPN: Sign.VPN,
        InterfaceKind.VIRTUAL: Sign.VIRTUAL,
    }
    if all(local.kind > InterfaceKind.LINK_LOCAL for local in locals_):
        yield Finding(Sign.NO_NETWORK)
    for name in dict.fromkeys(local.name for local in locals_):
        here = [local for local in locals_ if local.name == name]
        if sign := signs.get(here[0].kind):  # The best of its addresses.
            yield Finding(sign, name, tuple(str(local.ip) for local in here))


async def _listening(locals_: list[LocalAddress], confined: bool) -> Finding:
    """Call ourselves at our best address. A firewall may treat other machines differently."""
    listener = sockets.Listener(0, confined, _HangUp)
    try:
        await listener.follow(locals_)
        best = Address(str(locals_[0].ip), listener.port)
        wire = await sockets.connect(
            sockets.routes(best, locals_)[0], locals_ if confined else None
        )
        wire.abort()
    except OSError:
        return Finding(Sign.CANNOT_LISTEN)
    finally:
        listener.close()
    return Finding(Sign.LISTENING)


class _HangUp(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


def _multicast(browser: Browser, locals_: list[LocalAddress]) -> Iterator[Finding]:
    if browser.status is Discovery.PORT_TAKEN:
        yield Finding(Sign.PORT_TAKEN)
        return
    # Beside a working network, an adapter with no address from a router may well lead nowhere.
    nearby = [local for local in locals_ if local.kind == locals_[0].kind]
    for name in dict.fromkeys(local.name for local in nearby):
        yield Finding(Sign.MULTICAST if name in browser.hearing else Sign.DEAF, name)


async def _call(
    table: Sighting, locals_: list[LocalAddress], confined: bool, room: asyncio.Semaphore
) -> Finding:
    """Go as far as the other end's signature, which costs it nothing and is no guess."""

    async def answer(address: Address) -> Sign:
        wire = None
        try:
            async with room, asyncio.timeout(handshake.HANDSHAKE_TIME):
                wire = await sockets.connect(address, locals_ if confined else None)
                await handshake.greet(wire, Ed25519PrivateKey.generate(), table.advert.table)
        except LinkRefused as refused:
            return Sign.OTHER_VERSION if refused.refusal.reason == "version" else Sign.UNREACHABLE
        except handshake.FAILURES:
            return Sign.UNREACHABLE
        finally:
            if wire:
                wire.abort()
        return Sign.REACHABLE

    routes = [route for address in table.addresses for route in sockets.routes(address, locals_)]
    signs = await asyncio.gather(*map(answer, routes))
    sign = next((s for s in (Sign.REACHABLE, Sign.OTHER_VERSION) if s in signs), Sign.UNREACHABLE)
    shown = dict.fromkeys(str(address.without_zone()) for address in table.addresses)
    return Finding(sign, table.advert.title, tuple(shown)[:3])
