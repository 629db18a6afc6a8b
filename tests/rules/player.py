"""A seeded random player, for property tests, the simulator and benchmarks."""

from itertools import islice
from math import inf

from msgspec.structs import replace

from p2p_universalis import rules as r
from p2p_universalis.commands import cards
from p2p_universalis.commands.reader import Reader
from p2p_universalis.rules import OfferKind as K

ROLES = ["guard", "Guard", "witch", "мельник", "lantern", "tower", "ёж", "old ship"]
WORDS = ["brave", "tired", "rusty", "боится воды", "the bell rings", "x [b + y", "<script>"]

# Relative to 1. They keep games moving, with rare things still frequent enough to be tested.
WEIGHTS = {
    K.START: 20, K.BID: 30, K.VOTE: 30, K.ROLL: 30, K.PASS: 5, K.STAKE: 6, K.ESCALATE: 4,
    K.CONCEDE: 2, K.RETURN: 3, K.DISCLOSE: 3, K.COLOUR: 3, K.TIME: 6, K.CHARACTER: 2, K.TRAIT: 2,
    K.DRAW: 8, K.DICE: 3, K.RESOLVE: 4, K.SIDE: 2, K.CONFLICT: 2, K.DISALLOW: 6, K.END: 2,
    K.CONTINUE: 2, K.RESUME: 2, K.CHALLENGE: 0.5, K.WITHDRAW: 0.5, K.TENET: 0.5, K.REPEAL: 0.3,
    K.FADE: 0.3, K.OFF_STAGE: 0.3, K.TEMPLATE: 0.3, K.OBSTACLE: 0.5, K.CALL_OFF: 0.1, K.FINE: 0.1,
    K.EXCUSE: 0.15, K.ADJUST_COINS: 0.05, K.ADJUST_CONTROL: 0.05, K.ADJUST_TURN: 0.05,
    K.FORGIVE: 0.1, K.ADMIT: 0, K.DISMISS: 0, K.SEAT: 0, K.REMOVE: 0, K.BRANCH: 0, K.FINISH: 0,
    K.CARD: 0.5, K.LINK: 0.4, K.OWN: 0.8, K.MEMBER: 0.5, K.BAR: 0.3, K.SECRET: 0.5, K.UNVEIL: 0.3,
    K.REWORD: 0.2, K.GIVE: 0.05, K.SPEND: 0.2, K.TITLE: 0.2, K.AIM: 0.3, K.AWAY: 0.03,
}  # fmt: skip
_EVEN = dict.fromkeys(K, 1)
ROSTER = {K.SEAT: 0.3, K.REMOVE: 0.05, K.BRANCH: 0.01, K.FINISH: 0.005}
"""Weights that let the roster change and the game end. Latecomers have no keys."""


def choose(state, seat, rng, weights=None):
    """A legal action for this seat, or None. `weights` overrides `WEIGHTS` by kind of offer."""
    odds = _EVEN | WEIGHTS | (weights or {})
    # A race between the kinds is a weighted draw that need not know which of them are on offer.
    # Sitting still runs in it too, for a player whom nobody awaits.
    patience = inf if seat in r.awaited(state) else rng.expovariate(2)
    race = sorted((rng.expovariate(odd), kind) for kind, odd in odds.items() if odd)
    offer = r.first_offer(state, seat, (kind for time, kind in race if time < patience))
    if offer is None:
        return None
    plain = rng.choice(list(islice(offer.choices(), 8))).action
    filled = _fill(state, plain, offer.most, rng)
    return filled if isinstance(r.quote(state, seat, filled), r.Price) else plain


def _fill(state, action, most, rng):
    amount = rng.randint(1, min(most, 6)) if most else 0
    match action:
        case r.Bid():
            return r.Bid(rng.choice([0, amount, amount]))
        case r.Vote():
            return r.Vote(rng.random() < 0.9)
        case r.Roll():
            return replace(action, faces=tuple(rng.randint(1, 10) for _ in action.faces))
        case r.Stake():
            facts = r.standing_facts(state) if rng.random() < 0.5 else []
            return replace(action, amount=amount, fact=rng.choice(facts).id if facts else None)
        case r.Disclose():
            return replace(action, amount=rng.randint(0, 6))
        case r.BuyDice():
            return replace(action, count=amount)
        case r.Obstacle():
            return replace(action, dice=amount)
        case r.Give() | r.Spend():
            return replace(action, amount=amount)
        case r.Reword():
            return replace(action, new=rng.choice(WORDS))
        case r.Unveil():
            return action
        case r.Sentence():
            kind, role, trait = action.parts[0].purchase.kind, rng.choice(ROLES), rng.choice(WORDS)
            items = cards.read_items(f"{trait} x{rng.randint(1, 3)}")
            return cards.card(Reader(state, 0), r.Create(kind, role), items)
        case r.AddLink() | r.Own() if rng.random() < 0.7:
            other = rng.choice([*state.stage, *islice(state.components, 4)])
            action = replace(action, other=other)
        case r.Create():
            return replace(action, role=rng.choice(ROLES))
        case r.SetRule():
            return house_rule(rng)
        case r.Eliminate():
            return replace(action, facts=tuple(rng.sample(WORDS, rng.randint(0, 2))))
        case r.Branch():
            kept = (s for s in state.order if s in action.keep or rng.random() < 0.7)
            return r.Branch(tuple(kept))
        case r.Propose(r.Seat()):
            return r.Propose(r.Seat(f"Guest {len(state.players)}"))
        case r.Colour() if rng.random() < 0.3:
            role, trait = rng.choice(ROLES), rng.choice(WORDS)
            create = r.Part(r.Create(r.Kind.CHARACTER, role), 0, len(role))
            describe = r.Part(r.AddTrait(r.made_by(0), trait))
            return r.Sentence(f"{role} walks in.", (create, describe))
    return replace(action, text=rng.choice(WORDS)) if hasattr(action, "text") else action


def house_rule(rng):
    key, word = r.RuleKey, r.Option
    return rng.choice(
        [
            r.SetRule(key.REFRESH, rng.choice([0, 5, 10, 10, 20])),
            r.SetRule(key.TAKEOVER, rng.randint(0, 2)),
            r.SetRule(key.INTERRUPT, rng.randint(0, 2)),
            r.SetRule(key.INTERRUPT, option=word.OFF),
            r.SetRule(key.OWN_CHARACTERS, option=rng.choice([word.ON, word.ON, word.OFF])),
            r.SetRule(key.HARMFUL_TRAITS, option=rng.choice([word.IGNORE, word.SUBTRACT])),
            r.SetRule(key.SKIP_FINE, rng.randint(0, 2), rng.choice([None, word.EACH])),
            r.SetRule(key.REPLY_WITHIN, 3600),
            r.SetRule(key.DICE, option=rng.choice([word.SEALED, word.TABLE])),
            r.SetRule(key.WORLD_BUILDING, option=word.ON),
            r.SetRule(key.FLASHBACKS, option=rng.choice([word.ON, word.ON, word.OFF])),
            r.SetRule(key.FACTS, option=word.EACH),
            r.SetRule(key.TEMPLATE_DICE, option=word.ONCE),
        ]
    )


def faces(rng):
    """An endless stream of d10 for `throw`."""
    while True:
        yield rng.randint(1, 10)


def closing(state, rng):
    """What a driver on one machine would close now, sealed dice included, or None."""
    rounds = r.open_rounds(state)
    if rounds and rounds[-1].kind is r.RoundKind.DICE:
        return r.throw(state, faces(rng), None)
    return r.verdict(state)
