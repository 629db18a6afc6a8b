"""One player's replica. It does no I/O of its own beyond the store that it is given."""

from collections.abc import Callable, Iterable
from typing import assert_never

from p2p_universalis.clock import Clock
from p2p_universalis.replica import limits, wire
from p2p_universalis.replica.catchup import CatchUp
from p2p_universalis.replica.gossip import Gossip
from p2p_universalis.replica.host import Host
from p2p_universalis.replica.links import Credit, Link, SyncLinks
from p2p_universalis.replica.notebook import Notebook
from p2p_universalis.replica.worker import Worker
from p2p_universalis.storage.store import Store, StoredEntry


def _cost(frame: wire.Frame | None, size: int) -> int:
    """Roughly the work that a frame makes for us, in credit."""
    match frame:
        case wire.SyncHello():
            return 64 + 8 * size // limits.CREDIT_BYTES
        case wire.Summaries():
            return 10 + 8 * size // limits.CREDIT_BYTES
        case wire.Mention():
            return 1 + 8 * size // limits.CREDIT_BYTES
    return 1 + size // limits.CREDIT_BYTES


class Replica:
    def __init__(
        self,
        store: Store,
        host: Host,
        clock: Clock,
        random: Callable[[int], bytes],
        worker: Worker,
    ) -> None:
        self._tag = random(wire.TAG_BYTES)
        self._links = SyncLinks(store, host, clock, worker)
        self._catch_up = CatchUp(self._links)
        self._links.on_drop = self._catch_up.advance
        self._gossip = Gossip(self._links, self._catch_up.intake, self._tag)
        self.notebook = Notebook(self._links, random)

    @property
    def progress(self) -> tuple[int, int] | None:
        """Entries fetched and expected, roughly, while catching up."""
        return self._catch_up.progress

    @property
    def idle(self) -> bool:
        """Whether everything begun has finished, so that closing now would cut nothing short."""
        links = self._links
        busy = any(link.fetching or link.deliveries or link.news for link in links.all())
        return links.closed or not (busy or links.jobs or not self.notebook.settled)

    def synced(self, peer: bytes) -> bool:
        """Whether we have fetched every entry that `peer` has mentioned."""
        link = self._links.by_peer.get(peer)
        return bool(link and link.tag and not link.fetching)

    def add(self, records: Iterable[StoredEntry]) -> None:
        """Spread entries that have just been stored, wherever they came from."""
        if links := self._links.all():
            batch = list(records)
            for link in links:
                link.credit.left += limits.CREDIT_PER_ENTRY * len(batch)
                link.repeats.clear()
            self._links.guard(None, lambda: self._gossip.spread(batch))

    def hold(self, seconds: float) -> None:
        """Pause catching up, to leave the event loop to the player."""
        self._catch_up.intake.hold(seconds)

    def linked(self, peer: bytes) -> None:
        self.unlinked(peer)
        if not self._links.closed:
            credit = Credit(limits.CREDIT, limits.CREDIT_PER_SECOND, self._links.clock)
            link = self._links.by_peer[peer] = Link(peer, credit)
            self._links.worker.start()
            self._links.guard(link, lambda: self._greet(link, first=True))

    def unlinked(self, peer: bytes) -> None:
        if link := self._links.by_peer.get(peer):
            self._links.drop(link)

    def received(self, peer: bytes, frame: bytes) -> None:
        if link := self._links.by_peer.get(peer):
            self._links.guard(link, lambda: self._receive(link, frame))

    def close(self) -> None:
        """Stop the worker and all timers. Call this before closing the store."""
        if not self._links.closed:
            self._links.close()
            self.notebook.save_draft()

    def _greet(self, link: Link, *, first: bool) -> None:
        self._links.send(link, wire.SyncHello(first, self._tag, self._links.store.summaries()))

    def _receive(self, link: Link, data: bytes) -> None:
        frame = wire.decode(data)
        if isinstance(frame, wire.ChangePage) and self._catch_up.paged(link, frame):
            return  # we asked for it, so it is free
        link.credit.spend(_cost(frame, len(data)))
        match frame:
            case wire.Push():
                self._catch_up.pushed(link, frame)
            case wire.Mention():
                self._catch_up.offered(link, frame)
            case wire.SyncHello():
                self._hello(link, frame)
            case wire.Summaries():
                self._catch_up.compare(link, frame.summaries)
            case wire.Pull():
                self._catch_up.pulled(link, frame)
            case wire.Seen() | wire.Notes():
                self.notebook.received(link, frame)
            case wire.ChangePage() | None:
                pass
            case _:
                assert_never(frame)

    def _hello(self, link: Link, hello: wire.SyncHello) -> None:
        if hello.first:
            # Our own may have come before the peer was listening.
            self._greet(link, first=False)
            self._catch_up.restart(link)
        elif link.tag:
            return
        link.tag = hello.tag
        self._catch_up.compare(link, hello.summaries)
        self.notebook.greet(link)
