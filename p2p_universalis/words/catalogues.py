"""Reading a language's `.po` files, which takes 0.1 s unless they were compiled before.

As with Python's own code, the compiled form is kept in `__pycache__` if that can be written.
"""

import gettext
import io
import zlib
from contextlib import suppress
from pathlib import Path

_CHECK_BYTES = 4


def load(folder: Path) -> gettext.NullTranslations:
    chain = gettext.NullTranslations()
    for file in sorted(folder.glob("*.po")):
        chain.add_fallback(gettext.GNUTranslations(io.BytesIO(_compiled(file))))
    return chain


def _compiled(file: Path) -> bytes:
    source, kept = file.read_bytes(), file.parent / "__pycache__" / f"{file.stem}.compiled"
    with suppress(OSError):
        stored = kept.read_bytes()
        if stored[:_CHECK_BYTES] == _check(source, compiled := stored[_CHECK_BYTES:]):
            return compiled
    compiled = _compile(source, file.parent.name)
    with suppress(OSError):
        kept.parent.mkdir(exist_ok=True)
        kept.write_bytes(_check(source, compiled) + compiled)
    return compiled


def _check(source: bytes, compiled: bytes) -> bytes:
    """Over both, so that it tells of a changed catalogue and of a copy that is half written."""
    return zlib.crc32(source + compiled).to_bytes(_CHECK_BYTES)


def _compile(source: bytes, code: str) -> bytes:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    write_mo(compiled, read_po(io.BytesIO(source), locale=code))
    return compiled.getvalue()
