"""A questionnaire as a form. It shows the price as it is filled in, and stays open if refused."""

from collections.abc import Callable, Iterable
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Static

from p2p_universalis.present.answers import Answer
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.flow import Reaction
from p2p_universalis.present.intents import Open, Submit
from p2p_universalis.present.parts import Blank, Control, Questionnaire
from p2p_universalis.present.text import unstyled
from p2p_universalis.tui.table.drawing import face
from p2p_universalis.tui.widgets.chooser import Chooser, ChooserEntry
from p2p_universalis.tui.widgets.fields import Field
from p2p_universalis.tui.widgets.form import FormDialog
from p2p_universalis.tui.widgets.text import PRICE, plain, styled


class MoveForm(FormDialog[bool]):
    """`show` gets whatever the form leads to."""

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
        self, asked: Questionnaire, dispatcher: Dispatcher, show: Callable[[Reaction | Open], None]
    ) -> None:
        super().__init__(asked.title, asked.verb)
        self.asked, self._dispatcher, self._flow = asked, dispatcher, dispatcher.flow
        self._show = show
        self._picked = {each.name: each.initial for each in asked.blanks if each.kind == "pick"}
        self._inputs: dict[str, Field] = {}
        self._price = Static(id="price")
        self._way_buttons = HorizontalGroup(id="ways")
        self._ways: dict[Button, Control] = {}

    def body(self) -> ComposeResult:
        if self.asked.about:
            yield Static(plain(self.asked.about), classes="hint")
        for blank in self.asked.blanks:
            yield Static(plain(blank.label), classes="label")
            if blank.kind == "pick":
                yield Button(self._face(blank), name=blank.name, compact=True, classes="pick")
                continue
            id, required = f"field-{len(self._inputs)}", not blank.optional
            field = Field(id, blank.initial, blank.example, required=required, secret=blank.secret)
            self._inputs[blank.name] = field
            yield field

    def buttons(self) -> Iterable[Widget]:
        return [self._price, *super().buttons()]

    def on_mount(self) -> None:
        self.query_one("#foot").mount(self._way_buttons, after="#complaint")
        next(iter(self._inputs.values()), self.query_one("#ok")).focus()
        self._show_price()

    def on_input_changed(self) -> None:
        if not self.busy:  # Or the keys came in a burst, and their Enter has sent the move.
            self._show_price()

    @on(Button.Pressed, ".pick")
    def _pick(self, event: Button.Pressed) -> None:
        blank = next(each for each in self.asked.blanks if each.name == event.button.name)
        held = self._picked[blank.name]

        def picked(option: ChooserEntry[Any] | None) -> None:
            if option is None:
                return
            value = option.value
            if blank.many:
                value = tuple(v for v in held if v != value) if value in held else (*held, value)
            self._picked[blank.name] = value
            event.button.label = self._face(blank)
            self._show_price()
            self.query_one("#ok").focus()

        options = []
        for each in self._flow.alternatives(self.asked.id, blank.name):
            mark = ("☑ " if each.value in held else "☐ ") if blank.many else ""
            options.append(ChooserEntry(mark + styled(each.label), each.value, each.note))
        if blank.example and not blank.many:
            options.insert(0, ChooserEntry(plain(blank.example), None))
        self.app.push_screen(Chooser(blank.label, options), picked)

    def submit(self) -> None:
        reaction = self._dispatcher.do(self._filled())
        if isinstance(reaction, Answer) and not reaction.ok:
            self.complain(reaction.text)
            self._offer(self._flow.ways_past(self._filled()))
        else:
            self.busy = True
            self.close(True)
            self._show(reaction)

    def _offer(self, ways: list[Control]) -> None:
        self._ways = {Button(face(way), compact=True): way for way in ways}
        self._way_buttons.remove_children()
        self._way_buttons.mount_all(self._ways)

    @on(Button.Pressed, "#ways Button")
    def _go_another_way(self, event: Button.Pressed) -> None:
        if (way := self._ways.get(event.button)) is None:
            return
        self.query_one("#ok").focus()
        self.complain("")
        self._offer([])
        reaction = self._dispatcher.do(way.intent)
        if not isinstance(reaction, Answer):  # With control taken, the form can be sent as it is.
            self.close(None)
        self._show(reaction)
        self._show_price()

    def _face(self, blank: Blank) -> Content:
        held = self._picked[blank.name]
        values = held if blank.many else () if held is None else (held,)
        offered = self._flow.alternatives(self.asked.id, blank.name) if values else []
        labels = [unstyled(each.label) for each in offered if each.value in values]
        return plain("▾ " + ("; ".join(labels) or blank.example))

    def _filled(self) -> Submit:
        typed = {name: field.value for name, field in self._inputs.items()}
        return Submit(self.asked.id, self._picked | typed)

    def _show_price(self) -> None:
        self._price.update(plain(self._flow.preview(self._filled()), PRICE))
