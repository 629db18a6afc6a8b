"""The network check, with what needs fixing first."""

from collections.abc import Iterable

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widget import Widget
from textual.widgets import Button, Static

from p2p_universalis.network.doctor import Level, examine
from p2p_universalis.table.session import Session, interfaces
from p2p_universalis.tui.widgets.dialog import Dialog, button
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words import network
from p2p_universalis.words.i18n import _

_MARKS = {
    Level.PROBLEM: ("✗", "bold $text-error"),
    Level.NOTE: ("!", "bold $text-warning"),
    Level.OK: ("✓", "bold $text-success"),
}


class NetworkCheck(Dialog[None]):
    DEFAULT_CSS = "NetworkCheck { .mark { width: 2; } .finding { width: 1fr; } }"
    READING = True

    def __init__(self, session: Session | None = None) -> None:
        super().__init__(_("Check the network"))
        self._session = session

    def body(self) -> ComposeResult:
        yield VerticalGroup(id="findings")

    def buttons(self) -> Iterable[Button]:
        return [button(_("Close"), "cancel", "primary"), button(_("Check again"), "ok")]

    def on_mount(self) -> None:
        self.accept()

    def accept(self) -> None:
        self.run_worker(self._examine(), exclusive=True)

    async def _examine(self) -> None:
        shown = self.query_one("#findings")
        await shown.remove_children()
        await shown.mount(Static(plain(_("Listening for a few seconds…")), classes="hint"))
        found = [(each.level, network.finding(each)) for each in await examine(interfaces())]
        if session := self._session:
            names = (session.table.state.players[seat].name for seat in sorted(session.seen))
            found += [(Level.NOTE, network.unreachable_peer(name)) for name in names]
        await shown.remove_children()
        await shown.mount_all(_report(found))


def _report(found: list[tuple[Level, str]]) -> Iterable[Widget]:
    gap = ""
    for level, (mark, style) in _MARKS.items():
        if texts := [text for each, text in found if each is level]:
            yield Static(plain(network.level(level), style), classes=gap)
            gap = "gap"
        for text in texts:
            yield HorizontalGroup(
                Static(plain(mark, style), classes="mark"), Static(plain(text), classes="finding")
            )
