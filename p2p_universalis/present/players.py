"""The players: their coins, whom the table waits for, who is within reach, and through whom."""

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.commands import forms
from p2p_universalis.commands.labels import name_of
from p2p_universalis.present import badges
from p2p_universalis.present.flow import suits
from p2p_universalis.present.intents import Begin, Destination, Open, Sit
from p2p_universalis.present.parts import Article, Control, Menu, Paragraph
from p2p_universalis.present.text import Text, listing, muted, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.table.values import Standing
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Role
from p2p_universalis.words.network import unreachable_peer
from p2p_universalis.words.offers import offer_help, offer_name
from p2p_universalis.words.terms import coins

_ABOUT_A_PLAYER = (K.DISMISS, K.EXCUSE, K.FINE, K.FORGIVE, K.ADJUST_COINS, K.ADJUST_TURN, K.REMOVE)


class RosterEntry(Struct, frozen=True):
    seat: int
    name: str
    coins: int | None  # None until they are handed out
    purses: list[tuple[str, int]]  # a scene's budget and winnings, by name
    awaited: bool
    online: bool
    notes: list[Text]  # how they differ from another player who is simply connected


class PlayerList(Struct, frozen=True):
    title: str
    players: list[RosterEntry]
    others: list[Text]  # who waits for a seat, and who watches


@for_viewer
def roster(viewer: Viewer) -> PlayerList:
    table, state = viewer.table, viewer.state
    awaited, online, entries = table.awaited, table.online, []
    # Until the game arrives, a newcomer knows only its founder, and not who is present.
    arriving = viewer.view.standing is Standing.JOINING and state.phase is rules.Phase.LOBBY
    known = {} if arriving else _notes(viewer)
    framer = rules.acting_framer(state)
    purse_names = _("scene budget"), pgettext("pane", "winnings")
    for seat, notes in known.items():
        player = state.players[seat]
        budget = state.budget if seat == framer else 0
        purses = zip(purse_names, (budget, player.winnings), strict=True)
        entries.append(
            RosterEntry(
                seat,
                player.name,
                None if state.phase is rules.Phase.LOBBY else player.coins,
                [(name, amount) for name, amount in purses if amount],
                seat in awaited,
                seat in online,
                notes,
            )
        )
    others = []
    if asking := ", ".join(table.latecomers):
        others.append(text(_("Waiting for a seat: {names}").format(names=asking), Role.WARNING))
    if watching := ", ".join(table.spectators):
        others.append(muted(_("Watching: {names}").format(names=watching)))
    return PlayerList(pgettext("pane", "Players"), entries, others)


def _notes(viewer: Viewer) -> dict[int, list[Text]]:
    session, table, state = viewer.session, viewer.table, viewer.state
    online, seen, overdue = table.online, session.seen, session.overdue
    typing, through = viewer.view.typing - set(viewer.seats), table.sits_through
    if not session.online and (own := session.view.seat) is not None:  # With no links to tell it.
        through = {guest.seat: own for guest in session.guests if guest.seat is not None}
    excused = {seat for seat in state.order if state.players[seat].excused}
    in_debt = {debt.seat for debt in state.debts}
    you, via = pgettext("presence", "you"), pgettext("presence", "through {name}")
    troubles = (
        (seen, pgettext("presence", "unreachable"), Role.WARNING),
        ({*state.order} - online - seen, pgettext("presence", "away"), Role.WARNING),
        (excused, pgettext("presence", "excused"), Role.MUTED),
        (overdue, pgettext("presence", "overdue"), Role.BAD),
        (in_debt, pgettext("presence", "bid withheld"), Role.BAD),
        (typing, pgettext("presence", "typing…"), Role.MUTED),
    )
    me, notes = viewer.seat, {}
    for seat in state.order:
        marks = [muted(you)] if seat == me else []
        if seat in through:
            marks.append(muted(via.format(name=state.players[through[seat]].name)))
        marks += (text(words, role) for seats, words, role in troubles if seat in seats)
        notes[seat] = marks
    return notes


@for_viewer
def all_players(viewer: Viewer) -> Menu:
    state = viewer.state
    entries = [
        Control(badges.player(state, seat), Open(Destination.PLAYER, seat)) for seat in state.order
    ]
    return Menu(_("Players and their cards"), entries)


@for_viewer
def in_full(viewer: Viewer, seat: int) -> Article | None:
    """How a player stands, and what can be done about them now."""
    state = viewer.state
    if seat not in state.order:
        return None
    player, notes = state.players[seat], _notes(viewer)[seat]
    texts = [listing(coins(player.coins), *(notes or [text(pgettext("presence", "connected"))]))]
    if held := [name_of(state, c) for c in state.stage if state.components[c].controller == seat]:
        texts.append(text(_("Controls: {components}").format(components=", ".join(held))))
    if seat in viewer.session.seen:
        texts.append(muted(unreachable_peer(player.name)))
    controls = [
        Control(text(offer_name(kind)), begin, help=offer_help(kind))
        for kind, begin in ((kind, Begin(kind, seat=seat)) for kind in _ABOUT_A_PLAYER)
        if kind in viewer.offers
        if any(suits(begin, forms.subject(each.action)) for each in viewer.offers[kind].choices())
    ]
    if seat in viewer.seats and seat != viewer.seat:
        controls.insert(0, Control(text(_("Take the keyboard")), Sit(seat), primary=True))
    return Article(player.name, [*map(Paragraph, texts)], controls)


@for_viewer
def hand_over(viewer: Viewer) -> Menu | None:
    state, seats = viewer.state, viewer.seats
    others = [seat for seat in state.order if seat in seats and seat != viewer.seat]
    entries = [Control(badges.player(state, seat), Sit(seat)) for seat in others]
    about = _("Anyone may take it out of turn, to interrupt, challenge or take control.")
    return Menu(_("Who takes the keyboard?"), entries, about, numbered=True) if entries else None
