"""Colour, and the purchases inside it: `A (/character ranger) called (/name Anna) walks in`."""

import re

from p2p_universalis import rules
from p2p_universalis.commands import vocabulary
from p2p_universalis.commands.reader import Reader
from p2p_universalis.commands.results import Misread, Mistake, Slip
from p2p_universalis.rules import Purchase, fold, limits

_OPENING = re.compile(r"\(/(/|[^\s()/]*)")
_MARKS = re.compile(r"\\[\\()=]|[()=]")
_ESCAPED = re.compile(r"\\([\\()=])")
_LIKENESS = 0.8  # of a mistyped command; anything less alike is prose
_MAX_GUESSES = 10  # in one line, since guessing is slow


def read(reader: Reader, text: str) -> rules.Colour | rules.Sentence | Mistake:
    told = ""
    parts: list[rules.Part] = []
    position = strays = 0
    # One part too many is enough for the rules to refuse the sentence.
    while (opening := _OPENING.search(text, position)) and len(parts) <= limits.MAX_PARTS:
        told += text[position : opening.start()]
        position, word = opening.end(), opening[1]
        command = vocabulary.find(word) if len(word) > 1 else None
        if command is None:
            strays += 1
            may_be_typo = text.startswith(" ", position) and strays <= _MAX_GUESSES
            if may_be_typo and (near := vocabulary.nearest(word, _LIKENESS)):
                return Mistake(Slip.UNKNOWN_COMMAND, f"/{word}", near)
            told += "(/" if word == "/" else opening[0]
            continue
        if not command.is_purchase:
            return Mistake(Slip.NOT_A_PURCHASE, f"/{word}")
        inside = _inside(text, position)
        if inside is None:
            return Mistake(Slip.UNCLOSED, f"/{word}")
        argument, shown, position = inside
        try:
            purchase = command.read(reader, argument)
        except Misread as misread:
            return misread.about(command.usage)
        copies: list[Purchase] = []
        if isinstance(purchase, rules.Sentence):  # `strong x3`
            purchase, *copies = (part.purchase for part in purchase.parts)
        times = f" ×{len(copies) + 1}" if copies and shown is None else ""
        shown = own_words(reader, purchase, argument) if shown is None else shown
        start = len(told) if shown else 0  # A purchase without words has no place.
        parts.append(rules.Part(purchase, start, start + len(shown)))
        told += shown + times
        remember(reader, purchase, len(parts) - 1)
        parts += map(rules.Part, copies)
    told += text[position:]
    return rules.Sentence(told, tuple(parts)) if parts else rules.Colour(told)


def _inside(text: str, start: int) -> tuple[str, str | None, int] | None:
    """The argument of a purchase, the words after its `=`, and where the prose goes on."""
    depth, equals = 1, None
    for mark in _MARKS.finditer(text, start):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "=" and depth == 1:
            equals = equals or mark.start()
        elif depth == 0:
            argument = _ESCAPED.sub(r"\1", text[start : equals or mark.start()])
            shown = _ESCAPED.sub(r"\1", text[equals + 1 : mark.start()]).strip() if equals else None
            return " ".join(argument.split()), shown, mark.end()
    return None


def own_words(reader: Reader, purchase: Purchase, argument: str) -> str:
    """How a purchase reads in its sentence, unless the player says otherwise."""
    match purchase:
        case rules.Create():
            return purchase.role
        case rules.Instantiate():
            return purchase.role or argument
        case rules.RemoveTrait():
            return reader.state.facts[purchase.trait].text
        case rules.Eliminate():
            return "; ".join(purchase.facts) or argument
        case rules.AddLink() | rules.Own() | rules.Member():
            made = (text for text, id in reversed(reader.called.items()) if id == purchase.other)
            other = reader.state.components.get(purchase.other)
            called = (other.name or other.role) if other else next(made, "")
            return f"{getattr(purchase, 'text', '')} {called}".strip()
    if text := getattr(purchase, "text", ""):
        return text
    known = reader.state.components.get(getattr(purchase, "component", 0))
    return (known.name or known.role) if known else argument


def remember(reader: Reader, purchase: Purchase, part: int) -> None:
    """Let the rest of the sentence refer to what a purchase made or named."""
    if isinstance(purchase, rules.Create | rules.Instantiate):
        reader.subject = made = rules.made_by(part)
        reader.called[f"#{made}"] = made
        if isinstance(purchase, rules.Instantiate):
            reader.instances[purchase.template] = made
        if purchase.role:
            reader.called[fold(purchase.role)] = made
    elif (component := getattr(purchase, "component", None)) is not None:
        reader.subject = component
        if isinstance(purchase, rules.Name):
            reader.called[fold(purchase.text)] = component
