"""The book: every component, fact, tenet and scene, to search and to read."""

import asyncio
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Tab, Tabs

from p2p_universalis.present.book.sections import sections
from p2p_universalis.present.book.story_index import story_index
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import fold
from p2p_universalis.tui.reading.screen import ReadingScreen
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

    def __init__(self, viewer: Viewer) -> None:
        title = _("The book of “{title}”").format(title=viewer.state.setup.title)
        super().__init__(viewer, title)
        self._sections = sections(self.view)
        self._section = self._sections[0]
        self._keys: list[int] = []
        self._opened: tuple[object, int | None] | None = None
        self._tab_list = [Tab(plain(section.name)) for section in self._sections]
        self._tabs = Tabs(*self._tab_list)
        self._tabs.can_focus = False
        self._search = Input(placeholder=_("Type to search"), compact=True, select_on_focus=False)
        self._rows = RowList(lambda row: self._section.row(self._keys[row]), focus=False)
        self._page = Page(focus=False)

    def body(self) -> ComposeResult:
        yield self._tabs
        yield self._search
        yield Horizontal(self._rows, self._page)

    @property
    def chosen(self) -> int | None:
        return self._keys[self._rows.cursor] if self._keys else None

    def follow(self, moved: bool) -> None:
        if moved:
            if not story_index(self.table).read_on(self.table):
                self.work_between_keys(self._read_through)
            self._list(self.chosen)

    async def _read_through(self) -> None:
        while not story_index(self.table).read_on(self.table):
            await asyncio.sleep(0)
        self._list(self.chosen)

    def _list(self, keep: int | None = None) -> None:
        words = fold(self._search.value).split()
        for tab, section in zip(self._tab_list, self._sections, strict=True):
            found = section.find(words)
            if tab.label_text != (label := f"{section.name} {len(found)}"):
                tab.label = plain(label)
            if section is self._section:
                self._keys = found
        cursor = self._keys.index(keep) if keep is not None and keep in self._keys else 0
        empty = _("Nothing matches.") if words else self._section.empty
        self._rows.show(len(self._keys), cursor, empty)
        self._rows.border_subtitle = plain(self._section.legend)
        self._open()

    @on(RowList.Moved)
    def _open(self) -> None:
        if self._seen != (self.table.length, self.table.rewinds):
            return  # The list is about to be made anew.
        before, self._opened = self._opened, (self._section, self.chosen)
        page = () if self.chosen is None else self._section.page(self.chosen)
        self._page.show(page, same=before == self._opened)
        unread = story_index(self.table).length < self.table.length
        self._page.border_subtitle = plain(_("Reading the story…") if unread else "")
        self.refresh_footer("read", "act")

    def on_input_changed(self) -> None:
        self._list()

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if (section := self._sections[self._tab_list.index(event.tab)]) is not self._section:
            self._section = section
            self._widen_page(False)
            self._list()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "read":
            return self.chosen is not None and not self.has_class("-reading")
        if action == "act":
            return self.chosen is not None and self._section.can_act
        return True

    def action_turn(self, by: int) -> None:
        (self._tabs.action_next_tab if by > 0 else self._tabs.action_previous_tab)()

    def action_step(self, by: int) -> None:
        self._rows.action_step(by)

    def action_leap(self, by: int) -> None:
        if self.has_class("-reading"):
            self._page.action_page(by)
        else:
            self._rows.action_leap(by)

    @on(RowList.DoubleClicked)
    def action_read(self) -> None:
        self._widen_page(True)

    def action_act(self) -> None:
        self.close(self.chosen)

    def action_back(self) -> None:
        if self.has_class("-reading"):
            self._widen_page(False)
        else:
            self.close(None)

    def _widen_page(self, reading: bool) -> None:
        """Give the page the whole width and the arrow keys, or hand them back to the list."""
        self.set_class(reading, "-reading")
        self._page.can_focus = reading
        self.set_focus(self._page if reading else self._search)
        self.refresh_footer("read", "act")
