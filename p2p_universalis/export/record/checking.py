"""Auditing a stranger's record. Only the child process reads its Automerge bytes."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from p2p_universalis import rules
from p2p_universalis.bundles import files
from p2p_universalis.export.record import container
from p2p_universalis.export.record.container import BadRecord, RecordFlaw, RecordManifest
from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.ledger.format2.votes import is_vote
from p2p_universalis.replica import limits
from p2p_universalis.replica.jobs import Failed, LoadDocument
from p2p_universalis.replica.process import ProcessWorker
from p2p_universalis.table.audit import Report, audit

T = TypeVar("T")
# The worker tries a job twice, and would try for ever to start a child that cannot.
_PATIENCE_SECONDS = 5 * limits.JOB_SECONDS
_MAX_LINEAGE = 1000


def audit_record(path: Path, progress: Callable[[int, int], object] = lambda *_: None) -> Report:
    """Raises BadRecord, or a Failure if the file cannot be read or is too new."""
    with files.reading(path) as file, _loader(path) as load:
        contents = _RecordContents(path, container.unwrap(file, path), load)
        manifest = contents.manifest
        return audit(
            contents.signed(),
            manifest.lineage,
            lambda done: progress(done, manifest.entries),
            contents.check_result,
        )


class _RecordContents:
    def __init__(
        self, path: Path, frames: Iterator[bytes], load: Callable[[bytes], list[bytes]]
    ) -> None:
        self._path, self._frames, self._load = path, frames, load
        self._results: dict[str, str] = {}
        self.manifest = manifest = self._next_json(RecordManifest)
        self._require(
            manifest.entries + manifest.votes <= container.MAX_SIGNED, RecordFlaw.OVERSIZED
        )
        games, anchor = manifest.lineage.games, manifest.lineage.anchor
        self._require(len(games) == 1 or (1 < len(games) <= _MAX_LINEAGE and anchor == games[-1]))

    def signed(self) -> Iterator[bytes]:
        """The entries, then the votes. Each is to be judged before the next is asked for."""
        manifest, ids = self.manifest, set[bytes]()
        total, lineage = manifest.entries + manifest.votes, manifest.lineage
        for document in self._frames:
            self._results = self._next_json(dict[str, str])
            for raw in self._load(document):
                self._require(len(ids) < total and is_vote(raw) == (len(ids) >= manifest.entries))
                self._require((id := entry_id(raw)) not in ids)
                ids.add(id)
                yield raw
            self._require(not self._results, RecordFlaw.FALSE_RESULT)
        self._require(len(ids) == total and ids >= {*lineage.games, lineage.anchor} - {None})

    def check_result(self, close: bytes, closing: rules.Closing) -> None:
        stated = self._results.pop(close.hex(), None)
        self._require(stated == msgspec.json.encode(closing).decode(), RecordFlaw.FALSE_RESULT)

    def _next_json(self, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(next(self._frames, b""), type=kind)
        except (ValueError, RecursionError) as error:
            raise BadRecord(self._path, RecordFlaw.ALTERED) from error

    def _require(self, condition: bool, flaw: RecordFlaw = RecordFlaw.ALTERED) -> None:
        if not condition:
            raise BadRecord(self._path, flaw)


@contextmanager
def _loader(path: Path) -> Iterator[Callable[[bytes], list[bytes]]]:
    """A function from a document to its values, in the order of its changes."""
    worker = ProcessWorker()

    async def load(document: bytes) -> list[bytes]:
        answered: asyncio.Future[list[bytes] | Failed] = asyncio.Future()
        worker.submit(LoadDocument(document), answered.set_result)
        try:
            answer = await asyncio.wait_for(answered, _PATIENCE_SECONDS)
        except TimeoutError as error:
            raise BadRecord(path, RecordFlaw.NO_READER) from error
        if isinstance(answer, Failed):
            raise BadRecord(path, RecordFlaw.ALTERED)
        return answer

    with asyncio.Runner() as runner:
        try:
            yield lambda document: runner.run(load(document))
        finally:
            worker.close()
