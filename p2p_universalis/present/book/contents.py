"""What a book holds. Encoded as it stands, this is the JSON export: a public format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum, auto

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.commands import cards
from p2p_universalis.commands.labels import name_of
from p2p_universalis.present.book.mending import mended
from p2p_universalis.rules import FactKind, State, events
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import Passage
from p2p_universalis.words import i18n
from p2p_universalis.words.house import fact_text, in_force
from p2p_universalis.words.lines import Layer, Role, Span, clean, one_line
from p2p_universalis.words.moves.links import links_to
from p2p_universalis.words.story import tell

FORMAT = "universalis-book"
VERSION = 1
TENET_KINDS = (FactKind.TENET, FactKind.RULE)


class Voice(StrEnum):
    PROSE = auto()
    FACTS = auto()  # purchases made outside a sentence
    MECHANICS = auto()


class BookParagraph(Struct):
    move: int
    by: str
    voice: Voice
    spans: list[Span]
    struck: bool = False

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class BookPlayer(Struct):
    name: str
    coins: int
    left: bool
    history: list[tuple[int, int]]
    """(move, coins after it), for each move that changed them."""
    seat: int


class BookFact(Struct):
    id: int
    kind: FactKind
    text: str
    by: str
    scene: int
    about: tuple[int, ...]
    removed: bool
    words: str  # of a link: its text without the other component
    formerly: list[str]


class BookCard(Struct):
    """A component. `traits` lacks its role and its present name, and keeps removed ones."""

    id: int
    kind: rules.Kind
    label: str
    role: str
    name: str | None
    importance: int
    by: str
    scene: int
    appearances: tuple[int, ...]
    eliminated: bool
    is_template: bool
    template: int | None
    traits: list[BookFact]
    linked: list[str]
    """The links and ownership of others that point at it, in words."""
    formerly: list[str]
    """Earlier wordings of its role, name and traits."""


class BookLink(Struct):
    one: int
    other: int
    kind: FactKind
    words: str


class BookComplication(Struct):
    """`opened`, `rolled` and `ended` are moves. One that was called off has no roll."""

    opened: int
    source: str | None
    targets: list[str]
    aim: str = ""
    winners: list[str] = []
    rolled: int | None = None
    ended: int | None = None


class BookScene(Struct):
    number: int
    opened: int
    framer: str
    bid: int
    place: str | None
    when: rules.When | None
    time: str
    follows: int | None
    resumed: bool
    ended: bool
    faded: bool
    title: str
    paragraphs: list[BookParagraph]
    complications: list[BookComplication]


class CutScene(Struct):
    scene: int
    paragraphs: list[BookParagraph]


class Book(Struct):
    format: str
    version: int
    language: str
    credit: str
    title: str
    pitch: str
    branch: bool
    ended: bool
    moves: int
    mechanics: bool
    players: list[BookPlayer]
    house_rules: list[str]
    tenets: list[BookFact]
    opening: list[BookParagraph]
    """The mechanics before the first scene."""
    scenes: list[BookScene]
    story_order: list[int]
    cast: list[BookCard]
    facts: list[BookFact]
    cut_scenes: list[CutScene]


def gather(table: Table, mechanics: bool) -> Book:
    """Only chosen fields are copied, so no key or ballot can slip in with the state."""
    state = table.state
    scenes = [scene_of(state, scene) for scene in rules.scenes(state)]
    opening: list[BookParagraph] = []
    starts = {scene.opened: scene.paragraphs for scene in scenes}
    histories: defaultdict[int, dict[int, int]] = defaultdict(dict)
    chapter = opening
    passages = list(mended(state, [table.passage(number) for number in range(table.length)]))
    for clash in _complications(state, passages):
        scenes[scene_at(state, clash.opened) - 1].complications.append(clash)
    for passage in passages:
        chapter = starts.get(passage.number, chapter)
        if mechanics or chapter is not opening:
            _extend(chapter, paragraphs(passage, mechanics, passage.number in state.struck))
        for event in passage.events:
            if isinstance(event, events.CoinsMoved) and event.purse is rules.Purse.COINS:
                histories[event.who.seat][passage.number] = event.balance

    facts = [fact_of(state, state.facts[id]) for id in sorted(state.facts)]
    traits = defaultdict(list)
    for fact in facts:
        if fact.kind in rules.TRAIT_KINDS:
            traits[fact.about[0]].append(fact)
    return Book(
        format=FORMAT,
        version=VERSION,
        language=i18n.language(),
        credit=i18n._(
            "Universalis is a game by Ralph Mazza and Mike Holmes (Ramshead Publishing). "
            "This story was played with p2p-universalis, an unofficial program."
        ),
        title=one_line(state.setup.title),
        pitch=clean(state.setup.pitch),
        branch=table.is_branch,
        ended=state.phase is rules.Phase.ENDED,
        moves=state.moves,
        mechanics=mechanics,
        players=[
            BookPlayer(
                _name(state, seat), player.coins, player.left, list(histories[seat].items()), seat
            )
            for seat in state.seating
            # Someone who was turned away in the lobby never played.
            if not (player := state.players[seat]).left or histories[seat]
        ],
        house_rules=in_force(state.setup.rules),
        tenets=[fact for fact in facts if fact.kind in TENET_KINDS],
        opening=opening,
        scenes=scenes,
        story_order=[scene.number for scene in rules.story_order(state)],
        cast=[card_of(state, state.components[id], traits[id]) for id in sorted(state.components)],
        facts=[fact for fact in facts if fact.kind not in (*TENET_KINDS, *rules.TRAIT_KINDS)],
        cut_scenes=list(_cut_scenes(table)) if mechanics else [],
    )


def paragraphs(passage: Passage, mechanics: bool, struck: bool = False) -> Iterator[BookParagraph]:
    """A passage as a book prints it: without headings, and with its teller set apart."""
    if struck and not mechanics:
        return
    if isinstance(passage.action, rules.SetTime | rules.Title) and not mechanics:
        return  # It stands at the head of the scene.
    departure = isinstance(passage.action, rules.Eliminate)
    listed = cards.is_list(passage.action) or isinstance(passage.action, rules.Aim)
    for line in tell(passage.events):
        roles = {span.role for span in line.spans}
        if Role.HEADING in roles:
            continue
        if line.layer is Layer.STORY:
            dropped = (Role.SPEAKER,) if mechanics else (Role.SPEAKER, Role.PRICE)
            told = roles & {Role.COLOUR, Role.DIALOGUE} or not (departure or Role.WORDS in roles)
            spans = [span for span in line.spans if span.role not in dropped]
            voice = Voice.PROSE if told and not listed else Voice.FACTS
            yield BookParagraph(passage.number, line.by, voice, spans, struck)
        elif mechanics and line.layer is Layer.MECHANICS:
            yield BookParagraph(passage.number, line.by, Voice.MECHANICS, list(line.spans), struck)


def scene_of(state: State, scene: rules.Scene) -> BookScene:
    """A scene's frame, without its paragraphs."""
    place = None if scene.place is None else label(state, scene.place)
    return BookScene(
        number=scene.number,
        opened=scene.opened,
        framer=_name(state, scene.framer),
        bid=scene.bid,
        place=place,
        when=scene.when,
        time=one_line(scene.time),
        follows=scene.follows,
        resumed=scene.resumed,
        ended=scene.ended,
        faded=scene.faded,
        title=one_line(scene.title),
        paragraphs=[],
        complications=[],
    )


