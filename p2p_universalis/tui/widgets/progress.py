"""A dialog that shows a piece of work as it goes, then its result and the likely next step."""

from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

from textual.app import ComposeResult
from textual.widgets import Button, ProgressBar, Static

from p2p_universalis.storage.failures import Failure
from p2p_universalis.tui.widgets.dialog import Dialog, button
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.table import explain

Progress = Callable[[int, int], None]


class WorkDone(NamedTuple):
    text: str
    next_label: str = ""
    next_step: Callable[[], object] | None = None


class ProgressDialog(Dialog[None]):
    """Closing it early cancels the work."""

    DEFAULT_CSS = "ProgressDialog ProgressBar, ProgressDialog #ok { display: none; }"
    AUTO_FOCUS = "#cancel"
    READING = True

    def __init__(self, title: str, work: Callable[[Progress], Awaitable[WorkDone]]) -> None:
        super().__init__(title)
        self._work = work
        self._result = WorkDone("")

    def body(self) -> ComposeResult:
        yield Static(plain(_("One moment…")), id="result")
        yield ProgressBar(show_eta=False)

    def buttons(self) -> Iterable[Button]:
        return [button("", "ok", "primary"), button(_("Cancel"), "cancel")]

    def on_mount(self) -> None:
        self.run_worker(self._run())

    async def _run(self) -> None:
        bar = self.query_one(ProgressBar)

        def progress(done: int, total: int) -> None:
            bar.display = True
            bar.update(total=total, progress=done)

        try:
            self._result = await self._work(progress)
        except Failure as failure:
            self._result = WorkDone(f"✗ {explain(failure)}")
        bar.display = False
        self.query_one("#result", Static).update(plain(self._result.text))
        self.query_one("#cancel", Button).label = plain(_("Close"))
        if self._result.next_step:
            onward = self.query_one("#ok", Button)
            onward.label, onward.display = plain(self._result.next_label), True
            onward.focus()

    def accept(self) -> None:
        if self.app.screen is self and self._result.next_step:
            self.close(None)
            # A dialog answers whoever opened it, and this one will be gone by then.
            self.app.call_next(self._result.next_step)
