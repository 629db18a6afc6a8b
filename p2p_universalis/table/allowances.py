"""What one seat can make this program store or replay (protocol/table.md, "Allowances").

A seat that has used up its allowance is still heard through every other seat. So whatever one
honest player holds, the others take from that player, and they never come to disagree.
"""

from p2p_universalis.ledger.burdens import KIB, StartedGame, first_start
from p2p_universalis.table.roster import Roster
from p2p_universalis.table.stored_ledger import StoredLedger

AT_FIRST = 8192 * KIB
EACH_SCENE = 256 * KIB
EACH_OPENING = 1024 * KIB
"""Always left when the game is opened, so that no game can outgrow its allowances for good."""

_FOUNDER = 0


class Allowances:
    def __init__(self, stored: StoredLedger, roster: Roster) -> None:
        self._stored, self._roster = stored, roster
        burdens = stored.ledger.index.burdens
        self._total_at_opening, self._at_opening = burdens.total, dict(burdens.by_key)
        self._first_start: bytes | None = None
        self.refused: set[bytes] = set()
        """The carriers from whom something has been refused."""

    def allow(self, carrier: bytes, author: bytes) -> bool:
        """Whether to judge something new of `author`'s that comes in `carrier`'s link or file."""
        game = self._game()
        if self._is_within(game, author) or self._is_another_seat(game, carrier, author):
            return True
        self.refused.add(carrier)
        return False

    def _game(self) -> StartedGame | None:
        """None until the true start is known, and here."""
        ledger = self._stored.ledger
        if not self._first_start and (anchor := ledger.anchor) and ledger.tree.nodes.get(anchor):
            self._first_start = first_start(ledger.tree, anchor)
        return ledger.index.burdens.starts.get(self._first_start or b"")

    def _is_within(self, game: StartedGame | None, author: bytes) -> bool:
        burdens = self._stored.ledger.index.burdens
        if game is None or author in game.seats:
            used, earlier = burdens.by_key.get(author, 0), self._at_opening.get(author, 0)
        else:  # The founder can make up any number of other keys, so they share one allowance.
            used = burdens.total - sum(burdens.by_key.get(key, 0) for key in game.seats)
            earlier = self._total_at_opening - sum(self._at_opening.get(k, 0) for k in game.seats)
        if used <= max(AT_FIRST, earlier + EACH_OPENING):
            return True
        games = [game] if game else burdens.starts.values()
        return used <= AT_FIRST + EACH_SCENE * max((each.scenes for each in games), default=0)

    def _is_another_seat(self, game: StartedGame | None, carrier: bytes, author: bytes) -> bool:
        """A spectator is none: any seat can bring one, and hold its key."""
        if carrier == author or not self._roster.is_seated(carrier):
            return False
        return game is None or game.seats.get(carrier) != game.seats.get(author, _FOUNDER)
