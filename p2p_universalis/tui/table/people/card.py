"""A player's card: how they stand, and what can be done about them now."""

from collections.abc import Callable
from functools import partial
from typing import Any

from p2p_universalis.rules import OfferKind as K
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.table.actions.steps import core
from p2p_universalis.tui.table.people.players import presence
from p2p_universalis.tui.table.stage.components import name_of
from p2p_universalis.tui.widgets.sheet import Button, Row
from p2p_universalis.tui.widgets.sheet_dialog import SheetDialog
from p2p_universalis.tui.widgets.text import MUTED, joined, plain
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.network import unreachable_peer
from p2p_universalis.words.offers import offer_help, offer_name
from p2p_universalis.words.terms import coins

_ABOUT_A_PLAYER = (K.DISMISS, K.EXCUSE, K.FINE, K.FORGIVE, K.ADJUST_COINS, K.ADJUST_TURN, K.REMOVE)


def open_card(actor: Actor, seat: int, sit: Callable[[int], None] | None) -> None:
    def concerns(action: Any) -> bool:
        return seat in (getattr(action, "seats", None) or (action.seat,))

    state, player = actor.state, actor.state.players[seat]
    notes = presence(actor.session).get(seat) or [plain(pgettext("presence", "connected"))]
    rows = [Row(joined(coins(player.coins), *notes, by=" · "))]
    if held := [name_of(state, c) for c in state.stage if state.components[c].controller == seat]:
        rows.append(Row(plain(_("Controls: {components}").format(components=", ".join(held)))))
    if seat in actor.session.seen:
        rows.append(Row(plain(unreachable_peer(player.name), MUTED)))
    deeds = [
        Button(plain(offer_name(kind)), partial(actor.start, kind, concerns), tip=offer_help(kind))
        for kind in filter(actor.offers.__contains__, _ABOUT_A_PLAYER)
        if any(concerns(core(choice.action)) for choice in actor.offers[kind].choices())
    ]
    if sit and seat != actor.table.me:
        deeds.insert(0, Button(plain(_("Take the keyboard")), partial(sit, seat), primary=True))
    actor.show(SheetDialog(player.name, rows, deeds))
