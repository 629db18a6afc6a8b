"""Open rounds and their ballots: who is awaited, and whether the ballots decide anything.

No move and no closing depends on the recorded ballots, as on the network none are recorded.
"""

from msgspec.structs import replace

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import event as ev
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.lookup import is_rule, label
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.ruleset import MoveRule
from p2p_universalis.rules.state import Phase, Round, RoundKind, State

SEALED = (RoundKind.BID, RoundKind.DICE)


def open_rounds(state: State) -> tuple[Round, ...]:
    """The rounds that take ballots, the top last. A challenge suspends the bidding."""
    if state.challenge:
        return tuple([each for each in state.rounds if each.kind is not RoundKind.BID])
    return state.rounds


def can_close(state: State, round: Round) -> bool:
    """Whether a round is on top, or is sealed and has only votes to excuse above it."""
    for above in reversed(open_rounds(state)):
        if (above.kind, above.opened) == (round.kind, round.opened):
            return True
        if round.kind not in SEALED or not (
            above.motion and rule_of(state, above).lets_sealed_close
        ):
            break
    return False


def rule_of(state: State, vote: Round) -> MoveRule:
    return state.ruleset.moves[type(vote.motion)]


def tally(state: State, round: Round) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The seats for and against, with the proposer's yes and the agreement of the excused."""
    yes = {seat for seat, ballot in round.ballots if isinstance(ballot, do.Vote) and ballot.yes}
    no = {seat for seat, ballot in round.ballots if isinstance(ballot, do.Vote) and not ballot.yes}
    if (
        round.proposer is not None
        and rule_of(state, round).backed
        and round.proposer in state.active
    ):
        yes.add(round.proposer)
    if round.motion and rule_of(state, round).excused_agree:
        yes.update(seat for seat in state.order if state.players[seat].excused)
    return tuple(sorted(yes)), tuple(sorted(no))


def _missing(state: State, round: Round) -> tuple[int, ...]:
    """Whose ballots a round lacks. For table dice: the owners of the pools not yet rolled."""
    if round.kind is RoundKind.TABLE_DICE:
        assert state.complication
        rolled = faces_entered(round)
        return tuple(p.seat for p in state.complication.pools if p.size and p.seat not in rolled)
    if round.kind is RoundKind.VOTE:
        yes, no = tally(state, round)
        done = yes + no
    else:
        done = round.out + tuple(seat for seat, _ in round.ballots)
    return tuple(seat for seat in state.active if seat not in done)


def faces_entered(round: Round) -> dict[int, tuple[int, ...]]:
    rolls = ((seat, ballot) for seat, ballot in round.ballots if isinstance(ballot, do.Roll))
    return {seat if roll.owner is None else roll.owner: roll.faces for seat, roll in rolls}


def awaited(state: State) -> tuple[int, ...]:
    """Whom the table waits for now."""
    if rounds := open_rounds(state):
        missing = _missing(state, rounds[-1])
        present = tuple(seat for seat in missing if not state.players[seat].excused)
        return state.active if missing and not present else present  # anyone rolls for the excused
    if state.era is Phase.LOBBY:
        return (state.host,)
    if state.challenge and not state.challenge.escalated:
        parties = (state.challenge.challenger, state.challenge.author)
        return tuple(seat for seat in parties if seat in state.active)
    return () if (turn := state.turn) is None else (turn,)


def verdict(state: State) -> do.Closing | None:
    """The closing that the recorded ballots amount to, if any. Sealed dice need `throw`."""
    rounds = open_rounds(state)
    if not rounds:
        return None
    top, bottom = rounds[-1], rounds[0]
    if top.kind is RoundKind.VOTE and (decided := _count(state, top)):
        return decided
    if top.kind is RoundKind.TABLE_DICE and not _missing(state, top):
        assert state.complication
        faces = faces_entered(top)
        pools = state.complication.pools
        return do.Thrown((tuple((pool.seat, faces[pool.seat]) for pool in pools if pool.size),))
    if bottom.kind is RoundKind.BID and can_close(state, bottom) and not _missing(state, bottom):
        bids = ((seat, bid.amount) for seat, bid in bottom.ballots if isinstance(bid, do.Bid))
        return do.BidsOpened(tuple(sorted(bids)))
    return None


