"""The commands that a line-by-line front end serves itself: files, codes, branches and help."""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from p2p_universalis import commands
from p2p_universalis.cli import boards
from p2p_universalis.cli.front import Answer, Front, refusal, refused
from p2p_universalis.cli.news import PROGRESS_SECONDS
from p2p_universalis.cli.output import Json
from p2p_universalis.commands import Local, LocalName
from p2p_universalis.storage.failures import Failure
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.table.failures import Denial
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import TableRefusal
from p2p_universalis.words import table as words
from p2p_universalis.words.i18n import _

if TYPE_CHECKING:
    from p2p_universalis.bundles import Handover, SeatRequest

YES = ("yes", "y", "да", "д")
_SPECTATOR = ("spectator", "watch", "зритель", "зрителя")
_NEW = ("new", "новый")


class Errands:
    def __init__(self, session: Session, front: Front) -> None:
        self._session, self._table, self._front = session, session.table, front
        self._request: SeatRequest | None = None
        self.online = self._table.game_loop.peers.transport is not None
        self._progressed = 0.0
        self.leaving = False
        self.next_opening: Callable[[], Awaitable[Session]] | None = None

    async def run(self, command: Local) -> Answer:
        argument = command.argument
        try:
            match command.name:
                case LocalName.HELP:
                    return Answer(text=boards.help_text(self._session, argument))
                case LocalName.STATUS:
                    return Answer(text="\n".join(boards.overview(self._session)))
                case LocalName.QUIT:
                    self.leaving = True
                    return Answer()
                case LocalName.CODE:
                    return self._code(argument.casefold())
                case LocalName.ACCEPT:
                    return self._accept()
                case LocalName.BRANCH:
                    return self._branch(argument)
                case LocalName.FOLLOW:
                    return self._follow(argument)
                case LocalName.BUNDLE:
                    return await self._bundle(argument)
                case LocalName.IMPORT:
                    return await self._import(argument)
                case LocalName.EXPORT:
                    return self._export(argument)
                case _:
                    return boards.answer(f"/{command.name} {argument}", self._session) or Answer()
        except Failure as failure:
            return refused(failure, self._table.state, self._table.me)

    def _code(self, which: str) -> Answer:
        session = self._session
        if which not in ("", *_SPECTATOR, *_NEW):
            return refusal("usage", _("Write /code, /code spectator or /code new."))
        if not session.admissions.answers or session.info.local:
            return refused(Denial.BUSY if self._table.seats else TableRefusal.NO_SEAT)
        if which in _NEW or not session.code:
            session.renew_code()
        code = session.watch_code() if which in _SPECTATOR else session.info.code
        return Answer(text=invitation(session, code), data=code_json(session, code))

    def _accept(self) -> Answer:
        if self._table.rewind is None:
            return refusal("no_rewind", _("There is no other version of the story to accept."))
        self._table.accept_rewind()
        return Answer()

    def _branch(self, names: str) -> Answer:
        table = self._table
        if table.me is None:
            return refused(TableRefusal.NO_SEAT)
        keep = commands.players(names, table.state) if names else tuple(table.online)
        if isinstance(keep, commands.Mistake):
            return refused(keep)
        return self._move_to(self._session.branch(sorted({table.me, *keep})))

    def _follow(self, number: str) -> Answer:
        offers = {str(place): offer for place, offer in enumerate(self._table.branches, 1)}
        if not offers:
            return refusal("no_branch", _("Nobody has branched this game with a seat for you."))
        if (offer := offers.get(number or str(len(offers)))) is None:
            return refusal("usage", _("Choose a number from 1 to {most}.").format(most=len(offers)))
        return self._move_to(self._session.follow(offer))

    def _move_to(self, seat: SavedSeat) -> Answer:
        self.leaving, self.next_opening = True, partial(Session.resume, seat, online=self.online)
        text = _("You are now in a separate game, {id}. The earlier one stays saved.")
        return Answer(text=text.format(id=seat.id), data={"table": seat.id})

    async def _bundle(self, name: str) -> Answer:
        from p2p_universalis import bundles
        from p2p_universalis.words.bundle import written

        path = await bundles.write(self._session, typed_path(name))
        to = bundles.handover(self._table)
        return Answer(text=written(path, to), data={"file": str(path), **handover_json(to)})

    async def _import(self, name: str) -> Answer:
        from p2p_universalis import bundles
        from p2p_universalis.words import bundle as say

        session, request, self._request = self._session, self._request, None
        if request and name.casefold() in (*YES, *_SPECTATOR):
            admission = bundles.admit(session, request, spectator=name.casefold() in _SPECTATOR)
            return Answer(text=say.admitted(admission, request), data={"admission": admission})
        if not name:
            return refusal("usage", _("Name the file: /import FILE"))
        if bundles.is_bundle(path := typed_path(name)):
            self._progressed = time.monotonic()
            result = await bundles.import_into(session, path, self._progress)
            data: Json = {"new": result.new, "rejected": result.rejected}
            return Answer(text=say.imported(result), data=data | handover_json(result.handover))
        request = self._request = bundles.read_request(path)
        reclaims = bundles.reclaims(session, request)
        text = say.requested(request, session.info.title, reclaims=reclaims)
        how = _("To agree, type /import yes; to let them only watch, /import spectator.")
        data = {"request": request.name, "check": request.check_words("en"), "reclaims": reclaims}
        return Answer(text=f"{text} {how}", data=data)

    def _progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._progressed >= PROGRESS_SECONDS:
            self._progressed = time.monotonic()
            data = {"done": done, "total": total}
            self._front.news("progress", words.progress(done, total), data)

    def _export(self, name: str) -> Answer:
        from p2p_universalis import export

        path = typed_path(name or f"story-{self._session.info.lineage.games[-1].hex()[:6]}.html")
        try:
            export.write(self._table, path.suffix or "md", path)
        except export.ExportFailure as error:
            return refusal("cannot_export", str(error))
        text = _("The book of “{title}” is in {path}.")
        return Answer(
            text=text.format(title=self._session.info.title, path=path), data={"file": str(path)}
        )


def typed_path(text: str) -> Path:
    """A path as people type it, or as a terminal quotes one that is dropped on it."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:  # ~nobody
        return Path(text).absolute()


def invitation(session: Session, code: str) -> str:
    parts = [_("The code to say aloud: {code}.").format(code=code)]
    if addresses := ", ".join(map(str, session.addresses)):
        where = _("If the table is not found, join by address: {addresses}.")
        parts.append(where.format(addresses=addresses))
    return " ".join(parts)


def code_json(session: Session, code: str) -> Json:
    return {"code": code, "addresses": [str(address) for address in session.addresses]}


def handover_json(to: "Handover") -> Json:
    return {"mine": to.mine, "next": to.awaited, "behind": to.behind}
