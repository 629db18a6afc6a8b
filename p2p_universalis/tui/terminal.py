"""A Unix terminal as it really is: perhaps not UTF-8, and liable to vanish at any moment."""

import codecs
import locale
import os
import select
from collections.abc import Callable

_NOT_TEXT = "\ufffd"


def _encoding() -> str:
    """ASCII means that the locale is not set up, and says nothing about the terminal."""
    try:
        name = codecs.lookup(locale.getencoding()).name
    except LookupError:
        return "utf-8"
    return "utf-8" if name == "ascii" else name


class Terminal:
    """`gone` and `garbled` are called on the thread that reads or writes."""

    def __init__(
        self, keys: int, screen: int, gone: Callable[[], object], garbled: Callable[[], object]
    ) -> None:
        self._keys, self._screen, self._gone, self._garbled = keys, screen, gone, garbled
        self._encoding = _encoding()
        self._decoder = codecs.getincrementaldecoder(self._encoding)("replace")
        self._unwritten: list[str] = []
        self.is_open = True

    def read(self, seconds: float) -> str:
        """What is typed within that time, without the bytes that are no text."""
        try:
            if not select.select([self._keys], [], [], seconds)[0]:
                return ""
            data = os.read(self._keys, 4096)
        except BlockingIOError:
            return ""
        except OSError:
            data = b""
        if not data:
            self._close()
        if _NOT_TEXT in (text := self._decoder.decode(data)):
            self._garbled()
        return text.replace(_NOT_TEXT, "")

    def write(self, text: str) -> None:
        self._unwritten.append(text)

    def flush(self) -> None:
        """Never raises: with its writing thread dead, Textual would wait for it for ever."""
        data = "".join(self._unwritten).encode(self._encoding, "replace")
        self._unwritten.clear()
        while data and self.is_open:
            try:
                data = data[os.write(self._screen, data) :]
            except BlockingIOError:
                select.select([], [self._screen], [])
            except OSError:
                self._close()

    def _close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._gone()
