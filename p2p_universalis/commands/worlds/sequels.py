"""The world that an earlier game leaves behind, from its book in JSON (docs/export.md)."""

import re
from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Struct

from p2p_universalis.commands.text_files import Unusable, at_line
from p2p_universalis.rules import RULE_VALUES, FactKind, Kind, SetRule, World, WorldCard, WorldTrait
from p2p_universalis.words.house import house_rule
from p2p_universalis.words.i18n import LANGUAGES, _, speaking
from p2p_universalis.words.lines import one_line

_SECONDS = (1, 60, 3_600, 86_400)  # in each unit that a duration is worded in


class _BookedFact(Struct):
    kind: str
    text: str
    about: tuple[int, ...] = ()
    removed: bool = False
    words: str = ""


class _BookedCard(Struct):
    id: int
    kind: Kind
    role: str
    name: str | None = None
    eliminated: bool = False
    is_template: bool = False
    template: int | None = None
    traits: tuple[_BookedFact, ...] = ()


class _EarlierBook(Struct):
    format: Literal["universalis-book"]
    version: Literal[1]
    house_rules: tuple[str, ...] = ()
    tenets: tuple[_BookedFact, ...] = ()
    facts: tuple[_BookedFact, ...] = ()
    cast: tuple[_BookedCard, ...] = ()


def read(text: str) -> World:
    """What still held when the book was written. Events, and secrets never told, stay behind."""
    try:
        book = msgspec.json.decode(text, type=_EarlierBook)
    except (msgspec.DecodeError, RecursionError) as error:
        message = _("this is not a book in JSON ({error}). Export the earlier game again.")
        message = message.format(error=one_line(str(error), 100))
        if byte := re.search(r"\(byte (\d+)\)", str(error)):
            message = at_line(text.encode()[: int(byte[1])].count(b"\n") + 1, message)
        raise Unusable(message) from None
    places = {card.id: place for place, card in enumerate(book.cast)}
    bought = (_rule(t.text) if t.kind == "rule" else t.text for t in book.tenets if not t.removed)
    return World(
        (*map(_rule, book.house_rules), *bought),
        tuple(fact.text for fact in book.facts if fact.kind == "world" and not fact.removed),
        tuple(_card(card, places) for card in book.cast),
    )


def _card(card: _BookedCard, places: dict[int, int]) -> WorldCard:
    traits = tuple(_traits(card, places))
    template = None if card.template is None else places.get(card.template, -1)
    name = card.name or ""
    return WorldCard(
        card.kind, card.role, name, traits, card.is_template, template, card.eliminated
    )


def _traits(card: _BookedCard, places: dict[int, int]) -> Iterator[WorldTrait]:
    for trait in (each for each in card.traits if not each.removed):
        match trait.kind:
            case "trait" | "flaw" as kind:
                yield WorldTrait(trait.text, FactKind(kind))
            case "link" | "owns" | "member" as kind:
                other = places.get(trait.about[1]) if len(trait.about) == 2 else None
                yield WorldTrait(trait.words, FactKind(kind), other)


def _rule(text: str) -> SetRule | str:
    """A book has its house rules only in words. One that is not recognised stays a plain tenet."""
    written = int(digits[0]) if (digits := re.search("[0-9]{1,9}", text)) else 0
    for code in LANGUAGES:
        with speaking(code):
            for rule in _candidates(written):
                if house_rule(rule) == text:
                    return rule
    return text


def _candidates(number: int) -> Iterator[SetRule]:
    for key, values in RULE_VALUES.items():
        if values.least is not None and number >= values.least:
            yield from (SetRule(key, number * unit) for unit in _SECONDS)
        for option in values.options:
            yield SetRule(key, number if key == "skip-fine" else None, option)
