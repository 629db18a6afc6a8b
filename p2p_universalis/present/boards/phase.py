"""The board of the present phase, under whatever needs the viewer's attention."""

from functools import partial

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.present import offers
from p2p_universalis.present.boards import complication, disputes, framing, roll, sealing
from p2p_universalis.present.boards.alerts import alerts
from p2p_universalis.present.parts import Board, Paragraph
from p2p_universalis.present.text import muted, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.rules import Phase
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Role
from p2p_universalis.words.terms import phase_name


@for_viewer
def board(viewer: Viewer, *, roomy: bool = False) -> Board:
    """With nothing to show it has no parts and no controls. With `roomy` it says more."""
    urgent = alerts(viewer)
    if viewer.table.progress:  # Whatever could be offered is about to be out of date.
        return Board("", urgent)
    usual = Board() if viewer.table.rewind else _of_phase(viewer, roomy)
    usual = replace(usual, controls=[*usual.controls, *offers.occasional(viewer)])
    if not urgent:
        return usual
    # The title belongs to the phase, not to the alerts above it.
    heading = [Paragraph(text(usual.title, Role.HEADING))] if usual.title else []
    return Board("", [*urgent, *heading, *usual.parts], usual.controls)


def _of_phase(viewer: Viewer, roomy: bool) -> Board:
    state, sealed = viewer.state, viewer.view.sealing
    steady = partial(offers.steady, viewer)
    match state.phase:
        case Phase.TENETS:
            about = _(
                "Agree on the kind of story first. A tenet is one sentence about its genre, "
                "its world or your manners, such as “There is no magic”. "
                "The round ends when everyone has passed."
            )
            return Board(
                phase_name(state.phase), [Paragraph(muted(about))], steady(K.TENET, K.RULE)
            )
        case Phase.BIDDING if sealed:
            title = _("Sealed bids for scene {number}").format(number=state.scene_number + 1)
            return Board(title, sealing.standing(viewer, sealed), steady(K.BID))
        case Phase.FRAMING:
            return framing.checklist(viewer)
        case Phase.CHALLENGE:
            talks = state.challenge and not state.challenge.escalated
            settling = steady(K.CONCEDE, K.WITHDRAW, K.ESCALATE) if talks else offers.stakes(viewer)
            return replace(disputes.challenge(state), controls=list(settling))
        case Phase.VOTE:
            vote, motion = disputes.vote(state), state.rounds[-1].motion
            if isinstance(motion, rules.Resolve | rules.CallOff):
                vote.parts.extend(complication.pools(viewer, sources=False))
            elif isinstance(motion, rules.Excuse) and sealed:
                vote.parts.append(sealing.consequences(state, sealed))
            withdraw = [each for each in steady(K.WITHDRAW) if each.enabled]
            return replace(vote, controls=[*offers.votes(viewer), *withdraw])
        case Phase.COMPLICATION:
            return complication.gathering(viewer, roomy)
        case Phase.ROLLING:
            parts = complication.pools(viewer, sources=not sealed, roomy=roomy)
            parts += sealing.standing(viewer, sealed) if sealed else []
            return Board(complication.title(state), parts, [] if sealed else steady(K.ROLL))
        case Phase.OUTCOME:
            parts = [*complication.aim(state), *roll.outcome(viewer.table)]
            return Board(complication.title(state), parts)
    return Board()
