"""Answering a request for a seat that came by file."""

from enum import StrEnum, auto

from p2p_universalis import rules
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.table import door
from p2p_universalis.table.bundle.requests import Request
from p2p_universalis.table.session import Session
from p2p_universalis.table.troubles import Denied


class Admission(StrEnum):
    SEATED = auto()
    WATCHING = auto()
    VOTING = auto()
    WAITING = auto()
    """The vote opens by itself as soon as the rules allow."""


def reclaims(session: Session, request: Request) -> bool:
    """Whether the request is for the seat of someone who already plays, on a new laptop."""
    state = session.table.state
    players = (state.players[seat] for seat in state.order)
    same = (p for p in players if rules.fold(p.name) == rules.fold(request.name))
    return state.phase is not rules.Phase.LOBBY and any(p.key != request.card for p in same)


def admit(session: Session, request: Request, *, spectator: bool = False) -> Admission:
    """Call this once the player has compared the check words. Raises Denied."""
    knock, clerk = door.Knock(request.name, request.card), session.table.clerk
    answer = session.door.let_in(knock, door.WATCH if spectator else door.SEAT)
    if isinstance(answer, door.Regret):
        raise Denied(answer.denial, answer.name)
    session.door.propose()
    if key_of(request.card) in clerk.sitting.seats:
        return Admission.SEATED
    if clerk.admits(key_of(request.card)):
        return Admission.WATCHING
    waiting = any(motion.key == request.card for motion in session.door.waiting)
    return Admission.WAITING if waiting else Admission.VOTING
