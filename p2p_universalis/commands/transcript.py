"""Reading a script file, however it was saved."""

import codecs
import re

from msgspec import Struct

from p2p_universalis.commands.parser import tidy
from p2p_universalis.rules import fold
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line

MAX_MEGABYTES = 16
MAX_BYTES = MAX_MEGABYTES << 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_BREAK = re.compile(r"\r*\n|\r")
_TINT = re.compile(r"\x1b\[[0-9;]*[mK]")  # left in text that was saved from a terminal
_CYRILLIC = "[а-яёА-ЯЁ]"
# Other Cyrillic code pages, read as Windows-1251, turn the case over or give rare signs.
_NOT_1251 = re.compile(r"\b[а-я][А-Я]{2}|[ЂЃѓЉЊЌЋЏђљњќћџЈјЅѕ¤¦¬µ¶\ufffd]")


class Unusable(Exception):
    """The file is no script. The message says why, and what to do."""


class Transcript(Struct, frozen=True):
    players: tuple[str, ...]
    header: int  # the number of the `players:` line
    lines: tuple[tuple[int, str], ...]  # (number, text) of each line after it that counts
    guessed: str = ""  # an encoding that the file does not make certain


def read(data: bytes) -> Transcript:
    if len(data) > MAX_BYTES:
        message = _("The file is larger than {limit} MB, the limit for a script. Shorten it.")
        raise Unusable(message.format(limit=MAX_MEGABYTES))
    encoding = _encoding(data)
    try:
        text = data.decode(encoding).rstrip("\x1a\0")  # how DOS and some devices end a file
    except UnicodeDecodeError as error:
        raise _not_text(data[: error.start].decode(encoding, "replace")) from None
    if "\0" in text:
        raise _not_text(text.partition("\0")[0])
    if encoding == "cp1251" and (odd := _NOT_1251.search(text)):
        raise _not_text(text[: odd.start()])
    tidied = (tidy(" ".join(line.split())) for line in _BREAK.split(_TINT.sub("", text)))
    lines = [(number, line) for number, line in enumerate(tidied, 1) if line[:1] not in ("", "#")]
    if not lines:
        raise Unusable(_("The script is empty. Begin it with a line such as: players: Ann, Ben"))
    number, header = lines[0]
    guessed = "Windows-1252" if encoding == "cp1252" else ""
    return Transcript(_players(number, header), number, tuple(lines[1:]), guessed)


def at_line(number: int, message: str) -> str:
    return _("Line {number}: {message}").format(number=number, message=message)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Every script has colons and spaces, and in UTF-16 each has a zero byte on one side.
    even, odd = (data.rstrip(b"\0")[start::2].count(0) for start in (0, 1))
    if max(even, odd) > 2 + 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    lenient = data.decode("utf-8", "replace")
    damaged = lenient.count("\ufffd")
    if damaged * 2 <= len(re.findall(r"[^\x00-\x7f]", lenient)):
        return "utf-8"
    # Russian words are Cyrillic throughout; Western ones have an accent here and there.
    russian = data.decode("cp1251", "replace")
    mixed = len(re.findall(f"[a-zA-Z]{_CYRILLIC}|{_CYRILLIC}[a-zA-Z]", russian))
    return "cp1252" if mixed > len(re.findall(_CYRILLIC * 2, russian)) else "cp1251"


def _not_text(before: str) -> Unusable:
    message = _(
        "this is not text in UTF-8, UTF-16 or Windows-1251. Save the script as plain text in UTF-8."
    )
    return Unusable(at_line(len(_BREAK.split(before)), message))


def _players(number: int, line: str) -> tuple[str, ...]:
    word, _colon, listed = line.partition(":")
    if fold(word) not in ("players", "игроки"):
        message = _(
            "a script begins with a line such as “players: Ann, Ben”, but this one is “{line}”. "
            "Put # before a title or a comment."
        )
        raise Unusable(at_line(number, message.format(line=one_line(line, 40))))
    names = tuple(filter(None, map(str.strip, re.split("[,;]", listed))))
    seen = set()
    for name in names:
        if fold(name) in seen:
            message = _("{name} is listed twice. Give each player a name of their own.")
            raise Unusable(at_line(number, message.format(name=one_line(name, 40))))
        seen.add(fold(name))
    if len(names) < 2:
        message = _("a game needs at least two players. List them with commas between.")
        raise Unusable(at_line(number, message))
    return names
