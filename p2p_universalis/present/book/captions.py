"""The words around a book's contents, the same on paper and on the screen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from p2p_universalis.present.book.contents import (
    Book,
    BookCard,
    BookComplication,
    BookFact,
    BookScene,
)
from p2p_universalis.rules import FactKind, Kind, When
from p2p_universalis.words import terms
from p2p_universalis.words.i18n import _, ngettext, pgettext


def heading(part: str) -> str:
    return {
        "contents": pgettext("book", "Contents"),
        "tenets": pgettext("book", "Tenets"),
        "opening": pgettext("book", "Before the first scene"),
        "scenes": pgettext("book", "Scenes"),
        "cast": pgettext("book", "The cast"),
        "links": pgettext("book", "Who is linked to whom"),
        "world": pgettext("book", "The world"),
        "coins": pgettext("book", "Coins over time"),
        "cut": pgettext("book", "Cut scenes"),
    }[part]


def title(book: Book) -> str:
    return terms.titled(book.title, book.branch)


def told_by(book: Book) -> str:
    return _("A story told by {names}").format(names=terms.listed(p.name for p in book.players))


def closing(book: Book) -> str:
    return pgettext("book", "The end") if book.ended else pgettext("book", "To be continued")


def story_order(book: Book) -> str:
    """Empty if the scenes were played in the order in which they happen."""
    if book.story_order == sorted(book.story_order):
        return ""
    return _("In story time the scenes run: {numbers}.").format(numbers=ranges(book.story_order))


def cut_note() -> str:
    return _("These lines lost a race with another move, so they are no part of the story.")


def scene_name(number: int) -> str:
    if not number:
        return heading("opening")
    return pgettext("book", "Scene {number}").format(number=number)


def scene_title(scene: BookScene) -> str:
    name = scene_name(scene.number)
    return f"{name}: {called}" if (called := scene.title or scene.place) else name


def scene_frame(scene: BookScene) -> str:
    parts = [pgettext("book", "framed by {name}").format(name=scene.framer)]
    if scene.title and scene.place:
        parts.append(scene.place)
    if scene.when and scene.when is not When.NOW:
        parts.append(": ".join(filter(None, [terms.when_name(scene.when), scene.time])))
    elif scene.time:
        parts.append(scene.time)
    if scene.follows and scene.resumed:
        parts.append(pgettext("book", "resumes scene {number}").format(number=scene.follows))
    elif scene.follows:
        parts.append(pgettext("book", "continues scene {number}").format(number=scene.follows))
    if scene.faded:
        parts.append(pgettext("book", "faded"))
    return " · ".join(parts)


def clash(complication: BookComplication) -> str:
    targets = terms.listed(complication.targets)
    if complication.source is None:
        return _("Trouble for {targets}.").format(targets=targets).removesuffix(".")
    return _("Complication: {one} against {other}").format(one=complication.source, other=targets)


def aim(complication: BookComplication) -> str:
    return complication.aim and _("The aim: {text}").format(text=complication.aim)


def winners(complication: BookComplication) -> str:
    names = complication.winners
    won = ngettext("{names} wins the roll.", "{names} win the roll.", len(names))
    return won.format(names=terms.listed(names)) if names else ""


def groups(cast: Sequence[BookCard]) -> Iterator[tuple[str, list[BookCard]]]:
    """The cast by kind, the most important first."""
    names = {
        Kind.CHARACTER: pgettext("book", "Characters"),
        Kind.PLACE: pgettext("book", "Places"),
        Kind.PROP: pgettext("book", "Props"),
    }
    for kind, name in names.items():
        if cards := [card for card in cast if card.kind is kind]:
            yield name, sorted(cards, key=lambda card: -card.importance)


def what(card: BookCard) -> str:
    """`ranger · character · eliminated`."""
    parts = [card.role] if card.name else []
    parts.append(terms.kind_name(card.kind))
    if card.is_template:
        parts.append(pgettext("book", "template"))
    if card.eliminated:
        parts.append(pgettext("book", "eliminated"))
    return " · ".join(parts)


def importance(card: BookCard) -> str:
    return pgettext("book", "importance {number}").format(number=card.importance)


def instance_of(template: str) -> str:
    return pgettext("book", "from the template {label}").format(label=template)


def traits(facts: Iterable[BookFact]) -> list[str]:
    """The traits in force: `strong ×2`, `lame (harmful)`."""
    counts = Counter((fact.text, fact.kind) for fact in facts if not fact.removed)
    found = []
    for (text, kind), count in counts.items():
        text = f"{text} ×{count}" if count > 1 else text
        harmful = pgettext("book", "{trait} (harmful)").format(trait=text)
        found.append(harmful if kind is FactKind.FLAW else text)
    return found


def former_traits(card: BookCard) -> str:
    held = {card.name, *(trait.text for trait in card.traits if not trait.removed)}
    if lost := dict.fromkeys(trait.text for trait in card.traits if trait.text not in held):
        return pgettext("book", "No longer: {traits}").format(traits=", ".join(lost))
    return ""


def formerly(made: BookCard | BookFact) -> str:
    earlier = ", ".join(dict.fromkeys(made.formerly))
    return earlier and pgettext("book", "Reworded from: {texts}").format(texts=earlier)


def origin(made: BookCard | BookFact) -> str:
    """`Ann, scene 2`."""
    if not made.by:
        return pgettext("book", "came with the world")
    if not made.scene:
        return made.by
    return pgettext("book", "{name}, scene {number}").format(name=made.by, number=made.scene)


def maker(made: BookCard | BookFact) -> str:
    if not made.by:
        return origin(made).capitalize()
    return pgettext("book", "Made by {origin}").format(origin=origin(made))


def fact_note(fact: BookFact) -> str:
    repealed = pgettext("book", "{origin}; repealed").format(origin=origin(fact))
    return ". ".join(filter(None, (repealed if fact.removed else origin(fact), formerly(fact))))


def struck_out() -> str:
    return pgettext("book", "struck out")


def house_rule_note() -> str:
    return pgettext("book", "set with the table")


def appearances(card: BookCard) -> str:
    if not card.appearances:
        return pgettext("book", "Never on stage")
    if len(card.appearances) == 1:
        return pgettext("book", "On stage in scene {number}").format(number=card.appearances[0])
    return pgettext("book", "On stage in scenes {numbers}").format(numbers=ranges(card.appearances))


def scene_count(count: int) -> str:
    return ngettext("{count} scene", "{count} scenes", count).format(count=count)


def ranges(numbers: Iterable[int]) -> str:
    """`1–4, 7, 8`."""
    parts: list[str] = []
    for _offset, pairs in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [str(number) for _index, number in pairs]
        parts += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    return ", ".join(parts)
