"""The story. Only the pages in view are read and worded, so its length does not matter."""

from collections.abc import Callable, Iterator
from itertools import accumulate, islice
from typing import ClassVar, NamedTuple

from textual.cache import LRUCache
from textual.content import Content
from textual.message import Message

from p2p_universalis.present import badges, story
from p2p_universalis.present.prose import StoryParagraph, StoryReader, Tone
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.tui.widgets.canvas import Canvas
from p2p_universalis.tui.widgets.text import MUTED, RULE, plain, styled, wrapped
from p2p_universalis.words.i18n import _, speaking

PROVISIONAL, STRUCK, COMPLICATION = "┆", "✗", "◊"
_MARGIN = 3  # for a mark and the teller's sign
_WIDEST = 88  # Longer lines are hard to follow.
_AIRY_FROM = 30  # lines of the terminal, for a gap between paragraphs

Place = tuple[int, int]
"""A page's number, and a line within it."""


class _StoryLine(NamedTuple):
    text: Content
    moves: tuple[tuple[int, int], ...] = ()  # the offset at which each begins, and its number
    struck: bool = False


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

    def __init__(self, seat: SeatView, id: str | None = None) -> None:
        super().__init__(id=id)
        self.table, self._seat, self._language = seat.table, seat, seat.language
        self.bookkeeping = False
        self._reader = StoryReader(seat)
        self._top: Place | None = None
        self._wrapped: LRUCache[tuple[object, ...], list[_StoryLine]] = LRUCache(512)
        self._view: list[tuple[Place, _StoryLine]] | None = None
        self._thumb: tuple[float, float] | None = None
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

    def follow_the_end(self) -> None:
        if not self.following:
            self._top = None
            self._redraw()

    def read_as(self, seat: SeatView) -> None:
        self._seat = seat
        if seat.language != self._language:
            self._language = seat.language
            self._read_anew()

    def toggle_bookkeeping(self) -> None:
        self.bookkeeping = not self.bookkeeping
        self._top = self._top and (self._top[0], 0)
        self._read_anew()

    def catch_up(self) -> None:
        table = self.table
        version = table.rewinds, table.length, story.settled(table)
        # A story that races past is unreadable, and painting it would hold up typing.
        if version == self._version or (table.progress and self._version[1]):
            return
        self._reader.catch_up()
        if self._top and self._top[0] >= self._reader.pages:
            self._top = None
        self._version = version
        self._redraw()

    def line(self, y: int) -> Content | None:
        view = self._visible()
        if y >= len(view):
            return None
        text, moves, struck = view[y][1]
        if struck:
            return plain(STRUCK, "$text-error") + plain(text.plain, f"strike {MUTED}")
        provisional = moves and moves[-1][1] > self._version[2]
        return plain(PROVISIONAL if provisional else " ", "$text-warning") + text

    def thumb(self) -> tuple[float, float] | None:
        self._visible()
        return self._thumb

    def _reach(self, view: list[tuple[Place, _StoryLine]]) -> tuple[float, float] | None:
        length = max(self._version[1], 1)
        if not view or (self.following and next(self._before(view[0][0]), None) is None):
            return None
        moves = [move for _place, line in view for _x, move in line.moves] or [length]
        return moves[0] / length, 1.0 if self.following else (moves[-1] + 1) / length

    def move_view(self, lines: int) -> None:
        if view := self._visible():
            start = view[0][0]
            way = self._before(start) if lines < 0 else self._from(start)
            passed = list(islice(way, abs(lines) + (lines > 0)))
            self._go(passed[-1][0] if passed else start)

    def jump_view(self, fraction: float) -> None:
        self._go((round(fraction * self._reader.pages), 0))

    def clicked(self, x: int, y: int) -> None:
        view = self._visible()
        if 0 <= y < len(view) and (moves := view[y][1].moves):
            offset = len(view[y][1].text.truncate(max(x - 1, 1)))
            begun = [move for start, move in moves if start <= offset]
            self.post_message(self.PassageClicked(begun[-1] if begun else moves[0][1]))
        elif y >= self.size.height:
            self.follow_the_end()

    def action_page(self, by: int) -> None:
        self.move_view(by * max(self.size.height - 2, 1))

    def _read_anew(self) -> None:
        self._reader = StoryReader(self._seat, bookkeeping=self.bookkeeping)
        self._redraw()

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

    def _visible(self) -> list[tuple[Place, _StoryLine]]:
        if self._view is None or self._view_size != self.size:
            self._view_size = self.size
            height = self.size.height
            if self._top:
                self._view = list(islice(self._from(self._top), height))
            else:
                self._view = list(islice(self._before((self._reader.pages, 0)), height))[::-1]
            self._thumb = self._reach(self._view)
        return self._view

    def _from(self, place: Place) -> Iterator[tuple[Place, _StoryLine]]:
        for page in range(place[0], self._reader.pages):
            for index, line in enumerate(self._page(page)):
                if (page, index) >= place:
                    yield (page, index), line

    def _before(self, place: Place) -> Iterator[tuple[Place, _StoryLine]]:
        for page in range(min(place[0], self._reader.pages - 1), -1, -1):
            for index, line in reversed(list(enumerate(self._page(page)))):
                if (page, index) < place:
                    yield (page, index), line

    def _page(self, page: int) -> list[_StoryLine]:
        width = min(self.size.width - _MARGIN - 2, _WIDEST)
        airy = self.app.size.height >= _AIRY_FROM and not self.bookkeeping
        lines: list[_StoryLine] = []
        for paragraph in self._reader.page(page):
            key = paragraph.tone, paragraph.seat, paragraph.struck, width, *paragraph.phrases
            if (drawn := self._wrapped.get(key)) is None:
                drawn = self._wrapped[key] = _lines(paragraph, width)
            if (airy and not paragraph.item) or paragraph.tone is Tone.TITLE:
                lines.append(_StoryLine(Content()))
            lines += drawn
        return lines


def _lines(paragraph: StoryParagraph, width: int) -> list[_StoryLine]:
    phrases = [styled(phrase.text) for phrase in paragraph.phrases]
    whole, sign = Content().join(phrases), Content(" ")
    if paragraph.tone is Tone.TITLE:
        *first, last = wrapped(whole, width + 2)
        ruled = last + plain(" " + "─" * (width + 1 - last.cell_length), RULE)
        return [_StoryLine(line) for line in (*first, ruled)]
    if paragraph.tone is Tone.COMPLICATION:
        whole, sign = whole.stylize("italic $text-accent"), plain(COMPLICATION, "$text-accent")
    elif paragraph.seat is not None:
        sign = styled(badges.sign(paragraph.seat))
    ends = list(accumulate(map(len, phrases)))
    spans = list(zip([0, *ends], ends, paragraph.phrases, strict=False))
    lines, position = [], 0
    for line in wrapped(whole, width):
        start = max(whole.plain.find(line.plain.rstrip(), position), position)
        position = start + len(line.plain.rstrip())
        moves = tuple(
            (first - start + 2, phrase.move)
            for first, end, phrase in spans
            if first < position and end > start
        )
        lines.append(_StoryLine(sign + " " + line, moves, paragraph.struck))
        sign = Content(" ")
    return lines
