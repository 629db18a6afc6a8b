"""One page's connection: its pace, its heartbeat, and sending only what has changed."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum

from aiohttp import WSMsgType, web
from msgspec import Raw, json

from p2p_universalis.web.channel import BadFrame, SealedChannel
from p2p_universalis.web.requests import PageRequest, read_request

BEAT_SECONDS = 3.0
SILENCE_SECONDS = 10.0
_REQUESTS_A_SECOND, _REQUESTS_AT_ONCE = 20, 100


class Farewell(IntEnum):
    """Why the laptop closes a socket."""

    RECONNECT = 4000
    UNKNOWN_SECRET = 4001
    CROWDED_OUT = 4002
    BAD_FRAME = 4003


class Throttle:
    """Slows down whoever asks faster than a person could."""

    def __init__(self, a_second: float, at_once: int) -> None:
        self._step, self._slack, self._due = 1 / a_second, at_once / a_second, 0.0

    async def wait(self) -> None:
        now = time.monotonic()
        self._due = max(self._due, now) + self._step
        await asyncio.sleep(max(self._due - self._slack - now, 0))


async def next_frame(socket: web.WebSocketResponse) -> bytes:
    """Raises ConnectionError if the page has gone, or TimeoutError if it keeps silent."""
    async with asyncio.timeout(SILENCE_SECONDS):
        message = await socket.receive()
    if message.type is WSMsgType.BINARY:
        return bytes(message.data)
    raise BadFrame if message.type is WSMsgType.TEXT else ConnectionError


class PageConnection:
    def __init__(self, socket: web.WebSocketResponse, channel: SealedChannel) -> None:
        self._socket, self._channel = socket, channel
        self.secret = channel.secret
        self.language = "en"
        self.first_page: int | None = None
        """The earliest page of the story that it shows."""
        self.outdated = False
        """An error keeps it from being shown the latest."""
        self.stale = asyncio.Event()
        """Set when what it shows may have changed."""
        self.farewell: asyncio.Future[Farewell] = asyncio.get_running_loop().create_future()
        self._shown: dict[str, bytes] = {}
        self._pace = Throttle(_REQUESTS_A_SECOND, _REQUESTS_AT_ONCE)

    def end(self, why: Farewell) -> None:
        if not self.farewell.done():
            self.farewell.set_result(why)

    async def next_request(self) -> PageRequest:
        await self._pace.wait()
        message = self._channel.open(await next_frame(self._socket))
        try:
            request: PageRequest = read_request(message)
        except (ValueError, RecursionError) as error:
            raise BadFrame from error
        return request

    async def send(self, message: Mapping[str, object]) -> None:
        # Nothing may come between sealing and writing: frames are numbered.
        async with asyncio.timeout(SILENCE_SECONDS):
            await self._socket.send_bytes(self._channel.seal(json.encode(message)))

    async def show(self, sections: Mapping[str, object]) -> None:
        """A section that is gone is sent as null."""
        before, self._shown = self._shown, {k: json.encode(v) for k, v in sections.items()}
        changes: dict[str, Raw | None] = dict.fromkeys(before.keys() - sections.keys())
        changes |= {name: Raw(now) for name, now in self._shown.items() if before.get(name) != now}
        if changes:
            await self.send({"show": changes})

    async def until_stale(self, due: float | None) -> None:
        """Also returns at the time `due`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(None if due is None else due - time.time()):
                await self.stale.wait()
        self.stale.clear()

    async def beat(self) -> None:
        """The page answers each beat. Its own timers may be slowed while it is hidden."""
        while True:
            # All pages at one moment, so that an idle laptop wakes once.
            await asyncio.sleep(BEAT_SECONDS - time.monotonic() % BEAT_SECONDS)
            await self.send({"beat": True})
