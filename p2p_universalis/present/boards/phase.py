"""The board of the present phase, under whatever needs the viewer's attention."""

from p2p_universalis import rules
from p2p_universalis.present.boards import complication, disputes, framing, sealing
from p2p_universalis.present.boards.alerts import alerts
from p2p_universalis.present.parts import Board, Paragraph
from p2p_universalis.present.text import muted, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import Phase
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Role
from p2p_universalis.words.terms import phase_name


@for_viewer
def board(viewer: Viewer, *, roomy: bool = False) -> Board:
    """It has no parts if there is nothing to show. With `roomy`, short lists get a line each."""
    urgent = alerts(viewer)
    usual = Board() if viewer.table.rewind or viewer.table.progress else _of_phase(viewer, roomy)
    if not urgent:
        return usual
    # The title belongs to the phase, not to the alerts above it.
    heading = [Paragraph(text(usual.title, Role.HEADING))] if usual.title else []
    return Board("", [*urgent, *heading, *usual.parts])


def _of_phase(viewer: Viewer, roomy: bool) -> Board:
    state, sealed = viewer.state, viewer.view.sealing
    match state.phase:
        case Phase.TENETS:
            about = _(
                "Agree on the kind of story first. A tenet is one sentence about its genre, "
                "its world or your manners, such as “There is no magic”. "
                "The round ends when everyone has passed."
            )
            return Board(phase_name(state.phase), [Paragraph(muted(about))])
        case Phase.BIDDING if sealed:
            title = _("Sealed bids for scene {number}").format(number=state.scene_number + 1)
            return Board(title, sealing.standing(viewer, sealed))
        case Phase.FRAMING:
            return framing.checklist(viewer)
        case Phase.CHALLENGE:
            return disputes.challenge(state)
        case Phase.VOTE:
            vote, motion = disputes.vote(state), state.rounds[-1].motion
            if isinstance(motion, rules.Resolve | rules.CallOff):
                vote.parts.extend(complication.pools(state, sources=False))
            elif isinstance(motion, rules.Excuse) and sealed:
                vote.parts.append(sealing.consequences(state, sealed))
            return vote
        case Phase.COMPLICATION:
            parts = complication.pools(state, roomy=roomy) + complication.unused(viewer)
            return Board(complication.title(state), parts)
        case Phase.ROLLING:
            parts = complication.pools(state, sources=not sealed, roomy=roomy)
            parts += sealing.standing(viewer, sealed) if sealed else []
            return Board(complication.title(state), parts)
        case Phase.OUTCOME:
            return Board(complication.title(state), complication.outcome(viewer.table))
    return Board()
