"""What a viewer is told above the shared notebook."""

from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.words import terms
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line


@for_viewer
def who_writes(viewer: Viewer) -> str:
    if viewer.seat is None:
        return _("Only the players write here. You can read along.")
    if others := sorted(viewer.table.online - set(viewer.table.seats)):
        names = terms.listed(one_line(viewer.state.players[seat].name) for seat in others)
        return _("Free for everybody to write in. Here now: {names}.").format(names=names)
    if viewer.session.info.local:
        return _("Free for everybody to write in. Nothing here is a fact.")
    return _("Nobody else is in reach. What you write is kept, and merged when you meet.")
