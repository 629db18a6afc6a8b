"""Codes to say aloud: a public number (the nameplate) and three secret words, 24 bits.

`417-tiger-apple-moon`, `417-тигр-яблоко-луна` and `417-232-004-146` are one code, so whoever
has only the other keyboard layout, or knows only the other language, can still join.
"""

import difflib
import hashlib
import re
import secrets
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from p2p_universalis.network.failures import MalformedCode
from p2p_universalis.network.pairing.wordlist import ENGLISH, RUSSIAN

WORDS = 3
_LONGEST = 200

_SPELLINGS = {
    "en": ENGLISH,
    "ru": RUSSIAN,
    "digits": tuple(f"{index:03}" for index in range(256)),
}
_MEANINGS = {
    word.replace("ё", "е"): (index, language)
    for language, words in _SPELLINGS.items()
    for index, word in enumerate(words)
}
_LATIN_KEYS = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`"
_RUSSIAN_KEYS = "йцукенгшщзхъфывапролджэячсмитьбюё"
_OTHER_LAYOUT = str.maketrans(_LATIN_KEYS + _RUSSIAN_KEYS, _RUSSIAN_KEYS + _LATIN_KEYS)


class _Code(NamedTuple):
    nameplate: str
    secret: bytes
    language: str


def new_code(language: str, avoid: Iterable[str] = ()) -> str:
    """A fresh code whose nameplate differs from those of the codes in `avoid`."""
    taken = {nameplate(code) for code in avoid}
    number = secrets.choice([str(n) for n in range(100, 1000) if str(n) not in taken])
    return "-".join([number, *_words(secrets.token_bytes(WORDS), language)])


def normalise(text: str) -> str:
    """The code as we would write it. Raises `MalformedCode`."""
    return spell(text, _parse(text).language)


def spell(code: str, language: str) -> str:
    """The same code in "en", "ru" or "digits"."""
    parsed = _parse(code)
    return "-".join([parsed.nameplate, *_words(parsed.secret, language)])


def nameplate(code: str) -> str:
    return _parse(code).nameplate


def password(code: str) -> bytes:
    """What SPAKE2 is given: the same for every spelling."""
    parsed = _parse(code)
    return parsed.nameplate.encode() + parsed.secret


def check_words(data: bytes, language: str) -> str:
    """Five words (40 bits) that stand for `data`, for two people to compare aloud."""
    digest = hashlib.sha256(b"universalis/check/1\0" + data).digest()
    return " ".join(_words(digest[:5], language))


def _words(indices: bytes, language: str) -> list[str]:
    return [_SPELLINGS.get(language, ENGLISH)[index] for index in indices]


def _parse(text: str) -> _Code:
    if len(text) > _LONGEST:
        raise MalformedCode
    text = unicodedata.normalize("NFKC", text).casefold()
    try:
        return _read(text)
    except MalformedCode:
        with suppress(MalformedCode):
            return _read(text.translate(_OTHER_LAYOUT))
        raise


def _read(text: str) -> _Code:
    number, *words = re.findall(r"[0-9]{1,3}|[^\W0-9_]+", text.replace("ё", "е")) or [""]
    if not re.fullmatch(r"[1-9][0-9]{2}", number):
        raise MalformedCode
    words = [word.zfill(3) if word.isdigit() else word for word in words]
    # Word by word first: the same letters may also split another way.
    known = len(words) == WORDS and all(word in _MEANINGS for word in words)
    if found := words if known else _split("".join(words), WORDS):
        meanings = [_MEANINGS[word] for word in found]
        return _Code(number, bytes(index for index, _ in meanings), meanings[0][1])
    if len(words) != WORDS:
        raise MalformedCode
    unknown = next(word for word in words if word not in _MEANINGS)
    raise MalformedCode(unknown, _nearest(unknown))


def _split(letters: str, count: int) -> list[str] | None:
    """Read `count` words typed without spaces, or with spaces in odd places."""
    if count == 1:
        return [letters] if letters in _MEANINGS else None
    for end in range(len(letters)):
        if letters[:end] in _MEANINGS and (rest := _split(letters[end:], count - 1)):
            return [letters[:end], *rest]
    return None


def _nearest(word: str) -> str | None:
    close = difflib.get_close_matches(word, ENGLISH + RUSSIAN, n=1, cutoff=0.5)
    return close[0] if close else None
