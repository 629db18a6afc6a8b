"""The frames that replicas exchange: a kind byte, then fixed big-endian fields."""

import struct
from enum import IntEnum
from typing import Any, NamedTuple, assert_never

from p2p_universalis.replica import limits
from p2p_universalis.replica.host import Misconduct, PeerFlaw
from p2p_universalis.storage.store import ChapterSummary

VERSION = 1
TAG_BYTES = 8
ASKING = b"\1", b"\5"
"""The kinds by which entries are fetched: a hello and a pull."""
_LINE = struct.Struct(">II32s")
_OFFER = struct.Struct(">I32s")


class SyncHello(NamedTuple):
    first: bool  # asks for a Hello in return
    tag: bytes
    summaries: dict[int, ChapterSummary]


class Summaries(NamedTuple):
    summaries: dict[int, ChapterSummary]


class Mention(NamedTuple):
    entries: list[tuple[int, bytes]]  # chapter and id


class Push(NamedTuple):
    chapter: int
    reached: list[bytes]  # the tags of replicas that need no relay
    message: bytes


class Pull(NamedTuple):
    serial: int
    chapter: int
    start: int
    message: bytes


class ChangePage(NamedTuple):
    serial: int
    next: int  # where to pull from next, or 0 at the end of the chapter
    message: bytes


class Seen(NamedTuple):
    first: bool  # asks for a Seen in return
    seen: bytes
    signed: bool = False


class NotesPurpose(IntEnum):
    FRESH = 0
    ANSWER = 1
    DISPUTE = 2
    REBUTTAL = 3


class Notes(NamedTuple):
    purpose: NotesPurpose
    message: bytes
    signed: bool = False
    more: bool = False  # a signed message goes on in the next such frame


Frame = SyncHello | Summaries | Mention | Push | Pull | ChangePage | Seen | Notes


def encode(frame: Frame) -> bytes:
    match frame:
        case SyncHello(first, tag, summaries):
            return bytes([1, VERSION, first]) + tag + _lines(summaries)
        case Summaries(summaries):
            return b"\2" + _lines(summaries)
        case Mention(entries):
            return b"\3" + b"".join(_OFFER.pack(*entry) for entry in entries)
        case Push(chapter, reached, message):
            return struct.pack(">BIB", 4, chapter, len(reached)) + b"".join(reached) + message
        case Pull(serial, chapter, start, message):
            return struct.pack(">BIII", 5, serial, chapter, start) + message
        case ChangePage(serial, next, message):
            return struct.pack(">BII", 6, serial, next) + message
        case Seen(first, seen, signed):
            return bytes([9 if signed else 7, first]) + seen
        case Notes(purpose, message, signed, more):
            return bytes([10, purpose, more] if signed else [8, purpose]) + message
    assert_never(frame)


def decode(data: bytes) -> Frame | None:
    """Returns None for a kind of frame from a later version. Raises Misconduct."""
    if len(data) > limits.FRAME_BYTES:
        raise Misconduct(PeerFlaw.OVERSIZED)
    try:
        return _decode(data[0], data[1:])
    except (struct.error, IndexError, ValueError):
        raise Misconduct(PeerFlaw.MALFORMED) from None


def _decode(kind: int, body: bytes) -> Frame | None:
    match kind:
        case 1:
            _version, first, tag, rest = _split(">B?8s", body)
            return SyncHello(first, tag, _summaries(rest))
        case 2:
            return Summaries(_summaries(body))
        case 3:
            return Mention(list(_OFFER.iter_unpack(body)))
        case 4:
            chapter, count, rest = _split(">IB", body)
            *reached, message = _split(">" + "8s" * count, rest)
            return Push(chapter, reached, message)
        case 5:
            return Pull(*_split(">III", body))
        case 6:
            return ChangePage(*_split(">II", body))
        case 7:
            return Seen(*_split(">?", body))
        case 8:
            return Notes(NotesPurpose(body[0]), body[1:])
        case 9:
            first, seen = _split(">?", body)
            return Seen(first, seen, signed=True)
        case 10:
            purpose, more, part = _split(">B?", body)
            return Notes(NotesPurpose(purpose), part, signed=True, more=more)
    return None


def _split(layout: str, body: bytes) -> tuple[Any, ...]:
    return (*struct.unpack_from(layout, body), body[struct.calcsize(layout) :])


def _lines(summaries: dict[int, ChapterSummary]) -> bytes:
    return b"".join(_LINE.pack(chapter, *summary) for chapter, summary in summaries.items())


def _summaries(body: bytes) -> dict[int, ChapterSummary]:
    return {
        chapter: ChapterSummary(entries, digest)
        for chapter, entries, digest in _LINE.iter_unpack(body)
    }
