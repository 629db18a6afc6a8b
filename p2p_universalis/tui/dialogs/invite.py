"""What to tell people so that they can join or watch."""

from collections.abc import Iterable

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Button, Static

from p2p_universalis.network.addresses import parse_address
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.pairing import codes
from p2p_universalis.table.session import Session
from p2p_universalis.tui.widgets.dialog import Confirm, button
from p2p_universalis.tui.widgets.fields import Field
from p2p_universalis.tui.widgets.form import FormDialog, row
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import LANGUAGES, _
from p2p_universalis.words.network import discovery_status

_MOST_ADDRESSES = 4


class InviteDialog(FormDialog[None]):
    READING = True

    def __init__(self, session: Session) -> None:
        super().__init__(_("Invite people"))
        self._session = session

    def body(self) -> ComposeResult:
        if self._session.info.local:
            yield Static(plain(_("This game is played on one laptop, so it has no code.")))
            return
        yield row(_("Players' code"), Static(id="code"))
        yield row(_("To watch"), Static(id="watch"))
        yield row(_("This computer"), Static(id="addresses"))
        yield Static(id="discovery", classes="hint gap")

    def buttons(self) -> Iterable[Button]:
        yield button(_("Close"), "cancel", "primary")
        if self._session.code:
            yield button(_("New codes"), "renew")
        if not self._session.info.local:
            yield button(_("Call an address"), "dial")

    def on_mount(self) -> None:
        if not self._session.info.local:
            self._show()
            self._unwatch = self._session.table.watch(self._heard)

    def on_unmount(self) -> None:
        if not self._session.info.local:
            self._unwatch()

    def _heard(self) -> None:
        self.call_later(self._show)

    def _show(self) -> None:
        session = self._session
        if session.code:
            code, watch = _spelled(session.code), _spelled(session.watch_code())
        elif session.view.seat is None:
            code = watch = plain(_("Only a seated player can let people in."))
        else:
            code = watch = plain(_("Until the game starts, ask the host."))
        addresses = [str(address.without_zone()) for address in session.addresses]
        status = discovery_status(session.discovery)
        if session.discovery is Discovery.ON:
            status += " " + _("If a friend does not see yours, give them an address too.")
        for id, content in {
            "code": code,
            "watch": watch,
            "addresses": plain("\n".join(addresses[:_MOST_ADDRESSES]) or _("not on any network")),
            "discovery": plain(status),
        }.items():
            self.query_one(f"#{id}", Static).update(content)

    @on(Button.Pressed, "#renew")
    def _renew(self) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self._session.renew_code()

        question = _(
            "The codes shown here will stop working. Those who have already joined stay. Other "
            "players' computers keep their own codes."
        )
        self.app.push_screen(Confirm(_("New codes"), question, _("Change the codes")), answered)

    @on(Button.Pressed, "#dial")
    def _dial(self) -> None:
        self.app.push_screen(_Dial(self._session))


def _spelled(code: str) -> Content:
    others = [other for other in (codes.spell(code, each) for each in LANGUAGES) if other != code]
    also = _("the same code: {code}").format(code=", ".join(others))
    return Content("\n").join([plain(code, "bold $text-primary"), plain(also, "dim")])


class _Dial(FormDialog[None]):
    def __init__(self, session: Session) -> None:
        super().__init__(_("Call an address"), _("Connect"))
        self._session = session

    def body(self) -> ComposeResult:
        why = _("If a player of this game stays offline, type the address from their invitation.")
        yield Static(plain(why), classes="hint")
        yield row(_("Address"), Field("address", hint="192.168.1.5:4100", required=True))

    def submit(self) -> None:
        address = parse_address(self.text("address"))
        self._session.add_address(address)
        calling = _("Calling {address}. When that player answers, they show as online.")
        self.notify(calling.format(address=address))
        self.close(None)
