"""A program in a pseudo-terminal of 140×40, timed by what it draws. Linux only."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time
import tty
from pathlib import Path

PATIENCE = 120.0


class Terminal:
    def __init__(self, command, env):
        self._master, slave = pty.openpty()
        tty.setraw(slave)  # No echo: only the program may show what is typed.
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 40, 140, 0, 0))
        self.started = time.perf_counter()
        env = {**env, "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        self.process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=env, start_new_session=True
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def drain(self, seconds):
        """All that the program draws in this time."""
        drawn, end = b"", time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            drawn += self._read(left)
        return drawn

    def type(self, keys, until=None, again=None):
        """Type, and return the seconds until `until` is drawn. `again` repeats the keys."""
        began, drawn = time.perf_counter(), b""
        os.write(self._master, keys.encode())
        while until and until.encode() not in drawn:
            assert time.perf_counter() - began < PATIENCE, f"{until!r} not drawn: {drawn[-999:]}"
            drawn += (more := self._read(again or 1.0))
            if again and not more:
                os.write(self._master, keys.encode())
        return time.perf_counter() - began

    def ready(self, cue):
        """Seconds from the start until a letter, typed once `cue` is drawn, is shown."""
        self.type("", until=cue)
        self.type("ѣ", until="ѣ", again=0.1)
        return time.perf_counter() - self.started

    def _read(self, seconds):
        ready = select.select([self._master], [], [], seconds)[0]
        return os.read(self._master, 1 << 16) if ready else b""


def family(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [
        pid,
        *(p for task in tasks for child in task.read_text().split() for p in family(child)),
    ]


def peak_megabytes(pid):
    """The peak resident memory of a process, plus those of its children."""
    statuses = (Path(f"/proc/{member}/status").read_text() for member in family(pid))
    return sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) * 1024 / 1e6


def cpu_seconds(pid):
    files = (path for member in family(pid) for path in Path(f"/proc/{member}/task").iterdir())
    return sum(int((path / "schedstat").read_text().split()[0]) for path in files) / 1e9
