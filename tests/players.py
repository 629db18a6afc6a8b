"""Real headless players, each a process of its own, for tests and benchmarks.

with Players(folder) as players:
    ann, ben, cyd = players.table("Ann", "Ben", "Cyd")
    ann.play("/start")
    agree(ann, ben, cyd, phase="tenets")
    ben.kill()
    ben.resume()
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from tests import loopback

PROGRAM = (sys.executable, "-m", "p2p_universalis")
PATIENCE = 60.0


class Player:
    """One seat. `prefix` goes before the command; a value of None in `env` unsets it."""

    def __init__(self, name, home, prefix=(), env=None, flags=()):
        self.name, self.home = name, Path(home)
        self.prefix, self.flags = tuple(prefix), tuple(flags)
        wanted = {
            **os.environ,
            "UNIVERSALIS_HOME": str(home),
            "UNIVERSALIS_INTERFACES": loopback.ADDRESS,
            "UNIVERSALIS_LANGUAGE": "en",
            "PYTHONDONTWRITEBYTECODE": None,  # An installed program is not compiled at every start.
            **(env or {}),
        }
        self.env = {key: value for key, value in wanted.items() if value is not None}
        self.program = PROGRAM
        self.process = None
        self._changed = threading.Condition()

    # Starting. These return at once; `code`, `seated` and `until` wait.

    def start(self, *arguments):
        self.events, self.state, self.seat = [], {}, {}
        self._answers, self._sent, self._ended = {}, 0, False
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        self.process = subprocess.Popen(
            [*self.prefix, *self.program, *map(str, arguments), "--json", *self.flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=self.env,
        )
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        return self

    def host(self, *more, title="A Test Table"):
        return self.start("host", "--name", self.name, "--title", title, *more)

    def join(self, code, address=None):
        where = ("--address", address) if address else ()
        return self.start("join", code, "--name", self.name, *where)

    def resume(self, *more):
        return self.start("resume", "--name", self.name, *more)

    def run(self, *arguments, input="", cwd=None):
        """Run another subcommand to its end, in this player's data folder."""
        command = [*self.prefix, *self.program, *map(str, arguments)]
        return subprocess.run(
            command, input=input, capture_output=True, encoding="utf-8", env=self.env, cwd=cwd,
            timeout=PATIENCE * 2,
        )  # fmt: skip

    # Waiting

    def wait(self, condition, what="a condition", timeout=PATIENCE):
        """Wait until `condition()` is true, and return its value."""
        with self._changed:
            self._changed.wait_for(lambda: condition() or self._ended, timeout)
            if value := condition():
                return value
        raise AssertionError(
            f"{self.name} {'ended' if self._ended else 'timed out'} waiting for {what}\n"
            f"state: {self.state}\nseat: {self.seat}\n"
            f"events: {[e for e in self.events if e['event'] != 'state'][-5:]}\n{self.errors}"
        )

    def until(self, condition=None, timeout=PATIENCE, **parts):
        """Wait for a state that meets `condition(state)` and has `parts` (of STATE or of seat)."""

        def met():
            known = self.state | self.seat
            matches = self.state and all(known[key] == value for key, value in parts.items())
            return matches and (condition is None or condition(self.state)) and self.state

        return self.wait(met, f"a state with {parts or condition}", timeout)

    def event(self, name, **parts):
        """Wait for the first such event since this process started."""
        wanted = {"event": name, **parts}.items()
        return self.wait(
            lambda: next((e for e in self.events if wanted <= e.items()), None), wanted
        )

    def seated(self):
        self.until(standing="seated")
        return self

    @property
    def code(self):
        return self.event("hosting")["code"]

    @property
    def address(self):
        return self.event("hosting")["addresses"][0]

    @property
    def errors(self):
        """What the process has written to standard error."""
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    # Playing

    def send(self, line):
        """Type a line without waiting. Returns its number, for `answer`."""
        self.process.stdin.write((line if isinstance(line, bytes) else line.encode()) + b"\n")
        self.process.stdin.flush()
        self._sent += 1
        return self._sent

    def answer(self, number):
        return self.wait(lambda: self._answers.get(number), f"the answer to line {number}")

    def ask(self, line):
        return self.answer(self.send(line))

    def play(self, *lines):
        """Each line must be accepted. Afterwards `state` shows its effect."""
        for line in lines:
            answer = self.ask(line)
            assert answer["event"] == "accepted", f"{self.name}: {line}: {answer}"
        return answer

    # Ending

    def quit(self):
        """End the input, and return the exit status."""
        self.process.stdin.close()
        return self.ended()

    def kill(self):
        """SIGKILL."""
        if self.process:
            self.process.kill()
            self.ended()

    def ended(self):
        status = self.process.wait(PATIENCE)
        self._listener.join(PATIENCE)
        with suppress(OSError):
            self.process.stdin.close()
        return status

    def _listen(self):
        with self.process.stdout as output:
            for line in output:
                if line.endswith(b"\n"):  # A kill may cut the last one short.
                    self._hear(json.loads(line))
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _hear(self, event):
        with self._changed:
            self.events.append(event)
            if event["event"] == "state":
                self.state, self.seat = event["state"], event["seat"]
            elif event["event"] in ("accepted", "refused"):
                self._answers[event.get("line")] = event
            self._changed.notify_all()


class Players:
    """Makes players with data folders under `folder`, and kills what is left of them at the end."""

    def __init__(self, folder):
        self.folder, self.all = Path(folder), []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for player in self.all:
            player.kill()
        # The program outlives an error of its own, but a test must not.
        homes = {player.home for player in self.all}
        assert not [path.read_text() for home in homes for path in home.glob("error-reports/*")]

    def new(self, name, home=None, **options):
        self.all.append(Player(name, home or self.folder / f"home-{len(self.all)}", **options))
        return self.all[-1]

    def table(self, *names, hosting=(), **options):
        """A lobby on loopback with these players seated in this order, all connected."""
        first, *guests = everyone = [self.new(name, **options) for name in names]
        first.host(*hosting)
        for guest in guests:
            guest.join(first.code, first.address).seated()
        for player in everyone:
            player.until(online=list(names))
        return everyone


def agree(*players, timeout=PATIENCE, **parts):
    """Wait until all show one and the same state, which has `parts`. Returns it."""
    deadline = time.monotonic() + timeout
    while True:
        states = [player.until(timeout=timeout, **parts) for player in players]
        if all(state == states[0] for state in states):
            return states[0]
        assert time.monotonic() < deadline, f"the players disagree: {states}"
        time.sleep(0.005)
