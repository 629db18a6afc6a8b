"""Where a peer listens, as players type it and as it is stored."""

import ipaddress
import re
import socket
from functools import lru_cache
from typing import NamedTuple

from p2p_universalis.network.failures import AddressFlaw, MalformedAddress

IP = ipaddress.IPv4Address | ipaddress.IPv6Address

_HOST_NAME = re.compile(r"(?=.*[a-z])[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*\.?")


class Address(NamedTuple):
    """`host` is an IP address, with `%zone` if need be, or a name that a player typed."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def ip(self) -> IP | None:
        return ip_of(self.host)

    @property
    def zone(self) -> str:
        return self.host.partition("%")[2]

    def without_zone(self) -> "Address":
        """A zone names an interface of this machine, so it means nothing to any other."""
        return Address(self.host.partition("%")[0], self.port)


@lru_cache(maxsize=1024)
def ip_of(host: str) -> IP | None:
    """The IP address in `host`, or None if it is a name."""
    try:
        ip = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, ipaddress.IPv6Address) else ip


def is_loopback(host: str) -> bool:
    ip = ip_of(host)
    return ip is not None and ip.is_loopback


def needs_zone(ip: IP) -> bool:
    return ip.version == 6 and ip.is_link_local


def zone_index(zone: str) -> int | None:
    """The number of the interface that a zone names, if there is one."""
    if re.fullmatch(r"[0-9]{1,9}", zone):
        return int(zone)
    try:
        return socket.if_nametoindex(zone)
    except (OSError, ValueError):
        return None


def host_of(sockaddr: tuple[str, int] | tuple[str, int, int, int]) -> str:
    """The host of a socket address, with its zone."""
    host = sockaddr[0].partition("%")[0]
    return f"{host}%{sockaddr[3]}" if len(sockaddr) == 4 and sockaddr[3] else host


def hearsay(host: str, port: int, teller: str) -> Address | None:
    """An address that the machine at `teller` told us of, unless it cannot be a peer's."""
    ip = ip_of(host)
    if ip is None or ip.is_multicast or ip.is_unspecified or not 0 < port < 65536:
        return None
    if ip.is_loopback and not is_loopback(teller):
        return None
    if ip.is_reserved and not ip.is_loopback:
        return None
    zone = teller.partition("%")[2]
    return Address(f"{ip}%{zone}" if zone and needs_zone(ip) else str(ip), port)


def parse_address(text: str) -> Address:
    """Read `HOST:PORT`, where HOST is a name, IPv4, or IPv6 like `[fe80::1%eth0]`."""
    typed = text.strip()
    if len(typed) > 300:
        raise MalformedAddress(typed[:60], AddressFlaw.SHAPE)
    host, colon, port = (part.strip() for part in typed.rpartition(":"))
    if not colon or not re.fullmatch(r"[0-9]{1,5}", port) or not 0 < int(port) < 65536:
        raise MalformedAddress(typed, AddressFlaw.PORT)
    bracketed = host.startswith("[") and host.endswith("]")
    if not bracketed and ":" in host and "%" not in host and ip_of(typed):
        raise MalformedAddress(typed, AddressFlaw.PORT)  # The "port" may be the last group.
    host, _, zone = (host[1:-1] if bracketed else host).partition("%")
    if ip := ip_of(host):
        if zone and (not needs_zone(ip) or zone_index(zone) is None):
            raise MalformedAddress(typed, AddressFlaw.ZONE)
        return Address(f"{ip}%{zone}" if zone else str(ip), int(port))
    if zone or not _HOST_NAME.fullmatch(host.lower()):
        raise MalformedAddress(typed, AddressFlaw.SHAPE)
    return Address(host.lower(), int(port))
