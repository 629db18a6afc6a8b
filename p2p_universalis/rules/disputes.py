"""Challenges and fines (D1 to D6)."""

from msgspec.structs import replace

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import events as ev
from p2p_universalis.rules import story
from p2p_universalis.rules.actions import Party
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.limits import MAX_TEXT
from p2p_universalis.rules.lookup import is_rule, quotes_rule, seats_from
from p2p_universalis.rules.prices import Price
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import end_vote, open_vote, votes
from p2p_universalis.rules.state import Backing, Dispute, Phase, Round, Ruling
from p2p_universalis.rules.text import check_number, check_text


def challenge(d: Draft, seat: int, action: do.Challenge) -> None:
    if d.state.phase not in (*story.NARRATION, Phase.TENETS, Phase.BIDDING):
        raise d.wrong_phase("D1")
    check_text(action.reason, MAX_TEXT, "D1")
    named = (each for each in reversed(d.state.statements) if action.move in (None, each.move))
    target = next((each for each in named if each.open_to_challenge), None)
    if target is None or target.seat is None:
        raise Refused(Reason.NOTHING_TO_CHALLENGE, "D1")
    if target.seat == seat:
        raise Refused(Reason.OWN_MOVE, "D1")
    d.set(challenge=Dispute(seat, target.seat, target.move, action.reason))
    details = target.move, target.text, action.reason, quotes_rule(d.state, target)
    d.emit(ev.Challenged(d.who(seat), d.who(target.seat), *details))


def _open(d: Draft, rule: str, *, escalated: bool) -> Dispute:
    dispute = d.state.challenge
    if dispute is None or d.state.phase is not Phase.CHALLENGE:
        raise d.wrong_phase(rule)
    if dispute.escalated != escalated:
        raise Refused(Reason.NOT_ESCALATED if escalated else Reason.ALREADY_ESCALATED, "D2")
    return dispute


def concede(d: Draft, seat: int, action: do.Concede) -> None:
    dispute = _open(d, "D2", escalated=False)
    if seat != dispute.author:
        raise Refused(Reason.NOT_AUTHOR, "D2", player=d.name(dispute.author))
    _end(d, dispute, ev.Ending.CONCEDED)
    story.strike(d, dispute.move)


def withdraw(d: Draft, seat: int, action: do.Withdraw) -> None:
    state = d.state
    for round in votes(state):
        # Fines are voted openly: an accuser could otherwise pull out on seeing one backfire.
        if round.proposer == seat and not isinstance(round.motion, do.CallFine):
            end_vote(d, round, ev.Result.WITHDRAWN)
            return
    unheard = dict(state.fines).get(seat)
    if state.challenge and state.challenge.challenger == seat:
        _end(d, _open(d, "D2", escalated=False), ev.Ending.WITHDRAWN)
    elif unheard:
        d.set(fines=tuple(fine for fine in state.fines if fine[0] != seat))
        d.emit(ev.VoteClosed(d.who(seat), unheard, ev.Result.WITHDRAWN, (d.who(unheard.seat),)))
    else:
        raise Refused(Reason.NOTHING_TO_WITHDRAW, "D2")


def escalate(d: Draft, seat: int, action: do.Escalate) -> None:
    dispute = _open(d, "D2", escalated=False)
    if seat not in (dispute.challenger, dispute.author):
        raise Refused(Reason.NOT_A_PARTY, "D2")
    order = sorted(seats_from(d.state, dispute.challenger), key=lambda s: s == dispute.author)
    d.set(challenge=replace(dispute, escalated=True, waiting=tuple(order)))
    d.emit(ev.Escalated(d.who(seat), d.whom(tuple(order))))


