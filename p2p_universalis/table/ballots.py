"""How the ballots of open rounds look from one seat."""

from p2p_universalis import rules
from p2p_universalis.ledger import rounds
from p2p_universalis.ledger.duties import Hand
from p2p_universalis.ledger.rounds import Box
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.values import Sealing, TableRefusal


def with_ballots(game_loop: GameLoop) -> rules.State:
    """The state at the tip, with the ballots that lie outside the tree recorded in it."""
    state = game_loop.state
    open_rounds = rules.open_rounds(state)
    for round in open_rounds:
        box = game_loop.stored.ledger.box(game_loop.tip, round)
        if round.kind is rules.RoundKind.BID:
            for seat in sorted({commit.seat for commit in box.commits.values()}):
                if not isinstance(result := rules.apply(state, seat, rules.Bid(0)), rules.Refusal):
                    state = result.state
        elif round is open_rounds[-1]:
            state = rounds.count(box, state)[0]
    return state


def sealing(game_loop: GameLoop, hand: Hand | None) -> Sealing | None:
    state = game_loop.state
    round = next(filter(rounds.is_sealed, rules.open_rounds(state)), None)
    if round is None:
        return None
    box = game_loop.stored.ledger.box(game_loop.tip, round)
    seats = rounds.taking_part(state, round)
    doubled = tuple(seat for seat in seats if len(box.commits_of(seat)) > 1)
    unsealed = tuple(seat for seat in seats if not box.commits_of(seat))
    withholding = doubled or (() if unsealed else _holding_up(box, state, round))
    bidding = round.kind is rules.RoundKind.BID
    return Sealing(
        kind=round.kind,
        sealed=tuple(seat for seat in seats if seat not in unsealed),
        revealed=tuple(seat for seat in seats if box.reveal_of(seat)),
        awaited=unsealed + withholding,
        withholding=withholding,
        doubled=doubled,
        leads=tuple(rounds.leads(round)),
        out=round.out,
        mine=hand.sealed_value(box) if hand and bidding else None,
    )


def _holding_up(box: Box, state: rules.State, round: rules.Round) -> tuple[int, ...]:
    seats = rounds.taking_part(state, round)
    opened = {seat: box.reveals[id] for seat in seats if (id := box.reveal_of(seat))}
    if disputed := rounds.in_dispute(opened.values()):
        return tuple(sorted(disputed))
    due = [s for s in seats if opened.keys() >= set(rounds.goes_after(state, round, s))]
    # All have revealed and it does not close: the last did so on a line that was lost.
    return tuple(seat for seat in due if seat not in opened) or tuple(rounds.leads(round)[-1:])


def too_late_to_challenge(hand: Hand) -> bool:
    """Once a bid is revealed, the auction must go on (D1)."""
    if hand.state.phase is not rules.Phase.BIDDING:
        return False
    box = hand.ledger.auction(hand.node, hand.state.scene_number + 1)
    return box is not None and bool(box.reveals)


def against_sealed_bid(hand: Hand, action: rules.Action, after: rules.State) -> TableRefusal | None:
    """Guard the next auction when a challenge undoes a scene's end: sealed bids stand."""
    before = hand.state
    if (box := hand.ledger.auction(hand.node, before.scene_number + 1)) is None:
        return None
    if isinstance(action, rules.Challenge) and too_late_to_challenge(hand):
        return TableRefusal.BIDS_REVEALED
    coins = after.players[hand.seat].coins
    coming = after.rules.refresh if after.scene and not after.scene.ended else 0
    spends = coins < before.players[hand.seat].coins
    if spends and coins + coming < (hand.sealed_value(box) or 0):
        return TableRefusal.BID_STANDS
    return None
