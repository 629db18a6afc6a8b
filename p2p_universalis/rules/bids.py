"""The auction of a scene, and the debts of those who withheld their bids (S1, S2)."""

from p2p_universalis.rules import actions as do
from p2p_universalis.rules import events as ev
from p2p_universalis.rules.draft import Draft
from p2p_universalis.rules.limits import MAX_NUMBER
from p2p_universalis.rules.lookup import funds, seats_after
from p2p_universalis.rules.refusals import Reason, Refused
from p2p_universalis.rules.state import Debt, Phase, Purse, Round
from p2p_universalis.rules.text import check_bytes
from p2p_universalis.rules.world import Scene


def close(d: Draft, round: Round, closing: do.BidsOpened) -> None:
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
    d.emit(ev.BidsRevealed(round.scene, shown, d.who(framer), budget, tie, *faults))
    d.transfer(framer, framer, budget, ev.Why.BID, target=Purse.BUDGET)
    for seat in void:
        if bids[seat] >= winning_bid(seat):
            d.transfer(seat, None, bids[seat], ev.Why.BID_PENALTY)


def disclose(d: Draft, seat: int, action: do.Disclose) -> None:
    if d.state.era is Phase.ENDED:
        raise d.wrong_phase("S1")
    check_bytes(action.salt, "S1")
    debt = next((x for x in d.state.debts if (x.seat, x.scene) == (seat, action.scene)), None)
    if debt is None:
        raise Refused(Reason.NO_DEBT, "S1", player=d.name(seat))
    d.set(debts=tuple(each for each in d.state.debts if each is not debt))
    would_have_won = action.amount >= debt.winning_bid
    d.emit(ev.Disclosed(d.who(seat), debt.scene, _shown(action.amount), would_have_won))
    if would_have_won:
        d.transfer(seat, None, action.amount, ev.Why.BID_PENALTY)


def _shown(amount: int) -> int:
    """A modified client can seal any number at all; events hold only sane ones."""
    return max(0, min(amount, MAX_NUMBER))
