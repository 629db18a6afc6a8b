"""Inbound connections that have proved nothing yet."""

from collections import Counter

from p2p_universalis.network.links.wire import Wire

MAX_WAITING = 64


class Unproven:
    """When full it turns out an idler, never the newcomer, so a flood locks nobody out."""

    def __init__(self) -> None:
        self._waiting: set[Wire] = set()

    def __len__(self) -> int:
        return len(self._waiting)

    def enter(self, wire: Wire) -> None:
        if len(self._waiting) >= MAX_WAITING:
            crowd = Counter(other.remote for other in self._waiting)
            idler = min(self._waiting, key=lambda w: (-crowd[w.remote], w.progress, w.born))
            self._waiting.remove(idler)
            idler.abort()
        self._waiting.add(wire)

    def leave(self, wire: Wire) -> None:
        self._waiting.discard(wire)

    def clear(self) -> None:
        while self._waiting:
            self._waiting.pop().abort()
