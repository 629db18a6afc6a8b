"""Who sits at the table: the lobby, latecomers, excuses and leaving (T1, T6, G6)."""

from collections.abc import Iterator

from msgspec.structs import replace

from p2p_universalis.rules import event as ev
from p2p_universalis.rules import story
from p2p_universalis.rules.actions import Action, Motion, Propose, SetRule
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Thing, Who
from p2p_universalis.rules.limits import MAX_NAME, MAX_PLAYERS, MAX_SEATS_EVER, MIN_PLAYERS
from p2p_universalis.rules.lookup import acting_framer, seats_from
from p2p_universalis.rules.moves.complications import end_complication
from p2p_universalis.rules.moves.components import hand_over
from p2p_universalis.rules.prices import BLANK
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import SEALED, drop_votes
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Phase, Player, Purse, State
from p2p_universalis.rules.text import check_bytes, check_list, check_text

AREA = Area(since=1)
AREA_2 = Area(since=2)


class Admit(Action, frozen=True, tag="admit"):
    """Seat a player, last in the order (T1)."""

    name: str
    key: bytes = b""


@AREA.move(Admit, "T1")
def _admit(d: Draft, seat: int, action: Admit) -> None:
    _check_host(d, seat)
    add_player(d, action.name, action.key)


AREA.offer("admit", "T1", Moment.LOBBY, 20, just(Admit(BLANK)))


class Dismiss(Action, frozen=True, tag="dismiss"):
    """Turn a seated player away."""

    seat: int


class Left(Event, frozen=True):
    """Dismissed, removed, or left behind by a branch."""

    who: Who


@AREA.move(Dismiss, "T1")
def _dismiss(d: Draft, seat: int, action: Dismiss) -> None:
    _check_host(d, seat)
    d.check_seated(action.seat, "T1")
    if action.seat == seat:
        raise Refused(Reason.NOT_ON_YOURSELF, "T1")
    order = tuple(each for each in d.state.order if each != action.seat)
    d.set(order=order, seating=order)
    d.set_player(action.seat, left=True)
    d.emit(Left(d.who(action.seat)))


AREA.offer("dismiss", "T1", Moment.LOBBY, 30, lambda view: map(Dismiss, view.others))


class Arrange(Action, frozen=True, tag="arrange"):
    """Set the turn order: every seated player, once (T1)."""

    order: tuple[int, ...]


class Arranged(Event, frozen=True):
    order: tuple[Who, ...]


@AREA.move(Arrange, "T1")
def _arrange(d: Draft, seat: int, action: Arrange) -> None:
    _check_host(d, seat)
    if sorted(action.order) != sorted(d.state.order):
        raise Refused(Reason.BAD_LIST, "T1")
    d.set(order=action.order, seating=action.order)
    d.emit(Arranged(d.whom(action.order)))


AREA.offer("arrange", "T1", Moment.LOBBY, 40, lambda view: [Arrange(view.state.order)])


class Start(Action, frozen=True, tag="start"):
    """Hand out the coins and open the tenet round (T1, T2)."""


class Started(Event, frozen=True):
    order: tuple[Who, ...]
    coins: int


class WorldShown(Event, frozen=True):
    """What the table was founded on (A6)."""

    tenets: tuple[str | SetRule, ...]
    facts: tuple[str, ...]
    cast: tuple[Thing, ...]


@AREA.move(Start, "T1")
def _start(d: Draft, seat: int, action: Start) -> None:
    _check_host(d, seat)
    state = d.state
    if len(state.order) < MIN_PLAYERS:
        raise Refused(Reason.TOO_FEW_PLAYERS, "T1", limit=MIN_PLAYERS)
    d.set(era=Phase.TENETS, narrator=state.order[0])
    d.emit(Started(d.whom(state.order), state.setup.coins))
    if world := state.setup.world:
        d.emit(
            WorldShown(world.tenets, world.facts, tuple(map(d.thing, state.components.values())))
        )
    for each in state.order:
        d.transfer(None, each, state.setup.coins, ev.Why.START)


AREA.offer("start", "T1", Moment.LOBBY, 10, just(Start()))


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


class Joined(Event, frozen=True):
    who: Who


