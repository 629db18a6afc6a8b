"""Writing the story out as a book."""

from collections.abc import Iterable
from pathlib import Path

from textual.app import ComposeResult
from textual.widgets import Button

from p2p_universalis import export
from p2p_universalis.table.session import Session
from p2p_universalis.tui.common import button
from p2p_universalis.tui.errands.files import SaveFile, file_name
from p2p_universalis.tui.forms import Choice, FieldForm, Tick, row
from p2p_universalis.words.i18n import _


class ExportForm(FieldForm[None]):
    def __init__(self, session: Session) -> None:
        super().__init__(_("Save the story as a book"))
        self._table = session.table
        formats = [
            (_("A web page, to read or print (HTML)"), "html"),
            (_("Text, to edit (Markdown)"), "md"),
            (_("Data, for other programs (JSON)"), "json"),
        ]
        self._format = Choice("format", formats)
        self._mechanics = Tick(_("bids, coins and dice too"), False)

    def body(self) -> ComposeResult:
        yield row(_("Save as"), self._format)
        yield row(_("Include"), self._mechanics)

    def buttons(self) -> Iterable[Button]:
        return [button(_("Choose where…"), "ok", "primary"), button(_("Cancel"), "cancel")]

    def submit(self) -> None:
        name = file_name(self._table.state.setup.title, f".{self._format.value}")
        self.app.push_screen(SaveFile(self.heading, name), self._write)

    def _write(self, path: Path | None) -> None:
        if path is None:
            return
        try:
            export.write(self._table, self._format.value, path, self._mechanics.value)
        except export.ExportError as error:
            self.complain(str(error))
        else:
            self.notify(_("The story is saved as {path}").format(path=path), timeout=10)
            self.close(None)
