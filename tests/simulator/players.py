"""What the simulated players do: anything at random, or whatever leads on."""

from p2p_universalis import rules
from p2p_universalis.rules import Phase
from tests.rules.player import choose


def random_action(state, seat, rng):
    action = choose(state, seat, rng)
    motion = action.motion if isinstance(action, rules.Propose) else action
    # Seats come and go as machines do, which the world arranges.
    if isinstance(motion, rules.Seat | rules.Reseat | rules.Remove | rules.Branch | rules.Disclose):
        return None
    return None if isinstance(motion, rules.Finish) else action


def toward_dice(state, seat, rng):
    """A narrator who is keen on complications, since random play seldom gets to a roll."""
    if state.turn != seat or state.phase not in (Phase.SCENE, Phase.COMPLICATION):
        return leading_on(state, seat, rng)
    if state.phase is Phase.COMPLICATION:
        pool = state.complication.pool(seat)
        if pool is None:
            return rules.JoinSide(rng.choice(list(rules.Side)))
        return rules.Propose(rules.Resolve()) if pool.size else rules.BuyDice(2)
    theirs = [id for id in state.stage if state.components[id].controller not in (seat, None)]
    return rules.Obstacle((theirs[-1],), 2) if theirs else rules.Pass()


def leading_on(state, seat, rng):
    """The action that brings the next scene nearer, or None if it is not up to this seat."""
    if seat not in rules.awaited(state):
        return None
    match state.phase:
        case Phase.VOTE:
            return rules.Vote(True)
        case Phase.BIDDING:
            return rules.Bid(rng.randint(0, min(rules.funds(state, seat), 3)))
        case Phase.CHALLENGE if not state.challenge.escalated:
            return rules.Escalate()
        case Phase.ROLLING:
            return _real_dice(state, seat, rng)
        case Phase.COMPLICATION:
            return rules.Propose(rules.Resolve())
        case Phase.FRAMING | Phase.SCENE:
            options = [
                rules.EndScene(),
                rules.Pass(),
                rules.SetTime(rules.When.NOW),
                rules.Create(rules.Kind.PROP if state.stage else rules.Kind.PLACE, "lamp"),
                rules.Create(rules.Kind.PLACE, "yard"),
            ]
            if state.scene.place is None:
                options.insert(3, options.pop())
            return _first_legal(state, seat, options)
    return rules.Pass()


def _real_dice(state, seat, rng):
    rolls = (
        rules.Roll(tuple(rng.randint(1, 10) for _ in range(pool.size)), pool.seat)
        for pool in state.complication.pools
    )
    return _first_legal(state, seat, rolls)


def _first_legal(state, seat, actions):
    legal = (a for a in actions if not isinstance(rules.apply(state, seat, a), rules.Refusal))
    return next(legal, None)
