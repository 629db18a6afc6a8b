"""A list and a page that draw only what is in view, so that their length costs nothing."""

from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from p2p_universalis.present.parts import Paragraph
from p2p_universalis.tui.widgets.canvas import Canvas
from p2p_universalis.tui.widgets.sheet import Row
from p2p_universalis.tui.widgets.text import MUTED, plain, styled

_AHEAD = 200  # lines of a page that are made ready beyond the view


def row_of(paragraph: Paragraph) -> Row:
    text, indent = styled(paragraph.text), 2 * paragraph.level
    aside, hanging = styled(paragraph.aside), indent + 2 * paragraph.item
    return Row(text.pad_left(indent), hanging, aside, most=paragraph.lines)


def row_line(row: Paragraph, width: int) -> Content:
    """On a single line, with the aside at its far end."""
    return Row(styled(row.text), right=styled(row.aside), most=1).lines(width)[0]


class RowList(Canvas):
    """Rows of one line each, with a cursor."""

    DEFAULT_CSS = "RowList { height: 1fr; }"

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("pageup", "leap(-1)", show=False),
        Binding("pagedown", "leap(1)", show=False),
        Binding("home", "leap(-1e9)", show=False),
        Binding("end", "leap(1e9)", show=False),
    ]

    class Moved(Message):
        """The player has moved the cursor."""

    class DoubleClicked(Message):
        """On the row under the cursor."""

    def __init__(self, row: Callable[[int], Paragraph], *, focus: bool = True) -> None:
        """`row(number)` is asked for each row as it comes into view."""
        super().__init__()
        self.add_class("pane")
        self.can_focus = focus
        self.count = self.cursor = 0
        self._row, self._empty = row, ""

    @property
    def row_width(self) -> int:
        return max(self.room - 3, 1)

    def show(self, count: int, cursor: int, empty: str = "") -> None:
        self.count, self._empty = count, empty
        if (cursor := self._clamped(cursor)) != self.cursor:
            self.cursor = cursor
            self.call_after_refresh(self._reveal)
        self.refresh()

    def line_count(self) -> int:
        return self.count

    def line(self, y: int) -> Content | None:
        number = self.first_line + y
        if not self.count:
            note = plain(self._empty, MUTED).wrap(self.room)
            return note[number] if number < len(note) else None
        if number >= self.count:
            return None
        room = self.row_width
        text = row_line(self._row(number), room).truncate(room, ellipsis=True, pad=True)
        if number != self.cursor:
            return text.pad_left(2)
        return (plain("▸ ", "$text-primary") + text + " ").stylize_before("bold on $primary 20%")

    def action_step(self, by: int) -> None:
        self.cursor = self._clamped(self.cursor + by)
        self._reveal()
        self.post_message(self.Moved())

    def action_leap(self, pages: float) -> None:
        self.action_step(int(pages * max(self.size.height - 1, 1)))

    def clicked(self, x: int, y: int) -> None:
        if 0 <= y < min(self.size.height, self.count - self.first_line):
            self.action_step(self.first_line + y - self.cursor)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if event.chain == 2 and at and self.first_line + at.y == self.cursor:
            self.post_message(self.DoubleClicked())

    def _clamped(self, cursor: int) -> int:
        return max(min(cursor, self.count - 1), 0)

    def _reveal(self) -> None:
        self.bring_into_view(self.cursor, self.cursor + 1)


class Page(Canvas):
    """Wrapped paragraphs, taken from their source as the reader comes near them."""

    DEFAULT_CSS = "Page { height: 1fr; }"

    def __init__(self, id: str | None = None, *, focus: bool = True, widest: int = 96) -> None:
        super().__init__(id)
        self.add_class("pane")
        self.can_focus, self._widest = focus, widest
        self._source: Iterator[Paragraph] = iter(())
        self._rows: list[Row] = []
        self._drawn: list[Content] = []
        self._width = 0

    def show(self, paragraphs: Iterable[Paragraph], *, same: bool = False) -> None:
        """With `same`, this is a newer version of the page, and the reader keeps their place."""
        self._source, self._rows, self._drawn = iter(paragraphs), [], []
        if not same:
            self._scrolled_to = 0
        self._fill()

    def line_count(self) -> int:
        return len(self._drawn)

    def line(self, y: int) -> Content | None:
        number = self.first_line + y
        return self._drawn[number] if number < len(self._drawn) else None

    def on_resize(self) -> None:
        self._fill()

    def move_view(self, lines: int) -> None:
        super().move_view(lines)
        self._fill()

    def action_jump(self, fraction: float) -> None:
        self._fill(everything=bool(fraction))
        self.jump_view(fraction)

    def _fill(self, everything: bool = False) -> None:
        if not self.size.width:
            return
        if (width := min(self.room, self._widest)) != self._width:
            self._width = width
            self._drawn = [line for row in self._rows for line in row.lines(width)]
        wanted = (self._scrolled_to or 0) + self.size.height + _AHEAD
        while (everything or len(self._drawn) < wanted) and (paragraph := next(self._source, None)):
            self._rows.append(row := row_of(paragraph))
            self._drawn += row.lines(width)
        self.refresh()
