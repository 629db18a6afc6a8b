"""Games for these tests, set up from script lines."""

import json
import re
from functools import cache
from pathlib import Path
from random import Random

from p2p_universalis import rules
from p2p_universalis.commands import parse, state_json, transcript
from p2p_universalis.commands.script import Game
from tests.rules import player

SCENARIOS = sorted((Path(__file__).parent.parent / "scenarios").glob("*.txt"))

FRAMED = """
players: Ann, Ben, Cy
Ann: /tenet No firearms in this world
Ben: /pass
Cy: /pass
Ann: /pass
Ann: /bid 4
Ben: /bid 0
Cy: /bid 0
Ann: /place old mill
Ann: /time now
Ann: /character guard
"""


def game(*lines):
    """The first scene, framed by Ann, and then these lines."""
    script = transcript.read("\n".join([FRAMED, *lines]).encode())
    table = Game(script, "Test", Random(1))
    for _number, line in script.lines:
        assert table.play(line).reason is None, line
    return table


def part_of(wanted, found):
    """`found`, cut down to the keys of `wanted`. An empty dict asks for an empty one."""
    if isinstance(wanted, dict) and wanted and isinstance(found, dict):
        return {key: part_of(value, found.get(key, "absent")) for key, value in wanted.items()}
    return found


@cache
def run(path):
    """Check a scenario's comments. Returns its accepted moves, and the rules of its refusals.

    `#! why (C5; C4)` asks for a refusal by rule C5, which shows C4 at work too. `unknown` stands
    for a line that never reaches the rules.
    """
    lines = path.read_text(encoding="utf-8").splitlines()
    script = transcript.read(path.read_bytes())
    table = Game(script, "Test", Random(1))
    counted = dict(script.lines)
    accepted, refused = [(None, None, table.opening.steps[0])], []
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        where = f"{path.name}:{number}"
        if line.startswith("#="):
            wanted = json.loads(line[2:])
            found = part_of(wanted, state_json(table.state))
            assert found == wanted, f"{where}: {found}"
        elif number in counted:
            before = table.state
            played = table.play(counted[number])
            if following.startswith("#!"):
                rule, shows = re.search(r"\((\w+)(?:; (\w+))?\)$", following).groups()
                assert played.reason, f"{where}: accepted"
                given = played.refusal.rule if played.refusal else "unknown"
                assert given == rule, f"{where}: {played.reason}"
                assert table.state is before
                refused.append((given, shows))
            else:
                assert played.reason is None, f"{where}: {played.reason}"
                action = parse(counted[number].partition(":")[2], before, 0)
                accepted += [(before, action, step) for step in played.steps]
    return accepted, refused


@cache
def random_game(seed, length=300):
    """(state, seat, action, accepted) for each step. A closing has no seat or action."""
    rng = Random(seed)
    state = rules.new_game(rules.Setup("Random"), "Ann")
    names = ["Борис", "Cy vs Dee", "a, b", "Dr: No", "Wolfgang Amadeus the Third", "ann", "#1"]
    for name in rng.sample(names, rng.randint(1, len(names))):
        admitted = rules.apply(state, 0, rules.Admit(name))
        state = admitted.state if isinstance(admitted, rules.Accepted) else state
    steps = []
    while len(steps) < length and state.phase is not rules.Phase.ENDED:
        seat = action = None
        if closing := player.closing(state, rng):
            accepted = rules.close(state, closing)
        else:
            seat = rng.choice(rules.awaited(state) * 4 + state.order)
            action = player.choose(state, seat, rng, player.ROSTER)
            if action is None:
                continue
            accepted = rules.apply(state, seat, action)
        steps.append((state, seat, action, accepted))
        state = accepted.state
    return steps


def random_steps():
    return [step for seed in range(12) for step in random_game(seed)]
