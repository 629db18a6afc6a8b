"""Reads Automerge's binary format far enough to screen it before Automerge does.

Automerge trusts its input: a hundred bytes can expand to gigabytes, or ruin a document. So only
changes of the few shapes that we write ourselves ever reach it.
"""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from p2p_universalis.replica import limits
from p2p_universalis.replica.host import Misconduct, PeerFlaw

MAGIC = b"\x85\x6f\x4a\x83"
_CHANGE, _DEFLATED_CHANGE = 1, 2
_DEFLATED_COLUMN = 8

# Column ids
OBJECT_ACTOR, OBJECT_COUNTER = 0x01, 0x02
KEY_ACTOR, KEY_COUNTER, KEY_STRING = 0x11, 0x13, 0x15
INSERT, ACTION, VALUE_META, VALUE = 0x34, 0x42, 0x56, 0x57
PRED_COUNT, PRED_ACTOR, PRED_COUNTER = 0x70, 0x71, 0x73

# Only finds the entry in a change; whether the change is right is told by spelling it afresh.
_ENTRY_CHANGE = re.compile(
    rb".{50,70}?\x70\x02\x7f\x40(?P<key>[0-9a-f]{64})\x01\x7f\x01\x7f[\x80-\xff]{0,3}[\0-\x7f]"
    rb"(?P<raw>.*)\x7f\0",
    re.DOTALL,
)


def require(condition: object, flaw: PeerFlaw = PeerFlaw.MALFORMED) -> None:
    if not condition:
        raise Misconduct(flaw)


def uleb(number: int) -> bytes:
    out = bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    out.append(number)
    return bytes(out)


class ByteReader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def take(self, size: int) -> bytes:
        start = self._at
        self._at += size
        if self._at > len(self._data):
            raise Misconduct(PeerFlaw.MALFORMED)
        return self._data[start : self._at]

    def number(self, *, signed: bool = False) -> int:
        """A LEB128 number of at most nine bytes, in its shortest form."""
        value = previous = 0
        for shift in range(0, 63, 7):
            if self._at >= len(self._data):
                break
            byte = self._data[self._at]
            self._at += 1
            value |= (byte & 127) << shift
            if byte < 128:
                if shift and byte == (127 if signed and previous & 64 else 0):
                    break
                return value - (128 << shift) if signed and byte & 64 else value
            previous = byte
        raise Misconduct(PeerFlaw.MALFORMED)

    def count(self, most: int) -> int:
        number = self.number()
        require(number <= most, PeerFlaw.OVERSIZED)
        return number

    def blob(self) -> bytes:
        return self.take(self.number())

    def hashes(self, most: int) -> list[bytes]:
        return [self.take(32) for _ in range(self.count(most))]


def write_message(changes: Sequence[bytes]) -> bytes:
    """A sync message that only carries changes."""
    return b"\x42\0\0\0" + uleb(len(changes)) + b"".join(uleb(len(c)) + c for c in changes)


def read_message(data: bytes, most: int) -> tuple[list[bytes], list[bytes]]:
    """The heads and the changes of a sync message, at most `most` of each."""
    reader = ByteReader(data)
    require(reader.take(1) in (b"\x42", b"\x43"))
    heads = reader.hashes(most)
    reader.hashes(most)  # needs
    for _ in range(reader.count(16)):  # Bloom filters: our heads are exact without them
        reader.hashes(most)
        reader.blob()
    return heads, [reader.blob() for _ in range(reader.count(most))]


def split_chunks(document: bytes, most: int) -> list[bytes]:
    """The chunks that a file holds one after another: at least one, and at most `most`."""
    reader, chunks = ByteReader(document), list[bytes]()
    while reader.left or not chunks:
        require(len(chunks) < most, PeerFlaw.OVERSIZED)
        head, body = reader.take(9), reader.blob()
        chunks.append(head + uleb(len(body)) + body)
    return chunks


class Change(NamedTuple):
    data: bytes
    hash: bytes
    deps: list[bytes]
    actors: list[bytes]  # its author first
    seq: int
    start_op: int
    columns: dict[int, bytes]


