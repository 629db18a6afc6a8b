"""Seats sign anything at all, anywhere in a live game, while honest duties go on around them."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from msgspec import inspect
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.ledger import entries, sealing
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.ledger import Ledger
from p2p_universalis.storage.store import Store
from p2p_universalis.table.stored_ledger import StoredLedger
from tests.ledger.desk import Desk, identities
from tests.simulator.players import random_action, toward_dice

KINDS = {
    format: [
        kind
        for kind in inspect.type_info(entries.kinds(format)).types
        if "at" in (f.name for f in kind.fields)
    ]
    for format in entries.FORMATS
}
NUMBERS = [-(2**63), -2, -1, 3, 4, 12, 1000, 10**6 + 1, 2**32, 2**64 - 1, 2**64]
TEXTS = ["", " ", "rain", "rain", "ёж", "\x1b[2J", "x" * 1001]
CHEATS = 1, 3


def arbitrary(kind, rng, known):
    """A value of any type in the wire format. Numbers and ids often mean something in the game."""
    match kind:
        case inspect.UnionType():
            return arbitrary(rng.choice(kind.types), rng, known)
        case inspect.StructType():
            fields = (f for f in kind.fields if f.required or rng.random() < 0.6)
            return kind.cls(**{f.name: arbitrary(f.type, rng, known) for f in fields})
        case inspect.VarTupleType():
            return tuple(arbitrary(kind.item_type, rng, known) for _ in range(rng.randint(0, 4)))
        case inspect.EnumType():
            return rng.choice(list(kind.cls))
        case inspect.IntType():
            return rng.choice(rng.choice([NUMBERS, known[int], range(3)]))
        case inspect.BytesType(min_length=32):
            return rng.choice(known[bytes])
        case inspect.BytesType():
            return rng.randbytes(kind.min_length or rng.choice([0, 32, 64, 64]))
        case inspect.StrType():
            return rng.choice(TEXTS)
        case inspect.BoolType():
            return rng.random() < 0.5
    assert isinstance(kind, inspect.NoneType)
    return None


def mischief(desk, seat, rng):
    nodes = desk.ledger.tree.ancestors(desk.tip)
    node = next((node for node in nodes if rng.random() < 0.6), desk.tip)
    hand = desk.hand(seat, node)
    boxes = [desk.ledger.box(node, round) for round in rules.open_rounds(hand.state)]
    ids = [id for box in boxes for id in (*box.commits, *box.reveals, *box.ballots)]
    known = {int: [0, *hand.state.components, *hand.state.facts], bytes: [node.id, *ids]}
    kinds = KINDS[hand.heading["universalis"]]
    moves = [kind for kind in kinds if kind.tag == "move"]
    entry = arbitrary(rng.choice(kinds + moves * 4), rng, known)
    entry = replace(entry, **hand.heading)
    if not (boxes and hasattr(entry, "round")):
        return entry
    box = rng.choice(boxes)
    if isinstance(entry, entries.Commit):
        return hand.commit(box, rng.choice([0, 0, 1, 50]))
    if isinstance(entry, entries.Reveal):
        commits = {c.seat: id for id, c in rng.sample(list(box.commits.items()), len(box.commits))}
        return replace(
            entry,
            round=box.key,
            value=rng.choice([0, 0, 1, 50]),
            salt=sealing.salt(hand.identity, box.key),
            commits=() if node.seal and rng.random() < 0.8 else tuple(commits.values()),
            after=tuple(id for id in box.reveals if rng.random() < 0.4),
        )
    if isinstance(entry, entries.Ballot) and rng.random() < 0.5:
        entry = replace(entry, action=rules.Vote(rng.random() < 0.5))
    return replace(entry, round=box.key)


def honest_turn(desk, rng):
    """Somebody plays by the rules, or the table votes to go on without the cheats."""
    state = desk.state
    seat = rng.choice(rules.awaited(state) or state.order)
    action = rng.choice([random_action, toward_dice, toward_dice, toward_dice])(state, seat, rng)
    if isinstance(action, rules.Vote):
        roster = isinstance(state.rounds[-1].motion, rules.Seat | rules.Remove | rules.Reseat)
        action = rules.Vote(not roster and not isinstance(state.rounds[-1].motion, rules.Finish))
    if state.phase in ("bidding", "rolling"):
        sealed = desk.ledger.box(desk.tip, state.rounds[0]).commits_of(seat)
        if sealed or state.phase == "rolling":
            excuse = rules.Propose(rules.Excuse((rng.choice(CHEATS),)))
            action = excuse if rng.random() < 0.2 else None
    if action and isinstance(rules.quote(state, seat, action), rules.Price):
        hand = desk.hand(seat)
        if not isinstance(action := hand.for_the_table(action), rules.Refusal):
            desk.write(seat, hand.entry_for(action))


def play(seed, steps, format):
    rng, tally = random.Random(seed), Counter()
    desk = Desk(identities(5), format=format)
    desk.complication() if seed % 2 else desk.bidding()
    for _ in range(steps):
        for seat in CHEATS * 2:
            signed = entries.sign(mischief(desk, seat, rng), desk.keys[seat])
            try:
                accepted = desk.ledger.receive(entries.read(signed.raw), b"cheat")
            except BadEntry as error:
                tally[error.flaw] += 1
            else:
                desk.log += desk.stored._store(accepted)
                tally[signed.entry.__struct_config__.tag] += len(accepted)
        honest_turn(desk, rng)
        # Any exception here is an honest client that crashes, or signs what it then refuses.
        desk.do_duties([0, 2, 4])
        for seat in CHEATS:
            if rng.random() < 0.5 and (duty := desk.hand(seat).duty()):
                with suppress(BadEntry):  # It may have sealed something that cannot be opened.
                    desk.write(seat, duty)
        if format == 1:
            desk.ack(desk.tip, *(s for s in (0, 2, 4) if rng.random() < 0.5))
    return desk, tally, rng


@pytest.fixture(scope="module", params=list(entries.FORMATS))
def format(request):
    return request.param


@pytest.fixture(scope="module")
def games(format):
    return [play(seed, 90, format) for seed in range(8)]


def test_entries_of_every_kind_were_taken_and_turned_down(games, format):
    tally = sum((tally for _, tally, _ in games), Counter())
    assert all(tally[kind.tag] for kind in KINDS[format] if kind.tag not in ("close", "upgrade")), (
        tally
    )
    flaws = Flaw.MALFORMED, Flaw.AGAINST_RULES, Flaw.NO_SUCH_ROUND, Flaw.FALSE_CLOSE
    assert all(tally[flaw] for flaw in (*flaws, Flaw.EARLY_REVEAL, Flaw.FALSE_REVEAL)), tally


def test_the_order_of_arrival_decides_nothing(games):
    for desk, _, rng in games:
        ledger = Ledger(desk.lineage, Store.memory())
        shuffled = rng.sample([entries.read(desk.founding), *desk.log], len(desk.log) + 1)
        assert sum(len(ledger.admit(signed)) for signed in shuffled) == len(shuffled)
        for raw in sorted(desk.stored.votes.since(0), key=lambda _: rng.random()):
            ledger.finality.receive(votes.read(raw), b"")
        assert (ledger.tip().id, ledger.settled(desk.tip)) == (
            desk.tip.id,
            desk.ledger.settled(desk.tip),
        )
        assert ledger.states.after(ledger.tip()) == desk.state


def test_whatever_was_taken_survives_a_checkpoint(games):
    for desk, _, _ in games:
        desk.stored.story.follow(desk.tip)
        desk.stored.checkpoint(snapshot=True)
        books = StoredLedger(desk.stored.store, desk.founding, desk.lineage)
        assert books.ledger.states.after(books.proposed) == desk.state


def test_any_action_at_all_is_played_or_refused(games):
    actions, rng, played = inspect.type_info(rules.AnyAction), random.Random(0), set()
    for desk, _, _ in games:
        for node in list(desk.ledger.tree.ancestors(desk.tip))[::-1]:
            state = desk.ledger.states.after(node)
            known = {int: [0, *state.components, *state.facts]}
            for _ in range(30):
                action = arbitrary(actions, rng, known)
                if not isinstance(rules.apply(state, state.turn or 0, action), rules.Refusal):
                    played.add(type(action))
    assert len(played) > 20
