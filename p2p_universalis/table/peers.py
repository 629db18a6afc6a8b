"""The other players' programs: who is linked or typing, and what passes to and from the replica."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated, Protocol

import msgspec

from p2p_universalis.clock import Clock, Timer
from p2p_universalis.ledger.entries import Digest, Signed
from p2p_universalis.replica.host import PeerFlaw, Verdict
from p2p_universalis.replica.replica import Replica
from p2p_universalis.replica.worker import Worker
from p2p_universalis.storage.store import Store
from p2p_universalis.table.stored_ledger import readable

REPLICA, PRESENCE = b"\x00", b"\x01"
TYPING_SECONDS = 4.0
MAX_OWN_ENTRIES = 2000
"""A peer's own entries in one chapter, however often it links anew. Honest play makes about 100."""
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 600.0


class Presence(msgspec.Struct, frozen=True):
    typing: bool = False
    linked: Annotated[tuple[Digest, ...], msgspec.Meta(max_length=128)] = ()


class Transport(Protocol):
    """The mesh, or the simulator's network."""

    def send(self, peer: bytes, frame: bytes, /) -> None: ...

    def drop(self, peer: bytes, seconds: float, /) -> None: ...

    def review(self) -> None: ...


class PeersHost(Protocol):
    """The table's side."""

    @property
    def last_chapter(self) -> int: ...

    def admits(self, peer: bytes) -> bool: ...

    def is_seated(self, peer: bytes) -> bool: ...

    def precheck(self, raws: Sequence[bytes]) -> None: ...

    def take(self, offered: Sequence[Signed | None], source: bytes) -> list[Verdict]: ...

    def blame(self, peer: bytes, fault: PeerFlaw) -> None: ...

    def damaged(self) -> None: ...

    def report_change(self) -> None: ...


class Peers:
    def __init__(
        self,
        host: PeersHost,
        store: Store,
        clock: Clock,
        random: Callable[[int], bytes],
        worker: Worker,
    ) -> None:
        self.links: Transport | None = None
        self._host = host
        self._clock = clock
        self._present: dict[bytes, Presence] = {}
        self._own_entries: dict[bytes, Counter[int]] = {}
        self._faults: Counter[bytes] = Counter()
        self._typing: Timer | None = None
        self.replica = Replica(store, self, clock, random, worker)

    @property
    def direct(self) -> set[bytes]:
        return set(self._present)

    @property
    def reachable(self) -> set[bytes]:
        """Those linked to us, or to a player who is."""
        relays = (p for peer, p in self._present.items() if self._host.is_seated(peer))
        return self.direct.union(*(presence.linked for presence in relays))

    @property
    def typing(self) -> set[bytes]:
        return {peer for peer, presence in self._present.items() if presence.typing}

    def set_typing(self, typing: bool) -> None:
        was, self._typing = self._typing, None
        if was:
            was.cancel()
        if typing:
            self._typing = self._clock.call_later(TYPING_SECONDS, lambda: self.set_typing(False))
        if typing != bool(was):
            self._announce()

    def close(self) -> None:
        if self._typing:
            self._typing.cancel()
        self._present.clear()
        self.replica.close()

    # From the links

    def linked(self, peer: bytes) -> None:
        self._present[peer] = Presence()
        self.replica.linked(peer)
        self._announce()
        self._host.report_change()

    def unlinked(self, peer: bytes) -> None:
        if self._present.pop(peer, None) is not None:
            self.replica.unlinked(peer)
            self._announce()
            self._host.report_change()

    def received(self, peer: bytes, frame: bytes) -> None:
        if peer not in self._present or not self._host.admits(peer):
            return
        channel, body = frame[:1], frame[1:]
        if channel == REPLICA:
            self.replica.received(peer, body)
        elif channel == PRESENCE:
            self._heard(peer, body)
        # Other channels belong to later versions.

    def _heard(self, peer: bytes, body: bytes) -> None:
        try:
            presence = msgspec.json.decode(body, type=Presence)
        except (ValueError, RecursionError):
            self.fault(peer, PeerFlaw.MALFORMED)
            return
        if presence != self._present[peer]:
            self._present[peer] = presence
            self._host.report_change()

    def _announce(self) -> None:
        presence = Presence(self._typing is not None, tuple(sorted(self._present)))
        for peer in list(self._present):
            self._send(peer, PRESENCE + msgspec.json.encode(presence))

    def _send(self, peer: bytes, frame: bytes) -> None:
        # Asked for each frame, so that a removed seat gets nothing while its link is closing.
        if self.links and self._host.admits(peer):
            self.links.send(peer, frame)

    # From the replica

    def send(self, peer: bytes, frame: bytes) -> None:
        self._send(peer, REPLICA + frame)

    def precheck(self, raws: Sequence[bytes]) -> None:
        self._host.precheck(raws)

    def judge(self, peer: bytes, chapter: int, raws: Sequence[bytes]) -> Sequence[Verdict]:
        offered = [s if (s := readable(raw)) and s.chapter == chapter else None for raw in raws]
        # All that lies beyond the story counts as one chapter, or a padded line would never count.
        counted = min(chapter, self._host.last_chapter + 1)
        own = self._own_entries.setdefault(peer, Counter())
        if own[counted] > MAX_OWN_ENTRIES:
            return [Verdict.BAD] * len(raws)
        own[counted] += sum(1 for signed in offered if signed and signed.entry.author == peer)
        return self._host.take(offered, peer)

    def fault(self, peer: bytes, fault: PeerFlaw) -> None:
        if max(self._own_entries.get(peer, {}).values(), default=0) > MAX_OWN_ENTRIES:
            fault = PeerFlaw.FLOOD
            del self._own_entries[peer]  # Only a pause buys a fresh allowance.
        pause = min(FIRST_PAUSE * 2 ** min(self._faults[peer], 16), LONGEST_PAUSE)
        self._faults[peer] += 1
        self._host.blame(peer, fault)
        if self.links:
            self.links.drop(peer, pause)

    def may_write(self, peer: bytes) -> bool:
        return self._host.is_seated(peer)

    def notebook_changed(self) -> None:
        self._host.report_change()

    def progressed(self) -> None:
        self._host.report_change()

    def store_damaged(self, error: Exception) -> None:
        self._host.damaged()
