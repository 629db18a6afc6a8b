"""The "previously" that a player reads on coming back to a game."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from p2p_universalis.present import recap
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.widgets.panes import Page
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import N_, _


class RecapScreen(ReadingScreen[None]):
    DEFAULT_CSS = """
    RecapScreen {
        #now { height: auto; max-height: 3; padding: 0 2; text-style: bold; }
    }
    """
    AUTO_FOCUS = "Page"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "back", N_("To the table"))]

    def __init__(self, viewer: Viewer) -> None:
        title = _("Previously in “{title}”").format(title=viewer.state.setup.title)
        super().__init__(viewer, title)
        self._page, self._now = Page(), Static(id="now")

    def body(self) -> ComposeResult:
        yield from (self._page, self._now)

    def follow(self, moved: bool) -> None:
        self._now.update(plain(recap.whose_turn(self.viewer)))
        if moved:
            self._page.show(recap.recap(self.view), same=True)
