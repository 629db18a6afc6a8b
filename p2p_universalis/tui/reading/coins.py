"""Where each of a player's coins came from and went, the latest first."""

import asyncio
from collections import Counter, deque
from collections.abc import Iterator
from typing import ClassVar

from textual import events as terminal
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static, Tab, Tabs

from p2p_universalis.present.book import captions
from p2p_universalis.present.book.contents import scene_at
from p2p_universalis.rules import Purse
from p2p_universalis.rules.events import CoinsMoved, Why
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table
from p2p_universalis.tui.reading import pages
from p2p_universalis.tui.reading.chronicle import SLICE
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.widgets.panes import Block, Page, RowList
from p2p_universalis.tui.widgets.text import BAD, GOOD, HEADING, MUTED, beside, plain, styled
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import Layer, Role, one_line
from p2p_universalis.words.purses import purse_name, why
from p2p_universalis.words.story import tell


class Account:
    """One seat's movements of coins, read outward from where the story ended when it was made."""

    def __init__(self, table: Table, seat: int) -> None:
        self.seat, self.rewinds = seat, table.rewinds
        self.rows: deque[tuple[int, CoinsMoved]] = deque()
        self.totals: Counter[Why] = Counter()
        """Over all three purses, so that a bid, which only changes purse, counts for nothing."""
        self._table = table
        self._from = self._to = table.length

    @property
    def whole(self) -> bool:
        return self._from == 0 and self._to >= self._table.length

    def read_on(self) -> int:
        """Read a slice of the newer passages and one of the older. Returns the rows put first."""
        newer = self._read(self._to, to := min(self._to + SLICE, self._table.length))
        older = self._read(start := max(self._from - SLICE, 0), self._from)
        self._from, self._to = start, to
        self.rows.extendleft(newer)
        self.rows.extend(reversed(older))
        return len(newer)

    def _read(self, start: int, end: int) -> list[tuple[int, CoinsMoved]]:
        rows = [
            (number, event)
            for number in range(start, end)
            for event in self._table.passage(number).events
            if isinstance(event, CoinsMoved) and event.who.seat == self.seat
        ]
        for _number, event in rows:
            self.totals[event.why] += event.amount
        return rows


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

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Where the coins came from and went"))
        state, me = self.table.state, self.table.me
        self._account = Account(self.table, state.order[0] if me is None else me)
        self._players = {seat: self._tab(seat) for seat in state.seating}
        self._tabs = Tabs(*self._players.values(), active=f"seat-{self._account.seat}")
        self._tabs.can_focus = False
        self._columns = Static(id="columns")
        self._index = RowList(self._row)
        self._cause, self._totals = Page(focus=False), Page()
        self._cause.id, self._totals.id = "cause", "totals"
        self._cause.border_title = plain(pgettext("ledger", "The move"))
        self._totals.border_title = plain(pgettext("ledger", "Totals by cause"))

    def body(self) -> ComposeResult:
        yield self._tabs
        yield Horizontal(Vertical(self._columns, self._index, self._cause, id="book"), self._totals)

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
            self.meanwhile(self._read_through)

    async def _read_through(self) -> None:
        while not self._account.whole:
            self._read_on()
            await asyncio.sleep(0)
        self._show()

    def _read_on(self) -> None:
        if self._account.rewinds != self.table.rewinds:
            self._account = Account(self.table, self._account.seat)
        newer, cursor = self._account.read_on(), self._index.cursor
        # Someone who reads further down keeps their row; at the top, the newest comes in.
        empty = _("No coins have moved yet.")
        self._index.show(len(self._account.rows), cursor and cursor + newer, empty)

    def _show(self) -> None:
        self._totals.show(self._summed(), same=True)
        self._index.border_subtitle = plain(self._in_short())
        self._explain()

    def on_resize(self, event: terminal.Resize) -> None:
        self.set_class(event.size.width < 120, "-narrow")
        self.call_after_refresh(self._fit)

    def _fit(self) -> None:
        scene, cause = pgettext("ledger", "Scene"), pgettext("ledger", "Cause")
        left = pgettext("ledger", "Left").rjust(11)
        width = self._index.row_width
        self._columns.update(beside(plain(f"{scene:<6}{cause}"), plain(f"{'±':>4} {left}"), width))
        self._show()

    def _row(self, number: int, width: int) -> Content:
        move, event = self._account.rows[number]
        cause = why(event.why)
        if event.other and event.other.seat != event.who.seat:
            cause += f" {'→' if event.amount < 0 else '←'} {one_line(event.other.name)}"
        left = plain(f"{event.balance:>11}", "bold")
        if event.purse is not Purse.COINS:
            left = plain(f"{purse_name(event.purse)} {event.balance}".rjust(11), MUTED)
        scene = plain(f"{scene_at(self.table.state, move) or '–':<6}", MUTED)
        return beside(scene + plain(cause), _signed(event.amount) + " " + left, width)

    @on(RowList.Moved)
    def _explain(self) -> None:
        blocks = []
        if self._account.rows:
            move, event = self._account.rows[self._index.cursor]
            lines = tell(self.table.passage(move).events) if move < self.table.length else []
            blocks = [
                Block(styled(line.spans))
                for line in lines
                if line.layer is not Layer.DETAIL and line.spans[0].role is not Role.HEADING
            ] or [pages.said(why(event.why), MUTED)]
            if move in self.table.state.struck:
                blocks.insert(0, pages.said(f"({captions.struck_out()})", MUTED))
        self._cause.show(blocks)

    def _in_short(self) -> str:
        if not self._account.whole:
            return _("Still counting…")
        totals = self._account.totals.values()
        got, spent = sum(n for n in totals if n > 0), -sum(n for n in totals if n < 0)
        text = _("got {got}, spent {spent}, {left} left")
        return text.format(got=got, spent=spent, left=got - spent)

    def _summed(self) -> Iterator[Block]:
        state, account, width = self.table.state, self._account, min(self._totals.room - 1, 60)
        if account.seat >= len(state.players):
            return  # Their joining was taken back.
        player = state.players[account.seat]
        framing = state.scene and state.scene.framer == account.seat
        purses = player.coins, state.budget if framing else 0, player.winnings
        yield pages.said(pgettext("ledger", "Now"), HEADING)
        for purse, amount in zip(Purse, purses, strict=True):
            if amount or purse is Purse.COINS:
                yield Block(beside(plain(purse_name(purse)), plain(str(amount), "bold"), width))
        if not account.whole:
            yield from (pages.GAP, pages.said(_("Still counting…"), MUTED))
            return
        for sign, title in ((1, pgettext("ledger", "Got")), (-1, pgettext("ledger", "Spent"))):
            causes = [(cause, total) for cause, total in account.totals.items() if total * sign > 0]
            if causes:
                whole = _signed(sum(total for _cause, total in causes))
                yield from (pages.GAP, Block(beside(plain(title, HEADING), whole, width)))
            for cause, total in sorted(causes, key=lambda pair: -abs(pair[1])):
                *first, last = plain(why(cause)).wrap(max(width - 6, 2))
                yield from map(Block, [*first, beside(last, _signed(total), width)])

    def action_sum(self) -> None:
        self.toggle_class("-summing")
        self.set_focus(self._totals if self.has_class("-summing") else self._index)
        self.call_after_refresh(self._fit)

    def action_turn(self, by: int) -> None:
        seats = list(self._players)
        self._tabs.active = f"seat-{seats[(seats.index(self._account.seat) + by) % len(seats)]}"

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        seat = next(seat for seat, tab in self._players.items() if tab is event.tab)
        if seat != self._account.seat:
            self._account = Account(self.table, seat)
            self._index.show(0, 0)
            self._count()


def _signed(amount: int) -> Content:
    return plain(f"{amount:+4}".replace("-", "−"), GOOD if amount > 0 else BAD)
