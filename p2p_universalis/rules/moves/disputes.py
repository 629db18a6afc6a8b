"""Challenges and fines (D1 to D6)."""

from collections.abc import Iterator
from enum import StrEnum, auto

from msgspec.structs import replace

from p2p_universalis.rules import event as ev
from p2p_universalis.rules import story
from p2p_universalis.rules.actions import Action, CallFine, FineVoted, Motion, Party, Propose
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.house import Option
from p2p_universalis.rules.limits import MAX_TEXT
from p2p_universalis.rules.lookup import challengeable, is_rule, quotes_rule, seats_from
from p2p_universalis.rules.moves.rewording import present_text
from p2p_universalis.rules.prices import BLANK, Price
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import end_vote, open_vote, votes
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import NARRATION, Backing, Dispute, Phase, Round, RoundKind, Ruling
from p2p_universalis.rules.text import check_number, check_text
from p2p_universalis.rules.world import FactKind

AREA = Area(since=1)


class Challenge(Action, frozen=True, tag="challenge"):
    """Challenge a move, by default the latest statement (D1)."""

    reason: str
    move: int | None = None


class Challenged(Event, frozen=True):
    by: Who
    author: Who
    move: int
    text: str  # of the challenged statement
    reason: str
    is_rule: bool = False  # the text is the record of a house rule


@AREA.move(Challenge, "D1")
def _challenge(d: Draft, seat: int, action: Challenge) -> None:
    if d.state.phase not in (*NARRATION, Phase.TENETS, Phase.BIDDING):
        raise d.wrong_phase("D1")
    check_text(action.reason, MAX_TEXT, "D1")
    named = (each for each in reversed(d.state.statements) if action.move in (None, each.move))
    target = next((each for each in named if each.open_to_challenge), None)
    if target is None or target.seat is None:
        raise Refused(Reason.NOTHING_TO_CHALLENGE, "D1")
    if target.seat == seat:
        raise Refused(Reason.OWN_MOVE, "D1")
    each_fact = d.state.rules.facts is Option.EACH
    d.set(challenge=Dispute(seat, target.seat, target.move, action.reason, each_fact=each_fact))
    details = (
        target.move,
        present_text(d.state, target),
        action.reason,
        quotes_rule(d.state, target),
    )
    d.emit(Challenged(d.who(seat), d.who(target.seat), *details))


def _challenges(view: MenuView) -> Iterator[Action]:
    return (Challenge(BLANK, s.move) for s in challengeable(view.state) if s.seat != view.seat)


AREA.offer("challenge", "D1", Moment.UNPAUSED, 20, _challenges)


def _open(d: Draft, rule: str, *, escalated: bool) -> Dispute:
    dispute = d.state.challenge
    if dispute is None or d.state.phase is not Phase.CHALLENGE:
        raise d.wrong_phase(rule)
    if dispute.escalated != escalated:
        raise Refused(Reason.NOT_ESCALATED if escalated else Reason.ALREADY_ESCALATED, "D2")
    return dispute


class Concede(Action, frozen=True, tag="concede"):
    """The author gives way (D2)."""


class Ending(StrEnum):
    """How a challenge ended."""

    CONCEDED = auto()
    WITHDRAWN = auto()
    UPHELD = auto()  # the challenger won
    REJECTED = auto()


@AREA.move(Concede, "D2")
def _concede(d: Draft, seat: int, action: Concede) -> None:
    dispute = _open(d, "D2", escalated=False)
    if seat != dispute.author:
        raise Refused(Reason.NOT_AUTHOR, "D2", player=d.name(dispute.author))
    _end(d, dispute, Ending.CONCEDED)
    story.strike(d, dispute.move)


AREA.offer("concede", "D2", Moment.AWAITED, 30, just(Concede()))


class Withdraw(Action, frozen=True, tag="withdraw"):
    """Withdraw one's own latest motion, else one's challenge (D2), else one's unheard fine."""


@AREA.move(Withdraw, "D2", keeps_ruling=True)
def _withdraw(d: Draft, seat: int, action: Withdraw) -> None:
    state = d.state
    for round in votes(state):
        # Fines are voted openly: an accuser could otherwise pull out on seeing one backfire.
        if round.proposer == seat and not isinstance(round.motion, CallFine):
            end_vote(d, round, ev.Result.WITHDRAWN)
            return
    unheard = dict(state.fines).get(seat)
    if state.challenge and state.challenge.challenger == seat:
        _end(d, _open(d, "D2", escalated=False), Ending.WITHDRAWN)
    elif unheard:
        d.set(fines=tuple(fine for fine in state.fines if fine[0] != seat))
        d.emit(ev.VoteClosed(d.who(seat), unheard, ev.Result.WITHDRAWN, (d.who(unheard.seat),)))
    else:
        raise Refused(Reason.NOTHING_TO_WITHDRAW, "D2")


