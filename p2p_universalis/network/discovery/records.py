"""mDNS packets, written and parsed by zeroconf. Slow to import: see `multicast.py`."""

import hashlib
import ipaddress
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# zeroconf keeps these exported for compatibility, though not in its `__all__`.
from zeroconf import (  # type: ignore[attr-defined]
    DNSAddress,
    DNSIncoming,
    DNSOutgoing,
    DNSPointer,
    DNSQuestion,
    DNSService,
    DNSText,
)

from p2p_universalis.network.addresses import IP

SERVICE = "_universalis._tcp.local."
MAX_PACKET = 9000

_A, _PTR, _TXT, _AAAA, _SRV = 1, 12, 16, 28, 33
_IN, _TOP_BIT = 1, 0x8000  # The top bit means "flush" in a record and "QU" in a question.
_QUERY, _ANSWER = 0, 0x8400


class Names(NamedTuple):
    subtype: str
    instance: str
    server: str


class Service(NamedTuple):
    """The records of one instance, found together in one packet."""

    txt: bytes
    port: int
    hosts: list[str]
    alive: bool


def subtype(table: bytes) -> str:
    return f"_{hashlib.sha256(table).hexdigest()[:16]}._sub.{SERVICE}"


def names(table: bytes, peer: bytes) -> Names:
    label = hashlib.sha256(table + peer).hexdigest()[:16]
    return Names(subtype(table), f"{label}.{SERVICE}", f"{label}.local.")


def query(table: bytes | None, urgent: bool) -> bytes:
    """Ask for everybody, or for one table's peers."""
    packet = DNSOutgoing(_QUERY)
    name = SERVICE if table is None else subtype(table)
    packet.add_question(DNSQuestion(name, _PTR, _IN | (_TOP_BIT if urgent else 0)))
    return packet.packets()[0]


def announcement(own: Names, txt: bytes, port: int, ips: Iterable[IP], ttl: int) -> list[bytes]:
    packet = DNSOutgoing(_ANSWER)
    unique = _IN | _TOP_BIT
    for record in (
        DNSPointer(SERVICE, _PTR, _IN, ttl, own.instance),
        DNSPointer(own.subtype, _PTR, _IN, ttl, own.instance),
        DNSService(own.instance, _SRV, unique, ttl, 0, 0, port, own.server),
        DNSText(own.instance, _TXT, unique, ttl, txt),
        *(
            DNSAddress(own.server, _A if ip.version == 4 else _AAAA, unique, ttl, ip.packed)
            for ip in ips
        ),
    ):
        packet.add_answer_at_time(record, 0)
    return packet.packets()


def questions(data: bytes) -> dict[str, bool]:
    """The names that a query asks about, and whether each is urgent."""
    packet = DNSIncoming(data)
    if not packet.valid or not packet.is_query():
        return {}
    return {question.key: question.unique for question in packet.questions}


def services(data: bytes) -> Iterator[Service]:
    packet = DNSIncoming(data)
    if not packet.valid or not packet.is_response():
        return
    records = packet.answers()
    places = {record.key: record for record in records if isinstance(record, DNSService)}
    hosts: dict[str, list[str]] = {}
    for record in records:
        if isinstance(record, DNSAddress) and len(record.address) in (4, 16):
            hosts.setdefault(record.key, []).append(str(ipaddress.ip_address(record.address)))
    for record in records:
        ours = record.key.endswith(f".{SERVICE}")
        if ours and isinstance(record, DNSText) and (place := places.get(record.key)):
            yield Service(record.text, place.port, hosts.get(place.server_key, []), record.ttl > 0)