def complication_of(state: State, fight: rules.Complication) -> BookComplication:
    source = None if fight.source is None else shown(state, fight.source)
    targets = [shown(state, id) for id in fight.targets]
    winners = [_name(state, pool.seat) for pool in fight.pools if pool.side is fight.winner]
    return BookComplication(fight.opened, source, targets, one_line(fight.aim), winners)


def _complications(state: State, passages: Iterable[Passage]) -> list[BookComplication]:
    found: list[BookComplication] = []
    for passage in (each for each in passages if each.number not in state.struck):
        for event in passage.events:
            match event:
                case events.ComplicationStarted():
                    source = shown(state, event.source.id) if event.source else None
                    targets = [shown(state, each.id) for each in event.targets]
                    found.append(BookComplication(passage.number, source, targets))
                case events.Aimed() if found:
                    found[-1].aim = one_line(event.text)
                case events.OutcomeBegan() if found:
                    found[-1].rolled = passage.number
                    found[-1].winners = [one_line(p.who.name) for p in event.payouts if p.won]
                case events.ComplicationEnded() if found:
                    found[-1].ended = passage.number
    return found


def links(book: Book) -> list[BookLink]:
    """The links, belongings and memberships in force."""
    words = {
        FactKind.OWNS: i18n.pgettext("link", "owns"),
        FactKind.MEMBER: i18n.pgettext("link", "is one of"),
    }
    found = {
        (card.id, trait.about[1], trait.kind, words.get(trait.kind, trait.words)): None
        for card in book.cast
        for trait in card.traits
        if len(trait.about) > 1 and not trait.removed
    }
    return [BookLink(*link) for link in found]


