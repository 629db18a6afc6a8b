"""The story. Only the passages in view are read and worded, so its length does not matter."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import ClassVar

from textual.cache import LRUCache
from textual.content import Content
from textual.message import Message

from p2p_universalis.present import story
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.tui.widgets.canvas import Canvas
from p2p_universalis.tui.widgets.text import MUTED, plain, styled, wrapped
from p2p_universalis.words.i18n import _, speaking
from p2p_universalis.words.lines import Role

PROVISIONAL, STRUCK = "┆", "✗"

Place = tuple[int, int]
"""A passage's number, and a line within it."""


class StoryView(Canvas, can_focus=True):
    """Keeps itself up to date, and follows the end unless the reader has scrolled back."""

    FOCUS_ON_CLICK: ClassVar[bool] = False
    DEFAULT_CSS = """
    StoryView { height: 1fr; border-subtitle-color: $text-muted; }
    """

    class PassageClicked(Message):
        def __init__(self, number: int) -> None:
            super().__init__()
            self.number = number

    def __init__(self, reader: SeatView, id: str | None = None) -> None:
        super().__init__(id=id)
        self.table, self._reader, self._language = reader.table, reader, reader.language
        self._top: Place | None = None
        self._worded: LRUCache[tuple[int, int], list[Content]] = LRUCache(512)
        self._view: list[tuple[Place, Content]] | None = None
        self._view_size = self.size
        self._version = (0, 0, 0)
        self._note = ""
        self._stop_watching: Callable[[], None] = lambda: None

    def on_mount(self) -> None:
        self._stop_watching = self.table.watch(self.catch_up)
        self.catch_up()

    def on_unmount(self) -> None:
        self._stop_watching()

    @property
    def following(self) -> bool:
        return self._top is None

    def read_as(self, reader: SeatView) -> None:
        self._reader = reader
        if reader.language != self._language:
            self._language = reader.language
            self._worded.clear()
            self._redraw()

    def catch_up(self) -> None:
        table = self.table
        version = table.rewinds, table.length, story.settled(table)
        # A story that races past is unreadable, and painting it would hold up typing.
        if version == self._version or (table.progress and self._version[1]):
            return
        if version[0] != self._version[0]:
            self._worded.clear()
            if self._top and self._top[0] >= table.length:
                self._top = None
        self._version = version
        self._redraw()

    def line(self, y: int) -> Content | None:
        view = self._visible()
        if y >= len(view):
            return None
        (number, _line), text = view[y]
        if text and number in self.table.state.struck:
            return plain(f"{STRUCK} ", "$text-error") + plain(text.plain, f"strike {MUTED}")
        provisional = text and number > self._version[2]
        return plain(f"{PROVISIONAL} " if provisional else "  ", "$text-warning") + text

    def thumb(self) -> tuple[float, float] | None:
        view, length = self._visible(), max(self._version[1], 1)
        if not view or (self.following and next(self._before(view[0][0]), None) is None):
            return None
        return view[0][0][0] / length, 1.0 if self.following else (view[-1][0][0] + 1) / length

    def move_view(self, lines: int) -> None:
        if view := self._visible():
            start = view[0][0]
            way = self._before(start) if lines < 0 else self._from(start)
            passed = list(islice(way, abs(lines) + (lines > 0)))
            self._go(passed[-1][0] if passed else start)

    def jump_view(self, fraction: float) -> None:
        self._go((round(fraction * self._version[1]), 0))

    def clicked(self, x: int, y: int) -> None:
        view = self._visible()
        if 0 <= y < len(view):
            self.post_message(self.PassageClicked(view[y][0][0]))
        elif y >= self.size.height:
            self.jump_view(1)

    def action_page(self, by: int) -> None:
        self.move_view(by * max(self.size.height - 2, 1))

    def _go(self, top: Place) -> None:
        height = self.size.height
        self._top = top if len(list(islice(self._from(top), height + 1))) > height else None
        self._redraw()

    def _redraw(self) -> None:
        self._view = None
        with speaking(self._language):
            note = "" if self.following else _("↓ more below")
            if not note and self._version[2] < self._version[1] - 1:
                note = _("{mark} provisional: most players have not seen it")
                note = note.format(mark=PROVISIONAL)
        if note != self._note:
            self._note, self.border_subtitle = note, plain(note) if note else None
        self.refresh()

    def _visible(self) -> list[tuple[Place, Content]]:
        if self._view is None or self._view_size != self.size:
            self._view_size = self.size
            height = self.size.height
            if self._top:
                self._view = list(islice(self._from(self._top), height))
            else:
                self._view = list(islice(self._before((self.table.length, 0)), height))[::-1]
        return self._view

    def _from(self, place: Place) -> Iterator[tuple[Place, Content]]:
        for number in range(place[0], self.table.length):
            for index, line in enumerate(self._passage(number)):
                if (number, index) >= place:
                    yield (number, index), line

    def _before(self, place: Place) -> Iterator[tuple[Place, Content]]:
        for number in range(min(place[0], self.table.length - 1), 0, -1):
            for index, line in reversed(list(enumerate(self._passage(number)))):
                if (number, index) < place:
                    yield (number, index), line

    def _passage(self, number: int) -> list[Content]:
        width = self.size.width - 3
        if (lines := self._worded.get((number, width))) is None:
            lines = []
            for line in story.told(self._reader, number).shown:
                if line.spans[0].role is Role.HEADING:
                    lines.append(Content())
                lines += wrapped(styled(line.spans), width, indent=2)
            self._worded[number, width] = lines
        return lines
