"""The votes of a format 2 game. They lie beside the entries, as a later one replaces an earlier."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from p2p_universalis.storage.store import Store, intact
from p2p_universalis.storage.store_file import wrap

EpochKey = tuple[bytes, int]
"""A sitting, and the number of one of its epochs."""

_LABEL = 2**31  # `salvage` sorts by the label, and a vote is of use only after the entries.
_IN_ORDER = "ORDER BY depth, sitting, epoch, seq"


class StoredVote(NamedTuple):
    id: bytes
    depth: int
    """Of the sitting's root."""
    sitting: bytes
    epoch: int
    raw: bytes
    covers: Sequence[bytes] = ()
    """The ids of the votes that it replaces."""


class VoteStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def last_seq(self) -> int:
        """It rises with every vote stored."""
        rows = self._read("SELECT max(seq) FROM votes")
        return int(rows[0][0] or 0) if rows else 0

    @property
    def count(self) -> int:
        rows = self._read("SELECT count(*) FROM votes")
        return int(rows[0][0]) if rows else 0

    def add(self, votes: Sequence[StoredVote], *, durable: bool) -> None:
        """Store all of `votes`, or none."""

        def work(db: sqlite3.Connection) -> None:
            for seq, vote in enumerate(votes, self.last_seq + 1):
                id, depth, sitting, epoch, raw, covers = vote
                row = seq, id, depth, sitting, epoch, wrap(raw, _LABEL + seq % _LABEL)
                db.execute("INSERT INTO votes VALUES (?,?,?,?,?,?)", row)
                db.executemany(
                    "DELETE FROM votes WHERE sitting = ? AND epoch = ? AND id = ?",
                    ((sitting, epoch, covered) for covered in covers),
                )

        self._store.write(work, durable=durable)

    def since(self, seq: int) -> list[bytes]:
        """The votes stored after `seq`, by sitting and then by epoch."""
        rows = self._read(f"SELECT raw FROM votes WHERE seq > ? {_IN_ORDER}", seq)
        return [intact(blob) for (blob,) in rows]

    def of(self, epoch: EpochKey) -> list[bytes]:
        query = "SELECT raw FROM votes WHERE sitting = ? AND epoch = ? ORDER BY seq"
        return [intact(blob) for (blob,) in self._read(query, *epoch)]

    def digest(self, epoch: EpochKey) -> bytes:
        """Equal digests mean equal sets of votes."""
        rows = self._read("SELECT id FROM votes WHERE sitting = ? AND epoch = ?", *epoch)
        return _digest(id for (id,) in rows)

    def digests(self) -> Iterator[tuple[EpochKey, bytes]]:
        """Of every epoch, in order."""
        rows = self._read(f"SELECT sitting, epoch, id FROM votes {_IN_ORDER}")
        for epoch, votes in groupby(rows, lambda row: (row[0], row[1])):
            yield epoch, _digest(id for *_, id in votes)

    def _read(self, query: str, *values: object) -> list[Any]:
        return self._store.read(query, *values) if self._store.format > 1 else []


def _digest(ids: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(sorted(ids))).digest()
