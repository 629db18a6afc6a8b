"""How the ballots of open rounds look from one seat."""

from dataclasses import replace

from p2p_universalis import rules
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.values import Sealing, TableRefusal


def with_ballots(game_loop: GameLoop) -> rules.State:
    """The state at the tip, with the ballots that lie outside the tree recorded in it."""
    state = game_loop.state
    for round in game_loop.stored.ledger.open_rounds(game_loop.tip):
        state = replace(round, state=state).recorded()
    return state


def sealing(game_loop: GameLoop, hand: LocalSeat | None) -> Sealing | None:
    if (sealed := game_loop.stored.ledger.sealed_round(game_loop.tip)) is None:
        return None
    round, progress = sealed.round, sealed.progress()
    unsealed = tuple(seat for seat in sealed.taking_part if seat not in progress.sealed)
    bidding = round.kind is rules.RoundKind.BID
    return Sealing(
        kind=round.kind,
        awaited=unsealed + progress.withholding,
        leads=tuple(sealed.leads),
        out=round.out,
        mine=sealed.box.sealed_value(hand.identity, hand.seat) if hand and bidding else None,
        **progress._asdict(),
    )


def too_late_to_challenge(hand: LocalSeat) -> bool:
    """Once a bid is revealed, the auction must go on (D1)."""
    if hand.state.phase is not rules.Phase.BIDDING:
        return False
    box = hand.ledger.auction(hand.node, hand.state.scene_number + 1)
    return box is not None and bool(box.reveals)


def against_sealed_bid(
    hand: LocalSeat, action: rules.Action, after: rules.State
) -> TableRefusal | None:
    """Guard the next auction when a challenge undoes a scene's end: sealed bids stand."""
    before = hand.state
    if (box := hand.ledger.auction(hand.node, before.scene_number + 1)) is None:
        return None
    if isinstance(action, rules.Challenge) and too_late_to_challenge(hand):
        return TableRefusal.BIDS_REVEALED
    coins = after.players[hand.seat].coins
    coming = after.rules.refresh if after.scene and not after.scene.ended else 0
    spends = coins < before.players[hand.seat].coins
    if spends and coins + coming < (box.sealed_value(hand.identity, hand.seat) or 0):
        return TableRefusal.BID_STANDS
    return None
