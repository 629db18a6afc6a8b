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


def narrating(state, seat, rng):
    if state.turn == seat:
        return rules.Colour(f"The rain goes on ({rng.getrandbits(32)}).")
    return rules.Interrupt() if rng.random() < 0.3 else None


def anything(state, seat, rng):
    """A move for whoever is asked, if at all possible."""
    action = narrating(state, seat, rng) or random_action(state, seat, rng)
    if action and not isinstance(rules.apply(state, seat, action), rules.Refusal):
        return action
    return rules.Propose(rules.Excuse((rng.choice(state.order),)))


def all_in(state, seat, rng):
    """Bids every coin, which any fine would leave uncovered."""
    if state.phase is Phase.BIDDING:
        return rules.Bid(rules.funds(state, seat))
    return carrying_on(state, seat, rng)


def carrying_on(state, seat, rng):
    if state.phase is Phase.LOBBY:
        return rules.Start() if seat == state.host else None
    return rules.Return() if state.players[seat].excused else leading_on(state, seat, rng)


def excusing(table, seat, here):
    absent = [other for other in table.awaited if other not in here and other != seat]
    return rules.Propose(rules.Excuse(tuple(absent[:1]))) if absent else None


def getting_past(table, seat, here):
    """What players do when the screen says whom the table is waiting for."""
    state, sealing = table.state, table.shared_sealing
    top = state.rounds[-1] if state.rounds else None
    if top and isinstance(top.motion, rules.Excuse) and top.proposer == seat:
        return rules.Withdraw()
    if state.phase is not Phase.VOTE and sealing and sealing.withholding:
        # Also someone who is here, but whose commit is doubled or was made on another laptop.
        return rules.Propose(rules.Excuse(sealing.withholding[:1]))
    return excusing(table, seat, here)
