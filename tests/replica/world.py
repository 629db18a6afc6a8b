"""Replicas with a toy ledger, joined by ordered links on a clock that the test drives."""

import hashlib
import heapq
import itertools
import random
import struct
from collections import Counter

from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.replica import signed_notes
from p2p_universalis.replica.host import Authors, Verdict
from p2p_universalis.replica.replica import Replica
from p2p_universalis.storage.failures import StoreFull
from p2p_universalis.storage.store import Store, StoredEntry
from tests.replica.inline_worker import InlineWorker

NO_PARENT = bytes(32)
GAME = b"g" * 32
_HEAD = struct.Struct(">I32s")


def entry(chapter=0, parent=None, body=b""):
    """A toy entry: its chapter, one parent, a body and a stand-in for a signature."""
    signed = _HEAD.pack(chapter, parent.id if parent else NO_PARENT) + body
    raw = signed + hashlib.sha512(signed).digest()
    return StoredEntry(entry_id(raw), chapter, b"author", raw)


def story(length, per_chapter=30, label=b"", parent=None, size=0):
    records = []
    for index in range(length):
        parent = entry(index // per_chapter, parent, label + b"%d" % index + bytes(size))
        records.append(parent)
    return records


class Timer:
    def __init__(self, callback):
        self.callback = callback

    def cancel(self):
        self.callback = None


class Clock:
    def __init__(self):
        self.now = 0.0
        self._timers = []
        self._order = itertools.count()

    def time(self):
        return self.now

    def call_later(self, delay, callback):
        timer = Timer(callback)
        heapq.heappush(self._timers, (self.now + delay, next(self._order), timer))
        return timer

    def run(self, seconds=None):
        """Run for `seconds`, or else until nothing is left to do, which must happen."""
        end = self.now + (3600 if seconds is None else seconds)
        while self._timers and self._timers[0][0] <= end:
            self.now, _, timer = heapq.heappop(self._timers)
            if timer.callback:
                timer.callback()
        if seconds is None:
            assert not self._timers, "the replicas never fall silent"
        else:
            self.now = end


class FillableStore(Store):
    full = False

    def write(self, work, *, durable=True):
        if self.full:
            raise StoreFull("disk full")
        super().write(work, durable=durable)


class Player:
    """A host that accepts an entry once it holds the parent."""

    def __init__(self, world, name, store=None, worker=None):
        self.world, self.name = world, name
        self.store = store or FillableStore.memory()
        self.flaws, self.damage, self.progress, self.slices = [], [], [], []
        self.spectators = set()
        self.identity, self.seated = Identity(name.encode()), None
        self.remembers = True
        self.notebook_changes = 0
        self.start(worker)

    def start(self, worker=None):
        clock = self.world.clock
        self.waiting = {}
        self.worker = worker or InlineWorker(clock)
        self.replica = Replica(self.store, self, clock, self.world.random.randbytes, self.worker)
        self.notebook = self.replica.notebook

    def restart(self):
        for other in self.world.players:
            self.world.unlink(self, other)
        self.replica.close()
        self.start()

    def play(self, *records):
        self.store.append(records)
        self.replica.add(records)

    def held(self):
        return {raw for _, raw in self.store.since(0)}

    def judge(self, peer, chapter, raws):
        self.slices.append(len(raws))
        verdicts, new = [], {}
        for raw in raws:
            if hashlib.sha512(raw[:-64]).digest() != raw[-64:] or raw[:4] != chapter.to_bytes(4):
                verdicts.append(Verdict.BAD)
                continue
            record, parent = StoredEntry(entry_id(raw), chapter, b"author", raw), raw[4:36]
            if parent == NO_PARENT or parent in new or self.store.has(parent):
                verdicts.append(Verdict.ACCEPTED)
                ready = [record]
                while ready:
                    record = ready.pop()
                    if not self.store.has(record.id):
                        new[record.id] = record
                    ready += self.waiting.pop(record.id, [])
            else:
                verdicts.append(Verdict.WAITING)
                if self.remembers:
                    self.waiting.setdefault(parent, []).append(record)
        self.play(*new.values())
        return verdicts

    def send(self, peer, frame):
        self.world.carry(self, peer, frame)

    def misbehaved(self, peer, flaw):
        self.flaws.append((peer.name, flaw))
        self.world.unlink(self, peer)

    def may_write(self, peer):
        return peer not in self.spectators

    def authors(self):
        if self.seated is None:
            return None
        keys = [player.identity.key for player in self.seated]
        own = self.identity.key if self in self.seated else b""
        return Authors(GAME, frozenset(keys), own, keys[0])

    def sign_note(self, change, key):
        assert key == self.identity.key
        return signed_notes.sign(change, GAME, self.identity)

    def sees_seated(self, *players):
        """From now on the notebook is signed. The first of `players` started the game."""
        self.seated = players
        self.notebook.review()

    def notebook_changed(self):
        self.notebook_changes += 1

    def progressed(self):
        self.progress.append(self.replica.progress)

    def store_damaged(self):
        self.damage.append(self.world.clock.now)


class Stranger:
    """A peer that runs no replica. It says what the test tells it to."""

    def __init__(self, world, name="cheat", respond=None):
        self.world, self.name, self.replica = world, name, self
        self.respond = respond
        self.heard = []

    def say(self, peer, frame):
        self.world.carry(self, peer, frame, honest=False)

    def received(self, peer, frame):
        self.heard.append(frame)
        if self.respond:
            self.respond(peer, frame)

    def linked(self, peer):
        pass

    def unlinked(self, peer):
        pass


class World:
    def __init__(self, seed=0, clock=None, delay=0.001):
        self.clock = clock or Clock()
        self.random = random.Random(seed)
        self.delay = delay
        self.players = []
        self.links = {}
        self.frames = Counter()  # by kind
        self.bytes = 0

    def player(self, name, **parts):
        self.players.append(Player(self, name, **parts))
        return self.players[-1]

    def link(self, a, b):
        self.unlink(a, b)
        self.links[a, b], self.links[b, a] = [], []
        a.replica.linked(b)
        b.replica.linked(a)

    def mesh(self, *players):
        for a, b in itertools.combinations(players, 2):
            self.link(a, b)

    def unlink(self, a, b):
        if self.links.pop((a, b), None) is not None:
            del self.links[b, a]
            a.replica.unlinked(b)
            b.replica.unlinked(a)

    def carry(self, sender, receiver, frame, honest=True):
        assert not honest or len(frame) <= 4 * 2**20
        queue = self.links.get((sender, receiver))
        if queue is None:
            return
        self.frames[frame[:1]] += 1
        self.bytes += len(frame)
        queue.append(frame)

        def deliver():
            if self.links.get((sender, receiver)) is queue:
                receiver.replica.received(sender, queue.pop(0))

        self.clock.call_later(self.delay * self.random.uniform(0.5, 1.5), deliver)

    def settle(self):
        self.clock.run()

    def assert_agreed(self, records=None):
        first = self.players[0]
        for player in self.players:
            assert player.held() == (first.held() if records is None else {r.raw for r in records})
            assert player.notebook.text == first.notebook.text
            assert player.replica.idle
            honest = {other.name for other in self.players}
            assert not [flaw for flaw in player.flaws if flaw[0] in honest]
