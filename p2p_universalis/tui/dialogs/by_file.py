"""Playing by file, at a table: writing a bundle, merging one, answering a request for a seat."""

from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from p2p_universalis import bundles
from p2p_universalis.present import files
from p2p_universalis.storage.failures import Failure
from p2p_universalis.table.session import Session
from p2p_universalis.tui.dialogs.file_picker import OpenFile, PickFolder, SaveFile
from p2p_universalis.tui.widgets.dialog import Confirm, NoticeDialog
from p2p_universalis.tui.widgets.fields import ChoiceField
from p2p_universalis.tui.widgets.form import FormDialog, row
from p2p_universalis.tui.widgets.progress import Progress, ProgressDialog, WorkDone
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words import bundle as say
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain


def send_file(screen: Screen[Any], session: Session, typed: str = "") -> None:
    title = _("Send the game by file")

    async def write(path: Path, _progress: Progress) -> WorkDone:
        return WorkDone((await files.write_bundle(session, path)).text)

    def chosen(path: Path | None) -> None:
        if path:
            screen.app.push_screen(ProgressDialog(title, partial(write, path)))

    if _is_real(screen, session, title):
        screen.app.push_screen(SaveFile(title, bundles.suggested_name(session), typed), chosen)


def receive_file(screen: Screen[Any], session: Session, typed: str = "") -> None:
    title = _("Open a file that I was sent")

    async def merge(path: Path, progress: Progress) -> WorkDone:
        imported = await bundles.import_into(session, path, progress)
        if imported.answered and not imported.handover.mine:
            reply = partial(send_file, screen, session)
            return WorkDone(say.imported(imported), _("Write the file"), reply)
        return WorkDone(say.imported(imported))

    def chosen(path: Path | None) -> None:
        try:
            if path and (request := files.request_in(session, path)):
                screen.app.push_screen(_AdmitForm(session, request), admitted)
            elif path:
                screen.app.push_screen(ProgressDialog(title, partial(merge, path)))
        except Failure as failure:
            screen.app.push_screen(NoticeDialog(title, f"✗ {explain(failure)}"))

    def admitted(news: str | None) -> None:
        if news and session.folder:
            screen.notify(news)
        elif news:
            asking = Confirm(title, news, _("Write the file"), _("Later"))
            screen.app.push_screen(asking, lambda now: send_file(screen, session) if now else None)

    if _is_real(screen, session, title):
        typed = typed or files.waiting_request(session)
        screen.app.push_screen(OpenFile(title, bundles.SUFFIX, typed), chosen)


def choose_folder(screen: Screen[Any], session: Session, typed: str = "") -> None:
    title = _("Play through a stick or a shared folder")

    async def watch(path: Path | None) -> None:
        try:
            await bundles.watch(session, path)
        except Failure as failure:
            screen.app.push_screen(NoticeDialog(title, f"✗ {explain(failure)}"))
        if not session.folder:  # One that is watched speaks for itself.
            screen.notify(files.folder_status(session))

    def chosen(path: Path | None) -> None:
        if path:
            screen.run_worker(watch(path), description="folder")

    def stop(wanted: bool | None = True) -> None:
        if wanted:
            screen.run_worker(watch(None), description="folder")

    if not _is_real(screen, session, title):
        return
    if typed.casefold() in files.OFF:
        stop()
    elif session.folder and not typed:
        asking = Confirm(
            title, files.folder_status(session), _("Stop using it"), _("Keep it"), danger=True
        )
        screen.app.push_screen(asking, stop)
    else:
        about = _(
            "Choose a stick, or a folder that Syncthing or a cloud drive keeps in step. While "
            "the game is open, your moves go there and the others' are picked up."
        )
        screen.app.push_screen(PickFolder(title, bundles.SUFFIX, about, typed), chosen)


def _is_real(screen: Screen[Any], session: Session, title: str) -> bool:
    if session.seat is None:
        text = _("A practice game is not saved, so this is only for real games.")
        screen.app.push_screen(NoticeDialog(title, text))
    return session.seat is not None


class _AdmitForm(FormDialog[str]):
    def __init__(self, session: Session, request: bundles.SeatRequest) -> None:
        super().__init__(_("A request for a seat"), _("The words match"))
        self._session, self._request = session, request
        self._spectator = ChoiceField(
            "role", [(_("as a player"), False), (_("only to watch"), True)]
        )

    def body(self) -> ComposeResult:
        yield Static(plain(files.requested(self._session, self._request).text))
        yield row(_("Let them in"), self._spectator)

    def submit(self) -> None:
        self.close(files.admit(self._session, self._request, spectator=self._spectator.value).text)
