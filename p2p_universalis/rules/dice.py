"""Rolling a complication: ties, winnings and the order of the outcome (X8 to X12)."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.actions import Side
from p2p_universalis.rules.complications import change_pool, gathering
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.house import Option
from p2p_universalis.rules.limits import MAX_THROWS
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import open_sealed
from p2p_universalis.rules.state import Purse, Round, RoundKind, State
from p2p_universalis.rules.world import DiceSource, Origin, Pool

Faces = dict[int, tuple[int, ...]]


def open_roll(d: Draft) -> None:
    pools, scene = gathering(d, "X8").pools, d.state.scene_number
    sealed = d.state.rules.dice is Option.SEALED
    if sealed:
        present = [pool for pool in pools if not d.state.players[pool.seat].excused]
        leads = tuple(next((p.seat for p in present if p.side is side), None) for side in Side)
        open_sealed(d, RoundKind.DICE, scene, leads)
    else:
        d.set(rounds=(Round(RoundKind.TABLE_DICE, d.move, scene),))
    d.emit(ev.RollOpened(sealed))


def throw(state: State, faces: Iterator[int], forfeit: int | None = None) -> do.Closing:
    """Roll the sealed dice from an endless stream of 1 to 10, through every tie.

    `forfeit` is a lead who withheld: their side loses, so one throw is enough.
    """
    pools = state.complication.pools if state.complication else ()
    throws: list[do.Throw] = []
    while pools:
        fallen = {pool.seat: tuple(islice(faces, pool.size)) for pool in pools if pool.size}
        throws.append(tuple(fallen.items()))
        if forfeit is not None or _winner(pools, fallen, len(throws)):
            break
        lucky = _tie_dice(pools, fallen)
        pools = tuple(replace(pool, size=pool.size + (pool.seat in lucky)) for pool in pools)
    return do.Thrown(tuple(throws), forfeit)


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


def close(d: Draft, round: Round, closing: do.Thrown) -> None:
    sealed, forfeit = round.kind is RoundKind.DICE, closing.forfeit
    if not 1 <= len(closing.throws) <= (MAX_THROWS if sealed else 1):
        raise Refused(Reason.BAD_CLOSING, "X9")
    if forfeit is not None and forfeit not in round.leads:
        raise Refused(Reason.BAD_CLOSING, "X9")
    by_default = None if forfeit is None else list(Side)[round.leads.index(forfeit)].other
    d.set(rounds=(), statements=(), ruling=None)
    winner = None
    for thrown in closing.throws:
        if winner:
            raise Refused(Reason.BAD_CLOSING, "X9")
        winner = _fall(d, thrown, by_default, forfeit)
    if winner:
        _pay_out(d, winner, forfeit)
    elif sealed:
        raise Refused(Reason.BAD_CLOSING, "X10")
    else:
        open_roll(d)


def _fall(d: Draft, thrown: do.Throw, by_default: Side | None, forfeit: int | None) -> Side | None:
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
        ev.Hand(d.who(p.seat), p.side, fallen[p.seat], len(hits := _hits(fallen, p)), sum(hits))
        for p in pools
        if p.size
    )
    d.emit(ev.DiceRolled(len(throws), hands, winner, None if forfeit is None else d.who(forfeit)))
    if not winner:
        for seat in _tie_dice(pools, fallen):
            change_pool(d, seat, DiceSource(Origin.TIE, 1, None, d.move), "X10")
    return winner


def _pay_out(d: Draft, winner: Side, forfeit: int | None) -> None:
    complication = d.state.complication
    assert complication
    fallen, payouts = dict(complication.throws[-1]), []
    for pool in complication.pools:
        won, forfeited = pool.side is winner, pool.seat == forfeit
        amount = 0 if forfeited else sum(_hits(fallen, pool)) if won else pool.size
        faces = fallen.get(pool.seat, ())
        payouts.append(ev.Payout(d.who(pool.seat), won, faces, amount, forfeited))
    payouts.sort(key=lambda payout: (not payout.won, -payout.amount))
    d.set(outcome=tuple(payout.who.seat for payout in payouts))
    d.emit(ev.OutcomeBegan(winner, tuple(payouts)))
    for payout in payouts:
        d.transfer(None, payout.who.seat, payout.amount, ev.Why.WINNINGS, target=Purse.WINNINGS)
