"""The shared notebook: one Automerge text, outside the rules.

Typing changes `text` at once and reaches the worker a moment later. Edits from elsewhere come back
from the worker and are moved past whatever was typed meanwhile, so no keystroke is lost.

From the start of a format 2 game every change is signed. The lobby's history is not, so it is
dropped then and its text typed again: by whoever started, and what that lacks by whoever has it.
"""

import struct
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from p2p_universalis.replica import limits, signed_notes, wire
from p2p_universalis.replica.changes import require, write_message
from p2p_universalis.replica.edits import Splice, apply, diff, transform
from p2p_universalis.replica.history import SEEN, Share, bounds
from p2p_universalis.replica.host import Authors, PeerFlaw
from p2p_universalis.replica.jobs import Failed, Revise, Revised, Stale
from p2p_universalis.replica.links import RETRY_SECONDS, Link, SyncLinks
from p2p_universalis.replica.wire import NotesPurpose
from p2p_universalis.storage.failures import StoreFailure, StoreFull

TYPING_SECONDS = 0.5  # keystrokes are saved and sent together
_TEXT, _DRAFT, _SEEN, _USED = (f"notebook.{name}" for name in ("text", "draft", "seen", "used"))
LOBBY_SECONDS = 10.0  # how long we wait for the starter's copy of the lobby's text
_SHARES, _LOBBY = "notebook.shares", "notebook.lobby"  # only a signed notebook has them
_NOBODY = Authors(b"", frozenset(), b"", b"")
_PART_BYTES = limits.MIB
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
        shares = store.setting(_SHARES)
        self._authors = _NOBODY if shares else None  # until `_follow_host`
        self._shares = msgspec.msgpack.decode(shares, type=dict[bytes, Share]) if shares else {}
        self._lobby = (store.setting(_LOBBY) or b"").decode()
        # `_sent` (with the worker), then `_typed`, turn the stored history's text into `text`.
        saved = (store.setting(_TEXT) or b"").decode()
        draft = store.setting(_DRAFT)
        self.text = saved if draft is None else draft.decode()
        self._saved_length = len(saved)
        self._sent: list[Splice] | None = None
        self._typed = diff(saved, self.text)
        self._unreadable = False
        self._queue: deque[_Queued] = deque()
        self._editors: weakref.WeakSet[NotebookEditor] = weakref.WeakSet()
        if self._typed:
            links.later("typing", 0, self._advance)
        self.review()

    @property
    def settled(self) -> bool:
        """Whether all typing and merging is in the history, and so in `export`."""
        busy = self._queue or self._sent is not None or self._authors_changed()
        return not (busy or (self._typed and self._has_room()))

    @property
    def characters(self) -> int:
        """How much of the text counts towards the limit: if it is signed, only our own."""
        if not self._authors:
            return len(self.text)
        return max(self._share().characters + len(self.text) - self._saved_length, 0)

    @property
    def summary(self) -> bytes:
        """Equal on two laptops just if their histories are."""
        return self._seen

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
        growth = sum(len(s.inserted) - s.deleted for s in splices)
        unsaved = sum(s.deleted + len(s.inserted) for s in (*self._typed, *splices))
        share = self._share()
        most_ops = limits.AUTHOR_TYPING_OPS if self._authors else limits.NOTE_TYPING_OPS
        if (
            (growth > 0 and self.characters + growth > limits.NOTE_CHARACTERS)
            or share.size > limits.NOTE_TYPING_BYTES
            or share.ops + unsaved > most_ops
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
        return self._message(self._store.notes())

    def merge(self, data: bytes, done: Callable[[bool], object] | None = None) -> None:
        """Merge another copy's `export`. `done` hears whether it was a notebook at all."""
        if len(data) > limits.SIGNED_NOTES_BYTES:
            data = b""  # fails like any other rubbish
        self._queue.append(_Queued(message=data, purpose=NotesPurpose.REBUTTAL, done=done))
        self._links.guard(None, self._advance)

    # Peers

    def greet(self, link: Link, *, first: bool = False) -> None:
        self._links.send(link, wire.Seen(first, self._seen, bool(self._authors)))

    def received(self, link: Link, frame: wire.Seen | wire.Notes) -> None:
        if isinstance(frame, wire.Notes) and frame.signed:
            link.notes += frame.message
            require(len(link.notes) <= limits.SIGNED_NOTES_BYTES, PeerFlaw.OVERSIZED)
            if frame.more:
                return
            frame, link.notes = frame._replace(message=bytes(link.notes)), bytearray()
        if frame.signed != bool(self._authors):
            return  # one of us has yet to see the start, and will greet the other then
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

    def _message(self, changes: list[bytes]) -> bytes:
        if self._authors:
            return signed_notes.write_signed(self._signed(changes))
        return write_message(changes)

    def _send(self, link: Link, purpose: NotesPurpose, changes: list[bytes]) -> None:
        message = self._message(changes)
        if not self._authors:
            self._links.send(link, wire.Notes(purpose, message))
            return
        for start in range(0, len(message), _PART_BYTES):
            end = start + _PART_BYTES
            frame = wire.Notes(purpose, message[start:end], signed=True, more=end < len(message))
            self._links.send(link, frame)

    # Authors

    def review(self) -> None:
        """The host's `authors` may have changed."""
        if self._authors_changed():
            self._links.later("authors", 0, self._advance)

    def _authors_changed(self) -> bool:
        return self._links.host.authors() not in (None, self._authors)

    def _follow_host(self) -> None:
        """Raises StoreFull, and then nothing changed."""
        before, authors = self._authors, self._links.host.authors()
        if authors is None or authors == before:
            return
        if before is None:
            self._leave_lobby(authors)
        if before is None or before.own != authors.own:
            self._actor = self._new_actor(authors)
        self._authors = authors
        if self._lobby:
            self._links.later("lobby", LOBBY_SECONDS, self._retype_lobby)
        for link in self._links.all():  # we may have skipped changes that now fit
            self.greet(link, first=True)

    def _leave_lobby(self, authors: Authors) -> None:
        started_here = authors.own and authors.own == authors.starter
        draft, lobby = (self.text, "") if started_here else ("", self.text)
        settings = dict.fromkeys((_TEXT, _SEEN, _USED)) | {
            _DRAFT: draft.encode(),
            _LOBBY: lobby.encode(),
            _SHARES: msgspec.msgpack.encode({}),
        }
        self._store.write_notes([], settings, replace=True)
        self._seen, self._size, self._ops, self._saved_length = b"", 0, 0, 0
        self._typed, self._lobby, self._unreadable = diff("", draft), lobby, False
        self._queue = deque(queued for queued in self._queue if not queued.link)
        if lobby:
            self._show(diff(lobby, ""))
            self._links.host.notebook_changed()

    def _retype_lobby(self) -> None:
        """Add the lines that the starter never saw."""
        writes = self._authors and self._authors.own
        if not self._lobby:
            return
        added = _appended(self.text, _lines_missing(self._lobby, self.text) if writes else "")
        settings = {_LOBBY: None, _DRAFT: apply(self.text, added).encode()}
        try:
            self._store.write_notes([], settings)
        except StoreFull:
            self._links.later("lobby", RETRY_SECONDS, self._retype_lobby)
            return
        self._lobby = ""
        if added:
            self._typed += added
            self._show(added)
            self._links.host.notebook_changed()
            self._links.later("authors", 0, self._advance)

    def _new_actor(self, authors: Authors | None) -> bytes:
        prefix = authors.own[: signed_notes.ACTOR_PREFIX] if authors else b""
        return prefix + self._random(16 - len(prefix))

    def _share(self) -> Share:
        if self._authors:
            return self._shares.get(self._authors.own, Share())
        return Share(self._size, self._ops)

    def _signed(self, changes: list[bytes]) -> list[bytes]:
        """Fill in the signatures that the worker has left blank."""
        if not self._authors:
            return changes
        sign = self._links.host.sign_note
        return [
            sign(*signed_notes.split(each)[:2]) if each.endswith(signed_notes.BLANK) else each
            for each in changes
        ]

    # The worker

    def _has_room(self) -> bool:
        """Whether the history can take what is typed. If not, it stays here as a draft."""
        ops = sum(splice.deleted + len(splice.inserted) for splice in self._typed)
        needed = 8 * ops + 256 * limits.KIB, ops, 0 if self._actor in self._seen else 1
        each, whole = bounds(signed=bool(self._authors))
        return (
            not self._unreadable
            and bool(not self._authors or self._authors.own)
            and self._share().has_room(*needed, each)
            and Share(self._size, self._ops, len(self._seen) // SEEN.size).has_room(*needed, whole)
        )

    def _advance(self) -> None:
        if self._sent is not None or self._links.waiting("notebook"):
            return
        try:
            self._follow_host()
        except StoreFull:
            self._links.later("notebook", RETRY_SECONDS, self._advance)
            return
        if self.settled:
            return
        queued = self._queue.popleft() if self._queue else _Queued()
        self._sent = []
        if self._has_room() and not queued.alone:
            self._sent, self._typed = self._typed, []
        self._submit(queued)

    def _submit(self, queued: _Queued) -> None:
        whole = queued.purpose >= NotesPurpose.DISPUTE
        splices = self._sent or []
        asked = queued.message, whole, queued.seen
        job = Revise(self._seen, None, self._actor, splices, *asked, self._authors)
        self._links.run(job, lambda answer: self._answered(queued, answer))

    def _load(self, queued: _Queued) -> None:
        """Give the worker our history, as a job apart so that no peer is blamed for it."""

        def loaded(answer: Revised | Failed) -> None:
            if isinstance(answer, Revised) and answer.seen == self._seen:
                self._submit(queued)
            else:  # trying again would only hold up the moves
                self._unreadable = True
                self._answered(queued, Stale())

        history = self._store.notes()
        job = Revise(self._seen, history, self._actor, [], None, False, None, self._authors)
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
            if self._authors and self._authors.starter in self._shares:
                self._retype_lobby()
            if queued.done:
                queued.done(True)
        if self._queue or not self._links.waiting("typing"):
            self._advance()

    def _keep(self, revised: Revised) -> bool:
        """Store the worker's result, then show it. Returns whether the text changed."""
        typed, incoming = transform(self._typed, revised.splices)
        text = apply(self.text, incoming)
        if revised.rewritten is not None:
            # Changes that lost a dispute are gone, so type their text again. If it is signed,
            # only our own: a cheat could otherwise fill everyone's share with theirs.
            lost = revised.lost if self._authors else _lines_missing(self.text, text)
            rescue = _appended(text, lost)
            typed, incoming, text = typed + rescue, incoming + rescue, apply(text, rescue)
        if revised.seen != self._seen:
            settings = {
                _TEXT: revised.text.encode(),
                _DRAFT: text.encode() if typed else None,
                _SEEN: revised.seen,
                _USED: _USAGE.pack(revised.size, revised.ops),
            }
            if self._authors:
                settings[_SHARES] = msgspec.msgpack.encode(revised.shares)
            changes = self._signed(revised.rewritten or revised.own + revised.merged)
            self._store.write_notes(changes, settings, replace=revised.rewritten is not None)
        if revised.rewritten is not None:
            self._actor = self._new_actor(self._authors)
        self._seen, self._size, self._ops = revised.seen, revised.size, revised.ops
        self._shares, self._saved_length = revised.shares, len(revised.text)
        self._typed = typed
        self._show(incoming)
        return bool(incoming)

    def _pass_on(self, queued: _Queued, revised: Revised) -> None:
        source = queued.link
        for link in self._links.all():
            if revised.rewritten is not None:
                self.greet(link, first=True)
            elif fresh := revised.own + (revised.merged if link is not source else []):
                self._send(link, NotesPurpose.FRESH, fresh)
        if source is None or not source.live:
            return
        if revised.disputed:
            self._dispute(source, queued.purpose)
        elif revised.answer:
            source.credit.left -= 2 * sum(map(len, revised.answer)) // limits.CREDIT_BYTES
            self._send(source, NotesPurpose.ANSWER, revised.answer)
        elif revised.skipped and queued.purpose is NotesPurpose.FRESH:
            self.greet(source)

    def _dispute(self, link: Link, after: NotesPurpose) -> None:
        """Somebody reused an actor. It need not be this peer, so settle it without blame."""
        if after is not NotesPurpose.REBUTTAL and link.disputes < limits.NOTE_DISPUTES:
            link.disputes += 1
            purpose = (
                NotesPurpose.REBUTTAL if after is NotesPurpose.DISPUTE else NotesPurpose.DISPUTE
            )
            self._send(link, purpose, self._store.notes())


def _lines_missing(old: str, text: str) -> str:
    kept = set(text.splitlines())
    return "\n".join(line for line in old.splitlines() if line and line not in kept)


def _appended(text: str, more: str) -> list[Splice]:
    return [Splice(len(text), 0, ("\n" if text else "") + more)] if more else []
