"""The panes of the table screen, and how each draws its data."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from p2p_universalis import rules
from p2p_universalis.present.components import Stage
from p2p_universalis.present.intents import Destination, Open
from p2p_universalis.present.parts import Article, Board, Control, Paragraph
from p2p_universalis.present.players import PlayerList
from p2p_universalis.present.status import Status
from p2p_universalis.present.tenets import TenetList
from p2p_universalis.tui.table import drawing
from p2p_universalis.tui.table.drawing import Act, Rows
from p2p_universalis.tui.widgets.sheet import Buttons, Row, Sheet
from p2p_universalis.tui.widgets.text import MUTED, coins, joined, plain, styled
from p2p_universalis.words.i18n import _, language, pgettext
from p2p_universalis.words.lines import one_line

T = TypeVar("T")

_MARKS = {rules.Kind.PLACE: "⌂", rules.Kind.CHARACTER: "♦", rules.Kind.PROP: "▪"}
_FEW_CARDS = 8
_TRAIT_LINES = 8  # The component's own card has the rest.
TALL = 32


class Pane(Sheet, Generic[T]):
    """Override `draw`. It is hidden while it has no data."""

    def __init__(self, id: str, act: Act, *, focus: bool = True) -> None:
        super().__init__(id, focus=focus)
        self.act = act
        self._shown: object = None

    def draw(self, data: T) -> Rows:
        raise NotImplementedError

    def follow(self, data: T | None) -> None:
        self.display = data is not None
        if data is not None and (shown := (data, self.app.size, language())) != self._shown:
            self._shown = shown
            self.show(self.draw(data))

    def opener(self, destination: Destination, subject: int = 0) -> Callable[[], object]:
        return partial(self.act, Open(destination, subject))


class TitleLine(Pane[Status]):
    def draw(self, data: Status) -> Rows:
        text = joined(*(plain(each, "bold") for each in data.where), data.title, by=" · ")
        keys = plain("F1 ", "bold $text-primary") + plain(pgettext("key", "Help"), MUTED)
        if self.screen.has_class("-slim") and data.funds is not None:
            keys = coins(data.funds) + "  " + keys
        return [Row(text, right=keys, run=self.opener(Destination.HELP), most=1)]


class StatusLine(Pane[Status]):
    def draw(self, data: Status) -> Rows:
        mark, style = ("▶", "bold $text-primary") if data.mine else (" ", "")
        how = " " + _("Tab leads to the buttons.") if data.choosing else ""
        return [Row(plain(f"{mark} {data.text}{how}", style), 2, most=2)]


class WaitingPane(Pane[list[Paragraph]]):
    def draw(self, data: list[Paragraph]) -> Rows:
        return [*drawing.centred(data)]


class BoardPane(Pane[Board]):
    def draw(self, data: Board) -> Rows:
        self.entitle(data.title)
        return drawing.rows(data.parts, self.act)


class ActionBar(Pane[list[Control]]):
    def draw(self, data: list[Control]) -> Rows:
        lines = 2 if self.app.size.height >= 20 else 1
        return [Buttons(drawing.buttons(data, self.act), most=lines)]


class StagePane(Pane[Stage]):
    def draw(self, data: Stage) -> Rows:
        self.entitle(data.title)
        rows: Rows = []
        for card in data.cards:
            if self.app.size.height >= TALL and len(data.cards) <= _FEW_CARDS:
                rows.append(Row())
            title = plain(f"{_MARKS[card.kind]} ", "$text-accent") + styled(card.heading)
            style = "bold $text-secondary" if card.mine else MUTED
            controller = plain(one_line(card.controller, 10), style)
            run = self.opener(Destination.COMPONENT, card.id)
            rows.append(Row(title, 2, controller, run, card.id, most=2))
            notes = (plain(note, "italic $text-accent") for note in card.notes)
            if under := joined(*notes, *map(styled, card.traits), by=" · "):
                rows.append(Row(under.pad_left(2), 2, most=_TRAIT_LINES))
        return rows or [Row(plain(data.empty, MUTED))]


class PlayersPane(Pane[PlayerList]):
    _awaited: int | None = None

    def draw(self, data: PlayerList) -> Rows:
        self.entitle(data.title)
        rows: Rows = []
        for each in data.players:
            mark = plain("● " if each.online else "○ ", MUTED)
            name = plain(each.name)
            if each.awaited:
                mark, name = plain("▶ ", "$text-primary"), name.stylize("bold")
            text = mark + joined(name, *map(styled, each.notes), by=" · ")
            purse = None if each.coins is None else coins(each.coins)
            rows.append(Row(text, 2, purse, self.opener(Destination.PLAYER, each.seat), each.seat))
            rows += [Row(plain(f"  {kind}", MUTED), 2, coins(held)) for kind, held in each.purses]
        return [*rows, *(Row(styled(text), most=2) for text in data.others)]

    def keep_in_sight(self, seat: int | None) -> None:
        if seat != self._awaited and self.size.height:
            self._awaited = seat
            self.reveal(seat)


class TenetsPane(Pane[TenetList]):
    def draw(self, data: TenetList) -> Rows:
        self.entitle(f"{data.title} · {len(data.texts)}" if data.texts else data.title)
        run = self.opener(Destination.TENETS)
        rows: Rows = [Row(plain("§ ", MUTED) + plain(text), 2, run=run) for text in data.texts]
        return rows or [Row(plain(data.empty, MUTED))]


class TalkPane(Pane[Article]):
    def draw(self, data: Article) -> Rows:
        self.entitle(f"{data.title} · F4")
        self.tail = data.from_the_end
        return drawing.rows(data.paragraphs, self.act)

    def clicked(self, x: int, y: int) -> None:
        self.action_pick()

    def action_pick(self) -> None:
        self.act(Open(Destination.SWITCH_TALK))
