"""What the interface remembers between runs. Losing it costs nothing, so no failure is fatal."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.rules.text import tidy_name
from p2p_universalis.storage.atomic import write_privately
from p2p_universalis.storage.failures import CannotWrite
from p2p_universalis.storage.seats import home, make_folder

FORMAT = 1
THEMES = ("dark", "light")
_MAX_BYTES = 8 * 1024
_PAIR = re.compile(r'"(\w+)"\s*:\s*("(?:[^"\\]|\\.)*"|\d+)')


@dataclass
class Settings:
    name: str = ""
    theme: str = "dark"
    language: str = ""
    """Empty until the player chooses one: the locale decides."""

    @classmethod
    def load(cls, languages: Collection[str]) -> "Settings":
        """Each value that is sound is kept, whatever the state of the others."""
        stored, settings = _read(), cls()
        name, theme, language = (_text(stored.get(key)) for key in ("name", "theme", "language"))
        if rules.is_fit_name(name):
            settings.name = name
        if rules.fold(theme) in THEMES:
            settings.theme = rules.fold(theme)
        if rules.fold(language) in languages:
            settings.language = rules.fold(language)
        return settings

    def save(self) -> None:
        version = _read().get("format")
        if isinstance(version, int) and version > FORMAT:
            return  # A newer program's file stays as it is.
        text = json.dumps({"format": FORMAT, **asdict(self)}, ensure_ascii=False, indent=2)
        with suppress(CannotWrite):
            make_folder(home())
            write_privately(_path(), f"{text}\n".encode(errors="replace"))


def _path() -> Path:
    return home() / "settings.json"


def _text(value: object) -> str:
    return tidy_name(value) if isinstance(value, str) else ""


def _read() -> dict[str, object]:
    """Pair by pair, so that a slip in one line or a file cut short loses no other value."""
    try:
        if not _path().is_file():
            return {}
        with _path().open("rb") as file:
            data = file.read(_MAX_BYTES)
    except OSError:
        return {}
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1251", errors="replace")
    stored: dict[str, object] = {}
    for key, value in _PAIR.findall(text):
        with suppress(ValueError):
            stored[key] = json.loads(value)
    return stored
