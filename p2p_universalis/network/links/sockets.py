"""Listening and dialling, within the interfaces that we are confined to."""

import asyncio
import errno
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress

from p2p_universalis import system
from p2p_universalis.network.addresses import IP, Address, host_of, needs_zone, zone_index
from p2p_universalis.network.interfaces import LocalAddress
from p2p_universalis.network.links.wire import Wire

# Just under two redials: the kernel's own retries back off, and would miss a link's return.
CONNECT_TIME = 1.9

_EVERYWHERE = [(socket.AF_INET, ("0.0.0.0",)), (socket.AF_INET6, ("::",))]
_Place = tuple[socket.AddressFamily, tuple[str] | tuple[str, int, int]]  # A sockaddr, portless.


class Listener:
    """Listens on one port: everywhere, or if `confined` on each address that it is given."""

    def __init__(self, port: int, confined: bool, accept: Callable[[], asyncio.Protocol]) -> None:
        self.port = port if 0 < port < 65536 else 0
        self._confined = confined
        self._accept = accept
        self._servers: dict[_Place, Callable[[], None]] = {}  # What stops each.

    def covers(self, local: LocalAddress) -> bool:
        if self._confined:
            return _place(local) in self._servers
        return any(family == local.family for family, _ in self._servers)

    async def follow(self, locals_: Sequence[LocalAddress]) -> None:
        wanted: Sequence[_Place] = list(map(_place, locals_)) if self._confined else _EVERYWHERE
        for place in self._servers.keys() - set(wanted):
            self._servers.pop(place)()
        loop = asyncio.get_running_loop()
        bound = self._bind([place for place in wanted if place not in self._servers])
        try:
            while bound:
                place, sock = bound.popitem()
                self._servers[place] = await system.serve(loop, sock, self._accept)
        finally:
            for sock in bound.values():
                sock.close()

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1]()

    def _bind(self, places: list[_Place]) -> dict[_Place, socket.socket]:
        """Bind all to one port; if none listens yet and the port is not to be had, to another."""
        bound: dict[_Place, socket.socket] = {}
        for tries_left in reversed(range(5)):
            refused = False
            for place in places:
                try:
                    bound[place] = _listen(place, self.port)
                    self.port = bound[place].getsockname()[1]
                except OSError as error:  # Others, like an address not ready yet, may pass.
                    refused |= error.errno in (errno.EADDRINUSE, errno.EACCES, errno.EPERM)
            if not refused or self._servers or not tries_left:
                break
            while bound:
                bound.popitem()[1].close()
            self.port = 0
        return bound


def _place(local: LocalAddress) -> _Place:
    sockaddr = local.sockaddr(0)
    return local.family, (sockaddr[0],) if len(sockaddr) == 2 else (sockaddr[0], 0, sockaddr[3])


def _listen(place: _Place, port: int) -> socket.socket:
    family, (host, *scope) = place
    sock = socket.socket(family, socket.SOCK_STREAM)
    try:
        system.reclaim_port(sock)
        if family == socket.AF_INET6:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
        sock.bind((host, port, *scope))
        sock.listen()
    except OSError:
        sock.close()
        raise
    return sock


async def resolve(address: Address, confined: bool) -> list[Address]:
    """The IP addresses behind a typed address."""
    if address.ip is not None:
        return [address]
    if address.host == "localhost":
        return [Address("127.0.0.1", address.port), Address("::1", address.port)]
    if not confined:  # The system's resolver would send from wherever it likes.
        with suppress(OSError, UnicodeError):
            loop = asyncio.get_running_loop()
            found = await loop.getaddrinfo(*address, type=socket.SOCK_STREAM)
            hosts = dict.fromkeys(host_of(info[4]) for info in found)  # type: ignore[arg-type]
            return [Address(host, address.port) for host in hosts][:8]
    return []


def routes(address: Address, locals_: Sequence[LocalAddress]) -> list[Address]:
    """A link-local address without a zone may be behind any interface."""
    if address.ip is None or address.zone or not needs_zone(address.ip):
        return [address]
    usable = [local for local in locals_ if local.ip.version == 6 and not local.ip.is_loopback]
    indices = dict.fromkeys(local.index for local in usable)
    return [Address(f"{address.host}%{index}", address.port) for index in indices]


async def connect(address: Address, sources: Sequence[LocalAddress] | None) -> Wire:
    """Dial an IP address, from one of `sources` if confined. Raises `OSError`."""
    ip = address.ip
    zone = zone_index(address.zone) if address.zone else 0
    if ip is None or zone is None:
        raise OSError(errno.EADDRNOTAVAIL, "no such address")
    source = None if sources is None else _source(ip, zone, sources)
    loop = asyncio.get_running_loop()
    sock = socket.socket(socket.AF_INET if ip.version == 4 else socket.AF_INET6)
    try:
        sock.setblocking(False)
        if source:
            sock.bind(source.sockaddr(0))
        target = (str(ip), address.port) if ip.version == 4 else (str(ip), address.port, 0, zone)
        async with asyncio.timeout(CONNECT_TIME):
            await loop.sock_connect(sock, target)
    except BaseException:
        sock.close()
        raise
    return (await loop.create_connection(Wire, sock=sock))[1]


def _source(ip: IP, zone: int, sources: Sequence[LocalAddress]) -> LocalAddress:
    fitting = [
        local
        for local in sources
        if local.ip.version == ip.version
        and local.ip.is_loopback == ip.is_loopback
        and zone in (0, local.index)
    ]
    if not fitting:
        raise OSError(errno.ENETUNREACH, "outside the interfaces that we are confined to")
    return next((local for local in fitting if local.is_neighbour(ip)), fitting[0])
