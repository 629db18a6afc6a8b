"""Motions: when they may be proposed, and what they do if carried (T1, T6, S8, D4, X8, H2)."""

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import dice, disputes, seats, story, turns
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.complications import gathering
from p2p_universalis.rules.components import on_stage
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.limits import MAX_PLAYERS, MAX_TEXT
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import SEALED, end_vote, open_vote, votes
from p2p_universalis.rules.state import Phase, Round, State
from p2p_universalis.rules.text import check_list, check_number, check_text

# These get a table past an absent player, so they go on top of any other vote. The bound is one
# of each kind for each proposer: nobody can fill the stack and so lock the others out.
_URGENT = (do.Excuse, do.Remove, do.Reseat)

_RULE: dict[type, str] = {
    do.Excuse: "T6",
    do.Seat: "T1",
    do.Remove: "T1",
    do.Reseat: "T1",
    do.Forgive: "S1",
    do.Finish: "S8",
    do.AdjustCoins: "H2",
    do.AdjustControl: "H2",
    do.AdjustTurn: "H2",
    do.Disallow: "D4",
    do.Resolve: "X8",
    do.CallOff: "X8",
}


def propose(d: Draft, seat: int, action: do.Propose) -> None:
    state, motion = d.state, action.motion
    rule, urgent = _RULE[type(motion)], isinstance(motion, _URGENT)
    if state.era is Phase.LOBBY and not isinstance(motion, do.Reseat):
        raise d.wrong_phase(rule)
    if state.era is Phase.ENDED and not urgent:
        raise d.wrong_phase(rule)
    for below in votes(state):
        repeated = below.proposer == seat and type(below.motion) is type(motion)
        # Or else they could bury the vote on their removal under motions for ever.
        accused = below.motion == do.Remove(seat) and below.proposer != seat
        if not urgent or repeated or accused:
            raise Refused(Reason.VOTE_OPEN, rule)
    _check(d, motion)
    unanimous = isinstance(motion, do.CallOff)
    if isinstance(motion, do.Resolve | do.CallOff) and state.phase is not Phase.COMPLICATION:
        raise d.wrong_phase(rule)
    if isinstance(motion, do.Resolve):
        d.check_turn(seat, rule)
        unanimous = not turns.deadlocked(state)
    open_vote(d, seat, motion, unanimous=unanimous)


def _check(d: Draft, motion: do.Motion | do.CallFine) -> None:
    """What must hold from the proposal until the vote closes."""
    state = d.state
    match motion:
        case do.Excuse():
            check_list(motion.seats, MAX_PLAYERS, "T6")
            for seat in motion.seats:
                _check_present(d, seat, "T6")
            if not _leaves_a_majority(state, motion) and not _hold_up_a_round(state, motion):
                raise Refused(Reason.NO_MAJORITY_LEFT, "T6")
        case do.Seat():
            if state.scene and not state.scene.ended:
                raise d.wrong_phase("T1")
            seats.check_newcomer(d, motion.name, motion.key)
        case do.Remove():
            d.check_seated(motion.seat, "T1")
            if len(state.order) == 1:
                raise Refused(Reason.TOO_FEW_PLAYERS, "T1", limit=1)
        case do.Reseat():
            d.check_seated(motion.seat, "T1")
            seats.check_key(d, motion.key)
        case do.Forgive():
            d.check_seated(motion.seat, "S1")
            if not any(debt.seat == motion.seat for debt in state.debts):
                raise Refused(Reason.NO_DEBT, "S1", player=d.name(motion.seat))
        case do.AdjustCoins() | do.AdjustControl() | do.AdjustTurn():
            _check_adjustment(d, motion)
        case do.Disallow():
            disputes.check_cited(d, motion.fact)
        case do.Resolve() | do.CallOff():
            gathering(d, "X8")
        case do.CallFine():
            d.check_seated(motion.seat, "D6")


def _leaves_a_majority(state: State, motion: do.Excuse) -> bool:
    return len(state.active) - len(motion.seats) >= state.majority


def _hold_up_a_round(state: State, motion: do.Excuse) -> bool:
    """Someone who is here may be unable to reveal: on a new laptop, or after sealing twice."""
    sealed = (round for round in state.rounds if round.kind in SEALED)
    return any(set(motion.seats).isdisjoint(round.out) for round in sealed)


def _check_adjustment(d: Draft, motion: do.AdjustCoins | do.AdjustControl | do.AdjustTurn) -> None:
    state = d.state
    check_text(motion.why, MAX_TEXT, "H2", optional=True)
    d.check_seated(motion.seat, "H2")
    if isinstance(motion, do.AdjustCoins):
        check_number(motion.amount, 1)
    elif isinstance(motion, do.AdjustControl):
        component = on_stage(d, motion.component, "H2")
        if component.controller == motion.seat:
            raise d.refuse(Reason.ALREADY_YOURS, "H2", component)
    else:
        _check_present(d, motion.seat, "H2")
        in_scene = state.scene and not state.scene.ended
        if state.outcome or not (in_scene or state.era is Phase.TENETS):
            raise d.wrong_phase("H2")
        if state.scene and not state.scene.framed:
            raise Refused(Reason.NOT_FRAMED, "S3")


def _check_present(d: Draft, seat: int, rule: str) -> None:
    d.check_seated(seat, rule)
    if d.state.players[seat].excused:
        raise Refused(Reason.EXCUSED, rule, player=d.name(seat))


def drop_moot(d: Draft) -> None:
    """Let votes lapse whose proposer has left, or whose motion events have overtaken."""
    for round in votes(d.state):
        assert round.proposer is not None and round.motion is not None
        try:
            d.check_seated(round.proposer, "T6")
            _check(d, round.motion)
        except Refused:
            end_vote(d, round, ev.Result.LAPSED)


def close(d: Draft, round: Round, closing: do.Decided) -> None:
    end_vote(d, round, ev.Result.CARRIED if closing.carried else ev.Result.DEFEATED)
    if not closing.carried:
        return
    match motion := round.motion:
        case do.Excuse():
            needed = not _leaves_a_majority(d.state, motion)
            for seat in motion.seats:
                seats.excuse(d, seat)
                if needed:
                    seats.come_back(d, seat)
        case do.Seat():
            seats.add_player(d, motion.name, motion.key)
        case do.Remove():
            seats.unseat(d, (motion.seat,))
        case do.Reseat():
            d.set_player(motion.seat, key=motion.key)
            d.emit(ev.Reseated(d.who(motion.seat)))
        case do.Forgive():
            d.set(debts=tuple(debt for debt in d.state.debts if debt.seat != motion.seat))
            d.emit(ev.Forgiven(d.who(motion.seat)))
        case do.Finish():
            turns.end_game(d, by_vote=True)
        case do.AdjustCoins():
            payer, payee = (motion.seat, None) if motion.take else (None, motion.seat)
            d.transfer(payer, payee, motion.amount, ev.Why.ADJUSTMENT)
        case do.AdjustControl() | do.CallOff():
            story.record(d, None, motion)
        case do.AdjustTurn():
            turns.give_turn(d, motion.seat)
        case do.Disallow():
            disputes.disallow(d, motion.fact)
        case do.Resolve() if any(pool.size for pool in gathering(d, "X8").pools):
            dice.open_roll(d)
        case do.Resolve():
            story.record(d, None, do.CallOff())
