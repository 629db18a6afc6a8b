"""From the words that players type to components, traits, facts and seats, and back."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import lru_cache

from p2p_universalis import rules
from p2p_universalis.commands.keywords import other_layout
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.rules import Component, Fact, State, fold
from p2p_universalis.words.house import fact_text

MAX_CANDIDATES = 8

# The key that gives # on an English layout gives № on a Russian one.
_NUMBERED = re.compile(r"(.*?) ?[#№] ?(-?[0-9]{1,15})", re.DOTALL)

# Every fact is compared at every keystroke of a citation.
folded = lru_cache(maxsize=1 << 16)(fold)


def numbered(text: str) -> tuple[str, int] | None:
    """`guard#2` as ("guard", 2), and the bare id `#7000` as ("", 7000)."""
    match = _NUMBERED.fullmatch(text)
    return (match[1], int(match[2])) if match else None


def bare_id(text: str) -> int | None:
    parts = numbered(text)
    return parts[1] if parts and not parts[0] else None


def meanings(state: State, text: str) -> list[Component]:
    """Every component that these words can stand for."""
    if (number := bare_id(text)) is not None and number in state.components:
        return [state.components[number]]
    found = [*rules.by_name(state, text), *rules.by_role(state, text)[:1]]
    if (parts := numbered(text)) and parts[1] > 0:
        found += rules.by_role(state, parts[0])[parts[1] - 1 : parts[1]]
    return [state.components[each] for each in dict.fromkeys(found)]


def label(state: State, component: Component) -> str:
    """The reference by role that means this component and no other, such as `guard#2`."""
    for text in (rules.role_label(state, component), f"{component.role}#1"):
        if meanings(state, text) == [component]:
            return text
    return f"#{component.id}"


def reference(state: State, component: Component) -> str:
    """The name of a component if that is unambiguous, or else its `label`."""
    if component.name and meanings(state, component.name) == [component]:
        return component.name
    return label(state, component)


def only(state: State, text: str, found: list[Component]) -> Component:
    if not text:
        raise Misread(Slip.USAGE)
    if not found:
        raise Misread(Slip.UNKNOWN_COMPONENT, text)
    if len(found) > 1:
        labels = tuple(label(state, each) for each in found[:MAX_CANDIDATES])
        raise Misread(Slip.AMBIGUOUS, text, labels)
    return found[0]


def component(state: State, text: str) -> Component:
    return only(state, text, meanings(state, text) or meanings(state, other_layout(text)))


def called(component: Component) -> tuple[str, str]:
    """The role and the name of a component, folded."""
    return folded(component.role), folded(component.name or "")


class _Directory:
    """The components, newest first, with what they are called.

    Lines are parsed and completed at every keystroke, so it is kept until a component changes.
    """

    def __init__(self) -> None:
        self._kept: tuple[object, list[tuple[str, str, Component]]] = (None, [])

    def __call__(self, state: State) -> list[tuple[str, str, Component]]:
        source, rows = self._kept
        if source is not state.components:
            newest = sorted(state.components.values(), key=lambda each: -each.id)
            rows = [(*called(each), each) for each in newest]
            self._kept = state.components, rows
        return rows


directory = _Directory()


def similar_components(state: State, text: str) -> tuple[str, ...]:
    """References that a mistyped one may stand for."""
    typed = fold(text[:60])
    rows = directory(state)
    found = [each for role, name, each in rows if typed in role or typed in name][:3]
    if not found:
        # Comparing spellings is slow, so only the stage and the newest are compared.
        recent = [
            *(row[2] for row in rows[:100]),
            *(state.components[each] for each in state.stage),
        ]
        keys = {
            key: each for each in sorted(recent, key=lambda each: -each.id) for key in called(each)
        }
        found = [keys[key] for key in get_close_matches(typed, keys)]
    return tuple(dict.fromkeys(reference(state, each) for each in found))


def trait(text: str, traits: Iterable[Fact], *, counted: bool = False) -> Fact:
    """The first of these traits with this text. If `counted`, `strong ×2` means one of them."""
    choices = tuple(traits)
    if not text:
        raise Misread(Slip.USAGE)
    number, typed = bare_id(text), fold(text)
    found = [each for each in choices if each.id == number]
    found += [each for each in choices if folded(each.text) == typed]
    # As a card shows it, or a link without the component that it points at.
    shown = typed, re.sub(" [x×х][0-9]+$", "", typed) if counted else typed
    found += [t for t in choices if any(s and folded(s) in shown for s in (fact_text(t), t.words))]
    if found:
        return found[0]
    texts = list(dict.fromkeys(each.text for each in choices))
    texts.sort(key=lambda each: folded(each)[:3] != typed[:3])
    raise Misread(Slip.UNKNOWN_TRAIT, text, tuple(texts[:MAX_CANDIDATES]))


def fact(state: State, text: str, suits: Callable[[Fact], bool]) -> Fact:
    """The fact with this text, or the only one with this part of a text.

    Facts that suit the purpose come first. Another is returned for the rules to refuse.
    """
    typed = fold(text)
    if not typed:
        raise Misread(Slip.USAGE)
    if (number := bare_id(text)) is not None and number in state.facts:
        return state.facts[number]
    standing = [each for each in state.facts.values() if each.removed is None]
    for words in dict.fromkeys((typed, typed.strip('"“”«»') or typed)):
        found = [each for each in standing if words in folded(each.text)]
        whole = [each for each in found if folded(each.text) == words]
        found = whole or found
        found = sorted(filter(suits, found), key=lambda each: each.id) or found
        texts = {folded(each.text): each.text for each in found}
        if len(texts) > 1:
            raise Misread(Slip.AMBIGUOUS, text, tuple(sorted(texts.values()))[:MAX_CANDIDATES])
        if found:
            return min(found, key=lambda each: each.id)
    raise Misread(Slip.UNKNOWN_FACT, text)


def player(state: State, text: str) -> int:
    """The seat of a player at the table. `#0` is the first seat ever taken."""
    if not text:
        raise Misread(Slip.USAGE)
    if (number := bare_id(text)) is not None and 0 <= number < len(state.players):
        return number
    names = {seat: state.players[seat].name for seat in state.order}
    found = (
        [seat for seat, name in names.items() if name == text]
        or [seat for seat, name in names.items() if folded(name) == fold(text)]
        or [seat for seat, name in names.items() if folded(name) == other_layout(text)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise Misread(Slip.AMBIGUOUS, text, tuple(names[seat] for seat in found))
    raise Misread(Slip.UNKNOWN_PLAYER, text, tuple(names.values()))


def move(state: State, text: str) -> int:
    """A move by its number, or the latest one open to a challenge that has these words."""
    if not text:
        raise Misread(Slip.USAGE)
    if digits := re.fullmatch("[#№]?([0-9]{1,15})", text):
        return int(digits[1])
    typed = fold(text)
    found = [each for each in rules.challengeable(state) if typed in folded(each.text)]
    found = [each for each in found if folded(each.text) == typed] or found
    if len(found) > 1:
        choices = tuple(
            f"{each.move} ({state.players[each.seat or 0].name}: {each.text})"
            for each in found[:MAX_CANDIDATES]
        )
        raise Misread(Slip.AMBIGUOUS, text, choices)
    if not found:
        raise Misread(Slip.UNKNOWN_MOVE, text)
    return found[0].move
