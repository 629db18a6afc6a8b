"""The commands that read or write a file: /bundle, /import, /folder and /export."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from p2p_universalis import bundles, system
from p2p_universalis.commands import Local, LocalName
from p2p_universalis.present.answers import Answer, Json, refusal
from p2p_universalis.present.news import (
    PROGRESS_SECONDS,
    NewsItem,
    progress_item,
    warn_older_programs,
)
from p2p_universalis.present.program_commands import SPECTATOR
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import News
from p2p_universalis.words import bundle as words
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.table import explain

YES = ("yes", "y", "да", "д")
OFF = ("off", "нет", "выкл")


class FileCommands:
    """`write_book` returns why it could not, if so. `report` is told how a long import goes."""

    def __init__(
        self,
        session: Session,
        write_book: Callable[[Table, Path], str | None],
        report: Callable[[NewsItem], None],
    ) -> None:
        self._session, self._write_book, self._report = session, write_book, report
        self._request: bundles.SeatRequest | None = None
        self._progressed = 0.0

    async def serve(self, command: Local) -> Answer:
        if command.name is LocalName.BUNDLE:
            return await write_bundle(self._session, typed_path(command.argument))
        if command.name is LocalName.IMPORT:
            return await self._import(command.argument)
        if command.name is LocalName.FOLDER:
            return await self._folder(command.argument)
        return self._export(command.argument)

    async def _import(self, name: str) -> Answer:
        session, request, self._request = self._session, self._request, None
        if request and name.casefold() in (*YES, *SPECTATOR):
            return admit(session, request, spectator=name.casefold() in SPECTATOR)
        if not (name := name or waiting_request(session)):
            return refusal("usage", _("Name the file: /import FILE"))
        if (request := request_in(session, path := typed_path(name))) is None:
            self._progressed = time.monotonic()
            return merged(await bundles.import_into(session, path, self._progress))
        self._request = request
        asking = requested(session, request)
        how = _("To agree, type /import yes; to let them only watch, /import spectator.")
        return Answer(text=f"{asking.text} {how}", data={"request": request.name, **asking.data})

    async def _folder(self, name: str) -> Answer:
        session = self._session
        if name:
            await bundles.watch(session, None if name.casefold() in OFF else typed_path(name))
        folder = bundles.watched(session)
        if folder:
            how = _("To stop, type /folder off.")
        else:
            how = _("To use a stick, or a folder that is kept in step, type /folder FOLDER.")
        data = {
            "folder": folder and str(folder.path),
            "up_to_date": bool(folder and folder.up_to_date),
        }
        return Answer(text=f"{folder_status(session)} {how}", data=data)

    def _progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._progressed >= PROGRESS_SECONDS:
            self._progressed = time.monotonic()
            self._report(progress_item(done, total))

    def _export(self, name: str) -> Answer:
        info = self._session.info
        path = typed_path(name or f"story-{info.lineage.games[-1].hex()[:6]}.html")
        if failure := self._write_book(self._session.table, path):
            return refusal("cannot_export", failure)
        return exported(info.title, path, record=path.suffix.lower() == ".record")


async def write_bundle(session: Session, path: Path) -> Answer:
    path, to = await bundles.write(session, path), bundles.handover(session.table)
    return Answer(text=words.written(path, to), data={"file": str(path), **_handover_json(to)})


def merged(result: bundles.Imported) -> Answer:
    data = {"new": result.new, "rejected": result.rejected, **_handover_json(result.handover)}
    return Answer(text=words.imported(result), data=data)


def requested(session: Session, request: bundles.SeatRequest) -> Answer:
    """What a player must know before agreeing to a request for a seat."""
    reclaims = bundles.reclaims(session, request)
    text = words.requested(request, session.info.title, reclaims=reclaims)
    return Answer(text=text, data={"check": request.check_words("en"), "reclaims": reclaims})


def admit(session: Session, request: bundles.SeatRequest, *, spectator: bool) -> Answer:
    admission = bundles.admit(session, request, spectator=spectator)
    warn_older_programs(session)
    text = words.admitted(admission, request, by_folder=bool(session.folder))
    return Answer(text=text, data={"admission": admission})


def exported(title: str, path: Path | str, *, record: bool = False) -> Answer:
    text = _("The book of “{title}” is in {path}.")
    if record:
        text = _(
            "The record of “{title}” is in {path}. Whoever has it can read the game and the table "
            "talk, and check them with `universalis verify`."
        )
    shown = text.format(title=one_line(title), path=one_line(str(path)))
    return Answer(text=shown, data={"file": str(path)})


def request_in(session: Session, path: Path) -> bundles.SeatRequest | None:
    """None for a bundle. Raises Failure."""
    # A sync program may be writing it over again just now.
    if (folder := bundles.watched(session)) and (request := folder.requests.get(path)):
        return request
    return None if bundles.is_bundle(path) else bundles.read_request(path)


def waiting_request(session: Session) -> str:
    """The latest request in the watched folder, if any, as it would be typed."""
    folder = bundles.watched(session)
    return f'"{list(folder.requests)[-1]}"' if folder and folder.requests else ""


def folder_status(session: Session) -> str:
    if (folder := bundles.watched(session)) is None:
        return _("This game uses no shared folder.")
    if folder.report and (folder.up_to_date or folder.report.news is not News.FOLDER_READY):
        return explain(folder.report)
    return _("Your latest moves are on their way to {path}.").format(path=folder.path)


def unquoted(text: str) -> str:
    """A terminal quotes or escapes the path of a file that is dropped on it."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    return system.unescape_path(text)


def typed_path(text: str, folder: Path = Path()) -> Path:
    path = os.path.expanduser(unquoted(text))  # noqa: PTH111 (pathlib raises on "~nobody")
    return (folder / path).absolute()


def _handover_json(to: bundles.Handover) -> Json:
    return {"mine": to.mine, "next": to.awaited, "behind": to.behind}
