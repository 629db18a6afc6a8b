"""Whose turn it is (T2, U1, U2, X13), and the end of the game (S8)."""

from p2p_universalis.rules import event as ev
from p2p_universalis.rules import story
from p2p_universalis.rules.actions import Action, Motion, Propose
from p2p_universalis.rules.area import Area, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.house import RuleKey
from p2p_universalis.rules.lookup import acting_framer, seats_after
from p2p_universalis.rules.moves.complications import CallOff
from p2p_universalis.rules.moves.disputes import pass_stake
from p2p_universalis.rules.moves.scenes import clear_stage
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import drop_votes
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import NARRATION, Phase, Purse, State

AREA = Area(since=1)


class Pass(Action, frozen=True, tag="pass"):
    """Pass: a tenet (T2), the turn (U1), a stake (D3) or the outcome (X13)."""


@AREA.move(Pass, "U1")
def _pass_turn(d: Draft, seat: int, action: Pass) -> None:
    phase = d.state.phase
    if phase is Phase.CHALLENGE:
        pass_stake(d, seat)
        return
    if phase not in NARRATION and phase is not Phase.TENETS:
        raise d.wrong_phase("U1")
    d.check_turn(seat, {Phase.TENETS: "T2", Phase.OUTCOME: "X12"}.get(phase, "U1"))
    if phase is Phase.FRAMING:
        raise Refused(Reason.NOT_FRAMED, "S3")
    d.emit(ev.Passed(d.who(seat)))
    if phase is Phase.OUTCOME:
        _pocket(d)
        return
    counted = phase is Phase.TENETS or phase is Phase.COMPLICATION
    if counted and seat not in d.state.passed:
        d.set(passed=(*d.state.passed, seat))
    give_turn(d, seats_after(d.state, seat)[0])


_PASSING = {Phase.TENETS: "T2", Phase.CHALLENGE: "D3", Phase.OUTCOME: "X13"}
AREA.offer("pass", "U1", Moment.AWAITED, 50, just(Pass()), rule_in_phase=_PASSING)


def after_tenet(d: Draft, seat: int) -> None:
    d.set(passed=())
    give_turn(d, seats_after(d.state, seat)[0])


class Interrupt(Action, frozen=True, tag="interrupt"):
    """Take the turn (U2)."""


class Interrupted(Event, frozen=True):
    by: Who
    narrator: Who


@AREA.move(Interrupt, "U2")
def _interrupt(d: Draft, seat: int, action: Interrupt) -> None:
    state = d.state
    if state.phase not in NARRATION or state.narrator is None:
        raise d.wrong_phase("U2")
    if state.phase is Phase.OUTCOME:
        raise Refused(Reason.OUTCOME_UNINTERRUPTED, "X12")
    if seat == state.narrator:
        raise Refused(Reason.ALREADY_YOUR_TURN, "U2")
    if state.phase is Phase.FRAMING:
        raise Refused(Reason.NOT_FRAMED, "S3")
    if state.rules.interrupt is None:
        raise d.unless(RuleKey.INTERRUPT, Refused(Reason.INTERRUPTS_OFF, "H1"))
    if state.rules.interrupt != 1:
        d.house_rule = RuleKey.INTERRUPT
    d.emit(Interrupted(d.who(seat), d.who(state.narrator)))
    d.charge(state.rules.interrupt, ev.Why.INTERRUPT, "U2")
    d.pay(seat)
    give_turn(d, seat)
    d.set(interrupted=state.narrator)


AREA.offer("interrupt", "U2", Moment.IN_SCENE, 30, just(Interrupt()))


def give_turn(d: Draft, seat: int) -> None:
    pools = _pools(d.state)
    passed = d.state.passed if pools == d.state.pools_at_turn else ()
    d.set(narrator=seat, interrupted=None, passed=passed, pools_at_turn=pools)


def _pools(state: State) -> tuple[tuple[int, int], ...]:
    pools = state.complication.pools if state.complication else ()
    return tuple([(pool.seat, pool.size) for pool in pools if pool.size])


def deadlocked(state: State) -> bool:
    """X8: everyone has had a turn, the present one included, in which no pool changed."""
    quiet = (*state.passed, state.narrator)
    return _pools(state) == state.pools_at_turn and all(seat in quiet for seat in state.active)


def _pocket(d: Draft) -> None:
    seat, *later = d.state.outcome
    winnings = d.state.players[seat].winnings
    d.transfer(seat, seat, winnings, ev.Why.POCKETED, source=Purse.WINNINGS)
    d.set(outcome=tuple(later))


def advance_turn(d: Draft) -> None:
    """Move the turn past the absent, and end an outcome or a tenet round that is over."""
    players = d.state.players
    while d.state.outcome and players[d.state.outcome[0]].excused:
        d.emit(ev.Passed(d.who(d.state.outcome[0]), skipped=True))
        _pocket(d)
    state = d.state
    if state.outcome:
        return
    if state.complication and state.complication.winner:
        story.record(d, None, CallOff())
    if state.era is Phase.TENETS and all(seat in state.passed for seat in state.active):
        d.set(era=Phase.SCENE, passed=())
    elif state.scene and not state.scene.framed and not state.scene.ended:
        d.set(narrator=acting_framer(state))
    elif state.era is Phase.TENETS or (state.scene and not state.scene.ended):
        while (seat := d.state.narrator) is not None and (
            players[seat].excused or players[seat].left
        ):
            if not players[seat].left:
                _skip(d, seat)
            give_turn(d, seats_after(state, seat)[0])


def _skip(d: Draft, seat: int) -> None:
    d.emit(ev.Passed(d.who(seat), skipped=True))
    rules = d.state.rules
    for payee in seats_after(d.state, seat)[:-1] if rules.skip_fine_each else (None,):
        d.transfer(seat, payee, rules.skip_fine, ev.Why.SKIP_FINE)


class Finish(Motion, frozen=True, tag="finish"):
    """End the game (S8)."""


@AREA.move(Finish, "S8")
def _finish(d: Draft, motion: Finish) -> None:
    end_game(d, by_vote=True)


AREA.offer("finish", "S8", Moment.ANY_TIME, 150, just(Propose(Finish())))


class GameEnded(Event, frozen=True):
    by_vote: bool  # otherwise the scene limit


def end_game(d: Draft, *, by_vote: bool) -> None:
    drop_votes(d)
    while d.state.outcome:
        _pocket(d)
    if d.state.complication:
        story.record(d, None, CallOff())
    if d.state.scene and not d.state.scene.ended:
        clear_stage(d)
    d.lose_budget()
    d.set(era=Phase.ENDED, narrator=None, interrupted=None, passed=(), statements=())
    d.set(rounds=(), challenge=None, ruling=None, fines=())
    d.emit(GameEnded(by_vote))
