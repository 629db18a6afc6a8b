"""What a viewer is told above the shared notebook."""

from p2p_universalis.present.viewer import for_viewer
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.words import terms
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line


@for_viewer
def who_writes(view: SeatView, *, one_laptop: bool) -> str:
    if view.seat is None:
        return _("Only the players write here. You can read along.")
    if others := sorted(view.table.online - set(view.table.seats)):
        names = terms.listed(one_line(view.state.players[seat].name) for seat in others)
        return _("Free for everybody to write in. Here now: {names}.").format(names=names)
    if one_laptop:
        return _("Free for everybody to write in. Nothing here is a fact.")
    return _("Nobody else is in reach. What you write is kept, and merged when you meet.")
