"""The waiting room: the code to say aloud, and who has come."""

from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.pairing import codes
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing
from p2p_universalis.tui.widgets.sheet import Row
from p2p_universalis.tui.widgets.text import HEADING, MUTED, plain
from p2p_universalis.words.house import in_force
from p2p_universalis.words.i18n import _, language
from p2p_universalis.words.network import discovery_status
from p2p_universalis.words.terms import coins, listed


def rows(session: Session) -> list[Row]:
    state = session.table.state

    def say(text: str, style: str = "") -> Row:
        return Row(plain(text, style), centred=True)

    found = [Row(), say(state.setup.title, HEADING)]
    if state.setup.pitch:
        found.append(Row(plain(state.setup.pitch, "italic"), centred=True, most=3))
    if session.standing is Standing.JOINING:
        return found
    if session.code:
        code = codes.spell(session.code, language())
        edge, inside = "━" * (len(code) + 8), f"    {code.upper()}    "
        found += [Row(), say(_("Say this code to the other players:"))]
        found += [
            say(line, "bold $text-primary") for line in (f"┏{edge}┓", f"┃{inside}┃", f"┗{edge}┛")
        ]
        digits = codes.spell(session.code, "digits")
        found.append(say(_("or, in digits: {code}").format(code=digits), MUTED))
        if addresses := ", ".join(map(str, session.addresses[:3])):
            text = _("If they do not see the table, its address is {addresses}")
            found += [Row(), say(text.format(addresses=addresses), MUTED)]
        if session.discovery not in (Discovery.ON, Discovery.STARTING):
            found.append(say(discovery_status(session.discovery), "$text-warning"))
    names = listed(state.players[seat].name for seat in state.order)
    found += [Row(), say(_("At the table: {names}").format(names=names))]
    found.append(
        say(_("Everyone starts with {coins}.").format(coins=coins(state.setup.coins)), MUTED)
    )
    return found + [say(rule, MUTED) for rule in in_force(state.rules)]
