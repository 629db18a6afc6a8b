"""Something to read, perhaps with things to do: a card, the tenets, the help."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from textual.app import ComposeResult

from p2p_universalis.tui.widgets.dialog import Dialog
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Row, Sheet


class SheetDialog(Dialog[Callable[[], object]]):
    """Closes with the `run` of the button that was picked."""

    DEFAULT_CSS = """
    SheetDialog {
        #body { padding-top: 0; }
        #text { height: auto; max-height: 75vh; }
        #text.-with-deeds { max-height: 50vh; margin-bottom: 1; }
        #deeds { height: auto; }
    }
    """

    def __init__(
        self, title: str, rows: Sequence[Row], deeds: Sequence[Button] = (), *, tail: bool = False
    ) -> None:
        super().__init__(title)
        self._text, self._deeds = Sheet("text", tail=tail), Sheet("deeds")
        self._text.show(rows)
        self._text.set_class(bool(deeds), "-with-deeds")
        self._deeds.show([Buttons([replace(b, run=partial(self.close, b.run)) for b in deeds])])

    def body(self) -> ComposeResult:
        yield self._text
        if self._text.has_class("-with-deeds"):
            yield self._deeds

    def on_mount(self) -> None:
        (self._deeds if self._text.has_class("-with-deeds") else self._text).focus()
