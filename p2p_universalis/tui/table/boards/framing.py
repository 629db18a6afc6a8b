"""The framer's checklist (S3 to S5)."""

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.table.actions.bar import offer_button
from p2p_universalis.tui.table.stage.components import name_of
from p2p_universalis.tui.widgets.sheet import Buttons, Row
from p2p_universalis.tui.widgets.text import GOOD, MUTED, capital, plain
from p2p_universalis.words.i18n import _
from p2p_universalis.words.terms import frame_part, when_name

WAYS = {
    "place": (K.NEW_PLACE, K.KNOWN_PLACE),
    "time": (K.TIME,),
    "cast": (K.CHARACTER, K.PROP, K.ENTER),
}
SHORT_CUTS = (K.CONTINUE, K.RESUME)


def board(actor: Actor) -> tuple[str, list[Row | Buttons]]:
    state, scene = actor.state, actor.state.scene
    assert scene
    chosen = {
        "place": "" if scene.place is None else name_of(state, scene.place),
        "time": scene.time or (when_name(scene.when) if scene.when else ""),
        "cast": ", ".join(name_of(state, id) for id in scene.cast),
    }
    missing = rules.missing_frame(state)
    rows: list[Row | Buttons] = []
    for part, ways in WAYS.items():
        label = capital(frame_part(part))
        if part not in missing:
            rows.append(Row(plain(f"✓ {label}: ", GOOD) + plain(chosen[part]), 2, most=2))
            continue
        first = part == missing[0]
        buttons = [offer_button(actor, k, primary=first) for k in ways if k in actor.offers]
        rows.append(Buttons(buttons, lead=plain(f"☐ {label}", "bold" if first else "")))
    if buttons := [offer_button(actor, kind) for kind in SHORT_CUTS if kind in actor.offers]:
        rows.append(Buttons(buttons, lead=plain("  " + _("or"), MUTED)))
    return _("To frame scene {number}").format(number=scene.number), rows
