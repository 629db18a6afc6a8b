"""Automerge in this process, on the test's clock. It has no bounds on time or memory."""

from p2p_universalis.replica.documents import Documents


class InlineWorker:
    def __init__(self, clock):
        self._clock = clock
        self._documents = Documents()
        self._jobs = []

    def start(self):
        pass

    def submit(self, job, done, *, urgent=False):
        self._jobs.append((job, done))
        self._clock.call_later(0, self._next)

    def close(self):
        self._jobs.clear()

    def _next(self):
        if self._jobs:
            job, done = self._jobs.pop(0)
            done(self._documents.run(job))
