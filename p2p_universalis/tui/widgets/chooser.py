"""A searchable list, a line for each choice, with prices in a column."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct
from textual import widgets
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.events import Key

from p2p_universalis.rules import fold
from p2p_universalis.tui.widgets.dialog import Dialog, button
from p2p_universalis.tui.widgets.fields import Field
from p2p_universalis.tui.widgets.sheet import Row, Sheet
from p2p_universalis.tui.widgets.text import MUTED, PRICE, plain
from p2p_universalis.words.i18n import _, ngettext

T = TypeVar("T", covariant=True)
_LISTED = 150


class ChooserEntry(Struct, Generic[T], frozen=True):
    label: Content
    value: T
    note: str = ""
    help: str = ""


class Chooser(Dialog[ChooserEntry[T]], Generic[T]):
    DEFAULT_CSS = """
    Chooser {
        align-vertical: top;
        #box { margin-top: 1; }
        #body { padding-top: 0; }
        #about { height: auto; margin-bottom: 1; }
        #options { height: auto; max-height: 55vh; margin-top: 1; }
        &.-hinted #options { max-height: 42vh; }
        #help { height: 2; margin-top: 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("pageup", "step(-10)", show=False, priority=True),
        Binding("pagedown", "step(10)", show=False, priority=True),
    ]

    def __init__(
        self,
        title: str,
        options: Sequence[ChooserEntry[T]],
        about: str = "",
        made_of: Callable[[str], Iterable[ChooserEntry[T]]] | None = None,
        *,
        numbered: bool = False,
    ) -> None:
        """`made_of` gives further options, made of the very words typed.

        With `numbered`, typing an option's number picks it at once.
        """
        super().__init__(title)
        self._by_number: dict[str, ChooserEntry[T]] = {}
        if numbered:
            self._by_number = dict(zip("1234567890", options, strict=False))
        self.options, self._about, self._made_of = options, about, made_of
        self._folded: list[tuple[str, str]] = []
        self._found: list[ChooserEntry[T]] = []
        hint = _("Press a number, or type to search") if numbered else _("Type to search")
        self._search = Field("search", hint=hint)
        self._list, self._help = Sheet("options", focus=False), Sheet("help", focus=False)
        self._list.steered = True
        self._typed: str | None = None

    def body(self) -> ComposeResult:
        if self._about:
            yield widgets.Static(plain(self._about), id="about")
        yield self._search
        yield self._list
        if any(option.help for option in self.options):
            yield self._help

    def buttons(self) -> Iterable[widgets.Button]:
        return [button(_("Cancel"), "cancel")]

    def on_mount(self) -> None:
        self._fill()

    def on_input_changed(self) -> None:
        self._fill()

    def takes_at_once(self, event: Key) -> bool:
        picked = None if self._search.value else self._by_number.get(event.key)
        if picked:
            self.close(picked)
        return picked is not None

    def action_step(self, by: int) -> None:
        self._list.action_step(by)
        self._explain()

    def accept(self) -> None:
        self._fill()
        if self._found:
            self.close(self._found[self._list.cursor])

    def _matching(self, wanted: str) -> list[ChooserEntry[T]]:
        """Labels that begin with the search, then those that hold it, then other matches."""
        if not wanted:
            return list(self.options)
        self._folded = self._folded or [(fold(o.label.plain), fold(o.help)) for o in self.options]
        words = wanted.split()
        # In a phrase, the likes of "a" would be found inside every label.
        words = [f" {word}" if len(word) < 3 and len(words) > 1 else word for word in words]
        ranked = [
            (label != wanted, not label.startswith(wanted), wanted not in label, index)
            for index, (label, help) in enumerate(self._folded)
            if label.startswith(wanted) or all(word in f" {label} {help}" for word in words)
        ]
        return [self.options[rank[-1]] for rank in sorted(ranked)]

    def _fill(self) -> None:
        if self._search.value == self._typed:
            return
        self._typed, wanted = self._search.value, fold(self._search.value)
        self._found = self._matching(wanted)
        if wanted and self._made_of:
            self._found += self._made_of(self._search.value)
        numbers = {id(each): plain(f"{key} ", "bold") for key, each in self._by_number.items()}
        rows = [
            Row(
                numbers.get(id(each), Content()) + each.label,
                0,
                plain(each.note, PRICE),
                partial(self.close, each),
                most=2,
            )
            for each in islice(self._found, _LISTED)
        ]
        if (more := len(self._found) - _LISTED) > 0:
            text = ngettext("{count} more: type to search", "{count} more: type to search", more)
            rows.append(Row(plain(text.format(count=more), MUTED)))
        self._list.show(rows or [Row(plain(_("Nothing matches."), MUTED))])
        self._list.jump_view(0)
        self._explain()

    def _explain(self) -> None:
        text = self._found[self._list.cursor].help if self._found else ""
        self._help.show([Row(plain(text, MUTED), most=2)])
