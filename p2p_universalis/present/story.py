"""The story, a passage at a time, so that its length does not matter."""

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.present.intents import Begin
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.table import Table
from p2p_universalis.words.i18n import speaking
from p2p_universalis.words.lines import Layer, Line
from p2p_universalis.words.story import tell


class Told(Struct, frozen=True):
    """One passage in words."""

    number: int
    player: str | None
    lines: list[Line]
    struck: bool

    @property
    def shown(self) -> list[Line]:
        """The lines for the table, without the detail that only an audit wants."""
        return [line for line in self.lines if line.layer is not Layer.DETAIL and line.spans]


def told(view: SeatView, number: int) -> Told:
    state, passage = view.state, view.table.passage(number)
    player = None if passage.seat is None else state.players[passage.seat].name
    with speaking(view.language):
        return Told(number, player, tell(passage.events), number in state.struck)


def settled(table: Table) -> int:
    """Later passages are to be marked as provisional."""
    # With every seat here, the acknowledgements are only a moment behind.
    all_here = len(table.seats) == len(table.state.order) > 1
    return table.length if all_here else table.settled


def challenge(viewer: Viewer, number: int) -> Begin | None:
    """What picking a passage does, if it can be challenged."""
    allowed = viewer.price(rules.Challenge(rules.BLANK, number)) is not None
    return Begin(rules.OfferKind.CHALLENGE, move=number) if allowed else None