def _count(state: State, round: Round) -> do.Closing | None:
    yes, no = tally(state, round)
    undecided = len(_missing(state, round))
    if isinstance(round.motion, do.CallFine):
        return None if undecided else do.FineVoted(yes, no)
    needed = len(state.order) if round.unanimous else state.majority
    if len(yes) >= needed:
        return do.Decided(True)
    return do.Decided(False) if len(yes) + undecided < needed else None


def cast(d: Draft, seat: int, ballot: do.Ballot) -> None:
    """Record a ballot."""
    if d.state.players[seat].excused:
        raise Refused(Reason.EXCUSED, "T6", player=d.name(seat))
    round = d.rule_for(ballot).play(d, seat, ballot)
    filled = replace(round, ballots=(*round.ballots, (seat, ballot)))
    d.set(rounds=tuple([filled if each is round else each for each in d.state.rounds]))


def round_at(d: Draft, index: int, kind: RoundKind, rule: str) -> Round:
    """The open round at this place in the stack, provided that it is of this kind."""
    rounds = open_rounds(d.state)
    if not rounds or rounds[index].kind is not kind:
        raise d.wrong_phase(rule)
    return rounds[index]


def drop_stale_ballots(d: Draft) -> None:
    """Forget the ballots that their casters could not cast now."""
    state = d.state

    def stands(seat: int, ballot: do.Ballot) -> bool:
        if isinstance(ballot, do.Roll) and ballot.owner is not None and ballot.owner != seat:
            return seat in state.active and state.players[ballot.owner].excused
        return seat in state.active

    rounds = tuple(
        replace(each, ballots=tuple(pair for pair in each.ballots if stands(*pair)))
        for each in state.rounds
    )
    d.set(rounds=rounds)


def open_sealed(d: Draft, kind: RoundKind, scene: int, leads: tuple[int | None, ...] = ()) -> None:
    out = tuple(seat for seat in d.state.order if d.state.players[seat].excused)
    d.set(rounds=(Round(kind, d.move, scene, out, leads), *d.state.rounds))


def open_vote(
    d: Draft, seat: int, motion: do.Motion | do.CallFine, *, unanimous: bool = False
) -> None:
    scene = d.state.scene_number
    round = Round(RoundKind.VOTE, d.move, scene, proposer=seat, motion=motion, unanimous=unanimous)
    d.set(rounds=(*d.state.rounds, round))
    d.emit(ev.VoteOpened(d.who(seat), motion, *_subject(d, motion), unanimous, _on_rule(d, motion)))


def end_vote(d: Draft, round: Round, result: ev.Result | None) -> None:
    """Take a vote off the stack; without a `result`, the caller announces it."""
    assert round.proposer is not None and round.motion is not None
    d.set(rounds=tuple([each for each in d.state.rounds if each is not round]))
    if result:
        subject = *_subject(d, round.motion), _on_rule(d, round.motion)
        d.emit(ev.VoteClosed(d.who(round.proposer), round.motion, result, *subject))


def votes(state: State) -> list[Round]:
    """The open votes, the top first."""
    return [each for each in reversed(state.rounds) if each.kind is RoundKind.VOTE]


def drop_votes(d: Draft) -> None:
    for round in votes(d.state):
        end_vote(d, round, ev.Result.LAPSED)


def _on_rule(d: Draft, motion: do.Motion | do.CallFine) -> bool:
    return is_rule(d.state, getattr(motion, "fact", None))


def _subject(d: Draft, motion: do.Motion | do.CallFine) -> tuple[tuple[ev.Who, ...], str]:
    seats, text = concerning(d.state, motion)
    return d.whom(seats), text


def concerning(state: State, motion: do.Motion | do.CallFine) -> tuple[tuple[int, ...], str]:
    """The seats that a motion names, and the newcomer, fact or component. Its fields tell."""
    seats = (motion.seat,) if hasattr(motion, "seat") else getattr(motion, "seats", ())
    if fact := state.facts.get(getattr(motion, "fact", 0)):
        return seats, fact.text
    if component := state.components.get(getattr(motion, "component", 0)):
        return seats, label(state, component)
    return seats, getattr(motion, "name", "")
