"""A field of one line that keeps the whole of a paste."""

from textual import events
from textual.widgets import Input

from p2p_universalis.words.lines import one_line


class Line(Input):
    def __init__(self, value: str = "", example: str = "", *, secret: bool = False) -> None:
        super().__init__(value, placeholder=example, password=secret, compact=True)
        self.cursor_blink = False

    def _on_paste(self, event: events.Paste) -> None:
        # Textual's own handler would keep only the first line.
        event.prevent_default()
        event.stop()
        self.replace(one_line(event.text), *sorted(self.selection))
