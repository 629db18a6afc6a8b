"""One TLS connection that carries frames.

TLS is driven here, not by asyncio, which would set aside 256 KiB for every idle stranger.
"""

import asyncio
import socket
import ssl
import struct
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from typing import cast

from p2p_universalis.network.addresses import host_of
from p2p_universalis.network.links import tls

MAX_FRAME = 4 << 20
MAX_GREETING = 1024  # Until the other side has proved a seat or a code.
MAX_BACKLOG = 32 << 20  # Unsent bytes; a peer further behind is cut off and syncs afresh.
FLUSH_TIME = 2.0

_HEADER = struct.Struct(">IB")


class FrameKind(IntEnum):
    CONTROL = 0
    DATA = 1
    BEAT = 2


class Broken(Exception):
    """The connection ended, or the other side broke the protocol."""


class Wire(asyncio.Protocol):
    """Frames are pulled with `read` during a handshake, then pushed after `stream`."""

    def __init__(
        self, server: tls.Server | None = None, made: Callable[["Wire"], None] | None = None
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self.born = self._loop.time()
        self.remote = self.local = ""
        self.progress = 0  # 1 once TLS is up, and 1 more for each frame read.
        self.silence = 0  # Counted up by the owner, and reset by any byte.
        self.ended = asyncio.Event()
        self._server = server
        self._made = made
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls: ssl.SSLObject | None = None
        self._buffer = bytearray()
        self._change_noted = asyncio.Event()
        self._deliver: Callable[[int, bytes], None] | None = None
        self._lost: Callable[[], None] | None = None
        self._closing = False
        self._deadline: asyncio.TimerHandle | None = None

    @property
    def certificate(self) -> bytes:
        """The listener's, as this end sees it."""
        if self._server:
            return self._server.certificate
        return self._session().getpeercert(binary_form=True) or b""

    async def secured(self) -> None:
        while not self.progress:
            await self._more()

    async def read(self, limit: int = MAX_GREETING) -> tuple[int, bytes]:
        while (frame := self._take(limit)) is None:
            await self._more()
        self.progress += 1
        return frame

    def stream(self, deliver: Callable[[int, bytes], None], lost: Callable[[], None]) -> None:
        """Hand over every frame from now on. `deliver` may raise `Broken`."""
        self._deliver, self._lost = deliver, lost
        self._transport.resume_reading()
        self._drain()
        if self.ended.is_set():
            lost()

    def send(self, kind: FrameKind, body: bytes = b"") -> None:
        if self._closing:
            return
        if self._transport.get_write_buffer_size() + len(body) > MAX_BACKLOG:
            self.abort()
            return
        try:
            self._session().write(_HEADER.pack(len(body), kind) + body)
        except ssl.SSLError:
            self.abort()
        else:
            self._flush()

    def close(self) -> None:
        """Send what is queued, then end."""
        if not self._closing:
            self._closing = True
            self._deadline = self._loop.call_later(FLUSH_TIME, self.abort)
            # Closing with input unread would reset the connection and lose our last frames.
            self._transport.resume_reading()
            with suppress(OSError):
                self._transport.write_eof()

    def abort(self) -> None:
        self._closing = True
        if not self.ended.is_set():
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        remote, local = map(transport.get_extra_info, ("peername", "sockname"))
        if not remote or not local:  # Reset before we got to it.
            self.abort()
            return
        self.remote, self.local = host_of(remote), host_of(local)
        with suppress(OSError):  # asyncio skips this for sockets that it did not make.
            sock = transport.get_extra_info("socket")
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._made:
            self._made(self)
        if self._server is None:
            self._decrypt()

    def data_received(self, data: bytes) -> None:
        if self._closing:
            return
        self.silence = 0
        self._incoming.write(data)
        self._decrypt()
        if self._deliver:
            self._drain()
        else:
            self._change_noted.set()
            if len(self._buffer) > MAX_GREETING and not self._closing:
                self._transport.pause_reading()  # Until a reader wants more.

    def eof_received(self) -> None:
        self.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._closing = True
        if self._deadline:
            self._deadline.cancel()
        self.ended.set()
        self._change_noted.set()
        if self._lost:
            self._lost()

    def _session(self) -> ssl.SSLObject:
        if self._tls is None:
            context = self._server.context if self._server else tls.client()
            self._tls = context.wrap_bio(self._incoming, self._outgoing, bool(self._server))
        return self._tls

    def _decrypt(self) -> None:
        session = self._session()
        try:
            if not self.progress:
                session.do_handshake()
                self.progress = 1
            while self._incoming.pending or session.pending():
                if not (data := session.read(1 << 14)):
                    self.close()
                    return
                self._buffer += data
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLError:
            self.abort()
            return
        self._flush()

    def _flush(self) -> None:
        if self._outgoing.pending and not self._transport.is_closing():
            self._transport.write(self._outgoing.read())

    async def _more(self) -> None:
        if self.ended.is_set():
            raise Broken("closed")
        self._change_noted.clear()
        self._transport.resume_reading()
        await self._change_noted.wait()

    def _take(self, limit: int) -> tuple[int, bytes] | None:
        if len(self._buffer) < _HEADER.size:
            return None
        length, kind = _HEADER.unpack_from(self._buffer)
        if length > limit:
            raise Broken("frame too long")
        end = _HEADER.size + length
        if len(self._buffer) < end:
            return None
        body = bytes(self._buffer[_HEADER.size : end])
        del self._buffer[:end]
        return kind, body

    def _drain(self) -> None:
        try:
            while self._deliver and (frame := self._take(MAX_FRAME)):
                self._deliver(*frame)
        except Broken:
            self.abort()
