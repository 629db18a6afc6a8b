"""One player's laptop: a disk that fails, and a program that crashes and starts again."""

import heapq
import sqlite3
from itertools import count

from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.storage.failures import StoreFull
from p2p_universalis.storage.store import Store
from p2p_universalis.storage.vote_record import Remembered
from p2p_universalis.table.admission import Admissions
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.table import Table
from tests.replica.inline_worker import InlineWorker
from tests.simulator.network import Socket


class Crash(BaseException):
    """The power went at this very write."""


class Timer:
    def __init__(self, callback, program):
        self.callback = callback
        self.program = program

    def cancel(self):
        self.callback = None


class Time:
    def __init__(self):
        self.now = 0.0
        self._queue = []
        self._order = count()

    def at(self, delay, callback, program=None):
        timer = Timer(callback, program)
        heapq.heappush(self._queue, (self.now + delay, next(self._order), timer))
        return timer

    def run(self, seconds):
        end = self.now + seconds
        while self._queue and self._queue[0][0] <= end:
            self.now, _, timer = heapq.heappop(self._queue)
            if timer.callback and timer.program:
                timer.program.run(timer.callback)
            elif timer.callback:
                timer.callback()
        self.now = end


class Disk(Store):
    """Real SQLite in memory. A power cut may take with it the writes that were not synced."""

    appending = ()

    @classmethod
    def holding(cls, image, machine):
        if image is None:
            disk = cls.memory()
        else:
            db = sqlite3.connect(":memory:", isolation_level=None)
            db.deserialize(image)
            disk = cls(db)
        disk.machine, disk.synced, disk.dead = machine, None, False
        return disk

    def image(self):
        return self._db.serialize()

    def append(self, records):
        self.appending = list(records)
        try:
            super().append(self.appending)
        finally:
            self.appending = ()

    def write(self, work, *, durable=True):
        machine = self.machine
        machine.writes_to_crash -= 1
        crashing = machine.writes_to_crash == 0
        if self.dead or (crashing and machine.world.noise.random() < 0.5):
            self.dead = True
            raise Crash
        if machine.disk_full:
            machine.world.count("fault: write refused by a full disk")
            raise StoreFull("no space left")
        self.synced = None if durable else self.synced or self.image()
        super().write(work, durable=durable)
        for record in self.appending:
            machine.world.watchdog.stored(machine, record.raw)
        if crashing:
            self.dead = True
            raise Crash


class Record:
    """The second record of a seat's votes, which lies outside its folder."""

    def __init__(self, remembered=None):
        self.remembered = remembered

    def read(self):
        return self.remembered

    def write(self, remembered):
        self.remembered = remembered


class Program:
    """One run of the program. It is its own clock, so its timers die with it."""

    def __init__(self, machine):
        self.machine = machine
        self.alive = True
        self.skew = machine.world.noise.uniform(0, 1e8)
        self.disk = Disk.holding(machine.image, machine)
        self.socket = Socket(machine.world.network, self)
        self.table = None

    def boot(self):
        machine = self.machine
        self.game_loop = game_loop = machine.build(
            self.disk,
            machine.founding,
            machine.lineage,
            machine.identities,
            self,
            machine.world.noise.randbytes,
            lambda: InlineWorker(self),
            machine.introduced,
            machine.record,
        )
        game_loop.peers.transport = self.socket
        game_loop.start_format = lambda: machine.world.format
        self.table = Table(game_loop)
        self.views = [SeatView(self.table, identity) for identity in machine.identities]
        self.admissions = Admissions(self.table)
        self.table.watch(self._save_seat_file)

    def _save_seat_file(self):
        machine, game_loop = self.machine, self.game_loop
        machine.lineage = Lineage(machine.lineage.games, game_loop.stored.ledger.anchor)
        if not game_loop.roster.joining:
            machine.introduced = ()

    def time(self):
        return self.machine.world.time.now + self.skew

    def call_later(self, delay, callback):
        return self.machine.world.time.at(delay, callback, self)

    def run(self, work):
        if not self.alive:
            return None
        try:
            result = work()
        except Crash:
            self.machine.world.count("fault: crash at a write")
            self.machine.crash()
            return Crash
        if self.alive:
            self.machine.world.look(self.machine)
        return result


class Machine:
    """With no `name` it is no player's, and keeps no record of its votes."""

    def __init__(self, world, identities, founding, lineage, image=None, introduced=(), name=""):
        self.record = Record(Remembered()) if name else None
        self.world = world
        self.identities, self.name = identities, name
        self.key = self.address = identities[0].key
        self.founding, self.lineage, self.introduced = founding, lineage, introduced
        self.latecomer = bool(introduced)
        self.image = image
        self.backup = image, lineage, introduced
        self.build = GameLoop
        self.cheats = self.gone = self.agreed_to_rewind = False
        self.program = None
        self.disk_full = False
        self.writes_to_crash = -1

    @property
    def table(self):
        return self.program.table if self.program else None

    @property
    def game_loop(self):
        return self.program.game_loop

    def view(self, seat=None):
        """The view of `seat`, or else of the first seat that is played here, if there is one."""
        seated = (view for view in self.program.views if view.seat is not None)
        return next((view for view in seated if seat in (None, view.seat)), None)

    def run(self, work):
        return self.program.run(work) if self.program else Crash

    def start(self):
        if self.program is None and not (self.disk_full or self.gone):
            self.program = Program(self)
            self.program.run(self.program.boot)
            self.world.network.review()

    def quit(self):
        if self.program and self.run(self.game_loop.close) is not Crash:
            self.program.disk.synced = None
            self.crash()

    def crash(self):
        if program := self.program:
            program.alive, self.program = False, None
            lost = program.disk.synced and self.world.noise.random() < 0.5
            self.image = program.disk.synced if lost else program.disk.image()
            program.disk.close()
            self.writes_to_crash = -1
            self.world.network.unplug(program)

    def folder(self):
        """The store, and what the seat file says."""
        image = self.program.disk.image() if self.program else self.image
        return image, self.lineage, self.introduced

    def restore(self, folder, *, with_record=True):
        """Without the record of its votes, it is a copy on another laptop."""
        self.crash()
        self.image, self.lineage, self.introduced = folder
        if not with_record:
            self.forget_record()
        self.world.watchdog.restored(self, with_record=with_record)

    def forget_record(self):
        self.record = self.record and Record()
