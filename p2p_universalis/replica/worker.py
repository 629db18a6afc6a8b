"""Where Automerge runs: the interface, and the worker that stays in this process."""

from collections.abc import Callable
from typing import Any, Protocol

from p2p_universalis.clock import Clock
from p2p_universalis.replica.jobs import Job

Done = Callable[[Any], object]


class Worker(Protocol):
    def start(self) -> None:
        """Get ready, without waiting: jobs are likely soon."""

    def submit(self, job: Job, done: Done, *, urgent: bool = False) -> None:
        """Call `done` with the answer, later. Jobs of equal urgency finish in order."""

    def close(self) -> None:
        """Drop all jobs without answering."""


class InlineWorker:
    """Deterministic, for the simulator. It has no bounds on time or memory."""

    def __init__(self, clock: Clock) -> None:
        from p2p_universalis.replica.documents import Documents

        self._clock = clock
        self._documents = Documents()
        self._jobs: list[tuple[Job, Done]] = []

    def start(self) -> None:
        pass

    def submit(self, job: Job, done: Done, *, urgent: bool = False) -> None:
        self._jobs.append((job, done))
        self._clock.call_later(0, self._next)

    def close(self) -> None:
        self._jobs.clear()

    def _next(self) -> None:
        if self._jobs:
            job, done = self._jobs.pop(0)
            done(self._documents.run(job))
