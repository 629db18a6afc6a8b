"""Standard input, a line at a time, without holding up the event loop.

A thread does the reading: that alone works for pipes, files and terminals on every system.
"""

import asyncio
import codecs
import io
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum, auto

from p2p_universalis import system
from p2p_universalis.commands.results import MAX_LINE
from p2p_universalis.present.answers import Answer, refusal
from p2p_universalis.words.i18n import _

_AHEAD = 256
_UNDECODED = re.compile("[\x00\ud800-\udfff\ufffd]")
_BREAK = re.compile("\r\n?|\n")


class Unreadable(StrEnum):
    TOO_LONG = auto()
    NOT_TEXT = auto()

    def answer(self) -> Answer:
        if self is Unreadable.NOT_TEXT:
            return refusal(self, _("That line is not UTF-8 text. Save or send it as UTF-8."))
        text = _("That line is longer than {limit} characters. Send it in parts.")
        return refusal(self, text.format(limit=MAX_LINE))


Line = str | Unreadable


class Lines:
    def __init__(self) -> None:
        self.waiting: deque[Line] = deque()
        self.changed = asyncio.Event()
        """Set when input comes or ends. Others may set it too, to wake whoever is waiting."""
        self.taken = 0
        self._ended = False
        self._room = threading.Semaphore(_AHEAD)
        self._loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def exhausted(self) -> bool:
        return self._ended and not self.waiting

    def take(self) -> Line:
        self.taken += 1
        self._room.release()
        return self.waiting.popleft()

    async def wait(self) -> None:
        await self.changed.wait()
        self.changed.clear()

    async def next(self) -> Line | None:
        """None at the end of input."""
        while not (self.waiting or self._ended):
            await self.wait()
        return self.take() if self.waiting else None

    def _read(self) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            for line in split(_chunks()):
                self._room.acquire()
                self._loop.call_soon_threadsafe(self._arrive, line)
            self._loop.call_soon_threadsafe(self._arrive, None)

    def _arrive(self, line: Line | None) -> None:
        if line is None:
            self._ended = True
        else:
            self.waiting.append(line)
        self.changed.set()


def split(chunks: Iterable[bytes]) -> Iterator[Line]:
    """The lines in a stream, however it is cut. An endless one takes bounded memory."""
    begun, after_return = "", False
    for text in _decode(iter(chunks)):
        if text:
            *whole, rest = _BREAK.split(text.removeprefix("\n") if after_return else text)
            after_return = text.endswith("\r")
            for end in whole:
                yield _checked(begun + end)
                begun = ""
            begun = (begun + rest)[: MAX_LINE + 1]
    if begun:
        yield _checked(begun)


def _checked(line: str) -> Line:
    if len(line) > MAX_LINE:
        return Unreadable.TOO_LONG
    return Unreadable.NOT_TEXT if _UNDECODED.search(line) else line


def _decode(chunks: Iterator[bytes]) -> Iterator[str]:
    start = next(chunks, b"")
    if start in (b"\xff", b"\xfe"):
        start += next(chunks, b"")
    # Windows PowerShell writes its files in UTF-16.
    wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    decoder = codecs.getincrementaldecoder("utf-16" if wide else "utf-8-sig")("replace")
    yield decoder.decode(start)
    yield from map(decoder.decode, chunks)
    yield decoder.decode(b"", final=True)


def _chunks() -> Iterator[bytes]:
    # Below the buffer, whose lock a thread still reading would hold against the exit.
    buffer = getattr(sys.stdin, "buffer", None)
    if not isinstance(buffer, io.BufferedReader):
        return
    with suppress(OSError, ValueError):
        while True:
            system.await_typing()
            if (chunk := buffer.raw.read(64 * 1024)) == b"":
                return
            if chunk is None:  # Whoever started us left the pipe non-blocking.
                time.sleep(0.02)
            else:
                yield chunk
