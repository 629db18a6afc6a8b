"""Real players on a LAN of namespaces, and a stopwatch: what every condition is played with."""

import json
import random
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.lan import Lan
from tests.players import PROGRAM, Players, agree

NAMES = ["Ann", "Ben", "Cyd", "Dov", "Eve", "Fay", "Gus", "Hal", "Ida", "Jon", "Kim", "Lev"]
ENVIRONMENT = {
    "UNIVERSALIS_INTERFACES": None,
    "PYTHONPATH": str(Path(__file__).parents[2]),
}

# What is measured, and its target in seconds.
LISTED = "listed", 1
JOINED = "joined", 1
COLD = "joined from a cold start", None
CAUGHT_UP = "caught up", 3
BID = "last bid until all see the result", None


def play(condition, turn):
    """Play through a condition, and return its times.

    It holds the lock `turn` except while it waits out a time-out, so that conditions can overlap
    without competing for the processor.
    """
    with turn, tempfile.TemporaryDirectory() as folder, Lan() as lan, Players(folder) as players:
        room = Room(lan, players, turn)
        condition(room)
        complaints = [player.errors for player in players.all if player.process]
        assert not any(complaints), complaints
        return room.times


class Room:
    def __init__(self, lan, players, turn):
        self.lan, self.folder, self.times = lan, players.folder, {}
        self._players, self._turn = players, turn

    @contextmanager
    def timing(self, measure):
        began = time.monotonic()
        yield
        self.note(measure, time.monotonic() - began)

    def note(self, measure, seconds):
        self.times.setdefault(measure, []).append(seconds)

    @contextmanager
    def idle(self):
        self._turn.release()
        try:
            yield
        finally:
            self._turn.acquire()

    def laptops(self, count, **addresses):
        return [self.laptop(**addresses) for _ in range(count)]

    def laptop(self, name=None, **addresses):
        """A player who has not started the program yet. `machine` is their host on the LAN."""
        machine = self.lan.host(**addresses)
        name = name or NAMES[len(self._players.all)]
        player = self._players.new(name, prefix=machine.command([]), env=ENVIRONMENT)
        player.machine = machine
        return player

    def join(self, guest, host, address=None, timed=JOINED):
        """Open the lobby, see the table unless there is an address to type, and type the code."""
        code = host.code
        open_lobby(guest)
        if address is None:
            table = host.seated().seat["table"]
            self.note(LISTED, listing(guest, lambda tables: table in tables)["seconds"])
        else:
            guest.event("lobby")
        with self.timing(timed):
            type_code(guest, code, address)
            guest.seated()

    def join_cold(self, guest, host, address=None):
        code = host.code
        with self.timing(COLD):
            guest.join(code, address).seated()

    def gather(self, host, *guests):
        host.host()
        for guest in guests:
            self.join(guest, host)

    def outage(self, *sides):
        """Wait until each side has lost the rest, and a while more: the end falls at any moment."""
        with self.idle():
            for side in sides:
                for player in side:
                    player.until(online=[each.name for each in side])
            time.sleep(random.uniform(0, 2))


def start(player, program, *arguments):
    """Start one of `programs`."""
    player.program = (sys.executable, "-m", "tests.lanparty.programs")
    player.start(program, *arguments)
    player.program = PROGRAM
    return player


def open_lobby(player):
    return start(player, "lobby", player.name)


def listing(player, condition):
    """Wait until the lobby's tables, by short id, meet `condition`. Later calls look further on."""
    first = getattr(player, "looked", 0)

    def found():
        for number, event in enumerate(player.events[first:], first):
            tables = {table["table"]: table for table in event.get("tables", ())}
            if event["event"] == "lobby" and condition(tables):
                player.looked = number
                return event | {"tables": tables}
        return None

    return player.wait(found, "a listing")


def type_code(player, code, address=None):
    player.process.stdin.write(f"{code} {address or ''}".strip().encode() + b"\n")
    player.process.stdin.flush()


def doctor(player):
    """What `universalis doctor` says on this laptop, by kind of finding."""
    done = player.run("doctor", "--json")
    findings = [json.loads(line) for line in done.stdout.splitlines()]
    assert not done.stderr, done.stderr
    assert done.returncode == any(found["level"] == "problem" for found in findings)
    return {found["kind"]: found["text"] for found in findings}


def begin(*players):
    """From the lobby to the first bid. The host comes first."""
    agree(*players, online=[player.name for player in players])
    players[0].play("/start", "/tenet Steam and sorcery")
    while (state := agree(*players))["phase"] == "tenets":
        next(player for player in players if player.name == state["turn"]).play("/pass")
    assert state["phase"] == "bidding"


def bid(*players):
    """Ann bids 5 and the others 1."""
    for player in players:
        player.play("/bid 5" if player.name == "Ann" else "/bid 1")


def framing(*players):
    return agree(*players, phase="framing", turn="Ann", budget=5)


def scene(*players):
    """Ann, who has won the bid, frames a scene to which everybody adds an event."""
    ann, *others = players
    ann.play("/place mill", "/time now", "/character ranger", "/pass")
    for player in others:
        player.until(turn=player.name)
        player.play(f"/event {player.name} hears the wheel turn", "/pass")
    ann.until(turn="Ann")
    ann.play("/end")
    assert "ranger" in agree(*players, phase="bidding")["components"]


def evening(*players):
    begin(*players)
    bid(*players)
    framing(*players)
    scene(*players)
