"""A second record of a seat's own votes, kept on this computer but outside the data folder.

A backup of the folder does not hold it, so a restored or copied seat can tell that it may have
forgotten votes. The folder and its record share a random token.
"""

import hashlib
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import msgspec

from p2p_universalis.storage.store_file import unwrap_start, wrap


class Remembered(msgspec.Struct, frozen=True):
    complete: bool = True
    """Whether the seat has signed no later votes than these."""
    votes: dict[bytes, bytes] = {}
    """The latest of each key."""
    nonce: bytes = b""
    """Set while the other seats are being asked what they hold."""
    voters: tuple[bytes, ...] = ()
    """The roster under which the latest vote was cast."""


class VoteRecord(Protocol):
    """The file, or the simulator's stand-in."""

    def read(self) -> Remembered | None: ...

    def write(self, remembered: Remembered, /) -> None: ...


class _Saved(msgspec.Struct):
    token: str
    folder: bytes
    remembered: Remembered


def records_home() -> Path:
    if chosen := os.environ.get("UNIVERSALIS_VOTE_RECORDS"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (pathlib raises on "~nobody")
    from platformdirs import user_state_path

    # A name of its own: on Windows and macOS, state and data share a folder.
    return user_state_path("p2p-universalis-votes", appauthor=False)


class VoteRecordFile:
    """For the seat called `name` in `folder`. `keep_token` saves a new token in that folder."""

    def __init__(
        self, name: str, folder: Path, token: str, keep_token: Callable[[str], None]
    ) -> None:
        self._name, self._token, self._keep_token = name, token, keep_token
        self._folder = os.fsencode(folder.resolve())
        self._path = records_home() / f"{name}-{hashlib.sha256(self._folder).hexdigest()[:12]}"
        self._ours = self._alone = False

    def read(self) -> Remembered | None:
        for path in [self._path, *self._others()]:
            saved = _load(path)
            if saved is None or saved.token != self._token:
                continue
            # A folder that was moved takes its record along. One that was copied does not.
            if path == self._path or not Path(os.fsdecode(saved.folder), "seat.key").exists():
                self._ours = True
                return saved.remembered
        return None

    def write(self, remembered: Remembered) -> None:
        """One write in place, which a killed program cannot leave half done."""
        if not self._ours:
            self._token, self._ours = secrets.token_hex(16), True
            self._keep_token(self._token)
        data = wrap(msgspec.msgpack.encode(_Saved(self._token, self._folder, remembered)))
        try:
            if not self._alone:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._path.touch(mode=0o600)
            with self._path.open("r+b", buffering=0) as file:
                file.write(data)
            if remembered.complete and not self._alone:
                self._alone = True
                for path in self._others():
                    if (other := _load(path)) is None or other.remembered.complete:
                        path.unlink()  # Its folder will not know the latest votes any more.
        except OSError:
            # Play goes on. With no record the next start asks the others; a stale one would lie.
            self.erase()

    def begin(self, brought: Remembered | None = None) -> None:
        """For a new folder: a new seat's, or one that has `brought` a record from elsewhere."""
        earlier = (_load(path) for path in [self._path, *self._others()])
        if saved := next(filter(None, earlier), None):
            # This seat has been here before. Of two records, neither is known to be the later.
            self.write(Remembered(complete=False) if brought else saved.remembered)
        else:
            self.write(brought or Remembered())

    def erase(self) -> None:
        self._alone = False
        with suppress(OSError):
            self._path.unlink()

    def _others(self) -> list[Path]:
        with suppress(OSError):
            return [p for p in self._path.parent.glob(f"{self._name}-*") if p != self._path]
        return []


def _load(path: Path) -> _Saved | None:
    with suppress(OSError, ValueError):
        return msgspec.msgpack.decode(unwrap_start(path.read_bytes()) or b"", type=_Saved)
    return None
