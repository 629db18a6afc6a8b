"""Where each of a player's coins came from and went, the latest first."""

import asyncio
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static, Tab, Tabs

from p2p_universalis.present.coins import Account
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.widgets.panes import Page, RowList, row_line
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import one_line


class CoinsScreen(ReadingScreen[None]):
    DEFAULT_CSS = """
    CoinsScreen {
        #book { width: 1fr; }
        #columns { height: 1; padding-left: 3; color: $text-muted; text-wrap: nowrap; }
        #cause { height: 4; }
        #totals { width: 48; margin-top: 1; }
        &.-narrow #totals, &.-narrow.-summing #book { display: none; }
        &.-narrow.-summing #totals { display: block; width: 1fr; margin: 0; }
    }
    """
    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "sum", N_("Totals or moves"), priority=True),
        Binding("right", "turn(1)", N_("Next player"), priority=True),
        Binding("left", "turn(-1)", show=False, priority=True),
    ]

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer, _("Where the coins came from and went"))
        state, me = self.view.state, self.view.seat
        self._account = Account(self.view, state.order[0] if me is None else me)
        self._players = {seat: self._tab(seat) for seat in state.seating}
        self._tabs = Tabs(*self._players.values(), active=f"seat-{self._account.seat}")
        self._tabs.can_focus = False
        self._columns = Static(id="columns")
        self._rows = RowList(lambda number: self._account.row(number))
        self._cause, self._totals = Page("cause", focus=False), Page("totals", widest=60)
        self._cause.border_title = plain(pgettext("ledger", "The move"))
        self._totals.border_title = plain(pgettext("ledger", "Totals by cause"))

    def body(self) -> ComposeResult:
        yield self._tabs
        yield Horizontal(Vertical(self._columns, self._rows, self._cause, id="book"), self._totals)

    def follow(self, moved: bool) -> None:
        if not moved:
            return
        for seat in self.table.state.seating:
            if seat not in self._players:
                self._players[seat] = self._tab(seat)
                self._tabs.add_tab(self._players[seat])
        self._count()

    def _tab(self, seat: int) -> Tab:
        return Tab(plain(one_line(self.table.state.players[seat].name)), id=f"seat-{seat}")

    def _count(self) -> None:
        self._read_on()
        self._show()
        if not self._account.whole:
            self.work_between_keys(self._read_through)

    async def _read_through(self) -> None:
        while not self._account.whole:
            self._read_on()
            await asyncio.sleep(0)
        self._show()

    def _read_on(self) -> None:
        if self._account.rewinds != self.table.rewinds:
            self._account = Account(self.view, self._account.seat)
        newer, cursor = self._account.read_on(), self._rows.cursor
        # Someone who reads further down keeps their row; at the top, the newest comes in.
        empty = _("No coins have moved yet.")
        self._rows.show(len(self._account.rows), cursor and cursor + newer, empty)

    def _show(self) -> None:
        self._totals.show(list(self._account.summary()), same=True)
        self._rows.border_subtitle = plain(self._account.in_short())
        self._explain()

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < 120, "-narrow")
        self.call_after_refresh(self._fit)

    def _fit(self) -> None:
        self._columns.update(row_line(self._account.headings(), self._rows.row_width))

    @on(RowList.Moved)
    def _explain(self) -> None:
        self._cause.show(list(self._account.cause(self._rows.cursor)) if self._account.rows else ())

    def action_sum(self) -> None:
        self.toggle_class("-summing")
        self.set_focus(self._totals if self.has_class("-summing") else self._rows)
        self.call_after_refresh(self._fit)

    def action_turn(self, by: int) -> None:
        (self._tabs.action_next_tab if by > 0 else self._tabs.action_previous_tab)()

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        seat = next(seat for seat, tab in self._players.items() if tab is event.tab)
        if seat != self._account.seat:
            self._account = Account(self.view, seat)
            self._rows.show(0, 0)
            self._count()
