"""The roll of a complication: the dice as they fell, who won, and what that pays."""

from p2p_universalis import rules
from p2p_universalis.present import badges
from p2p_universalis.present.parts import DiceRow, Die, Paragraph, Part
from p2p_universalis.present.text import muted, text
from p2p_universalis.rules import events
from p2p_universalis.table.table import Table
from p2p_universalis.words import dice
from p2p_universalis.words.i18n import ngettext
from p2p_universalis.words.lines import Role


def outcome(table: Table) -> list[Part]:
    state = table.state
    assert state.complication
    happened = table.passage(state.complication.rolled).events
    throws = [each for each in happened if isinstance(each, events.DiceRolled)]
    began = next((each for each in happened if isinstance(each, events.OutcomeBegan)), None)
    if began is None:
        return []
    parts: list[Part] = [Paragraph(text(dice.verdict(throws[-1]), Role.TITLE))]
    if ties := len(state.complication.throws) - 1:
        again = ngettext("After {count} tied roll.", "After {count} tied rolls.", ties)
        parts.append(Paragraph(muted(again.format(count=ties))))
    for paid in began.payouts:
        seat = paid.who.seat
        fallen = [Die(face, dice.is_success(face)) for face in paid.faces]
        who, earns = badges.player(state, seat), text(f"+{paid.amount}¢", Role.TITLE)
        telling = state.phase is rules.Phase.OUTCOME and seat == state.turn
        parts.append(DiceRow(who, fallen, earns, dice.working(paid), telling))
    return parts
