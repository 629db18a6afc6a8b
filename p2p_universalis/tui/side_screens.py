"""The screens that open over a table. The table imports this on first use, to start sooner."""

from collections.abc import Callable
from typing import Any

from textual.screen import Screen

from p2p_universalis.commands import LocalName
from p2p_universalis.present.intents import Destination, Open, Serve
from p2p_universalis.present.parts import Insertion
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.tui.dialogs.branch import BranchForm
from p2p_universalis.tui.dialogs.by_file import choose_folder, receive_file, send_file
from p2p_universalis.tui.dialogs.export import ExportForm
from p2p_universalis.tui.dialogs.invite import InviteDialog
from p2p_universalis.tui.dialogs.network_check import NetworkCheck
from p2p_universalis.tui.reading.book import BookScreen
from p2p_universalis.tui.reading.coins import CoinsScreen
from p2p_universalis.tui.reading.cut_scenes import CutScenesScreen
from p2p_universalis.tui.reading.notebook import NotebookScreen
from p2p_universalis.tui.reading.projector import ProjectorScreen
from p2p_universalis.tui.reading.recap import RecapScreen

_SCREENS: dict[Destination, Callable[[Viewer], Screen[Any]]] = {
    Destination.BOOK: BookScreen,
    Destination.COINS: CoinsScreen,
    Destination.NOTEBOOK: NotebookScreen,
    Destination.RECAP: RecapScreen,
    Destination.CUT_SCENES: CutScenesScreen,
    Destination.PROJECTOR: ProjectorScreen,
}


def open_over(
    table: Screen[Any],
    viewer: Viewer,
    wanted: Open | Serve,
    bring_back: Callable[[Open | Insertion], object],
) -> bool:
    """False for a command that needs no screen of its own."""

    def closed(found: object) -> None:
        """The book may close with a component to act on, and a cut scene with a line to tell."""
        if isinstance(found, int):
            bring_back(Open(Destination.COMPONENT, found))
        elif isinstance(found, str):
            bring_back(Insertion(found))

    app, session = table.app, viewer.session
    match wanted:
        case Open(Destination.NETWORK_CHECK):
            app.push_screen(NetworkCheck(session))
        case Open(destination):
            app.push_screen(_SCREENS[destination](viewer), closed)
        case Serve(LocalName.CODE, ""):
            app.push_screen(InviteDialog(session))
        case Serve(LocalName.PHONES, typed):
            from p2p_universalis.tui.dialogs.phones import PhonesDialog  # aiohttp is slow to load.

            app.push_screen(PhonesDialog(session, typed))
        case Serve(LocalName.BRANCH, typed):
            app.push_screen(BranchForm(viewer, typed))
        case Serve(LocalName.EXPORT, typed):
            app.push_screen(ExportForm(session, typed))
        case Serve(LocalName.BUNDLE, typed):
            send_file(table, session, typed)
        case Serve(LocalName.IMPORT, typed):
            receive_file(table, session, typed)
        case Serve(LocalName.FOLDER, typed):
            choose_folder(table, session, typed)
        case _:
            return False
    return True
