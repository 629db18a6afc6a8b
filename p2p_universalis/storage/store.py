"""One seat's copy of a game on disk: every accepted entry, in the order it was accepted.

Every write goes through `Store.write`, so a simulator overrides that one method to fail or crash.
"""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from p2p_universalis import system
from p2p_universalis.storage.failures import (
    StoreDamaged,
    StoreFull,
    TooNew,
    store_failure,
    why_not_written,
)
from p2p_universalis.storage.store_file import (
    APPLICATION_ID,
    FORMAT,
    SCHEMA,
    TO_FORMAT_2,
    has_log,
    peek_format,
    unwrap,
    uri,
    wrap,
)

_PAGE = 256  # rows fetched at a time


class StoredEntry(NamedTuple):
    id: bytes
    chapter: int
    author: bytes
    raw: bytes


class ChapterSummary(NamedTuple):
    """A chapter in brief. Equal summaries mean equal sets of entries."""

    entries: int
    digest: bytes


class Store:
    def __init__(self, connection: sqlite3.Connection, *, read_only: bool = False) -> None:
        self._db = connection
        self._durable = True
        self._path: Path | None = None
        self.read_only = read_only
        self.format: int = self.read("PRAGMA user_version")[0][0]

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> Self:
        """Open a store, creating it if need be.

        A read-only one may sit beside a running player, and sees the store as it was on opening.
        Raises TooNew, StoreDamaged, StoreFull, or, if read-only, FileNotFoundError.
        """
        if path.exists():
            if (version := peek_format(path)) > FORMAT:
                raise TooNew(path, version)
        elif read_only:
            raise FileNotFoundError(path)
        else:
            try:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # SQLite gives its side files the mode of the main one.
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            except OSError as error:
                raise StoreFull(str(error)) from error
        if not read_only:
            return cls._connect(path, uri(path, "mode=rw"), read_only)
        try:
            return cls._connect(path, uri(path, "mode=ro"), read_only)
        except StoreFull:
            # Readers share a side file with the player. If it cannot be made, nobody is playing.
            alone = f"vfs={system.SQLITE_WITHOUT_LOCKS}" if has_log(path) else "immutable=1"
            return cls._connect(path, uri(path, f"mode=ro&{alone}"), read_only, alone=True)

    @classmethod
    def memory(cls) -> Self:
        return cls._connect(Path(), ":memory:", False)

    @classmethod
    def _connect(cls, path: Path, address: str, read_only: bool, *, alone: bool = False) -> Self:
        try:
            db = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise store_failure(error) from error
        try:
            if alone:  # SQLite then keeps the log's index in memory.
                db.execute("PRAGMA locking_mode = EXCLUSIVE")
            _prepare(db, path, read_only)
        except BaseException as error:
            db.close()
            if isinstance(error, sqlite3.Error | UnicodeDecodeError):
                raise store_failure(error) from error
            raise
        store = cls(db, read_only=read_only)
        store._path = path if path.name else None
        return store

    def close(self) -> None:
        self._db.close()

    def why_full(self, failure: StoreFull) -> str:
        """The system's own words for why a write failed, as far as they can be found."""
        return why_not_written(failure, self._path) if self._path else str(failure)

    def check_structure(self) -> None:
        """Read every page, those of the indexes too. Raises StoreDamaged."""
        if (found := self.read("PRAGMA integrity_check(1)")[0][0]) != "ok":
            raise StoreDamaged(found)

    def allow_votes(self) -> None:
        """Move on to format 2."""
        if self.format == 1:
            self.write(lambda db: [db.execute(statement) for statement in TO_FORMAT_2])
            self.format = 2

    def write(self, work: Callable[[sqlite3.Connection], object], *, durable: bool = True) -> None:
        """Run `work` as one transaction. Unless `durable`, a power cut may undo it as a whole."""
        if self.read_only:
            raise StoreFull("the store is open for reading only")
        db = self._db
        try:
            if durable != self._durable:
                db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                self._durable = durable
            db.execute("BEGIN IMMEDIATE")
            try:
                work(db)
                db.execute("COMMIT")
            finally:
                if db.in_transaction:
                    with suppress(sqlite3.Error):
                        db.execute("ROLLBACK")
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.Error as error:
            raise store_failure(error) from error

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Many reads under one lock, which costs more than a read does. Write nothing meanwhile."""
        if self._db.in_transaction:
            yield
            return
        self.read("BEGIN")
        try:
            yield
        finally:
            if self._db.in_transaction:
                self.read("COMMIT")

    def read(self, query: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise store_failure(error) from error

    def _blob(self, query: str, *values: object) -> bytes | None:
        rows = self.read(query, *values)
        return intact(rows[0][0]) if rows else None

    # Entries

    def append(self, records: Iterable[StoredEntry]) -> None:
        """Store all of `records` durably, or none. Those already held are skipped."""
        batch = list(records)

        def work(db: sqlite3.Connection) -> None:
            seq = self.last_seq
            added: dict[int, int] = {}
            for record in batch:
                row = (seq + 1, record.id, record.chapter, record.author, wrap(record.raw, seq + 1))
                if db.execute("INSERT OR IGNORE INTO entries VALUES (?,?,?,?,?)", row).rowcount:
                    seq += 1
                    added[record.chapter] = added.get(record.chapter, 0) + 1
            db.executemany(
                "INSERT INTO chapters VALUES (?, ?, NULL) ON CONFLICT (number)"
                " DO UPDATE SET entries = entries + excluded.entries, digest = NULL",
                added.items(),
            )

        if batch:
            self.write(work)

    def has(self, id: bytes) -> bool:
        return bool(self.read("SELECT 1 FROM entries WHERE id = ?", id))

    def lacking(self, ids: Iterable[bytes]) -> list[bytes]:
        """Those that are not stored, in the order given."""
        asked, held = list(ids), set[bytes]()
        for start in range(0, len(asked), _PAGE):
            some = asked[start : start + _PAGE]
            query = f"SELECT id FROM entries WHERE id IN ({','.join('?' * len(some))})"
            held.update(id for (id,) in self.read(query, *some))
        return [id for id in asked if id not in held]

    def raw(self, id: bytes) -> bytes | None:
        return self._blob("SELECT raw FROM entries WHERE id = ?", id)

    @property
    def last_seq(self) -> int:
        """Entries are numbered from 1 without gaps, so this is also their count."""
        return int(self.read("SELECT max(seq) FROM entries")[0][0] or 0)

    def since(self, seq: int) -> Iterator[tuple[int, bytes]]:
        """Stream the entries after `seq`, in order. It is safe to write meanwhile."""
        query = "SELECT seq, raw FROM entries WHERE seq > ? ORDER BY seq LIMIT ?"
        while rows := self.read(query, seq, _PAGE):
            for found, blob in rows:
                seq += 1
                if found != seq:
                    raise StoreDamaged(f"entry {seq} is missing")
                yield seq, intact(blob)

    def chapter(self, number: int) -> list[StoredEntry]:
        """A chapter's entries in the order they were stored."""
        rows = self.read(
            "SELECT id, author, raw FROM entries WHERE chapter = ? ORDER BY seq", number
        )
        return [StoredEntry(id, number, author, intact(blob)) for id, author, blob in rows]

    def page(self, chapter: int, start: int, entries: int, size: int) -> list[bytes]:
        """Up to `entries` of a chapter from position `start`, ending after `size` bytes."""
        query = "SELECT length(raw) FROM entries WHERE chapter = ? ORDER BY seq LIMIT ?, ?"
        count = 0
        for (length,) in self.read(query, chapter, start, entries):
            count += 1
            size -= length or 0
            if size <= 0:
                break
        query = "SELECT raw FROM entries WHERE chapter = ? ORDER BY seq LIMIT ?, ?"
        return [intact(blob) for (blob,) in self.read(query, chapter, start, count)]

    def summaries(self, first: int = 0, last: int = 2**32) -> dict[int, ChapterSummary]:
        """The summary of each chapter from `first` to `last` that has any entries."""
        found: dict[int, ChapterSummary] = {}
        fresh: list[tuple[bytes, int]] = []
        query = "SELECT number, entries, digest FROM chapters WHERE number BETWEEN ? AND ?"
        for number, entries, digest in self.read(query, first, last):
            if digest is None:
                ids = self.read("SELECT id FROM entries WHERE chapter = ?", number)
                if len(ids) != entries or not all(isinstance(id, bytes) for (id,) in ids):
                    raise StoreDamaged(f"chapter {number} is incomplete")
                digest = hashlib.sha256(b"".join(sorted(id for (id,) in ids))).digest()
                fresh.append((digest, number))
            found[number] = ChapterSummary(entries, digest)
        if fresh:
            update = "UPDATE chapters SET digest = ? WHERE number = ?"
            with suppress(StoreFull):
                self.write(lambda db: db.executemany(update, fresh), durable=False)
        return found

    # Settings

    def setting(self, name: str) -> bytes | None:
        return self._blob("SELECT value FROM settings WHERE name = ?", name)

    def set_setting(self, name: str, value: bytes | None, *, durable: bool = True) -> None:
        self.write(lambda db: _set(db, name, value), durable=durable)

    # The notebook's history

    def notes(self) -> list[bytes]:
        return [intact(blob) for (blob,) in self.read("SELECT change FROM notes ORDER BY seq")]

    def write_notes(
        self, changes: Iterable[bytes], settings: dict[str, bytes | None], *, replace: bool = False
    ) -> None:
        """Extend or replace the history, together with the settings that describe it."""

        def work(db: sqlite3.Connection) -> None:
            if replace:
                db.execute("DELETE FROM notes")
            db.executemany("INSERT INTO notes (change) VALUES (?)", ((wrap(c),) for c in changes))
            for name, value in settings.items():
                _set(db, name, value)

        self.write(work)

    # A cache that can be thrown away. It never outlives the entries stored before it.

    def cached(self, part: str, key: bytes) -> bytes | None:
        return self._blob("SELECT value FROM cache WHERE shelf = ? AND key = ?", part, key)

    def cache(self, rows: Iterable[tuple[str, bytes, bytes | None]]) -> None:
        """Write all of `rows` or none. A value of None deletes its key."""

        def work(db: sqlite3.Connection) -> None:
            for part, key, value in rows:
                if value is None:
                    db.execute("DELETE FROM cache WHERE shelf = ? AND key = ?", (part, key))
                else:
                    db.execute("REPLACE INTO cache VALUES (?, ?, ?)", (part, key, wrap(value)))

        self.write(work, durable=False)

    def clear_cache(self) -> None:
        self.write(lambda db: db.execute("DELETE FROM cache"), durable=False)


def _prepare(db: sqlite3.Connection, path: Path, read_only: bool) -> None:
    if read_only:
        db.execute("BEGIN")
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    blank = db.execute("SELECT 1 FROM sqlite_master").fetchone() is None
    if application == APPLICATION_ID and version > FORMAT:
        raise TooNew(path, version)
    if (read_only or not blank) and (application != APPLICATION_ID or version < 1):
        raise StoreDamaged("not a game store")
    if not read_only:
        db.execute("PRAGMA fullfsync = ON")  # See `system.sync`.
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        # Ids are random, so a batch of entries touches as many pages of their index.
        db.execute("PRAGMA cache_size = -6144")
        db.execute("PRAGMA wal_autocheckpoint = 2000")
        db.execute("PRAGMA journal_size_limit = 8388608")
        if blank:
            db.executescript(SCHEMA)


def _set(db: sqlite3.Connection, name: str, value: bytes | None) -> None:
    if value is None:
        db.execute("DELETE FROM settings WHERE name = ?", (name,))
    else:
        db.execute("REPLACE INTO settings VALUES (?, ?)", (name, wrap(value)))


def intact(blob: object) -> bytes:
    data = unwrap(blob)
    if data is None:
        raise StoreDamaged("a checksum does not match")
    return data
