"""The two lines that are always there: where we are, and whose turn it is."""

from typing import TYPE_CHECKING

from p2p_universalis import rules
from p2p_universalis.rules import Phase
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing
from p2p_universalis.tui.widgets.sheet import Buttons, Row
from p2p_universalis.tui.widgets.text import MUTED, coins, joined, plain
from p2p_universalis.words import status as words
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.terms import listed, phase_name, titled

if TYPE_CHECKING:
    from p2p_universalis.tui.table.screen import TableScreen


def title(screen: "TableScreen") -> list[Row | Buttons]:
    state = screen.table.state
    where = []
    if state.scene and not state.scene.ended and state.phase is not Phase.ENDED:
        where.append(_("Scene {number}").format(number=state.scene_number))
    if state.phase is not Phase.SCENE:
        where.append(phase_name(state.phase))
    name = titled(state.setup.title, screen.table.is_branch)
    text = joined(*(plain(each, "bold") for each in where), name, by=" · ")
    keys = plain("F1 ", "bold $text-primary") + plain(pgettext("key", "Help"), MUTED)
    if screen.has_class("-slim") and screen.table.me is not None:
        keys = coins(rules.funds(state, screen.table.me)) + "  " + keys
    return [Row(text, right=keys, run=screen.action_help, most=1)]


def status(session: Session) -> list[Row | Buttons]:
    table, state, sealing = session.table, session.table.state, session.table.sealing
    mine = table.me in table.awaited
    if session.standing is Standing.JOINING:
        text = _("Waiting for the table to let you in.")
    elif table.rewind:
        text, mine = _("Choose which story to go on with: Tab leads to the buttons."), True
    elif sealing and state.phase in (Phase.BIDDING, Phase.ROLLING) and sealing.withholding:
        names = listed(state.players[seat].name for seat in sealing.withholding)
        text, mine = _("Everyone has sealed. Still to reveal: {names}.").format(names=names), False
    else:
        text = words.status(state, table.me)
    line = plain(f"▶ {text}", "bold $text-primary") if mine else plain(f"  {text}")
    return [Row(line, 2, most=2)]
