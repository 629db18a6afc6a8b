"""The pages of the book on a screen: of a component, of a fact and of a scene."""

from collections.abc import Iterator

from p2p_universalis import rules
from p2p_universalis.present import badges
from p2p_universalis.present.book import captions, contents
from p2p_universalis.present.book.mending import mended
from p2p_universalis.present.paragraphs import GAP, bullet, headed, news_of, said, story_line
from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.text import Text, listing, strong, text
from p2p_universalis.rules import Component, Fact, Scene, State
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import Passage
from p2p_universalis.words import terms
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Layer, Role, one_line
from p2p_universalis.words.story import tell

_LISTED_TRAITS = 6  # more than these run on in one paragraph


def _story_of(passage: Passage) -> list[Paragraph]:
    lines = tell(passage.events)
    return [story_line(line) for line in lines if line.layer is Layer.STORY and line.by]


def with_controller(state: State, component: Component) -> Text:
    name = strong(contents.shown(state, component.id))
    if component.controller is None:
        return name
    return name + text(" ") + badges.player(state, component.controller)


def traits_of(state: State, component: Component) -> list[str]:
    """Without its role and name."""
    traits = (t for t in component.traits[1:] if t.kind is not rules.FactKind.NAME)
    return captions.traits(contents.fact_of(state, trait) for trait in traits)


def component_page(table: Table, component: Component, moves: list[int]) -> Iterator[Paragraph]:
    state = table.state
    card = contents.card_of(state, component, ())
    yield said(contents.shown(state, component.id), Role.TITLE)
    yield said(f"{captions.what(card)} · {captions.importance(card)}")
    if component.controller is not None:
        name = one_line(state.players[component.controller].name)
        yield said(_("On stage now, controlled by {name}").format(name=name))
    if (owner := rules.owner(state, component.id)) is not None:
        yield said(_("The own character of {name}").format(name=state.players[owner].name))
    yield said(captions.maker(card), Role.MUTED)
    yield said(captions.appearances(card), Role.MUTED)
    if card.formerly:
        yield said(captions.formerly(card), Role.MUTED)
    traits = [*traits_of(state, component), *card.linked]
    yield from headed(pgettext("book", "Traits"), _traits(traits))
    for template in rules.templates_of(component):
        title = _("Traits of the template {label}").format(label=contents.shown(state, template))
        yield from headed(title, _traits(traits_of(state, state.components[template])))
    yield from headed(pgettext("book", "History"), _history(table, moves))


def _traits(traits: list[str]) -> list[Paragraph]:
    if len(traits) <= _LISTED_TRAITS:
        return [bullet(text(trait)) for trait in traits]
    return [Paragraph(listing(*traits))]


def _history(table: Table, moves: list[int]) -> Iterator[Paragraph]:
    state, scene = table.state, None
    for move in moves:
        if move in state.struck or move >= table.length:
            continue
        if scene != (scene := contents.scene_at(state, move)):
            yield said(captions.scene_name(scene), Role.MUTED)
        yield from (bullet(story_line(line).text) for line in news_of(table.passage(move))[:1])


def fact_page(table: Table, fact: Fact) -> Iterator[Paragraph]:
    state = table.state
    yield said(fact_text(fact), Role.STRONG if fact.removed is None else Role.STRUCK)
    yield GAP
    yield said(terms.fact_kind_name(fact.kind).capitalize())
    booked = contents.fact_of(state, fact)
    for note in filter(None, (captions.maker(booked), captions.formerly(booked))):
        yield said(note, Role.MUTED)
    if fact.removed is not None and (seat := table.passage(fact.removed).seat) is not None:
        where = captions.scene_name(contents.scene_at(state, fact.removed))
        repealed = _("Repealed by {name} ({scene})")
        yield said(repealed.format(name=state.players[seat].name, scene=where))
    about = (bullet(text(contents.shown(state, each))) for each in fact.about)
    yield from headed(pgettext("book", "Concerns"), about)
    if isinstance((passage := table.passage(fact.move)).action, rules.Sentence):
        yield from headed(pgettext("book", "As it was told"), _story_of(passage))


def scene_heading(state: State, scene: Scene) -> Iterator[Paragraph]:
    frame = contents.scene_of(state, scene)
    yield said(captions.scene_title(frame), Role.TITLE)
    yield said(captions.scene_frame(frame), Role.MUTED)


def scene_page(table: Table, scene: Scene) -> Iterator[Paragraph]:
    state = table.state
    yield from scene_heading(state, scene)
    yield GAP
    following = rules.find_scene(state, scene.number + 1)
    # A rewind may have come since `state` was read.
    end = min(following.opened, table.length) if following else table.length
    for passage in mended(state, [table.passage(move) for move in range(scene.opened, end)]):
        if passage.number not in state.struck:
            yield from _story_of(passage)
    if not scene.ended and state.phase is not rules.Phase.ENDED:
        yield from (GAP, said(_("This scene is still being played."), Role.MUTED))
