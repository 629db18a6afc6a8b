"""Playing by file, from the lobby: asking for a seat, and opening a bundle that came back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from p2p_universalis import bundles
from p2p_universalis.storage.failures import Failure
from p2p_universalis.tui.dialogs.file_picker import OpenFile, PickFolder, SaveFile, file_name
from p2p_universalis.tui.lobby.forms import SeatForm
from p2p_universalis.tui.lobby.lists import Saved
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.widgets.dialog import NoticeDialog
from p2p_universalis.tui.widgets.fields import ChoiceField
from p2p_universalis.tui.widgets.form import FormDialog, row
from p2p_universalis.tui.widgets.progress import Progress, ProgressDialog, WorkDone
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words import bundle as say
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain


class ByFile(FormDialog[None]):
    def __init__(self, lobby: Screen[Any]) -> None:
        super().__init__(_("Play by file"), _("Go on"))
        self._lobby = lobby
        ways: list[tuple[str, Callable[[], SeatForm] | None]] = [
            (_("Open a file that I was sent"), None),
            (_("Ask for a seat at a table"), _AskForSeatForm),
            (_("Join through a stick or a shared folder"), _JoinThroughFolderForm),
        ]
        self._asking = ChoiceField("way", ways)

    def body(self) -> ComposeResult:
        about = _(
            "With no network, the game travels as one encrypted file. To join, send a player "
            "your request for a seat, and open the file that they send back. To start a game, "
            "host a table as usual and open the requests there."
        )
        yield Static(plain(about))
        yield row(_("I want to"), self._asking)

    def submit(self) -> None:
        self.close(None)
        if form := self._asking.value:
            self.app.push_screen(form())
        else:
            # A dialog answers whoever opened it, and this form will be gone by then.
            self._lobby.call_next(_open_file, self._lobby)


def _open_file(lobby: Screen[Any]) -> None:
    title = _("Open a file that I was sent")

    async def merge(path: Path, progress: Progress) -> WorkDone:
        if not bundles.is_bundle(path):
            text = _(
                "This is a request for a seat from {name}. Open your game first, then open the "
                "file from the table's menu."
            )
            return WorkDone(text.format(name=bundles.read_request(path).name))
        results = await bundles.import_file(path, progress=progress)
        await lobby.query_one(Saved).recompose()
        text = "\n\n".join(
            explain(r) if isinstance(r, Failure) else say.imported(r) for r in results
        )
        seats = [r.seat for r in results if not isinstance(r, Failure) and r.seat]
        if len(seats) != 1:
            return WorkDone(text)
        return WorkDone(text, _("Go to the table"), partial(app_of(lobby).open_seat, seats[0]))

    def chosen(path: Path | None) -> None:
        if path:
            lobby.app.push_screen(ProgressDialog(title, partial(merge, path)))

    lobby.app.push_screen(OpenFile(title, bundles.SUFFIX), chosen)


class _AskForSeatForm(SeatForm):
    def __init__(self) -> None:
        super().__init__(_("Ask for a seat at a table"), _("Choose where…"))

    def body(self) -> ComposeResult:
        yield row(_("Your name"), self.name_field())

    def submit(self) -> None:
        name = self.player()
        suggested = file_name(name, f"{bundles.SUFFIX}-request.txt")
        self.app.push_screen(SaveFile(self.heading, suggested), partial(self._write, name))

    def _write(self, name: str, path: Path | None) -> None:
        if path is None:
            return
        try:
            request = bundles.ask(name, path)
        except Failure as failure:
            self.failed(failure)
        else:
            app_of(self).remember_name(name)
            self.app.switch_screen(NoticeDialog(self.heading, say.asked(request, path)))


class _JoinThroughFolderForm(SeatForm):
    def __init__(self) -> None:
        super().__init__(_("Join through a stick or a shared folder"), _("Choose where…"))

    def body(self) -> ComposeResult:
        yield row(_("Your name"), self.name_field())

    def submit(self) -> None:
        about = _("Choose the stick or folder that the table uses.")
        picker = PickFolder(self.heading, bundles.SUFFIX, about)
        self.app.push_screen(picker, partial(self._join, self.player()))

    def _join(self, name: str, folder: Path | None) -> None:
        def asked(request: bundles.SeatRequest, path: Path) -> None:
            app_of(self).remember_name(name)
            self.complain(say.asked_through_folder(request, path), busy=True)

        async def join(folder: Path) -> None:
            app_of(self).open_seat(await bundles.join_through(folder, name, asked))

        if folder:
            self.attempt("", partial(join, folder))
