"""A scene as a reader gets it: prose with no bookkeeping, and its complications set apart."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.present import prose
from p2p_universalis.present.book.contents import (
    Book,
    BookComplication,
    BookParagraph,
    BookScene,
    Voice,
)
from p2p_universalis.present.book.mending import mended
from p2p_universalis.rules import Event, FactKind, State
from p2p_universalis.rules import events as ev
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import Passage
from p2p_universalis.words.lines import one_line

# What a character could witness. All else stands at the head of a scene, on a card or nowhere.
_TOLD = (
    ev.Narrated, ev.Spoke, ev.FactAdded, ev.Created, ev.Entered, ev.Exited, ev.PlaceChanged,
    ev.TraitAdded, ev.Eliminated, ev.Restored, ev.Unveiled, ev.Spent,
)  # fmt: skip


@dataclass
class Stretch:
    """Part of a scene. In a complication, `outcome` is what was told after the roll."""

    complication: BookComplication | None
    paragraphs: list[BookParagraph] = field(default_factory=list)
    outcome: list[BookParagraph] = field(default_factory=list)


def stretches(scene: BookScene) -> Iterator[Stretch]:
    rest = scene.paragraphs
    for clash in scene.complications:
        yield Stretch(None, [p for p in rest if p.move < clash.opened])
        stretch, later = Stretch(clash), []
        for paragraph in (p for p in rest if p.move >= clash.opened):
            if clash.ended is not None and paragraph.move > clash.ended:
                later.append(paragraph)
            elif clash.rolled is not None and paragraph.move > clash.rolled:
                stretch.outcome.append(paragraph)
            else:
                stretch.paragraphs.append(paragraph)
        yield stretch
        rest = later
    yield Stretch(None, rest)


def in_prose(book: Book, table: Table) -> Book:
    """The same book, with each scene worded as the story pane words it."""
    state = table.state
    passages = list(mended(state, [table.passage(number) for number in range(table.length)]))
    ends = [*(scene.opened for scene in book.scenes[1:]), len(passages)]
    scenes = [
        replace(scene, paragraphs=list(_prose(state, scene, passages[scene.opened : end])))
        for scene, end in zip(book.scenes, ends, strict=False)
    ]
    return replace(book, scenes=scenes)


def _prose(state: State, scene: BookScene, passages: list[Passage]) -> Iterator[BookParagraph]:
    standing = [each for each in passages if each.number not in state.struck]
    moved = sum(isinstance(e, ev.PlaceChanged) for each in standing for e in each.events) > 1
    marks = [m for c in scene.complications for m in (c.opened, c.rolled, c.ended) if m is not None]
    told = [
        Passage(each.number, each.seat, each.action, _story(state, each.events, moved))
        for each in standing
    ]
    # No paragraph runs on across the start, the roll or the end of a complication.
    for _part, run in groupby(told, key=lambda each: sum(each.number > m for m in marks)):
        for each in prose.as_prose(state, run):
            by = "" if each.seat is None else one_line(state.players[each.seat].name)
            spans = [span for phrase in each.phrases for span in phrase.text]
            yield BookParagraph(each.phrases[0].move, by, Voice.PROSE, spans)


def _story(state: State, events: tuple[Event, ...], moved: bool) -> tuple[Event, ...]:
    def belongs(event: Event) -> bool:
        match event:
            case ev.FactAdded(kind=FactKind.TENET) | ev.Spent(text=""):
                return False
            case ev.TraitAdded(kind=FactKind.SECRET | FactKind.MEMBER):
                return False
            case ev.Created(on_stage=False):
                return False
            case ev.PlaceChanged() | ev.Created(thing=ev.Thing(kind=rules.Kind.PLACE)):
                return moved  # Otherwise the head of the scene names it.
            case ev.TraitAdded() | ev.Eliminated():
                component = state.components.get(event.thing.id)
                return component is not None and not component.is_template
        return isinstance(event, _TOLD)

    def plainly(event: Event) -> Event:
        """Like an event, which needs no label such as "Fact:" before it."""
        if isinstance(event, ev.FactAdded):
            return replace(event, kind=FactKind.EVENT)
        if isinstance(event, ev.Spent):
            return ev.FactAdded(event.by, 0, FactKind.EVENT, event.text, ())
        return event

    return tuple(map(plainly, filter(belongs, events)))
