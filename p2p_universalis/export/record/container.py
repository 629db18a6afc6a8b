"""The file around a record's documents: a header, frames, and a checksum."""

import hashlib
import os
import struct
from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec

from p2p_universalis.bundles import files
from p2p_universalis.ledger.entries import Count
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.storage.failures import TooNew
from p2p_universalis.words.i18n import N_, _
from p2p_universalis.words.lines import one_line

MAGIC = b"\x89UNIV-RECORD\r\n\x1a\n"
VERSION = 1
MAX_FILE_BYTES = 2**30
MAX_FRAME_BYTES = 4 * 2**20
MAX_SIGNED = 2_000_000

_HEAD = struct.Struct(">16sHQ")  # magic, version, the file's length
_CHECKSUM_BYTES = 32
_BLOCK = 2**20


class RecordManifest(msgspec.Struct, frozen=True):
    lineage: Lineage
    entries: Annotated[int, msgspec.Meta(ge=1, lt=2**32)]
    votes: Count


class RecordFlaw(StrEnum):
    UNKNOWN = auto()
    TRUNCATED = auto()
    PADDED = auto()
    DAMAGED = auto()
    OVERSIZED = auto()
    ALTERED = auto()
    FALSE_RESULT = auto()
    NO_READER = auto()


_WORDS = {
    RecordFlaw.UNKNOWN: N_(
        "{path} is not the record of a game. Check that it is the file that you were sent; if it "
        "came in an archive, unpack it first."
    ),
    RecordFlaw.TRUNCATED: N_(
        "The record {path} is cut short. Let the download or copy finish, or ask for it again."
    ),
    RecordFlaw.PADDED: N_(
        "Something has been added after the end of the record {path}. Ask for it again."
    ),
    RecordFlaw.DAMAGED: N_(
        "The record {path} is damaged: it does not match its checksum. Ask for it again."
    ),
    RecordFlaw.OVERSIZED: N_(
        "{path} is over the limit for a record (1 GB, two million entries and votes). A player "
        "can check the saved game instead."
    ),
    RecordFlaw.ALTERED: N_(
        "The record {path} has been altered, or was written by a faulty program: its parts do "
        "not fit together. Ask another player for one."
    ),
    RecordFlaw.FALSE_RESULT: N_(
        "The record {path} has been altered: it gives a result of an auction, roll or vote that "
        "the players did not sign. Ask another player for one."
    ),
    RecordFlaw.NO_READER: N_(
        "The record {path} could not be checked, because the program that reads it did not "
        "start. Close other programs and try again."
    ),
}


class BadRecord(Exception):
    def __init__(self, path: Path, flaw: RecordFlaw) -> None:
        super().__init__(path, flaw)
        self.kind = flaw
        self.message = _(_WORDS[flaw]).format(path=one_line(str(path)))


def wrap(frames: Iterable[bytes]) -> bytes:
    body = b"".join(len(frame).to_bytes(4) + frame for frame in frames)
    whole = _HEAD.pack(MAGIC, VERSION, _HEAD.size + len(body) + _CHECKSUM_BYTES) + body
    return whole + hashlib.sha256(whole).digest()


def is_record(path: Path) -> bool:
    with files.reading(path) as file:
        return files.read(file, path, len(MAGIC)) == MAGIC


def unwrap(file: BinaryIO, path: Path) -> Iterator[bytes]:
    """The frames. The checksum is checked first, so that an accident is not taken for a forgery."""

    def take(size: int) -> bytes:
        if len(data := files.read(file, path, size)) < size:
            raise BadRecord(path, RecordFlaw.TRUNCATED)
        return data

    end = _checked_length(file, path) - _CHECKSUM_BYTES
    file.seek(0)
    checksum = hashlib.sha256()
    for start in range(0, end, _BLOCK):
        checksum.update(take(min(_BLOCK, end - start)))
    if take(_CHECKSUM_BYTES) != checksum.digest():
        raise BadRecord(path, RecordFlaw.DAMAGED)
    file.seek(_HEAD.size)
    while file.tell() < end:
        size = int.from_bytes(take(4))
        if size > min(MAX_FRAME_BYTES, end - file.tell()):
            raise BadRecord(path, RecordFlaw.ALTERED)
        yield take(size)


def _checked_length(file: BinaryIO, path: Path) -> int:
    size, head = os.fstat(file.fileno()).st_size, files.read(file, path, _HEAD.size)
    if not MAGIC.startswith(head[: len(MAGIC)]):
        raise BadRecord(path, RecordFlaw.UNKNOWN)
    if len(head) < _HEAD.size:
        raise BadRecord(path, RecordFlaw.TRUNCATED)
    _magic, version, length = _HEAD.unpack(head)
    if version > VERSION:
        raise TooNew(path, version)
    if size > MAX_FILE_BYTES:
        raise BadRecord(path, RecordFlaw.OVERSIZED)
    if version < 1 or not _HEAD.size + _CHECKSUM_BYTES <= length <= MAX_FILE_BYTES:
        raise BadRecord(path, RecordFlaw.DAMAGED)
    if size != length:
        raise BadRecord(path, RecordFlaw.TRUNCATED if size < length else RecordFlaw.PADDED)
    return size
