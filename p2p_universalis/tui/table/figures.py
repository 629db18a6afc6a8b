"""What is drawn rather than written: index cards, dice, and the bar of the odds."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

from textual.content import Content
from textual.geometry import Region

from p2p_universalis.present import badges
from p2p_universalis.present.components import Card
from p2p_universalis.present.parts import DiceRow, Die, Odds
from p2p_universalis.rules import Kind
from p2p_universalis.tui.widgets.sheet import Button, Drawing, Row
from p2p_universalis.tui.widgets.text import MUTED, RULE, colour_of, joined, plain, styled, wrapped
from p2p_universalis.words.lines import one_line

KIND_MARKS = {Kind.PLACE: "⌂", Kind.CHARACTER: "♦", Kind.PROP: "▪"}
THIN, HEAVY = "╭─╮│╰╯", "┏━┓┃┗┛"

_CARD_WIDTH = 30  # at least, to stand beside another
_CARD_LINES = 6  # The component's own page has the rest.
_DIE_WIDTH = 6
_LIT = "bold $text-success"


def edge(box: str, style: str, width: int, left: Content, right: Content, *, top: bool) -> Content:
    """The top or the bottom of a box, with words let into it at either end."""
    first, last = (box[0], box[2]) if top else (box[4], box[5])
    right = right.pad(1, 1) if right and right.cell_length + 12 < width else Content()
    room = width - 2 - right.cell_length
    left = left.truncate(max(room - 2, 1), ellipsis=True).pad(1, 1) if left else left
    rule = box[1] * (room - left.cell_length)
    return plain(first, style) + left + plain(rule, style) + right + plain(last, style)


def inside(box: str, style: str, width: int, text: Content) -> Content:
    wall = plain(box[3], style)
    return wall + " " + text.truncate(max(width - 3, 1), pad=True) + wall


def stage(
    cards: Sequence[Card],
    touched: int | None,
    pick: Callable[[int], object],
    height: int,
    room: int,
) -> Drawing:
    """Side by side where there is room. If they would not fit, they overlap like a stack."""
    count = max(room // _CARD_WIDTH, 1)
    width = (room + 1) // count - 1
    drawn = [_card(card, width, touched=card.id == touched) for card in cards]
    stacked = sum(map(len, drawn)) > height * count
    columns: list[list[Content]] = [[] for _column in range(count)]
    spots = []
    for card, lines in zip(cards, drawn, strict=True):
        column = min(columns, key=len)
        if stacked and column:
            column.pop()
        x = next(place for place, each in enumerate(columns) if each is column) * (width + 1)
        region = Region(x, len(column), width, len(lines) - stacked)
        spots.append((region, Button(Content(), partial(pick, card.id), card.id)))
        column += lines
    side_by_side = zip_longest(*columns, fillvalue=Content(" " * width))
    return Drawing([Content(" ").join(row) for row in side_by_side], spots)


def _card(card: Card, width: int, *, touched: bool) -> list[Content]:
    box = HEAVY if touched else THIN
    style = RULE if card.seat is None else colour_of(card.seat) + ("" if touched else " 55%")
    title = plain(f"{KIND_MARKS[card.kind]} ", MUTED) + styled(card.heading)
    holder = Content()
    if card.seat is not None:
        holder = styled(badges.signed(card.seat, one_line(card.controller, 10)))
        if title.cell_length + holder.cell_length + 7 > width:
            holder = styled(badges.sign(card.seat))
    items = [
        *(plain(note, "italic $text-accent") for note in card.notes),
        *map(styled, card.traits),
        *(styled(each).stylize_before("italic") for each in card.inherited),
    ]
    body = [*_packed(items, width - 4), *_packed([*map(styled, card.links)], width - 4)]
    body += _packed([*map(styled, card.belongings)], width - 4)
    if len(body) > _CARD_LINES:
        body[_CARD_LINES - 1 :] = [plain("…", MUTED)]
    return [
        edge(box, style, width, title, holder, top=True),
        *(inside(box, style, width, line) for line in body),
        edge(box, style, width, Content(), Content(), top=False),
    ]


def _packed(items: Sequence[Content], width: int) -> list[Content]:
    """As many to a line as fit, so that a trait is broken only if it is longer than a line."""
    lines: list[Content] = []
    for item in items:
        if lines and lines[-1].cell_length + 3 + item.cell_length <= width:
            lines[-1] = joined(lines[-1], item, by=" · ")
        else:
            lines += wrapped(item, width, 1)
    return lines


def odds(part: Odds, room: int) -> Drawing:
    ours = min(max(round(part.chance * room), 1), room - 1)
    left, right = map(colour_of, part.seats)
    return Drawing([plain("━" * ours, left) + plain("╍" * (room - ours), right)])


def dice(part: DiceRow, large: bool, room: int) -> Drawing:
    """A success has a heavy edge, or brackets, so that it shows without colour too."""
    who = plain("▶ " * part.telling, "$text-primary") + styled(part.who)
    who, working = joined(who, styled(part.earns), by="  "), plain(part.working, MUTED)
    head = Row(joined(who, working, by="  "), 2).lines(room)
    if large and part.dice and (width := _DIE_WIDTH * len(part.dice)) <= room:
        rows = [Content(" ").join(row) for row in zip(*map(_die, part.dice), strict=True)]
        beside = [who, *wrapped(working, room - width - 1)]
        if len(beside) > len(rows) or who.cell_length >= room - width:
            return Drawing([*head, *rows])
        pairs = zip_longest(rows, beside, fillvalue=Content())
        return Drawing([row + "  " + words for row, words in pairs])
    faces = (
        plain(f"[{die.face}]", f"{_LIT} reverse") if die.success else plain(str(die.face), MUTED)
        for die in part.dice
    )
    return Drawing([*head, *wrapped(Content(" ").join(faces).pad_left(2), room, 2)])


def _die(die: Die) -> list[Content]:
    box, style = (HEAVY, _LIT) if die.success else (THIN, "$foreground 45%")
    face = plain(f"{die.face:^3}", f"{style} reverse" if die.success else MUTED)
    wall = plain(box[3], style)
    top, bottom = box[0] + box[1] * 3 + box[2], box[4] + box[1] * 3 + box[5]
    return [plain(top, style), wall + face + wall, plain(bottom, style)]
