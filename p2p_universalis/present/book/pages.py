"""The pages of the contents on the screen: of a component, of a fact and of a scene."""

from collections.abc import Iterable, Iterator

from textual.content import Content

from p2p_universalis import rules
from p2p_universalis.present.book import captions, contents
from p2p_universalis.rules import Component, Fact, Scene, State
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import Passage
from p2p_universalis.tui.widgets.panes import Block
from p2p_universalis.tui.widgets.text import HEADING, MUTED, joined, plain, styled
from p2p_universalis.words import terms
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Layer, Line, Role, one_line
from p2p_universalis.words.story import tell

GAP = Block()
TITLE = "bold $text-primary"
_LISTED_TRAITS = 6  # more than these run on in one paragraph


def said(text: str, style: str = "") -> Block:
    return Block(plain(text, style))


def item(text: Content) -> Block:
    return Block(plain("• ", MUTED) + text, 2)


def section(title: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """Nothing at all if there are no blocks."""
    for number, block in enumerate(blocks):
        if not number:
            yield from (GAP, said(title, HEADING))
        yield block


def story_lines(passage: Passage) -> list[Line]:
    lines = tell(passage.events)
    return [line for line in lines if line.layer is Layer.STORY and line.by]


def told(line: Line) -> Block:
    return Block(styled(span for span in line.spans if span.role is not Role.PRICE), 2)


def scene_moves(table: Table, scene: Scene) -> range:
    following = rules.find_scene(table.state, scene.number + 1)
    return range(scene.opened, following.opened if following else table.length)


def with_controller(state: State, component: Component) -> Content:
    name = plain(contents.label(state, component.id), "bold")
    if component.controller is None:
        return name
    return name + plain(f" ({one_line(state.players[component.controller].name)})", MUTED)


def traits_of(state: State, component: Component) -> list[str]:
    """Without its role and name."""
    kinds = (rules.FactKind.TRAIT, rules.FactKind.FLAW)
    return captions.traits(contents.fact_of(state, t) for t in component.traits if t.kind in kinds)


def component_page(table: Table, component: Component, moves: list[int]) -> Iterator[Block]:
    state = table.state
    card = contents.card_of(state, component, ())
    yield said(card.label, TITLE)
    yield said(f"{captions.what(card)} · {captions.importance(card)}")
    if component.controller is not None:
        name = one_line(state.players[component.controller].name)
        yield said(_("On stage now, controlled by {name}").format(name=name))
    if (owner := rules.owner(state, component.id)) is not None:
        yield said(_("The own character of {name}").format(name=state.players[owner].name))
    yield said(captions.maker(card), MUTED)
    yield said(captions.appearances(card), MUTED)
    yield from section(pgettext("book", "Traits"), _traits(traits_of(state, component)))
    if component.template is not None:
        title = _("Traits of the template {label}")
        inherited = _traits(traits_of(state, state.components[component.template]))
        yield from section(title.format(label=contents.label(state, component.template)), inherited)
    yield from section(pgettext("book", "History"), _history(table, component.id, moves))


def _traits(traits: list[str]) -> list[Block]:
    if len(traits) <= _LISTED_TRAITS:
        return [item(plain(trait)) for trait in traits]
    return [Block(joined(*traits, by=" · "))]


def _history(table: Table, component: int, moves: list[int]) -> Iterator[Block]:
    state, scene = table.state, None
    for move in moves:
        if move in state.struck or move >= table.length:
            continue
        if scene != (scene := contents.scene_at(state, move)):
            yield said(captions.scene_name(scene), MUTED)
        lines = [line for line in tell(table.passage(move).events) if _is_news(line)]
        yield from (item(told(line).text) for line in lines[:1])


def _is_news(line: Line) -> bool:
    return line.layer is not Layer.DETAIL and line.spans[0].role is not Role.HEADING


def fact_page(table: Table, fact: Fact) -> Iterator[Block]:
    state = table.state
    yield said(fact_text(fact), "bold" if fact.removed is None else "strike")
    yield GAP
    yield said(terms.fact_kind_name(fact.kind).capitalize())
    yield said(captions.maker(contents.fact_of(state, fact)), MUTED)
    if fact.removed is not None and (seat := table.passage(fact.removed).seat) is not None:
        where = captions.scene_name(contents.scene_at(state, fact.removed))
        repealed = _("Repealed by {name} ({scene})")
        yield said(repealed.format(name=state.players[seat].name, scene=where))
    about = (item(plain(contents.label(state, each))) for each in fact.about)
    yield from section(pgettext("book", "Concerns"), about)
    if isinstance((passage := table.passage(fact.move)).action, rules.Sentence):
        yield from section(pgettext("book", "As it was told"), map(told, story_lines(passage)))


def scene_heading(state: State, scene: Scene) -> Iterator[Block]:
    frame = contents.scene_of(state, scene)
    yield said(captions.scene_title(frame), TITLE)
    yield said(captions.scene_frame(frame), MUTED)


def scene_page(table: Table, scene: Scene) -> Iterator[Block]:
    state = table.state
    yield from scene_heading(state, scene)
    yield GAP
    for move in scene_moves(table, scene):
        if move not in state.struck and move < table.length:  # It is read late: see `Page`.
            yield from map(told, story_lines(table.passage(move)))
    if not scene.ended and state.phase is not rules.Phase.ENDED:
        yield from (GAP, said(_("This scene is still being played."), MUTED))
