"""Rolling a complication: ties, winnings and the order of the outcome (X8 to X12)."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from p2p_universalis.rules import event as ev
from p2p_universalis.rules import story
from p2p_universalis.rules.actions import (
    Action,
    Closing,
    Motion,
    Propose,
    Roll,
    Side,
    Throw,
    Thrown,
    ThrownInDoubt,
)
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.house import Option
from p2p_universalis.rules.limits import MAX_THROWS
from p2p_universalis.rules.moves.complications import (
    CallOff,
    change_pool,
    check_unpaused,
    check_unrolled,
    gathering,
)
from p2p_universalis.rules.moves.turns import deadlocked
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import drop_votes, faces_entered, open_sealed, round_at
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Purse, Round, RoundKind, State
from p2p_universalis.rules.world import DiceSource, Origin, Pool

AREA = Area(since=1)


Faces = dict[int, tuple[int, ...]]


def _propose_rolling(d: Draft, seat: int) -> bool:
    check_unpaused(d)
    d.check_turn(seat, "X8")
    return not deadlocked(d.state)


class Resolve(Motion, frozen=True, tag="resolve"):
    """Roll the complication; only the narrator proposes it (X8)."""


@AREA.move(Resolve, "X8", check=check_unrolled, opening=_propose_rolling, excused_agree=True)
def _resolve(d: Draft, motion: Resolve) -> None:
    if any(pool.size for pool in gathering(d, "X8").pools):
        open_roll(d)
    else:
        story.record(d, None, CallOff())


AREA.offer("resolve", "X8", Moment.NARRATING, 60, just(Propose(Resolve())))


class RollOpened(Event, frozen=True):
    sealed: bool


def open_roll(d: Draft) -> None:
    pools, scene = gathering(d, "X8").pools, d.state.scene_number
    sealed = d.state.rules.dice is Option.SEALED
    if sealed:
        present = [pool for pool in pools if not d.state.players[pool.seat].excused]
        leads = tuple(next((p.seat for p in present if p.side is side), None) for side in Side)
        open_sealed(d, RoundKind.DICE, scene, leads)
    else:
        d.set(rounds=(Round(RoundKind.TABLE_DICE, d.move, scene),))
    d.emit(RollOpened(sealed))


class FacesEntered(Event, frozen=True):
    """A ballot was recorded."""

    by: Who
    owner: Who
    faces: tuple[int, ...]


@AREA.move(Roll, "X9")
def _roll(d: Draft, seat: int, roll: Roll) -> Round:
    round = round_at(d, -1, RoundKind.TABLE_DICE, "X9")
    owner = seat if roll.owner is None else roll.owner
    d.check_seated(owner, "X9")
    if owner != seat and not d.state.players[owner].excused:
        raise Refused(Reason.NOT_EXCUSED, "T6", player=d.name(owner))
    pool = d.state.complication.pool(owner) if d.state.complication else None
    if pool is None:
        raise Refused(Reason.NO_SIDE, "X9", player=d.name(owner))
    if owner in faces_entered(round):
        raise Refused(Reason.ALREADY_CAST, "X9")
    if len(roll.faces) != pool.size or not pool.size:
        raise Refused(Reason.WRONG_DICE_COUNT, "X9", limit=pool.size, number=len(roll.faces))
    if not all(1 <= face <= 10 for face in roll.faces):
        raise Refused(Reason.BAD_FACE, "X9")
    d.emit(FacesEntered(d.who(seat), d.who(owner), roll.faces))
    return round


def _rolls(view: MenuView) -> Iterator[Action]:
    for pool in view.state.complication.pools if view.state.complication else ():
        yield Roll((1,) * pool.size, None if pool.seat == view.seat else pool.seat)


AREA.offer("roll", "X9", Moment.ANY_TIME, 20, _rolls)


def doubted_sides(state: State, withheld: tuple[int, ...]) -> tuple[Side, ...]:
    """The sides that earn nothing if these seats, which are no leads, keep their secrets back.

    In league with the leads who take part, any of them could have seen the roll with its secret
    and without, and picked one. A league that is a majority needs no dice to get coins.
    """
    if not (withheld and state.complication and ThrownInDoubt in state.ruleset.closings):
        return ()
    roll = state.rounds[0]
    leads = [seat for seat in roll.leads if seat is not None and seat not in roll.out]
    if len(leads) + 1 >= state.majority:
        return ()
    sides = {pool.side for pool in state.complication.pools if pool.seat in (*leads, *withheld)}
    return tuple(side for side in Side if side in sides)


def throw(
    state: State, faces: Iterator[int], forfeit: int | None = None, withheld: tuple[int, ...] = ()
) -> Closing:
    """Roll the sealed dice from an endless stream of 1 to 10, through every tie.

    `forfeit` is a lead who withheld: their side loses, so one throw is enough. So does a side
    that alone is in doubt because of `withheld`.
    """
    pools = state.complication.pools if state.complication else ()
    doubted = doubted_sides(state, withheld)
    throws: list[Throw] = []
    while pools:
        fallen = {pool.seat: tuple(islice(faces, pool.size)) for pool in pools if pool.size}
        throws.append(tuple(fallen.items()))
        if forfeit is not None or len(doubted) == 1 or _winner(pools, fallen, len(throws)):
            break
        lucky = _tie_dice(pools, fallen)
        pools = tuple(replace(pool, size=pool.size + (pool.seat in lucky)) for pool in pools)
    if doubted:
        return ThrownInDoubt(tuple(throws), forfeit, withheld)
    return Thrown(tuple(throws), forfeit)


def _hits(fallen: Faces, pool: Pool) -> list[int]:
    return [face for face in fallen.get(pool.seat, ()) if face <= 5]


def _side_hits(pools: tuple[Pool, ...], fallen: Faces, side: Side) -> list[int]:
    return [face for pool in pools if pool.side is side for face in _hits(fallen, pool)]


def _winner(pools: tuple[Pool, ...], fallen: Faces, attempt: int) -> Side | None:
    initiators, targets = (len(_side_hits(pools, fallen, side)) for side in Side)
    if initiators == targets and attempt < MAX_THROWS:
        return None
    return Side.INITIATORS if initiators > targets else Side.TARGETS


def _tie_dice(pools: tuple[Pool, ...], fallen: Faces) -> list[int]:
    """Whose pools gain a die after a tie (X10)."""
    sums = {side: sum(_side_hits(pools, fallen, side)) for side in Side}
    return [
        max((p for p in pools if p.side is side), key=lambda p: len(_hits(fallen, p))).seat
        for side in Side
        if sums[side] >= sums[side.other]
    ]


@AREA.closing(Thrown, RoundKind.DICE, RoundKind.TABLE_DICE)
def close_roll(d: Draft, round: Round, closing: Thrown) -> None:
    withheld = closing.withheld if isinstance(closing, ThrownInDoubt) else ()
    doubted = doubted_sides(d.state, withheld)
    drop_votes(d)
    sealed, forfeit = round.kind is RoundKind.DICE, closing.forfeit
    if not 1 <= len(closing.throws) <= (MAX_THROWS if sealed else 1):
        raise Refused(Reason.BAD_CLOSING, "X9")
    if forfeit is not None and forfeit not in round.leads:
        raise Refused(Reason.BAD_CLOSING, "X9")
    by_default = None if forfeit is None else list(Side)[round.leads.index(forfeit)].other
    culprit = forfeit
    if forfeit is None and len(doubted) == 1:
        by_default, culprit = doubted[0].other, withheld[0]
    d.set(rounds=(), statements=(), ruling=None)
    winner = None
    for thrown in closing.throws:
        if winner:
            raise Refused(Reason.BAD_CLOSING, "X9")
        winner = _fall(d, thrown, by_default, culprit)
    if winner:
        _pay_out(d, winner, forfeit, doubted)
    elif sealed:
        raise Refused(Reason.BAD_CLOSING, "X10")
    else:
        open_roll(d)


class ThrownPool(Struct, frozen=True, gc=False):
    """One pool as it fell."""

    who: Who
    side: Side
    faces: tuple[int, ...]
    successes: int
    total: int  # the sum of the successful faces


class DiceRolled(Event, frozen=True):
    """One throw. After a tie come a `PoolChanged` for each tie die, and another throw."""

    attempt: int  # from 1
    hands: tuple[ThrownPool, ...]
    winner: Side | None  # None: a tie
    forfeit: Who | None = None


def _fall(d: Draft, thrown: Throw, by_default: Side | None, forfeit: int | None) -> Side | None:
    complication = gathering(d, "X9")
    pools, fallen = complication.pools, dict(thrown)
    expected = [(pool.seat, pool.size) for pool in pools if pool.size]
    if [(seat, len(faces)) for seat, faces in thrown] != expected:
        raise Refused(Reason.BAD_CLOSING, "X9")
    if not all(1 <= face <= 10 for _, faces in thrown for face in faces):
        raise Refused(Reason.BAD_FACE, "X9")
    throws = (*complication.throws, thrown)
    winner = by_default or _winner(pools, fallen, len(throws))
    d.set(complication=replace(complication, throws=throws, winner=winner, rolled=d.move))
    hands = tuple(
        ThrownPool(d.who(p.seat), p.side, fallen[p.seat], len(hits := _hits(fallen, p)), sum(hits))
        for p in pools
        if p.size
    )
    d.emit(DiceRolled(len(throws), hands, winner, None if forfeit is None else d.who(forfeit)))
    if not winner:
        for seat in _tie_dice(pools, fallen):
            change_pool(d, seat, DiceSource(Origin.TIE, 1, None, d.move), "X10")
    return winner


class Payout(Struct, frozen=True, gc=False):
    """A winner gets the sum of their successful faces; a loser, a coin for each die."""

    who: Who
    won: bool
    faces: tuple[int, ...]
    amount: int
    forfeited: bool = False
    unpaid: int = 0  # what the roll would have paid, were it not in doubt


class OutcomeBegan(Event, frozen=True):
    winner: Side
    payouts: tuple[Payout, ...]  # in the order of narration


def _pay_out(d: Draft, winner: Side, forfeit: int | None, doubted: tuple[Side, ...]) -> None:
    complication = d.state.complication
    assert complication
    fallen, payouts = dict(complication.throws[-1]), []
    for pool in complication.pools:
        won, forfeited = pool.side is winner, pool.seat == forfeit
        amount = 0 if forfeited else sum(_hits(fallen, pool)) if won else pool.size
        faces = fallen.get(pool.seat, ())
        unpaid = amount if pool.side in doubted else 0
        payouts.append(Payout(d.who(pool.seat), won, faces, amount - unpaid, forfeited, unpaid))
    payouts.sort(key=lambda payout: (not payout.won, -payout.amount))
    d.set(outcome=tuple(payout.who.seat for payout in payouts))
    d.emit(OutcomeBegan(winner, tuple(payouts)))
    for payout in payouts:
        d.transfer(None, payout.who.seat, payout.amount, ev.Why.WINNINGS, target=Purse.WINNINGS)
