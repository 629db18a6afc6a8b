"""The shared notebook: one Automerge text, outside the rules.

Typing changes `text` at once and reaches the worker a moment later. Edits from elsewhere come back
from the worker and are moved past whatever was typed meanwhile, so no keystroke is lost.
"""

import struct
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from p2p_universalis.replica import limits, wire
from p2p_universalis.replica.changes import write_message
from p2p_universalis.replica.edits import Splice, apply, diff, transform
from p2p_universalis.replica.history import SEEN
from p2p_universalis.replica.jobs import Failed, Revise, Revised, Stale
from p2p_universalis.replica.links import RETRY_SECONDS, Link, SyncLinks
from p2p_universalis.replica.wire import NotesPurpose
from p2p_universalis.storage.failures import StoreFailure, StoreFull

TYPING_SECONDS = 0.5  # keystrokes are saved and sent together
_TEXT, _DRAFT, _SEEN, _USED = (f"notebook.{name}" for name in ("text", "draft", "seen", "used"))
_USAGE = struct.Struct(">II")  # the history's bytes and operations


class NotebookFull(Exception):
    """The edit would take the text or its history past the limit. Nothing has changed."""


@dataclass
class _Queued:
    """Something from a peer or a file for the worker to look at."""

    link: Link | None = None
    message: bytes | None = None
    purpose: NotesPurpose = NotesPurpose.ANSWER
    seen: bytes | None = None
    done: Callable[[bool], object] | None = None
    alone: bool = False  # without our typing, to learn which of the two made a job fail

    @property
    def size(self) -> int:
        return len(self.message or self.seen or b"")


class NotebookEditor:
    """Keeps one text widget in step with the notebook, however late it reports its edits.

    Fill the widget with `editor.text`. Then, whenever the widget or the notebook has changed::

        for start, deleted, inserted in editor.exchange(widget.text):
            ...  # replace that range in the widget, before awaiting anything

    Positions count code points from the start of the text. `carry(cursor, splices)` gives the
    cursor's new place. Calling `exchange` when nothing has changed is harmless.
    """

    def __init__(self, notebook: "Notebook") -> None:
        self._notebook = notebook
        self.text = notebook.text
        self.unseen: list[Splice] = []

    def exchange(self, text: str) -> list[Splice]:
        """Take the widget's text and return what it lacks. May raise NotebookFull."""
        typed, unseen = transform(diff(self.text, text), self.unseen)
        self._notebook.edit(typed, self)
        self.text, self.unseen = apply(text, unseen), []
        return unseen


