"""Runs Automerge in a child process, where a crash or a blow-up cannot hurt the game.

Plain pipes and a reading thread work alike on every system and every kind of event loop.
"""

import asyncio
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from p2p_universalis import system
from p2p_universalis.replica import limits
from p2p_universalis.replica.child import encode, receive
from p2p_universalis.replica.host import PeerFlaw
from p2p_universalis.replica.jobs import Failed, Job
from p2p_universalis.replica.worker import Done

_BOOT = (
    "import sys; sys.path[:] = sys.argv[1:]; import p2p_universalis.replica.child as c; c.main()"
)
_PIPE_BYTES = 4096  # fits in an empty pipe on any system, so writing it cannot block
_START_SECONDS = 60.0
_RESTART_SECONDS = 1.0
_WATCH_SECONDS = 0.02


@dataclass
class _Task:
    job: Job
    done: Done
    crashed: bool = False


class ProcessWorker:
    """Starts its child on first use, which must be on a running asyncio loop."""

    def __init__(self, job_seconds: float = limits.JOB_SECONDS) -> None:
        self._job_seconds = job_seconds
        self._urgent: deque[_Task] = deque()
        self._ordinary: deque[_Task] = deque()
        self._running: _Task | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._ready = False
        self._working_pid = 0
        self._closed = False

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def start(self) -> None:
        if self._child or self._timer or self._closed:
            return
        loop = asyncio.get_running_loop()
        try:
            child = system.start_child([sys.executable, "-I", "-c", _BOOT, *map(str, sys.path)])
        except OSError:
            self._timer = loop.call_later(_RESTART_SECONDS, self._restart)
            return
        self._child = child
        self._timer = loop.call_later(_START_SECONDS, child.kill)
        threading.Thread(target=self._listen, args=(loop, child), daemon=True).start()

    def submit(self, job: Job, done: Done, *, urgent: bool = False) -> None:
        if not self._closed:
            (self._urgent if urgent else self._ordinary).append(_Task(job, done))
            self._advance()

    def close(self) -> None:
        self._closed = True
        self._urgent.clear()
        self._ordinary.clear()
        self._cancel_timer()
        if self._child:
            self._child.kill()
            self._child.wait()
            self._child = None

    def _advance(self) -> None:
        queue = self._urgent or self._ordinary
        if not queue or self._running:
            return
        if self._child is None:
            self.start()
        elif self._ready:
            self._running = queue.popleft()
            data = encode(self._running.job)
            if len(data) <= _PIPE_BYTES:
                _write(self._child.stdin, data)
            else:
                threading.Thread(target=_write, args=(self._child.stdin, data), daemon=True).start()
            loop = asyncio.get_running_loop()
            deadline = loop.time() + self._job_seconds
            self._timer = loop.call_later(_WATCH_SECONDS, self._watch, self._child, deadline)

    def _watch(self, child: "subprocess.Popen[bytes]", deadline: float) -> None:
        loop = asyncio.get_running_loop()
        if loop.time() >= deadline or system.has_outgrown(self._working_pid, limits.CHILD_BYTES):
            child.kill()
        else:
            self._timer = loop.call_later(_WATCH_SECONDS, self._watch, child, deadline)

    def _listen(self, loop: asyncio.AbstractEventLoop, child: "subprocess.Popen[bytes]") -> None:
        assert child.stdin and child.stdout
        with suppress(RuntimeError):  # the loop has closed
            try:
                with suppress(EOFError, OSError):
                    while True:
                        loop.call_soon_threadsafe(self._answered, receive(child.stdout))
            finally:
                child.kill()
                child.wait()
                for pipe in (child.stdin, child.stdout):
                    with suppress(OSError):
                        pipe.close()
                loop.call_soon_threadsafe(self._died)

    def _answered(self, answer: object) -> None:
        if self._closed:
            return
        self._cancel_timer()
        if not self._ready:
            assert isinstance(answer, int)
            self._working_pid = answer
        task, self._running, self._ready = self._running, None, True
        self._advance()
        if task:
            task.done(answer)

    def _died(self) -> None:
        if self._closed:
            return
        self._cancel_timer()
        if not self._ready:
            self._timer = asyncio.get_running_loop().call_later(_RESTART_SECONDS, self._restart)
        task, self._running, self._child, self._ready = self._running, None, None, False
        if task and not task.crashed:
            # Once may be chance (a kill, a laptop asleep). Only twice is the job's flaw.
            task.crashed = True
            self._urgent.appendleft(task)
            task = None
        self._advance()
        if task:
            task.done(Failed(PeerFlaw.INFLATED))

    def _restart(self) -> None:
        self._timer = None
        self._advance()

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


def _write(pipe: IO[bytes] | None, data: bytes) -> None:
    assert pipe
    with suppress(OSError, ValueError):  # the child has died, which the reader will report
        pipe.write(data)
        pipe.flush()
