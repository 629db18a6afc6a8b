"""The text field itself: Enter sends, a paste does not."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widgets.text_area import Edit, EditResult, Location

from p2p_universalis.present.drafts import MarkedText
from p2p_universalis.tui.widgets import graphemes
from p2p_universalis.tui.widgets.text_area import WholeCharacterArea
from p2p_universalis.words.lines import clean

_NEW_LINE = ("ctrl+j", "shift+enter", "alt+enter")
_KEYS_OF_THE_TABLE = ("select_line", "select_all", "cursor_page_up", "cursor_page_down")
_SHORTCUTS = ("ctrl+e", "ctrl+d")  # The text area has End and Delete for these.
_MOST_LINES = 6
_PURCHASE = r"\(/\w(?:\\.|[^()\\])*\)?"


class Editor(WholeCharacterArea):
    def __init__(self, intercept: Callable[[events.Key], bool]) -> None:
        """`intercept` sees each key first, and returns whether it has dealt with it."""
        self._marked = MarkedText()
        super().__init__(id="editor", highlight_cursor_line=False)
        self.cursor_blink = False
        self.match_cursor_bracket = False
        self._intercept = intercept
        self.touched = False
        """Whether the text has been edited since it was `put` here."""

    @property
    def marked(self) -> MarkedText:
        """Undoing bypasses `edit`, so after it only the marks whose words are in place stay."""
        if (text := self.text) != self._marked.text:
            kept = (m for m in self._marked.marks if text[m.start : m.end] == m.words)
            self._marked = MarkedText(text, tuple(kept))
        return self._marked

    @property
    def before_cursor(self) -> str:
        return self.get_text_range((0, 0), self.cursor_location)

    @property
    def line_before_cursor(self) -> str:
        return self.marked.part(0, self._offset(min(self.selection))).line

    def put(self, text: str | MarkedText) -> None:
        self._marked = MarkedText(clean(text)) if isinstance(text, str) else text
        self.load_text(self._marked.text)
        self.move_cursor(self.document.end)
        self.touched = False

    def type_in(self, text: str | MarkedText) -> None:
        new = MarkedText(clean(text)) if isinstance(text, str) else text
        start, end = sorted(map(self._offset, self.selection))
        after = self.marked.edited(start, end, new)
        self.replace(new.text, *self.selection, maintain_selection_offset=False)
        self._marked = after

    def edit(self, edit: Edit) -> EditResult:
        self.touched = True
        if self._marked.marks:
            start, end = self._offset(edit.top), self._offset(edit.bottom)
            self._marked = self.marked.edited(start, end, MarkedText(edit.text))
        return super().edit(edit)

    def _offset(self, location: Location) -> int:
        return len(self.get_text_range((0, 0), location))

    async def on_key(self, event: events.Key) -> None:
        """Textual runs bindings later than letters, which garbles keys that come in a burst."""
        focused = self.screen.focused
        if not self.screen.is_active:
            # It was meant for the dialog that the key before it opened.
            self.app.post_message(events.Key(event.key, event.character))
        elif focused is not None and focused is not self:
            focused.post_message(events.Key(event.key, event.character))
        elif event.key in _NEW_LINE:
            self.type_in("\n")
        elif graphemes.is_glue(event.character):
            self.type_in(event.character or "")
        elif self._intercept(event):
            pass
        elif event.key in _SHORTCUTS:
            await self.screen.run_action(f"key('^{event.key[-1].upper()}')")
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
        start = self._offset((line_index, 0)) if self._marked.marks else 0
        for mark in self.marked.marks if self._marked.marks else ():
            if mark.start >= start:
                paid = f"underline {self.app.current_theme.primary}"
                line.stylize(paid, mark.start - start, mark.end - start)
        return line

    def render_line(self, y: int) -> Strip:
        # Textual cannot wrap a placeholder into next to no width.
        if self.content_size.width < 4:
            return Strip.blank(self.size.width, self.rich_style)
        return super().render_line(y)
