"""Several purchases for one component in one move: a whole card, or `strong x3`.

They are only a way of typing a sentence, so every version of the rules accepts them.
"""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby, pairwise

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.commands import keywords, references
from p2p_universalis.commands.namer import Namer, escape
from p2p_universalis.commands.reader import Reader, cut, required, word
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.rules import Action, Kind, Part, Purchase, Sentence, fold
from p2p_universalis.rules.limits import MAX_PARTS

# Group 1 is the backslashes that make it plain text. The last x is the Russian letter.
_COPIES = re.compile(r"(?<=[^:\s]) (\\*)[x×х]([0-9]{1,9})$")
_LOOKS_LIKE_ITEMS = re.compile(r"[,;=]")
_ITEM = re.compile(r"(?:\\.|[^,;])+")


def counted(text: str) -> tuple[str, int]:
    """`strong x3` as ("strong", 3), and `strong \\x3` as ("strong x3", 1)."""
    suffix = _COPIES.search(text)
    if suffix is None:
        return text, 1
    if suffix[1]:
        return text[: suffix.start(1)] + text[suffix.start(1) + 1 :], 1
    if not 1 <= int(suffix[2]) <= MAX_PARTS:
        raise Misread(Slip.COPIES, suffix[0].strip())
    return text[: suffix.start()], int(suffix[2])


def uncounted(text: str) -> str:
    """What to write so that `counted` gives this text, once."""
    suffix = _COPIES.search(text)
    return f"{text[: suffix.start(1)]}\\{text[suffix.start(1) :]}" if suffix else text


def repeated(state: rules.State, purchase: Purchase, copies: int) -> Action:
    """A trait bought, or removed, several times over."""
    purchases = [purchase] * copies
    if isinstance(purchase, rules.RemoveTrait) and copies > 1:
        text, held = state.facts[purchase.trait].text, state.components[purchase.component].traits
        alike = [each.id for each in reversed(held) if each.text == text]
        if len(alike) < copies:
            raise Misread(Slip.UNKNOWN_TRAIT, f"{text} ×{copies}", (f"{text} ×{len(alike)}",))
        purchases = [replace(purchase, trait=id) for id in alike[:copies]]
    return _as_one_move(state, purchases)


def _as_one_move(state: rules.State, purchases: Sequence[Purchase]) -> Action:
    """`pilot: Kit, strong ×2, −seasick`."""
    first = purchases[0]
    if len(purchases) == 1:
        return first
    parts: list[Part] = []
    if isinstance(first, rules.Create):
        text, purchases = first.role, purchases[1:]
        parts.append(Part(first, 0, len(text)))
    else:
        text = _called(state, getattr(first, "component", 0))
    items = groupby(purchases, key=lambda purchase: _item(state, purchase))
    for number, ((sign, words), group) in enumerate(items):
        one, *copies = group
        text += (", " if number else ": ") + sign
        parts += [Part(one, len(text), len(text) + len(words)), *map(Part, copies)]
        text += f"{words} ×{len(copies) + 1}" if copies else words
    return Sentence(text, tuple(parts))


def _called(state: rules.State, component: int) -> str:
    known = state.components.get(component)
    return rules.label(state, known) if known else rules.BLANK


def _item(state: rules.State, purchase: Purchase) -> tuple[str, str]:
    match purchase:
        case rules.RemoveTrait():
            return "✗ ", state.facts[purchase.trait].text
        case rules.AddLink():
            return "", f"{purchase.text} {_called(state, purchase.other)}"
        case rules.AddTrait(harmful=True):
            return "−", purchase.text
    return "", getattr(purchase, "text", "")


def is_list(action: object) -> bool:
    """Whether it is a card as `/card` words it, and no sentence of the player's own."""
    if not isinstance(action, Sentence) or not rules.is_card(action):
        return False
    spans = [(part.start, part.end) for part in action.parts if part.end]
    edges = pairwise([*spans, (len(action.text), 0)])
    gaps = "".join(action.text[one[1] : other[0]] for one, other in edges)
    return bool(spans) and ": " in action.text and not re.search("[^:, ×−0-9]", gaps)


