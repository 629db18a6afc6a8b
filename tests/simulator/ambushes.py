"""Bad luck that is aimed, since chance alone seldom finds the worst moment."""

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.rules import Phase
from tests.simulator import players
from tests.simulator.post import import_file, write_file


class Ambushes:
    def __init__(self, world):
        self.world, self.rng = world, world.rng

    def cut_off_at_a_reveal(self, _=None):
        """Whoever makes one of the next few reveals, just as it leaves or just before."""
        world, everyone = self.world, len(self.world.machines)
        # The last to reveal already knows the result.
        left = self.rng.choice([everyone, self.rng.randint(1, everyone)])
        read = {m: m.game_loop.stored.seq for m in world.machines if m.table}

        def ambush(machine):
            nonlocal left
            if (since := read.get(machine)) is None or machine.game_loop.stored.seq <= since:
                return
            read[machine] = machine.game_loop.stored.seq
            new = (entries.read(raw).entry for _, raw in machine.program.disk.since(since))
            left -= any(isinstance(e, entries.Reveal) and e.author == machine.key for e in new)
            if not left:
                world.ambush = None
                self._isolate(machine)
                world.count("fault: cut off at a reveal")

        world.ambush = ambush

    def strike_when_settled(self, victim):
        """The moment that the player sees more settled, their links go, and often the power."""
        world, settled = self.world, victim.table and victim.table.settled

        def ambush(machine):
            if machine is victim and machine.table.settled > settled:
                world.ambush = None
                self._isolate(machine)
                world.count("fault: cut off on settling")
                if self.rng.random() < 0.7:
                    machine.crash()
                    machine.start()

        if victim.table:
            world.ambush = ambush

    def cross_moves(self, _):
        """With no links, several move at once. Then files go to and fro in any order."""
        world, rng, network = self.world, self.rng, self.world.network
        was_off, network.off = network.off, True
        network.review()
        world.time.run(0)
        for machine in rng.sample(world.machines, rng.randint(2, len(world.machines))):
            world.play(machine, players.anything)
        files = []
        for _ in range(rng.randint(2, 2 * len(world.machines))):
            sender, reader = rng.sample(world.machines, 2)
            files.append(write_file(sender))
            if rng.random() < 0.2:
                self.strike_when_settled(reader)
            import_file(reader, files[-1] if rng.random() < 0.7 else rng.choice(files))
        network.off = was_off
        network.review()
        world.count("fault: crossed moves")

    def reopen_the_auction(self, objector):
        """Amid the bids, someone who may be out of the auction challenges the scene's end."""
        world, rng = self.world, self.rng
        state = objector.table and objector.table.state
        if not (state and state.phase is Phase.BIDDING and state.scene and objector.view()):
            return
        others = [machine for machine in world.machines if machine is not objector]
        rng.shuffle(others)
        if rng.random() < 0.6:
            self._play(others[0], rules.Propose(rules.Excuse((objector.view().seat,))))
            self._vote(others)
            for machine in others[1:]:
                self._play(machine, players.carrying_on)
            # The last bidder's reveal goes into a file that is slow.
            world.network.partition(others[:1])
        world.time.run(0)
        if world.play(others[0], players.all_in):
            write_file(others[0])
        view = others[0].table and others[0].view()
        seat = view and view.seat
        if view and rng.random() < 0.5:
            self._play(objector, rules.CallFine(seat, "rudeness"))
        self._play(objector, rules.Challenge("I had more to tell"))
        for machine in others:
            self._play(machine, rules.Concede())
        self._vote(world.machines)
        if view and rng.random() < 0.5:
            self._play(objector, rules.Propose(rules.Excuse((seat,))))
            self._vote(others[1:])
        world.count("fault: a challenge amid the bids")

    def _vote(self, machines):
        for machine in machines:
            self._play(machine, rules.Vote(True))

    def _play(self, machine, move):
        if self.world.play(machine, move if callable(move) else lambda *_: move):
            self.world.time.run(3 * self.world.network.delay + 0.11)

    def _isolate(self, machine):
        self.world.network.partition([machine])
        if self.rng.random() < 0.7:
            self.world.network.unplug(machine.program)
