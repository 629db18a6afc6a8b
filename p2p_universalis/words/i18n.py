"""The player's language, and gettext over the catalogues in `locale/<language>/*.po`."""

import gettext
import io
import locale
import os
from functools import cache
from importlib import resources

LANGUAGES = {"en": "English", "ru": "Русский"}

_language = "en"


def system_language() -> str:
    """The language that the environment asks for, or English if we lack it."""
    names = ("UNIVERSALIS_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    asked = next(filter(None, map(os.environ.get, names)), None) or locale.getlocale()[0] or ""
    # Windows says "Russian_Russia" where others say "ru_RU"; both begin alike.
    code = asked[:2].lower()
    return code if code in LANGUAGES else "en"


def language() -> str:
    return _language


def set_language(code: str) -> None:
    global _language
    _language = code if code in LANGUAGES else "en"


@cache
def _translations(code: str) -> gettext.NullTranslations:
    chain = gettext.NullTranslations()
    if code == "en":
        return chain
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    folder = resources.files("p2p_universalis.words") / "locale" / code
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        compiled = io.BytesIO()
        write_mo(compiled, read_po(io.BytesIO(file.read_bytes()), locale=code))
        compiled.seek(0)
        chain.add_fallback(gettext.GNUTranslations(compiled))
    return chain


def _(message: str) -> str:
    return _translations(_language).gettext(message)


def ngettext(one: str, many: str, count: int) -> str:
    return _translations(_language).ngettext(one, many, count)


def pgettext(context: str, message: str) -> str:
    return _translations(_language).pgettext(context, message)


def N_(message: str) -> str:
    """Mark a message in a constant, to be passed through `_` when it is shown."""
    return message
