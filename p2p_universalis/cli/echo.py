"""Hiding what is typed at a terminal, for a bid on a shared laptop."""

import atexit
import sys
from contextlib import suppress

if sys.platform != "win32":
    import termios


class Echo:
    def __init__(self) -> None:
        self._usual: int | None = None

    @property
    def hidden(self) -> bool:
        return self._usual is not None

    def hide(self) -> None:
        """On Windows, a read that has begun keeps its echo, so nothing is hidden there."""
        if sys.platform != "win32" and not self.hidden and sys.stdin and sys.stdin.isatty():
            with suppress(termios.error):
                modes = termios.tcgetattr(sys.stdin)
                usual, modes[3] = modes[3], modes[3] & ~termios.ECHO | termios.ECHONL
                termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
                self._usual = usual
                atexit.register(self.show)

    def show(self) -> None:
        if sys.platform != "win32" and self._usual is not None:
            with suppress(termios.error):
                modes = termios.tcgetattr(sys.stdin)
                modes[3] = self._usual
                termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
            self._usual = None
            atexit.unregister(self.show)
