"""Going on without a majority (G6): choosing who stays in the branch."""

from collections.abc import Iterable

from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Static

from p2p_universalis import commands
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.values import TableRefusal
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.widgets.dialog import button
from p2p_universalis.tui.widgets.fields import Tick
from p2p_universalis.tui.widgets.form import FormDialog
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain


class BranchForm(FormDialog[None]):
    def __init__(self, viewer: Viewer, typed: str = "") -> None:
        super().__init__(_("Branch the game"), _("Make the branch"))
        self._session, self._view = viewer.session, viewer.view
        self._obstacle = explain(TableRefusal.NO_SEAT) if self._view.seat is None else ""
        if viewer.session.seat is None:
            self._obstacle = _("A practice game is not saved, so this is only for real games.")
        self._ticks: dict[int, Tick] = {}
        self._named = commands.players(typed, viewer.state) if typed else None

    def on_mount(self) -> None:
        if isinstance(self._named, commands.Mistake):
            self.complain(self._named.message)

    def body(self) -> ComposeResult:
        table = self._session.table
        if self._obstacle:
            yield Static(plain(self._obstacle))
            return
        about = _(
            "A branch is a separate game that goes on from this moment. It needs no vote, so it "
            "helps when too many are away. This game stays saved as it is."
        )
        yield Static(plain(about))
        yield Static(plain(_("Who stays with you? Space ticks a name.")), classes="hint gap")
        ticked = self._named if isinstance(self._named, tuple) else table.online
        for seat in table.state.order:
            if seat != self._view.seat:
                name, here = table.state.players[seat].name, seat in table.online
                label = name if here else _("{name} (not connected)").format(name=name)
                self._ticks[seat] = Tick(label, seat in ticked)
                yield self._ticks[seat]

    def buttons(self) -> Iterable[Widget]:
        return [button(_("Close"), "cancel")] if self._obstacle else super().buttons()

    def submit(self) -> None:
        keep = [seat for seat, tick in self._ticks.items() if tick.value]
        if (me := self._view.seat) is not None:
            keep.append(me)
        app_of(self).open_seat(self._session.branch(keep, self._view))
        self.busy = True
