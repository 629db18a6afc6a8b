"""Announces our table on one interface, and answers for it. The sections are RFC 6762's."""

import math
import random
from collections.abc import Callable, Iterable, Sequence

from p2p_universalis.clock import Clock, Timers
from p2p_universalis.network.addresses import IP
from p2p_universalis.network.allowance import Allowance, Rate
from p2p_universalis.network.discovery import records
from p2p_universalis.network.discovery.adverts import OwnAdvert
from p2p_universalis.network.discovery.directory import MAX_TTL, MIN_TTL
from p2p_universalis.network.discovery.records import MdnsQuery, MdnsResponse, OwnRecords, Record

# A TTL grows with the crowd, so that renewing all of them costs the same in a hall of any size,
# while at home a dead table is gone in seconds.
TTL_PER_ADVERTISER = 3
MULTICAST_GAP = 1.0  # 6
ONE_SHOT_TTL = 10  # 6.7
_UPDATES = Rate(10, 6.0)  # 8.4
_OURSELVES = ""


class MdnsResponder:
    def __init__(self, clock: Clock, send: Callable[[bytes], None]) -> None:
        self._clock = clock
        self._timers = Timers(clock)
        self._send = send
        self._advert: OwnAdvert | None = None
        self._ips: Sequence[IP] = ()
        self._owed: dict[str, set[Record]] = {}  # By who asked.
        self._sent_at = -math.inf
        self._sent_ttl = MIN_TTL
        self._crowd: dict[str, float] = {}  # When each instance was last heard.
        self._updates = Allowance(_UPDATES, _UPDATES)
        self._replies = Allowance(each=Rate(20, 0.25), together=Rate(100, 0.02))

    def advertise(self, advert: OwnAdvert, ips: Sequence[IP]) -> None:
        """Names made from a key cannot clash, so there is no probing (8.1)."""
        if (advert, ips) == (self._advert, self._ips):
            return
        if self._advert and self._advert.peer != advert.peer:
            self.withdraw()
        self._advert, self._ips = advert, ips
        wait = self._updates.wait(_OURSELVES, self._clock.time())
        self._timers.start("update", wait, self._update)

    def withdraw(self) -> None:
        if self._advert:
            own = self._records(ttl=0)
            for packet in own.response(own.announced):
                self._send(packet)
        self._advert = None
        self.stop()

    def stop(self) -> None:
        self._owed.clear()
        self._timers.cancel_all()

    def heard_query(self, query: MdnsQuery, source: str) -> None:
        """QU questions too are answered by multicast, as the first release hears nothing else."""
        if self._advert is None:
            return
        own = self._records(self._sent_ttl)
        asked = {record for question in query.questions for record in own.answering(question)}
        known = {record for record in query.known if record.ttl >= self._sent_ttl / 2}  # 7.1
        if not query.questions and source in self._owed:  # 7.2
            self._owed[source] -= known
        elif owed := asked - known:
            if query.continued:
                delay = random.uniform(0.4, 0.5)
            elif len(query.questions) == 1 and all(record.unique for record in owed):
                delay = 0
            else:
                delay = random.uniform(0.02, 0.12)
            self._owe(owed, source, delay)

    def heard_response(self, response: MdnsResponse) -> None:
        for service in response.services():
            self._crowd.pop(service.instance, None)
            if service.ttl:
                self._crowd[service.instance] = self._clock.time()
            elif self._advert and service.txt == self._advert.txt:
                self._announce()  # A goodbye in our name, but we are still here (6.6).
        while len(self._crowd) > MAX_TTL // TTL_PER_ADVERTISER:
            del self._crowd[next(iter(self._crowd))]
        # Only this record is left to others (7.4), or a copy of our advert could silence us.
        if (service_type := records.service_type(0)) in response.records:
            for owed in self._owed.values():
                owed.discard(service_type)

    def reply(self, query: MdnsQuery, source: str) -> bytes | None:
        """The unicast answer to a one-shot query (6.7)."""
        now = self._clock.time()
        if self._advert is None or self._replies.wait(source, now):
            return None
        own = self._records(min(self._ttl(), ONE_SHOT_TTL))
        asked = {record for question in query.questions for record in own.answering(question)}
        if not asked:
            return None
        self._replies.spend(source, now)
        return own.response(asked, to=query)[0]

    def _update(self) -> None:
        """Twice, a second apart (8.3)."""
        self._updates.spend(_OURSELVES, self._clock.time())
        self._announce()
        self._timers.restart("repeat", self._rest() + MULTICAST_GAP, self._announce)

    def _announce(self) -> None:
        self._owe(self._records(self._sent_ttl).announced, _OURSELVES, 0)

    def _owe(self, owed: Iterable[Record], source: str, delay: float) -> None:
        self._owed.setdefault(source, set()).update(owed)
        self._timers.start("answer", max(delay, self._rest()), self._answer)

    def _rest(self) -> float:
        return max(0, self._sent_at + MULTICAST_GAP - self._clock.time())

    def _answer(self) -> None:
        owed = set().union(*self._owed.values())
        self._owed.clear()
        own = self._records(ttl := self._ttl())
        for packet in own.response(owed):
            self._sent_at = self._clock.time()
            self._send(packet)
        if not owed.isdisjoint(own.announced):
            self._sent_ttl = ttl

    def _ttl(self) -> int:
        lately = self._clock.time() - MAX_TTL
        return max(MIN_TTL, TTL_PER_ADVERTISER * sum(at > lately for at in self._crowd.values()))

    def _records(self, ttl: int) -> OwnRecords:
        assert self._advert
        table, peer, txt, port = self._advert
        return OwnRecords(records.names(table, peer), txt, port, self._ips, ttl)
