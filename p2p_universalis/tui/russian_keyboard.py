"""Keys as they arrive with a Russian keyboard layout active."""

from collections.abc import Container

_NAMED = {
    "х": "left_square_bracket",
    "ъ": "right_square_bracket",
    "ж": "semicolon",
    "э": "apostrophe",
    "б": "comma",
    "ю": "full_stop",
    "ё": "grave_accent",
    "Х": "left_curly_bracket",
    "Ъ": "right_curly_bracket",
    "Ж": "colon",
    "Э": "quotation_mark",
    "Б": "less_than_sign",
    "Ю": "greater_than_sign",
    "Ё": "tilde",
}
_RUSSIAN, _LATIN = "йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm"
_LETTERS = dict(zip(_RUSSIAN + _RUSSIAN.upper(), _LATIN + _LATIN.upper(), strict=True)) | _NAMED
# Both layouts have these signs, on different keys.
_SIGNS = {"full_stop": "slash", "comma": "question_mark"}


def latin_key(key: str, bound: Container[str]) -> str:
    """The name that the same physical key has in the Latin layout, unless `key` is `bound`."""
    if key in bound:
        return key
    modifiers, plus, base = key.rpartition("+")
    if base in _LETTERS:
        return modifiers + plus + _LETTERS[base]
    if base in _SIGNS and (sign := modifiers + plus + _SIGNS[base]) in bound:
        return sign
    return key


def may_differ(key: str) -> bool:
    base = key.rpartition("+")[2]
    return base in _LETTERS or base in _SIGNS
