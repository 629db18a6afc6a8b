"""Ordered links, as TLS gives, that are slow, break with frames in flight, and repeat frames."""

from itertools import combinations

REDIAL = 0.2


class Link:
    def __init__(self, one, other):
        self.programs = {one.key: one.program, other.key: other.program}
        self.due = dict.fromkeys(self.programs, 0.0)
        self.up = True


class Socket:
    """What a table sees of the network."""

    def __init__(self, network, machine):
        self.network = network
        self.key = machine.key

    def send(self, peer, frame):
        self.network.send(self.key, peer, frame)

    def drop(self, peer, seconds):
        network, pair = self.network, frozenset((self.key, peer))
        network.paused[pair] = network.world.time.now + seconds
        network.world.time.at(0, lambda: network.cut(pair))
        network.world.time.at(seconds, network.review)

    def review(self):
        self.network.review()


class Network:
    def __init__(self, world):
        self.world = world
        self.links = {}
        self.paused = {}
        self.blocked = set()
        self.delay = self.loss = self.repeats = 0.0

    def socket(self, machine):
        return Socket(self, machine)

    def partition(self, side):
        keys, inside = [m.key for m in self.world.machines], {m.key for m in side}
        pairs = map(frozenset, combinations(keys, 2))
        self.blocked = {pair for pair in pairs if len(pair & inside) == 1}
        self.review()

    def review(self):
        self.world.time.at(0, self._review)

    def unplug(self, machine):
        for pair in [pair for pair in self.links if machine.key in pair]:
            self.cut(pair)

    def cut(self, pair):
        if link := self.links.pop(pair, None):
            link.up = False
            for peer, program in zip(reversed(link.programs), link.programs.values(), strict=True):
                program.call_later(0, lambda p=program, k=peer: p.game_loop.peers.unlinked(k))
            self.world.time.at(REDIAL, self._review)

    def send(self, sender, peer, frame):
        pair, rng, time = frozenset((sender, peer)), self.world.rng, self.world.time
        if (link := self.links.get(pair)) is None:
            return
        if rng.random() < self.loss:
            self.world.count("link lost with frames in flight")
            self.cut(pair)
            return
        for _ in range(1 + (rng.random() < self.repeats)):
            link.due[peer] = max(link.due[peer] + 1e-6, time.now + rng.random() * self.delay)
            program = link.programs[peer]
            program.call_later(
                link.due[peer] - time.now,
                lambda p=program: link.up and p.game_loop.peers.received(sender, frame),
            )

    def _review(self):
        for one, other in combinations(self.world.machines, 2):
            pair = frozenset((one.key, other.key))
            if not self._may_link(one, other, pair):
                self.cut(pair)
            elif pair not in self.links:
                self.links[pair] = link = Link(one, other)
                for near, far in (one, other), (other, one):
                    near.program.call_later(0, self._greeter(link, near.game_loop, far.key))

    def _greeter(self, link, game_loop, peer):
        return lambda: link.up and game_loop.peers.linked(peer)

    def _may_link(self, one, other, pair):
        return (
            one.table
            and other.table
            and pair not in self.blocked
            and self.paused.get(pair, 0) <= self.world.time.now
            and one.lineage.games == other.lineage.games
            and other.key in one.game_loop.roster.admitted
            and one.key in other.game_loop.roster.admitted
        )
