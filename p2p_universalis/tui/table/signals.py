"""Getting the player's attention: the bell, toasts, and a reply that falls overdue."""

import time
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from textual.screen import Screen
from textual.timer import Timer

from p2p_universalis.rules import Phase
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News

_GRAVE = (News.MISCONDUCT, News.DISK_FULL, News.STORE_SET_ASIDE, News.OTHER_VERSION)
_toasted: WeakKeyDictionary[Session, int] = WeakKeyDictionary()
"""Kept by session, since a change of language builds the screen anew."""


class Signals:
    def __init__(self, screen: Screen[Any], session: Session, redraw: Callable[[], None]) -> None:
        self._screen, self._session, self._redraw = screen, session, redraw
        self._wanted = True  # So that sitting down rings no bell.
        self._deadline: float | None = None
        self._timer: Timer | None = None

    def follow(self) -> None:
        session, table = self._session, self._session.table
        phase = table.state.phase
        # Sealed dice need nothing of the player.
        automatic = phase is Phase.LOBBY or (phase is Phase.ROLLING and table.sealing)
        wanted = bool(table.rewind) or (table.me in table.awaited and not automatic)
        if wanted and not self._wanted and not session.info.local:
            self._screen.app.bell()
        self._wanted = wanted
        self._toast()
        self._watch_deadline()

    def _toast(self) -> None:
        notices = self._session.table.notices
        for notice in notices[_toasted.get(self._session, 0) :][-3:]:
            from p2p_universalis.words.table import explain

            if notice.news in _GRAVE:
                self._screen.notify(explain(notice), severity="error", timeout=20)
            else:
                self._screen.notify(explain(notice), timeout=8)
        _toasted[self._session] = len(notices)

    def _watch_deadline(self) -> None:
        limit = self._session.table.state.rules.reply_within
        deadline = None if limit is None else self._session.info.moved + limit
        if deadline != self._deadline:
            self._deadline = deadline
            if self._timer:
                self._timer.stop()
            if deadline:
                self._timer = self._screen.set_timer(
                    max(deadline - time.time(), 0) + 0.1, self._redraw
                )
