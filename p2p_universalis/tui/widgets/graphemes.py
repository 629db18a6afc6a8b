"""Editing by what a reader takes for one character: a flag, a joined emoji, an accented letter."""

import unicodedata

_JOINER = "\u200d"
_LOOK_BACK = 64  # code points; the longest emoji has ten


def _is_flag_half(character: str) -> bool:
    return "\U0001f1e6" <= character <= "\U0001f1ff"


def _extends(character: str) -> bool:
    skin_tone = "\U0001f3fb" <= character <= "\U0001f3ff"
    tag = "\U000e0020" <= character <= "\U000e007f"
    return skin_tone or tag or character == _JOINER or unicodedata.category(character)[0] == "M"


def after(text: str, place: int) -> int:
    """Where the character that begins at `place` ends."""
    end = place + 1
    if end < len(text) and _is_flag_half(text[place]) and _is_flag_half(text[end]):
        end += 1
    while end < len(text) and (_extends(text[end]) or text[end - 1] == _JOINER):
        end += 1
    return min(end, len(text))


def before(text: str, place: int) -> int:
    """Where the character that ends at `place` begins."""
    start = max(place - _LOOK_BACK, 0)
    while start and _is_flag_half(text[start - 1]):  # Flags pair up from the first of a row.
        start -= 1
    while start < place and (end := after(text, start)) < place:
        start = end
    return start


def is_glue(character: str | None) -> bool:
    """A part of an emoji that Textual takes for no text, and would drop when it comes as a key."""
    return character is not None and not character.isprintable() and _extends(character)
