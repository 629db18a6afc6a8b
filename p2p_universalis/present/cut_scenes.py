"""Cut scenes: the lines that lost a race, to read and to tell again (G5)."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import asdict, replace

from p2p_universalis import commands, rules
from p2p_universalis.present.book import captions
from p2p_universalis.present.book.contents import scene_at
from p2p_universalis.present.paragraphs import headed, said, story_line
from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.viewer import for_viewer
from p2p_universalis.rules.events import Thing
from p2p_universalis.rules.limits import IDS_PER_MOVE
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.values import Passage
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Layer, Line, Role
from p2p_universalis.words.story import tell


class CutMove(NamedTuple):
    passage: Passage
    cut: list[Passage]
    """All that was cut together with it."""


def cut_moves(cuts: list[list[Passage]]) -> list[CutMove]:
    """Those that have something to read, the latest cut first."""
    return [CutMove(each, cut) for cut in reversed(cuts) for each in cut if _lines(each)]


@for_viewer
def row(view: SeatView, lost: CutMove) -> Paragraph:
    return story_line(_lines(lost.passage)[0])


@for_viewer
def page(view: SeatView, lost: CutMove) -> Iterator[Paragraph]:
    yield said(captions.scene_name(scene_at(view.state, lost.cut[0].number - 1)), Role.MUTED)
    yield from map(story_line, _lines(lost.passage))
    if len(lost.cut) > 1:
        whole = (story_line(line) for passage in lost.cut for line in _lines(passage))
        yield from headed(_("All that was cut with it"), whole)


@for_viewer
def retelling(view: SeatView, lost: CutMove) -> str | None:
    """The line to type that would tell it again, if this viewer can."""
    if view.seat is None or view.state.phase is rules.Phase.ENDED or lost.passage.action is None:
        return None
    return commands.write(lost.passage.action, _as_then(view, lost))


def _lines(passage: Passage) -> list[Line]:
    return [line for line in tell(passage.events) if line.layer is not Layer.DETAIL]


def _as_then(view: SeatView, lost: CutMove) -> rules.State:
    """A state in which the move's ids mean what they meant on the lost line.

    Ids come from move numbers, so the story may have given the same ones to other components.
    """
    for returned in view.returned:
        if (returned.seat, returned.action) == (lost.passage.seat, lost.passage.action):
            return returned.state
    state = view.state
    for event in lost.passage.events:
        for field in asdict(event).values():
            for thing in field if isinstance(field, tuple) else (field,):
                if isinstance(thing, Thing) and thing.id // IDS_PER_MOVE >= lost.cut[0].number:
                    role = rules.Fact(thing.id, rules.FactKind.ROLE, thing.label, 0, 0)
                    component = rules.Component(thing.id, thing.kind, (role,))
                    state = replace(
                        state,
                        components=state.components.put(thing.id, component),
                        roles=state.roles.insert(rules.fold(thing.label), (thing.id,)),
                        names=state.names.discard(rules.fold(thing.label)),
                    )
    return state
