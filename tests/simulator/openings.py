"""The games that runs start from: each played on one laptop, up to where something is at stake."""

from functools import cache
from typing import NamedTuple

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.rules import Phase
from tests.simulator.format1_watchdog import held_by
from tests.simulator.players import carrying_on, toward_dice
from tests.simulator.shortcuts import HashingIdentity
from tests.simulator.world import World

OPENINGS = 61
NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus"]
_SEATS = [3, 4, 3, 2, 3, 4, 3, 5, 3, 2, 4]
_STOPS = ["ended", "roll", "scene", "lobby", "bidding", "roll", "tenets", "roll", "ended"]


class Opening(NamedTuple):
    identities: list
    founding: bytes
    lineage: Lineage
    image: bytes
    entries: list
    story: list
    """Empty while in the lobby, where nothing is settled."""
    typed_bids: dict


def new_identity(rng, real):
    return (Identity if real else HashingIdentity)(rng.randbytes(32))


def stop_of(seed):
    """Where the game stands when this seed's run begins. "ended" is between two scenes."""
    return _STOPS[seed % OPENINGS % len(_STOPS)]


@cache
def opening(number, format, real):
    """Every seat starts from a copy of the one disk."""
    world = World(f"opening {number}", format)
    identities = [new_identity(world.rng, real) for _ in range(_SEATS[number % len(_SEATS)])]
    house = rules.HouseRules(dice=rules.Option.TABLE) if number % 16 == 7 else rules.HouseRules()
    # Most lobbies are of format 1, which the start then leaves.
    setup, founded_in = rules.Setup("Storm", rules=house), format if number % 4 == 0 else 1
    founding = entries.found(identities[0], NAMES[0], setup, founded_in)
    machine = world.add(identities, founding.raw, Lineage((founding.id,)))
    machine.cheats = True  # Nothing is checked yet.
    table, stop = machine.table, stop_of(number)
    for name, identity in zip(NAMES[1:], identities[1:], strict=False):
        machine.view().submit(rules.Admit(name, identity.card))
    if stop != "lobby":
        machine.view().submit(rules.Start())
    while not _has_reached(table.state, stop):
        assert table.length < 200, f"opening {number} never comes to its {stop}"
        decide = carrying_on if stop == "ended" else toward_dice
        assert world.play(machine, decide, rules.awaited(table.state)[0])
    table.exchange.finish()
    story = [table.passage(n) for n in range(table.length) if stop != "lobby"]
    lineage, held = table.exchange.lineage, held_by(machine.program.disk)
    machine.quit()
    bids = world.watchdog.typed_bids
    return Opening(identities, founding.raw, lineage, machine.image, held, story, bids)


def _has_reached(state, stop):
    if stop == "ended":
        return bool(state.scene and state.scene.ended)
    if stop != "roll":
        return state.phase == stop
    pool = state.phase is Phase.COMPLICATION and state.complication.pool(state.turn)
    return bool(pool and pool.size)
