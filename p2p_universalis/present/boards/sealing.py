"""A sealed auction or roll: who has sealed, and how to go on without those who have not."""

from p2p_universalis.present import badges
from p2p_universalis.present.parts import Paragraph, Part
from p2p_universalis.present.text import listing, muted, strong, text
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import State
from p2p_universalis.table.values import Sealing
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Role
from p2p_universalis.words.table import lapsed, withholding

_ONE_A_LINE = 5


def standing(viewer: Viewer, sealing: Sealing) -> list[Part]:
    state = viewer.state
    marks = []
    for seat in state.order:
        mark, word, role = _mark(sealing, seat)
        marks.append((text(f"{mark} ", role) + badges.player(state, seat), text(word, role)))
    parts: list[Part] = []
    if len(marks) > _ONE_A_LINE:
        parts.append(Paragraph(listing(*(name for name, _word in marks), by="  ")))
    else:
        parts += [Paragraph(listing(name, word), item=True) for name, word in marks]
    if sealing.mine is not None and not viewer.shared:
        parts.append(Paragraph(strong(_("Your sealed bid: {amount}.").format(amount=sealing.mine))))
    if sealing.lapsed is not None and not viewer.shared:
        parts.append(Paragraph(text(lapsed(sealing.lapsed), Role.WARNING)))
    away = set(sealing.awaited) - viewer.table.online
    if (
        away or sealing.withholding or viewer.session.overdue
    ) and viewer.seat not in sealing.awaited:
        parts.append(consequences(state, sealing))
    return parts


def _mark(sealing: Sealing, seat: int) -> tuple[str, str, Role]:
    if seat in sealing.out:
        return "–", _("sits this one out"), Role.MUTED
    if seat in sealing.doubled:
        return "✗", _("sealed twice"), Role.BAD
    if seat in sealing.withholding:
        return "…", _("has yet to reveal"), Role.WARNING
    if seat in sealing.sealed:
        return "✓", pgettext("bid", "sealed"), Role.GOOD
    return "☐", _("has yet to seal"), Role.MUTED


def consequences(state: State, sealing: Sealing) -> Paragraph:
    return Paragraph(muted(withholding(sealing, state)))