AREA.offer("withdraw", "D2", Moment.ANY_TIME, 50, just(Withdraw()))


class Escalate(Action, frozen=True, tag="escalate"):
    """Go from talk to stakes (D2)."""


class Escalated(Event, frozen=True):
    by: Who
    order: tuple[Who, ...]


@AREA.move(Escalate, "D2")
def _escalate(d: Draft, seat: int, action: Escalate) -> None:
    dispute = _open(d, "D2", escalated=False)
    if seat not in (dispute.challenger, dispute.author):
        raise Refused(Reason.NOT_A_PARTY, "D2")
    order = sorted(seats_from(d.state, dispute.challenger), key=lambda s: s == dispute.author)
    d.set(challenge=replace(dispute, escalated=True, waiting=tuple(order)))
    d.emit(Escalated(d.who(seat), d.whom(tuple(order))))


AREA.offer("escalate", "D2", Moment.AWAITED, 40, just(Escalate()))


class Stake(Action, frozen=True, tag="stake"):
    """Back a side of the challenge (D3), perhaps citing a fact or a trait (D4)."""

    party: Party
    amount: int
    fact: int | None = None


class Staked(Event, frozen=True):
    by: Who
    party: Party
    amount: int
    fact: str = ""  # the text cited
    is_rule: bool = False  # the text is the record of a house rule


@AREA.move(Stake, "D3")
def _stake(d: Draft, seat: int, action: Stake) -> None:
    dispute = _open(d, "D3", escalated=True)
    d.check_turn(seat, "D3")
    check_number(action.amount, 1)
    fact = None if action.fact is None else d.fact(action.fact, "D4")
    if fact and fact.kind is FactKind.SECRET:
        raise Refused(Reason.STILL_SECRET, "A5")
    if fact and fact.move == dispute.move:
        raise Refused(Reason.CITES_ITSELF, "D4", text=fact.text)
    if fact and fact.id in dispute.disallowed:
        raise Refused(Reason.FACT_DISALLOWED, "D4", text=fact.text)
    d.check_funds(seat, action.amount, d.state.players[seat].coins, "D3")
    stakes = (*dispute.stakes, Backing(seat, action.party, action.amount, action.fact))
    d.set(challenge=replace(dispute, stakes=stakes, waiting=dispute.waiting[1:]))
    cited = fact.text if fact else "", is_rule(d.state, action.fact)
    d.emit(Staked(d.who(seat), action.party, action.amount, *cited))
    d.price = Price(d.transfer(seat, None, action.amount, ev.Why.STAKE))


AREA.offer(
    "stake", "D3", Moment.AWAITED, 20, just(*(Stake(p, 1) for p in Party)), most=MenuView.own_coins
)


def pass_stake(d: Draft, seat: int) -> None:
    dispute = _open(d, "D3", escalated=True)
    d.check_turn(seat, "D3")
    d.set(challenge=replace(dispute, waiting=dispute.waiting[1:]))
    d.emit(ev.Passed(d.who(seat)))


def advance_challenge(d: Draft, dispute: Dispute) -> None:
    """Pass for the absent, and decide the challenge once all have staked."""
    active = d.state.active
    if not dispute.escalated:
        if dispute.challenger not in active:
            _end(d, dispute, Ending.WITHDRAWN)
        return
    while dispute.waiting and dispute.waiting[0] not in active:
        if dispute.waiting[0] in d.state.order:
            d.emit(ev.Passed(d.who(dispute.waiting[0]), skipped=True))
        dispute = replace(dispute, waiting=dispute.waiting[1:])
    if dispute.waiting:
        d.set(challenge=dispute)
    else:
        _decide(d, dispute)


def _decide(d: Draft, dispute: Dispute) -> None:
    ruling = Ruling(dispute)
    if dispute.leader is Party.CHALLENGER:
        _end(d, dispute, Ending.UPHELD)
        first = len(d.transfers)
        ruling = Ruling(dispute, story.strike(d, dispute.move), tuple(d.transfers[first:]))
    else:
        _end(d, dispute, Ending.REJECTED)
    d.set(ruling=ruling if any(dispute.cited(party) for party in Party) else None)


