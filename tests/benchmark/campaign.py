"""Long games of five, played through the real table, and saved seats made from them."""

import os
import random
import shutil
from contextlib import closing
from unittest.mock import patch

import msgspec

from p2p_universalis import rules
from p2p_universalis.bots.steady import leading_on
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.rules import Kind, Phase
from p2p_universalis.storage.seats import FORMAT, SavedSeat, SeatInfo
from p2p_universalis.storage.store import Store
from p2p_universalis.storage.vote_record import Remembered
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.reading import StoppedClock
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.table import Table
from tests.replica.inline_worker import InlineWorker
from tests.simulator.players import toward_dice

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli"]
IDENTITIES = [Identity(bytes([seat]) * 32) for seat in range(len(NAMES))]
SETUP = rules.Setup("The long campaign", rules=rules.PRESETS[rules.Preset.PLAYTEST])
FOUNDINGS = {each: entries.found(IDENTITIES[0], NAMES[0], SETUP, each) for each in entries.FORMATS}
SCENE_MOVES = 60
WORDS = [
    "the",
    "rain",
    "gate",
    "lantern",
    "river",
    "stranger",
    "whispers",
    "under",
    "old",
    "iron",
    "bells",
    "while",
    "nobody",
    "watches",
    "a",
    "grey",
    "heron",
    "crosses",
    "toward",
    "burning",
    "orchards",
    "дождь",
    "мельница",
    "следопыт",
    "колесо",
]


def prose(rng, least, most):
    return " ".join(rng.choices(WORDS, k=rng.randint(least, most)))


def campaign(folder, moves, format=entries.NEWEST):
    """The store of a game with at least this many moves, Ann narrating. It is made only once."""
    path = folder / f"game-{format}-{moves}.sqlite"
    if not path.exists():
        draft = path.with_suffix(".draft")
        for leftover in folder.glob(draft.name + "*"):
            leftover.unlink()
        for target, length in (earlier(path), max(moves // 10, moves - 5000)), (path, moves):
            with closing(Store.open(draft)) as store:
                _play(store, length, format)
            shutil.copyfile(draft, target)
        draft.unlink()
    return path


def earlier(path):
    """The same game some evenings before."""
    return path.with_suffix(".earlier")


def format_of(path):
    with closing(Store.open(path, read_only=True)) as store:
        return store.format


def seat(home, number, store=None, format=None, **changes):
    """Save a seat in a new data folder, with a copy of `store` or with nothing yet."""
    shutil.rmtree(home, ignore_errors=True)
    founding = FOUNDINGS[format or format_of(store)]
    info = SeatInfo(
        format=FORMAT,
        title=SETUP.title,
        name=NAMES[number],
        founding=founding.raw,
        lineage=Lineage((founding.id,)),
        introduced=[] if store else [identity.key for identity in IDENTITIES],
    )
    with patch.dict(os.environ, UNIVERSALIS_HOME=str(home)):
        saved = SavedSeat.create(msgspec.structs.replace(info, **changes), [IDENTITIES[number]])
    record = saved.vote_record(IDENTITIES[number])
    # The keys are the same in every run. A seat that lacks moves has forgotten its votes too.
    record.write(Remembered(complete=bool(store) and store.suffix != ".earlier"))
    if store:
        shutil.copyfile(store, saved.store_path)
        with saved.store_path.open("r+b") as copy:
            os.fsync(copy.fileno())  # Or the first durable write would wait for all of it.
    return home


def _play(store, moves, format):
    rng, clock = random.Random(moves), StoppedClock()
    founding = FOUNDINGS[format]
    lineage = Lineage((founding.id,))
    game_loop = GameLoop(
        store, founding.raw, lineage, IDENTITIES, clock, rng.randbytes, lambda: InlineWorker(clock)
    )
    game_loop.start_format = lambda: format
    table = Table(game_loop)
    views = [SeatView(table, identity) for identity in IDENTITIES]
    if table.state.phase is Phase.LOBBY:
        for name, identity in zip(NAMES[1:], IDENTITIES[1:], strict=True):
            views[0].submit(rules.Admit(name, identity.card))
        views[0].submit(rules.Start())
    while table.length <= moves or table.state.phase is not Phase.SCENE or table.state.turn:
        state = table.state
        seat = rules.awaited(state)[0]
        action = rules.Pass() if table.length > moves and state.phase is Phase.SCENE else None
        if views[seat].submit(action or _tell(state, seat, rng)):
            refused = views[seat].submit(leading_on(state, seat, rng))
            assert refused is None, refused
        # Format 1 batches the acks that come close together, so a move gets three on average.
        if rng.random() < 0.75:
            game_loop.acknowledge()
    game_loop.close()


def _tell(state, seat, rng):
    roll = rng.random()
    if state.phase is Phase.TENETS and len(state.tenets) < 8:
        return rules.Tenet(prose(rng, 4, 10))
    if state.phase is Phase.FRAMING and state.scene.when and state.scene.place is not None:
        return rules.Create(Kind.CHARACTER, prose(rng, 1, 3))
    if state.phase is Phase.FRAMING and state.scene.place is None:
        return rules.Create(Kind.PLACE, prose(rng, 2, 3))
    if state.phase is Phase.COMPLICATION:
        return toward_dice(state, seat, rng) if roll < 0.7 else rules.Colour(prose(rng, 8, 30))
    if state.phase is not Phase.SCENE or state.moves - state.scene.opened > SCENE_MOVES:
        return leading_on(state, seat, rng)
    mine = [id for id in state.stage if state.components[id].controller == seat]
    if roll < 0.45:
        return rules.Colour(prose(rng, 8, 30))
    if roll < 0.53:
        return rules.Create(rng.choice([Kind.CHARACTER, Kind.PROP]), prose(rng, 1, 3))
    if roll < 0.73 and mine:
        return rules.AddTrait(rng.choice(mine), prose(rng, 1, 4), harmful=roll < 0.57)
    if roll < 0.83:
        return rules.AddEvent(prose(rng, 5, 14))
    return toward_dice(state, seat, rng) if roll < 0.85 else rules.Pass()
