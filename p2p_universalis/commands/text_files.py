"""Reading a file that a person typed, a script or a world, however it was saved."""

import codecs
import re

from p2p_universalis.commands.reader import tidy
from p2p_universalis.words.i18n import _

MAX_MEGABYTES = 16
MAX_BYTES = MAX_MEGABYTES << 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_RETURNS = re.compile(r"(?<!\r)\r++\n")
_FILLED = re.compile(r"^[^\S\n]*+[^\s#].*", re.MULTILINE)
_TINT = re.compile(r"\x1b\[[0-9;]*[mK]")  # left in text that was saved from a terminal
_CYRILLIC = "[а-яёА-ЯЁ]"
# Other Cyrillic code pages, read as Windows-1251, turn the case over or give rare signs.
_NOT_1251 = re.compile(r"\b[а-я][А-Я]{2}|[ЂЃѓЉЊЌЋЏђљњќћџЈјЅѕ¤¦¬µ¶\ufffd]")


class Unusable(Exception):
    """The file cannot be used. The message says why, and what to do."""


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding if the file does not make that certain."""
    if len(data) > MAX_BYTES:
        message = _("The file is larger than {limit} MB, which is the limit. Shorten it.")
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
    return text, "Windows-1252" if encoding == "cp1252" else ""


def lines(text: str) -> list[tuple[int, str]]:
    """(number, text) of each line that is neither blank nor a comment."""
    text = _with_plain_breaks(_TINT.sub("", text))
    kept, number, at = [], 1, 0
    for found in _FILLED.finditer(text):
        number, at = number + text.count("\n", at, found.start()), found.start()
        if (line := tidy(" ".join(found[0].split())))[:1] not in ("", "#"):
            kept.append((number, line))
    return kept


def _with_plain_breaks(text: str) -> str:
    return _RETURNS.sub("\n", text).replace("\r", "\n") if "\r" in text else text


def at_line(number: int, message: str) -> str:
    return _("Line {number}: {message}").format(number=number, message=message)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Every such file has spaces, and in UTF-16 each has a zero byte on one side.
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
        "this is not text in UTF-8, UTF-16 or Windows-1251. Save the file as plain text in UTF-8."
    )
    return Unusable(at_line(_with_plain_breaks(before).count("\n") + 1, message))
