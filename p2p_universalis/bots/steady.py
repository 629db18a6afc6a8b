"""A player with no story to tell, who only keeps a game moving."""

from collections.abc import Iterable
from random import Random

from p2p_universalis import rules
from p2p_universalis.rules import Action, Phase, State


def leading_on(state: State, seat: int, rng: Random) -> Action | None:
    """The action that brings the next scene nearer, or None if it is not up to this seat."""
    if seat not in rules.awaited(state):
        return None
    match state.phase:
        case Phase.VOTE:
            return rules.Vote(True)
        case Phase.BIDDING:
            return rules.Bid(rng.randint(0, min(rules.funds(state, seat), 3)))
        case Phase.CHALLENGE if state.challenge and not state.challenge.escalated:
            return rules.Escalate()
        case Phase.ROLLING:
            return roll_real_dice(state, seat, rng)
        case Phase.COMPLICATION:
            return rules.Propose(rules.Resolve())
        case Phase.FRAMING | Phase.SCENE:
            options: list[Action] = [
                rules.EndScene(),
                rules.Pass(),
                rules.SetTime(rules.When.NOW),
                rules.Create(rules.Kind.PROP if state.stage else rules.Kind.PLACE, "lamp"),
                rules.Create(rules.Kind.PLACE, "yard"),
            ]
            if state.scene and state.scene.place is None:
                options.insert(3, options.pop())
            return _first_legal(state, seat, options)
    return rules.Pass()


def roll_real_dice(state: State, seat: int, rng: Random) -> Action | None:
    pools = state.complication.pools if state.complication else ()
    rolls = (
        rules.Roll(tuple(rng.randint(1, 10) for _ in range(pool.size)), pool.seat) for pool in pools
    )
    return _first_legal(state, seat, rolls)


def _first_legal(state: State, seat: int, actions: Iterable[Action]) -> Action | None:
    legal = (a for a in actions if not isinstance(rules.apply(state, seat, a), rules.Refusal))
    return next(legal, None)
