"""For whoever comes back or comes late: who is who, what has happened and what is at stake.

It is made of facts alone, so it is short, and says nothing that the table is free to forget.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import islice

from p2p_universalis import rules
from p2p_universalis.commands.labels import capital, heading_of
from p2p_universalis.present import badges
from p2p_universalis.present.book import captions, contents, pages
from p2p_universalis.present.paragraphs import GAP, headed, said
from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.text import Text, listing, muted, strong, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.rules import Component, Fact, FactKind, Kind, Scene, State
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.table import Table
from p2p_universalis.words import status, terms
from p2p_universalis.words import table as table_words
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Role, one_line

# So many of each fit a small screen, or nearly. The book has the rest.
_CAST, _SCENES, _EVENTS, _RULES = 5, 3, 3, 5
_LONGEST = 100  # characters of one fact
_LOOK_BACK, _MOVES_READ = 2000, 300  # facts and moves
_HAPPENINGS = (FactKind.EVENT, FactKind.DEPARTURE)


@for_viewer
def whose_turn(viewer: Viewer, *, for_a_room: bool = False) -> str:
    """A room is not called "you". A screen that others read never shows a sealed bid."""
    view, others_read = viewer.view, for_a_room or viewer.shared
    if view.table.progress:
        return table_words.progress(*view.table.progress)
    if sealing := view.table.shared_sealing if others_read else view.sealing:
        return table_words.sealing(sealing, view.state)
    return status.status(view.state, None if for_a_room else view.seat)


@for_viewer
def recap(view: SeatView) -> list[Paragraph]:
    state = view.state
    facts = [f for f in islice(state.facts.newest_first(), _LOOK_BACK) if f.removed is None]
    # All of it is new to one who has just joined, so nothing is marked.
    unread = view.table.resumed_at if view.table.resumed_at > 1 else view.table.length
    parts = [
        *headed(_("Who is who"), _who_is_who(state)),
        *headed(_("What has happened"), _happened(state, _events(view.table, facts), unread)),
        *headed(_("What is at stake"), _at_stake(state)),
        *headed(_("What holds in this world"), _world(state, facts)),
    ]
    if state.scene is None:
        parts += GAP, said(_("No scene has been played yet."), Role.MUTED)
    return parts[1:]


def _entry(words: Text, aside: Text = (), lines: int = 2) -> Paragraph:
    return Paragraph(words, aside, item=True, lines=lines)


def _and_more(count: int) -> Text:
    return muted(_("…and {count} more in the book").format(count=count)) if count > 0 else ()


def _who_is_who(state: State) -> Iterator[Paragraph]:
    """Characters before things, then the stage before the wings, then by importance."""

    def weight(each: Component) -> tuple[bool, bool, int]:
        on_stage = each.controller is not None
        return each.kind is Kind.CHARACTER, on_stage, rules.importance(state, each)

    cast = [
        each
        for each in state.components.values()
        if not (each.is_template or each.eliminated)
        if each.kind is Kind.CHARACTER or len(each.traits) > 1
    ]
    for each in nlargest(_CAST, cast, key=weight):
        traits = ", ".join(pages.traits_of(state, each))
        held = () if each.controller is None else badges.player(state, each.controller)
        about = listing(strong(capital(one_line(heading_of(state, each)))), traits, by=" — ")
        yield _entry(about, held or muted(pgettext("recap", "off stage")))
    gone = nlargest(_CAST, sorted(state.eliminated), key=lambda id: weight(state.components[id]))
    names = ", ".join(contents.shown(state, id) for id in gone)
    out = muted(_("Out of the story: {names}").format(names=names)) if gone else ()
    if last := listing(out, _and_more(len(cast) - _CAST)):
        yield _entry(last)


def _events(table: Table, facts: list[Fact]) -> list[tuple[int, str]]:
    """With their moves, the newest first. What was said aloud and paid for counts too."""
    state = table.state
    told = [(f.move, _with_subject(state, f)) for f in facts if f.kind in _HAPPENINGS]
    for passage in map(table.passage, range(max(table.length - _MOVES_READ, 0), table.length)):
        if isinstance(spend := passage.action, rules.Spend) and passage.number not in state.struck:
            told += [(passage.number, one_line(spend.text, _LONGEST))] if spend.text else []
    return sorted(told, key=lambda each: -each[0])


def _happened(state: State, latest: list[tuple[int, str]], unread: int) -> Iterator[Paragraph]:
    events = defaultdict(list)
    for move, words in latest:
        events[contents.scene_at(state, move)].append((move, words))
    scenes = rules.scenes(state)
    if earlier := scenes[:-_SCENES]:
        yield Paragraph(listing(*(muted(_called(state, each)) for each in earlier)), lines=1)
    for scene in scenes[-_SCENES:]:
        told: list[Text] = [muted("…")] if len(events[scene.number]) > _EVENTS else []
        marked = False
        for move, words in reversed(events[scene.number][:_EVENTS]):
            if move >= unread and not marked:
                told.append(text(_("Since you were last here:"), Role.AWAITED))
                marked = True
            told.append(text(capital(words) + ("" if words[-1:] in ".!?…" else ".")))
        if not told and (cast := terms.listed(contents.shown(state, id) for id in scene.cast)):
            told.append(muted(_("On stage: {names}.").format(names=cast)))
        yield _entry(listing(strong(f"{_called(state, scene)}."), *told, by=" "), lines=4)


def _called(state: State, scene: Scene) -> str:
    title = captions.scene_title(contents.scene_of(state, scene))
    when = rules.era(state, scene)
    return title if when is rules.When.NOW else f"{title} ({terms.when_name(when)})"


def _with_subject(state: State, fact: Fact) -> str:
    """Words such as "opens the sluice" need their subject."""
    words = one_line(fact_text(fact), _LONGEST)
    about = [contents.shown(state, id) for id in fact.about]
    if (
        about
        and words[:1].islower()
        and not any(rules.fold(name) in rules.fold(words) for name in about)
    ):
        words = f"{', '.join(about)}: {words}"
    return words


def _at_stake(state: State) -> Iterator[Paragraph]:
    if fight := state.complication:
        clash = contents.complication_of(state, fight)
        yield _entry(listing(strong(captions.clash(clash)), captions.aim(clash), by=". "), lines=3)
        dice = (f"{terms.side_name(side)}: {terms.dice(fight.dice(side))}" for side in rules.Side)
        yield _entry(listing(captions.winners(clash)) or listing(*map(capital, dice)))
    if dispute := state.challenge:
        statement = next((each.text for each in state.statements if each.move == dispute.move), "")
        name = one_line(state.players[dispute.challenger].name)
        objects = _("{name} challenges “{text}”.")
        yield _entry(text(objects.format(name=name, text=one_line(statement, _LONGEST))))
    keepers = dict.fromkeys(state.facts[id].about[0] for id in sorted(state.secrets))
    if names := ", ".join(contents.shown(state, id) for id in keepers):
        yield _entry(text(_("Secrets yet to come out: {names}.").format(names=names)))
    if state.setup.pitch:
        yield _entry(text(one_line(state.setup.pitch), Role.DIALOGUE))
    if state.rules.scenes and state.scene:
        limit = _("This is scene {number} of {limit}.")
        yield _entry(text(limit.format(number=state.scene_number, limit=state.rules.scenes)))


def _world(state: State, facts: list[Fact]) -> Iterator[Paragraph]:
    known = [state.facts[id] for id in state.tenets]
    world = [fact for fact in facts if fact.kind is FactKind.WORLD]
    shown = [*known[:_RULES], *world[:_EVENTS]]
    more = _and_more(len(known) + len(state.world_facts) - len(shown))
    if shown:
        yield _entry(listing(*(one_line(fact_text(f), _LONGEST) for f in shown), more), lines=6)
