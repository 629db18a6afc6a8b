"""Proposing a motion, and voting on it (T6). Each motion is declared in its own area."""

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import CallFine, Decided, Motion, Propose, Vote
from p2p_universalis.rules.area import Area, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.moves.seats import Remove
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import end_vote, open_vote, round_at, rule_of, votes
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Phase, Round, RoundKind

AREA = Area(since=1)


@AREA.move(Propose, "T6")
def _propose(d: Draft, seat: int, action: Propose) -> None:
    state, motion, move = d.state, action.motion, d.rule_for(action.motion)
    if state.era is Phase.LOBBY and not move.in_lobby:
        raise d.wrong_phase(move.rule)
    if state.era is Phase.ENDED and not move.urgent:
        raise d.wrong_phase(move.rule)
    for below in votes(state):
        # One of each kind for each proposer: nobody can fill the stack and lock the others out.
        repeated = below.proposer == seat and type(below.motion) is type(motion)
        # Or else they could bury the vote on their removal under motions for ever.
        accused = below.motion == Remove(seat) and below.proposer != seat
        if not move.urgent or repeated or accused:
            raise Refused(Reason.VOTE_OPEN, move.rule)
    _check(d, motion)
    open_vote(d, seat, motion, unanimous=move.opening(d, seat) if move.opening else False)


def _check(d: Draft, motion: Motion | CallFine) -> None:
    if check := d.rule_for(motion).check:
        check(d, motion)


class Voted(Event, frozen=True):
    """A ballot was recorded."""

    who: Who
    yes: bool


@AREA.move(Vote, "T6")
def _vote(d: Draft, seat: int, vote: Vote) -> Round:
    round = round_at(d, -1, RoundKind.VOTE, "T6")
    # A proposer may repeat the yes that is already counted, but not vote against it.
    against_own = seat == round.proposer and rule_of(d.state, round).backed and not vote.yes
    if against_own or any(voter == seat for voter, _ in round.ballots):
        raise Refused(Reason.ALREADY_CAST, "T6")
    d.emit(Voted(d.who(seat), vote.yes))
    return round


AREA.offer("vote", "T6", Moment.AWAITED, 10, just(Vote(True), Vote(False)))


def drop_moot(d: Draft) -> None:
    """Let votes lapse whose proposer has left, or whose motion events have overtaken."""
    for round in votes(d.state):
        assert round.proposer is not None and round.motion is not None
        try:
            d.check_seated(round.proposer, "T6")
            _check(d, round.motion)
        except Refused:
            end_vote(d, round, ev.Result.LAPSED)


@AREA.closing(Decided, RoundKind.VOTE)
def _close_vote(d: Draft, round: Round, closing: Decided) -> None:
    if isinstance(round.motion, CallFine):
        raise Refused(Reason.BAD_CLOSING, "T6")
    end_vote(d, round, ev.Result.CARRIED if closing.carried else ev.Result.DEFEATED)
    if closing.carried:
        rule_of(d.state, round).play(d, round.motion)
