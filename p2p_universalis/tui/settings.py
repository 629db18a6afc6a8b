"""What the interface remembers between runs. Losing it costs nothing, so no fault is fatal."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.table.home import home, write_privately
from p2p_universalis.table.troubles import CannotWrite
from p2p_universalis.words.i18n import LANGUAGES

FORMAT = 1
THEMES = ("dark", "light")
_MAX_BYTES = 64 * 1024


@dataclass
class Settings:
    name: str = ""
    theme: str = "dark"
    language: str = ""
    """Empty until the player chooses one: the locale decides."""

    @classmethod
    def load(cls) -> "Settings":
        """Each value that is sound is kept, whatever the state of the others."""
        stored, settings = _read(), cls()
        name, theme, language = (_text(stored.get(key)) for key in ("name", "theme", "language"))
        if len(name) <= rules.limits.MAX_NAME and not isinstance(
            rules.new_game(rules.Setup("-"), name, b""), rules.Refusal
        ):
            settings.name = name
        if theme.lower() in THEMES:
            settings.theme = theme.lower()
        if language.lower() in LANGUAGES:
            settings.language = language.lower()
        return settings

    def save(self) -> None:
        version = _read().get("format")
        if isinstance(version, int) and version > FORMAT:
            return  # A newer program's file stays as it is.
        text = json.dumps({"format": FORMAT, **asdict(self)}, ensure_ascii=False, indent=2)
        with suppress(OSError, CannotWrite):
            home().mkdir(mode=0o700, parents=True, exist_ok=True)
            write_privately(_path(), f"{text}\n".encode(errors="replace"))


def _path() -> Path:
    return home() / "settings.json"


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _read() -> dict[str, object]:
    try:
        if not _path().is_file():
            return {}
        with _path().open("rb") as file:
            data = file.read(_MAX_BYTES)
        try:
            stored = json.loads(data)  # Tells UTF-8, 16 and 32 apart, with or without a BOM.
        except UnicodeDecodeError:
            stored = json.loads(data.decode("cp1251"))
    except (OSError, ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}