class ChallengeEnded(Event, frozen=True):
    """It comes again if a disallowed fact overturns the result. Weights include doubling."""

    challenger: Who
    author: Who
    ending: Ending
    challenger_weight: int = 0
    author_weight: int = 0


def _end(d: Draft, dispute: Dispute, ending: Ending) -> None:
    d.set(challenge=None)
    weights = dispute.weight(Party.CHALLENGER), dispute.weight(Party.AUTHOR)
    d.emit(ChallengeEnded(d.who(dispute.challenger), d.who(dispute.author), ending, *weights))


class Disallow(Motion, frozen=True, tag="disallow"):
    """Rule that a cited fact has no bearing, while staking or right after it (D4)."""

    fact: int


def _check_cited(d: Draft, motion: Disallow) -> Dispute:
    dispute = d.state.ruling.dispute if d.state.ruling else d.state.challenge
    if dispute is None or not any(motion.fact in dispute.cited(party) for party in Party):
        raise Refused(Reason.NOT_CITED, "D4")
    return dispute


@AREA.move(Disallow, "D4", check=_check_cited, keeps_ruling=True)
def _disallow(d: Draft, motion: Disallow) -> None:
    old, ruling = _check_cited(d, motion), d.state.ruling
    dispute = replace(old, disallowed=(*old.disallowed, motion.fact))
    if ruling is None:
        d.set(challenge=dispute)
    elif dispute.leader is old.leader:
        d.set(ruling=replace(ruling, dispute=dispute))
    else:
        _decide(d, dispute)
        if ruling.statements:
            overturned = d.state.ruling
            story.reinstate(d, ruling.statements)
            d.reverse(ruling.refunds, ev.Why.REINSTATED)
            d.set(ruling=overturned)


def _citations(view: MenuView) -> Iterator[Action]:
    dispute = view.state.ruling.dispute if view.state.ruling else view.state.challenge
    cited = [fact for party in Party for fact in dispute.cited(party)] if dispute else []
    return (Propose(Disallow(fact)) for fact in dict.fromkeys(cited))


AREA.offer("disallow", "D4", Moment.ANY_TIME, 60, _citations)


def _check_accused(d: Draft, call: CallFine) -> None:
    d.check_seated(call.seat, "D6")


class FineQueued(Event, frozen=True):
    """A fine will be heard after the present bid, roll or dispute."""

    by: Who
    accused: Who
    reason: str


@AREA.move(CallFine, "D6", check=_check_accused, backed=False)
def _call_fine(d: Draft, seat: int, action: CallFine) -> None:
    state = d.state
    if state.era in (Phase.LOBBY, Phase.ENDED):
        raise d.wrong_phase("D6")
    _check_accused(d, action)
    if action.seat == seat:
        raise Refused(Reason.NOT_ON_YOURSELF, "D6")
    check_text(action.reason, MAX_TEXT, "D6")
    if any(accuser == seat for accuser, _ in state.fines):
        raise Refused(Reason.FINE_PENDING, "D6")
    d.set(fines=(*state.fines, (seat, action)))
    if state.rounds or state.challenge:
        d.emit(FineQueued(d.who(seat), d.who(action.seat), action.reason))


AREA.offer("fine", "D6", Moment.ANY_TIME, 70, lambda v: (CallFine(s, BLANK) for s in v.others))


def hear_fine(d: Draft) -> None:
    (accuser, call), *later = d.state.fines
    d.set(fines=tuple(later))
    open_vote(d, accuser, call)


class FineDecided(Event, frozen=True):
    accuser: Who
    accused: Who
    yes: tuple[Who, ...]
    no: tuple[Who, ...]
    payer: Who | None  # None on a tie
    amount: int  # really paid


@AREA.closing(FineVoted, RoundKind.VOTE)
def _close_fine(d: Draft, round: Round, closing: FineVoted) -> None:
    if not isinstance(round.motion, CallFine) or round.proposer is None:
        raise Refused(Reason.BAD_CLOSING, "T6")
    yes, no = closing.yes, closing.no
    if sorted(yes + no) != sorted(d.state.active):
        raise Refused(Reason.BAD_CLOSING, "D6")
    end_vote(d, round, None)
    accuser, accused = d.who(round.proposer), d.who(round.motion.seat)
    payer = None if len(yes) == len(no) else accused if len(yes) > len(no) else accuser
    amount = min(max(len(yes), len(no)), d.state.players[payer.seat].coins) if payer else 0
    d.emit(FineDecided(accuser, accused, d.whom(yes), d.whom(no), payer, amount))
    if payer:
        d.transfer(payer.seat, None, amount, ev.Why.FINE)
