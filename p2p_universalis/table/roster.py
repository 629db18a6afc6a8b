"""Whom this laptop admits: the seated, their spectators, and those it met on joining."""

from collections.abc import Callable, Sequence

from p2p_universalis import rules
from p2p_universalis.ledger.identity import Identity, key_of
from p2p_universalis.ledger.ledger import Spectator
from p2p_universalis.replica.host import Authors
from p2p_universalis.table.roster_chain import RosterChain
from p2p_universalis.table.shown_story import ShownStory
from p2p_universalis.table.stored_ledger import StoredLedger


class Roster:
    def __init__(
        self,
        stored: StoredLedger,
        shown: ShownStory,
        chain: RosterChain,
        own: Sequence[Identity],
        introduced: Sequence[bytes],
    ) -> None:
        self._stored, self._shown, self._chain, self._own = stored, shown, chain, own
        # Peers named when we paired, trusted until the ledger here has caught up with our joining.
        self._introduced = frozenset(introduced)
        self._firm: frozenset[bytes] = frozenset()
        self.members: frozenset[bytes] = frozenset()
        """The keys of the players and their spectators."""
        self.admitted: frozenset[bytes] = frozenset()
        """The keys that we link with: those of a roster that is firm, and those introduced."""
        self.readers: frozenset[bytes] = frozenset()
        """Latecomers who may follow the story through this laptop while they wait for a seat."""
        self._sitting = b""
        self._seated_since: dict[bytes, int] = {}
        self._starter = b""
        self.removed: frozenset[bytes] = frozenset()
        """The keys that are proven to have lost their seats, though the ledger here lacks that."""
        self.asks_the_removed = False
        """Set when nobody else has brought what bears the proof out. They may hold it alone."""

    @property
    def linkable(self) -> frozenset[bytes]:
        return self.admitted | self.removed if self.asks_the_removed else self.admitted

    @property
    def joining(self) -> bool:
        return bool(self._introduced)

    @property
    def own_seated(self) -> list[Identity]:
        return [identity for identity in self._own if identity.key in self._shown.sitting.seats]

    def is_seated(self, key: bytes) -> bool:
        return key in self._shown.sitting.seats or key in self._firm or key in self._introduced

    def spectators(self) -> list[Spectator]:
        listed, seats = self._stored.ledger.index.spectators, self._firm
        return list({s.card: s for s in listed if s.sponsor in seats}.values())

    def authors(self) -> Authors | None:
        """Who may write in the notebook, if it is signed."""
        if not self._seated_since:
            return None
        # A seat that may yet be taken back writes nothing: others would build on its changes.
        since, settled = self._seated_since, self._shown.settled
        own = next(
            (i.key for i in self.own_seated if since.get(i.key, settled + 1) <= settled), b""
        )
        return Authors(self._shown.sitting.game, frozenset(since), own, self._starter)

    def signer(self, key: bytes) -> Identity:
        return next(identity for identity in self._own if identity.key == key)

    def name_of(self, key: bytes) -> str:
        """Who answers for what comes from `key`."""
        names = {key_of(player.key): player.name for player in self._shown.state.players}
        players = list(names.values())
        for guest in self.spectators():
            # A sponsor names a spectator freely, so answers for one that is named like a player.
            posing = rules.look_alike(guest.name, players)
            name = names.get(guest.sponsor, "?") if posing else guest.name
            names.setdefault(key_of(guest.card), name)
        return names.get(key, "?")

    def update(self, caught_up: Callable[[], bool]) -> bool:
        """Follow the story. Returns whether anyone came or went."""
        before = self.members, self.linkable
        self._find_authors()
        *earlier, self._firm = self._chain.rosters()
        self.removed = frozenset[bytes]().union(*earlier) - self._firm
        self.asks_the_removed &= bool(self.removed)
        watching = {key_of(spectator.card) for spectator in self.spectators()}
        # A key that only a proof seats is linked with, but is no member until its seat is here.
        known = frozenset(watching.union(self._shown.linking.seats))
        self.members = known.union(self._shown.sitting.seats) - (self.removed - watching)
        joined = self.joining and self._has_joined(known)
        if joined and (caught_up() or self._introduced <= known):
            self._introduced = frozenset()
        self.admitted = self._firm.union(watching, (self._introduced | self.readers) - self.removed)
        return (self.members, self.linkable) != before

    def _find_authors(self) -> None:
        """A lobby has none, since its host can seat any number of keys."""
        tree, sitting = self._stored.ledger.tree, self._shown.sitting
        if sitting.format < 2 or not sitting.start or sitting.root == self._sitting:
            return
        since: dict[bytes, int] = {}
        while (root := tree.nodes[sitting.root]).id != sitting.start:
            since |= dict.fromkeys(sitting.seats, root.depth)
            sitting = tree.sittings[root.sitting]
        self._sitting = self._shown.sitting.root
        self._seated_since = since | dict.fromkeys(sitting.seats, 0)
        self._starter = next((k for k, seat in sitting.seats.items() if seat == root.seat), b"")

    def _has_joined(self, linked: frozenset[bytes]) -> bool:
        # Until the start is here, the roster may be one that the founder has regrown.
        ledger = self._stored.ledger
        anchor = ledger.lineage.anchor
        anchored = anchor is None or ledger.tree.nodes.get(anchor) is not None
        return anchored and any(identity.key in linked for identity in self._own)
