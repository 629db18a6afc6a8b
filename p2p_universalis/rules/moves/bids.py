"""The auction of a scene, and the debts of those who withheld their bids (S1, S2)."""

from collections.abc import Iterator

from p2p_universalis.rules import event as ev
from p2p_universalis.rules.actions import Action, Bid, BidsOpened, Motion, Propose
from p2p_universalis.rules.area import Area, MenuView, just
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.event import Event, Who
from p2p_universalis.rules.limits import MAX_NUMBER
from p2p_universalis.rules.lookup import funds, seats_after
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.rounds import drop_votes, round_at
from p2p_universalis.rules.ruleset import Moment
from p2p_universalis.rules.state import Debt, Phase, Purse, Round, RoundKind
from p2p_universalis.rules.text import check_bytes, check_number
from p2p_universalis.rules.world import Scene

AREA = Area(since=1)


class BidSealed(Event, frozen=True):
    """A ballot was recorded."""

    who: Who


@AREA.move(Bid, "S1")
def _bid(d: Draft, seat: int, bid: Bid) -> Round:
    round = round_at(d, 0, RoundKind.BID, "S1")
    if seat in round.out:
        raise Refused(Reason.SITTING_OUT, "T6")
    if any(bidder == seat for bidder, _ in round.ballots):
        raise Refused(Reason.ALREADY_CAST, "S1")
    check_number(bid.amount, 0)
    d.check_funds(seat, bid.amount, d.state.players[seat].coins, "S1")
    d.emit(BidSealed(d.who(seat)))
    return round


AREA.offer("bid", "S1", Moment.ANY_TIME, 10, just(Bid(0)), most=MenuView.own_coins)


class BidsRevealed(Event, frozen=True):
    """The scene opens."""

    scene: int
    bids: tuple[tuple[Who, int], ...]
    framer: Who
    budget: int
    tie: bool = False
    withheld: tuple[Who, ...] = ()
    void: tuple[Who, ...] = ()  # in `bids`, but could not win


@AREA.closing(BidsOpened, RoundKind.BID)
def _close_bids(d: Draft, round: Round, closing: BidsOpened) -> None:
    drop_votes(d)
    state = d.state
    named = [seat for seat, _ in closing.bids] + [seat for seat, _ in closing.withheld]
    if len(set(named)) != len(named) or not all(0 <= seat < len(state.players) for seat in named):
        raise Refused(Reason.BAD_CLOSING, "S1")
    # Everything below goes in the order that breaks ties.
    queue = seats_after(state, state.scene.framer) if state.scene else state.order
    offered, tokens = dict(closing.bids), dict(closing.withheld)
    bids = {seat: offered[seat] for seat in queue if seat in offered}
    good = {
        seat: amount
        for seat, amount in bids.items()
        if seat not in round.out and 0 <= amount <= min(funds(state, seat), MAX_NUMBER)
    }
    void = tuple(seat for seat in bids if seat not in good)
    withheld = tuple(seat for seat in queue if seat in tokens)
    if good:
        framer = max(good, key=good.__getitem__)
    else:  # somebody has to frame: for choice, one who is not at fault
        present = (seat for seat in queue if not state.players[seat].excused)
        framer = min(present, key=lambda seat: seat in void or seat in withheld)
    budget = good.get(framer, 0)

    def winning_bid(seat: int) -> int:
        return budget + (queue.index(seat) > queue.index(framer))

    for seat in withheld:
        check_bytes(tokens[seat], "S1")
    debts = tuple(Debt(seat, round.scene, tokens[seat], winning_bid(seat)) for seat in withheld)
    if state.scene:
        d.set(earlier_scenes=state.earlier_scenes.insert(state.scene.number, state.scene))
    d.set(
        scene=Scene(round.scene, framer, budget, d.move),
        narrator=framer,
        debts=state.debts + debts,
        rounds=(),
        statements=(),
        ruling=None,
    )
    shown = tuple((d.who(seat), _shown(bids[seat])) for seat in state.order if seat in bids)
    tie = list(good.values()).count(budget) > 1
    faults = d.whom(withheld), d.whom(void)
    d.emit(BidsRevealed(round.scene, shown, d.who(framer), budget, tie, *faults))
    d.transfer(framer, framer, budget, ev.Why.BID, target=Purse.BUDGET)
    for seat in void:
        if bids[seat] >= winning_bid(seat):
            d.transfer(seat, None, bids[seat], ev.Why.BID_PENALTY)


class Disclose(Action, frozen=True, tag="disclose"):
    """Open a withheld bid. The ledger checks it against the debt's token."""

    scene: int
    amount: int
    salt: bytes = b""


class Disclosed(Event, frozen=True):
    who: Who
    scene: int
    amount: int
    would_have_won: bool


@AREA.move(Disclose, "S1", aside=True)
def _disclose(d: Draft, seat: int, action: Disclose) -> None:
    if d.state.era is Phase.ENDED:
        raise d.wrong_phase("S1")
    check_bytes(action.salt, "S1")
    debt = next((x for x in d.state.debts if (x.seat, x.scene) == (seat, action.scene)), None)
    if debt is None:
        raise Refused(Reason.NO_DEBT, "S1", player=d.name(seat))
    d.set(debts=tuple(each for each in d.state.debts if each is not debt))
    would_have_won = action.amount >= debt.winning_bid
    d.emit(Disclosed(d.who(seat), debt.scene, _shown(action.amount), would_have_won))
    if would_have_won:
        d.transfer(seat, None, action.amount, ev.Why.BID_PENALTY)


def _disclosures(view: MenuView) -> Iterator[Action]:
    return (Disclose(debt.scene, 0) for debt in view.state.debts if debt.seat == view.seat)


AREA.offer("disclose", "S1", Moment.ANY_TIME, 40, _disclosures)


class Forgive(Motion, frozen=True, tag="forgive"):
    """Cancel the debts of a player's withheld bids."""

    seat: int


def _check_debtor(d: Draft, motion: Forgive) -> None:
    d.check_seated(motion.seat, "S1")
    if not any(debt.seat == motion.seat for debt in d.state.debts):
        raise Refused(Reason.NO_DEBT, "S1", player=d.name(motion.seat))


class Forgiven(Event, frozen=True):
    who: Who


@AREA.move(Forgive, "S1", check=_check_debtor)
def _forgive(d: Draft, motion: Forgive) -> None:
    d.set(debts=tuple(debt for debt in d.state.debts if debt.seat != motion.seat))
    d.emit(Forgiven(d.who(motion.seat)))


def _pardons(view: MenuView) -> Iterator[Action]:
    return (Propose(Forgive(seat)) for seat in dict.fromkeys(d.seat for d in view.state.debts))


AREA.offer("forgive", "S1", Moment.ANY_TIME, 110, _pardons)


def _shown(amount: int) -> int:
    """A modified client can seal any number at all; events hold only sane ones."""
    return max(0, min(amount, MAX_NUMBER))
