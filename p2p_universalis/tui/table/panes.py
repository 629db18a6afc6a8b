"""The panes of the table screen, and how each draws its data."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from msgspec.structs import replace
from textual import events
from textual.content import Content
from textual.geometry import Region

from p2p_universalis.present import badges
from p2p_universalis.present.components import Stage
from p2p_universalis.present.intents import Destination, Intent, Open, SendDraws, TickDraw
from p2p_universalis.present.parts import (
    Article,
    Board,
    Control,
    DiceRow,
    Paragraph,
    TickBox,
    TickRow,
)
from p2p_universalis.present.players import PlayerList, RosterEntry
from p2p_universalis.present.status import Status
from p2p_universalis.present.tenets import TenetList
from p2p_universalis.tui.table import drawing, figures
from p2p_universalis.tui.table.drawing import Act, Rows
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Drawing, Figure, Row, Sheet
from p2p_universalis.tui.widgets.text import MUTED, PRICE, coins, joined, plain, styled
from p2p_universalis.words.i18n import _, language

T = TypeVar("T")

_BAR_COLUMNS = 6
TALL = 30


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
        if (
            data is not None
            and (shown := (data, self.app.size, language(), self._crowded)) != self._shown
        ):
            self._shown = shown
            self.show(self.draw(data))

    @property
    def _crowded(self) -> bool:
        """Whether it shares the side with the stage."""
        return self.parent is not None and self.parent.has_class("-staged")

    def opener(self, destination: Destination, subject: int = 0) -> Callable[[], object]:
        return partial(self.act, Open(destination, subject))


class TitleLine(Pane[tuple[Status, list[Control]]]):
    def draw(self, data: tuple[Status, list[Control]]) -> Rows:
        now, controls = data
        title = joined(*(plain(each, "bold") for each in now.where), now.title, by=" · ")
        return [Figure(partial(self._line, title, controls))]

    def _line(self, title: Content, controls: list[Control], room: int) -> Drawing:
        right, spots = Content(), []
        for control in reversed(controls):
            key = plain(f"  {drawing.key_of(control.intent)} ", "bold $text-primary")
            face = key + styled(control.label).stylize(MUTED)
            if right and right.cell_length + face.cell_length > room * 0.6:
                break
            right = face + right
            at = Region(room - right.cell_length + 2, 0, face.cell_length - 2, 1)
            spots.append((at, Button(face, partial(self.act, control.intent))))
        left = title.truncate(max(room - right.cell_length, 1), ellipsis=True, pad=True)
        return Drawing([left + right], spots)


class StatusLine(Pane[Status]):
    def draw(self, data: Status) -> Rows:
        mark, style = ("▶", "bold $text-primary") if data.mine else (" ", "")
        how = " " + _("Tab leads to the buttons.") if data.choosing else ""
        return [Row(plain(f"{mark} {data.text}{how}", style), 2, most=2)]


class WaitingPane(Pane[list[Paragraph]]):
    def draw(self, data: list[Paragraph]) -> Rows:
        return [*drawing.centred(data)]


class BoardPane(Pane[Board]):
    """While it has the focus, the key beside a box ticks it, and Enter sends all that is ticked."""

    _ticks: tuple[TickBox, ...] = ()

    def draw(self, data: Board) -> Rows:
        self.entitle(data.title)
        self._ticks = tuple(b for row in data.parts if isinstance(row, TickRow) for b in row.boxes)
        pools = sum(isinstance(part, DiceRow) for part in data.parts)
        large = 5 * pools + 14 <= self.app.size.height
        self.pinned = data.head, 1
        controls = Buttons(drawing.buttons(data.controls, self.act))
        return [*drawing.rows(data.parts, self.act, large_dice=large), controls]

    def on_key(self, event: events.Key) -> None:
        boxes = dict(zip(drawing.TICK_KEYS, self._ticks, strict=False))
        if (focused := self.screen.focused) and focused is not self:
            focused.post_message(events.Key(event.key, event.character))  # from a burst
        elif box := boxes.get(event.key):
            self.act(box.intent)
            self.point_at(box.intent)
        elif event.key == "enter" and self._is_on_a_box() and any(b.effect for b in self._ticks):
            self.screen.set_focus(self.screen.query_one("#editor"))
            self.act(SendDraws())
        else:
            return
        event.stop()
        event.prevent_default()

    def action_pick(self) -> None:
        if self._is_on_a_box() and self.current and self.current.run:
            self.screen.set_focus(self)  # There may be more to tick, and then Enter sends them.
            self.current.run()
        else:
            super().action_pick()

    def _is_on_a_box(self) -> bool:
        return self.current is not None and isinstance(self.current.key, TickDraw)


class ActionBar(Pane[list[Control]]):
    def draw(self, data: list[Control]) -> Rows:
        width, height = self.app.size
        if len(data) == 2 * _BAR_COLUMNS and height >= 20 and width >= 70:
            return [Figure(partial(self._grid, data))]
        return [Buttons(drawing.buttons(data, self.act), most=2 if height >= 20 else 1)]

    def _grid(self, controls: list[Control], room: int) -> Drawing:
        top, bottom = controls[:_BAR_COLUMNS], controls[_BAR_COLUMNS:]
        for upper in (top, [replace(each, price="") for each in top]):
            rows = [drawing.buttons(row, self.act) for row in (upper, bottom)]
            widths = [max(b.text.cell_length for b in pair) + 2 for pair in zip(*rows, strict=True)]
            if sum(widths) <= room:
                break
        while sum(widths) > room:
            widths[widths.index(max(widths))] -= 1
        gap = min((room - sum(widths)) // _BAR_COLUMNS, 1)
        lines, spots = [], []
        for y, row in enumerate(rows):
            line = Content(" " * gap)
            for button, width in zip(row, widths, strict=True):
                spots.append((Region(line.cell_length, y, width, 1), button))
                line += self.face(button, width) + " " * gap
            lines.append(line)
        return Drawing(lines, spots)

    def face(self, button: Button, width: int) -> Content:
        """With no gaps between them, backgrounds would run together: the keys set them apart."""
        if self.app.no_color or not button.enabled or button.primary:
            return super().face(button, width)
        key = drawing.key_of(button.key) if isinstance(button.key, Intent) else ""
        text = button.text.stylize("bold $text-primary", 0, len(key)) if key else button.text
        return text.truncate(max(width - 2, 1), ellipsis=True, pad=True).pad(1, 1)


class StagePane(Pane[Stage]):
    _stage: Stage | None = None

    def draw(self, data: Stage) -> Rows:
        self.entitle(data.title)
        self._stage = data
        if not data.cards:
            return [Row(plain(data.empty, MUTED))]
        pick = partial(Open, Destination.CARD)
        cards = partial(figures.stage, data.cards, data.touched, lambda id: self.act(pick(id)))
        return [Figure(partial(cards, self.size.height))]

    def follow(self, data: Stage | None) -> None:
        changed = data is not self._stage
        super().follow(data)
        if data and changed:
            self.reveal(data.touched)

    def on_resize(self) -> None:
        if self._stage:
            self.show(self.draw(self._stage))
            self.reveal(self._stage.touched)


class PlayersPane(Pane[PlayerList]):
    """A strip across the top, so that the stage and the tenets have the side to themselves."""

    _awaited: int | None = None

    def draw(self, data: PlayerList) -> Rows:
        chips = [self._chip(each, in_words=True) for each in data.players]
        if sum(chip.text.cell_length + 2 for chip in chips) > self.app.size.width:
            chips = [self._chip(each, in_words=False) for each in data.players]
        # First, so that a crowd of players cannot push a newcomer out of sight.
        others = [Row(joined(*map(styled, data.others), by=" · "), most=1)] if data.others else []
        self.pinned = len(others), 0
        return [*others, Buttons(chips, bare=True)]

    def _chip(self, player: RosterEntry, *, in_words: bool) -> Button:
        name = styled(badges.signed(player.seat, player.name))
        if player.awaited:
            name = plain("▶ ", "$text-primary") + name.stylize("bold")
        notes = joined(*map(styled, player.notes), by=", ")
        words = [name, notes and plain("(", MUTED) + notes + plain(")", MUTED)]
        words += [] if player.coins is None else [coins(player.coins)]
        for kind, held in player.purses:
            words += [plain(f"+{held}¢", PRICE), plain(kind * in_words, MUTED)]
        opener = self.opener(Destination.PLAYER, player.seat)
        return Button(joined(*words, by=" ") + " ", opener, player.seat)

    def keep_in_sight(self, seat: int | None) -> None:
        if seat != self._awaited and self.size.height:
            self._awaited = seat
            self.reveal(seat)


class TenetsPane(Pane[TenetList]):
    def draw(self, data: TenetList) -> Rows:
        self.entitle(f"{data.title} · {len(data.texts)}" if data.texts else data.title)
        run = self.opener(Destination.TENETS)
        most = 1 if self._crowded and self.app.size.height < TALL else None
        texts = (plain("§ ", MUTED) + plain(text) for text in data.texts)
        rows: Rows = [Row(text, 2, run=run, most=most) for text in texts]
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
