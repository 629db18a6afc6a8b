"""Checking and comparing players' text.

The checks name code points outright, so that every Python accepts the same text. `fold` and
`look_alike` use the Unicode database, and therefore never decide whether a move is legal.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

from p2p_universalis.rules.limits import MAX_BYTES, MAX_NUMBER
from p2p_universalis.rules.refusals import Reason, Refused

# Controls, line separators, bidi overrides and isolates, surrogates, non-characters.
_UNSAFE = "\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff"
_UNSAFE_IN_PROSE = re.compile(f"[{_UNSAFE}]")
_UNSAFE_IN_LINE = re.compile(f"[\n{_UNSAFE}]")
_VISIBLE = re.compile("[^ \n\xa0\xad\u1680\u2000-\u200f\u202f\u205f-\u2064\u3000\u3164\ufeff]")

_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"
_SMALL = str.maketrans(_CAPITALS, _CAPITALS.lower())
# What word processors and phone keyboards make of a typed sign, or slip in unseen.
_AS_TYPED = str.maketrans(
    dict.fromkeys("‘’‚‛‹›ʼʹ′`´", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‐‑‒–—―−﹘﹣－", "-")
    | dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff", "")
    | {"⁄": "/", "©": "(c)", "®": "(r)", "™": "(tm)", "→": "->", "⇒": "=>"}
)
_HEAP_OF_MARKS = re.compile(r"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){100}")
_DASHES = re.compile("--+")
_HOMOGLYPHS = str.maketrans("авекмнорстухіјѕαβεκοτχi10", "abekmhopctyxljsabekotxllo")


def check_text(
    text: str, limit: int, rule: str, *, optional: bool = False, prose: bool = False
) -> None:
    if len(text) > limit:
        raise Refused(Reason.TEXT_TOO_LONG, rule, limit=limit, number=len(text))
    if unsafe := (_UNSAFE_IN_PROSE if prose else _UNSAFE_IN_LINE).search(text):
        raise Refused(Reason.BAD_CHARACTER, rule, number=ord(unsafe.group()))
    if not optional and not _VISIBLE.search(text):
        raise Refused(Reason.EMPTY_TEXT, rule)


def check_number(number: int, least: int, rule: str = "T7", most: int = MAX_NUMBER) -> None:
    if number < least:
        raise Refused(Reason.NUMBER_TOO_SMALL, rule, limit=least)
    if number > most:
        raise Refused(Reason.NUMBER_TOO_LARGE, rule, limit=most)


def check_count(count: int, limit: int, rule: str) -> None:
    if count > limit:
        raise Refused(Reason.TOO_MANY, rule, limit=limit)


def check_bytes(value: bytes, rule: str) -> None:
    check_count(len(value), MAX_BYTES, rule)


def check_list(items: tuple[int, ...], limit: int, rule: str, *, optional: bool = False) -> None:
    check_count(len(items), limit, rule)
    if len(set(items)) != len(items) or not (items or optional):
        raise Refused(Reason.BAD_LIST, rule)


def same_words(one: str, other: str) -> bool:
    """Equality up to the case of Latin and Russian letters, alike on every Python."""
    return one.translate(_SMALL) == other.translate(_SMALL)


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Left as it is with a heap of marks that no language has: sorting those is quadratic."""
    return text if _HEAP_OF_MARKS.search(text) else unicodedata.normalize(form, text)


def fold(text: str) -> str:
    """The form in which references match: without regard to case, spacing, typography or ё."""
    if not text.isascii() or "`" in text:
        # Twice, as normalising both spoils some signs (´) and makes others (the slash of ½).
        text = normalized("NFKC", text.translate(_AS_TYPED)).translate(_AS_TYPED)
    if "--" in text:
        text = _DASHES.sub("-", text)
    return " ".join(text.casefold().split()).replace("ё", "е")


def look_alike(name: str, names: Iterable[str]) -> str | None:
    """The first of `names` that a reader could take for `name`, if any."""
    shape = _shape(name)
    return next((other for other in names if _shape(other) == shape), None)


def _shape(name: str) -> str:
    seen = (c for c in fold(name) if c != " " and unicodedata.category(c) not in ("Cf", "Mn"))
    return "".join(seen).translate(_HOMOGLYPHS)


def tidy_name(name: str) -> str:
    """A name as it was meant, whatever the keyboard made of its spaces and accents."""
    return " ".join(normalized("NFC", name.encode(errors="replace").decode()).split())
