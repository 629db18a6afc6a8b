"""One run: a game under way, a storm of faults, a majority going on alone, and a reunion."""

from contextlib import nullcontext

from p2p_universalis.ledger.format2 import votes
from p2p_universalis.rules import events as ev
from p2p_universalis.table import branching
from tests.simulator.format1_watchdog import Watchdog, held_by
from tests.simulator.machine import Crash, Disk, Machine
from tests.simulator.openings import NAMES, OPENINGS, opening
from tests.simulator.players import carrying_on
from tests.simulator.post import import_file, write_file
from tests.simulator.shortcuts import shortcuts
from tests.simulator.storm import Storm
from tests.simulator.witness import Witness
from tests.simulator.world import World

REAL_EVERY = 20
"""One seed in so many runs with real signatures and Automerge."""
LONG_EVERY = 23
_NOTABLE = {
    ev.BidsRevealed: "auction",
    ev.OutcomeBegan: "roll",
    ev.Excused: "excuse",
    ev.Disclosed: "withheld bid disclosed",
    ev.Joined: "latecomer seated",
    ev.Left: "player removed",
    ev.Reseated: "seat moved to a new key",
}


def simulate(seed, format=2, *, only=None, build=nullcontext):
    """Run one seed. Returns how often each thing happened; raises Violation.

    Format 1 is held to its own guarantees, unless `only` names a promise of format 2.
    """
    real = seed % REAL_EVERY == 0
    with nullcontext() if real else shortcuts():
        start = opening(seed % OPENINGS, format, real)
        if format == 1 and not only and not start.story:
            # Format 1 promises nothing about a second start, so it is spared the lobby.
            start = opening((seed + 1) % OPENINGS, format, real)
    with build(), nullcontext() if real else shortcuts():
        return Run(seed, format, start, real, only).play()


class Run:
    def __init__(self, seed, format, start, real, only):
        self.start, self.only, self.long = start, only, seed % LONG_EVERY == 0
        self.classic = format == 1 and not only
        self.world = world = self._world(seed, format, start.entries, start.story)
        world.count("run with real signatures and Automerge", real)
        world.watchdog.typed_bids.update({key: set(bids) for key, bids in start.typed_bids.items()})
        if world.rng.random() < 0.15:
            world.network.off = True
            world.count("run by file alone")
        for name, identity in zip(NAMES, start.identities, strict=False):
            world.add([identity], start.founding, start.lineage, start.image, name=name)
        self.storm = Storm(world, real=real, classic=self.classic)

    def _world(self, seed, format, entries, story):
        world = World(seed, format)
        world.watchdog = (
            Watchdog(world, entries) if self.classic else Witness(world, story, self.only)
        )
        return world

    def play(self):
        world, rng, storm = self.world, self.world.rng, self.storm
        if world.format > 1 and len(world.machines) > 2 and rng.random() < 0.3:
            rng.choice([storm.run_a_key_twice, storm.withhold])(rng.choice(world.machines))
        storm.blow(40 if self.long else rng.randint(3, 10))
        world.end_faults()
        if world.machines[0].table.state.phase == "lobby":
            world.play(world.machines[0], carrying_on)
        if world.twin:
            self._put_an_end_to_the_twins()
        # A seat that may have forgotten votes can need any of the others before it votes again.
        able = [m for m in world.machines if not m.cheats and m not in storm.forgetful]
        went_on = not self.classic and self._majority_goes_on(able)
        seated = world.reunite()
        for _ in range(3):
            if went_on or world.watchdog.halted:
                break
            went_on = self._majority_goes_on([m for m in seated if not self._awaits_a_twin(m)])
            seated = world.reunite()
        world.count("majority went on alone", went_on)
        if world.watchdog.halted:
            self._compare_notes()
        elif world.is_majority([m for m in seated if not self._awaits_a_twin(m)]):
            world.watchdog.at_rest(seated)
        world.watchdog.conclude(seated)
        if seated:
            self._count(seated[0])
            if rng.random() < (0.5 if world.watchdog.halted else 0.03):
                self._branch_alone(rng.choice(seated))
        return world.counts

    def _awaits_a_twin(self, machine):
        """A copy votes only once every seat has answered it, and that one is gone."""
        twin, table = self.world.twin, machine.table
        asking = twin and machine in self.storm.forgetful
        return asking and not table.seats_of({twin.key}).isdisjoint(table.unheard)

    def _has_started(self, seated):
        return any(machine.table.state.phase != "lobby" for machine in seated)

    def _put_an_end_to_the_twins(self):
        """A key that goes on signing on two lines can keep a table from settling anything."""
        for machine in self.world.machines:
            if machine.cheats:
                machine.gone = True
                machine.crash()

    def _majority_goes_on(self, candidates):
        """The smallest one, if these machines hold one."""
        world = self.world
        always = [m for m in candidates if all(m.key in seats for seats in world.rosters.values())]
        needed = max(map(len, world.rosters.values()), default=0) // 2 + 1
        if len(always) < needed or not self._has_started(always):
            return False
        present = world.rng.sample(always, needed)
        if not self._has_started(present):
            return False
        return world.go_on(present, whole_scene=self.long or self.classic)

    def _compare_notes(self):
        """After a fork the sides may have unseated each other, and then only a file gets across."""
        honest = [machine for machine in self.world.machines if not machine.cheats]
        for machine in 2 * honest:
            file = write_file(machine)
            for other in honest:
                import_file(other, file._replace(readers={other.key}))

    def _branch_alone(self, machine):
        """Without a majority, or after a fork, one player starts a separate game and plays on."""
        table, disk = machine.table, machine.program.disk
        if not table.seats or table.state.phase == "lobby":
            return
        branch = machine.run(lambda: branching.declare(machine.view(), table.seats[:1]))
        assert branch is not Crash
        lineage = branching.lineage_of(table, branch)
        story = [table.passage(number) for number in range(table.length)]
        apart = self._world(self.world.rng.random(), self.world.format, held_by(disk), story)
        copy = Disk.holding(None, Machine(World(0), machine.identities, None, None))
        copy.machine.world.watchdog.stored = lambda *_: None
        branching.copy_into(disk, copy, lineage)
        alone = apart.add(machine.identities, machine.founding, lineage, copy.image())
        alone.latecomer = machine.latecomer
        assert apart.go_on([alone], whole_scene=True)
        self.world.count("branch")

    def _count(self, machine):
        table, count = machine.table, self.world.count
        for passage in map(
            table.passage, range(self.start.entries[-1].entry.depth + 1, table.length)
        ):
            count("in the story: move")
            for event in passage.events:
                if what := _NOTABLE.get(type(event)):
                    count(f"in the story: {what}")
        count("line that lost a race", len(table.cut_scenes()))
        cast = (votes.read(raw).vote for raw in machine.game_loop.stored.votes.since(0))
        count("epoch after the first", len({(v.sitting, v.epoch) for v in cast if v.epoch}))
