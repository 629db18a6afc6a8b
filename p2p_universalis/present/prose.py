"""The story as prose under the titles of its scenes, or with all its bookkeeping.

It is read a page at a time, so that its length does not matter.
"""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from p2p_universalis import rules
from p2p_universalis.commands.labels import capital, name_of, shown_label
from p2p_universalis.present.book.mending import reworded_event
from p2p_universalis.present.text import Text, listing, muted, text, unstyled
from p2p_universalis.rules import Event, FactKind, State
from p2p_universalis.rules import events as ev
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.values import Passage
from p2p_universalis.words.i18n import _, ngettext, pgettext, speaking
from p2p_universalis.words.lines import Layer, Line, Role, Span, fill, one_line
from p2p_universalis.words.story import tell
from p2p_universalis.words.terms import listed

PAGE = 12  # passages
_LONG_PARAGRAPH = 320  # characters, after which the next sentence begins another
_PAGES_KEPT = 40
_SENTENCE_END = re.compile(r"[.!?…][\"'”»)]*\s*$")
_LETTER = re.compile(r"[^\W\d_]")
# A board shows these, or the title of the scene does.
_SHOWN_ELSEWHERE = (
    ev.BiddingOpened, ev.Titled, ev.VoteOpened, ev.Challenged, ev.Escalated, ev.Staked,
    ev.ComplicationStarted, ev.SideJoined, ev.PoolChanged, ev.RollOpened, ev.OutcomeBegan,
    ev.ComplicationEnded,
)  # fmt: skip


class Tone(StrEnum):
    TITLE = auto()
    PROSE = auto()
    COMPLICATION = auto()  # where one began, and how its dice fell
    BOOKKEEPING = auto()


class Phrase(Struct, frozen=True):
    """What one move put into a paragraph."""

    move: int
    text: Text


class StoryParagraph(Struct, frozen=True):
    tone: Tone
    phrases: list[Phrase]
    seat: int | None = None  # who told it
    struck: bool = False
    item: bool = False  # one of a list, which needs no gap above it


class _Told(NamedTuple):
    tone: Tone
    text: Text
    worded_here: bool = False  # by the program, which then owes it a full stop
    about: int | None = None  # the component whose traits it lists
    more: Text = ()  # how it reads after another about the same component
    alone: bool = False
    item: bool = False


