"""`universalis export`."""

from pathlib import Path
from typing import Annotated

import typer

from p2p_universalis.cli import fail
from p2p_universalis.words.i18n import _

_STANDARD_OUTPUT = "-"


def export(
    table: Annotated[
        str | None,
        typer.Argument(
            metavar=_("[TABLE]"), help=_("A saved game's title or id. The latest by default.")
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="md|json|html", help=_("By default, the ending of the file tells.")),
    ] = None,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar=_("FILE"),
            show_default=False,
            help=_("Where to write the book. Without it, the book is printed here."),
        ),
    ] = _STANDARD_OUTPUT,
    mechanics: Annotated[
        bool,
        typer.Option("--mechanics", help=_("Add bids, prices, disputes, dice and cut scenes.")),
    ] = False,
) -> None:
    from p2p_universalis import export as books
    from p2p_universalis.storage.failures import Failure
    from p2p_universalis.storage.seats import find_seat
    from p2p_universalis.table.reading import read
    from p2p_universalis.words.lines import one_line
    from p2p_universalis.words.table import explain

    printing = output == _STANDARD_OUTPUT
    format = format or books.format_named("md" if printing else Path(output).suffix)
    if format is None:
        message = _("{path} does not end in .md, .json or .html. Add one of those, or --format.")
        fail(message.format(path=one_line(output)))
    try:
        seat = find_seat(table)
        # Reading ends first, so that a damaged store never yields a book with gaps.
        with read(seat) as opened:
            book = books.render(opened, format, mechanics)
        if printing:
            print(book, end="")
            return
        books.save(book, output)
    except Failure as failure:
        fail(explain(failure))
    except books.ExportFailure as error:
        fail(str(error))
    if Path(output).expanduser().is_file():
        message = _("The book of “{title}” is in {path}.")
        print(message.format(title=one_line(seat.info.title), path=one_line(output)))
