"""A sealed auction or roll: who has sealed, and how to go on without those who have not."""

from functools import partial

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.table.values import Sealing
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.widgets.sheet import Button, Buttons, Row
from p2p_universalis.tui.widgets.text import BAD, GOOD, MUTED, joined, plain
from p2p_universalis.words.i18n import _, pgettext


def rows(actor: Actor, sealing: Sealing) -> list[Row | Buttons]:
    state, table, local = actor.state, actor.table, actor.passes_laptop
    marks = []
    for seat in state.order:
        if seat in sealing.out:
            mark, word, style = "–", _("sits this one out"), MUTED
        elif seat in sealing.doubled:
            mark, word, style = "✗", _("sealed twice"), BAD
        elif seat in sealing.withholding:
            mark, word, style = "…", _("has yet to reveal"), "$text-warning"
        elif seat in sealing.sealed:
            mark, word, style = "✓", pgettext("bid", "sealed"), GOOD
        else:
            mark, word, style = "☐", _("has yet to seal"), MUTED
        marks.append(
            (plain(f"{mark} ", style) + plain(state.players[seat].name), plain(word, style))
        )
    found: list[Row | Buttons] = []
    if len(marks) > 5:
        found.append(Row(joined(*(name for name, _word in marks), by="  ")))
    else:
        found += [Row(joined(name, word, by=" · "), 2) for name, word in marks]
    if sealing.mine is not None and not local:
        found.append(
            Row(plain(_("Your sealed bid: {amount}.").format(amount=sealing.mine), "bold"))
        )
    absent = set(sealing.awaited) - table.online or sealing.withholding or actor.session.overdue
    if absent and table.me not in sealing.awaited:
        found += consequences(actor, sealing)
    return found


def consequences(actor: Actor, sealing: Sealing) -> list[Row]:
    from p2p_universalis.words.table import withholding

    return [Row(plain(withholding(sealing, actor.state), MUTED))]


def way_on(actor: Actor) -> list[Button]:
    """The vote to go on without those awaited, once there is a sign that they will not come."""
    table, sealing = actor.table, actor.table.sealing
    stalled = {*actor.session.overdue, *(sealing.withholding if sealing else ())}
    absent = tuple(
        seat
        for seat in table.awaited
        if seat != table.me and (seat in stalled or seat not in table.online)
    )
    motion = rules.Propose(rules.Excuse(absent))
    if any(round.motion == motion.motion for round in actor.state.rounds):
        return []
    if not (absent and K.EXCUSE in actor.offers and isinstance(table.quote(motion), rules.Price)):
        return []
    names = ", ".join(actor.state.players[seat].name for seat in absent)
    text = plain(_("Vote to go on without {names}").format(names=names))
    return [Button(text, partial(actor.play, motion), "way on")]
