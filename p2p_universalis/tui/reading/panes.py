"""A list and a page that draw only what is in view, so that their length costs nothing."""

from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from p2p_universalis.tui.common import plain
from p2p_universalis.tui.table.ink import MUTED, wrapped

_AHEAD = 200  # lines of a page that are made ready beyond the view


class Block(NamedTuple):
    """A paragraph. Lines after the first are indented."""

    text: Content = Content()
    indent: int = 0


class _Lines(ScrollView):
    DEFAULT_CSS = """
    _Lines {
        overflow-x: hidden; overflow-y: auto;
        scrollbar-size-vertical: 1; scrollbar-gutter: stable; scrollbar-background: $background;
    }
    """
    ALLOW_SELECT: ClassVar[bool] = False

    @property
    def room(self) -> int:
        return max(self.scrollable_content_region.width, 2)

    def line(self, number: int) -> Content | None:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        style, line = self.visual_style, self.line(self.scroll_offset.y + y)
        if not line:
            return Strip.blank(self.room, style.rich_style)
        width = max(self.room, line.cell_length)
        strip = Visual.to_strips(self, line, width, 1, style, apply_selection=False)[0]
        return strip.adjust_cell_length(self.room, style.rich_style)


class Index(_Lines):
    """Rows of one line each, with a cursor."""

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

    class Opened(Message):
        """A double click."""

    def __init__(self, row: Callable[[int, int], Content], *, focus: bool = True) -> None:
        """`row(number, width)` is asked for each row as it comes into view."""
        super().__init__(classes="pane")
        self.can_focus = focus
        self.count = self.cursor = 0
        self._row, self._empty = row, ""

    @property
    def row_width(self) -> int:
        return max(self.room - 3, 1)

    def show(self, count: int, cursor: int, empty: str = "") -> None:
        self.count, self._empty = count, empty
        self.virtual_size = Size(0, count)
        if (cursor := self._clamped(cursor)) != self.cursor:
            self.cursor = cursor
            self.call_after_refresh(self._reveal)
        self.refresh()

    def line(self, number: int) -> Content | None:
        if not self.count:
            note = plain(self._empty, MUTED).wrap(self.room)
            return note[number] if number < len(note) else None
        if number >= self.count:
            return None
        room = self.row_width
        text = self._row(number, room).truncate(room, ellipsis=True, pad=True)
        if number != self.cursor:
            return text.pad_left(2)
        return (plain("▸ ", "$text-primary") + text + " ").stylize_before("bold on $primary 20%")

    def action_step(self, by: int) -> None:
        self.cursor = self._clamped(self.cursor + by)
        self._reveal()
        self.refresh()
        self.post_message(self.Moved())

    def action_leap(self, pages: float) -> None:
        self.action_step(int(pages * max(self.size.height - 1, 1)))

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) and at.y + self.scroll_offset.y < self.count:
            self.action_step(at.y + self.scroll_offset.y - self.cursor)
            if event.chain == 2:
                self.post_message(self.Opened())

    def _clamped(self, cursor: int) -> int:
        return max(min(cursor, self.count - 1), 0)

    def _reveal(self) -> None:
        self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True)


class Page(_Lines):
    """Wrapped paragraphs, taken from their source as the reader comes near them."""

    WIDEST = 96

    def __init__(self, *, focus: bool = True) -> None:
        super().__init__(classes="pane")
        self.can_focus = focus
        self._source: Iterator[Block] = iter(())
        self._blocks: list[Block] = []
        self._lines: list[Content] = []
        self._width = 0

    def show(self, blocks: Iterable[Block], *, same: bool = False) -> None:
        """With `same`, this is a newer version of the page, and the reader keeps their place."""
        self._source, self._blocks, self._lines = iter(blocks), [], []
        if not same:
            self.scroll_to(y=0, animate=False, immediate=True, force=True)
        self._fill()

    def line(self, number: int) -> Content | None:
        return self._lines[number] if number < len(self._lines) else None

    def on_resize(self) -> None:
        self._fill()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._fill()

    def action_scroll_end(self) -> None:
        self._fill(everything=True)
        self.scroll_end(animate=False)

    def _fill(self, everything: bool = False) -> None:
        if not self.size.width:
            return
        if (width := min(self.room, self.WIDEST)) != self._width:
            self._width = width
            self._lines = [line for block in self._blocks for line in self._wrapped(block)]
        wanted = self.scroll_offset.y + self.size.height + _AHEAD
        while (everything or len(self._lines) < wanted) and (block := next(self._source, None)):
            self._blocks.append(block)
            self._lines += self._wrapped(block)
        self.virtual_size = Size(0, len(self._lines))
        self.refresh()

    def _wrapped(self, block: Block) -> list[Content]:
        return wrapped(block.text, self._width, block.indent)


def beside(left: Content, right: Content, width: int) -> Content:
    """Two texts at the two ends of a row. The left one is cut short if need be."""
    room = width - right.cell_length - 1
    return left.truncate(room, ellipsis=True, pad=True) + " " + right if room > 4 else left
