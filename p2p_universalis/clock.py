"""Time, passed in so that the simulator can supply its own. An asyncio loop fits as it is.

A clock only paces work such as batching and retrying. It never decides anything in a game.
"""

from collections.abc import Callable, Hashable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def time(self) -> float:
        """Seconds since an arbitrary moment; never goes back."""

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer: ...


class Timers:
    """At most one timer for each name, all of which can be stopped at once."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._running: dict[Hashable, Timer] = {}

    def __contains__(self, name: Hashable) -> bool:
        return name in self._running

    def start(self, name: Hashable, delay: float, work: Callable[[], object]) -> None:
        """Do `work` after `delay`, unless a timer of this name is running already."""

        def ring() -> None:
            del self._running[name]
            work()

        if name not in self._running:
            self._running[name] = self._clock.call_later(delay, ring)

    def restart(self, name: Hashable, delay: float, work: Callable[[], object]) -> None:
        self.cancel(name)
        self.start(name, delay, work)

    def cancel(self, name: Hashable) -> None:
        if timer := self._running.pop(name, None):
            timer.cancel()

    def cancel_all(self) -> None:
        for name in list(self._running):
            self.cancel(name)
