"""What the simulated players do: anything at random, or whatever leads to dice."""

from p2p_universalis import rules
from p2p_universalis.bots.steady import leading_on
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
