"""Who has advertised what lately. No I/O, and bounded whatever is heard."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from p2p_universalis.network.addresses import Address, hearsay
from p2p_universalis.network.discovery import adverts
from p2p_universalis.network.discovery.adverts import WIRE_VERSION, Advertiser, Sighting

MIN_TTL, MAX_TTL = 8, 1200  # Seconds.
GRACE = 2  # How long an advert is still listed after its TTL.
FAREWELL = 1  # For the advertiser to deny a forged goodbye.
MAX_ENTRIES = 1024
MAX_PER_SOURCE = 128
MAX_ADDRESSES = 12
MAX_NAMEPLATES = 16

# Live adverts are repeated; each signature is checked once.
_decode = lru_cache(maxsize=MAX_ENTRIES)(adverts.decode)


class _Key(NamedTuple):
    """An advert can replace only one with the same key and from the same source."""

    table: bytes
    peer: bytes
    source: str


@dataclass
class Lease:
    """How long an advert is believed, and where and by which name to ask for it again."""

    since: float
    ttl: float
    instance: str = ""
    via: Hashable = None
    doubted: bool = False

    @property
    def ends(self) -> float:
        return self.since + self.ttl

    def is_fresh(self, now: float) -> bool:
        return not self.doubted and now < self.since + self.ttl / 2

    def doubt(self, now: float) -> None:
        """Unless it is heard again, let it go within ten seconds (RFC 6762, section 10.4)."""
        self.doubted = True
        if self.ends > now + MIN_TTL:
            self.since, self.ttl = now, MIN_TTL


@dataclass
class _Entry:
    advertiser: Advertiser
    heard: float
    lease: Lease
    leaves: float | None = None  # After a goodbye.

    @property
    def expires(self) -> float:
        return self.lease.ends + GRACE if self.leaves is None else self.leaves


class Directory:
    """Holds every table's adverts, or with `table` only that one's."""

    def __init__(self, table: bytes | None = None) -> None:
        self.table = table
        self._entries: dict[_Key, _Entry] = {}  # Longest known first.
        self._by_source: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._entries)

    def note(self, txt: bytes, port: int, hosts: Iterable[str], source: str, lease: Lease) -> bool:
        """Take an advert that came from `source`. True if it is news."""
        heard = self._read(txt, port, source)
        if heard is None:
            return False
        key, advert = heard
        addresses = _distinct(hearsay(host, port, source) for host in (source, *hosts))
        old = self._entries.get(key)
        if not addresses or (old is None and not self._make_room(source)):
            return False
        self._by_source[source] += old is None
        now, lease.ttl = lease.since, min(max(lease.ttl, MIN_TTL), MAX_TTL)
        if old and lease.doubted and old.lease.ends > lease.ends:
            lease = old.lease
        self._entries[key] = new = _Entry(Advertiser(key.peer, advert, addresses), now, lease)
        return old is None or old.advertiser != new.advertiser

    def farewell(self, txt: bytes, port: int, source: str, now: float) -> None:
        if (heard := self._read(txt, port, source)) and (entry := self._entries.get(heard[0])):
            entry.leaves = min(entry.expires, now + FAREWELL)
            entry.lease.doubt(now)

    def doubt(self, peers: Collection[bytes], now: float) -> None:
        for key, entry in self._entries.items():
            if key.peer in peers:
                entry.lease.doubt(now)

    def expire(self, now: float) -> set[bytes]:
        """Forget whoever left or fell silent. Returns those who went without a goodbye."""
        dead = {key: entry for key, entry in self._entries.items() if entry.expires <= now}
        for key in dead:
            self._remove(key)
        return {key.peer for key, entry in dead.items() if entry.leaves is None}

    def leases(self, via: Hashable, peers: Collection[bytes] | None = None) -> list[Lease]:
        return [
            entry.lease
            for key, entry in self._entries.items()
            if entry.lease.via == via and (peers is None or key.peer in peers)
        ]

    def advertisers(self) -> list[Advertiser]:
        """One for each table, key and source, the longest known first."""
        return [entry.advertiser for entry in self._entries.values()]

    def heard_since(self, times: Mapping[bytes, float]) -> set[bytes]:
        """The advertisers, less those whom nothing was heard from after their time in `times`."""
        return {
            key.peer
            for key, entry in self._entries.items()
            if key.peer not in times or entry.heard > times[key.peer]
        }

    def sightings(self) -> list[Sighting]:
        tables: dict[bytes, list[Advertiser]] = {}
        for advertiser in self.advertisers():
            tables.setdefault(advertiser.advert.table, []).append(advertiser)
        return [_merge(advertisers) for advertisers in tables.values()]

    def _read(self, txt: bytes, port: int, source: str) -> tuple[_Key, adverts.Advert] | None:
        if len(txt) > adverts.TXT_LIMIT or (self.table or b"") not in txt:
            return None
        if (decoded := _decode(txt, port)) is None:
            return None
        peer, advert = decoded
        if self.table not in (None, advert.table):
            return None
        return _Key(advert.table, peer, source), advert

    def _make_room(self, source: str) -> bool:
        """A flood crowds out only its own source's adverts."""
        if self._by_source[source] >= MAX_PER_SOURCE:
            return False
        if len(self._entries) < MAX_ENTRIES:
            return True
        greediest, count = self._by_source.most_common(1)[0]
        if count <= self._by_source[source] + 1:
            return False
        self._remove(next(key for key in reversed(self._entries) if key.source == greediest))
        return True

    def _remove(self, key: _Key) -> None:
        del self._entries[key]
        self._by_source[key.source] -= 1
        if not self._by_source[key.source]:
            del self._by_source[key.source]


def _merge(advertisers: list[Advertiser]) -> Sighting:
    """A newcomer can add to a listing, but cannot retitle it, close it or take its numbers."""
    said = [advertiser.advert for advertiser in advertisers]
    first = next((advert for advert in said if advert.version == WIRE_VERSION), said[0])
    nameplates = dict.fromkeys(plate for advert in said for plate in advert.nameplates)
    merged = replace(
        first,
        open=any(advert.open for advert in said),
        nameplates=tuple(nameplates)[:MAX_NAMEPLATES],
    )
    return Sighting(merged, addresses_of(advertisers), tuple(advertisers))


def addresses_of(advertisers: list[Advertiser]) -> tuple[Address, ...]:
    """Where the adverts came from, then whatever else they name."""
    sources = [advertiser.addresses[0] for advertiser in advertisers]
    others = [address for advertiser in advertisers for address in advertiser.addresses[1:]]
    return _distinct(sources + others)


def _distinct(addresses: Iterable[Address | None]) -> tuple[Address, ...]:
    return tuple(dict.fromkeys(filter(None, addresses)))[:MAX_ADDRESSES]
