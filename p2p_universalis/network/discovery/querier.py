"""Asks on one interface who is there, as seldom as will do. The sections are RFC 6762's."""

import math
import random
from collections.abc import Callable, Collection, Hashable

from p2p_universalis.clock import Clock, Timers
from p2p_universalis.network.discovery import records
from p2p_universalis.network.discovery.directory import Directory, Lease
from p2p_universalis.network.discovery.records import MdnsQuery

FIRST_INTERVAL, LAST_INTERVAL = 1.0, 3600.0  # 5.2
_RENEW_AT = (0.80, 0.85, 0.90, 0.95)  # 5.2
_LOOK_EVERY = 0.25


class MdnsQuerier:
    def __init__(
        self, clock: Clock, send: Callable[[bytes], None], directory: Directory, via: Hashable
    ) -> None:
        self._clock = clock
        self._timers = Timers(clock)
        self._send = send
        self._directory = directory
        self._via = via
        table = directory.table
        self.name = records.SERVICE if table is None else records.subtype(table)
        self._sought: Collection[bytes] | None = ()
        self._asked_at = -math.inf  # By us, or by anyone who asked just as we would have.
        self._step_at = -math.inf  # The same, of the queries that come ever further apart.
        self._interval = 0.0
        self._jitter = random.uniform(0, 0.02)

    def seek(self, peers: Collection[bytes] | None) -> None:
        """Keep track of these peers, or with None of everybody."""
        self._sought = peers
        if peers is not None and not peers:
            self.stop()

    def restart(self) -> None:
        """Something has changed, so ask soon, and then often again."""
        if self._sought is None or self._sought:
            self._interval = 0
            self._timers.restart("look", random.uniform(0.02, 0.12), self._look)

    def stop(self) -> None:
        self._timers.cancel_all()

    def heard_query(self, query: MdnsQuery) -> None:
        if query.continued or not query.browses(self.name):
            return
        now, theirs = self._clock.time(), query.known_instances(self.name)
        if theirs <= self._known(now).keys():  # It stands for a query of ours (7.3).
            self._asked_at = now
            if self._interval and now >= self._step_at + self._interval / 2:
                self._step(now)
        for lease in self._leases():
            if lease.instance not in theirs:  # It must answer now, if it lives (10.5).
                lease.doubt(now)

    def _look(self) -> None:
        now = self._clock.time()
        step_is_due = now >= self._step_at + self._interval
        if step_is_due or any(self._is_running_out(lease, now) for lease in self._leases()):
            for packet in records.query(self.name, self._known(now)):
                self._send(packet)
            self._asked_at = now
            if step_is_due:
                self._step(now)
        self._timers.start("look", _LOOK_EVERY, self._look)

    def _step(self, now: float) -> None:
        doubled = 2 * max(self._interval, now - self._step_at)
        self._interval = min(doubled, LAST_INTERVAL) if self._interval else FIRST_INTERVAL
        self._step_at = now

    def _leases(self) -> list[Lease]:
        return self._directory.leases(self._via, self._sought)

    def _is_running_out(self, lease: Lease, now: float) -> bool:
        moments = [lease.since + lease.ttl * (share + self._jitter) for share in _RENEW_AT]
        # Once more in the grace period, since Wi-Fi loses much multicast.
        return any(self._asked_at < moment <= now for moment in (*moments, lease.ends + 1))

    def _known(self, now: float) -> dict[str, int]:
        """The instances that need not answer (7.1). A copy cannot vouch for its original."""
        leases = self._directory.leases(self._via)
        stale = {lease.instance for lease in leases if not lease.is_fresh(now)}
        return {
            one.instance: math.ceil(one.ends - now) for one in leases if one.instance not in stale
        }
