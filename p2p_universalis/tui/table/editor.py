"""The text field itself: Enter sends, a paste does not."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widgets import TextArea

from p2p_universalis.words.lines import clean

_NEW_LINE = ("ctrl+j", "shift+enter", "alt+enter")
_KEYS_OF_THE_TABLE = ("select_line", "select_all", "cursor_page_up", "cursor_page_down")
_MOST_LINES = 6
_PURCHASE = r"\(/\w(?:\\.|[^()\\])*\)?"


class Editor(TextArea):
    def __init__(self, intercept: Callable[[events.Key], bool]) -> None:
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

    async def on_key(self, event: events.Key) -> None:
        """Textual runs bindings later than letters, which garbles keys that come in a burst."""
        focused = self.screen.focused
        if not self.screen.is_active:
            pass  # It was meant for the dialog that the key before it opened.
        elif focused is not None and focused is not self:
            focused.post_message(events.Key(event.key, event.character))
        elif event.key in _NEW_LINE:
            self.type_in("\n")
        elif self._intercept(event):
            pass
        elif not event.is_printable and (bound := self.screen.active_bindings.get(event.key)):
            await self.app.run_action(bound.binding.action, bound.node)
        else:
            return
        event.stop()
        event.prevent_default()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in _KEYS_OF_THE_TABLE

    async def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.type_in(event.text)

    def on_resize(self) -> None:
        self.call_next(self.fit)

    def fit(self) -> None:
        """An automatic height would lay the whole screen out anew on every key."""
        self.styles.height = min(self.wrapped_document.height, _MOST_LINES) + 2

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        line.highlight_regex(_PURCHASE, "bold underline")
        return line

    def render_line(self, y: int) -> Strip:
        # Textual cannot wrap a placeholder into next to no width.
        if self.content_size.width < 4:
            return Strip.blank(self.size.width, self.rich_style)
        return super().render_line(y)
