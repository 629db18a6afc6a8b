"""Everything that opens over a table. The table imports this on first use, to start sooner."""

from p2p_universalis.tui.dialogs.branch import BranchForm
from p2p_universalis.tui.dialogs.by_file import receive_file, send_file
from p2p_universalis.tui.dialogs.export import ExportForm
from p2p_universalis.tui.dialogs.invite import InviteDialog
from p2p_universalis.tui.dialogs.network_check import NetworkCheck
from p2p_universalis.tui.reading.book import BookScreen
from p2p_universalis.tui.reading.coins import CoinsScreen
from p2p_universalis.tui.reading.cut_scenes import CutScenesScreen
from p2p_universalis.tui.reading.notebook import NotebookScreen
from p2p_universalis.tui.reading.projector import ProjectorScreen
from p2p_universalis.tui.reading.recap import RecapScreen

__all__ = [
    "BookScreen",
    "BranchForm",
    "CoinsScreen",
    "CutScenesScreen",
    "ExportForm",
    "InviteDialog",
    "NetworkCheck",
    "NotebookScreen",
    "ProjectorScreen",
    "RecapScreen",
    "receive_file",
    "send_file",
]
