"""mDNS sockets, a pair for each interface and IP version.

zeroconf writes and parses the packets, but its engine is not used. That listens on every
interface whatever it is told, remembers a killed table for at least 19 minutes, and lets any
packet overwrite or withdraw another machine's records.
"""

import asyncio
import errno
import importlib
import socket
import struct
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from p2p_universalis.network.addresses import IP, host_of
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.interfaces import LocalAddress

PORT = 5353
_GROUPS = {4: "224.0.0.251", 6: "ff02::fb"}
_IP_MULTICAST_ALL = 49  # Linux


async def load_codec() -> None:
    """Import zeroconf without holding up the event loop."""
    await asyncio.to_thread(importlib.import_module, "p2p_universalis.network.discovery.records")


class Channel(asyncio.DatagramProtocol):
    """The mDNS group on one interface, in one IP version."""

    def __init__(self, local: LocalAddress, heard: Callable[[bytes, str], None]) -> None:
        self.local = local
        self.ips: list[IP] = []  # What to advertise here.
        self.echoed = False  # Our own packets come back unless a firewall eats them.
        self._heard = heard
        self._sockets = ExitStack()

    async def open(self) -> None:
        try:
            self._sender = self._sockets.enter_context(_shared_socket(self.local))
            _prepare_sender(self._sender, self.local)
            with ExitStack() as unowned:
                receiver = unowned.enter_context(_shared_socket(self.local))
                _prepare_receiver(receiver, self.local)
                unowned.pop_all()
            loop = asyncio.get_running_loop()
            transport, _ = await loop.create_datagram_endpoint(lambda: self, sock=receiver)
            self._sockets.callback(transport.close)
        except BaseException:
            self.close()
            raise

    def send(self, packet: bytes) -> None:
        with suppress(OSError):  # Lost like any datagram; the next query asks again.
            self._sender.sendto(packet, _group(self.local))

    def close(self) -> None:
        self._sockets.close()

    def datagram_received(self, data: bytes, addr: Any) -> None:
        self.echoed = True
        self._heard(data, host_of(addr))


class Multicast:
    """Keeps a channel open on every interface that it is given."""

    def __init__(self, heard: Callable[[bytes, str], None]) -> None:
        self.status = Discovery.OFF
        self._heard = heard
        self._channels: dict[LocalAddress, Channel] = {}

    def __iter__(self) -> Iterator[Channel]:
        return iter(self._channels.values())

    async def follow(self, locals_: Sequence[LocalAddress]) -> bool:
        """Match the interfaces as they are now. True if there is something new to announce."""
        wanted = _one_per_interface(locals_)
        for local in self._channels.keys() - set(wanted):
            self._channels.pop(local).close()
        news = taken = False
        for local in wanted:
            if local not in self._channels:
                channel = Channel(local, self._heard)
                try:
                    await channel.open()
                except OSError as error:
                    taken |= error.errno in (errno.EADDRINUSE, errno.EACCES)
                    continue
                self._channels[local] = channel
            ips = _advertised(local, locals_)
            news |= ips != self._channels[local].ips
            self._channels[local].ips = ips
        if taken:
            self.status = Discovery.PORT_TAKEN
        elif self._channels:
            self.status = Discovery.ON
        else:
            self.status = Discovery.NO_MULTICAST if locals_ else Discovery.NO_INTERFACE
        return news

    def send(self, packet: bytes) -> None:
        for channel in self:
            channel.send(packet)

    def close(self) -> None:
        while self._channels:
            self._channels.popitem()[1].close()
        self.status = Discovery.OFF


def _one_per_interface(locals_: Sequence[LocalAddress]) -> list[LocalAddress]:
    best: dict[tuple[int, int], LocalAddress] = {}
    for local in locals_:
        if local.ip.version == 4 or not local.ip.is_loopback:  # ::1 carries no multicast.
            best.setdefault((local.index, local.ip.version), local)
    return list(best.values())


def _advertised(on: LocalAddress, locals_: Sequence[LocalAddress]) -> list[IP]:
    """Only this interface's addresses: nobody on it could reach those of docker0 or a VPN."""
    here = [local.ip for local in locals_ if local.index == on.index]
    return [ip for version in (4, 6) for ip in [ip for ip in here if ip.version == version][:2]]


def _group(local: LocalAddress) -> tuple[str, int] | tuple[str, int, int, int]:
    return (_GROUPS[4], PORT) if local.ip.version == 4 else (_GROUPS[6], PORT, 0, local.index)


def _shared_socket(local: LocalAddress) -> socket.socket:
    sock = socket.socket(local.family, socket.SOCK_DGRAM)
    sock.setblocking(False)
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    # macOS needs this to share the port. Linux does not, and with it hands one interface's
    # packets to another's socket.
    if sys.platform != "linux" and hasattr(socket, "SO_REUSEPORT"):
        with suppress(OSError):
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    return sock


def _prepare_sender(sock: socket.socket, local: LocalAddress) -> None:
    sock.bind(local.sockaddr(PORT))
    if local.ip.version == 4:
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, local.ip.packed)
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, b"\xff")
    else:
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, local.index)
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_HOPS, 255)


def _prepare_receiver(sock: socket.socket, local: LocalAddress) -> None:
    if sys.platform == "linux" and local.ip.version == 4:
        # Otherwise Linux also delivers what other programs have joined on other interfaces.
        sock.setsockopt(socket.IPPROTO_IP, _IP_MULTICAST_ALL, 0)
    with suppress(OSError):  # A whole hall answers at once.
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
    # Windows cannot bind to a group, and delivers it to the interface's own address instead.
    sock.bind(local.sockaddr(PORT) if sys.platform == "win32" else _group(local))
    group = socket.inet_pton(local.family, _GROUPS[local.ip.version])
    if local.ip.version == 4:
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group + local.ip.packed)
    else:
        membership = group + struct.pack("@I", local.index)
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, membership)
