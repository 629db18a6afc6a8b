"""A pane of rows and buttons, for the keyboard and the mouse, in a single widget."""

from collections.abc import Callable, Hashable, Sequence
from typing import ClassVar

from msgspec import Struct, field
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message

from p2p_universalis.tui.widgets.canvas import Canvas
from p2p_universalis.tui.widgets.text import plain, wrapped

_BUTTON = "on $foreground 12%"
_PRIMARY = "bold $text-primary on $primary 30%"
_CURSOR = "bold reverse $text-primary on $background"
_HOVER = "underline"
_DIMMED = "$foreground 35%"


class Row(Struct):
    """A paragraph. With `run` it can be picked; `key` keeps the cursor on it across updates."""

    text: Content = field(default_factory=Content)
    indent: int = 0
    right: Content | None = None
    run: Callable[[], object] | None = None
    key: Hashable = None
    centred: bool = False
    most: int | None = None
    """The number of lines after which it is cut short."""

    def lines(self, room: int) -> list[Content]:
        right = self.right if self.right and self.right.cell_length + 4 < room else None
        left = room - right.cell_length - 1 if right else room
        if self.most == 1:
            lines = [self.text.first_line.truncate(left, ellipsis=True)]
        else:
            lines = wrapped(self.text, left, self.indent)
        if self.most and len(lines) > self.most:
            lines[self.most - 1 :] = [lines[self.most - 1].rstrip().truncate(left - 1) + "…"]
        if right:
            lines[0] = lines[0].truncate(left, pad=True) + " " + right
        if self.centred:
            lines = [line.pad_left(max(room - line.cell_length, 0) // 2) for line in lines]
        return lines


class Button(Struct):
    text: Content
    run: Callable[[], object]
    key: Hashable = None
    primary: bool = False
    tip: str = ""
    enabled: bool = True
    cycles: bool = False
    """Each press goes on to its next setting."""


class Buttons(Struct):
    """Buttons side by side. Those beyond `most` lines are dropped, all but the last."""

    buttons: Sequence[Button]
    most: int | None = None
    lead: Content = field(default_factory=Content)
    """Stands before the first button."""
    bare: bool = False
    """They look like the text that they are, not like buttons."""
    column: int = 0
    """Where they begin, under each other, if there is room to spare."""


class Drawing(Struct):
    lines: list[Content]
    spots: Sequence[tuple[Region, Button]] = ()


class Figure(Struct):
    """Whatever draws itself, given the width."""

    draw: Callable[[int], Drawing]


class _Spot(Struct):
    region: Region
    item: Row | Button


class Sheet(Canvas):
    FOCUS_ON_CLICK: ClassVar[bool] = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", show=False),
        Binding("up", "climb(-1)", show=False),
        Binding("down", "climb(1)", show=False),
        Binding("home", "step(-100000)", show=False),
        Binding("end", "step(100000)", show=False),
        Binding("enter,space", "pick", show=False),
    ]

    class Picked(Message):
        """A row or a button has been run."""

    def __init__(self, id: str | None = None, *, focus: bool = True, tail: bool = False) -> None:
        super().__init__(id, tail=tail)
        self.can_focus = focus
        self._heading = ""
        self.steered = False
        """Shows its cursor without the focus, since another widget moves it."""
        self._rows: Sequence[Row | Buttons | Figure] = ()
        self.pinned = 0, 0
        """So many of the first and the last rows stay in sight while the others scroll."""
        self._row_starts: list[int] = []
        self._width = -1
        self._drawn: list[Content] = []
        self._spots: list[_Spot] = []
        self.cursor = 0
        self._hover: int | None = None

    def show(self, rows: Sequence[Row | Buttons | Figure]) -> None:
        """Replace the rows, and paint only if they look different."""
        self._rows, before = rows, self._drawn
        key = self.current.key if self.current else None
        if self._width < 0:
            self.refresh(layout=True)
            return
        self._lay_out(self._width)
        keys = [spot.item.key for spot in self._spots]
        self.cursor = keys.index(key) if key is not None and key in keys else 0
        if len(before) != len(self._drawn):
            self.refresh(layout=self.styles.is_auto_height)
        elif self._lit or not all(map(Content.is_same, before, self._drawn)):
            self.refresh()

    def entitle(self, title: str) -> None:
        if title != self._heading:
            self._heading, self.border_title = title, plain(title) if title else None

    @property
    def current(self) -> Row | Button | None:
        return self._spots[self.cursor].item if self.cursor < len(self._spots) else None

    @property
    def pickable(self) -> list[Row | Button]:
        return [spot.item for spot in self._spots]

    def reveal(self, key: Hashable) -> None:
        if self.size.width:  # It may have its size and not have been painted yet.
            self._fit(self.size.width)
        for spot in self._spots:
            if spot.item.key == key:
                self._reveal(spot.region)

    def point_at(self, key: Hashable) -> None:
        keys = [spot.item.key for spot in self._spots]
        if key in keys:
            self.action_step(keys.index(key) - self.cursor)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._fit(width)
        return len(self._drawn)

    def line(self, y: int) -> Content | None:
        self._fit(self.size.width)
        y = self._line_at(y)
        if y >= len(self._drawn):
            return None
        line = self._drawn[y]
        marks = ((self._hover, _HOVER), (self.cursor if self._lit else None, _CURSOR))
        for index, style in marks:
            if index is not None and index < len(self._spots):
                region = self._spots[index].region
                if y == region.y:
                    start, end = (len(line.truncate(x)) for x in region.column_span)
                    line = line.stylize(style, start, end)
        return line

    def line_count(self) -> int:
        return len(self._drawn)

    def clicked(self, x: int, y: int) -> None:
        # The title stands for the first row, so that a folded pane still opens.
        index = self._spot_at(x, y) if y >= 0 or self.size.height else 0
        if index is not None and index < len(self._spots):
            self.cursor = index
            self.action_pick()

    def counts_clicks(self, x: int, y: int) -> bool:
        index = self._spot_at(x, y)
        item = None if index is None else self._spots[index].item
        return isinstance(item, Button) and item.cycles

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover_over(self._spot_at(*event.get_content_offset_capture(self)))

    def on_leave(self) -> None:
        self._hover_over(None)

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.cursor = 0
        self.refresh()

    def action_step(self, by: int) -> None:
        if self._spots:
            self.cursor = min(max(self.cursor + by, 0), len(self._spots) - 1)
            self._reveal(self._spots[self.cursor].region)

    def action_climb(self, by: int) -> None:
        """Go to the nearest thing on the next line; past the last one, scroll."""
        here = self._spots[self.cursor].region if self.current else Region()
        beyond = [
            (abs(spot.region.y - here.y), abs(spot.region.x - here.x), index)
            for index, spot in enumerate(self._spots)
            if (spot.region.y - here.y) * by > 0
        ]
        if beyond:
            self.action_step(min(beyond)[2] - self.cursor)
        else:
            self.move_view(by)

    def action_pick(self) -> None:
        if self.current and self.current.run:
            self.post_message(self.Picked())
            self.current.run()

    @property
    def _lit(self) -> bool:
        return self.has_focus or self.steered

    @property
    def _pinned_lines(self) -> tuple[int, int]:
        starts, (head, foot) = self._row_starts, self.pinned
        if head + foot >= len(starts):
            return 0, 0
        lines = starts[head], starts[-1] - starts[-1 - foot]
        return lines if sum(lines) < self.size.height else (0, 0)

    def _line_at(self, y: int) -> int:
        (head, foot), height = self._pinned_lines, self.size.height
        if y < head or len(self._drawn) <= height:
            return y
        return len(self._drawn) - (height - y) if y >= height - foot else y + self.first_line

    def _reveal(self, region: Region) -> None:
        head, foot = self._pinned_lines
        if head <= region.y < len(self._drawn) - foot:
            self.bring_into_view(region.y - head, region.bottom + foot)
        self.refresh()

    def _spot_at(self, x: int, y: int) -> int | None:
        inside = (i for i, s in enumerate(self._spots) if s.region.contains(x, self._line_at(y)))
        return next(inside, None) if y >= 0 else None

    def _hover_over(self, index: int | None) -> None:
        if index != self._hover:
            self._hover = index
            item = None if index is None else self._spots[index].item
            self.tooltip = plain(item.tip) if isinstance(item, Button) and item.tip else None
            self.refresh()

    def _fit(self, width: int) -> None:
        if width != self._width:
            self._lay_out(width)

    def _lay_out(self, width: int) -> None:
        self._width, self._drawn, self._spots = width, [], []
        room = max(width - 1, 2)
        self._row_starts = [0]
        for row in self._rows:
            if isinstance(row, Row):
                self._add_row(row, room)
            elif isinstance(row, Buttons):
                self._add_buttons(row, room)
            else:
                drawing, down = row.draw(room), (0, len(self._drawn))
                self._spots += [
                    _Spot(at.translate(down), b) for at, b in drawing.spots if b.enabled
                ]
                self._drawn += drawing.lines
            self._row_starts.append(len(self._drawn))

    def _add_row(self, row: Row, room: int) -> None:
        lines = row.lines(room)
        if row.run:
            self._spots.append(_Spot(Region(0, len(self._drawn), room, len(lines)), row))
        self._drawn += lines

    def _add_buttons(self, row: Buttons, room: int) -> None:
        lead = row.lead.truncate(room - 1, ellipsis=True) + " " if row.lead else row.lead
        indent = Content("  " if lead and room > 8 else "")
        if lead.cell_length <= row.column <= room // 4:
            lead, indent = lead.truncate(row.column, pad=True), Content(" " * row.column)

        def width(button: Button) -> int:
            return min(button.text.cell_length + (1 if row.bare else 2), room - len(indent))

        def flow(buttons: Sequence[Button]) -> list[list[Button]]:
            lines: list[list[Button]] = [[]]
            used = lead.cell_length
            for button in buttons:
                if used + width(button) > room:
                    lines.append([])
                    used = len(indent)
                lines[-1].append(button)
                used += width(button) + 1
            return lines

        lines = flow(row.buttons)
        if row.most and len(lines) > row.most:
            kept = [button for line in lines[: row.most] for button in line]
            while len(lines := flow([*kept, row.buttons[-1]])) > row.most and kept:
                kept.pop()
        for number, buttons in enumerate(lines):
            line = indent if number else lead
            for button in buttons:
                region = Region(line.cell_length, len(self._drawn), width(button), 1)
                self._spots += [_Spot(region, button)] * button.enabled
                if row.bare:
                    line += button.text.truncate(width(button), ellipsis=True, pad=True) + " "
                else:
                    line += self.face(button, width(button)) + " "
            if line:
                self._drawn.append(line[:-1])

    def face(self, button: Button, width: int) -> Content:
        text = button.text.truncate(max(width - 2, 1), ellipsis=True, pad=True)
        if not button.enabled:
            return plain(f" {text.plain} ", "dim" if self.app.no_color else _DIMMED)
        # Without colour, only brackets tell one button from the next.
        edges = "[]" if self.app.no_color else "  "
        face = Content(edges[0]) + text + edges[1]
        return face.stylize_before(_PRIMARY if button.primary else _BUTTON)
