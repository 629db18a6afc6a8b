"""The book to take home: a game as Markdown, JSON or one printable page. Or its signed record."""

import errno
import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from msgspec import json

from p2p_universalis.commands.labels import name_of
from p2p_universalis.export.chapters import in_prose
from p2p_universalis.export.html import page
from p2p_universalis.export.markdown import markdown
from p2p_universalis.export.record.writing import record
from p2p_universalis.present.book.contents import Book, gather
from p2p_universalis.storage import atomic
from p2p_universalis.storage.seats import home
from p2p_universalis.table.failures import Denied
from p2p_universalis.table.public_part import RollUnconfirmed, public_part
from p2p_universalis.table.table import Table
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line


class BookFormat(StrEnum):
    """Each value is also the usual ending of such a file."""

    MARKDOWN = "md"
    JSON = "json"
    HTML = "html"


RECORD = "record"
"""The one format that is no book, and no text."""


class ExportFailure(Exception):
    """Nothing was written. Its text gives the cause and the next step, in the player's language."""


_OTHER_NAMES = {"markdown": "md", "htm": "html"}


def format_named(name: str) -> str | None:
    """The format with this name or file ending, in any letter case."""
    name = name.strip().lower().removeprefix(".")
    name = _OTHER_NAMES.get(name, name)
    return name if name in (*BookFormat, RECORD) else None


def render(table: Table, format: BookFormat | str, mechanics: bool = False) -> str | bytes:
    """The whole book. With `mechanics`, it holds bids, disputes, dice and cut scenes too."""
    match format_named(format):
        case BookFormat.MARKDOWN:
            return markdown(_to_read(table, mechanics))
        case BookFormat.HTML:
            return page(_to_read(table, mechanics))
        case BookFormat.JSON:
            return json.format(json.encode(gather(table, mechanics)), indent=1).decode() + "\n"
        case name if name == RECORD:
            return _record(table)
    message = _("There is no format called “{name}”. Choose md, json, html or record.")
    raise ExportFailure(message.format(name=one_line(format, 40)))


def _to_read(table: Table, mechanics: bool) -> Book:
    book = gather(table, mechanics)
    for card in book.cast:  # The JSON keeps the labels that commands take, such as `guard#2`.
        card.label = one_line(name_of(table.state, card.id))
    return book if mechanics else in_prose(book, table)


def _record(table: Table) -> bytes:
    try:
        with table.exchange.intact():
            return record(public_part(table))
    except RollUnconfirmed as error:
        message = _(
            "The dice have fallen, but the table has not confirmed them yet, and a record would "
            "give them away. Write it once the roll is shown."
        )
        raise ExportFailure(message) from error
    except Denied as error:
        message = _("This copy of the game is damaged. Open it, let it be repaired, and try again.")
        raise ExportFailure(message) from error


def write(
    table: Table, format: BookFormat | str, path: Path | str, mechanics: bool = False
) -> None:
    """Write the book in one step: after an `ExportFailure`, an older file is as it was."""
    save(render(table, format, mechanics), path)


def save(book: str | bytes, path: Path | str) -> None:
    """Put a rendered book in a file, as `write` does."""
    shown, data = one_line(str(path)), book.encode() if isinstance(book, str) else book
    try:
        path = Path(path).expanduser()
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device cannot be replaced; a folder refuses.
        elif path.resolve().is_relative_to((home() / "tables").resolve()):
            message = _("{path} is among the saved games. Choose another folder for the book.")
            raise ExportFailure(message.format(path=shown))
        else:
            _replace(path.resolve(), data)
    except (OSError, ValueError, RuntimeError) as error:
        why = one_line(getattr(error, "strerror", None) or str(error))
        raise ExportFailure(_complaint(error).format(path=shown, why=why)) from error


def _replace(path: Path, data: bytes) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "read-only")  # Replacing it would succeed.
    with atomic.whole(path) as file:
        with suppress(OSError):  # There may be no older file, or no modes on this disk.
            Path(file.name).chmod(path.stat().st_mode)
        file.write(data)


def _complaint(error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOENT | errno.ENOTDIR:
            return _("The folder for {path} does not exist. Make it first, or choose another.")
        case errno.EISDIR:
            return _("{path} is a folder. Give the name of a file, such as story.html.")
        case errno.ENOSPC | errno.EDQUOT | errno.EFBIG:
            return _("There is no room for {path}. Free some, or choose another disk.")
        case errno.EACCES | errno.EPERM | errno.EROFS:
            return _("You may not write {path}. Close it if it is open, or choose another folder.")
    return _("The book could not be written to {path} ({why}). Choose another name.")
