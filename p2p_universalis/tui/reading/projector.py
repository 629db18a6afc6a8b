"""The story and the stage for a room to watch: few things, set large and far apart."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup
from textual.content import Content
from textual.widgets import Digits, Static

from p2p_universalis import rules
from p2p_universalis.present import badges, players, projector, recap
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.reading.book import BookScreen
from p2p_universalis.tui.reading.coins import CoinsScreen
from p2p_universalis.tui.reading.notebook import NotebookScreen
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.story import StoryView
from p2p_universalis.tui.widgets.panes import Page
from p2p_universalis.tui.widgets.text import joined, plain, styled
from p2p_universalis.words.i18n import N_

_PURSE_WIDTH = 12  # what a player needs for large digits


class ProjectorScreen(ReadingScreen[None]):
    DEFAULT_CSS = """
    ProjectorScreen {
        #top { display: none; }
        #masthead { height: 3; padding: 0 2; background: $panel; }
        #number { width: auto; margin-right: 2; color: $text-primary; text-style: bold; }
        #titles { width: 1fr; height: 3; text-wrap: nowrap; text-overflow: ellipsis; }
        StoryView.pane { width: 2fr; padding: 0; text-style: bold; }
        Page { width: 1fr; }
        #purses { height: auto; }
        #purses Digits { width: 1fr; height: 4; text-align: center; text-style: bold; }
        #purses Digits { border-bottom: blank; border-subtitle-align: center; }
        #purses Digits { border-subtitle-color: $foreground; border-subtitle-style: bold; }
        #purses Digits.-awaited { color: $text-primary; border-subtitle-color: $text-primary; }
        #crowd, #now { height: auto; padding: 0 1; text-align: center; text-style: bold; }
        #now { background: $panel; }
        #now.-warning { color: $text-warning; text-style: bold reverse; }
    }
    """
    AUTO_FOCUS = "StoryView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", N_("Stop watching")),
        Binding("a", "accept", N_("Follow their story")),
        Binding("b", "book", N_("The book")),
        Binding("l", "coins", N_("Ledger")),
        Binding("n", "notebook", N_("Notebook")),
    ]

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer, "")
        self._number, self._titles = Digits(id="number"), Static(id="titles")
        self._stage = Page()
        self._purses = [Digits() for _seat in range(rules.limits.MAX_PLAYERS)]
        self._crowd, self._now = Static(id="crowd"), Static(id="now")

    def body(self) -> ComposeResult:
        story = StoryView(self.view)
        story.add_class("pane")
        yield HorizontalGroup(self._number, self._titles, id="masthead")
        yield Horizontal(story, self._stage)
        yield HorizontalGroup(*self._purses, id="purses")
        yield from (self._crowd, self._now)

    def follow(self, moved: bool) -> None:
        warning = projector.warning(self.view)
        self._now.update(plain(warning or recap.whose_turn(self.viewer, for_a_room=True)))
        self._now.set_class(bool(warning), "-warning")
        self._show_purses()
        self.refresh_footer("accept")
        if moved:
            state = self.view.state
            self._number.display = bool(state.stage)
            self._number.update(str(state.scene_number))
            self._titles.update(plain("\n").join(map(styled, projector.titles(self.view))))
            roomy = len(state.stage) * 4 <= self.size.height
            title, paragraphs = projector.stage(self.view, roomy=roomy)
            self._stage.border_title = plain(title)
            self._stage.show(paragraphs, same=True)

    def on_resize(self, event: events.Resize) -> None:
        self._show_purses()

    def _show_purses(self) -> None:
        roster = players.roster(self.viewer)
        purses = roster.players
        fit = len(purses) * _PURSE_WIDTH <= self.size.width and self.size.height >= 20
        large = fit and any(purse.coins is not None for purse in purses)
        for place, digits in enumerate(self._purses):
            digits.display = large and place < len(purses)
        crowd = []
        for digits, purse in zip(self._purses, purses, strict=False):
            name = "▶ " * purse.awaited + styled(badges.signed(purse.seat, purse.name))
            digits.update(str(purse.coins or 0))
            digits.border_subtitle = name
            digits.set_class(purse.awaited, "-awaited")
            whole = name if purse.coins is None else name + f" {purse.coins}"
            crowd.append(Content(whole.plain.replace(" ", "\xa0"), list(whole.spans)))
        lines = [] if large else crowd
        if self.table.latecomers:
            lines.append(styled(roster.others[0]))
        self._crowd.display = bool(lines)
        self._crowd.update(joined(*lines, by=" · "))

    def action_back(self) -> None:
        if self.viewer.session.info.spectator:
            app_of(self).leave_table()
        else:
            self.close(None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "accept":
            return self.viewer.session.info.spectator and self.table.rewind is not None
        # A player has these at the table, where their answers can be acted on.
        return self.viewer.session.info.spectator or action not in ("book", "coins", "notebook")

    def action_accept(self) -> None:
        self.table.accept_rewind()

    def action_book(self) -> None:
        self.app.push_screen(BookScreen(self.viewer))

    def action_coins(self) -> None:
        self.app.push_screen(CoinsScreen(self.viewer))

    def action_notebook(self) -> None:
        self.app.push_screen(NotebookScreen(self.viewer))
