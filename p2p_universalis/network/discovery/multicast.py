"""mDNS sockets for each interface and IP version.

zeroconf writes and parses the packets, but its engine is not used. That listens on every
interface whatever it is told, cannot offer one instance under a type and a subtype, remembers a
killed table for at least 19 minutes, and lets any packet overwrite another machine's records.
"""

import asyncio
import errno
import socket
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from p2p_universalis import system
from p2p_universalis.network.addresses import IP, host_of, ip_of
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.interfaces import LocalAddress

if TYPE_CHECKING:
    from p2p_universalis.network.discovery.participant import Participant

NewParticipant = Callable[[Callable[[bytes], None]], "Participant"]
"""Is given a way to multicast."""

PORT = 5353
_GROUPS = {4: "224.0.0.251", 6: "ff02::fb"}


class _Receiver(asyncio.DatagramProtocol):
    def __init__(self, receive: Callable[[bytes, Any], None]) -> None:
        self.failed = False
        self._receive = receive

    def datagram_received(self, data: bytes, addr: Any) -> None:
        self._receive(data, addr)

    def error_received(self, exc: Exception) -> None:
        self.failed = True  # Windows's event loop never reads this socket again.


class Channel:
    """The mDNS group on one interface, in one IP version."""

    def __init__(self, local: LocalAddress, new_participant: NewParticipant) -> None:
        self.local = local
        self.ips: list[IP] = []  # What to advertise here.
        self.echoed = False  # Our own packets come back unless a firewall eats them.
        self.participant = new_participant(self.send)
        self._receivers: list[_Receiver] = []
        self._sockets = ExitStack()

    @property
    def failed(self) -> bool:
        return any(receiver.failed for receiver in self._receivers)

    async def open(self) -> None:
        try:
            self._sender = self._sockets.enter_context(_shared_socket(self.local))
            _prepare_sender(self._sender, self.local, PORT)
            with ExitStack() as unowned:
                member = unowned.enter_context(_shared_socket(self.local))
                _prepare_receiver(member, self.local)
                unowned.pop_all()
            await self._listen(member, self._from_group)
            with ExitStack() as unowned:
                asker = unowned.enter_context(socket.socket(self.local.family, socket.SOCK_DGRAM))
                _prepare_sender(asker, self.local, 0)
                _widen_buffer(asker)
                unowned.pop_all()
            await self._listen(asker, self._from_one)
            self._asker = asker
        except BaseException:
            self.close()
            raise

    def send(self, packet: bytes) -> None:
        _send(self._sender, packet, _group(self.local))

    def ask_once(self) -> None:
        """From a port of our own, since unicast to the shared one reaches just one program."""
        _send(self._asker, self.participant.one_shot_query(), _group(self.local))

    def close(self) -> None:
        self.participant.stop()
        self._sockets.close()

    async def _listen(self, sock: socket.socket, receive: Callable[[bytes, Any], None]) -> None:
        self._receivers.append(receiver := _Receiver(receive))
        loop = asyncio.get_running_loop()
        transport, _ = await loop.create_datagram_endpoint(lambda: receiver, sock=sock)
        self._sockets.callback(transport.close)

    def _from_group(self, data: bytes, sender: Any) -> None:
        self.echoed = True
        if sender[1] == PORT:
            self.participant.heard(data, host_of(sender))
        elif self._is_on_link(sender) and (reply := self.participant.reply(data, host_of(sender))):
            _send(self._sender, reply, sender)

    def _from_one(self, data: bytes, sender: Any) -> None:
        if sender[1] == PORT and self._is_on_link(sender):
            self.participant.heard_reply(data, host_of(sender))

    def _is_on_link(self, sender: Any) -> bool:
        """Unicast, unlike this group, can cross a router (RFC 6762, section 11)."""
        ip = ip_of(sender[0])
        return ip is not None and (ip.is_link_local or self.local.is_neighbour(ip))


class Multicast:
    """Keeps a channel open on every interface that it is given."""

    def __init__(self, new_participant: NewParticipant) -> None:
        self.status = Discovery.OFF
        self._new_participant = new_participant
        self._channels: dict[LocalAddress, Channel] = {}

    def __iter__(self) -> Iterator[Channel]:
        return iter(self._channels.values())

    async def follow(self, locals_: Sequence[LocalAddress]) -> list[Channel]:
        """Match the interfaces as they are now. Returns the channels that are new or changed."""
        wanted = _one_per_interface(locals_)
        for local, channel in list(self._channels.items()):
            if local not in wanted or channel.failed:
                self._channels.pop(local).close()
        changed, taken = [], False
        for local in wanted:
            if local not in self._channels:
                channel = Channel(local, self._new_participant)
                try:
                    await channel.open()
                except OSError as error:
                    taken |= error.errno in (errno.EADDRINUSE, errno.EACCES)
                    continue
                self._channels[local] = channel
            channel, ips = self._channels[local], _advertised(local, locals_)
            if ips != channel.ips:
                channel.ips = ips
                changed.append(channel)
        if taken:
            self.status = Discovery.PORT_TAKEN
        elif self._channels:
            self.status = Discovery.ON
        else:
            self.status = Discovery.NO_MULTICAST if locals_ else Discovery.NO_INTERFACE
        return changed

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
    system.share_port(sock)
    return sock


def _send(sock: socket.socket, packet: bytes, to: Any) -> None:
    with suppress(OSError):  # Lost like any datagram; the next query asks again.
        sock.sendto(packet, to)


def _widen_buffer(sock: socket.socket) -> None:
    with suppress(OSError):  # A whole hall answers at once.
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)


def _prepare_sender(sock: socket.socket, local: LocalAddress, port: int) -> None:
    sock.bind(local.sockaddr(port))
    if local.ip.version == 4:
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, local.ip.packed)
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, b"\xff")
    else:
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, local.index)
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_HOPS, 255)


def _prepare_receiver(sock: socket.socket, local: LocalAddress) -> None:
    _widen_buffer(sock)
    system.bind_to_group(sock, _group(local), local.sockaddr(PORT))
    group = socket.inet_pton(local.family, _GROUPS[local.ip.version])
    if local.ip.version == 4:
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group + local.ip.packed)
    else:
        membership = group + struct.pack("@I", local.index)
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, membership)
