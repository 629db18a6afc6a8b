"""Playing a table from standard input: each line gets one answer, in order."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from p2p_universalis import bundles, system
from p2p_universalis.cli.error_guard import LineGuard
from p2p_universalis.cli.stdin import Line, Lines, Unreadable
from p2p_universalis.commands import Local, LocalName
from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.present import composing
from p2p_universalis.present.answers import Answer, refused
from p2p_universalis.present.callback_errors import pass_callback_errors_to
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.files import FileCommands
from p2p_universalis.present.intents import Serve
from p2p_universalis.present.news import NewPassages, NewsFeed, NewsItem
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage.failures import Failure
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import Standing

LINGER_SECONDS = 3.0
_FETCH_SECONDS = 0.5


class Front(Protocol):
    """Plain mode or headless mode: it prints what it is given."""

    patient: bool
    """Whether lines wait for a seat to be granted, rather than being refused meanwhile."""

    def opened(self, viewer: Viewer) -> None: ...

    def story(self, viewer: Viewer, numbers: range) -> None:
        """These passages are new."""

    def state(self, viewer: Viewer) -> None:
        """Anything may have changed, or nothing."""

    def news(self, item: NewsItem) -> None: ...

    def answer(self, number: int | None, answer: Answer) -> None:
        """`number` counts lines of input. It is None if a table could not be opened."""


def run(main: Callable[[Lines], Coroutine[Any, Any, int]]) -> int:
    """Run `main` to its exit status. Ctrl-C and SIGTERM cancel it, and count as quitting."""

    async def guarded() -> int:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(main(Lines()))

        def stop() -> None:
            if not task.cancelling():
                task.cancel()

        system.on_request_to_stop(loop, stop)
        with suppress(asyncio.CancelledError):
            return await task
        return 0

    return asyncio.run(guarded())


async def play(opening: Callable[[], Awaitable[Session]], front: Front, lines: Lines) -> int:
    """Open a table and play until the input ends.

    The status is 1 if it could not be opened, or if the program made an error on the way.
    """
    guard = LineGuard(front.news)
    pass_callback_errors_to(guard.outlive)
    lines.taken = 0  # Those typed in a lobby do not count.
    while True:
        try:
            session = await opening()
        except (Failure, NetworkFailure) as failure:
            front.answer(None, refused(failure))
            return 1
        try:
            bundles.resume_watching(session)
            loop = _TableLoop(session, front, lines, guard)
            await loop.play()
        finally:
            # A signal must not cut the closing short.
            closing = asyncio.ensure_future(session.close())
            try:
                await asyncio.shield(closing)
            finally:
                await closing
        if loop.program.next_seat is None:
            return int(bool(guard.reports))
        opening = partial(Session.resume, loop.program.next_seat, online=session.online)


class _TableLoop:
    def __init__(self, session: Session, front: Front, lines: Lines, guard: LineGuard) -> None:
        self._viewer, self._table = Viewer(session), session.table
        self._front, self._lines, self._guard = front, lines, guard
        self._news = NewsFeed(self._viewer)
        files = FileCommands(session, _write_book, front.news)
        self._dispatcher = Dispatcher(self._viewer, files.serve)
        self.program = self._dispatcher.program
        self._unsent = False
        self._unreported = True

    async def play(self) -> None:
        lines = self._lines
        self._table.watch(self._changed)
        with self._viewer.speaking(), self._guard.outliving():
            self._front.opened(self._viewer)
            self._front.state(self._viewer)
        if self._viewer.session.wants_phones or self._viewer.session.expects_phones:
            with self._guard.outliving():
                invited = await self._phones("")
                event = "guests" if invited.ok else "notice"
                self._front.news(NewsItem(event, invited.text, invited.data))
        while not (lines.exhausted or self.program.leaving):
            # The keyboard does not follow the turn: a line typed ahead must stay its writer's.
            self._viewer.keep_a_seat()
            if self._unreported:
                self._report()
            if lines.waiting and self._may_take(lines.waiting[0]):
                answer = await self._answer(lines.take())
                # The state first, so that whoever reads the answer has already seen its effect.
                self._report()
                with self._guard.outliving():
                    self._front.answer(lines.taken, answer)
                await asyncio.sleep(0)
            else:
                await lines.wait()
        await self._deliver()
        self._report()

    def _changed(self) -> None:
        self._unreported = True
        self._lines.changed.set()

    def _report(self) -> None:
        viewer, outliving = self._viewer, self._guard.outliving
        self._unreported = False
        viewer.keep_a_seat()
        with viewer.speaking():
            with outliving():
                for item in self._news.everything():
                    with outliving():
                        self._print(item)
            if not self._behind:
                with outliving():
                    self._front.state(viewer)

    def _print(self, item: NewsItem | NewPassages) -> None:
        if isinstance(item, NewsItem):
            self._front.news(item)
        else:
            self._front.story(self._viewer, range(item.first, item.end))

    @property
    def _behind(self) -> bool:
        return self._table.progress is not None or self._table.broken

    @property
    def _joining(self) -> bool:
        return self._viewer.view.standing is Standing.JOINING

    @property
    def _alone(self) -> bool:
        return self._table.online <= set(self._table.seats)

    def _may_take(self, line: Line) -> bool:
        if self._behind or (self._joining and self._front.patient):
            with self._guard.outliving():
                return composing.read(self._viewer, line) == Local(LocalName.QUIT)
        return True

    async def _answer(self, line: Line) -> Answer:
        try:
            return await self._do(line)
        except BrokenPipeError:
            raise
        except Exception as error:
            with self._viewer.speaking():
                return self._guard.answer(error)

    async def _do(self, line: Line) -> Answer:
        if isinstance(line, Unreadable):
            with self._viewer.speaking():
                return line.answer()
        if isinstance(sent := self._dispatcher.send(line), Serve):
            if sent.name is LocalName.PHONES:
                return await self._phones(sent.argument)
            return await self._dispatcher.serve(sent)
        if sent.ok:
            self._unsent = self._alone
        return sent

    async def _phones(self, argument: str) -> Answer:
        from p2p_universalis.web.command import phones  # aiohttp would slow every start.

        with self._viewer.speaking():
            return await phones(self._viewer.session, argument)

    async def _deliver(self) -> None:
        """A short script may end before any link is up; closing flushes those that are."""
        session = self._viewer.session
        pending = self._joining or self._unsent or self.program.next_seat
        if pending and session.online and session.info.known:
            with suppress(TimeoutError):
                async with asyncio.timeout(LINGER_SECONDS):
                    while self._joining or self._alone:
                        await self._lines.wait()
                await asyncio.sleep(_FETCH_SECONDS)


def _write_book(table: Table, path: Path) -> str | None:
    from p2p_universalis import export  # Its templates would add 25 ms to every start.

    try:
        export.write(table, path.suffix or "md", path)
    except export.ExportFailure as failure:
        return str(failure)
    return None
