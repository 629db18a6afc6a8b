"""What needs the viewer's attention whatever the phase."""

from p2p_universalis import commands
from p2p_universalis.commands import LocalName
from p2p_universalis.present.intents import Destination, Intent, Open, Recover, Serve, Stay
from p2p_universalis.present.offers import way_on
from p2p_universalis.present.parts import Control, ControlRow, Meter, Paragraph, Part
from p2p_universalis.present.text import text
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.values import Standing
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Role, one_line
from p2p_universalis.words.table import (
    at_the_laptop,
    explain,
    open_twice,
    progress,
    too_few,
    unheard,
)


def alerts(viewer: Viewer) -> list[Part]:
    view, table = viewer.view, viewer.table
    found: list[Part] = []
    if catching_up := table.progress:
        found += [Paragraph(text(progress(*catching_up))), Meter(*catching_up)]
    if view.standing is Standing.JOINING and viewer.state.scene:
        waiting = _("The table votes on your seat between scenes. Meanwhile, follow the story.")
        found += _alert(waiting, {_("Recap"): Open(Destination.RECAP)})
    elif view.standing in (Standing.JOINING, Standing.GONE):
        found += _alert(explain(view.standing), {})
    if not viewer.on_phone:
        found += _for_the_laptop(viewer)
    elif table.rewind or table.fork or table.open_twice:
        found += _alert(at_the_laptop(viewer.session.view.name), {})
    if table.unheard:
        found += _alert(unheard(table.unheard, table.state), {})
    elif lacking := _kept_waiting_by(viewer):
        found += _alert(f"{too_few(lacking, table.state)} {_if_gone(viewer)}", {})
    found += _lost_move(viewer)
    if any(debt.seat == view.seat for debt in viewer.state.debts):
        in_debt = _("Your bid was withheld. You cannot spend until it is revealed or forgiven.")
        found += _alert(in_debt, {})
    return found


def _for_the_laptop(viewer: Viewer) -> list[Part]:
    view, table = viewer.view, viewer.table
    found: list[Part] = []
    if table.rewind:
        accept, keep = _("Accept their story"), _("Keep mine as a branch")
        ways: dict[str, Intent] = {accept: Serve(LocalName.ACCEPT), keep: Serve(LocalName.BRANCH)}
        found += _alert(explain(table.rewind), ways)
    if table.fork and view.seat is not None:
        found += _alert(explain(table.fork), {_("Keep mine as a branch"): Serve(LocalName.BRANCH)})
    if table.open_twice:
        found += _alert(open_twice(), {})
    for number, offer in enumerate(view.branches, 1):
        if offer.id.hex() not in viewer.declined_branches:
            follow = Serve(LocalName.FOLLOW, str(number))
            ways = {_("Follow the branch"): follow, _("Stay here"): Stay(offer.id.hex())}
            found += _alert(explain(offer), ways)
    return found


def _kept_waiting_by(viewer: Viewer) -> list[int]:
    """Once it matters: a move waits to be settled, or a vote is offered as the way on."""
    table = viewer.table
    if not (table.cut_off and viewer.away and viewer.view.standing is Standing.SEATED):
        return []
    return table.confirming or (viewer.away if any(way_on(viewer)) else [])


def _if_gone(viewer: Viewer) -> str:
    if not viewer.on_phone:
        return _("If they are gone for good, /branch the game.")
    advice = _("If they are gone for good, tell {name}, who has the laptop.")
    return advice.format(name=one_line(viewer.session.view.name))


def _lost_move(viewer: Viewer) -> list[Part]:
    if not (waiting := viewer.view.returned):
        return []
    id, move = waiting[0].id.hex(), commands.write(waiting[0].action, waiting[0].state)
    ways: dict[str, Intent] = {
        _("Play it again"): Recover(id, "replay"),
        pgettext("returned move", "Edit"): Recover(id, "edit"),
        pgettext("returned move", "Discard"): Recover(id, "discard"),
    }
    if len(waiting) > 1:
        ways[_("Discard all {count}").format(count=len(waiting))] = Recover(id, "discard all")
    lost = _("This move of yours lost a race and cost nothing: {move}")
    return _alert(lost.format(move=one_line(move, 160)), ways)


def _alert(message: str, ways: dict[str, Intent]) -> list[Part]:
    controls = [Control(text(label), intent) for label, intent in ways.items()]
    return [Paragraph(text(message, Role.WARNING)), ControlRow(controls)]
