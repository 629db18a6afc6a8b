"""The story and the stage for a room to watch: few things, set large and far apart."""

from collections.abc import Iterator
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup
from textual.widgets import Digits, Static

from p2p_universalis import rules
from p2p_universalis.present.book import captions, contents
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.reading import pages
from p2p_universalis.tui.reading.coins import CoinsScreen
from p2p_universalis.tui.reading.book import BookScreen
from p2p_universalis.tui.reading.notebook import NotebookScreen
from p2p_universalis.tui.reading.recap import whose_turn
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.story import StoryView
from p2p_universalis.tui.widgets.panes import Block, Page
from p2p_universalis.tui.widgets.text import MUTED, joined, plain
from p2p_universalis.words import table as table_words
from p2p_universalis.words import terms
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import N_, _, pgettext
from p2p_universalis.words.lines import one_line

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
        #now.-amiss { color: $text-warning; text-style: bold reverse; }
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

    def __init__(self, session: Session) -> None:
        super().__init__(session, "")
        self._number, self._titles = Digits(id="number"), Static(id="titles")
        self._stage = Page()
        self._purses = [Digits() for _seat in range(rules.limits.MAX_PLAYERS)]
        self._crowd, self._now = Static(id="crowd"), Static(id="now")

    def body(self) -> ComposeResult:
        story = StoryView(self.table)
        story.add_class("pane")
        yield HorizontalGroup(self._number, self._titles, id="masthead")
        yield Horizontal(story, self._stage)
        yield HorizontalGroup(*self._purses, id="purses")
        yield from (self._crowd, self._now)

    def follow(self, moved: bool) -> None:
        amiss = self._amiss()
        self._now.update(plain(amiss or whose_turn(self.table, None)))
        self._now.set_class(bool(amiss), "-amiss")
        self._show_purses()
        self.offer("accept")
        if moved:
            self._show_titles()
            staged = bool(self.table.state.stage)
            title = pgettext("projector", "On stage") if staged else captions.heading("tenets")
            self._stage.border_title = plain(title)
            self._stage.show(list(self._staged() if staged else self._tenets()), same=True)

    def on_resize(self, event: events.Resize) -> None:
        self._show_purses()

    def _amiss(self) -> str:
        standing, table = self.session.standing, self.table
        if standing is Standing.GONE:
            return table_words.explain(standing)
        if table.progress:
            return table_words.progress(*table.progress)
        if standing is Standing.JOINING:
            return _("Joining the table. The story will appear in a moment.")
        if table.rewind:
            return _("The players have gone back and tell the story differently.")
        if not table.online and table.state.phase is not rules.Phase.ENDED:
            return _("No player is in reach. The story will go on here when one is back.")
        return ""

    def _show_titles(self) -> None:
        state = self.table.state
        self._number.display = bool(state.stage)
        self._number.update(str(state.scene_number))
        lines = [plain(one_line(state.setup.title), pages.TITLE)]
        if state.scene and state.stage:
            scene = contents.scene_of(state, state.scene)
            lines += [
                plain(captions.scene_title(scene), "bold"),
                plain(captions.scene_frame(scene)),
            ]
        else:
            lines += [
                plain(terms.phase_name(state.phase), "bold"),
                plain(one_line(state.setup.pitch)),
            ]
        self._titles.update(plain("\n").join(lines))

    def _show_purses(self) -> None:
        state, awaited = self.table.state, self.table.awaited
        seats = state.order if state.phase is not rules.Phase.LOBBY else ()
        large = len(seats) * _PURSE_WIDTH <= self.size.width and self.size.height >= 20
        names = {
            seat: ("▶ " if seat in awaited else "") + one_line(state.players[seat].name)
            for seat in state.order
        }
        for place, digits in enumerate(self._purses):
            digits.display = large and place < len(seats)
            if digits.display:
                digits.update(str(state.players[seats[place]].coins))
                digits.border_subtitle = plain(names[seats[place]])
                digits.set_class(seats[place] in awaited, "-awaited")
        self._crowd.display = not (large and seats)
        crowd = [f"{names[s]} {state.players[s].coins}" for s in seats] or list(names.values())
        self._crowd.update(joined(*(each.replace(" ", "\xa0") for each in crowd), by=" · "))

    def _tenets(self) -> Iterator[Block]:
        state = self.table.state
        return (pages.item(plain(fact_text(state.facts[id]), "bold")) for id in state.tenets)

    def _staged(self) -> Iterator[Block]:
        state = self.table.state
        if fight := state.complication:
            yield pages.said(terms.phase_name(rules.Phase.COMPLICATION), pages.TITLE)
            for side in rules.Side:
                yield pages.said(f"{terms.side_name(side)}: {terms.dice(fight.dice(side))}", "bold")
            yield pages.GAP
        roomy = len(state.stage) * 4 <= self.size.height
        for component in (state.components[id] for id in state.stage):
            yield Block(pages.with_controller(state, component), 2)
            role = [one_line(component.role)] if component.name else []
            if traits := ", ".join([*role, *pages.traits_of(state, component)]):
                text = plain(f"  {traits}", MUTED)
                yield Block(text.truncate(self.size.width // 2, ellipsis=True), 2)
            if roomy:
                yield pages.GAP

    def action_back(self) -> None:
        if self.session.info.spectator:
            app_of(self).leave_table()
        else:
            self.close(None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "accept":
            return self.session.info.spectator and self.table.rewind is not None
        # A player has these at the table, where their answers can be acted on.
        return self.session.info.spectator or action not in ("book", "coins", "notebook")

    def action_accept(self) -> None:
        self.table.accept_rewind()

    def action_book(self) -> None:
        self.app.push_screen(BookScreen(self.session))

    def action_coins(self) -> None:
        self.app.push_screen(CoinsScreen(self.session))

    def action_notebook(self) -> None:
        self.app.push_screen(NotebookScreen(self.session))
