"""`--plain`: whole sentences, each said once, with nothing drawn. It suits a screen reader."""

import sys

from p2p_universalis.cli import boards
from p2p_universalis.cli.echo import Echo
from p2p_universalis.cli.errands import invitation
from p2p_universalis.cli.front import Answer
from p2p_universalis.cli.output import Json, say
from p2p_universalis.rules import Phase
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line


class Plain:
    def __init__(self) -> None:
        self.patient = not (sys.stdin and sys.stdin.isatty())
        self._status = ""
        self._online: set[int] | None = None
        self._echo = Echo()
        self._bidder: int | None = None

    def opened(self, session: Session) -> None:
        self._status, self._online = "", None
        say(_("You are at the table “{title}”.").format(title=session.info.title))
        say(boards.hint())
        if session.code and session.addresses:
            say(invitation(session, session.code))
        if len(session.table.seats) > 1:
            say(_("/sit NAME passes a shared laptop to one of its players."))
        self.story(session, range(1, session.table.length))

    def story(self, session: Session, numbers: range) -> None:
        if len(numbers) > boards.RECENT:
            text = _("Earlier moves are skipped; /story {count} reads them all.")
            say(text.format(count=len(numbers)))
        for number in numbers[-boards.RECENT :]:
            for line in boards.passage_lines(session.table, number):
                # Indented, so that no player's line can pass for one of the program's.
                say(line.replace("\n", "\n  "))

    def state(self, session: Session) -> None:
        table = session.table
        bidding = table.state.phase is Phase.BIDDING and table.me in table.awaited
        bidder = table.me if bidding and len(table.seats) > 1 else None
        if bidder is None:
            self._echo.show()
        else:
            self._echo.hide()
        online = table.online - set(table.seats)
        before, self._online = self._online or set(), online
        for seats, text in (
            (online - before, _("Now connected: {names}.")),
            (before - online, _("No longer connected: {names}.")),
        ):
            if names := [p.name for seat, p in enumerate(table.state.players) if seat in seats]:
                say(text.format(names=", ".join(names)))
        if session.standing in (Standing.JOINING, Standing.GONE):
            return  # The news has said so.
        if (status := boards.status_line(session)) != self._status:
            self._status = status
            say(status)
        if bidder is not None and bidder != self._bidder and self._echo.hidden:
            name = table.state.players[bidder].name
            say(_("{name}, your typing is hidden until you have bid.").format(name=name))
        self._bidder = bidder

    def news(self, event: str, text: str, data: Json) -> None:
        say(one_line(text))

    def answer(self, number: int | None, answer: Answer) -> None:
        if answer.text and answer.data.get("kind") != "empty":
            say(answer.text)
