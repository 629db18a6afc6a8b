"""Playing by file with no hand-overs: each laptop keeps one bundle of its own in a shared folder.

A laptop merges every file that it has not read, and replaces its own whenever that holds less than
the game does. Files that bring no news change nothing, so idle laptops fall silent.
"""

import asyncio
import errno
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from p2p_universalis.bundles import folder_files, receiving, requests, sending
from p2p_universalis.bundles.failures import BadFile, FileFlaw, NoFolder
from p2p_universalis.bundles.folder_files import Stamp
from p2p_universalis.bundles.requests import SeatRequest
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.replica.host import PeerFlaw
from p2p_universalis.storage.failures import CannotWrite, Failure, StoreFailure, TooNew
from p2p_universalis.table.failures import Denied
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Notice

BUSY_SECONDS, IDLE_SECONDS = 0.2, 1.0
"""Between two looks at the folder: just after news, and at the longest."""
COPYING_SECONDS = 60.0
"""A file that stays unreadable and unchanged this long is no longer being copied."""
RETRY_SECONDS = 10.0
CLOSING_SECONDS = 30.0
_FULL = (errno.ENOSPC, errno.EDQUOT)
_T = TypeVar("_T")


@dataclass
class _Attempts:
    """At something that fails: the longer it has, the rarer they get."""

    first: float
    last: float

    @property
    def due(self) -> bool:
        return time.monotonic() - self.last >= min(self.last - self.first, RETRY_SECONDS)


