"""An error in a screen never takes the player from the table: the screen is built anew."""

import time
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static
from textual.worker import WorkerFailed

from p2p_universalis.tui.navigation import Navigator, app_of
from p2p_universalis.tui.widgets.dialog import NoticeDialog
from p2p_universalis.tui.widgets.steady_screen import SteadyScreen
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words import errors
from p2p_universalis.words.i18n import _

_REDRAWS = 3
_WITHIN_SECONDS = 30.0


class CannotDraw(SteadyScreen[None]):
    """Stands in for a screen that fails whenever it is built. The table stays open behind it."""

    DEFAULT_CSS = "CannotDraw { align: center middle; Static { max-width: 70; } }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "again", show=False)]

    def __init__(self, report: Path | None) -> None:
        super().__init__()
        self._report = report

    def compose(self) -> ComposeResult:
        advice = _(
            "An error in the program keeps this screen from being drawn. Your game is safe. Press "
            "Enter to try again, or quit with Ctrl+Q and go on line by line: "
            "universalis resume --plain"
        )
        yield Static(plain(f"{advice}\n\n{errors.where_reported(self._report)}"))

    def action_again(self) -> None:
        app_of(self).redraw()


class ErrorGuard:
    def __init__(self, app: Navigator) -> None:
        self._app = app
        self._redrawn: list[float] = []
        self._due = False
        self.reports: list[Path | None] = []

    def outlive(self, error: BaseException) -> None:
        from p2p_universalis.storage.error_reports import write_report  # Slow to load.

        report = write_report(error.error if isinstance(error, WorkerFailed) else error)
        if report not in self.reports:
            self.reports.append(report)
        # One fault often raises in several widgets at once, and again as they are taken down.
        if not self._due and not self._app.is_clearing and not self._gave_up:
            self._due = self._app.call_later(self._redraw, report)

    @property
    def _gave_up(self) -> bool:
        return any(isinstance(screen, CannotDraw) for screen in self._app.screen_stack)

    def _redraw(self, report: Path | None) -> None:
        self._due, now = False, time.monotonic()
        self._redrawn = [*(at for at in self._redrawn if now - at < _WITHIN_SECONDS), now]
        self._app.clear_notifications()
        if len(self._redrawn) > _REDRAWS:
            self._app.redraw(lambda: CannotDraw(report))
        elif len(self._app.screen_stack) > 2:
            # A notice takes the keys, or the rest of a form and its Enter would go into the story.
            told = f"{errors.window_closed()}\n\n{errors.where_reported(report)}"
            self._app.redraw(over=lambda: NoticeDialog(_("An error in the program"), told))
        else:
            self._app.redraw()
            told = f"{errors.redrawn()} {errors.where_reported(report)}"
            self._app.notify(told, severity="error", timeout=20)
