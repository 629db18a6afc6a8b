"""Coins that buy no fact: gifts, and paying for what was said aloud (P6, A2)."""

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import Telling
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.limits import MAX_NUMBER, MAX_TEXT
from p2p_universalis.rules.prices import Price
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Phase, RoundKind
from p2p_universalis.rules.text import check_number, check_text

AREA = Area(since=2)


class Give(Telling, frozen=True, tag="give"):
    """Give coins to another player, in or out of turn (P6)."""

    seat: int
    amount: int


class Gave(Event, frozen=True):
    by: Who
    to: Who
    amount: int


def _outside_rounds(d: Draft, action: Give) -> None:
    if d.state.era in (Phase.LOBBY, Phase.ENDED):
        raise d.wrong_phase("P6")
    if any(each.kind is not RoundKind.VOTE for each in d.state.rounds):
        raise Refused(Reason.NO_GIFTS_NOW, "P6")


@AREA.move(Give, "P6", timing=_outside_rounds)
def _give(d: Draft, seat: int, action: Give) -> str:
    if not d.replaying:
        d.check_seated(action.seat, "P6")
        if action.seat == seat:
            raise Refused(Reason.NOT_ON_YOURSELF, "P6")
        check_number(action.amount, 1)
        d.check_funds(seat, action.amount, d.state.players[seat].coins, "P6")
        d.emit(Gave(d.who(seat), d.who(action.seat), action.amount))
        d.price = Price(d.transfer(seat, action.seat, action.amount, ev.Why.GIFT))
    return f"{action.amount} → {d.name(action.seat)}"


AREA.offer(
    "give",
    "P6",
    Moment.ANY_TIME,
    65,
    lambda view: (Give(seat, 1) for seat in view.others),
    most=MenuView.own_coins,
)


class Spend(Telling, frozen=True, tag="spend"):
    """Pay for what was said aloud. It makes no fact, and so gives no dice (A2)."""

    amount: int
    text: str = ""


class Spent(Event, frozen=True):
    by: Who
    amount: int
    text: str


@AREA.move(Spend, "A2")
def _spend(d: Draft, seat: int, action: Spend) -> str:
    check_number(action.amount, 1)
    check_text(action.text, MAX_TEXT, "A2", optional=not action.text)
    d.emit(Spent(d.who(seat), action.amount, action.text))
    d.charge(action.amount, ev.Why.SPOKEN, "A2")
    return action.text


AREA.offer(
    "spend", "A2", Moment.BUYING, 135, just(Spend(1)), most=lambda view: min(view.funds, MAX_NUMBER)
)
