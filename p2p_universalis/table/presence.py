"""Who is within reach, who is typing, who waits for a seat, and whose laptop each plays on.

It is for display only.
"""

from collections.abc import Collection
from typing import Annotated

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.entries import Digest
from p2p_universalis.table.roster import Roster

MAX_KEYS = 128
_Name = Annotated[str, msgspec.Meta(max_length=200)]
_Keys = Annotated[tuple[Digest, ...], msgspec.Meta(max_length=MAX_KEYS)]


class Presence(msgspec.Struct, frozen=True):
    """What one laptop tells the others. Its *link key* is the one that its links are made with."""

    typing: bool = False
    """For the seat of the link key."""
    linked: _Keys = ()
    """Whom it reaches: its links, and the further seats of its own laptop and of theirs."""
    through: Annotated[tuple[tuple[Digest, Digest], ...], msgspec.Meta(max_length=MAX_KEYS)] = ()
    """Each of those further seats, with the link key of its laptop."""
    typists: _Keys = ()
    """Those of its own further seats who are typing."""
    absent: _Keys = ()
    """Those in `through` whose player is on a phone that is out of reach."""
    waiting: Annotated[tuple[tuple[_Name, Digest], ...], msgspec.Meta(max_length=MAX_KEYS)] = ()
    """Who waits for a seat, with the link key of the laptop that will put it to the vote."""


class Presences:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self.heard: dict[bytes, Presence] = {}
        """The latest from each linked peer."""
        self.link_key: bytes | None = None
        self.absent_here: set[bytes] = set()
        """This laptop's guests whose phones are not connected."""
        self.waiting_here: tuple[str, ...] = ()
        """The names of those who have asked this laptop for a seat."""

    @property
    def reachable(self) -> set[bytes]:
        """Those linked to us, or to a player who is."""
        return set(self.heard).union(*(presence.linked for _, presence in self._from_players()))

    @property
    def typing(self) -> set[bytes]:
        through, keys = self._first_hand(), set[bytes]()
        for peer, presence in self.heard.items():
            keys.update(key for key in presence.typists if through.get(key) == peer)
            if presence.typing:
                keys.add(peer)
        return keys

    @property
    def absent(self) -> set[bytes]:
        """A seat's own laptop is believed before any other."""
        if not any(presence.absent for presence in self.heard.values()):
            return set(self.absent_here)
        via = self._first_hand()
        return self.absent_here | {
            key
            for peer, presence in self._from_players()
            for key in presence.absent
            if self._is_far(key) and via.get(key, peer) == peer
        }

    @property
    def through(self) -> dict[bytes, bytes]:
        """For each seat with no link of its own, the link key of the laptop that it plays on."""
        hearsay = (pair for _, presence in self._from_players() for pair in presence.through)
        far = {key: via for key, via in hearsay if via not in (*self.heard, self.link_key)}
        return {key: via for key, via in far.items() if self._is_far(key)} | self._first_hand()

    @property
    def waiting(self) -> list[str]:
        """Who has asked any laptop for a seat. As with `through`, hearsay goes one step."""
        hearsay = [
            name
            for _, presence in self._from_players()
            for name, via in presence.waiting
            if self._is_far(via)
        ]
        names = [*self.waiting_here, *(name for name, _ in self._waiting_first_hand()), *hearsay]
        return list(filter(rules.is_fit_name, dict.fromkeys(names)))[: rules.limits.MAX_PLAYERS]

    def ours(self, typing: Collection[bytes]) -> Presence:
        through = self._first_hand()
        # The first release knows only `linked`, and shows these seats as online by it.
        linked = [*sorted(through), *sorted(self.heard)][:MAX_KEYS]
        return Presence(
            typing=self.link_key in typing,
            linked=tuple(linked),
            through=tuple(sorted(through.items())),
            typists=tuple(sorted(key for key in typing if key != self.link_key)),
            absent=tuple(sorted(self.absent.intersection(through))),
            waiting=tuple(self._waiting_first_hand()[:MAX_KEYS]),
        )

    def _waiting_first_hand(self) -> list[tuple[str, bytes]]:
        own = [(name, self.link_key) for name in self.waiting_here if self.link_key]
        return own + [
            (name, via)
            for peer, presence in self._from_players()
            for name, via in presence.waiting[: rules.limits.MAX_PLAYERS]
            if via == peer
        ]

    def _from_players(self) -> list[tuple[bytes, Presence]]:
        return [pair for pair in self.heard.items() if self._roster.is_seated(pair[0])]

    def _is_far(self, key: bytes) -> bool:
        """Whether this is a seat that we know of only by what others say."""
        own = any(identity.key == key for identity in self._roster.own_seated)
        return self._roster.is_seated(key) and not own and key not in self.heard

    def _first_hand(self) -> dict[bytes, bytes]:
        through = {
            key: via
            for peer, presence in self._from_players()
            for key, via in presence.through
            if via == peer and self._is_far(key)
        }
        if via := self.link_key:
            through |= {own.key: via for own in self._roster.own_seated if own.key != via}
        return through
