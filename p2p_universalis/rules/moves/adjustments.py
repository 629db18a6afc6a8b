"""Mending a slip by vote: coins, control and the turn (H2)."""

from collections.abc import Iterator

from p2p_universalis.rules import event as ev
from p2p_universalis.rules import story
from p2p_universalis.rules.actions import Action, Motion, Propose
from p2p_universalis.rules.area import Area, MenuView
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.limits import MAX_TEXT
from p2p_universalis.rules.moves.components import hand_over, on_stage
from p2p_universalis.rules.moves.seats import check_present
from p2p_universalis.rules.moves.turns import give_turn
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Phase
from p2p_universalis.rules.text import check_number, check_text

AREA = Area(since=1)


class AdjustCoins(Motion, frozen=True, tag="adjust-coins"):
    """Give a player coins from the bank, or with `take`, take them (H2)."""

    seat: int
    amount: int
    take: bool = False
    why: str = ""


def _check_coins(d: Draft, motion: AdjustCoins) -> None:
    _check_basics(d, motion.seat, motion.why)
    check_number(motion.amount, 1)


@AREA.move(AdjustCoins, "H2", check=_check_coins)
def _adjust_coins(d: Draft, motion: AdjustCoins) -> None:
    payer, payee = (motion.seat, None) if motion.take else (None, motion.seat)
    d.transfer(payer, payee, motion.amount, ev.Why.ADJUSTMENT)


def _coin_changes(view: MenuView) -> Iterator[Action]:
    return (Propose(AdjustCoins(s, 1, take)) for s in view.state.order for take in (False, True))


AREA.offer("adjust_coins", "H2", Moment.ANY_TIME, 120, _coin_changes)


class AdjustControl(Motion, frozen=True, tag="adjust-control"):
    """Hand a component on stage to a player (H2)."""

    component: int
    seat: int
    why: str = ""


def _check_control(d: Draft, motion: AdjustControl) -> None:
    _check_basics(d, motion.seat, motion.why)
    component = on_stage(d, motion.component, "H2")
    if component.controller == motion.seat:
        raise d.refuse(Reason.ALREADY_YOURS, "H2", component)


def _hand_over(d: Draft, motion: AdjustControl) -> None:
    hand_over(d, motion.seat, on_stage(d, motion.component, "H2"), adjusted=True)


@AREA.move(AdjustControl, "H2", check=_check_control, upkeep=_hand_over)
def _adjust_control(d: Draft, motion: AdjustControl) -> None:
    story.record(d, None, motion)


def _handovers(view: MenuView) -> Iterator[Action]:
    for each in () if view.state.phase is Phase.VOTE else view.stage:
        yield from (Propose(AdjustControl(each.id, seat)) for seat in view.state.order)


AREA.offer("adjust_control", "H2", Moment.ANY_TIME, 130, _handovers)


class AdjustTurn(Motion, frozen=True, tag="adjust-turn"):
    """Hand the turn to a player (H2)."""

    seat: int
    why: str = ""


def _check_turn(d: Draft, motion: AdjustTurn) -> None:
    state = d.state
    _check_basics(d, motion.seat, motion.why)
    check_present(d, motion.seat, "H2")
    in_scene = state.scene and not state.scene.ended
    if state.outcome or not (in_scene or state.era is Phase.TENETS):
        raise d.wrong_phase("H2")
    if state.scene and not state.scene.framed:
        raise Refused(Reason.NOT_FRAMED, "S3")


@AREA.move(AdjustTurn, "H2", check=_check_turn)
def _adjust_turn(d: Draft, motion: AdjustTurn) -> None:
    give_turn(d, motion.seat)


def _turn_changes(view: MenuView) -> Iterator[Action]:
    return (Propose(AdjustTurn(seat)) for seat in view.state.order)


AREA.offer("adjust_turn", "H2", Moment.ANY_TIME, 140, _turn_changes)


def _check_basics(d: Draft, seat: int, why: str) -> None:
    check_text(why, MAX_TEXT, "H2", optional=True)
    d.check_seated(seat, "H2")
