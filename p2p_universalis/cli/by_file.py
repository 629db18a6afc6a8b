"""`universalis bundle` and `universalis import`, and asking for a seat by file."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from p2p_universalis import bundles
from p2p_universalis.cli.output import complain, counting, reported, say, tell
from p2p_universalis.cli.stdin import Lines
from p2p_universalis.present import files
from p2p_universalis.present.answers import Answer
from p2p_universalis.storage.failures import Failure
from p2p_universalis.storage.seats import SavedSeat, find_seat, saved_seats
from p2p_universalis.table.session import Session
from p2p_universalis.words import bundle as words
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain


def ask(name: str, path: Path, as_json: bool = False) -> None:
    request = bundles.ask(name, path)
    text = words.asked(request, path)
    tell(as_json, "asked", text, file=str(path), check=request.check_words("en"))


def join_through(folder: Path, name: str, as_json: bool) -> str:
    """Returns the new seat's own folder, once a player has answered."""

    def asked(request: bundles.SeatRequest, path: Path) -> None:
        text = words.asked_through_folder(request, path)
        tell(as_json, "asked", text, file=str(path), check=request.check_words("en"))

    return str(asyncio.run(bundles.join_through(folder, name, asked)).folder)


def bundle(table: str | None, name: str | None, path: Path, as_json: bool) -> None:
    async def write(seat: SavedSeat) -> Answer:
        session = await Session.resume(seat, online=False)
        try:
            return await files.write_bundle(session, path)
        finally:
            await session.close()

    with reported(as_json):
        written = asyncio.run(write(find_seat(table, name)))
    tell(as_json, "bundled", written.text, **written.data)


@dataclass
class Importer:
    """The options of `import`. Its methods return an exit status."""

    table: str | None = None
    name: str | None = None
    yes: bool = False
    spectator: bool = False
    as_json: bool = False
    lines: Lines | None = None

    def take_all(self, paths: list[Path]) -> int:
        async def in_turn() -> int:
            return max([await self.take(path) for path in paths])

        return asyncio.run(in_turn())

    async def take(self, path: Path) -> int:
        try:
            if not bundles.is_bundle(path):
                return await self._answer(bundles.read_request(path))
            with counting() as progress:
                results = await bundles.import_file(path, self.name, progress)
        except Failure as failure:
            results = [failure]
        return max(map(self._report, results), default=0)

    def _report(self, result: bundles.Imported | Failure) -> int:
        if isinstance(result, Failure):
            complain(result, self.as_json)
            return 2
        merged = files.merged(result)
        notes = [*result.notices, *result.branches, *filter(None, [result.rewind])]
        lines = [merged.text, *map(explain, notes)]
        if result.created or result.handover.mine or result.rewind:
            lines.append(_("To open the game: universalis resume"))
        tell(
            self.as_json,
            "imported",
            "\n".join(lines),
            table=result.seat.id if result.seat else None,
            me=result.name,
            created=result.created,
            answered=result.answered,
            rewind=result.rewind is not None,
            **merged.data,
        )
        return 1 if result.rejected else 0

    async def _answer(self, request: bundles.SeatRequest) -> int:
        session = await self._seat_that_admits()
        try:
            asking = files.requested(session, request)
            tell(self.as_json, "request", asking.text, player=request.name, **asking.data)
            if not await self._agreed():
                tell(self.as_json, "declined", _("Nobody was let in. A script agrees with --yes."))
                return 1
            admitted = files.admit(session, request, spectator=self.spectator)
        finally:
            await session.close()
        tell(self.as_json, "admitted", admitted.text, player=request.name, **admitted.data)
        return 0

    async def _agreed(self) -> bool:
        if self.yes or self.as_json:
            return self.yes
        say(_("Agree? Type yes or no."))
        self.lines = self.lines or Lines()  # Only now: a script's input is not ours to swallow.
        return str(await self.lines.next()).strip().casefold() in files.YES

    async def _seat_that_admits(self) -> Session:
        """Of this computer's seats at the table, one that can let people in, if any can."""
        chosen = find_seat(self.table, self.name)
        others = [
            seat
            for seat in saved_seats()
            if not self.name and seat.id == chosen.id and seat.folder != chosen.folder
        ]
        session = await Session.resume(chosen, online=False)
        while others and not session.admissions.answers:
            await session.close()
            session = await Session.resume(others.pop(0), online=False)
        return session
