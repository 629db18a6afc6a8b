"""The small words of the grammar in both languages, and the two keyboard layouts."""

import re
from collections.abc import Iterable
from functools import cache

from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.rules import fold
from p2p_universalis.words.i18n import language

# The first spelling is the Russian one that is shown; the others are only understood.
_SPELLINGS = {
    "now": "сейчас, настоящее, present",
    "past": "прошлое",
    "future": "будущее",
    "yes": "да, за, y",
    "no": "нет, против, n",
    "challenger": "оспаривающего, оспаривающий",
    "author": "автора, автор",
    "citing": "ссылаясь на, ссылаясь, факт",
    "initiators": "зачинщики, зачинщиков, initiator",
    "targets": "цели, целей, защитники, target",
    "vs": "против, vs., versus, against",
    "for": "для, за",
    "to": "игроку",
    "onto": "с, со, и, к, with",
    "character": "персонаж",
    "place": "место",
    "prop": "реквизит",
    "template": "шаблон",
    "instance": "экземпляр",
    "coins": "монеты",
    "control": "контроль",
    "turn": "ход",
    "alphabetical": "по алфавиту, алфавит, alphabetically, abc",
    "refresh": "пополнение",
    "scenes": "сцены",
    "takeover": "перехват",
    "interrupt": "перебивание",
    "own-characters": "свои-персонажи",
    "harmful-traits": "вредные-качества",
    "skip-fine": "штраф-за-пропуск",
    "reply-within": "срок-ответа",
    "dice": "кубики",
    "world-building": "создание-мира",
    "flashbacks": "воспоминания, флешбэки",
    "facts": "факты",
    "template-dice": "кубики-шаблона",
    "once": "однажды, один-раз",
    "on": "вкл, да",
    "off": "выкл, нет, none",
    "count": "считать",
    "ignore": "не-считать, игнорировать",
    "subtract": "вычитать",
    "each": "каждому, каждый",
    "sealed": "программа",
    "table": "стол",
    "spectator": "зритель",
    "new": "новый",
    "en": "en",
    "ru": "ru",
}
_IN_ENGLISH = {"onto": "to"}  # one English word for which Russian has two

_LATIN_KEYS = "`qwertyuiop[]asdfghjkl;'zxcvbnm,."
_RUSSIAN_KEYS = "ёйцукенгшщзхъфывапролджэячсмитьбю"
_OTHER_LAYOUT = str.maketrans(_LATIN_KEYS + _RUSSIAN_KEYS, _RUSSIAN_KEYS + _LATIN_KEYS)


def other_layout(text: str) -> str:
    """What the same keys give with the other layout active, folded."""
    return fold(text.lower().translate(_OTHER_LAYOUT))


def spellings(keyword: str) -> tuple[str, ...]:
    return (_IN_ENGLISH.get(keyword, str(keyword)), *_SPELLINGS[keyword].split(", "))


def shown(keyword: str) -> str:
    """A keyword in the player's language."""
    return spellings(keyword)[1 if language() == "ru" else 0]


def find(text: str, among: Iterable[str]) -> str | None:
    """Which of these keywords `text` is, in either language and layout."""
    known = {spelling: keyword for keyword in among for spelling in spellings(keyword)}
    return known.get(fold(text)) or known.get(other_layout(text))


def keyword(text: str, among: Iterable[str]) -> str:
    choices = tuple(among)
    if found := find(text, choices):
        return found
    if not text:
        raise Misread(Slip.USAGE)
    raise Misread(Slip.UNKNOWN_KEYWORD, text, tuple(map(shown, choices)))


@cache
def separator(mark: str) -> re.Pattern[str]:
    """Matches a punctuation mark, or a keyword as a whole word."""
    if mark not in _SPELLINGS:
        return re.compile(re.escape(mark))
    words = sorted([*spellings(mark), other_layout(spellings(mark)[0])], key=len, reverse=True)
    return re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, words))})(?!\S)", re.IGNORECASE)
