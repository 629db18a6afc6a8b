"""How the ballots of open rounds look from one seat."""

from dataclasses import replace

from msgspec import structs

from p2p_universalis import rules
from p2p_universalis.ledger.ledger import Ledger
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.ledger.tree import Node
from p2p_universalis.table.values import Sealing, TableRefusal


def with_ballots(ledger: Ledger, tip: Node, state: rules.State) -> rules.State:
    """The state at the tip, with the ballots that lie outside the tree recorded in it."""
    for round in ledger.open_rounds(tip):
        state = replace(round, state=state).recorded()
    return state


def sealing(ledger: Ledger, tip: Node, *, roll_pending: bool) -> Sealing | None:
    if (sealed := ledger.sealed_round(tip)) is None:
        return None
    round, progress = sealed.round, sealed.progress()
    unsealed = tuple(seat for seat in sealed.taking_part if seat not in progress.sealed)
    held_up = ledger.votes_at(tip) and not ledger.format_at(tip).may_reveal(tip, round)
    confirming = roll_pending or (held_up and not unsealed and not progress.doubled)
    if confirming:
        unsealed, progress = (), progress._replace(withholding=())
    return Sealing(
        kind=round.kind,
        awaited=unsealed + progress.withholding,
        leads=tuple(sealed.leads),
        out=round.out,
        confirming=confirming,
        **progress._asdict(),
    )


def with_own_bid(shared: Sealing, local: LocalSeat) -> Sealing:
    """With what this seat has sealed in the open auction, if anything."""
    sealed = local.ledger.sealed_round(local.node)
    if sealed is None or sealed.round.kind is not rules.RoundKind.BID:
        return shared
    mine = sealed.sealed_value(local.identity, local.seat)
    lapsed = local.lapsed_bid(sealed) if local.bid_to_seal_again(sealed) is None else None
    return structs.replace(shared, mine=mine, lapsed=lapsed)


def too_late_to_challenge(local: LocalSeat) -> bool:
    """Once a bid is revealed, the auction must go on (D1)."""
    if local.state.phase is not rules.Phase.BIDDING:
        return False
    box = local.ledger.auction(local.node, local.state.scene_number + 1)
    return box is not None and bool(box.reveals)


def against_sealed_bid(
    local: LocalSeat, action: rules.Action, after: rules.State
) -> TableRefusal | rules.Refusal | None:
    """Guard the next auction when a challenge undoes a scene's end: sealed bids stand."""
    before = local.state
    if (box := local.ledger.auction(local.node, before.scene_number + 1)) is None:
        return None
    if isinstance(action, rules.Challenge) and too_late_to_challenge(local):
        return TableRefusal.BIDS_REVEALED
    if isinstance(action, rules.Away) and before.rounds and box.commits_of(local.seat):
        return rules.Refusal(rules.Reason.OWES_A_REVEAL, "A4")
    coins = after.players[local.seat].coins
    coming = after.rules.refresh if after.scene and not after.scene.ended else 0
    spends = coins < before.players[local.seat].coins
    if spends and coins + coming < (box.sealed_value(local.identity, local.seat) or 0):
        return TableRefusal.BID_STANDS
    return None
