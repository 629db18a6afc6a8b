"""What the front ends hear from a game: that something has changed, and notices."""

from collections.abc import Callable

from p2p_universalis.table.values import Notice

_RECENT = 8


class Notices:
    def __init__(self, changed: Callable[[], None]) -> None:
        self.all: list[Notice] = []
        self.changed = changed
        self._watchers: list[Callable[[], None]] = []

    def add(self, notice: Notice) -> None:
        self.all.append(notice)
        self.changed()

    def add_unless_recent(self, notice: Notice) -> None:
        if notice not in self.all[-_RECENT:]:
            self.add(notice)

    def watch(self, watcher: Callable[[], None]) -> Callable[[], None]:
        self._watchers.append(watcher)
        return lambda: self._watchers.remove(watcher)

    def call_watchers(self) -> None:
        for watcher in list(self._watchers):
            watcher()