def stake(d: Draft, seat: int, action: do.Stake) -> None:
    dispute = _open(d, "D3", escalated=True)
    d.check_turn(seat, "D3")
    check_number(action.amount, 1)
    fact = None if action.fact is None else d.fact(action.fact, "D4")
    if fact and fact.move == dispute.move:
        raise Refused(Reason.CITES_ITSELF, "D4", text=fact.text)
    if fact and fact.id in dispute.disallowed:
        raise Refused(Reason.FACT_DISALLOWED, "D4", text=fact.text)
    d.check_funds(seat, action.amount, d.state.players[seat].coins, "D3")
    stakes = (*dispute.stakes, Backing(seat, action.party, action.amount, action.fact))
    d.set(challenge=replace(dispute, stakes=stakes, waiting=dispute.waiting[1:]))
    cited = fact.text if fact else "", is_rule(d.state, action.fact)
    d.emit(ev.Staked(d.who(seat), action.party, action.amount, *cited))
    d.price = Price(d.transfer(seat, None, action.amount, ev.Why.STAKE))


def pass_stake(d: Draft, seat: int) -> None:
    dispute = _open(d, "D3", escalated=True)
    d.check_turn(seat, "D3")
    d.set(challenge=replace(dispute, waiting=dispute.waiting[1:]))
    d.emit(ev.Passed(d.who(seat)))


def advance(d: Draft, dispute: Dispute) -> None:
    """Pass for the absent, and decide the challenge once all have staked."""
    active = d.state.active
    if not dispute.escalated:
        if dispute.challenger not in active:
            _end(d, dispute, ev.Ending.WITHDRAWN)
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
        _end(d, dispute, ev.Ending.UPHELD)
        first = len(d.transfers)
        ruling = Ruling(dispute, story.strike(d, dispute.move), tuple(d.transfers[first:]))
    else:
        _end(d, dispute, ev.Ending.REJECTED)
    d.set(ruling=ruling if any(dispute.cited(party) for party in Party) else None)


def _end(d: Draft, dispute: Dispute, ending: ev.Ending) -> None:
    d.set(challenge=None)
    weights = dispute.weight(Party.CHALLENGER), dispute.weight(Party.AUTHOR)
    d.emit(ev.ChallengeEnded(d.who(dispute.challenger), d.who(dispute.author), ending, *weights))


def check_cited(d: Draft, fact: int) -> Dispute:
    dispute = d.state.ruling.dispute if d.state.ruling else d.state.challenge
    if dispute is None or not any(fact in dispute.cited(party) for party in Party):
        raise Refused(Reason.NOT_CITED, "D4")
    return dispute


def disallow(d: Draft, fact: int) -> None:
    old, ruling = check_cited(d, fact), d.state.ruling
    dispute = replace(old, disallowed=(*old.disallowed, fact))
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


def call_fine(d: Draft, seat: int, action: do.CallFine) -> None:
    state = d.state
    if state.era in (Phase.LOBBY, Phase.ENDED):
        raise d.wrong_phase("D6")
    d.check_seated(action.seat, "D6")
    if action.seat == seat:
        raise Refused(Reason.NOT_ON_YOURSELF, "D6")
    check_text(action.reason, MAX_TEXT, "D6")
    if any(accuser == seat for accuser, _ in state.fines):
        raise Refused(Reason.FINE_PENDING, "D6")
    d.set(fines=(*state.fines, (seat, action)))
    if state.rounds or state.challenge:
        d.emit(ev.FineQueued(d.who(seat), d.who(action.seat), action.reason))


def hear_fine(d: Draft) -> None:
    (accuser, call), *later = d.state.fines
    d.set(fines=tuple(later))
    open_vote(d, accuser, call)


def close_fine(d: Draft, round: Round, closing: do.FineVoted) -> None:
    assert isinstance(round.motion, do.CallFine) and round.proposer is not None
    yes, no = closing.yes, closing.no
    if sorted(yes + no) != sorted(d.state.active):
        raise Refused(Reason.BAD_CLOSING, "D6")
    end_vote(d, round, None)
    accuser, accused = d.who(round.proposer), d.who(round.motion.seat)
    payer = None if len(yes) == len(no) else accused if len(yes) > len(no) else accuser
    amount = min(max(len(yes), len(no)), d.state.players[payer.seat].coins) if payer else 0
    d.emit(ev.FineDecided(accuser, accused, d.whom(yes), d.whom(no), payer, amount))
    if payer:
        d.transfer(payer.seat, None, amount, ev.Why.FINE)
