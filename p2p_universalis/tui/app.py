"""The application: the navigator, and the screens that it goes between.

A start shows either the lobby or a table, so each is imported only when it is wanted.
"""

import asyncio
import gc
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from textual.screen import Screen

from p2p_universalis import system
from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.present.callback_errors import pass_callback_errors_to
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage.failures import Failure
from p2p_universalis.table.session import Session
from p2p_universalis.tui.error_guard import ErrorGuard
from p2p_universalis.tui.navigation import MakeCoach, Navigator, Opening
from p2p_universalis.words import errors


class UniversalisApp(Navigator):
    guard: ErrorGuard | None = None
    """Without one, as in tests, an unexpected error ends the application."""

    def survives(self, error: Exception) -> bool:
        if self.guard:
            self.guard.outlive(error)
        return bool(self.guard)

    def lobby_screen(self) -> Screen[Any]:
        from p2p_universalis.tui.lobby.screen import LobbyScreen

        return LobbyScreen()

    def table_screen(self, viewer: Viewer, coach: MakeCoach | None) -> Screen[Any]:
        session = viewer.session
        if session.info.spectator:
            from p2p_universalis.tui.reading.projector import ProjectorScreen

            return ProjectorScreen(viewer)
        from p2p_universalis.tui.table.screen import TableScreen

        return TableScreen(viewer, coach(session) if coach else None)

    def offer_retry(
        self, failure: Failure | NetworkFailure, opening: Opening, typed: Mapping[str, str] | None
    ) -> None:
        from p2p_universalis.tui.lobby.retry import offer_retry

        offer_retry(self, failure, opening, typed)

    def invite_phones(self, session: Session) -> None:
        from p2p_universalis.tui.dialogs.phones import PhonesDialog

        self.push_screen(PhonesDialog(session))


def run(opening: Opening | None = None, typed: Mapping[str, str] | None = None) -> int:
    """Run until the player quits. The exit status is 1 if the table asked for never opened."""
    gc.freeze()  # What was imported stays, and one search of it for garbage takes 30 ms.
    sys.setswitchinterval(0.001)  # Keys and frames pass through threads, which would wait 5 ms.
    app = UniversalisApp(opening, typed)
    app.guard = guard = ErrorGuard(app)

    async def main() -> None:
        system.on_request_to_stop(asyncio.get_running_loop(), app.exit)
        pass_callback_errors_to(guard.outlive)
        await app.run_async()

    asyncio.run(main())
    with suppress(OSError):  # The terminal may be gone.
        for report in guard.reports:
            print(errors.where_reported(report), file=sys.stderr)
    return app.return_code or int(app.failed)
