"""Where Automerge runs: `process.ProcessWorker` in play, and in this process in the simulator."""

from collections.abc import Callable
from typing import Any, Protocol

from p2p_universalis.replica.jobs import Job

Done = Callable[[Any], object]


class Worker(Protocol):
    def start(self) -> None:
        """Get ready, without waiting: jobs are likely soon."""

    def submit(self, job: Job, done: Done, *, urgent: bool = False) -> None:
        """Call `done` with the answer, later. Jobs of equal urgency finish in order."""

    def close(self) -> None:
        """Drop all jobs without answering."""
