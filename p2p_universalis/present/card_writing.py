"""Writing on a card: what it holds, what the changes would cost, and sending them as one move."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.commands import cards, references
from p2p_universalis.commands.labels import capital, heading_of, name_of
from p2p_universalis.commands.reader import tidy
from p2p_universalis.commands.results import Misread
from p2p_universalis.present import components, offers
from p2p_universalis.present.answers import Answer, refusal, refused
from p2p_universalis.present.intents import CardLine, SendCard
from p2p_universalis.present.parts import CardForm, Control, Menu
from p2p_universalis.present.text import Text, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import Component, Fact, FactKind, Kind, Purchase, State
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.offers import price, price_in_full
from p2p_universalis.words.terms import kind_name

_WRITTEN = (FactKind.TRAIT, FactKind.FLAW)


class CardPrice(Struct, frozen=True):
    """What sending a card would do, or else why it cannot be sent and what to do instead."""

    title: str
    short: str = ""
    in_full: str = ""
    note: str = ""
    complaint: str = ""
    ways: list[Control] = []


class _Item(NamedTuple):
    """One entry of the sentence that a card becomes. The first purchase pays for the words."""

    sign: str
    words: str
    purchases: tuple[Purchase, ...]


@for_viewer
def new_card(viewer: Viewer, draft: str = "", kind: Kind | None = None) -> CardForm:
    """A draft such as `smuggler: quick, -lame` is copied onto it."""
    lacks_place = "place" in rules.missing_frame(viewer.state)
    role, _colon, traits = map(str.strip, draft.partition(":"))
    lines = (CardLine(traits),) if traits else ()
    kind = kind or (Kind.PLACE if lacks_place else Kind.CHARACTER)
    return _form(viewer, SendCard(None, kind, role, "", lines, draft=draft), [])


@for_viewer
def known_card(viewer: Viewer, id: int, draft: str = "") -> CardForm:
    state = viewer.state
    known = state.components[id]
    lines = [CardLine(_as_written(each), each.id) for each in known.traits if each.kind in _WRITTEN]
    lines += [CardLine(draft)] if draft else []
    card = SendCard(id, known.kind, known.role, known.name or "", tuple(lines), draft=draft)
    shown = components.card(state, known)
    return _form(viewer, card, [*shown.links, *shown.belongings, *shown.inherited])


def _form(viewer: Viewer, card: SendCard, fixed: list[Text]) -> CardForm:
    labels = pgettext("card", "Role"), pgettext("card", "Name"), pgettext("card", "Trait")
    hint = _("-harmful, +belonging") if _has_links(viewer.state) else _("-harmful")
    return CardForm(card, labels, hint, fixed)


def _as_written(trait: Fact) -> str:
    return "−" * (trait.kind is FactKind.FLAW) + trait.text


def _has_links(state: State) -> bool:
    return rules.AddLink in state.ruleset.moves


@for_viewer
def preview(viewer: Viewer, card: SendCard) -> CardPrice:
    state = viewer.state
    title = capital(kind_name(card.kind))
    if card.component is not None and card.component in state.components:
        title = name_of(state, card.component)
    written = card if card.role.strip() or card.component else replace(card, role=rules.BLANK)
    moves = _moves(viewer, written)
    if isinstance(moves, Answer):
        return CardPrice(title, complaint=moves.text)
    cost = rules.Price()
    for move in moves:
        quoted = viewer.view.quote(move)
        if not isinstance(quoted, rules.Price):
            why = refused(quoted, state, viewer.seat).text
            ways = components.ways_past(viewer, move) + offers.way_in(viewer, quoted)
            return CardPrice(title, complaint=why, ways=ways)
        cost = quoted
    alike = ", ".join(heading_of(state, each) for each in _alike(state, card))
    note = alike and _("Already in the story: {names}").format(names=alike)
    return CardPrice(title, offers.price_tag(cost), price_in_full(cost) if moves else "", note)


@for_viewer
def send(viewer: Viewer, card: SendCard) -> Answer | Menu:
    if card.component is None and not card.role.strip():
        return refusal("usage", _("A card needs a role, such as “smuggler”."))
    if (menu := _known_first(viewer, card)) is not None:
        return menu
    moves = _moves(viewer, card)
    if isinstance(moves, Answer):
        return moves
    for move in moves:  # All or nothing: no rewording is played if the purchase would be refused.
        if not isinstance(quoted := viewer.view.quote(move), rules.Price):
            return refused(quoted, viewer.state, viewer.seat)
    for move in moves:
        if not (answer := viewer.play(move)).ok:
            return answer
    return Answer(took=card.draft)


def _alike(state: State, card: SendCard) -> list[Component]:
    if card.component is not None or card.another:
        return []
    found = components.known_as(state, tidy(card.role))
    name = rules.fold(card.name)
    return [each for each in found if not name or rules.fold(each.name or name) == name]


def _known_first(viewer: Viewer, card: SendCard) -> Menu | None:
    state = viewer.state
    ways: list[tuple[str, SendCard]] = []
    for known in _alike(state, card):
        name = known.name or card.name
        meant = replace(card, component=known.id, role=known.role, name=name, enter=True)
        label = _("Write on {name}") if known.controller is not None else _("Bring on {name}")
        ways.append((label.format(name=heading_of(state, known)), meant))
    if not ways:
        return None
    ways.append((_("Make another: {role}").format(role=card.role), replace(card, another=True)))
    entries = []
    for label, meant in ways:
        moves = _moves(viewer, meant)
        if isinstance(moves, list) and moves and (cost := viewer.price(moves[-1])) is not None:
            entries.append(Control(text(label), meant, price(cost)))
    return Menu(_("The story already has one"), entries, numbered=True) if entries else None


def _moves(viewer: Viewer, card: SendCard) -> list[rules.Action] | Answer:
    """The free rewordings, then one move with all that is paid for."""
    state = viewer.state
    if card.component is not None and card.component not in state.components:
        return refusal("closed", _("That card is no longer in the story."))
    known = None if card.component is None else state.components[card.component]
    subject, role = known.id if known else rules.made_by(0), tidy(card.role)
    rewordings: list[rules.Action] = []
    items: list[_Item] = []
    if known is None:
        items.append(_Item("", role, (rules.Create(card.kind, role),)))
    elif card.enter and known.controller is None:
        items.append(_Item("", name_of(state, subject), (rules.Enter(subject),)))
    if known and role != known.role:
        rewordings.append(rules.Reword(known.traits[0].move, known.role, role))
    for old, new, is_name in _changes(card, known.traits if known else ()):
        if old and new and (free := _rewording(viewer, old, new)):
            rewordings.append(free)
            continue
        if old:
            items.append(_Item("✗ ", old.text, (rules.RemoveTrait(subject, old.id),)))
        if new and is_name:
            items.append(_Item("", new, (rules.Name(subject, new),)))
        try:
            bought = [] if is_name else cards.read_items(new)
        except Misread as misread:
            return refused(misread.mistake)
        for purchase in bought:
            part = sum(len(each.purchases) for each in items)
            items.append(_new_item(state, replace(purchase, component=subject), part))
    return [*dict.fromkeys(rewordings), *_as_one_move(state, card, items)]


def _changes(card: SendCard, held: tuple[Fact, ...]) -> Iterator[tuple[Fact | None, str, bool]]:
    """Each line that differs: what stood on it, what does now, and whether it is the name."""
    by_id = {trait.id: trait for trait in held}
    lines = [(next((t for t in held if t.kind is FactKind.NAME), None), card.name, True)]
    for line in card.lines:
        if line.trait is None or line.trait in by_id:
            lines.append((by_id.get(line.trait or 0), line.text, False))
    for old, typed, is_name in lines:
        if typed != (was := _as_written(old) if old else "") and tidy(typed) != was:
            yield old, tidy(typed), is_name


def _rewording(viewer: Viewer, old: Fact, new: str) -> rules.Reword | None:
    """Only its author mends a trait for nothing. Anyone else removes it and buys another."""
    harmful = rules.fold(new[:1]) == "-"
    if K.REWORD not in viewer.offers or harmful != (old.kind is FactKind.FLAW):
        return None
    change = rules.Reword(old.move, old.text, new[harmful:].strip())
    return change if viewer.price(change) is not None else None


def _new_item(state: State, purchase: Purchase, part: int) -> _Item:
    """`+rope` is a belonging, and `sister of Tom` a link if somebody is called Tom."""
    words: str = getattr(purchase, "text", "")
    if not isinstance(purchase, rules.AddTrait) or purchase.harmful or not _has_links(state):
        return _Item("−" * getattr(purchase, "harmful", False), words, (purchase,))
    owner = purchase.component
    if words.startswith("+") and (thing := words[1:].strip()):
        free = (each for each in components.known_as(state, thing) if not rules.holder(state, each))
        if known := next((each for each in free if each.id != owner), None):
            return _Item("+", thing, (rules.Own(owner, known.id),))
        made = rules.Create(Kind.PROP, thing), rules.Own(owner, rules.made_by(part))
        return _Item("+", thing, made)
    for space in (place for place, letter in enumerate(words) if letter == " "):
        name = words[space + 1 :]
        found = references.meanings(state, name)
        if len(found) == 1 and found[0].name == name and found[0].id != owner:
            return _Item("", words, (rules.AddLink(owner, found[0].id, words[:space]),))
    return _Item("", words, (purchase,))


def _as_one_move(state: State, card: SendCard, items: list[_Item]) -> Iterator[rules.Action]:
    """`pilot: Kit, strong ×2, −seasick`, as `/card` words it."""
    if sum(len(each.purchases) for each in items) <= 1:
        yield from (each.purchases[0] for each in items)
        return
    parts: list[rules.Part] = []
    if card.component is None or isinstance(items[0].purchases[0], rules.Enter):
        (_sign, told, (first,)), *items = items
        parts.append(rules.Part(first, 0, len(told)))
    else:
        told = name_of(state, card.component)
    for number, (item, group) in enumerate(groupby(items)):
        copies = list(group)
        first, *rest = (purchase for each in copies for purchase in each.purchases)
        told += (", " if number else ": ") + item.sign
        parts += [rules.Part(first, len(told), len(told) + len(item.words)), *map(rules.Part, rest)]
        told += item.words + f" ×{len(copies)}" * (len(copies) > 1)
    yield rules.Sentence(told, tuple(parts))
