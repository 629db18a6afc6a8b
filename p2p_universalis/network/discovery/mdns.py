"""Our end of mDNS: asks who is there, notes the answers, and answers for our own table."""

import asyncio
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.discovery.directory import LIFETIME, Directory
from p2p_universalis.network.discovery.multicast import Multicast, load_codec
from p2p_universalis.network.interfaces import LocalAddress

ASK_EVERY = 1.9
ANSWER_EVERY = 1.8  # However many lobbies are asking.
URGENT_EVERY = 0.25  # For a lobby that has just opened.


@dataclass(frozen=True)
class OwnAdvert:
    table: bytes
    peer: bytes
    txt: bytes
    port: int


class Mdns:
    """With `table`, it asks about and listens to that table alone."""

    def __init__(self, table: bytes | None, changed: Callable[[], None]) -> None:
        self.directory = Directory(table)
        self.multicast = Multicast(self._heard)
        self._table = table
        self._changed = changed
        self._beacon: OwnAdvert | None = None
        self._asked = self._announced = -math.inf
        self._answer: asyncio.TimerHandle | None = None
        self._repeat: asyncio.TimerHandle | None = None
        self._loaded = False

    @property
    def status(self) -> Discovery:
        return self.multicast.status

    async def tick(self, locals_: Sequence[LocalAddress], curious: bool) -> None:
        """Call about once a second. Questions are asked only while `curious`."""
        if not self._loaded:
            await load_codec()
            self._loaded = True
        before = self.status
        now = asyncio.get_running_loop().time
        if await self.multicast.follow(locals_):
            self._announce_afresh()
            self.ask(urgent=True)
        elif curious and now() - self._asked >= ASK_EVERY:
            self.ask(urgent=False)
        if self.directory.expire(now()) or self.status != before:
            self._changed()

    def ask(self, urgent: bool) -> None:
        if self._loaded:
            from p2p_universalis.network.discovery import records

            if not urgent:  # An urgent question is soon repeated, in case it was lost.
                self._asked = asyncio.get_running_loop().time()
            self.multicast.send(records.query(self._table, urgent))

    def advertise(self, beacon: OwnAdvert) -> None:
        if beacon != self._beacon:
            self._beacon = beacon
            if self._loaded:
                self._announce_afresh()

    def close(self) -> None:
        if self._loaded:
            self._announce(ttl=0)
        if self._repeat:
            self._repeat.cancel()
        self._beacon = None
        self.multicast.close()

    def _heard(self, data: bytes, source: str) -> None:
        from p2p_universalis.network.discovery import records

        if not 12 < len(data) <= records.MAX_PACKET:
            return
        if not data[2] & 0x80:
            if self._beacon:
                self._questioned(self._beacon, records.questions(data))
        # Most of what a network multicasts is not for us, and is not worth parsing.
        elif b"\x0c_universalis" in data and (self._table or b"") in data:
            now = asyncio.get_running_loop().time()
            for txt, port, hosts, alive in records.services(data):
                if not alive:
                    self.directory.farewell(txt, port, source, now)
                    if self._beacon and txt == self._beacon.txt:  # Forged: we are still here.
                        self._announce_after(URGENT_EVERY)
                elif self.directory.note(txt, port, hosts, source, now):
                    self._changed()

    def _questioned(self, beacon: OwnAdvert, questions: dict[str, bool]) -> None:
        from p2p_universalis.network.discovery import records

        own = records.names(beacon.table, beacon.peer)
        for name in questions.keys() & {records.SERVICE, *own}:
            urgent = questions[name] or name in (own.instance, own.server)
            self._announce_after(URGENT_EVERY if urgent else ANSWER_EVERY)

    def _announce_afresh(self) -> None:
        self._announce_after(URGENT_EVERY)
        if self._repeat:
            self._repeat.cancel()
        self._repeat = asyncio.get_running_loop().call_later(1, self._announce_after, URGENT_EVERY)

    def _announce_after(self, gap: float) -> None:
        """Announce as soon as `gap` seconds have passed since the last time."""
        loop = asyncio.get_running_loop()
        when = max(loop.time(), self._announced + gap)
        if self._beacon is None or (self._answer and self._answer.when() <= when):
            return
        if self._answer:
            self._answer.cancel()
        self._answer = loop.call_at(when, self._announce, LIFETIME)

    def _announce(self, ttl: int) -> None:
        from p2p_universalis.network.discovery import records

        if self._answer:
            self._answer.cancel()
            self._answer = None
        if beacon := self._beacon:
            own = records.names(beacon.table, beacon.peer)
            for channel in self.multicast:
                self._announced = asyncio.get_running_loop().time()
                for packet in records.announcement(own, beacon.txt, beacon.port, channel.ips, ttl):
                    channel.send(packet)
