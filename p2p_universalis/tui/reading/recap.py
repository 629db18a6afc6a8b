"""The "previously" that a player reads on coming back to a game."""

from collections.abc import Iterator
from itertools import islice
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from p2p_universalis import rules
from p2p_universalis.present.book import captions
from p2p_universalis.present.book.contents import scene_at
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table
from p2p_universalis.tui.reading import pages
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.widgets.panes import Block, Page
from p2p_universalis.tui.widgets.text import HEADING, MUTED, joined, plain
from p2p_universalis.words import status
from p2p_universalis.words import table as table_words
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.lines import Layer, Line, one_line
from p2p_universalis.words.story import tell

_TENETS, _LINES = 5, 4
_LONGEST = 300  # cells of one line
_LOOK_BACK = 500  # passages


class RecapScreen(ReadingScreen[None]):
    DEFAULT_CSS = """
    RecapScreen {
        Page { height: 1fr; }
        #stage, #now { height: auto; max-height: 3; padding: 0 2; }
        #now { text-style: bold; }
    }
    """
    AUTO_FOCUS = "Page"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "play", N_("To the table"))]

    def __init__(self, session: Session) -> None:
        title = _("Previously in “{title}”").format(title=session.table.state.setup.title)
        super().__init__(session, title)
        self._page, self._stage, self._now = Page(), Static(id="stage"), Static(id="now")

    def body(self) -> ComposeResult:
        yield from (self._page, self._stage, self._now)

    def follow(self, moved: bool) -> None:
        self._now.update(plain(whose_turn(self.table, self.table.me)))
        if moved:
            self._page.show(list(_recap(self.table))[1:], same=True)
            state = self.table.state
            stage = [pages.with_controller(state, state.components[id]) for id in state.stage]
            title = plain(_("On stage:") + " ", HEADING)
            self._stage.update(title + joined(*stage, by=" · "))
            self._stage.display = bool(stage)

    def action_play(self) -> None:
        self.close(None)


def whose_turn(table: Table, seat: int | None) -> str:
    if table.progress:
        return table_words.progress(*table.progress)
    if sealing := table.sealing:
        return table_words.sealing(sealing, table.state)
    return status.status(table.state, seat)


def _recap(table: Table) -> Iterator[Block]:
    """It begins with a gap, as each of its parts does."""
    state = table.state
    tenets = [plain(one_line(fact_text(state.facts[id]), 100)) for id in state.tenets[:_TENETS]]
    if (more := len(state.tenets) - _TENETS) > 0:
        tenets.append(plain(_("…and {count} more in the book").format(count=more), MUTED))
    if tenets:
        yield from pages.section(captions.heading("tenets"), [Block(joined(*tenets, by=" · "))])

    resumed = min(table.resumed_at, table.length)
    if scene := rules.find_scene(state, scene_at(state, resumed - 1)):
        yield pages.GAP
        yield from pages.scene_heading(state, scene)
        yield from _last(table, scene.opened + 1, resumed)
    yield from pages.section(_("Since you were last here"), _last(table, resumed, table.length))
    if state.scene is None:
        yield from (pages.GAP, pages.said(_("No scene has been played yet."), MUTED))


def _last(table: Table, start: int, end: int) -> Iterator[Block]:
    """The last few lines of the story between two moves."""
    lines = list(islice(_backward(table, max(start, end - _LOOK_BACK), end), _LINES + 1))
    if len(lines) > _LINES:
        yield pages.said("…", MUTED)
    for block in map(pages.told, reversed(lines[:_LINES])):
        yield Block(block.text.truncate(_LONGEST, ellipsis=True), block.indent)


def _backward(table: Table, start: int, end: int) -> Iterator[Line]:
    for move in reversed(range(start, end)):
        if move not in table.state.struck:
            lines = tell(table.passage(move).events)
            yield from (line for line in reversed(lines) if line.layer is Layer.STORY)
