"""Rate limits on strangers: each machine has an allowance, and all of them share another."""

import math
from dataclasses import dataclass
from typing import NamedTuple

MAX_SOURCES = 256


class Rate(NamedTuple):
    burst: int
    every: float  # Seconds to earn one more.


@dataclass
class _Bucket:
    rate: Rate
    full_at: float = -math.inf

    def wait(self, now: float) -> float:
        return max(0.0, self.full_at - (self.rate.burst - 1) * self.rate.every - now)

    def spend(self, now: float) -> None:
        self.full_at = max(self.full_at, now) + self.rate.every


class Allowance:
    def __init__(self, each: Rate, together: Rate) -> None:
        self._each = each
        self._together = _Bucket(together)
        self._sources: dict[str, _Bucket] = {}

    def wait(self, source: str, now: float) -> int:
        """Whole seconds until `source` may try again; 0 if it may now."""
        own = self._sources.get(source)
        return math.ceil(max(self._together.wait(now), own.wait(now) if own else 0))

    def spend(self, source: str, now: float) -> None:
        own = self._sources.pop(source, None) or _Bucket(self._each)
        own.spend(now)
        self._together.spend(now)
        self._sources[source] = own
        if len(self._sources) > MAX_SOURCES:
            del self._sources[next(iter(self._sources))]
