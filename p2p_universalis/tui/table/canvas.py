"""What the story and the sheets share: lines drawn one by one, beside a slim scroll bar."""

from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.cache import LRUCache
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from p2p_universalis.tui.common import plain


class Canvas(Widget):
    """One widget however much it shows. The last column is kept for the scroll bar."""

    ALLOW_SELECT: ClassVar[bool] = False
    auto_links = False

    def __init__(self, id: str | None = None) -> None:
        self._strips: LRUCache[tuple[object, ...], Strip] = LRUCache(256)
        super().__init__(id=id)

    def line(self, y: int) -> Content | None:
        raise NotImplementedError

    def thumb(self) -> tuple[float, float] | None:
        """From where to where the view reaches, as fractions, unless everything is in it."""
        raise NotImplementedError

    def move_view(self, lines: int) -> None:
        raise NotImplementedError

    def jump_view(self, fraction: float) -> None:
        raise NotImplementedError

    def clicked(self, x: int, y: int) -> None:
        raise NotImplementedError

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
            parts = line.render(style, end="", parse_style=self._get_style)
            strip = Strip(Segment(text, part.rich_style) for text, part in parts)
            strip = self._strips[key] = strip.adjust_cell_length(width, style.rich_style)
        return strip

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.move_view(-2)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.move_view(2)

    def on_click(self, event: events.Click) -> None:
        x, y = event.get_content_offset_capture(self)
        if self.thumb() and x >= self.size.width - 1 and y >= 0:
            self.jump_view(y / max(self.size.height - 1, 1))
        else:
            self.clicked(x, y)