class StoryReader:
    """Page `n` holds the passages from `n * PAGE`. Call `catch_up` when the table has changed."""

    def __init__(self, view: SeatView, *, bookkeeping: bool = False) -> None:
        self._view, self._table, self._bookkeeping = view, view.table, bookkeeping
        self._pages: dict[int, list[StoryParagraph]] = {}
        self._told: dict[int, tuple[int | None, list[_Told]]] = {}
        self._rewordings: dict[int, dict[int, rules.Reword]] = {}
        self._length, self._rewinds = self._table.length, self._table.rewinds
        self._stands_on = self._what_it_stands_on()

    @property
    def pages(self) -> int:
        return (self._length - 1) // PAGE + 1

    def catch_up(self) -> None:
        table, before = self._table, self._length
        self._length = table.length
        if table.rewinds != self._rewinds:
            self._rewinds, self._rewordings, self._stands_on = table.rewinds, {}, None
        if (now := self._what_it_stands_on()) != self._stands_on:
            self._stands_on = now
            self._forget()
        if before != self._length:
            self._pages.pop((before - 1) // PAGE, None)
            for number in range(max(before, self._length - PAGE), self._length):
                self._read(number)

    def page(self, index: int) -> list[StoryParagraph]:
        if index not in self._pages:
            if len(self._pages) >= _PAGES_KEPT:
                self._forget()
            length = min(self._length, self._table.length)
            for number in range((index + 1) * PAGE, min((index + 3) * PAGE, length)):
                self._read(number)  # Most rewordings come soon after what they mend.
            numbers = range(max(index * PAGE, 1), min((index + 1) * PAGE, length))
            with speaking(self._view.language):
                made = self._log(numbers) if self._bookkeeping else self._prose(numbers)
                if self._length - 1 in numbers and not self._bookkeeping:
                    made += self._latest_bookkeeping()
            self._pages[index] = made
        return self._pages[index]

    def _what_it_stands_on(self) -> object:
        state = self._table.state
        return state.struck, state.scene and (state.scene.title, state.scene.place)

    def _forget(self) -> None:
        self._pages, self._told = {}, {}

    def _read(self, number: int) -> Passage:
        """A rewording changes an earlier page, so each is noted as it is met."""
        passage = self._table.passage(number)
        if isinstance(change := passage.action, rules.Reword):
            known = self._rewordings.setdefault(change.move, {})
            if number not in known:
                known[number] = change
                self._forget()
        return passage

    def _log(self, numbers: range) -> list[StoryParagraph]:
        state = self._table.state
        return [
            StoryParagraph(
                Tone.TITLE if line.spans[0].role is Role.HEADING else Tone.BOOKKEEPING,
                [Phrase(passage.number, _with_seat(line.spans, passage.seat))],
                passage.seat,
                passage.number in state.struck,
            )
            for passage in map(self._table.passage, numbers)
            for line in tell(_relabelled(state, each) for each in passage.events)
            if line.layer is not Layer.DETAIL and line.spans
        ]

    def _prose(self, numbers: range) -> list[StoryParagraph]:
        worded = {number: self._worded(number) for number in reversed(numbers)}
        return _paragraphs(
            (number, worded[number][0], each) for number in numbers for each in worded[number][1]
        )

    def _worded(self, number: int) -> tuple[int | None, list[_Told]]:
        if number not in self._told:
            state, passage = self._table.state, self._read(number)
            changes = sorted(self._rewordings.get(number, {}).items())
            standing = [change for move, change in changes if move not in state.struck]
            events = [
                _relabelled(state, reworded_event(state, e, standing)) for e in passage.events
            ]
            told = [] if number in state.struck else list(_tell(state, events))
            self._told[number] = passage.seat, told
        return self._told[number]

    def _latest_bookkeeping(self) -> list[StoryParagraph]:
        """What has just happened outside the story stays in sight until something else does."""
        for number in range(self._length - 1, max(self._length - PAGE, 0), -1):
            passage = self._table.passage(number)
            events = [each for each in passage.events if not _has_its_place(each)]
            lines = [each for each in tell(events) if _is_bookkeeping(each, passage)]
            if lines or len(events) < len(passage.events) or self._worded(number)[1]:
                said = [Phrase(number, muted(line.text)) for line in lines]
                return [StoryParagraph(Tone.BOOKKEEPING, [each]) for each in said]
        return []


def as_prose(state: State, passages: Iterable[Passage]) -> list[StoryParagraph]:
    """Any run of passages, as they are given: the caller leaves out and mends what it must."""
    return _paragraphs(
        (passage.number, passage.seat, each)
        for passage in passages
        for each in _tell(state, [_relabelled(state, event) for event in passage.events])
    )


def _has_its_place(event: Event) -> bool:
    decisive = isinstance(event, ev.DiceRolled) and event.winner is not None
    return decisive or isinstance(event, _SHOWN_ELSEWHERE)


def _is_bookkeeping(line: Line, passage: Passage) -> bool:
    if isinstance(passage.action, rules.Sentence):
        return False
    return line.layer is Layer.MECHANICS or isinstance(passage.action, rules.Reword)


def _with_seat(spans: Text, seat: int | None) -> Text:
    return tuple(replace(s, seat=seat) if s.role is Role.SPEAKER else s for s in spans)


def _relabelled(state: State, event: Event) -> Event:
    if not state.templates:
        return event
    things = {
        name: replace(thing, label=shown_label(state, state.components[thing.id]))
        for name, thing in asdict(event).items()
        if isinstance(thing, ev.Thing) and "#" in thing.label and thing.id in state.components
    }
    return replace(event, **things)


def _tell(state: State, events: list[Event]) -> Iterator[_Told]:
    if events and isinstance(events[0], ev.Narrated) and not _is_a_list(events[0], events):
        yield _Told(Tone.PROSE, _story_words(tell(events[:1])[0]))
        return
    made: dict[int, ev.Thing] = {}
    for event in events:
        match event:
            case ev.Narrated() | ev.Titled() | ev.Reworded():
                pass
            case ev.TimeSet(when=rules.When.NOW, text=""):
                pass
            case ev.BidsRevealed():
                yield _Told(Tone.TITLE, _scene_title(state, event.scene))
            case ev.ComplicationStarted():
                yield _Told(Tone.COMPLICATION, text(_complication(event)))
            case ev.Aimed():
                aim = _("The aim: {text}").format(text=one_line(event.text))
                yield _Told(Tone.COMPLICATION, text(aim), worded_here=True)
            case ev.OutcomeBegan():
                names = [one_line(each.who.name) for each in event.payouts if each.won]
                won = ngettext("{names} wins the roll.", "{names} win the roll.", len(names))
                yield _Told(Tone.COMPLICATION, text(won.format(names=listed(names))))
            case ev.Created(on_stage=True):
                made[event.thing.id] = event.thing
                if not any(_is_owned(event.thing, each) for each in events):
                    yield _entrance(event.thing, events)
            case ev.PlaceChanged() if event.place.id in made:
                pass
            case ev.TraitAdded(kind=FactKind.NAME) if event.thing.id in made:
                pass
            case ev.TraitAdded() if event.kind in _LISTED:
                yield _trait(event)
            case _:
                yield from _as_the_log_has_it(event)


_LISTED = (FactKind.TRAIT, FactKind.FLAW, FactKind.LINK, FactKind.OWNS)


def _is_a_list(told: ev.Narrated, events: list[Event]) -> bool:
    """Whether it is a card's `role: trait, trait`, and no sentence of the player's own."""
    letters = list(told.text)
    for start, end in told.paid:
        letters[start:end] = " " * (end - start)
    head, colon, rest = "".join(letters).rpartition(": ")
    labels = {getattr(getattr(each, "thing", None), "label", "") for each in events}
    named = head.partition("#")[0].strip() in {"", *(each.split("#")[0] for each in labels)}
    return bool(told.paid and colon) and named and not _LETTER.search(rest)


def _is_owned(thing: ev.Thing, event: Event) -> bool:
    owns = isinstance(event, ev.TraitAdded) and event.kind is FactKind.OWNS
    return owns and getattr(event, "text", "") == thing.label.partition("#")[0]


def _paid(words: str) -> Span:
    return Span(one_line(words), Role.FACT)


def _entrance(thing: ev.Thing, events: list[Event]) -> _Told:
    place = thing.kind is rules.Kind.PLACE
    template = pgettext("story", "Place: {fact}") if place else pgettext("story", "Enter {fact}")
    names = [
        (_paid(each.text),)
        for each in events
        if isinstance(each, ev.TraitAdded) and each.kind is FactKind.NAME
        if each.thing.id == thing.id
    ]
    before, _field, after = template.partition("{fact}")
    who = listing(*names, (_paid(thing.label),), by=", ")
    return _Told(Tone.PROSE, text(before) + who + text(after), True, thing.id)


def _trait(event: ev.TraitAdded) -> _Told:
    words: Text = (_paid(event.text),)
    if event.kind is FactKind.OWNS:
        words = fill(pgettext("story", "has {fact}"), Role.PLAIN, fact=words[0])
    whose = text(f"{capital(one_line(event.thing.label))} — ")
    return _Told(Tone.PROSE, whose + words, True, event.thing.id, words)


def _as_the_log_has_it(event: Event) -> Iterator[_Told]:
    for line in (each for each in tell([event]) if each.spans):
        if line.spans[0].role is Role.HEADING:
            yield _Told(Tone.TITLE, line.spans)
        elif line.layer is Layer.STORY:
            words = _story_words(line)
            tenet = isinstance(event, ev.RuleSet) or getattr(event, "kind", "") is FactKind.TENET
            if tenet:
                words = muted("§ ") + tuple(each for each in words if each.role is Role.FACT)
            spoken = isinstance(event, ev.Spoke)
            yield _Told(
                Tone.PROSE, _with_a_capital(words), not spoken, alone=tenet or spoken, item=tenet
            )


def _story_words(line: Line) -> Text:
    kept = (each for each in line.spans if each.role not in (Role.SPEAKER, Role.PRICE))
    return tuple(replace(s, role=Role.PLAIN) if s.role is Role.WORDS else s for s in kept)


def _with_a_capital(words: Text) -> Text:
    return (replace(words[0], text=capital(words[0].text)), *words[1:]) if words else ()


def _scene_title(state: State, number: int) -> Text:
    scene, called = rules.find_scene(state, number), ""
    if scene:
        called = scene.title or ("" if scene.place is None else name_of(state, scene.place))
    title = pgettext("heading", "Scene {number}").format(number=number)
    return text(" · ".join(filter(None, (title, capital(one_line(called))))), Role.HEADING)


def _complication(event: ev.ComplicationStarted) -> str:
    targets = listed(one_line(each.label) for each in event.targets)
    if event.source is None:
        return _("Trouble for {targets}.").format(targets=targets)
    against = _("Complication: {one} against {other}")
    return against.format(one=one_line(event.source.label), other=targets) + "."


def _paragraphs(told: Iterable[tuple[int, int | None, _Told]]) -> list[StoryParagraph]:
    """One player's sentences run on, and so do the traits of one component."""
    made: list[StoryParagraph] = []
    last: _Told | None = None
    copies = 1

    def add(words: Text) -> None:
        phrase = made[-1].phrases[-1]
        made[-1].phrases[-1] = Phrase(phrase.move, phrase.text + words)

    def end_sentence() -> None:
        if last and last.worded_here and not _SENTENCE_END.search(unstyled(last.text)):
            add(text("."))

    for move, seat, each in told:
        same_voice = last and (made[-1].seat, last.tone) == (seat, each.tone)
        if last and same_voice and each.more and each.about == last.about:
            copies = copies + 1 if each.more == last.more else 1
            if copies > 1:
                counted = made[-1].phrases.pop() if copies > 2 else None
                made[-1].phrases.append(Phrase((counted or made[-1].phrases[-1]).move, ()))
                add(text(f" ×{copies}"))
            else:
                add(text(", " if last.more else " — "))
                made[-1].phrases.append(Phrase(move, each.more))
        else:
            end_sentence()
            copies = 1
            if last and same_voice and _runs_on(made[-1], last, each):
                add(text(" "))
                made[-1].phrases.append(Phrase(move, each.text))
            else:
                made.append(
                    StoryParagraph(each.tone, [Phrase(move, each.text)], seat, item=each.item)
                )
        last = each
    end_sentence()
    return made


def _runs_on(paragraph: StoryParagraph, last: _Told, next: _Told) -> bool:
    so_far = "".join(unstyled(phrase.text) for phrase in paragraph.phrases)
    if last.alone or next.alone or next.tone is Tone.TITLE or "\n" in so_far + unstyled(next.text):
        return False
    return len(so_far) < _LONG_PARAGRAPH and bool(_SENTENCE_END.search(so_far))
