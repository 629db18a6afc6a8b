"""Who sits at the table: the lobby, latecomers, excuses and leaving (T1, T6)."""

from msgspec.structs import replace

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import events as ev
from p2p_universalis.rules import story
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.limits import MAX_NAME, MAX_PLAYERS, MAX_SEATS_EVER, MIN_PLAYERS
from p2p_universalis.rules.lookup import acting_framer
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import SEALED, drop_votes
from p2p_universalis.rules.state import Phase, Player, Purse
from p2p_universalis.rules.text import check_bytes, check_list, check_text


def admit(d: Draft, seat: int, action: do.Admit) -> None:
    _check_host(d, seat)
    add_player(d, action.name, action.key)


def dismiss(d: Draft, seat: int, action: do.Dismiss) -> None:
    _check_host(d, seat)
    d.check_seated(action.seat, "T1")
    if action.seat == seat:
        raise Refused(Reason.NOT_ON_YOURSELF, "T1")
    order = tuple(each for each in d.state.order if each != action.seat)
    d.set(order=order, seating=order)
    d.set_player(action.seat, left=True)
    d.emit(ev.Left(d.who(action.seat)))


def arrange(d: Draft, seat: int, action: do.Arrange) -> None:
    _check_host(d, seat)
    if sorted(action.order) != sorted(d.state.order):
        raise Refused(Reason.BAD_LIST, "T1")
    d.set(order=action.order, seating=action.order)
    d.emit(ev.Arranged(d.whom(action.order)))


def start(d: Draft, seat: int, action: do.Start) -> None:
    _check_host(d, seat)
    state = d.state
    if len(state.order) < MIN_PLAYERS:
        raise Refused(Reason.TOO_FEW_PLAYERS, "T1", limit=MIN_PLAYERS)
    d.set(era=Phase.TENETS, narrator=state.order[0])
    d.emit(ev.Started(d.whom(state.order), state.setup.coins))
    for each in state.order:
        d.transfer(None, each, state.setup.coins, ev.Why.START)


def _check_host(d: Draft, seat: int) -> None:
    if d.state.era is not Phase.LOBBY:
        raise d.wrong_phase("T1")
    if seat != d.state.host:
        raise Refused(Reason.NOT_HOST, "T1", player=d.name(d.state.host))


def check_newcomer(d: Draft, name: str, key: bytes) -> None:
    state = d.state
    check_text(name, MAX_NAME, "T1")
    if any(state.players[seat].name == name for seat in state.order):
        raise Refused(Reason.NAME_TAKEN, "T1", text=name)
    check_key(d, key)
    if len(state.order) >= MAX_PLAYERS:
        raise Refused(Reason.TABLE_FULL, "T1", limit=MAX_PLAYERS)
    if len(state.players) >= MAX_SEATS_EVER:
        raise Refused(Reason.TABLE_FULL, "T1", limit=MAX_SEATS_EVER)


def check_key(d: Draft, key: bytes) -> None:
    check_bytes(key, "T1")
    if key and any(d.state.players[seat].key == key for seat in d.state.order):
        raise Refused(Reason.KEY_TAKEN, "T1")


def add_player(d: Draft, name: str, key: bytes) -> None:
    check_newcomer(d, name, key)
    state, seat = d.state, len(d.state.players)
    players = (*state.players, Player(name, key))
    d.set(players=players, order=(*state.order, seat), seating=(*state.seating, seat))
    d.emit(ev.Joined(d.who(seat)))
    if state.era is not Phase.LOBBY:
        d.transfer(None, seat, state.setup.coins, ev.Why.START)
        _sit_out(d, seat)


def excuse(d: Draft, seat: int) -> None:
    d.set_player(seat, excused=True)
    d.emit(ev.Excused(d.who(seat)))
    _sit_out(d, seat)


def come_back(d: Draft, seat: int) -> None:
    d.set_player(seat, excused=False)
    d.emit(ev.Returned(d.who(seat)))
    if d.state.scene and not d.state.scene.framed and acting_framer(d.state) == seat:
        d.set(narrator=seat)


def _sit_out(d: Draft, seat: int) -> None:
    rounds = tuple(
        replace(each, out=(*each.out, seat))
        if each.kind in SEALED and seat not in each.out
        else each
        for each in d.state.rounds
    )
    d.set(rounds=rounds)


def unseat(d: Draft, seats: tuple[int, ...]) -> None:
    for seat in seats:
        player = d.state.players[seat]
        d.emit(ev.Left(d.who(seat)))
        d.transfer(seat, None, player.coins, ev.Why.LEFT)
        d.transfer(seat, None, player.winnings, ev.Why.LEFT, source=Purse.WINNINGS)
        d.set_player(seat, left=True, excused=False)
        _sit_out(d, seat)
    state = d.state
    d.set(
        order=tuple(each for each in state.order if each not in seats),
        outcome=tuple(each for each in state.outcome if each not in seats),
        debts=tuple(debt for debt in state.debts if debt.seat not in seats),
        fines=tuple(
            (by, call) for by, call in state.fines if by not in seats and call.seat not in seats
        ),
    )
    if len(d.state.active) < d.state.majority:
        # No vote could pass, so the table waits for everyone again.
        for seat in d.state.order:
            if d.state.players[seat].excused:
                come_back(d, seat)
    if state.era is not Phase.ENDED:
        for seat in seats:
            story.record(d, None, do.Remove(seat))


def branch(d: Draft, seat: int, action: do.Branch) -> None:
    if d.state.era is Phase.LOBBY:
        raise d.wrong_phase("G6")
    check_list(action.keep, MAX_PLAYERS, "G6")
    for kept in action.keep:
        d.check_seated(kept, "G6")
    if seat not in action.keep:
        raise Refused(Reason.BAD_LIST, "G6")
    d.emit(ev.Branched(d.who(seat), d.whom(action.keep)))
    drop_votes(d)
    unseat(d, tuple(each for each in d.state.order if each not in action.keep))
