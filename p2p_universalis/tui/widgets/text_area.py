"""A text area whose arrows, Backspace and Delete never stop inside a flag or a joined emoji."""

from collections.abc import Callable

from textual.widgets import TextArea
from textual.widgets.text_area import Location

from p2p_universalis.tui.widgets import graphemes


class WholeCharacterArea(TextArea):
    def undo(self) -> None:
        self._from_the_top(super().undo)

    def redo(self) -> None:
        self._from_the_top(super().redo)

    def _from_the_top(self, step: Callable[[], None]) -> None:
        """Textual scrolls to the cursor before it moves that off a line which the step removed."""
        text, selection = self.text, self.selection
        self.move_cursor((0, 0))
        step()
        if self.text == text:
            self.selection = selection

    def get_cursor_left_location(self) -> Location:
        row, column = self.cursor_location
        if not column:
            return super().get_cursor_left_location()
        return row, graphemes.before(self.document[row], column)

    def get_cursor_right_location(self) -> Location:
        row, column = self.cursor_location
        if column >= len(self.document[row]):
            return super().get_cursor_right_location()
        return row, graphemes.after(self.document[row], column)