def add_player(d: Draft, name: str, key: bytes) -> None:
    check_newcomer(d, name, key)
    state, seat = d.state, len(d.state.players)
    players = (*state.players, Player(name, key))
    d.set(players=players, order=(*state.order, seat), seating=(*state.seating, seat))
    d.emit(Joined(d.who(seat)))
    if state.era is not Phase.LOBBY:
        d.transfer(None, seat, state.setup.coins, ev.Why.START)


class Seat(Motion, frozen=True, tag="seat"):
    """Seat a latecomer, between scenes or in the tenet round (T1)."""

    name: str
    key: bytes = b""


def _check_latecomer(d: Draft, motion: Seat) -> None:
    if d.state.scene and not d.state.scene.ended:
        raise d.wrong_phase("T1")
    check_newcomer(d, motion.name, motion.key)


@AREA.move(Seat, "T1", check=_check_latecomer, backed=False)
def _seat(d: Draft, motion: Seat) -> None:
    add_player(d, motion.name, motion.key)
    _sit_out(d, d.state.order[-1])


@AREA_2.move(Seat, "T1", check=_check_latecomer, backed=False)
def _seat_to_bid(d: Draft, motion: Seat) -> None:
    """No bid is revealed before the seal, and no seat is given after it, so joining in is fair."""
    add_player(d, motion.name, motion.key)


AREA.offer("seat", "T1", Moment.ANY_TIME, 90, just(Propose(Seat(BLANK))))


class Reseat(Motion, frozen=True, tag="reseat"):
    """Move a seat to a new key."""

    seat: int
    key: bytes


def _check_new_key(d: Draft, motion: Reseat) -> None:
    d.check_seated(motion.seat, "T1")
    check_key(d, motion.key)


class Reseated(Event, frozen=True):
    who: Who


@AREA.move(
    Reseat, "T1", check=_check_new_key, urgent=True, in_lobby=True, backed=False, keeps_ruling=True
)
def _reseat(d: Draft, motion: Reseat) -> None:
    d.set_player(motion.seat, key=motion.key)
    d.emit(Reseated(d.who(motion.seat)))


class Excuse(Motion, frozen=True, tag="excuse"):
    """Go on without absent players (T6)."""

    seats: tuple[int, ...]


def _check_absent(d: Draft, motion: Excuse) -> None:
    check_list(motion.seats, MAX_PLAYERS, "T6")
    for seat in motion.seats:
        check_present(d, seat, "T6")
    if not _leaves_a_majority(d.state, motion) and not _hold_up_a_round(d.state, motion):
        raise Refused(Reason.NO_MAJORITY_LEFT, "T6")


class Excused(Event, frozen=True):
    who: Who


@AREA.move(
    Excuse, "T6", check=_check_absent, urgent=True, keeps_ruling=True, lets_sealed_close=True
)
def _excuse(d: Draft, motion: Excuse) -> None:
    needed = not _leaves_a_majority(d.state, motion)
    for seat in motion.seats:
        d.set_player(seat, excused=True)
        d.emit(Excused(d.who(seat)))
        _sit_out(d, seat)
        if needed:
            come_back(d, seat)


def _excuses(view: MenuView) -> Iterator[Action]:
    return (Propose(Excuse((seat,))) for seat in (*view.others, view.seat))


AREA.offer("excuse", "T6", Moment.ANY_TIME, 80, _excuses)


def _leaves_a_majority(state: State, motion: Excuse) -> bool:
    return len(state.active) - len(motion.seats) >= state.majority


def _hold_up_a_round(state: State, motion: Excuse) -> bool:
    """Someone who is here may be unable to reveal: on a new laptop, or after sealing twice."""
    sealed = (round for round in state.rounds if round.kind in SEALED)
    return any(set(motion.seats).isdisjoint(round.out) for round in sealed)


def check_present(d: Draft, seat: int, rule: str) -> None:
    d.check_seated(seat, rule)
    if d.state.players[seat].excused:
        raise Refused(Reason.EXCUSED, rule, player=d.name(seat))


class Away(Action, frozen=True, tag="away"):
    """Excuse oneself, with no vote (A4)."""


class SteppedAway(Event, frozen=True):
    who: Who


