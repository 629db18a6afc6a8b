"""What is always in sight: where the game stands, and whose turn it is."""

import time

from msgspec import Struct

from p2p_universalis.present.parts import Article, Paragraph
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import Phase
from p2p_universalis.table.values import Standing
from p2p_universalis.words import status as words
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Role, Span
from p2p_universalis.words.table import at_the_laptop, confirming
from p2p_universalis.words.terms import listed, phase_name, titled

_LONG_BREAK_SECONDS = 3600


class Status(Struct, frozen=True):
    title: str
    where: list[str]  # the scene and the phase
    text: str
    mine: bool  # the table waits for this viewer
    choosing: bool  # between two stories, with the buttons of the board


@for_viewer
def status(viewer: Viewer) -> Status:
    view, state, sealing = viewer.view, viewer.state, viewer.view.sealing
    where = []
    if state.scene and not state.scene.ended and state.phase is not Phase.ENDED:
        where.append(_("Scene {number}").format(number=state.scene_number))
    if state.phase is not Phase.SCENE:
        where.append(phase_name(state.phase))
    mine = view.awaited
    if view.standing is Standing.JOINING:
        text = _("Waiting for the table to let you in.")
    elif viewer.table.rewind and viewer.on_phone:
        text, mine = at_the_laptop(viewer.session.view.name), False
    elif viewer.table.rewind:
        text, mine = _("Choose which story to go on with."), True
    elif sealing and state.phase in (Phase.BIDDING, Phase.ROLLING) and sealing.confirming:
        text = confirming(viewer.table.confirming, state)
    elif sealing and state.phase in (Phase.BIDDING, Phase.ROLLING) and sealing.withholding:
        names = listed(state.players[seat].name for seat in sealing.withholding)
        text, mine = _("Everyone has sealed. Still to reveal: {names}.").format(names=names), False
    elif not mine and (away := _awaited_and_away(viewer)):
        text = _("The table waits for somebody who is not connected: {names}.").format(names=away)
    else:
        text = words.status(state, view.seat, viewer.table.awaited)
    title = titled(state.setup.title, viewer.table.is_branch)
    return Status(title, where, text, mine, viewer.table.rewind is not None)


def _awaited_and_away(viewer: Viewer) -> str:
    table, state = viewer.table, viewer.state
    if viewer.session.folder:  # Nobody need be connected.
        return ""
    away = [seat for seat in table.awaited if seat not in table.online]
    return listed(state.players[seat].name for seat in away)


@for_viewer
def about_the_phase(viewer: Viewer) -> Article:
    # Without a seat it explains the phase alone, under a heading that the title repeats.
    about = words.phase_help(viewer.state, None).partition("\n\n")[2]
    return Article(phase_name(viewer.state.phase), [Paragraph((Span(about, Role.PLAIN),))])


def wanted(viewer: Viewer) -> bool:
    """Whether the viewer should be called to the screen."""
    table, phase = viewer.table, viewer.state.phase
    # Sealed dice need nothing of the player, and nor does opening a bid that is sealed.
    sealing = table.shared_sealing
    sealed = sealing and phase is Phase.BIDDING and viewer.seat in sealing.sealed
    automatic = phase is Phase.LOBBY or (phase is Phase.ROLLING and sealing) or sealed
    called = bool(table.rewind) or (viewer.view.awaited and not automatic)
    return called and not viewer.session.info.local


def next_change(viewer: Viewer) -> float | None:
    """When to look again though nobody has moved: the keyboard is free, or a reply is overdue."""
    if viewer.held_until:
        return viewer.held_until
    limit = viewer.state.rules.reply_within
    return None if limit is None else viewer.session.info.moved + limit


def welcome_back(viewer: Viewer) -> bool:
    """Call on sitting down. True after a long break; after a short one, a recap is only offered."""
    state = viewer.state
    welcomed, viewer.welcomed = viewer.welcomed, True
    if welcomed or not (state.scene and state.era is Phase.SCENE and viewer.table.resumed_at > 1):
        return False
    if time.time() - viewer.session.info.moved > _LONG_BREAK_SECONDS:
        return True
    viewer.recap_offered_at = viewer.table.length
    return False
