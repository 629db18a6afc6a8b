"""The network check, with what needs fixing first."""

from collections.abc import Iterable

from textual.app import ComposeResult
from textual.widgets import Button

from p2p_universalis.network.doctor import Level, examine
from p2p_universalis.table.session import Session, interfaces
from p2p_universalis.tui.widgets.dialog import Dialog, button
from p2p_universalis.tui.widgets.sheet import Row, Sheet
from p2p_universalis.tui.widgets.text import MUTED, plain
from p2p_universalis.words import network
from p2p_universalis.words.i18n import _

_MARKS = {
    Level.PROBLEM: ("✗", "bold $text-error"),
    Level.NOTE: ("!", "bold $text-warning"),
    Level.OK: ("✓", "bold $text-success"),
}


class NetworkCheck(Dialog[None]):
    DEFAULT_CSS = "NetworkCheck Sheet { height: auto; }"
    READING = True

    def __init__(self, session: Session | None = None) -> None:
        super().__init__(_("Check the network"))
        self._session, self._findings = session, Sheet(focus=False)

    def body(self) -> ComposeResult:
        yield self._findings

    def buttons(self) -> Iterable[Button]:
        return [button(_("Close"), "cancel", "primary"), button(_("Check again"), "ok")]

    def on_mount(self) -> None:
        self.accept()

    def accept(self) -> None:
        self.run_worker(self._examine(), exclusive=True)

    async def _examine(self) -> None:
        self._findings.show([Row(plain(_("Listening for a few seconds…"), MUTED))])
        found = [(each.level, network.finding(each)) for each in await examine(interfaces())]
        if session := self._session:
            names = (session.table.state.players[seat].name for seat in sorted(session.seen))
            found += [(Level.NOTE, network.unreachable_peer(name)) for name in names]
        self._findings.show(list(_report(found))[1:])


def _report(found: list[tuple[Level, str]]) -> Iterable[Row]:
    """Each level begins with a gap."""
    for level, (mark, style) in _MARKS.items():
        if texts := [text for each, text in found if each is level]:
            yield from (Row(), Row(plain(network.level(level), style)))
        yield from (Row(plain(f"{mark} ", style) + plain(text), indent=2) for text in texts)
