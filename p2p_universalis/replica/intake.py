"""Takes pushes and pages to the host for judging, a slice at a time and each link in turn."""

import math
from collections import deque
from collections.abc import Callable
from itertools import islice

from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.replica import limits
from p2p_universalis.replica.changes import read_message, screen_entry_changes
from p2p_universalis.replica.host import Misconduct, PeerFlaw, Signers, Verdict
from p2p_universalis.replica.jobs import Failed, Unpack
from p2p_universalis.replica.links import RETRY_SECONDS, Delivery, EntrySource, Link, SyncLinks
from p2p_universalis.storage.failures import StoreFull

# Entries judged in one go, and stored in one transaction.
SLICE = 128
BRISK_SLICE = 16  # while the player is typing: about 4 ms, too short to delay a keystroke
BRISK_SECONDS = 10.0
_SMALL_PUSH_BYTES = 16 * limits.KIB


class Intake:
    def __init__(self, links: SyncLinks, judged: Callable[[Link, Delivery, int], None]) -> None:
        """`judged` hears how many new entries each slice brought."""
        self._links = links
        self._judged = judged
        self._origins: dict[bytes, EntrySource] = {}  # of the slice last shown to the host
        self._turns: deque[Link] = deque()
        self._disk_full = False
        self._held_until = -math.inf

    def hold(self, seconds: float) -> None:
        """Judge no pages for a moment."""
        self._held_until = self._links.clock.time() + seconds

    def has_room(self, link: Link, size: int) -> bool:
        return (
            len(link.deliveries) < limits.BACKLOG_PUSHES
            and size + sum(delivery.size for delivery in link.deliveries) <= limits.BACKLOG_BYTES
        )

    def accept(self, link: Link, delivery: Delivery, message: bytes) -> None:
        def unpacked(answer: Signers | Failed) -> None:
            if isinstance(answer, Failed):
                raise Misconduct(answer.flaw)
            delivery.raws = dict(answer)
            self._line_up(link)
            if not self._links.waiting("judge"):
                self._step()

        link.deliveries.append(delivery)
        if delivery.serial is None and len(message) <= _SMALL_PUSH_BYTES:
            # An entry's change has one spelling, so a live move need not wait for the worker.
            changes = read_message(message, limits.PAGE_ENTRIES)[1]
            unpacked(dict.fromkeys(screen_entry_changes(changes).values()))
        else:
            self._links.run(Unpack(message), unpacked, link, urgent=delivery.serial is None)

    def claim(self, id: bytes) -> EntrySource | None:
        """Where a newly stored entry came from, or None if not from a peer."""
        origin = self._origins.pop(id, None)
        for link in self._links.by_peer.values():
            if link.orphans and (orphan := link.orphans.pop(id, None)):
                link.orphan_rounds = 0
                origin = origin or orphan
        return origin

    def unfinished(self) -> set[int]:
        """The chapters of which a page is being judged right now."""
        if self._disk_full:
            return set()
        firsts = (link.deliveries[0] for link in self._turns if link.live)
        return {first.chapter for first in firsts if first.serial is not None}

    def _line_up(self, link: Link) -> None:
        if link.deliveries and link.deliveries[0].raws is not None and link not in self._turns:
            self._turns.append(link)

    def _step(self) -> None:
        if not self._turns:
            return
        wait = self._held_until - self._links.clock.time()
        if (
            wait > 0
            and self._turns[0].deliveries
            and self._turns[0].deliveries[0].serial is not None
        ):
            self._links.later("judge", wait, self._step)
            return
        link = self._turns.popleft()
        self._disk_full = False
        try:
            self._links.guard(link, lambda: self._judge(link))
        except StoreFull:
            self._disk_full = True
        finally:
            if link.live:
                self._line_up(link)
            if self._turns:
                self._links.later("judge", RETRY_SECONDS if self._disk_full else 0, self._step)

    def _judge(self, link: Link) -> None:
        delivery, store = link.deliveries[0], self._links.store
        assert delivery.raws is not None
        typing = self._links.clock.time() < self._held_until + BRISK_SECONDS
        taken = {
            entry_id(raw): raw for raw in islice(delivery.raws, BRISK_SLICE if typing else SLICE)
        }
        fresh = {id: taken[id] for id in store.lacking(taken)}
        accepted = self._ask_host(link, delivery, fresh) if fresh else 0
        for raw in taken.values():
            del delivery.raws[raw]
        if not delivery.raws:
            link.deliveries.popleft()
        if link.live:
            self._judged(link, delivery, accepted)

    def _ask_host(self, link: Link, delivery: Delivery, fresh: dict[bytes, bytes]) -> int:
        origin = EntrySource(link, delivery.chapter, delivery.reached)
        self._origins = dict.fromkeys(fresh, origin)
        assert delivery.raws
        raws = {raw: delivery.raws[raw] for raw in fresh.values()}
        verdicts = self._links.host.judge(link.peer, delivery.chapter, raws)
        if Verdict.TOO_NEW in verdicts:
            # Nobody's fault, but all that follows from it would be orphans. The link stays, idle.
            self._links.drop(link)
        if not link.live:
            return 0
        if Verdict.BAD in verdicts:
            raise Misconduct(PeerFlaw.BAD_ENTRY)
        for id, verdict in zip(fresh, verdicts, strict=True):
            # A later entry of the same slice may have let it in already.
            if verdict is Verdict.WAITING and not self._links.store.has(id):
                link.orphans[id] = origin
        if len(link.orphans) > limits.ORPHANS:
            raise Misconduct(PeerFlaw.ORPHANS)
        return verdicts.count(Verdict.ACCEPTED)
