"""The line that this laptop shows, and how it follows the line that the entries propose."""

from collections.abc import Sequence

from p2p_universalis import rules
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.ledger.story import Rewind
from p2p_universalis.ledger.tree import Node, Sitting
from p2p_universalis.table.lost_moves import LostMoves
from p2p_universalis.table.stored_ledger import StoredLedger


class ShownStory:
    tip: Node
    state: rules.State
    sitting: Sitting

    def __init__(self, stored: StoredLedger, rewinds: int, *, ask: bool) -> None:
        self._stored = stored
        self.lost_moves = LostMoves(stored)
        self.rewind: Rewind | None = None
        """A deep rewind that waits for the player's answer (G4)."""
        self.roll_pending = False
        """The dice have fallen, and are shown once that is final. Nothing is played meanwhile."""
        self.rewinds = rewinds
        self.settled = 0
        anchor = stored.ledger.lineage.anchor
        node = stored.ledger.tree.nodes.get(anchor) if anchor else None
        if node is not None and node not in stored.story:
            # A new branch: the player chose to leave the line that the store was last showing.
            stored.story.follow(node)
        self.follow(ask=ask)

    def follow(self, *, ask: bool) -> None:
        """Move to the proposed line. With `ask`, stop short of a deep rewind."""
        stored = self._stored
        end = proposed = stored.proposed
        format = stored.ledger.format_at(proposed)
        if hidden := format.first_hidden(proposed, stored.story.__contains__):
            end = stored.ledger.tree.nodes[hidden.parent]
        self.roll_pending = hidden is not None
        rewind = stored.story.rewind_to(end) if ask and format.rewinds else None
        self.rewind = rewind if rewind and rewind.deep else None
        if self.rewind is None:
            if dropped := stored.story.follow(end):
                self.rewinds += 1
                self.lost_moves.note(dropped)
            if hidden:  # While catching up, that is all from the first roll until the votes come.
                stored.story.prepare(proposed)
            self.settled = format.settled(proposed)
        self.tip = stored.tip
        self.state = stored.ledger.states.after(self.tip)
        self.sitting = stored.ledger.tree.sitting_after(self.tip)

    def local_seat(self, identity: Identity) -> LocalSeat | None:
        """The seat that `identity` has at the tip, if any."""
        if (seat := self.sitting.seats.get(identity.key)) is None:
            return None
        return LocalSeat(self._stored.ledger, self.tip, self.state, identity, seat)

    def local_seats(self, identities: Sequence[Identity]) -> list[LocalSeat]:
        return [local for identity in identities if (local := self.local_seat(identity))]

    def leaving_seats(self, identities: Sequence[Identity]) -> list[LocalSeat]:
        """Those that still vote on their own removal, each as it was just before that."""
        ledger = self._stored.ledger
        gone = [each for each in identities if each.key not in self.sitting.seats]
        if not (gone and ledger.votes_at(self.tip)):
            return []
        sitting, change = ledger.finality.due(self.tip)
        if sitting.root == self.sitting.root:
            return []
        node = ledger.tree.nodes[ledger.tree.nodes[change.id].parent]
        state, seats = ledger.states.after(node), sitting.seats
        return [LocalSeat(ledger, node, state, i, seats[i.key]) for i in gone if i.key in seats]

    def unconfirmed(self) -> list[bytes]:
        """The keys with a say in the tip that are not known to have confirmed it."""
        return self._stored.ledger.unconfirmed(
            self._stored.proposed if self.roll_pending else self.tip
        )

    @property
    def linking(self) -> Sitting:
        """The roster by which links are made: in format 2, the last that is final."""
        return self._stored.ledger.format_at(self.tip).roster(self.tip)