@AREA_2.move(Away, "A4", keeps_ruling=True)
def _away(d: Draft, seat: int, action: Away) -> None:
    if d.state.era in (Phase.LOBBY, Phase.ENDED):
        raise d.wrong_phase("A4")
    if any(debt.seat == seat for debt in d.state.debts):
        raise Refused(Reason.OWES_A_REVEAL, "A4")
    if not _leaves_a_majority(d.state, Excuse((seat,))):
        raise Refused(Reason.NO_MAJORITY_LEFT, "A4")
    d.set_player(seat, excused=True)
    d.emit(SteppedAway(d.who(seat)))
    _sit_out(d, seat)


def _not_away_twice(d: Draft, seat: int, action: Action) -> None:
    """Asked before the move, which would itself bring the player back."""
    if isinstance(action, Away):
        check_present(d, seat, "A4")


AREA_2.before_moves.append(_not_away_twice)
AREA_2.offer("away", "A4", Moment.ANY_TIME, 75, just(Away()))


class Return(Action, frozen=True, tag="return"):
    """Come back after being excused (T6)."""


@AREA.move(Return, "T6", aside=True)
def _return(d: Draft, seat: int, action: Return) -> None:
    """Every move brings an excused player back. This one does nothing more."""


AREA.offer("return", "T6", Moment.ANY_TIME, 30, just(Return()))


class Returned(Event, frozen=True):
    who: Who


def come_back(d: Draft, seat: int) -> None:
    d.set_player(seat, excused=False)
    d.emit(Returned(d.who(seat)))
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


class Remove(Motion, frozen=True, tag="remove"):
    """Unseat a player. To leave, propose one's own removal."""

    seat: int


def _check_leaver(d: Draft, motion: Remove) -> None:
    d.check_seated(motion.seat, "T1")
    if len(d.state.order) == 1:
        raise Refused(Reason.TOO_FEW_PLAYERS, "T1", limit=1)


def _forget(d: Draft, motion: Remove) -> None:
    """A player has left: their claim and their pool go, and the next seat gets their components."""
    seat = motion.seat
    heir = seats_from(d.state, seat)[0]
    for key in d.state.stage:
        if (component := d.state.components[key]).controller == seat:
            hand_over(d, heir, component, adjusted=True)
    d.set(claims=tuple(claim for claim in d.state.claims if claim[0] != seat))
    if complication := d.state.complication:
        pools = tuple(pool for pool in complication.pools if pool.seat != seat)
        d.set(complication=replace(complication, pools=pools))
        if not complication.winner and len({pool.side for pool in pools}) < 2:
            end_complication(d, motion)


@AREA.move(Remove, "T1", check=_check_leaver, upkeep=_forget, urgent=True)
def _remove(d: Draft, motion: Remove) -> None:
    unseat(d, (motion.seat,))


def _removals(view: MenuView) -> Iterator[Action]:
    return (Propose(Remove(seat)) for seat in (*view.others, view.seat))


AREA.offer("remove", "T1", Moment.ANY_TIME, 100, _removals)


def unseat(d: Draft, seats: tuple[int, ...]) -> None:
    for seat in seats:
        player = d.state.players[seat]
        d.emit(Left(d.who(seat)))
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
            story.record(d, None, Remove(seat))


class Branch(Action, frozen=True, tag="branch"):
    """Go on with only these seats, the author's among them, without a vote (G6)."""

    keep: tuple[int, ...]


class Branched(Event, frozen=True):
    by: Who
    kept: tuple[Who, ...]


@AREA.move(Branch, "G6")
def _branch(d: Draft, seat: int, action: Branch) -> None:
    if d.state.era is Phase.LOBBY:
        raise d.wrong_phase("G6")
    check_list(action.keep, MAX_PLAYERS, "G6")
    for kept in action.keep:
        d.check_seated(kept, "G6")
    if seat not in action.keep:
        raise Refused(Reason.BAD_LIST, "G6")
    d.emit(Branched(d.who(seat), d.whom(action.keep)))
    drop_votes(d)
    d.set(rounds=tuple(replace(each, sealed=False) for each in d.state.rounds))  # all bid anew
    unseat(d, tuple(each for each in d.state.order if each not in action.keep))


AREA.offer("branch", "G6", Moment.ANY_TIME, 160, lambda view: [Branch((view.seat,))])
