"""Ordered links, as TLS gives, that are slow, break with frames in flight, and repeat frames."""

from functools import partial
from itertools import combinations

REDIAL = 0.2


class Link:
    def __init__(self, one, other):
        self.pair = frozenset((one.address, other.address))
        self.programs = one.program, other.program
        self.due = dict.fromkeys(self.programs, 0.0)
        self.up = True


class Socket:
    """What a table sees of the network: at most one link for each key."""

    def __init__(self, network, program):
        self.network = network
        self.program = program
        self.links = {}

    def send(self, peer, frame):
        if link := self.links.get(peer):
            self.network.send(self.program, link, frame)

    def drop(self, peer, seconds):
        network, time = self.network, self.network.world.time
        if link := self.links.get(peer):
            network.paused[link.pair] = time.now + seconds
            time.at(0, lambda: network.cut(link))
            time.at(seconds, network.review)

    def review(self):
        self.network.review()


class Network:
    def __init__(self, world):
        self.world = world
        self.links = {}
        self.paused = {}
        self.blocked = set()
        self.off = False
        """The table plays by file."""
        self.delay = self.loss = self.repeats = 0.0
        self.frames = 0

    def partition(self, side):
        everyone, inside = [m.address for m in self.world.machines], {m.address for m in side}
        pairs = map(frozenset, combinations(everyone, 2))
        self.blocked = {pair for pair in pairs if len(pair & inside) == 1}
        self.review()

    def review(self):
        self.world.time.at(0, self._review)

    def unplug(self, program):
        for link in list(program.socket.links.values()):
            self.cut(link)

    def cut(self, link):
        if link.up:
            link.up = False
            del self.links[link.pair]
            for near, far in link.programs, link.programs[::-1]:
                del near.socket.links[key := far.machine.key]
                near.call_later(0, lambda p=near, k=key: p.game_loop.peers.unlinked(k))
            self.world.time.at(REDIAL, self._review)

    def send(self, sender, link, frame):
        rng, time = self.world.noise, self.world.time
        self.frames += 1
        self.world.watchdog.sent(sender.machine)
        if rng.random() < self.loss:
            self.world.count("fault: link lost with frames in flight")
            self.cut(link)
            return
        far, key = link.programs[link.programs[0] is sender], sender.machine.key
        for _ in range(1 + (rng.random() < self.repeats)):
            link.due[far] = max(link.due[far] + 1e-6, time.now + rng.random() * self.delay)
            far.call_later(
                link.due[far] - time.now,
                lambda: link.up and far.game_loop.peers.received(key, frame),
            )

    def _review(self):
        for one, other in combinations(self.world.machines, 2):
            pair = frozenset((one.address, other.address))
            link = self.links.get(pair)
            if not link and self._can_meet(one, other, pair):
                self._show_chains(one, other)
            if not (self._can_meet(one, other, pair) and _admit_each_other(one, other)):
                if link:
                    self.cut(link)
            elif not link:
                self._link(one, other)

    def _show_chains(self, one, other):
        """As a handshake does before it admits anyone: each proves the changes of the roster."""
        for near, far in (one, other), (other, one):
            if not (near.table and far.table):
                return
            since, theirs = near.game_loop.chain.sitting, far.game_loop.chain
            if since and theirs.sitting not in (None, since):
                near.run(partial(near.game_loop.take_chain, theirs.show(near.key, since)))
                if near.table and near.game_loop.chain.sitting != since:
                    self.world.count("roster change proved at the door")
                    self.review()

    def _link(self, one, other):
        if other.key in one.program.socket.links or one.key in other.program.socket.links:
            return  # One key is run twice, and the other program came first.
        link = Link(one, other)
        self.links[link.pair] = link
        for near, far in (one, other), (other, one):
            near.program.socket.links[far.key] = link
            near.program.call_later(0, self._greeter(link, near.game_loop, far.key))

    def _greeter(self, link, game_loop, peer):
        return lambda: link.up and game_loop.peers.linked(peer)

    def _can_meet(self, one, other, pair):
        return (
            not self.off
            and one.table
            and other.table
            and one.key != other.key
            and pair not in self.blocked
            and self.paused.get(pair, 0) <= self.world.time.now
            and one.lineage.games == other.lineage.games
        )


def _admit_each_other(one, other):
    return other.key in one.game_loop.roster.linkable and one.key in other.game_loop.roster.linkable
