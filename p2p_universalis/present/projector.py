"""What a room sees of a game, around the story: the scene, the stage and the purses."""

from collections.abc import Iterator

from p2p_universalis import rules
from p2p_universalis.present import badges
from p2p_universalis.present.book import captions, contents, pages
from p2p_universalis.present.paragraphs import GAP, bullet, said
from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.text import Text, muted, strong, text
from p2p_universalis.present.viewer import for_viewer
from p2p_universalis.rules import State
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.values import Standing
from p2p_universalis.words import table as table_words
from p2p_universalis.words import terms
from p2p_universalis.words.dice import faces
from p2p_universalis.words.house import fact_text
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Role, one_line


@for_viewer
def warning(view: SeatView) -> str:
    """Why the story on the screen may not be the one at the table. Empty if all is well."""
    standing, table = view.standing, view.table
    if standing is Standing.GONE:
        return table_words.explain(standing)
    if table.progress:
        return table_words.progress(*table.progress)
    if standing is Standing.JOINING:
        return _("Joining the table. The story will appear in a moment.")
    if table.rewind:
        return _("The players have gone back and tell the story differently.")
    if not table.online and table.state.phase is not rules.Phase.ENDED:
        return _("No player is in reach. The story will go on here when one is back.")
    return ""


@for_viewer
def titles(view: SeatView) -> list[Text]:
    """Three lines."""
    state = view.state
    heading, detail = terms.phase_name(state.phase), one_line(state.setup.pitch)
    if state.scene and state.stage:
        scene = contents.scene_of(state, state.scene)
        heading, detail = captions.scene_title(scene), captions.scene_frame(scene)
    return [text(one_line(state.setup.title), Role.TITLE), strong(heading), text(detail)]


@for_viewer
def stage(view: SeatView, *, roomy: bool) -> tuple[str, list[Paragraph]]:
    """A title and what stands under it: the tenets, while the stage is empty."""
    state = view.state
    if state.stage:
        return pgettext("projector", "On stage"), list(_staged(state, roomy))
    tenets = [bullet(strong(fact_text(state.facts[id]))) for id in state.tenets]
    return captions.heading("tenets"), tenets


def _staged(state: State, roomy: bool) -> Iterator[Paragraph]:
    if fight := state.complication:
        yield said(terms.phase_name(rules.Phase.COMPLICATION), Role.TITLE)
        if fight.aim:
            yield said(one_line(fight.aim), Role.DIALOGUE)
        for side in rules.Side:
            yield said(f"{terms.side_name(side)}: {terms.dice(fight.dice(side))}", Role.STRONG)
        for seat, fallen in fight.throws[-1] if fight.winner else ():
            yield Paragraph(badges.player(state, seat) + text("  ") + faces(fallen), item=True)
        yield GAP
    for component in (state.components[id] for id in state.stage):
        yield Paragraph(pages.with_controller(state, component), item=True)
        role = [one_line(component.role)] if component.name else []
        if traits := ", ".join([*role, *pages.traits_of(state, component)]):
            yield Paragraph(muted(traits), level=1, lines=2)
        if roomy:
            yield GAP
