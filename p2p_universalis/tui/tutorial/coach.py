"""The strip that tells the learner what to do next, and paces the companions."""

import asyncio
from typing import Any, ClassVar

from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from p2p_universalis.bots import companions
from p2p_universalis.bots.course import Course
from p2p_universalis.tui.navigation import app_of
from p2p_universalis.tui.tutorial.advice import Lesson, advice
from p2p_universalis.tui.widgets.dialog import Confirm, Dialog
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _


class Hint(Static):
    SCOPED_CSS = False
    DEFAULT_CSS = """
    Hint {
        height: auto;
        min-height: 2;
        padding: 0 1;
        background: $secondary 15%;
        border-left: outer $secondary;
    }
    Dialog > Hint { dock: bottom; background: $surface; }
    """


class Coach(Hint):
    PAUSE: ClassVar[float] = 1.4
    """Seconds before each move of a companion: time to read the last one."""

    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course = course
        self._pending: asyncio.TimerHandle | None = None
        self._copies: list[Hint] = []

    def on_mount(self) -> None:
        self._unwatch = self.course.table.watch(self._changed)
        self.app.screen_change_signal.subscribe(self, self._stay_in_sight)
        self._changed()

    def on_unmount(self) -> None:
        self._unwatch()
        if self._pending:
            self._pending.cancel()

    def _stay_in_sight(self, _screen: Screen[Any]) -> None:
        """A dialog may cover the strip, so the hint moves to the foot of its screen."""
        stack = self.app.screen_stack
        self._copies = [copy for copy in self._copies if copy.parent in stack]
        top = self.app.screen
        covered = isinstance(top, Dialog) and not self.course.finished
        self.visible = not covered
        if covered and not top.has_class("-hinted"):
            self._copies.append(Hint(self.content))
            top.add_class("-hinted").mount(self._copies[-1])

    def _changed(self) -> None:
        self.course.follow()
        step, why, do = advice(self.course)
        count = plain(f"{step.value}/{len(Lesson)}  " if step else "", "bold $text-secondary")
        task = plain(f"\n→ {do}" if do else "", "bold")
        if (text := Content.assemble(count, plain(why), task)) != self.content:
            for strip in (self, *self._copies):
                strip.update(text)
        if self._pending is None:
            # Textual drops a timer that is overdue as it starts, and the lesson would stand still.
            loop = asyncio.get_running_loop()
            self._pending = loop.call_later(self.PAUSE, self.call_next, self._play)

    def _play(self) -> None:
        self._pending = None
        if self.course.finished and not self.course.congratulated:
            self._congratulate()
        elif companions.play(self.course):
            self._changed()

    def _congratulate(self) -> None:
        def answered(leave: bool | None) -> None:
            if leave:
                app_of(self).leave_table()
            else:
                self._changed()

        self.course.congratulated = True
        text = _(
            "That is the whole game: bid for a scene, frame it, narrate, and pay for what must be "
            "true. Challenge what does not fit, and roll when your wills collide. Scene follows "
            "scene until you agree that the story is told.\n\n"
            "Ctrl+O mends a typo for free, Ctrl+B takes your last move back, and Ctrl+L shows "
            "the bookkeeping. At any table, F1 explains what is going on, and F2 lists what you "
            "can do and its price. Now find some friends, and host a table!"
        )
        title = _("You have told your first scene")
        dialog = Confirm(title, text, _("Back to the lobby"), _("Keep playing"))
        self.app.push_screen(dialog, answered)
