"""Playing a table from standard input: each line gets one answer, in order."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from p2p_universalis import commands
from p2p_universalis.cli import boards
from p2p_universalis.cli.errands import Errands
from p2p_universalis.cli.front import Answer, Front, refused
from p2p_universalis.cli.lines import Line, Lines, Unreadable
from p2p_universalis.cli.news import Herald
from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.storage.failures import Failure
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import Standing

Opening = Callable[[], Awaitable[Session]]
LINGER_SECONDS = 3.0
_FETCH_SECONDS = 0.5


def run(main: Callable[[Lines], Coroutine[Any, Any, int]]) -> int:
    """Run `main` to its exit status. Ctrl-C and SIGTERM cancel it, and count as quitting."""

    async def guarded() -> int:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(main(Lines()))

        def stop() -> None:
            if not task.cancelling():
                task.cancel()

        if sys.platform == "win32":
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
        else:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                    loop.add_signal_handler(number, stop)
        with suppress(asyncio.CancelledError):
            return await task
        return 0

    return asyncio.run(guarded())


async def play(opening: Opening, front: Front, lines: Lines) -> int:
    """Open a table and play until the input ends. The status is 1 if it could not be opened."""
    answered = 0
    next_opening: Opening | None = opening
    while next_opening:
        try:
            session = await next_opening()
        except (Failure, NetworkFailure) as failure:
            front.answer(None, refused(failure))
            return 1
        try:
            sitting = _Driver(session, front, lines, answered)
            await sitting.play()
            next_opening, answered = sitting.errands.next_opening, sitting.answered
        finally:
            await _close(session)
    return 0


async def _close(session: Session) -> None:
    closing = asyncio.ensure_future(session.close())
    try:
        await asyncio.shield(closing)
    finally:
        await closing


class _Driver:
    def __init__(self, session: Session, front: Front, lines: Lines, answered: int) -> None:
        self._session, self._table = session, session.table
        self._front, self._lines = front, lines
        self._herald = Herald(session, front)
        self._unsent = False
        self.errands = Errands(session, front)
        self.answered = answered

    async def play(self) -> None:
        lines = self._lines
        self._table.watch(lines.stirred.set)
        self._front.opened(self._session)
        self._front.state(self._session)
        while not (lines.exhausted or self.errands.leaving):
            self._herald.report()
            if lines.waiting and self._may_take(lines.waiting[0]):
                answer = await self._do(lines.take())
                self.answered += 1
                # The state first, so that whoever reads the answer has already seen its effect.
                self._herald.report()
                self._front.answer(self.answered, answer)
                await asyncio.sleep(0)
            else:
                await lines.wait()
        await self._deliver()
        self._herald.report()

    @property
    def _joining(self) -> bool:
        return self._session.standing is Standing.JOINING

    @property
    def _alone(self) -> bool:
        return len(self._table.online) <= len(self._table.seats)

    def _may_take(self, line: Line) -> bool:
        behind = self._table.progress is not None or self._table.broken
        if not (behind or (self._joining and self._front.patient)):
            return True
        parsed = None if isinstance(line, Unreadable) else self._parse(line)
        return parsed == commands.Local(commands.LocalName.QUIT)

    def _parse(self, line: str) -> commands.Parsed:
        state, me = self._table.state, self._table.me
        return commands.parse(line, state, state.host if me is None else me)

    async def _do(self, line: Line) -> Answer:
        table = self._table
        if isinstance(line, Unreadable):
            return refused(line)
        if shown := boards.answer(line, self._session):
            return shown
        match parsed := self._parse(line):
            case commands.Mistake():
                return refused(parsed)
            case commands.Local():
                return await self.errands.run(parsed)
            case commands.Say():
                why = table.say(parsed.text)
            case _:
                why = table.submit(parsed)
        if why is not None:
            return refused(self._session.standing if self._joining else why, table.state, table.me)
        self._unsent = self._alone
        return Answer()

    async def _deliver(self) -> None:
        """A short script may end before any link is up; closing flushes those that are."""
        if not (self.errands.online and self._session.info.known):
            return
        if self._joining or self._unsent or self.errands.next_opening:
            with suppress(TimeoutError):
                async with asyncio.timeout(LINGER_SECONDS):
                    while self._joining or self._alone:
                        await self._lines.wait()
                await asyncio.sleep(_FETCH_SECONDS)
