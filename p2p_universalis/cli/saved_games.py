"""`universalis tables`, `verify` and `export`, which only read. They can run beside a player."""

import os
from collections.abc import Callable
from pathlib import Path

from p2p_universalis import bundles, export
from p2p_universalis.cli.output import complain, counting, reported, say, tell
from p2p_universalis.cli.usage import fail
from p2p_universalis.present import files
from p2p_universalis.present.game_lists import saved_game
from p2p_universalis.storage.seats import find_seat, saved_seats, unreadable_seats
from p2p_universalis.table import audit
from p2p_universalis.table.reading import read
from p2p_universalis.words.audit import verdict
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
        message = _("{path} does not end in .md, .json or .html. Add one of those, or --format.")
        fail(message.format(path=one_line(path or "")))
    try:
        # Reading ends first, so that a damaged store never yields a book with gaps.
        with reported(as_json=False), read(seat := find_seat(table)) as opened:
            book = export.render(opened, format, mechanics)
        if path is None:
            print(book, end="")
        else:
            export.save(book, path)
    except export.ExportFailure as failure:
        fail(str(failure))
    if path and Path(path).expanduser().is_file():
        print(files.exported(seat.info.title, path).text)


def verify(what: str | None, name: str | None, as_json: bool) -> int:
    with reported(as_json), counting() as progress:
        subject, report = _audit(what, name, progress)
    bad = report.bad and {
        "number": report.bad.number,
        "id": report.bad.id.hex(),
        "flaw": report.bad.flaw,
        "rule": report.bad.refusal.rule if report.bad.refusal else None,
        "kind": report.bad.kind,
        "player": report.bad.author,
    }
    tell(
        as_json,
        "verified",
        verdict(subject, report),
        ok=bad is None,
        entries=report.entries,
        moves=report.moves,
        cut_moves=report.cut_moves,
        auctions=report.auctions,
        rolls=report.rolls,
        tip=report.tip.hex(),
        coins=report.coins,
        bad=bad,
    )
    return 1 if bad else 0


def _audit(
    what: str | None, name: str | None, progress: Callable[[int, int], None]
) -> tuple[str, audit.Report]:
    # Pathlib would raise on a title that is too long for a file's name.
    if what and (what.endswith(bundles.SUFFIX) or os.path.isfile(what)):  # noqa: PTH113
        if bundles.is_request(Path(what)):
            fail(_("That is a request for a seat, not a game. Give it to `universalis import`."))
        with bundles.opened(Path(what)) as contents:
            lineage, total = contents.manifest.lineage, contents.manifest.entries
            return what, audit.audit(contents.entries(), lineage, lambda n: progress(n, total))
    seat = find_seat(what, name)
    return seat.info.title, audit.audit_seat(seat, progress)
