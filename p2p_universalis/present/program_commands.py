"""The program's own commands, which are no moves: looking around, codes, seats and branches."""

from collections.abc import Awaitable, Callable, Iterable

from p2p_universalis import commands
from p2p_universalis.commands import Local, LocalName
from p2p_universalis.commands.questions import whole_number
from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.present import reports, typed_offers
from p2p_universalis.present.answers import Answer, Json, refusal, refused
from p2p_universalis.present.flow import not_now
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage.failures import Failure
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.table.failures import Denial
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing, TableRefusal
from p2p_universalis.words.i18n import LANGUAGES, _, pgettext

ServeFiles = Callable[[Local], Awaitable[Answer]]

FILE_COMMANDS = (LocalName.BUNDLE, LocalName.IMPORT, LocalName.FOLDER, LocalName.EXPORT)
SPECTATOR = ("spectator", "watch", "зритель", "зрителя")
NEW = ("new", "новый")


class ProgramCommands:
    """Without `files`, the commands that touch this computer's files are refused."""

    def __init__(self, viewer: Viewer, files: ServeFiles | None) -> None:
        self._viewer, self._session, self._files = viewer, viewer.session, files
        self.leaving = False
        """The player has quit, or has moved to another game."""
        self.next_seat: SavedSeat | None = None
        """The seat in that other game, for the front end to open."""

    async def serve(self, command: Local) -> Answer:
        viewer = self._viewer
        with viewer.speaking():
            try:
                if command.name is LocalName.FRIEND:
                    return await self._add_friend(command.argument)
                if command.name in FILE_COMMANDS and self._files:
                    return await self._files(command)
                return self._serve(command.name, command.argument)
            except (Failure, NetworkFailure) as failure:
                return refused(failure, viewer.state, viewer.seat)

    def _serve(self, name: LocalName, argument: str) -> Answer:
        viewer = self._viewer
        match name:
            case LocalName.HELP:
                title = _("Commands, for those who like to type")
                return _page(title, reports.help_text(viewer, argument))
            case LocalName.STATUS:
                return _page(viewer.state.setup.title, reports.overview(viewer))
            case LocalName.OPTIONS:
                return typed_offers.options(viewer)
            case LocalName.PLAYERS:
                return _page(pgettext("pane", "Players"), reports.players(viewer))
            case LocalName.STAGE:
                return _page(pgettext("pane", "Stage"), reports.stage(viewer))
            case LocalName.TENETS:
                return _page(pgettext("pane", "Tenets"), reports.tenets_in_force(viewer))
            case LocalName.BOARD:
                return _page(pgettext("phase", "Complication"), reports.board(viewer))
            case LocalName.STORY:
                return self._story(argument)
            case LocalName.SIT:
                return self._sit(argument)
            case LocalName.CODE:
                return self._code(argument.casefold())
            case LocalName.ACCEPT:
                return self._accept()
            case LocalName.BRANCH:
                return self._branch(argument)
            case LocalName.FOLLOW:
                return self._follow(argument)
            case LocalName.QUIT:
                self.leaving = True
                return Answer()
        return not_now(f"/{name}")

    def _story(self, typed: str) -> Answer:
        if (count := whole_number(typed) if typed else reports.RECENT) is None:
            return refusal("usage", _("Write /story, or /story N for the last N moves."))
        return _page(self._viewer.state.setup.title, reports.latest_moves(self._viewer, count))

    def _sit(self, name: str) -> Answer:
        seats = commands.players(name, self._viewer.state) if name else ()
        if isinstance(seats, commands.Mistake):
            return refused(seats)
        if len(seats) == 1 and self._viewer.sit(seats[0]):
            return Answer()
        return refusal("usage", _("/sit NAME passes a shared laptop to one of its players."))

    async def _add_friend(self, typed: str) -> Answer:
        if not self._viewer.takes_friends:
            seated = self._viewer.seat is not None
            return (
                not_now(_("Add a friend at this laptop"))
                if seated
                else refused(TableRefusal.NO_SEAT)
            )
        name, colon, asked = typed.rpartition(":")
        name, asked = (name.strip(), asked.strip().casefold()) if colon else (typed, "")
        languages = {
            known.casefold(): code for code, own in LANGUAGES.items() for known in (code, own)
        }
        if not name or (asked and asked not in languages):
            how = _(
                "Write /friend NAME, or /friend NAME: ru if they read another language ({codes})."
            )
            return refusal("usage", how.format(codes=", ".join(LANGUAGES)))
        friend = await self._session.add_seat(
            name, languages.get(asked, self._viewer.view.language)
        )
        if friend.standing is Standing.SEATED:
            text = _("{name} now plays at this laptop.")
        else:
            text = _("{name} will play at this laptop as soon as the table gives them a seat.")
        data = {"player": friend.name, "standing": friend.standing}
        return Answer(text=text.format(name=friend.name), data=data)

    def _code(self, which: str) -> Answer:
        session = self._session
        if which not in ("", *SPECTATOR, *NEW):
            return refusal("usage", _("Write /code, /code spectator or /code new."))
        if not session.admissions.answers or session.info.local:
            return refused(Denial.BUSY if self._viewer.seats else TableRefusal.NO_SEAT)
        if which in NEW or not session.code:
            session.renew_code()
        code = session.watch_code() if which in SPECTATOR else session.info.code
        text = reports.invitation(session, code)
        return Answer(True, text, code_json(session, code), _("Invite people"))

    def _accept(self) -> Answer:
        if self._viewer.table.rewind is None:
            return refusal("no_rewind", _("There is no other version of the story to accept."))
        self._viewer.table.accept_rewind()
        return Answer()

    def _branch(self, names: str) -> Answer:
        viewer = self._viewer
        if viewer.seat is None:
            return refused(TableRefusal.NO_SEAT)
        keep = commands.players(names, viewer.state) if names else tuple(viewer.table.online)
        if isinstance(keep, commands.Mistake):
            return refused(keep)
        return self._move_to(self._session.branch(sorted({viewer.seat, *keep}), viewer.view))

    def _follow(self, number: str) -> Answer:
        offers = {str(place): offer for place, offer in enumerate(self._viewer.view.branches, 1)}
        if not offers:
            return refusal("no_branch", _("Nobody has branched this game with a seat for you."))
        if (offer := offers.get(number or str(len(offers)))) is None:
            return refusal("usage", _("Choose a number from 1 to {most}.").format(most=len(offers)))
        return self._move_to(self._session.follow(offer))

    def _move_to(self, seat: SavedSeat) -> Answer:
        self.leaving, self.next_seat = True, seat
        text = _("You are now in a separate game, {id}. The earlier one stays saved.")
        return Answer(text=text.format(id=seat.id), data={"table": seat.id})


def _page(title: str, lines: Iterable[str]) -> Answer:
    return Answer(text="\n".join(lines), title=title)


def code_json(session: Session, code: str) -> Json:
    return {"code": code, "addresses": [str(address) for address in session.addresses]}
