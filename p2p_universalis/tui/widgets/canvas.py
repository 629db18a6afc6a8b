"""The base of everything that scrolls: lines drawn one by one, beside a slim scroll bar."""

from typing import ClassVar

from rich.segment import Segment
from textual import events, on
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from p2p_universalis.tui.widgets.text import plain


class Canvas(Widget):
    """One widget however much it shows. The last column is kept for the scroll bar.

    Override `line` and `line_count`. A view that cannot count its lines overrides `thumb`,
    `move_view` and `jump_view` instead. With `tail`, it stays at the end until scrolled back.
    """

    ALLOW_SELECT: ClassVar[bool] = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "lines(-1)", show=False),
        Binding("down", "lines(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "jump(0)", show=False),
        Binding("end", "jump(1)", show=False),
    ]
    auto_links = False

    def __init__(self, id: str | None = None, *, tail: bool = False) -> None:
        self._strips: LRUCache[tuple[object, ...], Strip] = LRUCache(256)
        self._size_in_paint: Size | None = None
        super().__init__(id=id)
        self.tail = tail
        self._scrolled_to: int | None = None

    def line(self, y: int) -> Content | None:
        """What stands `y` lines below the top of the view."""
        raise NotImplementedError

    def line_count(self) -> int:
        raise NotImplementedError

    def clicked(self, x: int, y: int) -> None:
        """A click anywhere but on the scroll bar."""

    def counts_clicks(self, x: int, y: int) -> bool:
        """Whether several quick clicks here are each meant."""
        return False

    @property
    def size(self) -> Size:
        """Textual works it out anew each time, and every line asks for it several times."""
        return self._size_in_paint or super().size

    @property
    def room(self) -> int:
        """The width that is left for text."""
        return max(self.size.width - 1, 2)

    @property
    def first_line(self) -> int:
        last = max(self.line_count() - self.size.height, 0)
        if self._scrolled_to is None:
            return last if self.tail else 0
        return min(self._scrolled_to, last)

    def thumb(self) -> tuple[float, float] | None:
        """From where to where the view reaches, as fractions, unless everything is in it."""
        first, total, height = self.first_line, self.line_count(), self.size.height
        return (first / total, (first + height) / total) if total > height else None

    def move_view(self, lines: int) -> None:
        self._scrolled_to = max(self.first_line + lines, 0)
        if self.tail and self._scrolled_to >= self.line_count() - self.size.height:
            self._scrolled_to = None
        self.refresh()

    def jump_view(self, fraction: float) -> None:
        self.move_view(round(fraction * (self.line_count() - self.size.height)) - self.first_line)

    def bring_into_view(self, top: int, bottom: int) -> None:
        self._scrolled_to = min(max(self.first_line, bottom - self.size.height), top)
        self.refresh()

    def action_lines(self, by: int) -> None:
        self.move_view(by)

    def action_page(self, by: int) -> None:
        self.move_view(by * max(self.size.height - 1, 1))

    def action_jump(self, fraction: float) -> None:
        self.jump_view(fraction)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._size_in_paint = self.size
        try:
            return super().render_lines(crop)
        finally:
            self._size_in_paint = None

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        line = self.line(y)
        if (thumb := self.thumb()) and width > 2:
            first = min(int(thumb[0] * height), height - 1)
            if first <= y < max(round(thumb[1] * height), first + 1):
                line = (line or Content()).truncate(width - 1, pad=True)
                line += plain("▐", "$foreground 30%")
        line = line or Content()
        style = self.visual_style
        key = line.plain, *line.spans, width, style, self.app.theme
        if (strip := self._strips.get(key)) is None:
            parts = line.render(style, end="", parse_style=_parsed)
            strip = Strip(Segment(text, part.rich_style) for text, part in parts)
            strip = self._strips[key] = strip.adjust_cell_length(width, style.rich_style)
        return strip

    @on(events.MouseScrollUp)
    @on(events.MouseScrollDown)
    def _turn_wheel(self, event: events.MouseEvent) -> None:
        if self.thumb():  # Otherwise it is for whatever is around this view.
            event.stop()
            self.move_view(-2 if isinstance(event, events.MouseScrollUp) else 2)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset_capture(self)
        # A double click would also press whatever the first click has put in its place.
        if not self._use_scroll_bar(event) and (event.chain == 1 or self.counts_clicks(*at)):
            self.clicked(*at)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._use_scroll_bar(event)

    def _use_scroll_bar(self, event: events.MouseEvent) -> bool:
        x, y = event.get_content_offset_capture(self)
        if on_bar := bool(self.thumb()) and x >= self.size.width - 1 and y >= 0:
            self.jump_view(y / max(self.size.height - 1, 1))
        return on_bar


def _parsed(style: Style | str) -> Style:
    return Style.parse(style) if isinstance(style, str) else style
