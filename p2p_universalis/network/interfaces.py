"""This machine's addresses, and which of them we may use."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from p2p_universalis import system
from p2p_universalis.network.addresses import IP, ip_of, needs_zone

_VPN = re.compile(r"^(u?tun|tap|wg|zt|ppp|ipsec)|vpn|tailscale|wireguard|zerotier|nordlynx", re.I)
_VIRTUAL = re.compile(r"^(docker|br-|veth|virbr|vmnet|vbox|cni|podman|lx[cd])|virtual|vmware", re.I)
# What macOS keeps for itself: loopback, AirDrop, and links to its own chips.
_APPLE = re.compile(r"(lo|awdl|llw|anpi|nan)\d+")
# Windows shares its Mobile Hotspot at this address, on an adapter that it calls virtual.
_HOTSPOT = ipaddress.ip_address("192.168.137.1")


class InterfaceKind(IntEnum):
    """In order of how likely a friend in the same room is to reach it."""

    LAN = 0
    LINK_LOCAL = 1
    VPN = 2
    VIRTUAL = 3
    LOOPBACK = 4


@dataclass(frozen=True)
class LocalAddress:
    """One address of one interface."""

    ip: IP
    prefix: int
    name: str
    index: int

    @property
    def kind(self) -> InterfaceKind:
        if self.ip.is_loopback:
            return InterfaceKind.LOOPBACK
        if self.ip == _HOTSPOT:
            return InterfaceKind.LAN
        if _VPN.search(self.name):
            return InterfaceKind.VPN
        if _VIRTUAL.search(self.name):
            return InterfaceKind.VIRTUAL
        return InterfaceKind.LINK_LOCAL if self.ip.is_link_local else InterfaceKind.LAN

    @property
    def is_idle(self) -> bool:
        """An address that a tunnel or a virtual adapter gave itself leads to no player."""
        is_real = self.kind is InterfaceKind.LINK_LOCAL and not _APPLE.fullmatch(self.name)
        return self.ip.is_link_local and not is_real

    @property
    def family(self) -> socket.AddressFamily:
        return socket.AF_INET if self.ip.version == 4 else socket.AF_INET6

    def sockaddr(self, port: int) -> tuple[str, int] | tuple[str, int, int, int]:
        if self.ip.version == 4:
            return str(self.ip), port
        return str(self.ip), port, 0, self.index if needs_zone(self.ip) else 0

    def is_neighbour(self, ip: IP) -> bool:
        return ip in ipaddress.ip_network(f"{self.ip}/{self.prefix}", strict=False)


def scan(interfaces: Sequence[str] | None) -> list[LocalAddress]:
    """The working addresses, best first. `interfaces` confines them, by address or by name."""
    import ifaddr  # Costs 10 ms, so not at start-up.

    try:
        adapters = list(ifaddr.get_adapters())
    except (OSError, ValueError):
        return []
    found = []
    for adapter in adapters:
        for address in adapter.ips:
            if ip := ip_of(address.ip if isinstance(address.ip, str) else address.ip[0]):
                local = LocalAddress(
                    ip, address.network_prefix, adapter.nice_name, adapter.index or 0
                )
                if not local.is_idle and system.is_connected(
                    adapter.name, local.family, local.sockaddr(0)
                ):
                    found.append(local)
    if interfaces is not None:
        found = [local for wanted in interfaces for local in _matching(wanted.strip(), found)]
    return sorted(dict.fromkeys(found), key=lambda local: (local.kind, local.ip.version))


async def rescan(interfaces: Sequence[str] | None) -> list[LocalAddress]:
    """`scan`, for polling. Where it is quick, a thread would cost more."""
    if system.SLOW_TO_LIST_ADAPTERS:
        return await asyncio.to_thread(scan, interfaces)
    return scan(interfaces)


def _matching(wanted: str, found: list[LocalAddress]) -> list[LocalAddress]:
    ip = ip_of(wanted)
    if ip is not None and ip.is_loopback and ip.version == 4:
        # All of 127/8 is ours, though only 127.0.0.1 is listed.
        loopbacks = [local for local in found if local.ip.is_loopback]
        return [LocalAddress(ip, 8, local.name, local.index) for local in loopbacks[:1]]
    return [local for local in found if local.ip == ip or local.name == wanted]
