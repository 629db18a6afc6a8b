"""The files in a watched folder. A stick or a network drive may be slow, so run these in a thread.

Bundles are only ever copied whole between the folder and the data folder, and are read and written
there: a file cannot then change, or be pulled out, between its check and its merge.
"""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from p2p_universalis import system
from p2p_universalis.bundles import files
from p2p_universalis.bundles.envelope import CHUNK, MAGIC, MAX_FILE_BYTES
from p2p_universalis.bundles.failures import BadFile, FileFlaw
from p2p_universalis.bundles.sending import SUFFIX
from p2p_universalis.storage.failures import as_cannot_write

MAX_FILES = 200
_END_BYTES = 64
_GAME = re.compile("game-([0-9a-f]{6})-")
_LAPTOPS = re.compile(f"game-[0-9a-f]{{6}}-from-[0-9a-f]{{8}}{re.escape(SUFFIX)}")


class Stamp(NamedTuple):
    """Tells versions of a bundle apart by its random key, since a file's time may be anything."""

    size: int = -1
    ends: bytes = b""


def laptops_name(game: bytes, key: bytes) -> str:
    return f"game-{game.hex()[:6]}-from-{key.hex()[:8]}{SUFFIX}"


def is_a_laptops(name: str) -> bool:
    """As opposed to a conflict copy, or a bundle that someone has put there by hand."""
    return bool(_LAPTOPS.fullmatch(name))


def survey(folder: Path, game: bytes = b"") -> dict[str, Stamp]:
    """The requests, and the bundles that may be of `game`. Raises OSError."""
    names = []
    for name in (path.name for path in folder.iterdir()):
        folded = name.casefold()
        named = _GAME.match(folded)
        ours = not named or game.hex().startswith(named[1]) or not game
        request = folded.endswith(".txt") and "request" in folded
        if not name.startswith(".") and ((ours and folded.endswith(SUFFIX)) or request):
            names.append(name)
    names.sort(key=lambda name: (not is_a_laptops(name), name))
    return {name: stamp(folder / name) for name in names[:MAX_FILES]}


def stamp(path: Path) -> Stamp:
    with suppress(BadFile, OSError), files.reading(path) as file:
        start, size = file.read(_END_BYTES), file.seek(0, os.SEEK_END)
        file.seek(max(size - _END_BYTES, 0))
        return Stamp(size, start + file.read(_END_BYTES))
    return Stamp()


def fetch(path: Path, copy: Path) -> None:
    """Raises BadFile for `path`, and CannotWrite for `copy`."""
    with files.reading(path) as source, as_cannot_write(copy), copy.open("wb") as target:
        while piece := files.read(source, path, 16 * CHUNK):
            if not target.tell() and not MAGIC.startswith(piece[: len(MAGIC)]):
                raise BadFile(path, FileFlaw.UNKNOWN)
            if target.tell() > MAX_FILE_BYTES:
                raise BadFile(path, FileFlaw.OVERSIZED)
            target.write(piece)


def deliver(copy: Path, path: Path) -> None:
    """Replace `path` whole or not at all. Raises OSError."""
    # One name for the draft, so that sticks pulled out too early do not gather drafts.
    draft = path.with_name(f".{path.name}.tmp")
    try:
        draft.unlink(missing_ok=True)
        with copy.open("rb") as source, draft.open("xb") as target:
            shutil.copyfileobj(source, target)
            target.flush()
            system.sync(target.fileno())
        system.replace(draft, path)
    finally:
        remove(draft)
    with suppress(OSError):  # Without this, the new name reaches a stick half a minute later.
        system.sync_name(path)


def remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
