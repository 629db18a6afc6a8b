"""Time, passed in so that the simulator can supply its own. An asyncio loop fits as it is.

A clock only paces work such as batching and retrying. It never decides anything in a game.
"""

from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def time(self) -> float:
        """Seconds since an arbitrary moment; never goes back."""

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer: ...
