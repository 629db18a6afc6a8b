"""The notebook's history: which changes may join it, and what another copy lacks."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from p2p_universalis.replica import changes as columns
from p2p_universalis.replica import limits, signed_notes
from p2p_universalis.replica.changes import (
    Change,
    read_change,
    read_deltas,
    read_flags,
    read_message,
    read_runs,
    require,
)
from p2p_universalis.replica.host import Misconduct, PeerFlaw

# Every notebook starts with this change, which makes the text. It is never sent.
FIRST_CHANGE = bytes.fromhex(
    "856f4a83ae2d83ba0120000100010100000005150634014202560270027f0474657874017f047f007f00"
)
_FIRST = read_change(FIRST_CHANGE)
SEEN = struct.Struct(">16sI32s")  # an actor, and the number and hash of its last change
_SET, _DELETE, _STRING = 1, 3, 6
_NUMBER_COLUMNS = (
    columns.OBJECT_ACTOR,
    columns.OBJECT_COUNTER,
    columns.KEY_ACTOR,
    columns.ACTION,
    columns.VALUE_META,
    columns.PRED_COUNT,
)
_OTHER_COLUMNS = (
    columns.KEY_COUNTER,
    columns.INSERT,
    columns.VALUE,
    columns.PRED_ACTOR,
    columns.PRED_COUNTER,
)


class Note(NamedTuple):
    """A change that does nothing but insert and delete characters of the text."""

    data: bytes
    hash: bytes
    deps: list[bytes]
    actor: bytes
    seq: int
    ops: range
    inserts: list[int]  # the counters of the characters that it makes
    needs: list[tuple[bytes, int]]  # the characters of earlier changes that it names
    deletes: list[tuple[bytes, int]]
    author: bytes  # empty, like the signature, in an unsigned notebook
    signature: bytes

    @property
    def stored(self) -> bytes:
        return self.data + self.author + self.signature


@dataclass
class Share:
    """What one author has used of the notebook."""

    size: int = 0
    ops: int = 0
    actors: int = 0
    characters: int = 0  # that nobody has deleted

    def has_room(self, size: int, ops: int, actors: int, most: "Share") -> bool:
        return (
            self.size + size <= most.size
            and self.ops + ops <= most.ops
            and self.actors + actors <= most.actors
        )


def bounds(*, signed: bool) -> tuple[Share, Share]:
    """The most that one author may use, and the most that all may together."""
    if not signed:
        whole = Share(limits.NOTE_BYTES, limits.NOTE_OPS, limits.NOTE_ACTORS)
        return whole, whole
    each, shares = (
        Share(limits.NOTE_BYTES, limits.AUTHOR_OPS, limits.AUTHOR_ACTORS),
        limits.NOTE_SHARES,
    )
    return each, Share(each.size * shares, each.ops * shares, each.actors * shares)


def read_note(stored: bytes, most: int = limits.NOTE_OPS, *, signed: bool = False) -> Note:
    """Does not verify the signature."""
    data, author, signature = signed_notes.split(stored) if signed else (stored, b"", b"")
    change = read_change(data)
    actor, *others = change.actors
    require(actor.startswith(author[: signed_notes.ACTOR_PREFIX]), PeerFlaw.FORGED_NOTE)
    require(len(actor) == 16 and actor not in others and others == sorted(set(others)))
    require(all(len(other) == 16 or other == _FIRST.actors[0] for other in others))
    require(change.deps and change.deps == sorted(set(change.deps)))
    require(change.seq > 0 and change.start_op > 1)
    inserts: dict[int, None] = {}
    needs, deletes = [], []
    counter = change.start_op
    for is_insert, key_actor, key_counter in _operations(change, most):
        if key_actor is None:
            require(is_insert and key_counter == 0)  # the start of the text
        elif key_actor == actor and key_counter >= change.start_op:
            require(key_counter in inserts)
        else:
            require(0 < key_counter < change.start_op)
            needs.append((key_actor, key_counter))
        if is_insert:
            inserts[counter] = None
        elif key_actor:
            deletes.append((key_actor, key_counter))
        counter += 1
    require(set(others) <= {_FIRST.actors[0], *(named for named, _ in needs)})
    ops = range(change.start_op, counter)
    made = change.hash, change.deps, actor, change.seq, ops, list(inserts), needs, deletes
    return Note(data, *made, author, signature)


def _operations(change: Change, most: int) -> Iterator[tuple[bool, bytes | None, int]]:
    """For each operation: whether it inserts, and the character that it follows or deletes."""
    found = change.columns
    table = [read_runs(found.get(column, b""), most) for column in _NUMBER_COLUMNS]
    require(found.keys() <= {*_NUMBER_COLUMNS, *_OTHER_COLUMNS}, PeerFlaw.TAMPERED)
    flags = read_flags(found.get(columns.INSERT, b""), most)
    counters = read_deltas(found.get(columns.KEY_COUNTER, b""), most)
    table[2] = table[2] or [None] * len(flags)  # a column of nulls is left out
    require(flags and all(len(column) == len(flags) for column in (*table, counters)))
    actors = dict(enumerate(change.actors))
    values = columns.ByteReader(found.get(columns.VALUE, b""))
    deleted_actors, deleted_counters = [], []
    for is_insert, counter, *row in zip(flags, counters, *table, strict=True):
        object_actor, object_counter, key_actor, action, meta, preds = row
        require((actors.get(object_actor), object_counter) == (b"\0", 1), PeerFlaw.TAMPERED)
        require(counter is not None and (key_actor is None or key_actor in actors))
        if is_insert:
            require((action, preds) == (_SET, 0) and meta and meta & 15 == _STRING)
            try:
                require(len(values.take(meta >> 4).decode()) == 1)
            except UnicodeDecodeError:
                raise Misconduct(PeerFlaw.MALFORMED) from None
        else:
            require((action, meta, preds) == (_DELETE, 0, 1), PeerFlaw.TAMPERED)
            deleted_actors.append(key_actor)
            deleted_counters.append(counter)
        yield is_insert, actors.get(key_actor), counter
    require(not values.left)
    require(read_runs(found.get(columns.PRED_ACTOR, b""), most) == deleted_actors)
    require(read_deltas(found.get(columns.PRED_COUNTER, b""), most) == deleted_counters)


def read_notes(message: bytes, *, signed: bool = False) -> list[Note]:
    """Screen a sync message by checks that give the same answer on every replica."""
    notes = []
    room = bounds(signed=signed)[1].ops
    hashes: dict[tuple[bytes, int], bytes] = {}
    if signed:
        changes = signed_notes.read_signed(message)
    else:
        changes = read_message(message, limits.NOTE_CHANGES)[1]
    for stored in changes:
        note = read_note(stored, room, signed=signed)
        room -= len(note.ops)
        same = hashes.setdefault((note.actor, note.seq), note.hash) == note.hash
        require(same, PeerFlaw.REUSED_ACTOR)
        notes.append(note)
    return notes


class History:
    def __init__(self) -> None:
        self.changes: dict[bytes, bytes] = {}  # by hash, each after all that it rests on
        self.size = 0
        self.ops = 0
        self.shares: dict[bytes, Share] = {}  # by author
        self._last_op = {_FIRST.hash: 1}
        self._by_actor: dict[bytes, list[bytes]] = {}
        self._characters: dict[bytes, set[int]] = {}
        self._deleted: dict[bytes, set[int]] = {}
        self._share_of: dict[bytes, Share] = {}  # by actor

    def admit(self, note: Note) -> bool:
        """Add `note` if it is new and fits on what is here. A misfit may be nobody's flaw."""
        own, stored = self._by_actor.get(note.actor, []), note.stored
        share = self.shares.get(note.author, Share())
        each, whole = bounds(signed=bool(note.author))
        needed = len(stored), len(note.ops), 0 if own else 1
        if not (
            note.seq == len(own) + 1
            and (not own or own[-1] in note.deps)
            and all(dep in self._last_op for dep in note.deps)
            and note.ops.start == 1 + max(self._last_op[dep] for dep in note.deps)
            and all(counter in self._characters.get(actor, ()) for actor, counter in note.needs)
            and share.has_room(*needed, each)
            and Share(self.size, self.ops, len(self._by_actor)).has_room(*needed, whole)
        ):
            return False
        self._charge(note, share)
        self.changes[note.hash] = stored
        self.size += len(stored)
        self.ops += len(note.ops)
        self._last_op[note.hash] = note.ops[-1]
        self._by_actor.setdefault(note.actor, []).append(note.hash)
        self._characters.setdefault(note.actor, set()).update(note.inserts)
        return True

    def _charge(self, note: Note, share: Share) -> None:
        self.shares[note.author] = self._share_of[note.actor] = share
        share.size += len(note.stored)
        share.ops += len(note.ops)
        share.actors += note.seq == 1
        share.characters += len(note.inserts)
        for actor, counter in note.deletes:
            if counter not in (deleted := self._deleted.setdefault(actor, set())):
                deleted.add(counter)
                self._share_of[actor].characters -= 1

    def living_text(self, note: Note) -> str:
        """What a change of this history typed, less all that was deleted since."""
        typed = read_change(note.data).columns.get(columns.VALUE, b"").decode()
        deleted = self._deleted.get(note.actor, ())
        return "".join(c for at, c in zip(note.inserts, typed, strict=True) if at not in deleted)

    def rival(self, actor: bytes, seq: int, hash: bytes) -> bytes | None:
        """The hash of a different change that we hold under the same actor and number."""
        own = self._by_actor.get(actor, [])
        return own[seq - 1] if 0 < seq <= len(own) and own[seq - 1] != hash else None

    def seen(self) -> bytes:
        """The history in brief. Equal bytes mean equal histories."""
        return b"".join(
            SEEN.pack(actor, len(own), own[-1]) for actor, own in sorted(self._by_actor.items())
        )

    def beyond(self, seen: bytes) -> list[bytes] | None:
        """The changes that a copy which has `seen` lacks, or None if it holds a rival."""
        require(len(seen) % SEEN.size == 0)
        require(len(seen) // SEEN.size <= limits.NOTE_ACTORS, PeerFlaw.OVERSIZED)
        held = {}
        for actor, seq, hash in SEEN.iter_unpack(seen):
            if self.rival(actor, seq, hash):
                return None
            held[actor] = seq
        new = {hash for actor, own in self._by_actor.items() for hash in own[held.get(actor, 0) :]}
        return [data for hash, data in self.changes.items() if hash in new]
