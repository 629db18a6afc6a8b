"""A form for one action. It shows the price as it is filled in, and stays open if refused."""

from collections.abc import Callable, Iterable
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Static

from p2p_universalis import rules
from p2p_universalis.commands.parser import tidy
from p2p_universalis.tui.table.actions.questions import (
    Incomplete,
    Number,
    Picking,
    Questions,
    Writing,
    whole_number,
)
from p2p_universalis.tui.widgets.chooser import Chooser, Option
from p2p_universalis.tui.widgets.fields import Field
from p2p_universalis.tui.widgets.form import Form
from p2p_universalis.tui.widgets.text import PRICE, joined, plain
from p2p_universalis.words.i18n import _

_Ways = dict[rules.OfferKind, Option[Callable[[], None]]]


class MoveForm(Form[bool]):
    """`quote` words an action's price. `send` plays it, or returns why it cannot.

    What is written is kept in `unsent` until then, for the next time this form is opened.
    `ways` gives what can be done instead of a refused action.
    """

    DEFAULT_CSS = """
    MoveForm {
        .label { margin-top: 1; text-style: bold; }
        .label:first-child { margin-top: 0; }
        #body Button { width: 100%; text-align: left; content-align: left middle; }
        #body Button { text-style: none; text-wrap: nowrap; text-overflow: ellipsis; }
        #body Button:focus { background: $primary 25%; text-style: bold; }
        #price { width: 1fr; height: auto; }
        #ways Button { margin-right: 1; min-width: 8; }
    }
    """

    def __init__(
        self,
        questions: Questions,
        quote: Callable[[rules.Action], str],
        send: Callable[[rules.Action], str | None],
        unsent: dict[str, str],
        ways: Callable[[rules.Action], _Ways],
    ) -> None:
        super().__init__(questions.title, questions.verb or _("Play it"))
        self._questions, self._quote, self._send, self._unsent = questions, quote, send, unsent
        self._picked = {f.name: f.initial for f in questions.fields if isinstance(f, Picking)}
        self._inputs: dict[str, Field] = {}
        self._price = Static(id="price")
        self._ways_past, self._way_buttons = ways, HorizontalGroup(id="ways")
        self._ways: _Ways = {}

    def body(self) -> ComposeResult:
        if self._questions.about:
            yield Static(plain(self._questions.about), classes="hint")
        for field in self._questions.fields:
            yield Static(plain(field.label), classes="label")
            id = f"field-{len(self._inputs)}"
            match field:
                case Writing():
                    unsent = self._unsent.get(field.name, "")
                    line = Field(id, unsent, field.example, required=not field.optional)
                case Number():
                    line = Field(id, field.initial, required=True, secret=field.secret)
                case Picking():
                    yield Button(self._face(field), name=field.name, compact=True, classes="pick")
                    continue
            self._inputs[field.name] = line
            yield line

    def buttons(self) -> Iterable[Widget]:
        return [self._price, *super().buttons()]

    def on_mount(self) -> None:
        self.query_one("#foot").mount(self._way_buttons, after="#complaint")
        next(iter(self._inputs.values()), self.query_one("#ok")).focus()
        self._show_price()

    def on_input_changed(self) -> None:
        if self.busy:
            return  # The keys came in a burst, and their Enter has already sent the move.
        for field in self._questions.fields:
            if isinstance(field, Writing):
                self._unsent[field.name] = self._inputs[field.name].value
        self._show_price()

    @on(Button.Pressed, ".pick")
    def _pick(self, event: Button.Pressed) -> None:
        field = next(f for f in self._questions.fields if f.name == event.button.name)
        assert isinstance(field, Picking)
        held = self._picked[field.name]

        def picked(option: Option[Any] | None) -> None:
            if option is None:
                return
            value = option.value
            if field.many:
                value = tuple(v for v in held if v != value) if value in held else (*held, value)
            self._picked[field.name] = value
            event.button.label = self._face(field)
            self._show_price()
            self.query_one("#ok").focus()

        options = list(field.options())
        if field.many:
            marks = {True: "☑ ", False: "☐ "}
            options = [Option(marks[o.value in held] + o.label, o.value, o.note) for o in options]
        elif field.nothing:
            options.insert(0, Option(plain(field.nothing), None))
        self.app.push_screen(Chooser(field.label, options), picked)

    def submit(self) -> None:
        try:
            action = self._action()
            refused = self._send(action)
        except Incomplete as incomplete:
            self.complain(str(incomplete))
            return
        if refused:
            self.complain(refused)
            self._offer(self._ways_past(action))
        else:
            self.busy = True
            self._unsent.clear()
            self.close(True)

    def _offer(self, ways: _Ways) -> None:
        self._ways = ways
        self._way_buttons.remove_children()
        self._way_buttons.mount_all(
            Button(joined(way.label, plain(way.note, PRICE), by=" "), name=kind, compact=True)
            for kind, way in ways.items()
        )

    @on(Button.Pressed, "#ways Button")
    def _go_another_way(self, event: Button.Pressed) -> None:
        kind = rules.OfferKind(event.button.name or "")
        if (way := self._ways.get(kind)) is None:
            return
        self.query_one("#ok").focus()
        self.complain("")
        self._offer({})
        if kind is not rules.OfferKind.TAKE:  # With control taken, the form can be sent as it is.
            self.close(None)
        way.value()
        self._show_price()

    def _face(self, field: Picking) -> Content:
        held = self._picked[field.name]
        values = held if field.many else () if held is None else (held,)
        labels = [o.label for o in field.options() if o.value in values] if values else []
        return plain("▾ " + (joined(*labels, by="; ").plain or field.nothing))

    def _action(self, blank: str = "") -> rules.Action:
        answers = dict(self._picked)
        for field in self._questions.fields:
            if isinstance(field, Writing):
                text = tidy(self._inputs[field.name].value)
                answers[field.name] = text if field.optional else text or blank
            elif isinstance(field, Number):
                if (number := whole_number(self._inputs[field.name].value)) is None:
                    raise Incomplete(_("Type a whole number, in digits."))
                answers[field.name] = number
        return self._questions.make(answers)

    def _show_price(self) -> None:
        try:
            price = self._quote(self._action(rules.BLANK))
        except Incomplete:
            price = ""
        self._price.update(plain(price, PRICE))
