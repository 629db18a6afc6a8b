"""The book: every component, fact, tenet and scene, to search and to read."""

import asyncio
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Tab, Tabs

from p2p_universalis.rules import Phase, fold
from p2p_universalis.table.session import Session
from p2p_universalis.tui.reading.chronicle import chronicle
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.reading.shelves import Components, shelves
from p2p_universalis.tui.widgets.panes import Page, RowList
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import N_, _


class BookScreen(ReadingScreen[int]):
    """Dismisses with a component's id if the player wants to act on it."""

    DEFAULT_CSS = """
    BookScreen {
        Input, Input:focus { padding: 0 1; background: $panel; }
        RowList { width: 2fr; max-width: 52; }
        Page { width: 3fr; }
        &.-reading RowList { display: none; }
    }
    """
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "turn(1)", N_("Next section"), priority=True),
        Binding("shift+tab", "turn(-1)", show=False, priority=True),
        Binding("enter", "read", N_("Read it"), priority=True),
        Binding("f2", "act", N_("Act on it")),
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("pageup", "leap(-1)", show=False, priority=True),
        Binding("pagedown", "leap(1)", show=False, priority=True),
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", show=False),
    ]

    def __init__(self, session: Session) -> None:
        title = _("The book of “{title}”").format(title=session.table.state.setup.title)
        super().__init__(session, title)
        self._shelves = shelves(self.table)
        self._shelf = self._shelves[0]
        self._keys: list[int] = []
        self._opened: tuple[object, int | None] | None = None
        self._sections = [Tab(plain(s.name), id=f"shelf-{n}") for n, s in enumerate(self._shelves)]
        self._tabs = Tabs(*self._sections)
        self._tabs.can_focus = False
        self._search = Input(placeholder=_("Type to search"), compact=True, select_on_focus=False)
        self._index = RowList(self._row, focus=False)
        self._page = Page(focus=False)

    def body(self) -> ComposeResult:
        yield self._tabs
        yield self._search
        yield Horizontal(self._index, self._page)

    @property
    def chosen(self) -> int | None:
        return self._keys[self._index.cursor] if self._keys else None

    def follow(self, moved: bool) -> None:
        if moved:
            if not chronicle(self.table).read_on(self.table):
                self.meanwhile(self._read_through)
            self._list(self.chosen)

    async def _read_through(self) -> None:
        while not chronicle(self.table).read_on(self.table):
            await asyncio.sleep(0)
        self._list(self.chosen)

    def _list(self, keep: int | None = None) -> None:
        words = fold(self._search.value).split()
        for tab, shelf in zip(self._sections, self._shelves, strict=True):
            found = shelf.find(words)
            if tab.label_text != (label := f"{shelf.name} {len(found)}"):
                tab.label = plain(label)
            if shelf is self._shelf:
                self._keys = found
        cursor = self._keys.index(keep) if keep is not None and keep in self._keys else 0
        empty = _("Nothing matches.") if words else self._shelf.empty
        self._index.show(len(self._keys), cursor, empty)
        self._index.border_subtitle = plain(self._shelf.legend)
        self._open()

    def _row(self, number: int, width: int) -> Content:
        return self._shelf.row(self._keys[number], width)

    @on(RowList.Moved)
    def _open(self) -> None:
        if self._seen != (self.table.length, self.table.rewinds):
            return  # The list is about to be made anew.
        before, self._opened = self._opened, (self._shelf, self.chosen)
        blocks = () if self.chosen is None else self._shelf.page(self.chosen)
        self._page.show(blocks, same=before == self._opened)
        unread = chronicle(self.table).length < self.table.length
        self._page.border_subtitle = plain(_("Reading the story…") if unread else "")
        self.offer("read", "act")

    def on_input_changed(self) -> None:
        self._list()

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if (shelf := self._shelves[self._sections.index(event.tab)]) is not self._shelf:
            self._shelf = shelf
            self._spread(False)
            self._list()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "read":
            return self.chosen is not None and not self.has_class("-reading")
        if action == "act":
            playing = self.table.me is not None and self.table.state.phase is not Phase.ENDED
            return playing and self.chosen is not None and isinstance(self._shelf, Components)
        return True

    def action_turn(self, by: int) -> None:
        place = (self._shelves.index(self._shelf) + by) % len(self._shelves)
        self._tabs.active = f"shelf-{place}"

    def action_step(self, by: int) -> None:
        self._index.action_step(by)

    def action_leap(self, by: int) -> None:
        if self.has_class("-reading"):
            self._page.action_page(by)
        else:
            self._index.action_leap(by)

    @on(RowList.Opened)
    def action_read(self) -> None:
        self._spread(True)

    def action_act(self) -> None:
        self.close(self.chosen)

    def action_back(self) -> None:
        if self.has_class("-reading"):
            self._spread(False)
        else:
            self.close(None)

    def _spread(self, reading: bool) -> None:
        """Give the page the whole width and the arrow keys, or hand them back to the list."""
        self.set_class(reading, "-reading")
        self._page.can_focus = reading
        self.set_focus(self._page if reading else self._search)
        self.offer("read", "act")
