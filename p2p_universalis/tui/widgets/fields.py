"""The fields of a form: a line of text, a choice of a few, and a tick."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.events import Click, Key, Paste
from textual.widgets import Input, OptionList, Static

from p2p_universalis.tui.widgets import graphemes
from p2p_universalis.tui.widgets.dialog import Dialog
from p2p_universalis.tui.widgets.text import inert, plain

T = TypeVar("T")


class Field(Input):
    """One line of text. A paste of several lines is joined, so that none is lost."""

    def __init__(
        self,
        id: str,
        value: str = "",
        hint: str = "",
        *,
        required: bool = False,
        secret: bool = False,
    ) -> None:
        super().__init__(inert(value), hint, password=secret, id=id, compact=True)
        self.required = required
        self.cursor_blink = False
        self._last_key = ""

    def on_key(self, event: Key) -> None:
        """Keys that arrive in a burst are all queued here, even those after an Enter or a Tab."""
        form, focused = self.screen, self.screen.focused
        twice, self._last_key = event.key == self._last_key == "enter", event.key
        if self.app.screen is not form:
            if not twice:  # Or it would press whatever the dialog had covered.
                self.app.post_message(Key(event.key, event.character))
        elif focused is not None and focused is not self:
            focused.post_message(event.copy())
        elif isinstance(form, Dialog) and form.takes_at_once(event):
            pass
        elif graphemes.is_glue(event.character):
            self.replace(event.character or "", *self.selection)
        elif event.key == "tab":
            form.focus_next()
        elif event.key == "enter" and isinstance(form, Dialog):
            form.accept()
        else:
            return
        event.stop()
        event.prevent_default()

    def action_delete_left(self) -> None:
        self._delete_to(graphemes.before(self.value, self.cursor_position))

    def action_delete_right(self) -> None:
        self._delete_to(graphemes.after(self.value, self.cursor_position))

    def _delete_to(self, place: int) -> None:
        start, end = self.selection
        self.delete(*sorted((start, place if start == end else end)))

    def on_paste(self, event: Paste) -> None:
        event.stop()
        event.prevent_default()
        self.replace(inert(" ".join(event.text.strip().splitlines())), *self.selection)


class PagedList(OptionList):
    """Textual fails to turn the page of a list with no room, and on a click as a list shrinks."""

    def on_click(self, event: Click) -> None:
        if event.style.meta.get("option", -1) >= self.option_count:
            event.prevent_default()

    def action_page_up(self) -> None:
        if self.scrollable_content_region:
            super().action_page_up()  # type: ignore[no-untyped-call]

    def action_page_down(self) -> None:
        if self.scrollable_content_region:
            super().action_page_down()  # type: ignore[no-untyped-call]


class Listing(PagedList):
    """Past either end, the arrows lead on to the neighbouring part of the screen."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if end := {"cursor_up": 1, "cursor_down": self.option_count}.get(action):
            return self.highlighted != end - 1
        return action not in ("scroll_left", "scroll_right")


class ChoiceField(Listing, Generic[T]):
    """One of a few: the arrows or a click choose."""

    DEFAULT_CSS = """
    ChoiceField {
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
