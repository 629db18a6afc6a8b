"""The first part of a run: play at random, amid faults."""

from p2p_universalis import rules
from p2p_universalis.rules import Phase
from p2p_universalis.table import admission
from tests.simulator import cheats, players
from tests.simulator.ambushes import Ambushes
from tests.simulator.machine import Machine
from tests.simulator.openings import NAMES, new_identity
from tests.simulator.post import import_file, write_file

_PLAY = [
    *2 * [players.random_action],
    *2 * [players.carrying_on],
    *3 * [players.toward_dice],
    players.narrating,
    players.all_in,
]


class Storm:
    """Each run mixes only some kinds of fault, so that each kind gets far in some runs."""

    def __init__(self, world, *, real, classic):
        self.world, self.rng, self.real = world, world.rng, real
        self.aimed = Ambushes(world)
        self.files, self._gone_back = [], set()
        self.forgetful = set()
        """Those restored or copied, which may need everyone else before they vote again."""
        self.faults = self._choose_faults(classic)
        self._lobby = world.machines[0].folder()

    def _choose_faults(self, classic):
        rng, first = self.rng, self.world.machines[0]
        # Going back to a backup loses entries, and a copy also loses the record of votes. If two
        # seats do both, a vote may be forgotten by all who held it, which nothing can mend.
        going_back = [self.restore] if classic else [self.restore, self.restore, self.old_copy]
        kinds = [
            (0.8, [self.partition, self.partition, self.heal]),
            (0.5, [self.excuse, self.excuse]),
            (0.4, [self.crash, self.crash_at_a_write, self.quit, self.mend, self.mend]),
            (0.2, [self.aimed.cut_off_at_a_reveal, self.excuse]),
            (0.2, [self.aimed.strike_when_settled, self.mend]),
            (0.25, [self.aimed.cross_moves]),
            (0.1, [self.aimed.reopen_the_auction]),
            (0.2, [self.fill_disk, self.mend]),
            (0.4, [self.send_file, self.send_file, self.late_file]),
            (0.3, [self.change_roster, self.change_roster]),
            (0.3, [self.back_up, back := rng.choice(going_back)]),
        ]
        if not classic:
            kinds.append((0.1 * (back != self.old_copy), [self.copy_folder]))
            if first.table.state.phase is Phase.LOBBY:
                kinds.append((0.8 * (back != self.old_copy), [self.start_again] * 2))
        faults = [fault for share, some in kinds if rng.random() < share for fault in some]
        return faults or [self.partition]

    def blow(self, steps):
        world, rng, network = self.world, self.rng, self.world.network
        network.delay = rng.choice([0.001, 0.02, 0.3])
        network.loss = rng.choice([0, 0, 0, 0.01, 0.04])
        network.repeats = rng.choice([0, 0, 0.05])
        failure = rng.choice([0.25, 0.5, 0.75])
        world.time.run(rng.choice([0, 0.01, 1]))
        if rng.random() < 0.5:
            self.aimed.reopen_the_auction(rng.choice(world.machines))
        if rng.random() < 0.35:
            self.aimed.cut_off_at_a_reveal()
        for _ in range(steps):
            if rng.random() < failure:
                rng.choice(self.faults)(rng.choice(world.machines))
            self._play()
            if network.off:
                for _ in range(rng.randint(1, 3)):
                    self.send_file(rng.choice(world.machines))
            world.time.run(rng.choice([0.0005, 0.01, 0.05, 0.4]))

    def _play(self):
        """Often two at once, so that they race. In a round, often all."""
        world, rng = self.world, self.rng
        decide, wanted = rng.choice(_PLAY), rng.choice([1, 2, 2, len(world.machines)])
        for machine in rng.sample(world.machines, len(world.machines)):
            lobby = machine.table and machine.table.state.phase is Phase.LOBBY
            wanted -= wanted and world.play(machine, players.carrying_on if lobby else decide)

    def _count(self, what):
        self.world.count(f"fault: {what}")

    # Links and files

    def partition(self, _):
        machines = self.world.machines
        side = self.rng.sample(machines, self.rng.choice([1, len(machines) // 2]))
        if twin := self.world.twin:
            # Each of the two programs gets its share of the honest players.
            honest = [machine for machine in machines if not machine.cheats]
            side = [twin, *self.rng.sample(honest, len(honest) // 2)]
        self.world.network.partition(side)
        self._count("even partition" if 2 * len(side) == len(machines) else "partition")

    def heal(self, _):
        self.world.network.partition([])

    def send_file(self, machine):
        """One way, to one player. It stays about, and may turn up anywhere later."""
        if file := write_file(machine):
            self.files.append(file)
            import_file(self.rng.choice([m for m in self.world.machines if m is not machine]), file)
            self._count("one-way file")

    def late_file(self, machine):
        if self.files:
            import_file(machine, self.rng.choice(self.files))
            self._count("late file")

    # Programs and disks

    def crash(self, machine):
        machine.crash()
        self._count("power cut")

    def crash_at_a_write(self, machine):
        machine.writes_to_crash = self.rng.randint(1, 4)

    def quit(self, machine):
        machine.quit()

    def fill_disk(self, machine):
        machine.disk_full = True

    def mend(self, _):
        self.world.mend()

    def back_up(self, machine):
        machine.backup = machine.folder()

    def restore(self, machine):
        self._go_back(machine, machine.backup, with_record=True)
        self._count("backup restored")

    def copy_folder(self, machine):
        """The player moves to another laptop, with the folder as it is."""
        machine.quit()
        machine.forget_record()
        self.forgetful.add(machine)
        machine.start()
        self._count("folder copied")

    def old_copy(self, machine):
        """The laptop is lost, and a backup goes onto another. Once in a run."""
        self.faults = [fault for fault in self.faults if fault != self.old_copy]
        self.files.clear()  # A forgotten vote that still travels in a file is a stated risk.
        self._go_back(machine, machine.backup, with_record=False)
        self._count("backup on a new laptop")

    def _go_back(self, machine, folder, *, with_record):
        self._gone_back.add(machine)
        if len(self._gone_back) > 1:
            self.files.clear()  # As for a lost laptop: they could bring back what all forgot.
        machine.restore(folder, with_record=with_record)
        self.forgetful.add(machine)
        machine.start()

    # The roster

    def start_again(self, _):
        """The founder goes back to a backup from the lobby, and starts another game from it."""
        world, founder = self.world, self.world.machines[0]
        self._go_back(founder, self._lobby, with_record=True)
        world.play(founder, _another_lobby)
        if world.play(founder, players.carrying_on):
            self._count("second start")

    def excuse(self, machine):
        table, world = machine.table, self.world
        if world.play(machine, lambda _, seat, __: players.excusing(table, seat, table.online)):
            self._vote_on_it()

    def change_roster(self, machine):
        """A latecomer, a seat on a new laptop, or a removal, each put to the vote."""
        world, rng, table = self.world, self.rng, machine.table
        if table is None or not table.seats or len(world.machines) >= len(NAMES):
            return
        state = table.state
        if state.phase is Phase.LOBBY:
            return
        away = [seat for seat in state.order if seat not in table.online]
        other = rng.choice(away or state.order)
        if rng.random() < 0.4 and len(state.order) > 2 + bool(self._cheating()):
            world.play(machine, lambda *_: rules.Propose(rules.Remove(other)))
        else:
            newcomer = NAMES[len(world.machines)]
            self._let_in(machine, state.players[other].name if away else newcomer)
        self._vote_on_it()

    def _let_in(self, machine, name):
        identity = new_identity(self.rng, self.real)
        peers, lineage = list(machine.game_loop.shown.sitting.seats), machine.table.exchange.lineage
        request = admission.JoinRequest(name, identity.card)
        answer = machine.run(lambda: machine.program.admissions.let_in(request))
        # After a crash the request may be on disk all the same, and the newcomer would ask again.
        if not isinstance(answer, admission.JoinDenied):
            self.world.add([identity], machine.founding, lineage, None, peers, name)

    def _vote_on_it(self):
        self.world.time.run(self.rng.choice([0.001, 0.05, 0.4]))
        for machine in self.world.machines:
            if machine.table and machine.table.state.phase is Phase.VOTE:
                self.world.play(machine, players.carrying_on)

    # Cheats

    def _cheating(self):
        return [machine for machine in self.world.machines if machine.cheats]

    def run_a_key_twice(self, machine):
        world = self.world
        machine.crash()
        machine.cheats, machine.record = True, None
        image, lineage, _ = machine.folder()
        twin = Machine(world, machine.identities, machine.founding, lineage, image)
        twin.name, twin.address, twin.cheats = machine.name, machine.key + b"twin", True
        world.twin = twin
        world.machines.append(twin)
        world.mend()
        self.partition(twin)
        self.world.count("cheat: one key run twice")

    def withhold(self, machine):
        machine.cheats = True
        machine.crash()
        machine.build = self.rng.choice([cheats.WithholdingReveals, cheats.WithholdingVotes])
        machine.start()
        what = "reveals" if machine.build is cheats.WithholdingReveals else "votes"
        self.world.count(f"cheat: withholding {what}")


def _another_lobby(state, seat, rng):
    if len(state.order) > 2 and rng.random() < 0.4:
        return rules.Dismiss(rng.choice([other for other in state.order if other != seat]))
    return rules.Arrange(tuple(rng.sample(state.order, len(state.order))))
