"""Hiding what is typed at a terminal, for a bid on a shared laptop."""

import atexit
import sys

from p2p_universalis import system


class Echo:
    def __init__(self) -> None:
        self._usual: int | None = None

    @property
    def hidden(self) -> bool:
        return self._usual is not None

    def hide(self) -> None:
        if not self.hidden and sys.stdin and sys.stdin.isatty():
            self._usual = system.hide_typing()
            if self.hidden:
                atexit.register(self.show)

    def show(self) -> None:
        if self._usual is not None:
            system.show_typing(self._usual)
            self._usual = None
            atexit.unregister(self.show)