def read_change(data: bytes) -> Change:
    """One uncompressed change chunk, with no time, message or extra bytes."""
    reader = ByteReader(data)
    start = reader.take(9)
    require(start[:4] == MAGIC)
    require(start[8] != _DEFLATED_CHANGE, PeerFlaw.INFLATED)
    digest = hashlib.sha256(data[8:]).digest()
    require(start[8] == _CHANGE and start[4:8] == digest[:4] and reader.number() == reader.left)
    deps = reader.hashes(limits.NOTE_ACTORS)
    actors = [reader.blob()]
    seq, start_op = reader.number(), reader.number()
    require(reader.take(2) == b"\0\0")
    actors += [reader.blob() for _ in range(reader.count(limits.NOTE_ACTORS))]
    layout = [(reader.number(), reader.number()) for _ in range(reader.count(16))]
    columns: dict[int, bytes] = {}
    for column, size in layout:
        require(not column & _DEFLATED_COLUMN, PeerFlaw.INFLATED)
        require(size)
        columns[column] = reader.take(size)
    require(not reader.left and sorted(columns) == [column for column, _ in layout])
    return Change(data, digest, deps, actors, seq, start_op, columns)


def read_runs(column: bytes, most: int, *, signed: bool = False) -> list[int | None]:
    """Expand a run-length encoded column of at most `most` numbers."""
    reader = ByteReader(column)
    values: list[int | None] = []
    while reader.left:
        run = reader.number(signed=True)
        length = abs(run) or reader.number()
        require(len(values) + length <= most, PeerFlaw.INFLATED)
        require(length)
        if run > 0:
            values += [reader.number(signed=signed)] * run
        elif run < 0:
            values += [reader.number(signed=signed) for _ in range(length)]
        else:
            values += [None] * length
    return values


def read_deltas(column: bytes, most: int) -> list[int | None]:
    total = 0
    steps = read_runs(column, most, signed=True)
    return [None if step is None else (total := total + step) for step in steps]


def read_flags(column: bytes, most: int) -> list[bool]:
    reader = ByteReader(column)
    values: list[bool] = []
    flag = False
    while reader.left:
        length = reader.number()
        require(len(values) + length <= most, PeerFlaw.INFLATED)
        require(length or not (values or flag))
        values += [flag] * length
        flag = not flag
    return values


def spell_entry_change(raw: bytes) -> bytes:
    """The one change that stands for an entry, byte for byte as Automerge writes it."""
    id = hashlib.sha256(raw[:-64]).digest()
    meta = b"\x7f" + uleb(len(raw) << 4 | 7)
    body = b"".join((
        b"\0\x20", id, b"\1\1\0\0\0",
        b"\x06\x15\x42\x34\1\x42\2\x56", uleb(len(meta)), b"\x57", uleb(len(raw)), b"\x70\2",
        b"\x7f\x40", id.hex().encode(), b"\1\x7f\1", meta, raw, b"\x7f\0",
    ))  # fmt: skip
    chunk = b"\1" + uleb(len(body)) + body
    return MAGIC + hashlib.sha256(chunk).digest()[:4] + chunk


def spell_message(raws: Sequence[bytes]) -> bytes:
    return write_message([spell_entry_change(raw) for raw in raws])


def screen_entry_changes(changes: Sequence[bytes]) -> dict[str, bytes]:
    """Check that each is the one change that stands for some entry. Returns those, by key."""
    found = dict(map(screen_entry_change, changes))
    require(len(found) == len(changes), PeerFlaw.REUSED_ACTOR)
    return found


def screen_entry_change(data: bytes) -> tuple[str, bytes]:
    if found := _ENTRY_CHANGE.fullmatch(data):
        raw = found["raw"]
        if 64 < len(raw) <= limits.ENTRY_BYTES and data == spell_entry_change(raw):
            return found["key"].decode(), raw
    raise Misconduct(_flaw_in(data))


def _flaw_in(data: bytes) -> PeerFlaw:
    change = read_change(data)
    columns = change.columns
    if columns.get(PRED_COUNT) != b"\x7f\0" or columns.get(ACTION) != b"\x7f\x01":
        read_runs(columns.get(ACTION, b""), limits.PAGE_ENTRIES)
        overwrites = any(read_runs(columns.get(PRED_COUNT, b""), 1024))
        return PeerFlaw.TAMPERED if overwrites else PeerFlaw.MALFORMED
    raw = columns.get(VALUE, b"")
    if len(raw) > limits.ENTRY_BYTES:
        return PeerFlaw.OVERSIZED
    id = hashlib.sha256(raw[:-64]).digest()
    if columns.get(KEY_STRING) != b"\x7f\x40" + id.hex().encode():
        return PeerFlaw.TAMPERED
    return (
        PeerFlaw.MALFORMED if (change.actors[0], change.seq) == (id, 1) else PeerFlaw.REUSED_ACTOR
    )
