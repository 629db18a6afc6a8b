"""Cut scenes: the lines that lost a race, to read and to tell again (G5)."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from msgspec.structs import asdict, replace
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from p2p_universalis import commands, rules
from p2p_universalis.present.book import captions
from p2p_universalis.present.book.contents import scene_at
from p2p_universalis.rules.events import Thing
from p2p_universalis.rules.limits import IDS_PER_MOVE
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import Passage
from p2p_universalis.tui.reading import pages
from p2p_universalis.tui.reading.screen import ReadingScreen
from p2p_universalis.tui.widgets.panes import Block, Page, RowList
from p2p_universalis.tui.widgets.text import MUTED, plain
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.lines import Layer, Line
from p2p_universalis.words.story import tell


class _Lost(NamedTuple):
    passage: Passage
    cut: list[Passage]


class CutScenesScreen(ReadingScreen[str]):
    """Dismisses with a line for the composer if the player wants to tell it again."""

    DEFAULT_CSS = "CutScenesScreen .pane { width: 1fr; }"
    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "again", N_("Tell it again"))]

    def __init__(self, session: Session) -> None:
        super().__init__(session, captions.heading("cut"))
        self._cuts: list[list[Passage]] | None = None
        self._lost: list[_Lost] = []
        self._index, self._page = RowList(self._row), Page()

    def body(self) -> ComposeResult:
        yield Static(plain(captions.cut_note()), classes="hint")
        yield Horizontal(self._index, self._page)

    @property
    def _chosen(self) -> _Lost | None:
        return self._lost[self._index.cursor] if self._lost else None

    def follow(self, moved: bool) -> None:
        # A lost line can arrive while the story stands still.
        if (cuts := self.table.cut_scenes()) == self._cuts:
            return
        chosen, self._cuts = self._chosen, cuts
        self._lost = [_Lost(each, cut) for cut in reversed(cuts) for each in cut if _lines(each)]
        places = (n for n, lost in enumerate(self._lost) if chosen and lost[0] == chosen.passage)
        empty = _("Nothing has been cut. When two players move at once, the loser's line is here.")
        self._index.show(len(self._lost), next(places, 0), empty)
        self._page.display = bool(self._lost)
        self._open()

    def _row(self, number: int, width: int) -> Content:
        return pages.told(_lines(self._lost[number].passage)[0]).text.first_line

    @on(RowList.Moved)
    def _open(self) -> None:
        self._page.show(self._read(self._chosen) if self._chosen else ())
        self.offer("again")

    def _read(self, lost: _Lost) -> Iterator[Block]:
        scene = captions.scene_name(scene_at(self.table.state, lost.cut[0].number - 1))
        yield from (pages.said(scene, MUTED), *map(pages.told, _lines(lost.passage)))
        if len(lost.cut) > 1:
            whole = (pages.told(line) for passage in lost.cut for line in _lines(passage))
            yield from pages.section(_("All that was cut with it"), whole)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "again":
            return True
        playing = self.table.me is not None and self.table.state.phase is not rules.Phase.ENDED
        return playing and self._chosen is not None and self._chosen.passage.action is not None

    @on(RowList.Opened)
    def action_again(self) -> None:
        if (lost := self._chosen) and lost.passage.action and self.check_action("again", ()):
            self.close(commands.write(lost.passage.action, _as_then(self.table, lost)))


def _lines(passage: Passage) -> list[Line]:
    return [line for line in tell(passage.events) if line.layer is not Layer.DETAIL]


def _as_then(table: Table, lost: _Lost) -> rules.State:
    """A state in which the move's ids mean what they meant on the lost line.

    Ids come from move numbers, so the story may have given the same ones to other components.
    """
    for returned in table.returned:
        if (returned.seat, returned.action) == (lost.passage.seat, lost.passage.action):
            return returned.state
    state = table.state
    for event in lost.passage.events:
        for field in asdict(event).values():
            for thing in field if isinstance(field, tuple) else (field,):
                if isinstance(thing, Thing) and thing.id // IDS_PER_MOVE >= lost.cut[0].number:
                    role = rules.Fact(thing.id, rules.FactKind.ROLE, thing.label, 0, 0)
                    component = rules.Component(thing.id, thing.kind, (role,))
                    state = replace(
                        state,
                        components=state.components.put(thing.id, component),
                        roles=state.roles.insert(rules.fold(thing.label), (thing.id,)),
                        names=state.names.discard(rules.fold(thing.label)),
                    )
    return state
