"""The QR code that seats a phone, the address of the big screen, and handing a seat back."""

from collections.abc import Callable, Iterable

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Button, Static

from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing
from p2p_universalis.tui.widgets.dialog import Confirm, Dialog, button
from p2p_universalis.tui.widgets.text import HEADING, MUTED, plain
from p2p_universalis.web import command, qr
from p2p_universalis.web.server import PhoneServer
from p2p_universalis.words.i18n import _
from p2p_universalis.words.terms import listed


class PhonesDialog(Dialog[None]):
    READING = True
    DEFAULT_CSS = """
    PhonesDialog {
        #box { width: 80; }
        #qr { width: auto; margin-right: 1; color: #000000; background: #ffffff; }
        #about { width: 1fr; }
    }
    """

    def __init__(self, session: Session, argument: str = "") -> None:
        super().__init__(_("Invite a phone"))
        self._session, self._argument = session, argument
        self._address = 0
        self._claim = ""
        self._stop_watching: Callable[[], None] = lambda: None

    def body(self) -> ComposeResult:
        yield HorizontalGroup(Static(id="qr"), Static(id="about"))

    def buttons(self) -> Iterable[Button]:
        yield button(_("Close"), "cancel", "primary")
        yield button(_("Hand it back"), "hand-back")
        yield button(_("Other address"), "other")
        yield button(_("New QR code"), "renew")
        yield button(_("Turn off"), "off")

    async def on_mount(self) -> None:
        self._stop_watching = self._session.table.watch(self._heard)
        self.app.clear_notifications()  # The news of a claim would cover the button for it.
        await self._run(self._argument)

    def on_unmount(self) -> None:
        self._stop_watching()

    def _heard(self) -> None:
        self.call_later(self._show)

    async def _run(self, argument: str) -> None:
        answer = await command.phones(self._session, argument)
        if self._session.phones is None or "player" in answer.data:
            self.notify(answer.text, severity="information" if answer.ok else "warning")
            self.close(None)
            return
        self.complain("" if answer.ok or answer.data["kind"] == "no_network" else answer.text)
        self._show()

    def _show(self) -> None:
        if not isinstance(server := self._session.phones, PhoneServer):
            return
        count, claims = len(server.invitations), server.claims
        code, about = [], [plain(command.no_network())]
        if count:
            invitation = server.invitations[self._address % count]
            code = qr.half_blocks(invitation)
            about = self._about(invitation, server.watch_addresses[self._address % count])
        self._claim = claims[-1].number if claims else ""
        if claims:
            asks = _("The phone that shows {number} asks for {name}'s seat.")
            about[0] = plain(asks.format(number=self._claim, name=claims[-1].view.name), HEADING)
        self.query_one("#qr", Static).update(Content("\n".join(code)))
        self.query_one("#about", Static).update(Content("\n\n").join(about))
        self.query_one("#hand-back").display = bool(claims)
        self.query_one("#other").display = count > 1 and not claims

    def _about(self, invitation: str, watch: str) -> list[Content]:
        guests = [each.name for each in self._session.guests if each.standing is not Standing.GONE]
        seated = _("On phones: {names}").format(names=listed(guests)) if guests else ""
        return [
            plain(seated or _("Scan to take a seat"), HEADING),
            plain(command.same_wifi()),
            plain(_("The same address, to type:") + "\n", MUTED) + _address(invitation),
            plain(_("To watch on a big screen:") + "\n", MUTED) + _address(watch),
        ]

    @on(Button.Pressed, "#hand-back")
    def _hand_back(self) -> None:
        question = _(
            "Look at that phone: does it show {number}, and is it in the right hands? It will "
            "see that seat's bids and secrets."
        )
        self._ask(_("Hand it back"), question.format(number=self._claim), self._claim)

    @on(Button.Pressed, "#renew")
    def _renew(self) -> None:
        question = _(
            "This QR code and the big screen's address will stop working. Phones that have seats "
            "keep them."
        )
        self._ask(_("New QR code"), question, "new")

    def _ask(self, verb: str, question: str, argument: str) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self.call_later(self._run, argument)

        self.app.push_screen(Confirm(verb, question, verb), answered)

    @on(Button.Pressed, "#other")
    def _next_address(self) -> None:
        self._address += 1
        self._show()

    @on(Button.Pressed, "#off")
    async def _turn_off(self) -> None:
        await self._run("off")


def _address(address: str) -> Content:
    """It is too long for one line. A terminal that knows links opens it whole."""
    return Content(address.replace("#", "\n#")).stylize(f"link='{address}'")
