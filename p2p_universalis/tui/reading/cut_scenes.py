"""Cut scenes: the lines that lost a race, to read and to tell again (G5)."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from p2p_universalis.present import cut_scenes
from p2p_universalis.present.book import captions
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.values import Passage
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.widgets.panes import Page, RowList
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import N_, _


class CutScenesScreen(ReadingScreen[str]):
    """Dismisses with a line for the composer if the player wants to tell it again."""

    DEFAULT_CSS = "CutScenesScreen .pane { width: 1fr; }"
    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "again", N_("Tell it again"))]

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer, captions.heading("cut"))
        self._cuts: list[list[Passage]] | None = None
        self._lost: list[cut_scenes.CutMove] = []
        self._rows = RowList(lambda number: cut_scenes.row(self.view, self._lost[number]))
        self._page = Page()

    def body(self) -> ComposeResult:
        yield Static(plain(captions.cut_note()), classes="hint")
        yield Horizontal(self._rows, self._page)

    @property
    def _chosen(self) -> cut_scenes.CutMove | None:
        return self._lost[self._rows.cursor] if self._lost else None

    def follow(self, moved: bool) -> None:
        # A lost line can arrive while the story stands still.
        if (cuts := self.table.cut_scenes()) == self._cuts:
            return
        chosen, self._cuts = self._chosen, cuts
        self._lost = cut_scenes.cut_moves(cuts)
        places = (n for n, lost in enumerate(self._lost) if chosen and lost[0] == chosen.passage)
        empty = _("Nothing has been cut. When two players move at once, the loser's line is here.")
        self._rows.show(len(self._lost), next(places, 0), empty)
        self._page.display = bool(self._lost)
        self._open()

    @on(RowList.Moved)
    def _open(self) -> None:
        self._page.show(cut_scenes.page(self.view, self._chosen) if self._chosen else ())
        self.refresh_footer("again")

    def _retelling(self) -> str | None:
        return cut_scenes.retelling(self.view, self._chosen) if self._chosen else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "again" or self._retelling() is not None

    @on(RowList.DoubleClicked)
    def action_again(self) -> None:
        if line := self._retelling():
            self.close(line)
