"""The machines of one run, their network and clock, and how players get a game to go on."""

import random
from collections import Counter

from p2p_universalis import rules
from p2p_universalis.rules import Phase
from tests.simulator.machine import Machine, Time
from tests.simulator.network import Network
from tests.simulator.players import carrying_on, getting_past
from tests.simulator.post import import_file, write_file
from tests.simulator.witness import GOES_ON, Witness

PATIENCE = 80  # turns around the table in which a majority must get on
CALM = 60.0  # seconds after which every timer has fired
PASSES = 20  # times that a file may go round the table before it brings no more news
_ROUNDS = Phase.LOBBY, Phase.BIDDING, Phase.ROLLING, Phase.VOTE


class World:
    """`watchdog` is told of all that happens, and raises Violation."""

    def __init__(self, seed, format=1):
        self.rng = random.Random(seed)
        self.noise = random.Random(f"noise {seed}")
        """For links and disks, so that one frame more does not change what the players choose."""
        self.format = format
        self.counts = Counter()
        self.time = Time()
        self.network = Network(self)
        self.watchdog = Witness(self)
        self.machines = []
        self.twin = None
        """The second machine of a key that is run twice."""
        self.ambush = None
        """Called after every event at a machine, to strike at the worst moment."""
        self.starts = 0
        self.rosters = {}
        """The keys of each roster that anyone has been shown since the last reunion."""

    def count(self, what, times=1):
        self.counts[what] += times

    def add(self, *arguments, **options):
        machine = Machine(self, *arguments, **options)
        self.machines.append(machine)
        machine.start()
        return machine

    def look(self, machine):
        if not (sitting := machine.game_loop.shown.sitting).is_lobby:
            self.rosters[sitting.root] = sitting.seats
        self.watchdog.look(machine)
        if self.ambush:
            self.ambush(machine)

    def play(self, machine, decide, seat=None):
        """Let a machine's player act. Returns whether the table took an action."""
        table = machine.table
        if table is None or (view := machine.view(seat)) is None:
            return False
        if table.rewind:
            self.accept_rewind(machine)
            return True
        state, seat, seq = table.state, view.seat, machine.game_loop.stored.seq
        if (action := decide(state, seat, self.rng)) is None:
            return False
        if isinstance(action, rules.Bid):
            self.watchdog.typed_bids[state.scene_number + 1, seat].add(action.amount)
        self.starts += isinstance(action, rules.Start)
        if machine.run(lambda: view.submit(action)) is not None:
            return False
        self.watchdog.submitted(machine, seat, action, state, seq)
        self.count("action")
        return True

    def accept_rewind(self, machine):
        self.count("deep rewind asked")
        machine.agreed_to_rewind = True
        machine.run(machine.table.accept_rewind)

    def mend(self):
        for machine in self.machines:
            machine.disk_full = False
            machine.start()

    def end_faults(self):
        network = self.network
        network.delay, network.loss, network.repeats = 0.001, 0, 0
        self.ambush = None
        for machine in self.machines:
            machine.writes_to_crash = -1
        self.mend()

    def wait(self, present):
        """Until nothing more happens among these machines, which must then stay silent."""
        for _ in range(PASSES):
            before = [machine.table.exchange.news for machine in present]
            if self.network.off:
                self._pass_a_file(present)
            self.time.run(CALM)
            if asking := [machine for machine in present if machine.table.rewind]:
                self.accept_rewind(asking[0])
            elif not self.network.off or before == [m.table.exchange.news for m in present]:
                frames = self.network.frames
                self.time.run(CALM)
                if frames == self.network.frames:
                    return
        self.watchdog.demand(False, GOES_ON, "the programs never fall silent")

    def _pass_a_file(self, present):
        for machine in present:
            file = write_file(machine)
            for other in present:
                if other is not machine:
                    import_file(other, file)

    def reunite(self):
        """Mend everything, and wait. Returns the honest machines that have a seat."""
        self.end_faults()
        self.network.partition([])
        running = [machine for machine in self.machines if machine.table]
        self.wait(running)
        honest = [machine for machine in running if not machine.cheats]
        latest = max(honest, key=lambda m: (m.table.settled, m.game_loop.stored.seq))
        sitting = latest.game_loop.shown.sitting
        self.rosters = {sitting.root: sitting.seats}
        return [machine for machine in honest if machine.key in sitting.seats]

    def is_majority(self, machines):
        """Whichever of the rosters shown comes to stand, and with the founder's vote in hand."""
        if self.format > 1 and all(map(_awaits_the_founder, machines)):
            # The others vote under a start only once the founder has: a stated limit.
            self.count("majority waits for the founder's first vote", bool(machines))
            return False
        keys = {machine.key for machine in machines}
        return all(
            keys <= seats.keys() and 2 * len(keys) > len(seats) for seats in self.rosters.values()
        )

    def go_on(self, present, *, whole_scene):
        """These machines, cut off from all but the cheats, must finish any round and play on.

        Returns False if they stop being a majority first, or find a fork.
        """
        company = present + [m for m in self.machines if m.cheats and m.table]
        self.network.partition(company)
        self.wait(present)
        first, rested = present[0].table, True
        scene, length = first.state.scene_number, first.length
        for _ in range(PATIENCE):
            if not self.is_majority(present) or self.watchdog.halted:
                return False
            state = first.state
            further = state.scene_number > scene if whole_scene else first.length > length
            done = state.phase is Phase.ENDED or (further and state.phase not in _ROUNDS)
            if rested and state.phase is not Phase.LOBBY:
                self.watchdog.at_rest(present)
            if rested and done:
                return True
            if not done and self._take_turns(present):
                rested = False
                continue
            if rested:
                self._get_past_the_absent(present)
            self.wait(present)
            rested = True
        self.watchdog.demand(False, GOES_ON, f"stuck in the {first.state.phase} phase")
        return True

    def _take_turns(self, present):
        played = False
        for machine in present:
            if self.play(machine, carrying_on):
                played = True
                if self.network.off:
                    self._pass_a_file([machine, *(m for m in present if m is not machine)])
                self.time.run(0.02)
        return played

    def _get_past_the_absent(self, present):
        here = {machine.view().seat: machine for machine in present}
        for machine in present:
            table = machine.table
            if (sealing := table.shared_sealing) and table.state.phase is not Phase.VOTE:
                for seat in here.keys() & sealing.withholding:
                    self.watchdog.held_up_by(here[seat])
            if self.play(machine, lambda _, seat, __, t=table: getting_past(t, seat, here)):
                return


def _awaits_the_founder(machine):
    return not machine.table.is_branch and not machine.game_loop.stored.votes.count
