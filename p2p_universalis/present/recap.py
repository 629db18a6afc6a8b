"""The "previously" that a player reads on coming back to a game."""

from collections.abc import Iterator
from itertools import islice

from p2p_universalis import rules
from p2p_universalis.present.book import captions, pages
from p2p_universalis.present.book.contents import scene_at
from p2p_universalis.present.paragraphs import GAP, headed, said, story_line
from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.text import Text, listing, muted, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.table import Table
from p2p_universalis.words import status
from p2p_universalis.words import table as table_words
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Layer, Line, Role, one_line
from p2p_universalis.words.story import tell

_TENETS, _LINES = 5, 4
_LONGEST = 4  # lines on the screen for one line of the story
_LOOK_BACK = 500  # passages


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
def on_stage(view: SeatView) -> Text:
    stage = [
        pages.with_controller(view.state, view.state.components[id]) for id in view.state.stage
    ]
    return text(_("On stage:") + " ", Role.HEADING) + listing(*stage) if stage else ()


@for_viewer
def recap(view: SeatView) -> list[Paragraph]:
    return list(_parts(view.table))[1:]


def _parts(table: Table) -> Iterator[Paragraph]:
    """Each begins with a gap."""
    state = table.state
    tenets = [text(one_line(fact_text(state.facts[id]), 100)) for id in state.tenets[:_TENETS]]
    if (more := len(state.tenets) - _TENETS) > 0:
        tenets.append(muted(_("…and {count} more in the book").format(count=more)))
    if tenets:
        yield from headed(captions.heading("tenets"), [Paragraph(listing(*tenets))])

    resumed = min(table.resumed_at, table.length)
    if scene := rules.find_scene(state, scene_at(state, resumed - 1)):
        yield GAP
        yield from pages.scene_heading(state, scene)
        yield from _last(table, scene.opened + 1, resumed)
    yield from headed(_("Since you were last here"), _last(table, resumed, table.length))
    if state.scene is None:
        yield from (GAP, said(_("No scene has been played yet."), Role.MUTED))


def _last(table: Table, start: int, end: int) -> Iterator[Paragraph]:
    """The last few lines of the story between two moves."""
    lines = list(islice(_backward(table, max(start, end - _LOOK_BACK), end), _LINES + 1))
    if len(lines) > _LINES:
        yield said("…", Role.MUTED)
    yield from (story_line(line, _LONGEST) for line in reversed(lines[:_LINES]))


def _backward(table: Table, start: int, end: int) -> Iterator[Line]:
    for move in reversed(range(start, end)):
        if move not in table.state.struck:
            lines = tell(table.passage(move).events)
            yield from (line for line in reversed(lines) if line.layer is Layer.STORY)
