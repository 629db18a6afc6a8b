"""One reading screen in the real application, with no table screen under it."""

from contextlib import asynccontextmanager

from p2p_universalis.tui.app import UniversalisApp
from tests.tui_support import running


class Reader(UniversalisApp):
    def __init__(self, screen):
        super().__init__()
        self.first, self.answers = screen, []

    def on_mount(self, event):
        event.prevent_default()  # No lobby.
        self.push_screen(self.first, self.answers.append)


@asynccontextmanager
async def showing(screen, size=(80, 24)):
    """A Pilot. What the screen dismisses with is added to `pilot.app.answers`."""
    async with running(size=size, app=Reader(screen)) as pilot:
        yield pilot
