"""Our part in mDNS on one interface, in one IP version. No I/O of its own."""

from collections.abc import Callable

from p2p_universalis.clock import Clock
from p2p_universalis.network.discovery import records
from p2p_universalis.network.discovery.directory import Directory, Lease
from p2p_universalis.network.discovery.querier import MdnsQuerier
from p2p_universalis.network.discovery.records import MdnsQuery, MdnsResponse
from p2p_universalis.network.discovery.responder import MdnsResponder


class Participant:
    def __init__(
        self,
        clock: Clock,
        send: Callable[[bytes], None],
        directory: Directory,
        changed: Callable[[], None],
    ) -> None:
        self.responder = MdnsResponder(clock, send)
        self.querier = MdnsQuerier(clock, send, directory, via=self)
        self._clock = clock
        self._directory = directory
        self._changed = changed

    def heard(self, data: bytes, source: str) -> None:
        """Take a packet that was multicast from the mDNS port."""
        packet = records.read(data)
        if isinstance(packet, MdnsQuery):
            self.responder.heard_query(packet, source)
            self.querier.heard_query(packet)
        elif packet:
            self.responder.heard_response(packet)
            self._note(packet, source, doubted=False)

    def one_shot_query(self) -> bytes:
        return records.one_shot_query(self.querier.name)

    def reply(self, data: bytes, source: str) -> bytes | None:
        """Answer somebody's one-shot query."""
        packet = records.read(data)
        return self.responder.reply(packet, source) if isinstance(packet, MdnsQuery) else None

    def heard_reply(self, data: bytes, source: str) -> None:
        """Take an answer to our one-shot query. Its TTL is a stopgap, not the true one."""
        if isinstance(packet := records.read(data), MdnsResponse):
            self._note(packet, source, doubted=True)

    def stop(self) -> None:
        """The interface has gone, and so perhaps have all who were heard on it."""
        self.responder.stop()
        self.querier.stop()
        for lease in self._directory.leases(self):
            lease.doubt(self._clock.time())

    def _note(self, response: MdnsResponse, source: str, doubted: bool) -> None:
        now = self._clock.time()
        for instance, txt, port, hosts, ttl in response.services():
            lease = Lease(now, ttl, instance, self, doubted)
            if not ttl:
                self._directory.farewell(txt, port, source, now)
            elif self._directory.note(txt, port, hosts, source, lease):
                self._changed()
