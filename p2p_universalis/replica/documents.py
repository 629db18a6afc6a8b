"""Every call to Automerge. This runs in the child process, or inline in the simulator.

Each entry is a change of its own, with the entry's id as its actor and no dependencies. A chapter's
document is thus a function of its entries alone: every replica makes the same one, rebuilding it
adds no history, and it never needs saving. Nothing here outranks the store; all of it may be lost.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from automerge import core

from p2p_universalis.ledger.signatures import signer_of
from p2p_universalis.replica import limits, signed_notes
from p2p_universalis.replica.changes import (
    read_message,
    require,
    screen_entry_changes,
    spell_message,
    split_chunks,
    write_message,
)
from p2p_universalis.replica.edits import Splice, diff
from p2p_universalis.replica.history import FIRST_CHANGE, History, Note, read_note, read_notes
from p2p_universalis.replica.host import Authors, Misconduct, PeerFlaw
from p2p_universalis.replica.jobs import (
    Describe,
    Failed,
    Job,
    LoadDocument,
    Revise,
    Revised,
    Stale,
    Supply,
    Unpack,
)

automerge: Any = core  # its stubs are out of date
_OPEN_CHAPTERS = 4
_READER = b"\xff"  # the actor of documents that we never write to


def _document(changes: Sequence[bytes] = ()) -> Any:
    document = automerge.Document(_READER)
    _apply(document, changes)
    return document


def _apply(document: Any, changes: Sequence[bytes]) -> None:
    if changes:
        message = automerge.Message.decode(write_message(changes))
        document.receive_sync_message(automerge.SyncState(), message)


def entry_change(raw: bytes) -> Any:
    id = hashlib.sha256(raw[:-64]).digest()
    document = automerge.Document(id)
    with document.transaction() as transaction:
        transaction.put(automerge.ROOT, id.hex(), automerge.ScalarType.Bytes, raw)
    return document.get_last_local_change()


def _unpack(changes: list[bytes]) -> list[bytes]:
    keys = screen_entry_changes(changes)
    # A document apart, so that a chapter never holds what the host has not accepted.
    document = _document(changes)
    return [document.get(automerge.ROOT, key)[0][1] for key in keys]


class _Chapter:
    def __init__(self) -> None:
        self.document = _document()
        self.hashes: dict[bytes, bytes] = {}  # of each entry's change

    def extend(self, raws: list[bytes]) -> None:
        new = {raw: entry_change(raw) for raw in raws if raw not in self.hashes}
        _apply(self.document, [change.raw_bytes for change in new.values()])
        self.hashes.update((raw, change.hash) for raw, change in new.items())

    def describe(self) -> bytes:
        return bytes(self.document.generate_sync_message(automerge.SyncState()).encode())

    def supply(self, heads: list[bytes]) -> bytes:
        shared = sorted(set(heads).intersection(self.hashes.values()))
        missing = {change.hash: change.raw_bytes for change in self.document.get_changes(shared)}
        # In the order stored, which is causal for the ledger although not for Automerge.
        return write_message([missing[hash] for hash in self.hashes.values() if hash in missing])


class _Notebook:
    def __init__(self, notes: Sequence[Note]) -> None:
        self.history = History()
        self._document = _document([FIRST_CHANGE])
        self._text = self._document.get(automerge.ROOT, "text")[1]
        self.merge(notes)

    @property
    def text(self) -> str:
        return str(self._document.text(self._text))

    def merge(self, notes: Sequence[Note]) -> list[bytes]:
        admitted = [note for note in notes if self.history.admit(note)]
        _apply(self._document, [note.data for note in admitted])
        return [note.stored for note in admitted]

    def verified(self, notes: Sequence[Note], authors: Authors) -> list[Note]:
        """Leaves out those of unknown authors, whose seating may be on its way."""
        good = []
        for note in notes:
            if held := self.history.changes.get(note.hash):
                _, author, signature = signed_notes.split(held)
                good.append(note._replace(author=author, signature=signature))
            elif note.author in authors.keys:
                require(signed_notes.is_genuine(note.stored, authors.game), PeerFlaw.FORGED_NOTE)
                good.append(note)
        return good

    def edit(self, actor: bytes, author: bytes, splices: list[Splice]) -> list[bytes]:
        if not splices:
            return []
        self._document.set_actor(actor)
        with self._document.transaction() as transaction:
            for start, deleted, inserted in splices:
                transaction.splice_text(self._text, start, deleted, inserted)
        change = self._document.get_last_local_change().raw_bytes
        if author:
            change += author + signed_notes.BLANK
        if not self.history.admit(read_note(change, signed=bool(author))):
            raise OverflowError("the notebook's history is full")
        return [change]


class Documents:
    def __init__(self) -> None:
        self._chapters: dict[int, _Chapter] = {}
        self._notebook: _Notebook | None = None

    def run(self, job: Job) -> object:
        try:
            return self._run(job)
        except Misconduct as misconduct:
            return Failed(misconduct.flaw)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a Rust panic is no Exception, and ruins its document
            self._chapters.clear()
            self._notebook = None
            return Failed(
                PeerFlaw.INFLATED if isinstance(error, MemoryError) else PeerFlaw.MALFORMED
            )

    def _run(self, job: Job) -> object:
        match job:
            case Unpack(message):
                raws = _unpack(read_message(message, limits.PAGE_ENTRIES)[1])
                return {raw: signer_of(raw) for raw in raws}
            case LoadDocument(document):
                return _unpack(split_chunks(document, limits.PAGE_ENTRIES))
            case Describe(number, raws):
                return self._chapter(number, raws).describe()
            case Supply(number, raws, message):
                heads, changes = read_message(message, limits.PAGE_ENTRIES)
                require(not changes)
                if not heads:  # nothing to leave out, so no need for the chapter's document
                    return spell_message(raws)
                return self._chapter(number, raws).supply(heads)
            case Revise():
                return self._revise(job)

    def _chapter(self, number: int, raws: list[bytes]) -> _Chapter:
        chapter = self._chapters.pop(number, None)
        if chapter is None or list(chapter.hashes) != raws[: len(chapter.hashes)]:
            chapter = _Chapter()
        chapter.extend(raws)
        self._chapters[number] = chapter
        if len(self._chapters) > _OPEN_CHAPTERS:
            del self._chapters[next(iter(self._chapters))]
        return chapter

    def _revise(self, job: Revise) -> Revised | Stale:
        signed, author = bool(job.authors), job.authors.own if job.authors else b""
        offered = read_notes(job.message, signed=signed) if job.message is not None else []
        if job.history is not None:
            self._notebook = _Notebook([read_note(each, signed=signed) for each in job.history])
        elif self._notebook is None or self._notebook.history.seen() != job.seen:
            return Stale()
        notebook = self._notebook
        notes = notebook.verified(offered, job.authors) if job.authors else offered
        own = notebook.edit(job.actor, author, job.splices)
        before = notebook.text
        rivals = [
            (note.actor, note.seq, note.hash < ours)
            for note in notes
            if (ours := notebook.history.rival(note.actor, note.seq, note.hash))
        ]
        lost = bool(job.whole and rivals and min(rivals)[2])
        lost_text = ""
        if lost:
            old = notebook.history
            kept = [read_note(each, signed=signed) for each in old.changes.values()]
            notebook = self._notebook = _Notebook(notes + kept)
            dropped = (note for note in kept if note.hash not in notebook.history.changes)
            lost_text = "".join(
                old.living_text(n) for n in dropped if signed and n.author == author
            )
        merged = notebook.merge(notes)
        history, text = notebook.history, notebook.text
        answer = [] if job.their_seen is None else history.beyond(job.their_seen)
        return Revised(
            seen=history.seen(),
            size=history.size,
            ops=history.ops,
            shares={key: replace(share) for key, share in history.shares.items()},
            text=text,
            splices=diff(before, text),
            own=own,
            merged=merged,
            rewritten=list(history.changes.values()) if lost else None,
            lost=lost_text,
            disputed=answer is None or (bool(rivals) and not lost),
            skipped=any(note.hash not in history.changes for note in offered),
            answer=answer or [],
        )
