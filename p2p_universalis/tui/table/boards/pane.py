"""The board under the story: whatever the present phase has to keep count of."""

from p2p_universalis import rules
from p2p_universalis.rules import Phase
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.table.boards import complication, disputes, framing, sealing
from p2p_universalis.tui.widgets.sheet import Buttons, Row, Sheet
from p2p_universalis.tui.widgets.text import MUTED, plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.terms import phase_name


class Board(Sheet):
    def __init__(self, actor: Actor) -> None:
        super().__init__("board")
        self._actor = actor

    def follow(self, alerts: list[Row | Buttons], roomy: bool) -> None:
        title, rows = ("", []) if self._actor.table.rewind else self._of_the_phase(roomy)
        self.display = bool(alerts or rows)
        if alerts and title:  # The title belongs to the phase, not to the alerts above it.
            rows, title = [Row(plain(title, "bold $text-accent")), *rows], ""
        self.entitle(title)
        self.show([*alerts, *rows])

    def _of_the_phase(self, roomy: bool) -> tuple[str, list[Row | Buttons]]:
        actor, state = self._actor, self._actor.state
        sealed = actor.table.sealing
        match state.phase:
            case Phase.TENETS:
                text = _(
                    "Agree on the kind of story first. A tenet is one sentence about its genre, "
                    "its world or your manners, such as “There is no magic”. "
                    "The round ends when everyone has passed."
                )
                return phase_name(state.phase), [Row(plain(text, MUTED))]
            case Phase.BIDDING if sealed:
                title = _("Sealed bids for scene {number}").format(number=state.scene_number + 1)
                return title, sealing.rows(actor, sealed)
            case Phase.FRAMING:
                return framing.board(actor)
            case Phase.CHALLENGE:
                return disputes.challenge(state)
            case Phase.VOTE:
                title, rows = disputes.vote(state)
                motion = state.rounds[-1].motion
                if isinstance(motion, rules.Resolve | rules.CallOff):
                    rows += complication.sides(state, sources=False)
                elif isinstance(motion, rules.Excuse) and sealed:
                    rows += sealing.consequences(actor, sealed)
                return title, rows
            case Phase.COMPLICATION:
                rows = complication.sides(state, roomy=roomy) + complication.unused(actor)
                return complication.title(state), rows
            case Phase.ROLLING:
                rows = complication.sides(state, sources=not sealed, roomy=roomy)
                return complication.title(state), rows + (
                    sealing.rows(actor, sealed) if sealed else []
                )
            case Phase.OUTCOME:
                return complication.title(state), complication.outcome(actor.table)
        return "", []
