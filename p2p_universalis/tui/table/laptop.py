"""One laptop for the whole table: the keyboard follows whoever must act."""

from collections.abc import Callable

from p2p_universalis.rules import Phase
from p2p_universalis.tui.table.actions.actor import Actor
from p2p_universalis.tui.widgets.chooser import Option
from p2p_universalis.tui.widgets.text import plain
from p2p_universalis.words.i18n import _


class Laptop:
    def __init__(self, actor: Actor, before_passing: Callable[[], None]) -> None:
        self._actor, self._table, self._before_passing = actor, actor.table, before_passing
        self._followed: object = None
        self._prompted: object = None

    def follow(self) -> None:
        """Whoever took the keyboard out of turn keeps it until something is played."""
        table = self._table
        awaited = [seat for seat in table.awaited if seat in table.seats]
        if (moment := (table.length, awaited)) != self._followed:
            self._followed = moment
            if awaited and table.me not in awaited:
                self.sit(awaited[0])

    def prompt(self) -> None:
        """Ask for the next bid, once: after Esc the table may have something else to do."""
        table, state = self._table, self._table.state
        moment = state.scene_number, table.me
        due = state.phase is Phase.BIDDING and table.me in table.awaited
        if due and table.me is not None and moment != self._prompted:
            self._prompted = moment
            self._actor.bid_unseen(table.me)

    def sit(self, seat: int) -> None:
        self._before_passing()
        self._table.sit(seat)

    def hand_over(self) -> None:
        def take(seat: int) -> None:
            self._prompted = state.scene_number, seat
            self.sit(seat)

        state = self._table.state
        others = (seat for seat in state.order if seat != self._table.me)
        options = [Option(plain(state.players[seat].name), seat) for seat in others]
        about = _("Anyone may take it out of turn, to interrupt, challenge or take control.")
        self._actor.choose(_("Who takes the keyboard?"), options, take, about)
