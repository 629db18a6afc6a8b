"""The store's file: its layout, and what can be done with one that must not be opened."""

import itertools
import mmap
import re
import sqlite3
import struct
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from p2p_universalis import system

FORMAT = 2
"""The newest. A store is of format 1, which the first release can open, until it needs votes."""

APPLICATION_ID = int.from_bytes(b"Univ")
SCHEMA = f"""
BEGIN;
CREATE TABLE entries (
    seq INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, chapter INTEGER NOT NULL,
    author BLOB NOT NULL, raw BLOB NOT NULL);
CREATE INDEX entries_by_chapter ON entries (chapter);
CREATE TABLE chapters (number INTEGER PRIMARY KEY, entries INTEGER NOT NULL, digest BLOB);
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE notes (seq INTEGER PRIMARY KEY, change BLOB NOT NULL);
CREATE TABLE cache (
    shelf TEXT NOT NULL, key BLOB NOT NULL, value BLOB NOT NULL, PRIMARY KEY (shelf, key));
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
COMMIT;
"""
TO_FORMAT_2 = (
    """CREATE TABLE votes (
    seq INTEGER PRIMARY KEY, id BLOB NOT NULL, depth INTEGER NOT NULL, sitting BLOB NOT NULL,
    epoch INTEGER NOT NULL, raw BLOB NOT NULL)""",
    "CREATE INDEX votes_by_epoch ON votes (sitting, epoch)",
    "PRAGMA user_version = 2",
)

# SQLite notices broken structure but not changed content, so each value carries a checksum.
# The mark and the number (0 unless an entry or a vote) let those be found in a wrecked file.
_MARK = b"\xf5Un\x01"
_LABEL = struct.Struct(">4sIII")  # mark, seq, length, CRC-32


def wrap(data: bytes, seq: int = 0) -> bytes:
    return _LABEL.pack(_MARK, seq, len(data), zlib.crc32(data)) + data


def unwrap(blob: object) -> bytes | None:
    if not isinstance(blob, bytes) or len(blob) < _LABEL.size:
        return None
    _, _, length, checksum = _LABEL.unpack_from(blob)
    data = blob[_LABEL.size :]
    return data if (len(data), zlib.crc32(data)) == (length, checksum) else None


def unwrap_start(data: bytes) -> bytes | None:
    """Like `unwrap`, where the rest of an older and longer value may follow."""
    length = _LABEL.unpack_from(data)[2] if len(data) >= _LABEL.size else 0
    return unwrap(data[: _LABEL.size + length])


def uri(path: Path, options: str) -> str:
    return f"{system.sqlite_uri(path.absolute())}?{options}"


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _holds_bytes(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False


def has_log(path: Path) -> bool:
    """Whether the newest pages may lie beside the store, as after a crash."""
    return _holds_bytes(_beside(path, "-wal"))


def is_blank(path: Path) -> bool:
    """Whether the store is missing or empty. Opening such a one would discard its log."""
    return not _holds_bytes(path)


def peek_format(path: Path) -> int:
    """The format of the store at `path`, or 0 if unclear, found without writing anything."""
    formats = [0]
    # Through SQLite, since closing a descriptor of our own would drop this process's locks.
    with (
        suppress(sqlite3.Error, UnicodeDecodeError),
        closing(sqlite3.connect(uri(path, "mode=ro&immutable=1"), uri=True)) as db,
    ):
        if db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
            formats.append(db.execute("PRAGMA user_version").fetchone()[0])
    # After a crash the newest copy of page 1 may be in the write-ahead log alone.
    with suppress(OSError, struct.error), _beside(path, "-wal").open("rb") as log:
        page_size, salt = struct.unpack(">8xI4x8s8x", log.read(32))
        while page_size >= 512:
            page, page_salt, version, application = struct.unpack(">I4x8s68xI4xI", log.read(96))
            if page_salt != salt:
                break
            if page == 1 and application == APPLICATION_ID:
                formats.append(version)
            log.seek(page_size - 72, 1)
    return max(formats)


def set_aside(path: Path) -> Path:
    """Rename a closed, damaged store and its side files to a name not yet in use."""
    suffixes = ("-wal", "-shm", "")  # the log first: a new store must never inherit it
    names = (_beside(path, f".damaged-{number}") for number in itertools.count(1))
    target = next(n for n in names if not any(_beside(n, s).exists() for s in suffixes))
    for suffix in suffixes:
        with suppress(FileNotFoundError):
            system.replace(_beside(path, suffix), _beside(target, suffix))
    return target


def salvage(path: Path) -> Iterator[bytes]:
    """Yield every entry still readable in a closed, damaged store, in order, then the votes.

    The files are searched byte by byte, so this works even with the header gone. Only entries
    too long for one page need SQLite. What comes out must be verified like anyone else's bytes.
    """
    with ExitStack() as stack:
        files: list[mmap.mmap] = []
        for name in (path, _beside(path, "-wal")):
            with suppress(OSError, ValueError), name.open("rb") as file:
                view = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                files.append(stack.enter_context(view))
        places = sorted(
            (*_LABEL.unpack_from(view, found.start())[1:], index, found.start())
            for index, view in enumerate(files)
            for found in re.finditer(re.escape(_MARK), view)
            if found.start() + _LABEL.size <= len(view)
        )
        db = None
        with suppress(sqlite3.Error, UnicodeDecodeError):
            db = stack.enter_context(closing(sqlite3.connect(uri(path, "mode=ro"), uri=True)))
            db.execute("PRAGMA writable_schema = ON")  # tolerates a truncated file
        for (seq, length, _), copies in itertools.groupby(places, lambda place: place[:3]):
            if seq == 0 or length > 1 << 20:
                continue
            blobs = (files[index][at : at + _LABEL.size + length] for *_, index, at in copies)
            if raw := next(filter(None, map(unwrap, blobs)), None) or _ask(db, seq):
                yield raw


def _ask(db: sqlite3.Connection | None, seq: int) -> bytes | None:
    with suppress(sqlite3.Error, UnicodeDecodeError):
        if db and (row := db.execute("SELECT raw FROM entries WHERE seq = ?", (seq,)).fetchone()):
            return unwrap(row[0])
    return None
