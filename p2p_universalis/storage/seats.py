"""The player's data folder: one folder for each seat, with its key, its store and its lock."""

import os
import re
import sqlite3
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.storage.atomic import write_privately
from p2p_universalis.storage.failures import (
    CannotRead,
    CannotWrite,
    NoSavedGame,
    SeatDamaged,
    SeatInUse,
    StoreDamaged,
    TooNew,
    as_cannot_read,
    as_cannot_write,
    store_failure,
)
from p2p_universalis.storage.vote_record import VoteRecordFile

FORMAT = 1
STORE = "game.sqlite"
SeatFailure = SeatDamaged | CannotRead | TooNew
_INFO, _SPARE = "seat.json", "seat.spare.json"
_SEAT_FOLDER = re.compile("[0-9a-f]{12}-[0-9a-f]{8}")
_T = TypeVar("_T")
_Secret = Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]


class PhoneKeys(msgspec.Struct):
    """What lets phones find this laptop again after a restart, and prove who they are."""

    port: int = 0
    invitation: bytes = b""
    watching: bytes = b""
    guests: list[tuple[bytes, bytes]] = []
    """The key of each seat that is played from a phone, with that phone's secret."""
    serving: bool = False

    def serves(self, key: bytes) -> bool:
        return any(key == guest for guest, _secret in self.guests)


class SeatInfo(msgspec.Struct, kw_only=True):
    """What a seat needs besides the ledger. With these and its key, peers can refill the rest."""

    format: int
    title: str
    name: str
    founding: bytes
    lineage: Lineage
    code: str = ""
    watch_code: str = ""
    spectator: bool = False
    local: bool = False
    """All seats are played on this laptop, with no network."""
    pinned_format: int = 0
    """The format in which the host has chosen to start, if any."""
    record: str = ""
    """The token that this folder shares with the record of its votes."""
    folder: str = ""
    """The watched folder, if any."""
    phones: PhoneKeys = msgspec.field(default_factory=PhoneKeys)
    port: int = 0
    known: list[tuple[bytes, list[tuple[str, int]]]] = []
    introduced: list[bytes] = []
    """The peers to trust until the ledger here shows that we have joined."""
    opened: float = 0.0
    moved: float = 0.0
    """When the story last moved, by this machine's clock. For display only."""
    players: list[str] = []
    scene: int = 0
    moves: int = 0
    ended: bool = False

    @property
    def is_branch(self) -> bool:
        return len(self.lineage.games) > 1


class _Keys(msgspec.Struct):
    format: int
    secrets: Annotated[list[_Secret], msgspec.Meta(min_length=1)]


class _FileFormat(msgspec.Struct):
    format: int


