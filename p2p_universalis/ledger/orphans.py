"""Entries or votes that arrived before what they name. They wait in memory, within a bound."""

from collections import Counter, defaultdict
from typing import Generic, Protocol, TypeVar

from p2p_universalis.ledger.flaws import BadEntry, Flaw

MAX_WAITING_BYTES = 4 * 1024 * 1024
"""For each source."""


class _Waiting(Protocol):
    @property
    def id(self) -> bytes: ...

    @property
    def raw(self) -> bytes: ...


Signed = TypeVar("Signed", bound=_Waiting)


class Orphans(Generic[Signed]):
    def __init__(self) -> None:
        self._awaiting: defaultdict[bytes, dict[bytes, tuple[Signed, bytes]]] = defaultdict(dict)
        self._ids: set[bytes] = set()
        self._bytes: Counter[bytes] = Counter()

    def __contains__(self, id: bytes) -> bool:
        return id in self._ids

    def first(self) -> Signed | None:
        return next((s for waiting in self._awaiting.values() for s, _ in waiting.values()), None)

    def keep(self, signed: Signed, source: bytes, missing: bytes) -> None:
        if self._bytes[source] + len(signed.raw) > MAX_WAITING_BYTES:
            raise BadEntry(Flaw.ORPHAN)
        self._awaiting[missing][signed.id] = signed, source
        self._ids.add(signed.id)
        self._bytes[source] += len(signed.raw)

    def release(self, arrived: bytes) -> list[tuple[Signed, bytes]]:
        """Those that waited for this entry or node, each with its source."""
        released = list(self._awaiting.pop(arrived, {}).values())
        for signed, source in released:
            self._ids.remove(signed.id)
            self._bytes[source] -= len(signed.raw)
        return released

    def forget(self, source: bytes) -> None:
        for missing in list(self._awaiting):
            for signed, origin in self.release(missing):
                if origin != source:
                    self.keep(signed, origin, missing)
