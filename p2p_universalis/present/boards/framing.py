"""The framer's checklist (S3 to S5)."""

from p2p_universalis import rules
from p2p_universalis.commands.labels import capital, name_of
from p2p_universalis.present.components import time_of
from p2p_universalis.present.offers import offer_button
from p2p_universalis.present.parts import Board, ControlRow, Paragraph, Part
from p2p_universalis.present.text import muted, text
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Role
from p2p_universalis.words.terms import frame_part

WAYS = {
    "place": (K.NEW_PLACE, K.KNOWN_PLACE),
    "time": (K.TIME,),
    "cast": (K.CHARACTER, K.PROP, K.ENTER),
}
SHORT_CUTS = (K.CONTINUE, K.RESUME)


def checklist(viewer: Viewer) -> Board:
    state, scene, offers = viewer.state, viewer.state.scene, viewer.offers
    assert scene
    chosen = {
        "place": "" if scene.place is None else name_of(state, scene.place),
        "time": time_of(scene),
        "cast": ", ".join(name_of(state, id) for id in scene.cast),
    }
    missing = rules.missing_frame(state)
    parts: list[Part] = []
    for part, ways in WAYS.items():
        label = capital(frame_part(part))
        if part in missing:
            first = part == missing[0]
            buttons = [offer_button(offers[k], primary=first) for k in ways if k in offers]
            lead = text(f"☐ {label}", Role.STRONG if first else Role.PLAIN)
            parts.append(ControlRow(buttons, lead))
        else:
            done = text(f"✓ {label}: ", Role.GOOD) + text(chosen[part])
            parts.append(Paragraph(done, item=True, lines=2))
    if buttons := [offer_button(offers[kind]) for kind in SHORT_CUTS if kind in offers]:
        parts.append(ControlRow(buttons, muted(_("or")), level=1))
    return Board(_("To frame scene {number}").format(number=scene.number), parts)
