"""What a replica knows of each link, and the services that all its parts share."""

from collections import Counter, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from p2p_universalis.clock import Clock, Timers
from p2p_universalis.replica import limits, wire
from p2p_universalis.replica.host import Host, Misconduct, PeerFlaw
from p2p_universalis.replica.jobs import Job
from p2p_universalis.replica.worker import Done, Worker
from p2p_universalis.storage.failures import StoreDamaged
from p2p_universalis.storage.store import ChapterSummary, Store

RETRY_SECONDS = 1.0


@dataclass
class PendingPull:
    """One of our pulls, from when we decide on it until its page is judged."""

    chapter: int
    start: int
    promised: int  # how many entries the peer said that it has there
    next: int | None = None  # known once the page is here


@dataclass
class Delivery:
    """A push or a page on its way to the host."""

    chapter: int
    size: int
    reached: list[bytes] | None  # None for a page, which is never relayed by a push
    serial: int | None = None
    raws: dict[bytes, bytes | None] | None = None  # `Signers` still to judge, once unpacked


class EntrySource(NamedTuple):
    link: "Link"
    chapter: int
    reached: list[bytes] | None


class Credit:
    """How much work a peer may still make for us. It grows back with time."""

    def __init__(self, most: int, per_second: int, clock: Clock) -> None:
        self.left: float = most
        self._most, self._per_second, self._clock = most, per_second, clock
        self._earned_until = clock.time()

    def spend(self, cost: int) -> None:
        now = self._clock.time()
        earned, self._earned_until = (now - self._earned_until) * self._per_second, now
        self.left = min(self.left + earned, self._most) - cost
        if self.left < 0:
            raise Misconduct(PeerFlaw.FLOOD)


@dataclass(eq=False)
class Link:
    peer: bytes
    credit: Credit
    live: bool = True
    tag: bytes | None = None  # known once it has said hello
    # What it has yet to hear of: ids by chapter, or None for too many to list.
    news: dict[int, list[bytes] | None] = field(default_factory=dict)
    # Chapters to pull, with its summary where that tells whether we still need to.
    wanted: dict[int, ChapterSummary | None] = field(default_factory=dict)
    goal: int = 0  # roughly how many entries we will hold when we have all of its
    requests: dict[int, PendingPull] = field(default_factory=dict)
    deliveries: deque[Delivery] = field(default_factory=deque)
    orphans: dict[bytes, EntrySource] = field(default_factory=dict)
    orphan_rounds: int = 0
    refetched: set[int] = field(default_factory=set)  # chapters, for their orphans' sake
    pulls: deque[wire.Pull] = field(default_factory=deque)  # of its, yet to be answered
    repeats: Counter[tuple[str, int]] = field(default_factory=Counter)
    disputes: int = 0
    notes: bytearray = field(default_factory=bytearray)  # a signed message, so far

    @property
    def fetching(self) -> bool:
        return bool(self.wanted or self.requests)

    def want(self, chapter: int, summary: ChapterSummary | None = None) -> None:
        self.wanted[chapter] = summary
        if len(self.wanted) > limits.WANTED_CHAPTERS:
            raise Misconduct(PeerFlaw.FLOOD)


class SyncLinks:
    """The live links, with timers and jobs that fall silent once the replica is closed."""

    def __init__(self, store: Store, host: Host, clock: Clock, worker: Worker) -> None:
        self.store = store
        self.host = host
        self.clock = clock
        self.worker = worker
        self.by_peer: dict[bytes, Link] = {}
        self.closed = False
        self.jobs = 0
        self.on_drop: Callable[[], object] = lambda: None
        self._timers = Timers(clock)

    def all(self) -> list[Link]:
        return list(self.by_peer.values())

    def send(self, link: Link, frame: wire.Frame) -> None:
        if link.live:
            self.host.send(link.peer, wire.encode(frame))

    def drop(self, link: Link, flaw: PeerFlaw | None = None) -> None:
        """Forget all that came by `link` unjudged. That is the whole repair."""
        if link.live:
            link.live = False
            del self.by_peer[link.peer]
            if flaw:
                self.host.misbehaved(link.peer, flaw)
            self.guard(None, self.on_drop)

    def guard(self, link: Link | None, work: Callable[[], object]) -> None:
        """Do `work` if it still matters, and put any misconduct down to `link`."""
        if self.closed or (link and not link.live):
            return
        try:
            work()
        except Misconduct as misconduct:
            assert link
            self.drop(link, misconduct.flaw)
        except StoreDamaged:
            if not self.closed:
                self.close()
                self.host.store_damaged()

    def later(
        self, name: Hashable, delay: float, work: Callable[[], object], link: Link | None = None
    ) -> None:
        """Do `work` after `delay`, unless a timer called `name` is already running."""
        if not self.closed:
            self._timers.start(name, delay, lambda: self.guard(link, work))

    def waiting(self, name: Hashable) -> bool:
        return name in self._timers

    def run(self, job: Job, done: Done, link: Link | None = None, *, urgent: bool = False) -> None:
        def answered(answer: object) -> None:
            self.jobs -= 1
            self.guard(link, lambda: done(answer))

        if not self.closed:
            self.jobs += 1
            self.worker.submit(job, answered, urgent=urgent)

    def close(self) -> None:
        self.closed = True
        self.jobs = 0
        for link in self.by_peer.values():
            link.live = False
        self.by_peer.clear()
        self._timers.cancel_all()
        self.worker.close()
