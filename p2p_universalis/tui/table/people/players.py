"""The players: their coins, whom the table waits for, and who is within reach."""

from collections.abc import Callable
from functools import partial

from textual.content import Content

from p2p_universalis import rules
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing
from p2p_universalis.tui.widgets.sheet import Row, Sheet
from p2p_universalis.tui.widgets.text import BAD, MUTED, coins, joined, plain
from p2p_universalis.words.i18n import _, pgettext


def presence(session: Session) -> dict[int, list[Content]]:
    """For each seat, how it differs from a player who is simply connected."""
    table, state = session.table, session.table.state
    online, seen, typing, overdue = table.online, session.seen, table.typing, session.overdue
    in_debt = {debt.seat for debt in state.debts}
    notes = {}
    for seat in state.order:
        reach = (
            pgettext("presence", "unreachable") if seat in seen else pgettext("presence", "away")
        )
        marks = (
            (seat not in online, reach, "$text-warning"),
            (state.players[seat].excused, pgettext("presence", "excused"), MUTED),
            (seat in overdue, pgettext("presence", "overdue"), BAD),
            (seat in in_debt, pgettext("presence", "bid withheld"), BAD),
            (seat in typing, pgettext("presence", "typing…"), f"italic {MUTED}"),
        )
        notes[seat] = [plain(text, style) for holds, text, style in marks if holds]
    return notes


class Players(Sheet):
    def __init__(self, open_player: Callable[[int], None]) -> None:
        super().__init__("players")
        self._open_player = open_player
        self._awaited: tuple[int, ...] = ()
        self.entitle(pgettext("pane", "Players"))

    def follow(self, session: Session) -> None:
        table, state = session.table, session.table.state
        awaited, online, rows = table.awaited, table.online, []
        # Until the game arrives, a newcomer knows only its founder, and not who is present.
        known = {} if session.standing is Standing.JOINING else presence(session)
        for seat, notes in known.items():
            player = state.players[seat]
            mark = "▶" if seat in awaited else "●" if seat in online else "○"
            name = plain(player.name, "bold" if seat in awaited else "")
            if seat == table.me:
                notes.insert(0, plain(pgettext("presence", "you"), "$text-secondary"))
            text = plain(f"{mark} ", "$text-primary" if seat in awaited else MUTED)
            text += joined(name, *notes, by=" · ")
            purse = None if state.phase is rules.Phase.LOBBY else coins(player.coins)
            rows.append(Row(text, 2, purse, partial(self._open_player, seat), seat))
            if state.budget and seat == rules.acting_framer(state):
                rows.append(Row(plain("  " + _("scene budget"), MUTED), 2, coins(state.budget)))
            if player.winnings:
                won = pgettext("pane", "winnings")
                rows.append(Row(plain(f"  {won}", MUTED), 2, coins(player.winnings)))
        if asking := [
            each.name for each in session.admissions.waiting if isinstance(each, rules.Seat)
        ]:
            wish = _("Waiting for a seat: {names}").format(names=", ".join(asking))
            rows.append(Row(plain(wish, "$text-warning"), most=2))
        if watching := table.spectators:
            text = plain(_("Watching: {names}").format(names=", ".join(watching)), MUTED)
            rows.append(Row(text, most=2))
        self.show(rows)
        if awaited[:1] != self._awaited and self.size.height:
            self._awaited = awaited[:1]
            self.reveal(next(iter(awaited), table.me))
