"""One run: a game under way, a storm of faults, a majority going on alone, and a reunion."""

import random
from collections import Counter
from functools import cache

from p2p_universalis import rules
from p2p_universalis.bots.steady import leading_on
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.rules import Phase
from p2p_universalis.rules import events as ev
from p2p_universalis.table import admission, branching
from tests.simulator.machine import Crash, Disk, Machine, Time
from tests.simulator.network import Network
from tests.simulator.players import random_action, toward_dice
from tests.simulator.watchdog import Violation, Watchdog, held_by

OPENINGS = 97
NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus"]
STEPS = 24
PATIENCE = 80  # turns around the table in which a majority must reach the next scene
NOTABLE = ev.BidsRevealed, ev.DiceRolled, ev.Disclosed, ev.Excused, ev.Joined, ev.Left, ev.Reseated
CALM = 30.0  # seconds after which every timer has fired


class World:
    def __init__(self, seed, prelude=()):
        self.rng = random.Random(seed)
        self.counts = Counter()
        self.time = Time()
        self.network = Network(self)
        self.watchdog = Watchdog(self, prelude)
        self.machines = []

    def count(self, what, times=1):
        self.counts[what] += times

    def add(self, identities, founding, lineage, image=None, introduced=()):
        machine = Machine(self, identities, founding, lineage, image, introduced)
        self.machines.append(machine)
        machine.start()
        return machine

    def play(self, machine, decide, seat=None):
        """Let a machine's player act. Returns whether the table took an action."""
        table = machine.table
        if table is None or (view := machine.view(seat)) is None:
            return False
        if table.rewind:
            self.accept_rewind(machine)
            return True
        state, seat, seq = table.state, view.seat, table.exchange.count
        if (action := decide(state, seat, self.rng)) is None:
            return False
        if isinstance(action, rules.Bid):
            self.watchdog.typed_bids[state.scene_number + 1, seat].add(action.amount)
        if machine.run(lambda: view.submit(action)) is not None:
            return False
        self.watchdog.submitted(machine, seat, action, state, seq)
        self.count("action")
        return True

    def accept_rewind(self, machine):
        self.count("deep rewind asked")
        self.watchdog.agreed_to_rewind.add(machine)
        machine.run(machine.table.accept_rewind)

    def storm(self):
        rng, network = self.rng, self.network
        network.delay = rng.choice([0.001, 0.02, 0.3])
        network.loss = rng.choice([0, 0, 0.01, 0.05])
        network.repeats = rng.choice([0, 0.05])
        failure = rng.choice([0.1, 0.25, 0.5])
        for _ in range(STEPS):
            if rng.random() < failure:
                self._fault(rng.choice(self.machines))
            decide = rng.choice([random_action, random_action, toward_dice, toward_dice, _narrate])
            # Often two at once, so that they race.
            wanted = rng.choice([1, 1, 2])
            for machine in rng.sample(self.machines, len(self.machines)):
                wanted -= wanted and self.play(machine, decide)
            self.time.run(rng.choice([0.0005, 0.01, 0.05, 0.4]))

    def _fault(self, machine):
        rng, network = self.rng, self.network
        kinds = [
            "partition",
            "heal",
            "crash",
            "crash at",
            "quit",
            "restart",
            "restart",
            "full disk",
        ]
        match kind := rng.choice([*kinds, "backup", "restore", "excuse", "roster"]):
            case "partition":
                side = rng.sample(self.machines, rng.choice([1, len(self.machines) // 2]))
                network.partition(side)
                kind = "even partition" if 2 * len(side) == len(self.machines) else kind
            case "heal":
                network.partition([])
            case "crash":
                machine.crash()
            case "crash at":
                machine.writes_to_crash = rng.randint(1, 4)
            case "quit":
                machine.quit()
            case "restart":
                self._mend()
            case "full disk":
                machine.disk_full = True
            case "backup":
                machine.back_up()
            case "restore":
                machine.restore()
                machine.start()
            case "excuse":
                self.play(machine, lambda state, seat, _: _excuse(machine.table, seat))
            case "roster":
                self._change_roster(machine)
        if kind not in ("heal", "restart", "crash at", "backup", "excuse", "roster"):
            self.count(kind)

    def _mend(self):
        for machine in self.machines:
            machine.disk_full = False
            machine.start()

    def _change_roster(self, machine):
        """A latecomer, a seat on a new laptop, or a removal, each put to the vote."""
        table = machine.table
        if table is None or not table.seats or len(self.machines) >= len(NAMES):
            return
        state = table.state
        other = self.rng.choice(state.order)
        if self.rng.random() < 0.3 and len(state.order) > 3:
            self.play(machine, lambda *_: rules.Propose(rules.Remove(other)))
            return
        name = self.rng.choice([NAMES[len(self.machines)], state.players[other].name])
        identity = Identity(self.rng.randbytes(32))
        peers = list(machine.game_loop.shown.sitting.seats)
        answer = machine.run(
            lambda: machine.program.admissions.let_in(admission.JoinRequest(name, identity.card))
        )
        # After a crash the request may be on disk all the same, and the newcomer would ask again.
        if not isinstance(answer, admission.JoinDenied):
            self.add([identity], machine.founding, machine.lineage, None, peers)

    def reunite(self):
        """Mend everything, and wait until nothing moves. Returns the machines at the table."""
        network = self.network
        network.delay, network.loss, network.repeats = 0.001, 0, 0
        network.partition([])
        for machine in self.machines:
            machine.writes_to_crash = -1
        self._mend()
        self.time.run(CALM)
        while asking := [machine for machine in self.machines if machine.table.rewind]:
            self.accept_rewind(asking[0])
            self.time.run(CALM)
        latest = max(
            (m.game_loop for m in self.machines),
            key=lambda c: (c.shown.settled, c.stored.seq),
        )
        return [machine for machine in self.machines if machine.key in latest.shown.sitting.seats]

    def go_on(self, present):
        """G6: these machines, cut off from all others, must reach the next scene.

        Returns False if they change the roster first, as they may then be no majority.
        """
        self.network.partition(present)
        self.time.run(1)
        goal = present[0].table.state.scene_number + 1
        roster = present[0].game_loop.shown.sitting.seats
        for _ in range(PATIENCE):
            for machine in present:
                table = machine.table
                if table.state.scene_number >= goal or table.state.phase is Phase.ENDED:
                    return True
                if machine.game_loop.shown.sitting.seats != roster:
                    return False
                if self.play(machine, lambda s, seat, rng, t=table: _get_past(t, s, seat, rng)):
                    self.time.run(0.02)
            self.time.run(0.3)
        raise Violation("G6", f"stuck in the {present[0].table.state.phase} phase")

    def branch_alone(self, machine):
        """G6: without a majority, one player starts a separate game and plays on."""
        table = machine.table
        branch = machine.run(lambda: branching.declare(machine.view(), table.seats[:1]))
        assert branch is not Crash
        lineage = branching.lineage_of(table, branch)
        apart = World(self.rng.random(), held_by(machine.program.disk))
        copy = Disk.holding(None, Machine(apart, machine.identities, None, None))
        branching.copy_into(machine.program.disk, copy, lineage)
        apart.go_on([apart.add(machine.identities, machine.founding, lineage, copy.image())])
        self.count("branch")


def _narrate(state, seat, rng):
    if state.turn == seat:
        return rules.Colour(f"The rain goes on ({rng.getrandbits(32)}).")
    return rules.Interrupt() if rng.random() < 0.2 else None


def _excuse(table, seat):
    absent = [s for s in table.awaited if s not in table.online and s != seat]
    return rules.Propose(rules.Excuse(tuple(absent[:1]))) if absent else None


def _get_past(table, state, seat, rng):
    """What players do when the screen says whom the table is waiting for."""
    if state.players[seat].excused:
        return rules.Return()
    top = state.rounds[-1].motion if state.rounds else None
    if isinstance(top, rules.Excuse):
        return leading_on(state, seat, rng) or _withdraw_or_excuse(table, state, seat)
    if state.phase is not Phase.VOTE and table.shared_sealing and table.shared_sealing.withholding:
        # Also someone who is here, but whose commit is doubled or was made on another laptop.
        return rules.Propose(rules.Excuse(table.shared_sealing.withholding[:1]))
    return leading_on(state, seat, rng) or _excuse(table, seat)


def _withdraw_or_excuse(table, state, seat):
    action = _excuse(table, seat)
    stuck = action and set(table.awaited).isdisjoint(table.online)
    if not stuck:
        return None
    return rules.Withdraw() if state.rounds[-1].proposer == seat else action


@cache
def opening(number):
    """A game played up to some phase on one laptop: every seat starts from a copy of its disk."""
    world = World(f"opening {number}")
    rng = world.rng
    identities = [Identity(rng.randbytes(32)) for _ in range(rng.choice([2, 3, 3, 3, 4, 4, 4, 5]))]
    house = rules.HouseRules(dice=rules.Option.TABLE) if number % 8 == 7 else rules.HouseRules()
    founding = entries.found(identities[0], NAMES[0], rules.Setup("Storm", rules=house))
    machine = world.add(identities, founding.raw, Lineage((founding.id,)))
    for name, identity in zip(NAMES[1:], identities[1:], strict=False):
        machine.view().submit(rules.Admit(name, identity.card))
    machine.view().submit(rules.Start())
    wanted = rng.choice(["tenets", "bidding", "scene", "scene", "complication", "complication"])
    while machine.table.state.phase != wanted:
        state = machine.table.state
        world.play(machine, toward_dice, rules.awaited(state)[0])
    machine.table.exchange.finish()
    lineage = machine.table.exchange.lineage
    held, bids = held_by(machine.program.disk), world.watchdog.typed_bids
    return identities, founding.raw, lineage, machine.program.disk.image(), held, bids


def simulate(seed):
    """Run one seed. Returns how often each thing happened; raises Violation."""
    identities, founding, lineage, image, held, bids = opening(seed % OPENINGS)
    world = World(seed, held)
    world.watchdog.typed_bids.update({round: set(typed) for round, typed in bids.items()})
    for identity in identities:
        world.add([identity], founding, lineage, image)
    world.storm()
    seated = world.reunite()
    if world.rng.random() < 0.1:
        world.branch_alone(world.rng.choice(seated))
    while not world.go_on(world.rng.sample(seated, len(seated) // 2 + 1)):
        seated = world.reunite()
    seated = world.reunite()
    world.watchdog.conclude(seated)
    table = seated[0].table
    for passage in map(table.passage, range(held[-1].entry.depth + 1, table.length)):
        for event in passage.events:
            if isinstance(event, NOTABLE):
                world.count(f"in the final story: {type(event).__name__}")
            if isinstance(event, ev.BidsRevealed) and event.withheld:
                world.count("in the final story: a withheld bid")
    return world.counts
