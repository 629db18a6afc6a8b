"""Gettext over the catalogues in `locale/<language>/*.po`, in the language of whoever reads.

Inside `speaking(code)` that is one viewer's language. Elsewhere it is the program's own.
"""

import gettext
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from p2p_universalis.words import catalogues

LANGUAGES = {"en": "English", "ru": "Русский"}

_of_the_program = "en"
_of_the_viewer: ContextVar[str | None] = ContextVar("language", default=None)


def system_language() -> str:
    """The language that the environment asks for, or English if we lack it."""
    names = ("UNIVERSALIS_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    asked = next(filter(None, map(os.environ.get, names)), None) or locale.getlocale()[0] or ""
    # Windows says "Russian_Russia" where others say "ru_RU"; both begin alike.
    code = asked[:2].lower()
    return code if code in LANGUAGES else "en"


def language() -> str:
    return _of_the_viewer.get() or _of_the_program


def set_language(code: str) -> None:
    """Set the program's language: that of the lobby, and of viewers who have chosen none."""
    global _of_the_program
    _of_the_program = code if code in LANGUAGES else "en"


@contextmanager
def speaking(code: str | None) -> Iterator[None]:
    """Use this language, or else the program's. Other tasks and threads keep theirs."""
    token = _of_the_viewer.set(code if code in LANGUAGES else None)
    try:
        yield
    finally:
        _of_the_viewer.reset(token)


@cache
def _translations(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    return catalogues.load(Path(__file__).parent / "locale" / code)


def _(message: str) -> str:
    return _translations(language()).gettext(message)


def ngettext(one: str, many: str, count: int) -> str:
    return _translations(language()).ngettext(one, many, count)


def pgettext(context: str, message: str) -> str:
    return _translations(language()).pgettext(context, message)


def N_(message: str) -> str:
    """Mark a message in a constant, to be passed through `_` when it is shown."""
    return message
