"""Answering a request for a seat that came by file."""

from enum import StrEnum, auto

from p2p_universalis import rules
from p2p_universalis.bundles.requests import SeatRequest
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.table import admission
from p2p_universalis.table.session import Session


class Admission(StrEnum):
    SEATED = auto()
    WATCHING = auto()
    VOTING = auto()
    WAITING = auto()
    """The vote opens by itself as soon as the rules allow."""


def reclaims(session: Session, request: SeatRequest) -> bool:
    """Whether the request is for the seat of someone who already plays, on a new laptop."""
    state = session.table.state
    players = (state.players[seat] for seat in state.order)
    same = (p for p in players if rules.fold(p.name) == rules.fold(request.name))
    return state.phase is not rules.Phase.LOBBY and any(p.key != request.card for p in same)


def admit(session: Session, request: SeatRequest, *, spectator: bool = False) -> Admission:
    """Call this once the player has compared the check words. Raises Failure."""
    asked = admission.JoinRequest(request.name, request.card, request.format)
    session.admissions.admit(asked, admission.WATCH if spectator else admission.SEAT)
    if session.table.seats_of({key_of(request.card)}):
        return Admission.SEATED
    if key_of(request.card) in map(key_of, session.table.exchange.readers()):
        return Admission.WATCHING
    waiting = any(motion.key == request.card for motion in session.admissions.waiting)
    return Admission.WAITING if waiting else Admission.VOTING