def read(reader: Reader, text: str) -> Action:
    """The argument of `/card`."""
    try:
        found, items = cut(text, ":", partial(_known, reader), str)
    except Misread:
        head, colon, items = text.partition(":")
        if not colon and _LOOKS_LIKE_ITEMS.search(head):
            raise Misread(Slip.USAGE) from None  # Or the whole list would be bought as one role.
        found = _subject(reader, head.strip())
    subject, called = found
    return card(reader, subject, read_items(items), called)


def card(
    reader: Reader, subject: int | rules.Create, items: Sequence[Purchase], called: str = ""
) -> Action:
    """Items from `read_items`, for a known component or a new one."""
    if isinstance(subject, rules.Create):
        return _as_one_move(reader.state, [subject, *items])
    if not items:
        raise Misread(Slip.USAGE)
    if any(isinstance(each, rules.Name) for each in items):
        subject = reader.individual(subject, called)
    return _as_one_move(reader.state, [replace(each, component=subject) for each in items])


def _subject(reader: Reader, head: str) -> tuple[int | rules.Create, str]:
    """A known component or a new one, and what it was called."""
    state = reader.state
    kind, rest = word(required(head))
    if not references.meanings(state, head) and rest and (named := keywords.find(kind, Kind)):
        head, kinds = rest, [Kind(named)]
    else:
        kinds = list(Kind)
    alike = map(state.components.__getitem__, rules.by_role(state, head))
    found = [each for each in references.meanings(state, head) if each.kind in kinds]
    if found := found or [each for each in alike if each.kind in kinds][:1]:
        return references.only(state, head, found).id, head
    if (parts := references.numbered(head)) and (not parts[0] or rules.by_role(state, parts[0])):
        raise Misread(Slip.UNKNOWN_COMPONENT, head)
    return rules.Create(kinds[0], head), head


def _known(reader: Reader, head: str) -> tuple[int | rules.Create, str]:
    """What a known component is called may hold a colon."""
    subject, called = _subject(reader, head)
    if isinstance(subject, rules.Create):
        raise Misread(Slip.UNKNOWN_COMPONENT, head)
    return subject, called


def read_items(text: str) -> list[Purchase]:
    """`=Kit, strong x2, -seasick`, as purchases for the component that the move first creates."""
    made = rules.made_by(0)
    purchases: list[Purchase] = []
    for item in filter(None, map(str.strip, _ITEM.findall(text))):
        sign = fold(item[0]) if fold(item[0]) in ("=", "-") else ""
        words = item[len(sign) :].strip()  # If that leaves nothing, the rules say so.
        if sign == "=":
            purchases.append(rules.Name(made, _unescaped(words)))
        else:
            escaped = (suffix := _COPIES.search(words)) and suffix[1]
            stem, copies = (words, 1) if escaped else counted(words)
            purchases += [rules.AddTrait(made, _unescaped(stem), sign == "-")] * copies
        if len(purchases) > MAX_PARTS:
            break  # One too many is enough for the rules to refuse it.
    return purchases


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def write(namer: Namer, action: object) -> str | None:
    if namer.explicit or not isinstance(action, Sentence) or not is_list(action):
        return None
    first, *items = purchases = [part.purchase for part in action.parts]
    if isinstance(first, rules.Create):
        kind = "" if first.kind is Kind.CHARACTER else keywords.shown(first.kind)
        head = f"{kind} {first.role}".strip()
    else:
        head, items = namer.component(getattr(first, "component", 0)), purchases
    written = []
    for item, group in groupby(items):
        sign = "=" if isinstance(item, rules.Name) else "-" * getattr(item, "harmful", False)
        words, copies = escape(getattr(item, "text", ""), ",;"), len(list(group))
        words = f"\\{words}" if fold(words[:1]) in ("=", "-") else words
        written.append(sign + (f"{words} x{copies}" if copies > 1 else uncounted(words)))
    return f"{head}: {', '.join(written)}"
