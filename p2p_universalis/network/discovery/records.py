"""mDNS packets, written and parsed by zeroconf, which is slow to import."""

import hashlib
import ipaddress
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

# zeroconf keeps these exported for compatibility, though not in its `__all__`.
from zeroconf import (  # type: ignore[attr-defined]
    DNSAddress,
    DNSIncoming,
    DNSNsec,
    DNSOutgoing,
    DNSPointer,
    DNSQuestion,
    DNSRecord,
    DNSService,
    DNSText,
)

from p2p_universalis.network.addresses import IP

SERVICE = "_universalis._tcp.local."
ALL_SERVICES = "_services._dns-sd._udp.local."
MAX_PACKET = 9000

_A, _PTR, _TXT, _AAAA, _SRV, _NSEC, _ANY = 1, 12, 16, 28, 33, 47, 255
_IN, _TOP_BIT = 1, 0x8000  # The top bit means "flush" in a record and "QU" in a question.
_QUERY, _ANSWER = 0, 0x8400
_OPCODE_AND_RCODE = 0x780F

Record = DNSRecord
"""Two are equal if they differ only in TTL."""


class Names(NamedTuple):
    subtype: str
    instance: str
    server: str


class Service(NamedTuple):
    """The records of one instance, found together in one packet."""

    instance: str
    txt: bytes
    port: int
    hosts: list[str]
    ttl: int


class MdnsQuery(NamedTuple):
    id: int
    questions: list[DNSQuestion]
    known: list[Record]
    continued: bool  # More known answers follow in another packet.

    def browses(self, name: str) -> bool:
        """Whether it asks for every instance under `name`, and for the answers to be multicast."""
        return any(q.key == name and q.type == _PTR and not q.unique for q in self.questions)

    def known_instances(self, name: str) -> set[str]:
        pointers = (one for one in self.known if isinstance(one, DNSPointer))
        return {pointer.alias_key for pointer in pointers if pointer.key == name}


class MdnsResponse(NamedTuple):
    records: list[Record]

    def services(self) -> Iterator[Service]:
        places = {one.key: one for one in self.records if isinstance(one, DNSService)}
        hosts: dict[str, list[str]] = {}
        for one in self.records:
            if isinstance(one, DNSAddress) and len(one.address) in (4, 16):
                hosts.setdefault(one.key, []).append(str(ipaddress.ip_address(one.address)))
        for one in self.records:
            # We repeat instances in our queries, and only ASCII is sure to fit a label again.
            ours = one.key.isascii() and one.key.endswith(f".{SERVICE}")
            if ours and isinstance(one, DNSText) and (place := places.get(one.key)):
                named, ttl = hosts.get(place.server_key, []), int(min(one.ttl, place.ttl))
                yield Service(one.key, one.text, place.port, named, ttl)


def subtype(table: bytes) -> str:
    return f"_{hashlib.sha256(table).hexdigest()[:16]}._sub.{SERVICE}"


def names(table: bytes, peer: bytes) -> Names:
    label = hashlib.sha256(table + peer).hexdigest()[:16]
    return Names(subtype(table), f"{label}.{SERVICE}", f"{label}.local.")


def read(data: bytes) -> MdnsQuery | MdnsResponse | None:
    """None for what is malformed, or no concern of ours."""
    if not 12 < len(data) <= MAX_PACKET or int.from_bytes(data[2:4]) & _OPCODE_AND_RCODE:
        return None
    # Most of what a network multicasts is not worth parsing.
    if data[2] & 0x80 and b"\x0c_universalis" not in data:
        return None
    packet = DNSIncoming(data)
    if not packet.valid:
        return None
    if packet.is_response():
        return MdnsResponse(packet.answers())
    return MdnsQuery(packet.id, packet.questions, packet.answers(), packet.truncated)


def query(name: str, known: Mapping[str, int]) -> list[bytes]:
    """Ask for the instances under `name`, less those `known`, each with the seconds it has left."""
    packet = DNSOutgoing(_QUERY)
    packet.add_question(DNSQuestion(name, _PTR, _IN))
    for instance, ttl in known.items():
        packet.add_answer_at_time(DNSPointer(name, _PTR, _IN, ttl, instance), 0)
    return packet.packets()


def one_shot_query(name: str) -> bytes:
    """The first release answers these by multicast, and promptly only if they are marked QU."""
    packet = DNSOutgoing(_QUERY)
    packet.add_question(DNSQuestion(name, _PTR, _IN | _TOP_BIT))
    return packet.packets()[0]


def service_type(ttl: int) -> Record:
    """What every advertiser answers when asked which kinds of service there are."""
    return DNSPointer(ALL_SERVICES, _PTR, _IN, ttl, SERVICE)


class OwnRecords:
    """All that one advertiser can say on one interface."""

    def __init__(self, own: Names, txt: bytes, port: int, ips: Iterable[IP], ttl: int) -> None:
        unique = _IN | _TOP_BIT
        self._type = service_type(ttl)
        self._pointers: list[Record] = [
            DNSPointer(name, _PTR, _IN, ttl, own.instance) for name in (SERVICE, own.subtype)
        ]
        self._instance: list[Record] = [
            DNSService(own.instance, _SRV, unique, ttl, 0, 0, port, own.server),
            DNSText(own.instance, _TXT, unique, ttl, txt),
        ]
        self._addresses: list[Record] = [
            DNSAddress(own.server, _A if ip.version == 4 else _AAAA, unique, ttl, ip.packed)
            for ip in ips
        ]
        self._no_others = {
            name: DNSNsec(name, _NSEC, unique, ttl, name, sorted({one.type for one in held}))
            for name, held in ((own.instance, self._instance), (own.server, self._addresses))
        }
        self._server = own.server
        self.announced = [*self._pointers, *self._instance, *self._addresses]

    def answering(self, question: DNSQuestion) -> list[Record]:
        if question.class_ not in (_IN, _ANY):
            return []
        named = [one for one in (self._type, *self.announced) if one.key == question.key]
        if found := [one for one in named if question.type in (one.type, _ANY)]:
            return found
        return [self._no_others[question.key]] if question.key in self._no_others else []

    def response(self, answers: Collection[Record], to: MdnsQuery | None = None) -> list[bytes]:
        """Those of `answers` that still hold. With `to`, as a unicast reply to that query."""
        held = [*self.announced, self._type, *self._no_others.values()]
        given = [one for one in held if one in answers]
        if not given:
            return []
        packet = DNSOutgoing(_ANSWER, multicast=to is None, id_=to.id if to else 0)
        # Only those that name us: another's name may grow too long on being written again.
        for question in filter(self.answering, to.questions if to else ()):
            packet.add_question(question)
        for record in given:
            packet.add_answer_at_time(record, 0)
        for record in self._wanted_next(given):
            if record not in given:
                packet.add_additional_answer(record)
        return packet.packets()

    def _wanted_next(self, given: Sequence[Record]) -> list[Record]:
        """The additional records of RFC 6763, section 12. Our SRV and TXT never travel apart."""
        if any(one in given for one in (*self._pointers, *self._instance)):
            return [*self._instance, *self._addresses]
        if any(one in given for one in self._addresses):
            return [*self._addresses, self._no_others[self._server]]
        return []
