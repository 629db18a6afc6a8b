"""Dialogs with labelled fields, whose work may take a while and may fail."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.events import Key, Paste
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.storage.failures import Failure
from p2p_universalis.tui.common import Dialog, inert, plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain

T = TypeVar("T")


class Field(Input):
    """One line of text. A paste of several lines is joined, so that none is lost."""

    def __init__(self, id: str, value: str = "", hint: str = "", *, required: bool = False) -> None:
        super().__init__(inert(value), hint, id=id, compact=True)
        self.required = required

    def on_key(self, event: Key) -> None:
        """Keys that arrive in a burst are all queued here, even those after an Enter or a Tab."""
        form, focused = self.screen, self.screen.focused
        if isinstance(focused, Field) and focused is not self:
            focused.post_message(event.copy())
        elif event.key == "tab":
            form.focus_next()
        elif event.key == "enter" and isinstance(form, FieldForm):
            form.accept()
        else:
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: Paste) -> None:
        event.stop()
        event.prevent_default()
        self.replace(inert(" ".join(event.text.strip().splitlines())), *self.selection)


class Listing(OptionList):
    """Past either end, the arrows lead on to the neighbouring part of the screen."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if end := {"cursor_up": 1, "cursor_down": self.option_count}.get(action):
            return self.highlighted != end - 1
        return action not in ("scroll_left", "scroll_right")


class Choice(Listing, Generic[T]):
    """One of a few: the arrows or a click choose."""

    DEFAULT_CSS = """
    Choice {
        height: auto;
        &:blur > .option-list--option-highlighted {
            background: transparent; color: $foreground; text-style: none;
        }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "screen.accept", show=False)]

    def __init__(self, id: str, choices: Sequence[tuple[str, T]]) -> None:
        super().__init__(*(plain(label) for label, _value in choices), id=id)
        self._choices = choices

    @property
    def value(self) -> T:
        return self._choices[self.highlighted or 0][1]

    def on_option_list_option_highlighted(self) -> None:
        for index, (label, _value) in enumerate(self._choices):
            mark = "(•)" if index == self.highlighted else "( )"
            self.replace_option_prompt_at_index(index, plain(f"{mark} {label}"))


class Tick(Static, can_focus=True):
    """Yes or no, shown by a sign. Textual's Checkbox shows it by colour alone."""

    DEFAULT_CSS = """
    Tick:focus { background: $block-cursor-background; color: $block-cursor-foreground; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "flip", show=False),
        Binding("enter", "screen.accept", show=False),
    ]

    def __init__(self, label: str, value: bool) -> None:
        super().__init__()
        self._label, self.value = label, value

    def render(self) -> Content:
        return plain(f"[{'x' if self.value else ' '}] {self._label}")

    def action_flip(self) -> None:
        self.value = not self.value
        self.refresh()

    def on_click(self) -> None:
        self.action_flip()


def row(label: str, field: Widget) -> Widget:
    return HorizontalGroup(Static(plain(label), classes="label"), field, classes="row")


class Incomplete(Exception):
    """What is wrong with one field. `FieldForm.submit` may raise it."""

    def __init__(self, id: str, message: str) -> None:
        self.id, self.message = id, message


class FieldForm(Dialog[T]):
    """Override `submit`, which runs once every required field is filled in."""

    DEFAULT_CSS = """
    FieldForm {
        .row { margin-top: 1; }
        .row:first-child { margin-top: 0; }
        .row > * { width: 1fr; }
        .row > .label { width: 19; max-width: 40%; color: $text-muted; }
        .row:focus-within > .label { color: $text-primary; text-style: bold; }
    }
    """

    busy = False

    def submit(self) -> None:
        raise NotImplementedError

    def text(self, id: str) -> str:
        return self.query_one(f"#{id}", Field).value.strip()

    def action_accept(self) -> None:
        self.accept()

    def accept(self) -> None:
        if self.busy or self.app.screen is not self:
            return
        self.complain("")
        if empty := [f for f in self.query(Field) if f.required and not f.value.strip()]:
            if self.focused is empty[0] or not isinstance(self.focused, Field):
                self.complain(_("Please fill in this field."))
            self.set_focus(empty[0])
            return
        try:
            self.submit()
        except Incomplete as fault:
            self.complain(fault.message)
            self.query_one(f"#{fault.id}").focus()
        except (Failure, NetworkFailure) as failure:
            self.failed(failure)

    def failed(self, failure: Failure | NetworkFailure) -> None:
        self.complain(explain(failure))

    def attempt(self, doing: str, work: Callable[[], Awaitable[None]]) -> None:
        """Say what is going on while `work` runs. Closing the form cancels it."""

        async def run() -> None:
            try:
                await work()
            except (Failure, NetworkFailure) as failure:
                self.busy = False
                self.failed(failure)

        self.busy = True
        self.complain(doing, busy=True)
        self.run_worker(run(), description="attempt")
