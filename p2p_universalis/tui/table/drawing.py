"""The one way from the parts and controls of `present` to the rows of a sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from textual.content import Content

from p2p_universalis.present.intents import Begin, Destination, Intent, Open, Shortcut
from p2p_universalis.present.parts import (
    Control,
    ControlRow,
    DiceRow,
    Meter,
    Odds,
    Paragraph,
    Part,
    TickBox,
    TickRow,
)
from p2p_universalis.present.text import unstyled
from p2p_universalis.rules import OfferKind
from p2p_universalis.tui.table import figures
from p2p_universalis.tui.widgets.panes import row_of
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Figure, Row
from p2p_universalis.tui.widgets.text import MUTED, PRICE, colour_of, joined, plain, styled
from p2p_universalis.words.lines import Role

Act = Callable[[Intent], object]
Rows = list[Row | Buttons | Figure]

# A terminal sends the same for these on every keyboard layout.
KEYS: dict[str, Intent] = {
    "F1": Open(Destination.HELP),
    "F2": Open(Destination.MENU),
    "F3": Open(Destination.BOOK),
    "F4": Open(Destination.SWITCH_TALK),
    "F5": Begin(OfferKind.PASS),
    "F6": Begin(OfferKind.INTERRUPT),
    "F7": Open(Destination.INLINE_FACT),
    "F8": Begin(OfferKind.CHALLENGE),
    "F9": Open(Destination.HAND_OVER),
    "^N": Shortcut("card"),
    "^R": Shortcut("trait"),
    "^E": Shortcut("event"),
    "^S": Shortcut("spend"),
    "^O": Shortcut("mend"),
    "^D": Shortcut("complication"),
    "^B": Begin(OfferKind.UNDO),
    "^L": Open(Destination.BOOKKEEPING),
}
TICK_KEYS = "1234567890abcdefghijklmnopqrstuvwxyz"
_ALSO_REACHED_BY: dict[Intent, str] = {Begin(OfferKind.RESOLVE): "^D"}
_METER_WIDTH = 24
_BOXES = {"": "☐", "helps": "☑", "hinders": "☒"}


def key_of(intent: Intent) -> str:
    keys = (key for key, bound in KEYS.items() if bound == intent)
    return next(keys, _ALSO_REACHED_BY.get(intent, ""))


def face(control: Control) -> Content:
    key, price = plain(key_of(control.intent), MUTED), plain(control.price, PRICE)
    return joined(key, styled(control.label), price, by=" ")


def buttons(controls: Iterable[Control], act: Act) -> list[Button]:
    return [
        Button(face(c), partial(act, c.intent), c.intent, c.primary, c.help, c.enabled)
        for c in controls
    ]


def rows(parts: Sequence[Part], act: Act, *, large_dice: bool = True) -> Rows:
    """One row for each part."""
    drawn: Rows = []
    keys = iter(TICK_KEYS)
    leads = [styled(part.lead).cell_length for part in parts if isinstance(part, TickRow)]
    for part in parts:
        match part:
            case Paragraph():
                drawn.append(row_of(part))
            case ControlRow():
                lead = styled(part.lead).pad_left(2 * part.level)
                drawn.append(Buttons(buttons(part.controls, act), lead=lead))
            case Meter(done, total):
                full = min(_METER_WIDTH * done // max(total, 1), _METER_WIDTH)
                rest = plain("░" * (_METER_WIDTH - full), MUTED)
                drawn.append(Row(plain("█" * full, "$text-primary") + rest))
            case Odds():
                drawn.append(Figure(partial(figures.odds, part)))
            case DiceRow():
                drawn.append(Figure(partial(figures.dice, part, large_dice)))
            case TickRow(words, boxes):
                ticks = [_tick_box(box, next(keys, " "), act) for box in boxes]
                lead = styled(words).stylize("bold") + " "
                drawn.append(Buttons(ticks, lead=lead, bare=True, column=max(leads) + 2))
    return drawn


def _tick_box(box: TickBox, key: str, act: Act) -> Button:
    label = plain(f"{_BOXES[box.effect]} ") + styled(box.label)
    if box.gainer is not None:
        label = plain(label.plain, f"bold {colour_of(box.gainer)}")
    label = plain(f"{key} ", PRICE) + label
    return Button(label, partial(act, box.intent), box.intent, cycles=True)


def centred(paragraphs: Iterable[Paragraph]) -> Iterator[Row]:
    """The table's code gets a frame, to be read across a room."""
    for paragraph in paragraphs:
        if [span.role for span in paragraph.text] == [Role.CODE]:
            inside = f"    {unstyled(paragraph.text).upper()}    "
            edge = "━" * len(inside)
            for line in (f"┏{edge}┓", f"┃{inside}┃", f"┗{edge}┛"):
                yield Row(plain(line, "bold $text-primary"), centred=True)
        else:
            yield Row(styled(paragraph.text), centred=True, most=paragraph.lines)
