"""An index card to write on, where the stage is. It shows its price as it grows."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace
from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.message import Message

from p2p_universalis.present import card_writing
from p2p_universalis.present.answers import Answer
from p2p_universalis.present.intents import CardLine, Destination, Open, SendCard
from p2p_universalis.present.parts import CardForm
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import Kind, limits
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.tui.table import drawing, figures
from p2p_universalis.tui.table.drawing import Act, Rows
from p2p_universalis.tui.widgets import graphemes
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Drawing, Figure, Row, Sheet
from p2p_universalis.tui.widgets.text import BAD, MUTED, PRICE, inert, plain, styled
from p2p_universalis.words.i18n import _, pgettext

_ROLE, _NAME, _FIRST_TRAIT = range(3)
_KINDS = (Kind.CHARACTER, Kind.PROP, Kind.PLACE)
_EDGE = "$primary"


class _WrittenLine(Struct):
    text: str
    trait: int | None = None


class CardEditor(Sheet):
    """It reads keys itself, one after another, so that none is lost however fast they come."""

    class Closed(Message):
        """It has been sent or put away."""

    def __init__(self, viewer: Viewer, act: Act) -> None:
        super().__init__("card")
        self.display = False
        self._viewer, self._act = viewer, act
        self._form: CardForm | None = None
        self._entries: list[_WrittenLine] = []
        self._row = self._column = 0
        self._refusal = ""
        self._writer = viewer.view
        self._unsent = viewer.unsent_cards
        self._only_reopened = False
        self.has_keys = False
        """As against the text box. Unlike the focus, this stays as the screen is taken down."""

    def on_unmount(self) -> None:
        # Reopened, a card takes the keys. And it may be this very card that cannot be drawn.
        if self._only_reopened or not self.has_keys:
            self._keep()
        elif self._form:
            form = replace(self._form, card=self.card)
            self._viewer.open_card = self._writer, form, self._row, self._column

    def reopen(self) -> None:
        """Go on with the card that was open when the screen was last taken down."""
        left, self._viewer.open_card = self._viewer.open_card, None
        if left:
            writer, form, row, column = left
            self._only_reopened = True
            try:
                self.open(form, writer)
            except Exception:
                self._keep()  # A screen that fails as it is mounted is never unmounted.
                raise
            row = min(row, len(self._entries) - 1)  # Empty lines were not kept.
            self._go(row, min(column, len(self._entries[row].text)))

    @property
    def card(self) -> SendCard:
        assert self._form
        role, name, *traits = self._entries
        lines = tuple(CardLine(each.text, each.trait) for each in traits if each.text or each.trait)
        return replace(self._form.card, role=role.text, name=name.text, lines=lines)

    @property
    def is_open(self) -> bool:
        return self._form is not None

    @property
    def is_new(self) -> bool:
        return self._form is not None and self._form.card.component is None

    def open(self, form: CardForm, writer: SeatView | None = None) -> None:
        """What was written on this card and put away is there again."""
        self.put_away()
        card, self._writer = form.card, writer or self._viewer.view
        unsent = self._unsent.pop((self._writer.seat, card.component, card.draft), None)
        if unsent and card.component is None:
            card = unsent
        elif unsent:  # The old lines may have changed meanwhile.
            old = (line for line in card.lines if line.trait is not None)
            added = (line for line in unsent.lines if line.trait is None)
            card = replace(card, name=card.name or unsent.name, lines=(*old, *added))
        self._form, self._refusal = replace(form, card=card), ""
        self._entries = [_WrittenLine(card.role), _WrittenLine(card.name)]
        self._entries += [_WrittenLine(line.text, line.trait) for line in card.lines]
        last = len(self._entries) - bool(card.draft)
        self._add_empty_line()
        self.display = self.has_keys = True
        self.screen.set_focus(self)
        self._go(last if card.component is not None else _NAME if card.role else _ROLE)

    def put_away(self) -> None:
        self._keep()
        self.close()

    def _keep(self) -> None:
        if self._form:
            card = self.card
            if card.component is not None or card.role or card.name or card.lines:
                self._unsent[self._writer.seat, card.component, card.draft] = card

    def close(self) -> None:
        if self._form:
            self._form, self.display, self._only_reopened = None, False, False
            self.post_message(self.Closed())
            self.screen.set_focus(self.screen.query_one("#editor"))

    def follow(self) -> None:
        """A card stays with whoever began it, and its price with the state of the game."""
        if self._viewer.view is not self._writer:
            self.put_away()
        elif self._form:
            self._draw()

    def next_kind(self) -> None:
        assert self._form
        kind = _KINDS[(_KINDS.index(self._form.card.kind) + 1) % len(_KINDS)]
        self._form = replace(self._form, card=replace(self._form.card, kind=kind))
        self._draw()

    def send(self) -> None:
        self._act(self.card)

    def answered(self, answer: Answer) -> None:
        if answer.ok:
            self.close()
        else:
            self._refusal = answer.text
            self._draw()

    async def on_key(self, event: events.Key) -> None:
        self._only_reopened, self.has_keys = False, True
        if not self._form:  # The key came in a burst, after the one that closed the card.
            if focused := self.screen.focused:
                focused.post_message(events.Key(event.key, event.character))
        elif event.character and (event.is_printable or graphemes.is_glue(event.character)):
            self._type(event.character)
        elif not self._edit(event.key) and not self._steer(event.key):
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        """Each line of a pasted list goes on a line of the card."""
        if not self._form:
            return  # It came just after the card was closed, and goes on to the text box.
        event.stop()
        for number, line in enumerate(event.text.strip().splitlines()[: limits.MAX_PARTS]):
            if number:
                self._go(len(self._entries) - 1 if self._row >= _NAME else _NAME)
            self._type(line)

    def _type(self, text: str) -> None:
        self._replace(self._column, self._column, inert(text))

    def _edit(self, key: str) -> bool:
        text, at = self._entries[self._row].text, self._column
        if key == "backspace":
            self._replace(graphemes.before(text, at), at)
        elif key == "delete":
            self._replace(at, graphemes.after(text, at))
        elif key == "ctrl+u":
            self._replace(0, at)
        elif key in ("ctrl+w", "ctrl+backspace"):
            self._replace(text[:at].rstrip().rfind(" ") + 1, at)
        else:
            return False
        return True

    def _steer(self, key: str) -> bool:
        text, at = self._entries[self._row].text, self._column
        columns = {"left": graphemes.before(text, at), "right": graphemes.after(text, at)}
        columns |= {"home": 0, "end": len(text)}
        if key in columns:
            self._go(self._row, columns[key])
        elif key in ("tab", "down", "shift+tab", "up"):
            self._go((self._row + (1 if key in ("tab", "down") else -1)) % len(self._entries))
        elif key == "enter":
            self._enter()
        elif key == "escape":
            self.put_away()
        else:
            return False
        return True

    def _enter(self) -> None:
        """After a refusal, Enter again takes the first way past it."""
        if self._refusal and (ways := card_writing.preview(self._viewer, self.card).ways):
            self._refusal = ""
            self._act(ways[0].intent)
        else:
            self.send()

    def _replace(self, start: int, end: int, new: str = "") -> None:
        entry, self._refusal = self._entries[self._row], ""
        entry.text = entry.text[:start] + new + entry.text[end:]
        self._add_empty_line()
        self._go(self._row, start + len(new))

    def _add_empty_line(self) -> None:
        last = self._entries[-1]
        if len(self._entries) == _FIRST_TRAIT or last.text or last.trait:
            self._entries.append(_WrittenLine(""))

    def _go(self, row: int, column: int | None = None) -> None:
        self._row = row
        self._column = len(self._entries[row].text) if column is None else column
        self._draw()
        self.reveal(row)

    def on_resize(self) -> None:
        self.reveal(self._row)

    def _while_open(self, press: Callable[..., object], *arguments: object) -> Callable[[], object]:
        """A click may have been on its way as the card was closed."""
        return lambda: self._form and press(*arguments)

    def _click(self, row: int) -> None:
        self.has_keys = True
        self.screen.set_focus(self)
        self._go(row)

    @property
    def _lit(self) -> bool:
        return False  # The text cursor shows where the keys go.

    def _draw(self) -> None:
        assert self._form
        with self._viewer.speaking():
            card = self.card
            price = card_writing.preview(self._viewer, card)
            foot: Rows = []
            if self._refusal:
                foot.append(Row(plain(f"✗ {self._refusal}", BAD), 2, most=4))
            elif price.complaint or price.note:
                foot.append(Row(plain(price.complaint or price.note, MUTED), most=3))
            ways = drawing.buttons(price.ways[:2], lambda way: self._form and self._act(way))
            if ways and self._refusal:
                ways[0].text = plain("Enter ", MUTED) + styled(price.ways[0].label)
            foot += [Buttons(ways), Buttons(self._buttons(card))]
            self.pinned = 0, len(foot)
            self.show([Figure(partial(self._figure, price)), *foot])

    def _buttons(self, card: SendCard) -> list[Button]:
        def key(name: str, label: str = "") -> Content:
            return plain(name, MUTED) + (f" {label}" if label else "")

        made = [
            Button(
                key("Enter", pgettext("card", "Play")),
                self._while_open(self.send),
                "send",
                primary=True,
            )
        ]
        made.append(Button(key("Esc"), self.put_away, "away"))
        if card.component is None:
            return [
                *made,
                Button(
                    key("^N", pgettext("card", "Kind")), self._while_open(self.next_kind), "kind"
                ),
            ]
        return [
            *made,
            Button(plain(_("More…")), self._while_open(self._more, card.component), "more"),
        ]

    def _more(self, component: int) -> None:
        self.put_away()
        self._act(Open(Destination.COMPONENT, component))

    def _figure(self, price: card_writing.CardPrice, width: int) -> Drawing:
        if not self._form:
            return Drawing([])
        form, box = self._form, figures.HEAVY
        title = plain(f"{figures.KIND_MARKS[form.card.kind]} {price.title}", "bold")
        lines = [figures.edge(box, _EDGE, width, title, plain(price.short, PRICE), top=True)]
        spots, margin = [], max(len(label) for label in form.labels[:_FIRST_TRAIT]) + 1
        for row, entry in enumerate(self._entries):
            label = form.labels[row] if row < _FIRST_TRAIT else "•"
            here = row == self._row
            lead = plain(f"{label:>{margin - 1}} ", "bold $text-primary" if here else MUTED)
            hint = form.hint if row == len(self._entries) - 1 else ""
            room = max(width - 4 - margin, 2)
            written = self._written(entry, room, hint, here=here)
            click = Button(Content(), self._while_open(self._click, row), row)
            spots.append((Region(1, len(lines), max(width - 2, 1), 1), click))
            lines.append(figures.inside(box, _EDGE, width, lead + written))
        lines += [figures.inside(box, _EDGE, width, styled(each)) for each in form.fixed]
        purses = price.in_full if len(price.in_full) <= width - 4 else ""
        foot = figures.edge(box, _EDGE, width, plain(purses, PRICE), Content(), top=False)
        return Drawing([*lines, foot], spots)

    def _written(self, entry: _WrittenLine, room: int, hint: str, *, here: bool) -> Content:
        text = plain(entry.text) or plain(hint, "italic $foreground 45%")
        if not here:
            return text.truncate(room, ellipsis=True)
        at, start = self._column, 0
        while start < at and plain(entry.text[start:at]).cell_length >= room:
            start = max(start + 1, at - room)
        end = max(graphemes.after(entry.text, at), at + 1)
        shown = (text + " ").stylize("reverse", at, end)[start:].truncate(room, pad=True)
        return shown.stylize_before("on $primary 15%")
