"""`universalis tables` and `export`, which only read. They can run beside a player."""

import sys
from pathlib import Path

from p2p_universalis import export
from p2p_universalis.cli.output import complain, reported, say, tell
from p2p_universalis.cli.usage import fail
from p2p_universalis.present import files
from p2p_universalis.present.game_lists import saved_game
from p2p_universalis.storage.seats import find_seat, saved_seats, unreadable_seats
from p2p_universalis.table.reading import read
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line


def list_all(as_json: bool) -> None:
    seats, unreadable = saved_seats(), unreadable_seats()
    for seat in seats:
        info, sentence = seat.info, saved_game(seat).sentence
        tell(
            as_json,
            "table",
            sentence if as_json else f"{sentence}\n    {seat.folder}",
            table=seat.id,
            title=info.title,
            me=info.name,
            players=info.players,
            scene=info.scene,
            moves=info.moves,
            ended=info.ended,
            branch=info.is_branch,
            folder=str(seat.folder),
        )
    for failure in unreadable:
        complain(failure, as_json)
    if not (seats or unreadable or as_json):
        say(_("There is no saved game on this computer. Host or join one first."))


def write_book(table: str | None, format: str | None, path: str | None, mechanics: bool) -> None:
    """With no `path`, the book is printed."""
    format = format or export.format_named("md" if path is None else Path(path).suffix)
    if format is None:
        message = _(
            "{path} does not end in .md, .json, .html or .record. Add one of those, or --format."
        )
        fail(message.format(path=one_line(path or "")))
    is_record = export.format_named(format) == export.RECORD
    if is_record and path is None and sys.stdout.isatty():
        fail(_("A record is not text. Name a file for it, such as --output game.record."))
    try:
        # Reading ends first, so that a damaged store never yields a book with gaps.
        with reported(as_json=False), read(seat := find_seat(table)) as opened:
            book = export.render(opened, format, mechanics)
        if path is not None:
            export.save(book, path)
        elif isinstance(book, bytes):
            sys.stdout.buffer.write(book)
        else:
            print(book, end="")
    except export.ExportFailure as failure:
        fail(str(failure))
    if path and Path(path).expanduser().is_file():
        print(files.exported(seat.info.title, path, record=is_record).text)