class WatchedFolder:
    """Runs from its making until it, or its session, is closed."""

    def __init__(self, session: Session, path: Path) -> None:
        assert session.seat, "a practice game watches no folder"
        self.path = path
        self.report: Notice | None = None
        """What the player was last told of the folder: that all is well, or what is wrong."""
        self._session, self._exchange = session, session.table.exchange
        self._game = session.info.lineage.games[-1]
        self._name = folder_files.laptops_name(self._game, self._exchange.identities[0].key)
        self._copy = session.seat.folder / "in-transit.tmp"
        self._read: dict[str, Stamp] = {}
        self._unread: dict[tuple[str, Stamp], _Attempts] = {}
        self._own: tuple[Stamp, bytes] | None = None  # our file, and the digest of what it holds
        self._failing: _Attempts | None = None
        self._requests: dict[str, SeatRequest] = {}
        self._conflict_copies: set[str] = set()  # of our own file, wholly merged
        self._told: set[Notice] = set()
        self._thread = ThreadPoolExecutor(1)
        self._task = asyncio.create_task(self._run())

    @property
    def up_to_date(self) -> bool:
        """Whether the folder has all of this laptop's news, so that a stick can go."""
        with suppress(Denied), self._exchange.intact():
            written = self._own is not None and self._own[1] == self._exchange.digest
            return not self._failing and (written or self._session.info.spectator)
        return False

    @property
    def requests(self) -> dict[Path, SeatRequest]:
        """Those for a seat that this laptop could answer, oldest first."""
        table = self._session.table
        if not self._requests or table.broken or not self._session.admissions.answers:
            return {}
        known = [*(p.key for p in table.state.players), *(m.key for m in table.seatings)]
        keys = set(map(key_of, [*known, *self._exchange.readers()]))
        return {self.path / n: r for n, r in self._requests.items() if key_of(r.card) not in keys}

    async def close(self) -> None:
        """Leave the last news behind, if the folder is there."""
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSING_SECONDS):
                await self._look(only_own=True)
        self._thread.shutdown(wait=False)
        folder_files.remove(self._copy)

    async def _run(self) -> None:
        pause = BUSY_SECONDS
        while True:
            began, before = time.monotonic(), dict(self._read)
            if self._failing is None or self._failing.due or self._is_away():
                await self._look()
            pause = BUSY_SECONDS if self._read != before else min(pause * 1.2, IDLE_SECONDS)
            # A long game takes long to write, and most of the time belongs to the player.
            await asyncio.sleep(max(pause, min(2 * (time.monotonic() - began), RETRY_SECONDS)))

    def _is_away(self) -> bool:
        """Looking for a stick costs nothing, unlike writing to a full one."""
        return self.report is not None and self.report.news is News.FOLDER_MISSING

    async def _look(self, *, only_own: bool = False) -> None:
        try:
            found = await self._in_thread(folder_files.survey, self.path, self._game)
            self._forget_all_but(found)
            for name, stamp in found.items():
                if self._read.get(name) != stamp and (name == self._name or not only_own):
                    await self._pick_up(name, stamp)
            await self._drop(found.get(self._name))
        except (Denied, StoreFailure):  # The game loop sees to its own store.
            return
        except (OSError, Failure) as failure:
            now = time.monotonic()
            if self._failing:  # Once may be a sync program that holds the file for a moment.
                self._report(self._explain(failure))
            self._failing = _Attempts(self._failing.first if self._failing else now, now)
            return
        self._failing = None
        self._report(Notice(News.FOLDER_READY, detail=str(self.path)))
        for path, request in self.requests.items():
            self._tell_once(Notice(News.FOLDER_REQUEST, request.name, str(path)))
        await self._remove_conflict_copies()

    def _forget_all_but(self, found: dict[str, Stamp]) -> None:
        self._read = {name: stamp for name, stamp in self._read.items() if name in found}
        self._requests = {name: asked for name, asked in self._requests.items() if name in found}
        self._unread = {key: tried for key, tried in self._unread.items() if key in found.items()}

    # Picking up

    async def _pick_up(self, name: str, stamp: Stamp) -> None:
        now = time.monotonic()
        attempts = self._unread.setdefault((name, stamp), _Attempts(now, now))
        if not attempts.due:
            return
        try:
            if name.casefold().endswith(sending.SUFFIX):
                stamp = await self._merge(name)
            else:
                asked = await self._in_thread(requests.read_request, self.path / name)
                self._requests[name] = asked
        except TooNew:
            self._tell_once(Notice(News.FOLDER_TOO_NEW, detail=name))
        except BadFile as bad:
            if bad.flaw not in (FileFlaw.FOREIGN, FileFlaw.OTHER_GAME):
                # Its middle may still be on the way, which its stamp would not show.
                attempts.last = now
                if now - attempts.first >= COPYING_SECONDS and folder_files.is_a_laptops(name):
                    self._tell_once(Notice(News.FOLDER_BAD_FILE, detail=name))
                return
        self._read[name] = stamp

    async def _merge(self, name: str) -> Stamp:
        await self._in_thread(folder_files.fetch, self.path / name, self._copy)
        stamp = folder_files.stamp(self._copy)
        if digest := await receiving.same_as_game(self._session, self._copy):
            if name == self._name:
                self._own = stamp, digest
        else:
            imported = await receiving.import_into(self._session, self._copy)
            flaws = [notice for notice in imported.notices if notice.news is News.NEWER_VERSION]
            if imported.bad:
                sender = imported.sender or "?"
                flaws.append(Notice(News.MISCONDUCT, sender, PeerFlaw.BAD_ENTRY.value))
            for notice in flaws:
                self._tell_once(notice)
            if flaws or imported.rejected:
                return stamp
        if name != self._name and name.startswith(self._name.removesuffix(sending.SUFFIX)):
            self._conflict_copies.add(name)
        return stamp

    # Dropping

    async def _drop(self, there: Stamp | None) -> None:
        if self._session.info.spectator:  # A spectator makes no news.
            return
        with self._exchange.intact():
            if self._own == (there, self._exchange.digest):
                return
        digest = await sending.write_with_digest(self._session, self._copy)
        stamp = folder_files.stamp(self._copy)
        await self._in_thread(folder_files.deliver, self._copy, self.path / self._name)
        self._own, self._read[self._name] = (stamp, digest), stamp

    async def _remove_conflict_copies(self) -> None:
        while self._conflict_copies:
            await self._in_thread(folder_files.remove, self.path / self._conflict_copies.pop())

    # Telling the player

    def _explain(self, failure: OSError | Failure) -> Notice:
        folder = str(self.path)
        if isinstance(failure, CannotWrite):  # Only our own copy is written that way.
            return Notice(News.DISK_FULL, detail=failure.why)
        if isinstance(failure, FileNotFoundError | NotADirectoryError):
            return Notice(News.FOLDER_MISSING, detail=folder)
        if isinstance(failure, OSError) and failure.errno not in _FULL:
            return Notice(News.FOLDER_CLOSED, detail=folder)
        return Notice(News.FOLDER_FULL, detail=folder)

    def _report(self, notice: Notice) -> None:
        if notice != self.report:
            self.report = notice
            self._exchange.notify(notice)

    def _tell_once(self, notice: Notice) -> None:
        if notice not in self._told:
            self._told.add(notice)
            self._exchange.notify(notice)

    async def _in_thread(self, work: Callable[..., _T], *arguments: object) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)


def watched(session: Session) -> WatchedFolder | None:
    return session.folder if isinstance(session.folder, WatchedFolder) else None


async def watch(session: Session, path: Path | None) -> None:
    """Watch this folder, or none, now and whenever the seat is opened. Raises NoFolder."""
    if path:
        check_folder(path)
    if old := watched(session):
        session.folder = None
        await old.close()
    session.info.folder = str(path or "")
    session.save_info()
    resume_watching(session)


def resume_watching(session: Session) -> None:
    """For a front end that has sat down: go on with the seat's folder, even if it is not there."""
    if session.info.folder and session.seat and not session.folder:
        session.folder = WatchedFolder(session, Path(session.info.folder))


def check_folder(path: Path) -> None:
    """We never make one: it would stand in for a mistyped name, or for a stick that is out."""
    try:
        str(path).encode()  # It has to fit the seat's file.
        if path.is_dir():
            return
    except (OSError, ValueError):
        pass
    raise NoFolder(path)
