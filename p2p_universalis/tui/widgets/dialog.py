"""The box that every dialog is drawn in, and the two simplest dialogs."""

from collections.abc import Iterable
from typing import ClassVar, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalScroll
from textual.events import Key, Mount
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Static
from textual.widgets.button import ButtonVariant

from p2p_universalis.tui.widgets.steady_screen import SteadyScreen
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _

T = TypeVar("T")


def button(label: str, id: str, variant: ButtonVariant = "default") -> Button:
    """A button one line high."""
    return Button(plain(label), variant, id=id, compact=True)


class Dialog(ModalScreen[T | None], SteadyScreen[T | None]):
    """A titled box with a body that scrolls, a line for complaints, and buttons.

    Override `body`, `buttons` and `accept`. Esc and the button "cancel" dismiss with None;
    the button "ok" and Enter in a field call `accept`.
    """

    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 70%;
        #box {
            width: 76; max-width: 100%; height: auto; max-height: 100%;
            padding: 0 1;
            background: $surface;
            border: round $primary;
            border-title-style: bold;
        }
        #body { height: auto; max-height: 100vh; padding-top: 1; scrollbar-size-vertical: 1; }
        #foot { dock: bottom; height: auto; }
        #complaint { display: none; margin-top: 1; color: $text-error; }
        #complaint.-busy { color: $text-muted; }
        #buttons { margin-top: 1; align-horizontal: right; }
        #buttons Button { margin-left: 1; min-width: 8; padding: 0 1; }
        Button.-style-default { background: $panel; }
        Button.-style-default.-primary { background: $primary; }
        Button.-style-default.-error { background: $error; }
        Input.-textual-compact { background: $panel; padding: 0 1; }
        Input.-textual-compact:focus { background: $primary 25%; }
        OptionList, OptionList:focus { border: none; padding: 0; background: transparent; }
        OptionList { scrollbar-size-vertical: 1; }
        .hint { color: $text-muted; }
        .gap { margin-top: 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", show=False),
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
    ]
    READING: ClassVar[bool] = False
    """The body has no fields, so the up and down arrows scroll it."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading = title
        self._typed_ahead: list[Key] | None = []

    def keep_for_later(self, event: Key) -> bool:
        """A quick typist's keys come before there is a field for them. True if this is one."""
        if self._typed_ahead is None or (self.focused is not None and not self._typed_ahead):
            return False
        self._typed_ahead.append(Key(event.key, event.character))
        return True

    def takes_at_once(self, event: Key) -> bool:
        """Override to act on a key before a field gets it. True if it has been dealt with."""
        return False

    def put_aside(self) -> None:
        """It is about to be closed, though the player did not ask. Keep what is typed in it."""

    @on(Mount)
    def _when_shown(self) -> None:
        self.call_after_refresh(self._catch_up)

    def _catch_up(self) -> None:
        keys, self._typed_ahead = self._typed_ahead or [], None
        for key in keys:
            self.app.post_message(key)

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = plain(self.heading)
            with _Body(id="body"):
                yield from self.body()
            with Vertical(id="foot"):
                yield Static(id="complaint")
                yield HorizontalGroup(*self.buttons(), id="buttons")

    def body(self) -> ComposeResult:
        return ()

    def buttons(self) -> Iterable[Widget]:
        return [button(_("Close"), "cancel")]

    def accept(self) -> None:
        self.close(None)

    def close(self, result: T | None) -> None:
        """Dismiss, once: a second Enter may already be on its way."""
        if self.is_attached and self.app.screen is self:
            self.dismiss(result)

    def complain(self, message: str, *, busy: bool = False) -> None:
        """Say under the body what is wrong, or with `busy` what is going on. "" clears it."""
        line = self.query_one("#complaint", Static)
        line.update(plain(message if busy or not message else f"✗ {message}"))
        line.set_class(busy, "-busy")
        line.display = bool(message)

    def action_step(self, direction: int) -> None:
        if self.READING:
            self.query_one(_Body).scroll_relative(y=direction, animate=False)
        elif direction < 0:
            self.focus_previous()
        else:
            self.focus_next()

    def action_page(self, direction: int) -> None:
        body = self.query_one(_Body)
        body.scroll_relative(y=direction * body.size.height, animate=False)

    @on(Button.Pressed, "#cancel")
    def action_cancel(self) -> None:
        self.close(None)

    @on(Button.Pressed, "#ok")
    @on(Input.Submitted)
    def _accepted(self) -> None:
        self.accept()


class _Body(VerticalScroll, can_focus=False):
    """Takes the height that the border and the foot leave, and no arrow keys."""

    def on_resize(self) -> None:
        self._fit()

    def on_mount(self) -> None:
        self.screen.screen_layout_refresh_signal.subscribe(self, lambda _screen: self._fit())

    def _fit(self) -> None:
        below = self.screen.query("#foot, Hint")  # The tutorial docks its hint under the box.
        foot = sum(each.outer_size.height for each in below)
        self.styles.max_height = max(self.screen.size.height - foot - 2, 1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        arrow = action in ("scroll_up", "scroll_down", "scroll_left", "scroll_right")
        return not arrow


class NoticeDialog(Dialog[None]):
    """Something to read."""

    READING = True

    def __init__(self, title: str, text: str) -> None:
        super().__init__(title)
        self._text = text

    def body(self) -> ComposeResult:
        yield Static(plain(self._text))


class Confirm(Dialog[bool]):
    """Dismisses with True, or else None. With `danger`, Enter alone does not agree."""

    def __init__(
        self, title: str, question: str, yes: str, no: str = "", *, danger: bool = False
    ) -> None:
        super().__init__(title)
        self._question, self._yes, self._no, self._danger = question, yes, no, danger

    def body(self) -> ComposeResult:
        yield Static(plain(self._question))

    def buttons(self) -> Iterable[Button]:
        yield button(self._yes, "ok", "error" if self._danger else "primary")
        yield button(self._no or _("Cancel"), "cancel")

    def on_mount(self) -> None:
        self.query_one("#cancel" if self._danger else "#ok").focus()

    def accept(self) -> None:
        self.close(True)
