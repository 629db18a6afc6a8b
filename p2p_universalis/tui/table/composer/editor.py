"""The text field itself: Enter sends, a paste does not."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widgets import TextArea

from p2p_universalis.words.lines import clean

_NEW_LINE = ("ctrl+j", "shift+enter", "alt+enter")
_PURCHASE = r"\(/\w(?:\\.|[^()\\])*\)?"


class Editor(TextArea):
    def __init__(self, intercept: Callable[[str], bool]) -> None:
        """`intercept` sees each key first, and returns whether it has dealt with it."""
        super().__init__(id="editor", highlight_cursor_line=False)
        self.cursor_blink = False
        self.match_cursor_bracket = False
        self._intercept = intercept

    @property
    def before_cursor(self) -> str:
        return self.get_text_range((0, 0), self.cursor_location)

    def put(self, text: str) -> None:
        self.load_text(clean(text))
        self.move_cursor(self.document.end)

    def type_in(self, text: str) -> None:
        self.replace(clean(text), *self.selection, maintain_selection_offset=False)

    async def _on_key(self, event: events.Key) -> None:
        if event.key in _NEW_LINE:
            self.type_in("\n")
        elif not self._intercept(event.key):
            return
        event.stop()
        event.prevent_default()

    async def _on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.type_in(event.text)

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        line.highlight_regex(_PURCHASE, "bold underline")
        return line

    def render_line(self, y: int) -> Strip:
        # Textual cannot wrap a placeholder into next to no width.
        if self.content_size.width < 4:
            return Strip.blank(self.size.width, self.rich_style)
        return super().render_line(y)