class Notebook:
    def __init__(self, links: SyncLinks, random: Callable[[int], bytes]) -> None:
        self._links = links
        self._store = store = links.store
        self._random = random
        self._actor = random(16)
        self._seen = store.setting(_SEEN) or b""
        self._size, self._ops = _USAGE.unpack(store.setting(_USED) or bytes(_USAGE.size))
        # `_sent` (with the worker), then `_typed`, turn the stored history's text into `text`.
        saved = (store.setting(_TEXT) or b"").decode()
        draft = store.setting(_DRAFT)
        self.text = saved if draft is None else draft.decode()
        self._sent: list[Splice] | None = None
        self._typed = diff(saved, self.text)
        self._unreadable = False
        self._queue: deque[_Queued] = deque()
        self._editors: weakref.WeakSet[NotebookEditor] = weakref.WeakSet()
        if self._typed:
            links.later("typing", 0, self._advance)

    @property
    def settled(self) -> bool:
        """Whether all typing and merging is in the history, and so in `export`."""
        return not (self._queue or self._sent is not None or (self._typed and self._has_room()))

    # Editing

    def editor(self) -> NotebookEditor:
        editor = NotebookEditor(self)
        self._editors.add(editor)
        return editor

    def splice(self, start: int, deleted: int, inserted: str) -> None:
        """Replace part of `text` as it is now. May raise NotebookFull."""
        if not 0 <= start <= start + deleted <= len(self.text):
            raise IndexError("the splice lies outside the text")
        self.edit([Splice(start, deleted, inserted)])

    def edit(self, splices: list[Splice], source: NotebookEditor | None = None) -> None:
        splices = [
            Splice(start, deleted, inserted.encode(errors="replace").decode())  # lone surrogates
            for start, deleted, inserted in splices
            if deleted or inserted
        ]
        if not splices:
            return
        text = apply(self.text, splices)
        unsaved = sum(s.deleted + len(s.inserted) for s in (*self._typed, *splices))
        if (
            len(text) > max(limits.NOTE_CHARACTERS, len(self.text))
            or self._size > limits.NOTE_TYPING_BYTES
            or self._ops + unsaved > limits.NOTE_TYPING_OPS
        ):
            raise NotebookFull
        self._typed += splices
        self._show(splices, source)
        self._links.later("typing", TYPING_SECONDS, self._pause)

    def _show(self, splices: list[Splice], source: NotebookEditor | None = None) -> None:
        self.text = apply(self.text, splices)
        for editor in self._editors:
            if editor is not source:
                editor.unseen += splices

    def _pause(self) -> None:
        self.save_draft()  # the worker may be slow, or not running at all
        self._advance()

    def save_draft(self) -> None:
        if self._typed or self._sent:
            with suppress(StoreFailure):
                self._store.set_setting(_DRAFT, self.text.encode())

    # Files

    def export(self) -> bytes:
        """The history, for `merge` elsewhere. It lacks the latest typing until `settled`."""
        return write_message(self._store.notes())

    def merge(self, data: bytes, done: Callable[[bool], object] | None = None) -> None:
        """Merge another copy's `export`. `done` hears whether it was a notebook at all."""
        if len(data) > limits.FRAME_BYTES:
            data = b""  # fails like any other rubbish
        self._queue.append(_Queued(message=data, purpose=NotesPurpose.REBUTTAL, done=done))
        self._links.guard(None, self._advance)

    # Peers

    def greet(self, link: Link, *, first: bool = False) -> None:
        self._links.send(link, wire.Seen(first, self._seen))

    def received(self, link: Link, frame: wire.Seen | wire.Notes) -> None:
        if isinstance(frame, wire.Notes):
            if not self._links.host.may_write(link.peer):
                return
            queued = _Queued(link, frame.message, frame.purpose)
        else:
            if frame.first:
                self.greet(link)
            if frame.seen == self._seen or not self._seen:
                return
            queued = _Queued(link, seen=frame.seen)
        backlog = [other.size for other in self._queue if other.link is link]
        if len(backlog) >= limits.BACKLOG_PUSHES or sum(backlog) > limits.BACKLOG_BYTES:
            # Perhaps only our disk is full. Start afresh with this peer in a while.
            self._queue = deque(other for other in self._queue if other.link is not link)
            self._links.later(
                ("notes", link), RETRY_SECONDS, lambda: self.greet(link, first=True), link
            )
            return
        self._queue.append(queued)
        self._advance()

    # The worker

    def _has_room(self) -> bool:
        """Whether the history can take what is typed. If not, it stays here as a draft."""
        ops = sum(splice.deleted + len(splice.inserted) for splice in self._typed)
        return (
            not self._unreadable
            and self._ops + ops <= limits.NOTE_OPS
            and self._size + 8 * ops + 256 * limits.KIB <= limits.NOTE_BYTES
            and (len(self._seen) // SEEN.size < limits.NOTE_ACTORS or self._actor in self._seen)
        )

    def _advance(self) -> None:
        if self._sent is not None or self._links.waiting("notebook") or self.settled:
            return
        queued = self._queue.popleft() if self._queue else _Queued()
        self._sent = []
        if self._has_room() and not queued.alone:
            self._sent, self._typed = self._typed, []
        self._submit(queued)

    def _submit(self, queued: _Queued) -> None:
        whole = queued.purpose >= NotesPurpose.DISPUTE
        splices = self._sent or []
        job = Revise(self._seen, None, self._actor, splices, queued.message, whole, queued.seen)
        self._links.run(job, lambda answer: self._answered(queued, answer))

    def _load(self, queued: _Queued) -> None:
        """Give the worker our history, as a job apart so that no peer is blamed for it."""

        def loaded(answer: Revised | Failed) -> None:
            if isinstance(answer, Revised) and answer.seen == self._seen:
                self._submit(queued)
            else:  # trying again would only hold up the moves
                self._unreadable = True
                self._answered(queued, Stale())

        job = Revise(self._seen, self._store.notes(), self._actor, [], None, False, None)
        self._links.run(job, loaded)

    def _answered(self, queued: _Queued, answer: Revised | Stale | Failed) -> None:
        if isinstance(answer, Stale) and not self._unreadable:
            self._load(queued)
            return
        sent, self._sent = self._sent or [], None
        if not isinstance(answer, Revised):
            self._typed = sent + self._typed
            if sent and queued.size:
                queued.alone = True
                self._queue.appendleft(queued)
            elif queued.link and isinstance(answer, Failed):
                self._links.drop(queued.link, answer.flaw)
            elif queued.done:
                queued.done(False)
            elif sent:
                self._links.later("notebook", RETRY_SECONDS, self._advance)
        else:
            try:
                shown = self._keep(answer)
            except StoreFull:
                self._typed = sent + self._typed
                self._queue.appendleft(queued)
                self._links.later("notebook", RETRY_SECONDS, self._advance)
                return
            if shown:
                self._links.host.notebook_changed()
            self._pass_on(queued, answer)
            if queued.done:
                queued.done(True)
        if self._queue or not self._links.waiting("typing"):
            self._advance()

    def _keep(self, revised: Revised) -> bool:
        """Store the worker's result, then show it. Returns whether the text changed."""
        typed, incoming = transform(self._typed, revised.splices)
        text = apply(self.text, incoming)
        if revised.rewritten is not None:
            # Changes that lost a dispute are gone, so type their lines again.
            kept = set(text.splitlines())
            if lost := [line for line in self.text.splitlines() if line and line not in kept]:
                rescue = Splice(len(text), 0, "\n" + "\n".join(lost))
                typed, incoming = [*typed, rescue], [*incoming, rescue]
                text += rescue.inserted
        if revised.seen != self._seen:
            settings = {
                _TEXT: revised.text.encode(),
                _DRAFT: text.encode() if typed else None,
                _SEEN: revised.seen,
                _USED: _USAGE.pack(revised.size, revised.ops),
            }
            changes = revised.rewritten or revised.own + revised.merged
            self._store.write_notes(changes, settings, replace=revised.rewritten is not None)
        if revised.rewritten is not None:
            self._actor = self._random(16)
        self._seen, self._size, self._ops = revised.seen, revised.size, revised.ops
        self._typed = typed
        self._show(incoming)
        return bool(incoming)

    def _pass_on(self, queued: _Queued, revised: Revised) -> None:
        source = queued.link
        for link in self._links.all():
            if revised.rewritten is not None:
                self.greet(link, first=True)
            elif fresh := revised.own + (revised.merged if link is not source else []):
                self._links.send(link, wire.Notes(NotesPurpose.FRESH, write_message(fresh)))
        if source is None or not source.live:
            return
        if revised.disputed:
            self._dispute(source, queued.purpose)
        elif revised.answer:
            source.credit -= 2 * sum(map(len, revised.answer)) // limits.CREDIT_BYTES
            self._links.send(source, wire.Notes(NotesPurpose.ANSWER, write_message(revised.answer)))
        elif revised.skipped and queued.purpose is NotesPurpose.FRESH:
            self.greet(source)

    def _dispute(self, link: Link, after: NotesPurpose) -> None:
        """Somebody reused an actor. It need not be this peer, so settle it without blame."""
        if after is not NotesPurpose.REBUTTAL and link.disputes < limits.NOTE_DISPUTES:
            link.disputes += 1
            purpose = (
                NotesPurpose.REBUTTAL if after is NotesPurpose.DISPUTE else NotesPurpose.DISPUTE
            )
            self._links.send(link, wire.Notes(purpose, self.export()))