def home() -> Path:
    if chosen := os.environ.get("UNIVERSALIS_HOME"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (pathlib raises on "~nobody")
    from platformdirs import user_data_path  # Costs 7 ms, so only when it is needed.

    return user_data_path("p2p-universalis", appauthor=False)


def make_folder(folder: Path) -> None:
    """Make the data folder or one inside it, for the owner's eyes only. Raises CannotWrite."""
    with as_cannot_write(folder):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def seat_folder(lineage: Lineage, identity: Identity) -> Path:
    """Named by ids alone, so that no player's text ever becomes a path."""
    return home() / "tables" / f"{lineage.games[-1].hex()[:12]}-{identity.key.hex()[:8]}"


class SavedSeat:
    def __init__(self, folder: Path, info: SeatInfo) -> None:
        self.folder = folder
        self.info = info
        self._lock: sqlite3.Connection | None = None

    @classmethod
    def create(cls, info: SeatInfo, identities: list[Identity]) -> "SavedSeat":
        seat = cls(seat_folder(info.lineage, identities[0]), info)
        make_folder(seat.folder)
        seat.save_keys(identities)
        if not info.local:
            seat.vote_record(identities[0]).begin()
        seat.save()
        return seat

    @classmethod
    def load(cls, folder: Path) -> "SavedSeat":
        try:
            return cls(folder, _read(folder / _INFO, SeatInfo))
        except (SeatDamaged, CannotRead) as failure:
            try:
                return cls(folder, _read(folder / _SPARE, SeatInfo))
            except (SeatDamaged, CannotRead):
                raise failure from None

    @property
    def store_path(self) -> Path:
        return self.folder / STORE

    @property
    def id(self) -> str:
        """A short name for the game, the same for all its players."""
        return self.info.lineage.games[-1].hex()[:6]

    def identities(self) -> list[Identity]:
        return [Identity(secret) for secret in _read(self.folder / "seat.key", _Keys).secrets]

    def vote_record(self, first: Identity) -> VoteRecordFile:
        def keep_token(token: str) -> None:
            self.info.record = token
            with suppress(CannotWrite):  # The record then belongs to no folder, which is safe.
                self.save()

        name = seat_folder(self.info.lineage, first).name
        return VoteRecordFile(name, self.folder, self.info.record, keep_token)

    def save_keys(self, identities: list[Identity]) -> None:
        keys = _Keys(FORMAT, [identity.secret for identity in identities])
        write_privately(self.folder / "seat.key", msgspec.json.encode(keys))

    def save(self, *, spare_too: bool = False) -> None:
        data = msgspec.json.encode(self.info)
        write_privately(self.folder / _INFO, data)
        if not (spare := self.folder / _SPARE).exists() or spare_too:
            write_privately(spare, data)

    def lock(self) -> None:
        """SQLite's file lock: portable, and the system lifts it however the process ends."""
        path = self.folder / "lock"
        with as_cannot_write(path):
            try:
                self._lock = self._take_lock(path)
            except StoreDamaged:
                path.write_bytes(b"")  # Nobody holds it, and it has no contents to lose.
                self._lock = self._take_lock(path)

    def _take_lock(self, path: Path) -> sqlite3.Connection:
        try:
            with ExitStack() as unless_taken:
                lock = sqlite3.connect(path, timeout=0, isolation_level=None)
                unless_taken.callback(lock.close)
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
                unless_taken.pop_all()
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise SeatInUse(self.info.name, self.info.title) from error
            raise store_failure(error) from error
        return lock

    def unlock(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None

    def touch(self) -> None:
        # Later than every other seat, even if the clock has been set back.
        self.info.opened = max([time.time(), *(s.info.opened + 1e-3 for s in saved_seats())])


def saved_seats() -> list[SavedSeat]:
    """Every readable seat in the data folder, the latest first."""
    return _survey()[0]


def unreadable_seats() -> list[SeatFailure]:
    return _survey()[1]


def holds_seat(folder: Path) -> bool:
    # Pathlib would raise on a title that is too long for a file's name.
    return any(os.path.isfile(folder / name) for name in (_INFO, _SPARE))  # noqa: PTH113


def find_seat(table: str | None = None, name: str | None = None) -> SavedSeat:
    """The latest seat, or the latest with this title, id or folder, and this player's name."""
    if table and holds_seat(Path(table)):
        return SavedSeat.load(Path(table))
    seats, unreadable = _survey()
    for seat in seats:
        titled = not table or table.casefold() in seat.info.title.casefold()
        named = not name or name.casefold() == seat.info.name.casefold()
        if named and (titled or seat.folder.name.startswith((table or "").lower())):
            return seat
    raise unreadable[0] if unreadable else NoSavedGame(table, name)


def _survey() -> tuple[list[SavedSeat], list[SeatFailure]]:
    tables, seats, unreadable = home() / "tables", [], list[SeatFailure]()
    try:
        folders = sorted(tables.iterdir())
    except FileNotFoundError:
        return [], []
    except OSError as error:
        return [], [CannotRead(tables, error.strerror or str(error))]
    for folder in folders:
        try:
            if _SEAT_FOLDER.fullmatch(folder.name) or holds_seat(folder):
                seats.append(SavedSeat.load(folder))
        except (CannotRead, TooNew) as failure:
            unreadable.append(failure)
        except SeatDamaged as failure:
            # Without these, it is what a first save left when it failed.
            if holds_seat(folder) or (folder / STORE).exists():
                unreadable.append(failure)
    return sorted(seats, key=lambda seat: -seat.info.opened), unreadable


def _read(path: Path, kind: type[_T]) -> _T:
    with as_cannot_read(path):
        data = path.read_bytes()
    try:
        if (version := msgspec.json.decode(data, type=_FileFormat).format) > FORMAT:
            raise TooNew(path, version)
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError) as error:
        raise SeatDamaged(path) from error
