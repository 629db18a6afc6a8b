"""From the seal on an auction, or the opening of a sealed roll, play waits for the result.

Secrets are being revealed by then. A move could reopen the round or change what a bid is worth,
for a player who has already seen the others' secrets.
"""

from msgspec.structs import replace

from p2p_universalis.rules.actions import Action, BidsSealed, ThrownInDoubt, Vote
from p2p_universalis.rules.area import Area
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.moves.dice import close_roll, doubted_sides
from p2p_universalis.rules.moves.disputes import Withdraw
from p2p_universalis.rules.moves.seats import Branch, Excuse, Remove, Reseat, Return
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import drop_votes
from p2p_universalis.rules.state import Round, RoundKind, State

AREA = Area(since=2)

# What gets a table past a player who does not reveal. No other vote can be open meanwhile.
_NEVER_HELD_UP = (Excuse, Remove, Reseat, Vote, Return, Withdraw, Branch)


def bidders(state: State, auction: Round) -> tuple[int, ...]:
    """The seats that a seal must list, in rising order: all who do not sit the auction out."""
    return tuple(sorted(seat for seat in state.active if seat not in auction.out))


class AuctionSealed(Event, frozen=True):
    scene: int
    bidders: tuple[Who, ...]


@AREA.closing(BidsSealed, RoundKind.BID)
def _seal(d: Draft, auction: Round, closing: BidsSealed) -> None:
    if auction.sealed or closing.seats != bidders(d.state, auction):
        raise Refused(Reason.BAD_CLOSING, "S1")
    drop_votes(d)
    d.set(rounds=(replace(auction, sealed=True),))
    d.emit(AuctionSealed(auction.scene, d.whom(closing.seats)))


class RollDoubted(Event, frozen=True):
    withheld: tuple[Who, ...]


@AREA.closing(ThrownInDoubt, RoundKind.DICE)
def _close_in_doubt(d: Draft, roll: Round, closing: ThrownInDoubt) -> None:
    withheld, excused = closing.withheld, set(roll.out) - set(roll.leads)
    if list(withheld) != sorted(excused.intersection(withheld)):
        raise Refused(Reason.BAD_CLOSING, "X9")
    if not doubted_sides(d.state, withheld):
        raise Refused(Reason.BAD_CLOSING, "X9")
    d.emit(RollDoubted(d.whom(withheld)))
    close_roll(d, roll, closing)


def _hold_up(d: Draft, seat: int, action: Action) -> None:
    if not d.state.rounds or isinstance(getattr(action, "motion", action), _NEVER_HELD_UP):
        return
    if d.state.rounds[0].sealed:
        raise Refused(Reason.BIDS_OPENING, "S1")
    if d.state.rounds[0].kind is RoundKind.DICE:
        raise Refused(Reason.DICE_ROLLING, "X9")


AREA.before_moves.append(_hold_up)
