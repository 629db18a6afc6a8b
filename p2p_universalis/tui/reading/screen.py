"""What the reading screens share: a title, a way back, and following the game as it goes on."""

from collections.abc import Callable, Coroutine
from typing import Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Static

from p2p_universalis.present.viewer import Viewer
from p2p_universalis.tui.widgets.steady_screen import SteadyScreen
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.tui.widgets.textual_private import Footer
from p2p_universalis.words.i18n import N_, _

T = TypeVar("T")


class ReadingScreen(SteadyScreen[T | None]):
    """Override `body`, and `follow` to show the table as it is now."""

    DEFAULT_CSS = """
    ReadingScreen {
        overflow: hidden;
        #top { height: 1; padding: 0 1; background: $panel; }
        #title { width: 1fr; text-style: bold; text-wrap: nowrap; text-overflow: ellipsis; }
        #awaited { width: auto; padding: 0 1; text-style: bold reverse; color: $text-primary; }
        .pane { border: round $border-blurred; padding: 0 1; }
        .pane { border-title-color: $text-muted; border-subtitle-color: $text-muted; }
        RowList.pane { padding: 0; }
        .pane:focus, .pane:focus-within { border: round $primary; }
        .hint { height: auto; padding: 0 1; color: $text-muted; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", N_("Back"))]

    def __init__(self, viewer: Viewer, title: str) -> None:
        super().__init__()
        self.viewer, self.table, self.view = viewer, viewer.table, viewer.view
        self._heading = Static(plain(title), id="title")
        self._awaited = Static(plain(_("The table waits for you")), id="awaited")
        self._change_noted = False
        self._offered: list[bool | None] = []
        self._seen: tuple[int, int] | None = None

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(self._heading, self._awaited, id="top")
        yield from self.body()
        yield Footer(show_command_palette=False)

    def body(self) -> ComposeResult:
        return ()

    def follow(self, moved: bool) -> None:
        """Called at the start and after each change. `moved`: the story is not as it was."""

    def on_mount(self) -> None:
        self._unwatch = self.table.watch(self._note_change)
        self._catch_up()

    def on_unmount(self) -> None:
        self._unwatch()

    def _note_change(self) -> None:
        if not self._change_noted:
            self._change_noted = self.call_later(self._catch_up)

    def _catch_up(self) -> None:
        self._change_noted = False
        seen, self._seen = self._seen, (self.table.length, self.table.rewinds)
        # On one laptop the table always waits for somebody here.
        self._awaited.display = len(self.viewer.seats) == 1 and self.view.awaited
        self.follow(seen != self._seen)

    def refresh_footer(self, *actions: str) -> None:
        """Redraw the footer if one of these has come or gone. It blinks each time."""
        offered = [self.check_action(action, ()) for action in actions]
        if offered != self._offered:
            self._offered = offered
            self.refresh_bindings()

    def work_between_keys(self, work: Callable[[], Coroutine[Any, Any, Any]]) -> None:
        """It takes the place of any such work that is under way."""
        self.run_worker(work, exclusive=True)

    def close(self, result: T | None) -> None:
        """Dismiss, once: a second key may already be on its way."""
        if self.is_attached and self.app.screen is self:
            self.dismiss(result)

    def action_back(self) -> None:
        self.close(None)
