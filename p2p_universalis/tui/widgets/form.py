"""A dialog with fields, whose work may take a while and may fail."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from textual.app import App
from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Static

from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.storage.failures import Failure
from p2p_universalis.tui.widgets.dialog import Dialog, button
from p2p_universalis.tui.widgets.fields import Field
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain

T = TypeVar("T")
_PUT_ASIDE = WeakKeyDictionary[App[Any], dict[tuple[type, str, str | None], str]]()
"""By the form, its heading and the field: what is there again when the form is next opened."""


def row(label: str, field: Widget) -> Widget:
    return HorizontalGroup(Static(plain(label), classes="label"), field, classes="row")


class BadField(Exception):
    """What is wrong with one field. `FormDialog.submit`, or the work it starts, may raise it."""

    def __init__(self, id: str, message: str) -> None:
        self.id, self.message = id, message


class FormDialog(Dialog[T]):
    """Override `submit`, which runs once every required field is filled in."""

    DEFAULT_CSS = """
    FormDialog {
        .row { margin-top: 1; }
        .row:first-child { margin-top: 0; }
        .row > * { width: 1fr; }
        .row > .label { width: 19; max-width: 40%; color: $text-muted; }
        .row:focus-within > .label { color: $text-primary; text-style: bold; }
    }
    """

    busy = False

    def __init__(self, title: str, verb: str = "") -> None:
        """`verb` is the label of the button that submits."""
        super().__init__(title)
        self.verb = verb

    def buttons(self) -> Iterable[Widget]:
        return [button(self.verb, "ok", "primary"), button(_("Cancel"), "cancel")]

    def put_aside(self) -> None:
        kept = _PUT_ASIDE.setdefault(self.app, {})
        for field in self.query(Field):
            if field.value and not field.password:
                kept[type(self), self.heading, field.id] = field.value

    def on_mount(self) -> None:
        kept = _PUT_ASIDE.get(self.app, {})
        for field in self.query(Field):
            field.value = kept.pop((type(self), self.heading, field.id), field.value)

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
        except BadField as bad:
            self._point_at(bad)
        except (Failure, NetworkFailure) as failure:
            self.failed(failure)

    def _point_at(self, bad: BadField) -> None:
        self.complain(bad.message)
        self.query_one(f"#{bad.id}").focus()

    def failed(self, failure: Failure | NetworkFailure) -> None:
        self.complain(explain(failure))

    def attempt(self, doing: str, work: Callable[[], Awaitable[None]]) -> None:
        """Say what is going on while `work` runs. Closing the form cancels it."""

        async def run() -> None:
            try:
                await work()
            except BadField as bad:
                self.busy = False
                self._point_at(bad)
            except (Failure, NetworkFailure) as failure:
                self.busy = False
                self.failed(failure)

        self.busy = True
        self.complain(doing, busy=True)
        self.run_worker(run(), description="attempt")
