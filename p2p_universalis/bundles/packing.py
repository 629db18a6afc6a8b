"""Moving a seat to another laptop together with the record of its votes, so that it votes at once.

A packed seat is a zip of the seat's own files. The old folder is retired and the pack is used up,
which leaves one copy that can vote. A backup is the same file with no record: whoever opens it has
to ask the others what the seat has voted since, as any copy does.
"""

import itertools
import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from p2p_universalis.bundles import files
from p2p_universalis.bundles.failures import BadFile, FileFlaw, SeatIsHere
from p2p_universalis.storage.failures import SeatDamaged, as_cannot_write
from p2p_universalis.storage.seats import SavedSeat, home, seat_folder
from p2p_universalis.storage.vote_record import Remembered

SUFFIX = ".universalis-seat"
MAX_BYTES = 4 * 2**30
_RECORD, _BACKUP = "votes.msgpack", "backup"
_SMALL = {"seat.json": 2**20, "seat.key": 2**20, _RECORD: 2**20}
_PLAIN_ZIP = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
_STORE = "game.sqlite", "game.sqlite-wal"


def pack(seat: SavedSeat, path: Path) -> tuple[Path, Path]:
    """Returns the file, and where the old folder now lies. Raises Failure."""
    if files.is_folder(path):
        path /= seat.folder.name + SUFFIX
    record = seat.vote_record(seat.identities()[0])
    seat.lock()
    try:
        _write(seat, path, record.read() or Remembered(complete=False))
        record.erase()
    finally:
        seat.unlock()
    names = (home() / "retired" / f"{seat.folder.name}-{n}" for n in itertools.count(1))
    retired = next(name for name in names if not name.exists())
    with as_cannot_write(retired):
        retired.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        shutil.move(seat.folder, retired)
    return path, retired


def back_up(seat: SavedSeat, path: Path) -> None:
    """Raises Failure."""
    seat.identities()  # Without a sound key, the backup would never open.
    seat.lock()
    try:
        _write(seat, path, Remembered(complete=False), backup=True)
    finally:
        seat.unlock()


def _write(seat: SavedSeat, path: Path, remembered: Remembered, *, backup: bool = False) -> None:
    # An earlier pack may be all that is left of another seat, so none is written over.
    # The mode is set as the file is made: a FAT stick ignores that, but may refuse a chmod.
    with (
        files.replacing(path, lambda _: False, 0o600) as file,
        zipfile.ZipFile(file, "w") as packed,
    ):
        packed.writestr("seat.json", msgspec.json.encode(seat.info))
        packed.writestr(_RECORD, msgspec.msgpack.encode(remembered))
        if backup:
            packed.writestr(_BACKUP, b"")
        for name in ("seat.key", *_STORE):
            if (source := seat.folder / name).exists():
                with source.open("rb") as inside, packed.open(name, "w", force_zip64=True) as to:
                    shutil.copyfileobj(inside, to)


def unpack(path: Path) -> SavedSeat:
    """Raises Failure, and then nothing changed. The file is deleted, unless it is a backup."""
    with as_cannot_write(home()):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        (home() / "tables").mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home()) as scratch:
            (arriving := Path(scratch, "seat")).mkdir(mode=0o700)
            remembered, is_backup = _extract(path, arriving)
            try:
                seat = SavedSeat.load(arriving)
                first = seat.identities()[0]
                seat.folder = seat_folder(seat.info.lineage, first)
            except SeatDamaged as error:
                raise BadFile(path, FileFlaw.DAMAGED) from error
            if seat.folder.exists():
                raise SeatIsHere(seat.folder)
            arriving.rename(seat.folder)
    seat.vote_record(first).begin(remembered)
    if not is_backup:
        with suppress(OSError):
            path.unlink()
    return seat


def _extract(path: Path, folder: Path) -> tuple[Remembered, bool]:
    with files.reading(path) as file:
        if files.read(file, path, 4) != b"PK\x03\x04":
            raise BadFile(path, FileFlaw.NOT_PACKED)
        try:
            with zipfile.ZipFile(file) as packed:
                sizes = {each.filename: each.file_size for each in packed.infolist()}
                if not sizes.keys() >= _SMALL.keys():
                    raise BadFile(path, FileFlaw.NOT_PACKED)
                # Nothing in it is compressed, so nothing is larger than the file.
                room = min(path.stat().st_size, MAX_BYTES)
                if any(size > _SMALL.get(name, room) for name, size in sizes.items()):
                    raise BadFile(path, FileFlaw.DAMAGED)
                for each in packed.infolist():
                    # Either would fail further on as if the disk had.
                    if each.compress_type not in _PLAIN_ZIP or not 0 <= each.header_offset < room:
                        raise BadFile(path, FileFlaw.DAMAGED)
                for name in sizes.keys() & {"seat.json", "seat.key", *_STORE}:
                    (folder / name).touch(mode=0o600)
                    with packed.open(name) as inside, (folder / name).open("wb") as to:
                        shutil.copyfileobj(inside, to)
                remembered = msgspec.msgpack.decode(packed.read(_RECORD), type=Remembered)
                return remembered, _BACKUP in sizes
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
            raise BadFile(path, FileFlaw.DAMAGED) from error
