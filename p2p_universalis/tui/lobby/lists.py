"""The lobby's two lists: tables nearby and saved games."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical
from textual.widgets import Button, Input, OptionList, Static
from textual.widgets.option_list import Option

from p2p_universalis.network.discovery.browser import Advert, Browser, Discovery
from p2p_universalis.present import game_lists
from p2p_universalis.storage.seats import SavedSeat, saved_seats, unreadable_seats
from p2p_universalis.table.session import interfaces
from p2p_universalis.tui.dialogs.network_check import NetworkCheck
from p2p_universalis.tui.lobby.cards import card
from p2p_universalis.tui.lobby.forms import JoinForm
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.widgets.dialog import Dialog, NoticeDialog, button
from p2p_universalis.tui.widgets.fields import Field, Listing
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.network import discovery_status
from p2p_universalis.words.table import explain


def _ruled(options: Iterable[Option]) -> list[Option | None]:
    return [each for option in options for each in (option, None)][:-1]


class _ReturnDialog(Dialog[None]):
    """A player who dropped out picks the table from the list, and needs no code."""

    def __init__(self, seat: SavedSeat, join: Callable[[], JoinForm]) -> None:
        super().__init__(seat.info.title)
        self._seat, self._join = seat, join

    def body(self) -> ComposeResult:
        text = _("This computer already has a seat at this table: {name}.")
        yield Static(plain(text.format(name=self._seat.info.name)))

    def buttons(self) -> Iterable[Button]:
        yield button(_("Return to it"), "ok", "primary")
        yield button(_("Ask for another seat"), "other")
        yield button(_("Cancel"), "cancel")

    def accept(self) -> None:
        app_of(self).open_seat(self._seat)

    @on(Button.Pressed, "#other")
    def _other(self) -> None:
        self.app.switch_screen(self._join())


class Nearby(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "unfilter", show=False)]

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.browser = Browser(interfaces(), self._heard)
        self._filter = Field("filter", hint=_("Search by title, host or language"))
        self._list = Listing(id="tables")
        self._listed: list[Advert] = []

    def compose(self) -> ComposeResult:
        yield self._filter
        yield self._list
        with Vertical(id="nothing"):
            yield Static(id="why")
            with HorizontalGroup():
                yield button(_("Check the network"), "check")
                yield button(_("Join by address"), "by-address")

    async def on_mount(self) -> None:
        await self.browser.start()
        self._show()

    async def on_unmount(self) -> None:
        await self.browser.close()

    def _heard(self) -> None:
        self.call_later(self._show)  # Through the queue, which closes before the children go.

    def search(self) -> None:
        if self._filter.display:
            self._filter.focus()

    @on(Input.Changed)
    def _show(self) -> None:
        adverts = [table.advert for table in self.browser.tables]
        wanted = self._filter.value
        found = game_lists.search_tables(adverts, wanted)
        count = f"{len(found)} / {len(adverts)}" if wanted else str(len(adverts))
        self.border_title = plain(_("Tables nearby") + (f": {count}" if adverts else ""))
        if found != self._listed:
            self._listed = found
            # The cursor stays on its table while others come and go.
            at = self._list.highlighted_option
            ids = [advert.table.hex() for advert in found]
            cards = (card(game_lists.table_nearby(advert)) for advert in found)
            self._list.set_options(_ruled(map(Option, cards, ids)))
            self._list.highlighted = ids.index(at.id) if at and at.id in ids else 0
        self._filter.display = bool(adverts or wanted)
        self._list.display = bool(found)
        self.query_one("#nothing").display = not found
        self.query_one("#why", Static).update(plain(self._why_empty(bool(adverts))))
        focused = self.screen.focused
        if focused and not all(node.display for node in focused.ancestors_with_self):
            self.screen.query_one("#menu").focus()

    def _why_empty(self, filtered: bool) -> str:
        if filtered:
            return _("Nothing matches.")
        if self.browser.status in (Discovery.STARTING, Discovery.ON):
            return _("None yet. When a friend on this network hosts a table, it appears here.")
        return discovery_status(self.browser.status)

    def action_unfilter(self) -> None:
        self._filter.clear()
        self.screen.query_one("#menu").focus()

    @on(Input.Submitted)
    def _to_list(self) -> None:
        if self._listed:
            self._list.focus()

    @on(OptionList.OptionSelected)
    def _join(self, event: OptionList.OptionSelected) -> None:
        for table in self.browser.tables:
            if table.advert.table.hex() == event.option_id:
                join = partial(JoinForm, self.browser, table)
                for seat in self.screen.query_one(Saved).seats:
                    info = seat.info
                    if info.lineage.games[-1] == table.advert.table and not info.spectator:
                        self.app.push_screen(_ReturnDialog(seat, join))
                        return
                self.app.push_screen(join())

    @on(Button.Pressed, "#check")
    def _check(self) -> None:
        self.app.push_screen(NetworkCheck())

    @on(Button.Pressed, "#by-address")
    def _by_address(self) -> None:
        self.app.push_screen(JoinForm(self.browser))


class Saved(Vertical):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = plain(_("My saved games"))

    def compose(self) -> ComposeResult:
        self.seats, self._unreadable = saved_seats(), unreadable_seats()
        games = [
            *map(game_lists.saved_game, self.seats),
            *map(game_lists.unreadable_game, self._unreadable),
        ]
        if games:
            yield Listing(*_ruled(Option(card(game)) for game in games), id="saved")
        else:
            yield Static(plain(_("Every game you play is saved here by itself.")), classes="hint")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self.seats):
            app_of(self).open_seat(self.seats[event.option_index])
        else:
            failure = self._unreadable[event.option_index - len(self.seats)]
            self.app.push_screen(NoticeDialog(_("The table did not open"), explain(failure)))