def fact_of(state: State, fact: rules.Fact) -> BookFact:
    return BookFact(
        id=fact.id,
        kind=fact.kind,
        text=fact_text(fact),
        by=_author(state, fact),
        scene=fact.scene,
        about=fact.about,
        removed=fact.removed is not None,
        words=one_line(fact.words),
        formerly=list(map(one_line, fact.formerly)),
    )


def _author(state: State, fact: rules.Fact) -> str:
    """Empty for what came with the world."""
    return _name(state, fact.author) if fact.move else ""


def card_of(state: State, component: rules.Component, traits: Iterable[BookFact]) -> BookCard:
    return BookCard(
        id=component.id,
        kind=component.kind,
        label=label(state, component.id),
        role=one_line(component.role),
        name=component.name and one_line(component.name),
        importance=rules.importance(state, component),
        by=_author(state, component.traits[0]),
        scene=component.scene,
        appearances=component.appearances,
        eliminated=component.eliminated,
        is_template=component.is_template,
        template=component.template,
        traits=[t for t in traits if t.removed or t.kind not in (FactKind.ROLE, FactKind.NAME)],
        linked=list(links_to(state, component)),
        formerly=[one_line(text) for trait in component.traits for text in trait.formerly],
    )


def label(state: State, component: int) -> str:
    return one_line(rules.label(state, state.components[component]))


def shown(state: State, component: int) -> str:
    """As screens name it. The JSON has `label`, which is what commands take."""
    return one_line(name_of(state, component))


def scene_at(state: State, move: int) -> int:
    """The number of the scene in which a move was made; 0 before the first."""
    low, high = 0, state.scene_number
    while low < high:
        scene = rules.find_scene(state, middle := (low + high + 1) // 2)
        low, high = (middle, high) if scene and scene.opened <= move else (low, middle - 1)
    return low


def _name(state: State, seat: int) -> str:
    return one_line(state.players[seat].name)


def _extend(chapter: list[BookParagraph], more: Iterable[BookParagraph]) -> None:
    """A run of one player's purchases becomes one paragraph, so that prose stays in front."""
    for new in more:
        last = chapter[-1] if chapter else None
        alike = last and (last.voice, last.by, last.struck) == (new.voice, new.by, new.struck)
        if last and alike and new.voice is Voice.FACTS:
            last.spans += [Span(" · ", Role.WORDS), *new.spans]
        else:
            chapter.append(new)


def _cut_scenes(table: Table) -> Iterator[CutScene]:
    for passages in table.cut_scenes():
        cut = CutScene(scene_at(table.state, passages[0].number - 1), [])
        for passage in passages:
            _extend(cut.paragraphs, paragraphs(passage, mechanics=True))
        if cut.paragraphs:
            yield cut
