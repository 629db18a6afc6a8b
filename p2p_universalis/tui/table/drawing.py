"""The one way from the parts and controls of `present` to the rows of a sheet."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from textual.content import Content

from p2p_universalis.present.intents import Begin, Destination, Intent, Open
from p2p_universalis.present.parts import Control, ControlRow, Meter, Paragraph, Part
from p2p_universalis.present.text import unstyled
from p2p_universalis.rules import OfferKind
from p2p_universalis.tui.widgets.panes import row_of
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Row
from p2p_universalis.tui.widgets.text import MUTED, PRICE, joined, plain, styled
from p2p_universalis.words.lines import Role

Act = Callable[[Intent], object]
Rows = list[Row | Buttons]

# Function keys are the same on every keyboard layout.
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
}
_METER_WIDTH = 24


def key_of(intent: Intent) -> str:
    return next((key for key, bound in KEYS.items() if bound == intent), "")


def face(control: Control) -> Content:
    key, price = plain(key_of(control.intent), MUTED), plain(control.price, PRICE)
    return joined(key, styled(control.label), price, by=" ")


def buttons(controls: Iterable[Control], act: Act) -> list[Button]:
    return [
        Button(face(each), partial(act, each.intent), each.intent, each.primary, each.help)
        for each in controls
    ]


def rows(parts: Iterable[Part], act: Act) -> Rows:
    drawn: Rows = []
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
    return drawn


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
