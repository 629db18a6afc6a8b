"""`universalis bundle` and `universalis import`, and asking for a seat by file."""

import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from p2p_universalis.cli.output import AsJson, complain, counting, reported, say, tell
from p2p_universalis.cli.play import Table, Whose
from p2p_universalis.words.i18n import _

if TYPE_CHECKING:
    from p2p_universalis.bundles import Imported
    from p2p_universalis.storage.seats import SavedSeat
    from p2p_universalis.table.session import Session


@dataclass(frozen=True)
class Options:
    confirm: Callable[[], Awaitable[bool]]
    """Whether the player, having read a request, lets its sender in."""
    table: str | None = None
    name: str | None = None
    spectator: bool = False
    as_json: bool = False


def bundle(
    table: Table = None,
    name: Whose = None,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar=_("FILE"),
            show_default=False,
            help=_("The file or folder to write to; this folder if none."),
        ),
    ] = Path(),
    as_json: AsJson = False,
) -> None:
    import asyncio

    from p2p_universalis.storage.seats import find_seat

    with reported(as_json=as_json):
        asyncio.run(_write(find_seat(table, name), output.absolute(), as_json))


def import_files(
    paths: Annotated[
        list[Path], typer.Argument(metavar=_("FILE..."), help=_("Bundles, or requests for a seat."))
    ],
    name: Whose = None,
    table: Annotated[
        str | None,
        typer.Option(
            "--table", metavar=_("TABLE"), help=_("The game for a request; the latest if none.")
        ),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help=_("Agree to requests without comparing check words."))
    ] = False,
    spectator: Annotated[
        bool, typer.Option("--spectator", help=_("Let those who ask only watch."))
    ] = False,
    as_json: AsJson = False,
) -> None:
    import asyncio

    from p2p_universalis.cli.errands import YES
    from p2p_universalis.cli.lines import Lines
    from p2p_universalis.storage.failures import Failure

    lines: list[Lines] = []

    async def confirm() -> bool:
        if yes or as_json:
            return yes
        say(_("Agree? Type yes or no."))
        lines[:] = lines or [Lines()]  # Only now: a script's input is not ours to swallow.
        return str(await lines[0].next()).strip().casefold() in YES

    async def take_all() -> int:
        options, status = Options(confirm, table, name, spectator, as_json), 0
        for path in paths:
            try:
                status = max(status, await take(path, options))
            except Failure as failure:
                complain(failure, as_json=as_json)
                status = 2
        return status

    sys.exit(asyncio.run(take_all()))


def ask(name: str, path: Path, *, as_json: bool = False) -> None:
    from p2p_universalis import bundles
    from p2p_universalis.words.bundle import asked

    request = bundles.ask(name, path)
    tell(as_json, "asked", asked(request, path), file=str(path), check=request.check_words("en"))


async def take(path: Path, options: Options) -> int:
    """Import one file of either kind. Returns an exit status, or raises Trouble."""
    from p2p_universalis import bundles
    from p2p_universalis.storage.failures import Failure

    if not bundles.is_bundle(path):
        return await _answer_request(path, options)
    with counting(_("Checked {done} of {total} entries.")) as progress:
        results = await bundles.import_file(path, options.name, progress)
    status = 0
    for result in results:
        if isinstance(result, Failure):
            complain(result, as_json=options.as_json)
            status = 2
        else:
            _tell_imported(result, options.as_json)
            status = max(status, int(bool(result.rejected)))
    return status


def _tell_imported(result: "Imported", as_json: bool) -> None:
    from p2p_universalis.cli.errands import handover_json
    from p2p_universalis.words.bundle import imported
    from p2p_universalis.words.table import explain

    notes = [*result.notices, *result.branches, *filter(None, [result.rewind])]
    lines = [imported(result), *map(explain, notes)]
    if result.created or result.handover.mine or result.rewind:
        lines.append(_("To open the game: universalis resume"))
    tell(
        as_json,
        "imported",
        "\n".join(lines),
        table=result.seat.id if result.seat else None,
        me=result.name,
        created=result.created,
        new=result.new,
        rejected=result.rejected,
        answered=result.answered,
        rewind=result.rewind is not None,
        **handover_json(result.handover),
    )


async def _write(seat: "SavedSeat", output: Path, as_json: bool) -> None:
    from p2p_universalis import bundles
    from p2p_universalis.cli.errands import handover_json
    from p2p_universalis.table.session import Session
    from p2p_universalis.words.bundle import written

    session = await Session.resume(seat, online=False)
    try:
        path = await bundles.write(session, output)
        to = bundles.handover(session.table)
    finally:
        await session.close()
    tell(as_json, "bundled", written(path, to), file=str(path), **handover_json(to))


async def _answer_request(path: Path, options: Options) -> int:
    from p2p_universalis import bundles
    from p2p_universalis.words import bundle as words

    request, as_json = bundles.read_request(path), options.as_json
    session = await _code_checker(options)
    try:
        reclaims = bundles.reclaims(session, request)
        text = words.requested(request, session.info.title, reclaims=reclaims)
        check = request.check_words("en")
        tell(as_json, "request", text, player=request.name, check=check, reclaims=reclaims)
        if not await options.confirm():
            tell(as_json, "declined", _("Nobody was let in. A script agrees with --yes."))
            return 1
        admission = bundles.admit(session, request, spectator=options.spectator)
    finally:
        await session.close()
    text = words.admitted(admission, request)
    tell(as_json, "admitted", text, player=request.name, admission=admission)
    return 0


async def _code_checker(options: Options) -> "Session":
    """Of this computer's seats at the table, one that can let people in, if any can."""
    from p2p_universalis.storage.seats import find_seat, saved_seats
    from p2p_universalis.table.session import Session

    chosen = find_seat(options.table, options.name)
    others = [
        seat
        for seat in saved_seats()
        if not options.name and seat.id == chosen.id and seat.folder != chosen.folder
    ]
    session = await Session.resume(chosen, online=False)
    while others and not session.admissions.answers:
        await session.close()
        session = await Session.resume(others.pop(0), online=False)
    return session
