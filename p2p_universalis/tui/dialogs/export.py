"""Writing the story out as a book."""

import asyncio
from functools import partial
from pathlib import Path

from textual.app import ComposeResult

from p2p_universalis import export
from p2p_universalis.present.files import exported, unquoted
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.table import reading
from p2p_universalis.table.session import Session
from p2p_universalis.tui.dialogs.file_picker import SaveFile, file_name
from p2p_universalis.tui.widgets.fields import ChoiceField, Tick
from p2p_universalis.tui.widgets.form import FormDialog, row
from p2p_universalis.words.i18n import _


class ExportForm(FormDialog[None]):
    def __init__(self, session: Session, typed: str = "") -> None:
        super().__init__(_("Save the story as a book"), _("Choose where…"))
        self._session, self._typed = session, unquoted(typed)
        self._typed_format = export.format_named(Path(self._typed).suffix)
        formats = [
            (_("A web page, to read or print (HTML)"), "html"),
            (_("Text, to edit (Markdown)"), "md"),
            (_("Data, for other programs (JSON)"), "json"),
            (_("The signed record, for anyone to check"), export.RECORD),
        ]
        self._format = ChoiceField("format", formats)
        if self._typed_format:
            self._format.highlighted = [value for _text, value in formats].index(self._typed_format)
        self._mechanics = Tick(_("bids, coins and dice too"), False)

    def body(self) -> ComposeResult:
        yield row(_("Save as"), self._format)
        yield row(_("Include"), self._mechanics)

    def submit(self) -> None:
        suffix, typed = f".{self._format.value}", self._typed
        if self._typed_format not in (None, self._format.value):
            typed = str(Path(typed).with_suffix(suffix))
        name = file_name(self._session.table.state.setup.title, suffix)
        self.app.push_screen(SaveFile(self.heading, name, typed), self._chosen)

    def _chosen(self, path: Path | None) -> None:
        if path:
            self.attempt(_("One moment…"), partial(self._write, path))

    async def _write(self, path: Path) -> None:
        format, mechanics = self._format.value, self._mechanics.value
        try:
            if seat := self._session.seat:
                book = await asyncio.to_thread(_render, seat, format, mechanics)
            else:
                book = export.render(self._session.table, format, mechanics)
            await asyncio.to_thread(export.save, book, path)
        except export.ExportFailure as error:
            self.busy = False
            self.complain(str(error))
        else:
            done = exported(self._session.info.title, path, record=format == export.RECORD)
            self.notify(done.text, timeout=10)
            self.close(None)


def _render(seat: SavedSeat, format: str, mechanics: bool) -> str | bytes:
    """The live table belongs to the event loop, so a thread reads the saved game."""
    with reading.read(seat) as table:
        return export.render(table, format, mechanics)
