"""Which formats the programs at a table can play, and so in which one its game starts."""

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.entries import NEWEST
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import News, Notice

_FORMATS, _SAID = "formats", "formats said"


class ProgramVersions:
    """`pinned` is the format that the host has chosen, if any."""

    def __init__(self, table: Table, pinned: int) -> None:
        self._table, self._loop, self._pinned = table, table.game_loop, pinned
        self._formats: dict[bytes, int] = {}
        self._said: list[Notice] = []
        self._told: list[Notice] = []
        with self._loop.guard():
            if saved := self._loop.stored.store.setting(_FORMATS):
                self._formats = msgspec.json.decode(saved, type=dict[bytes, int])
            if saved := self._loop.stored.store.setting(_SAID):
                self._said = msgspec.json.decode(saved, type=list[Notice])
        table.watch(self._tell)
        self._tell()

    @property
    def needed(self) -> int:
        """The format without which a program cannot read this table."""
        return self._table.exchange.format

    def start_format(self) -> int:
        """The newest that every seated player's program has. Spectators have no say."""
        return self._pinned or min(self._of(key) or 1 for key in self._loop.shown.sitting.seats)

    def met(self, key: bytes, format: int) -> None:
        """An admitted key has knocked, or has been reached on the network."""
        if format < self.needed:
            self.refused(self._loop.roster.name_of(key))
        elif self._is_open and self._formats.get(key) != format:
            self._formats[key] = format
            self._save(_FORMATS, self._formats)
            self._loop.report_change()

    def met_by_file(self, key: bytes, format: int) -> None:
        """A file may be from before an update, so it never counts against its sender."""
        if key in self._loop.roster.admitted and format > max(self._of(key) or 0, self.needed - 1):
            self.met(key, format)
            self._tell()

    def refused(self, name: str) -> None:
        self._loop.notices.add_unless_recent(Notice(News.TOO_OLD, name))

    def take_unsaid(self) -> list[tuple[SeatView, Notice]]:
        """What a seat here should now say as table talk, which older programs show too."""
        if not self._is_open or (speaker := self._speaker()) is None:
            return []
        if (warnings := self._warnings()) == self._said:
            return []
        unsaid, self._said = _changes(self._said, warnings), warnings
        self._save(_SAID, warnings)
        return [(speaker, notice) for notice in unsaid]

    @property
    def _is_open(self) -> bool:
        """Whether the format of the game is still to be decided."""
        lobby = not self._loop.broken and self._loop.shown.state.phase is rules.Phase.LOBBY
        return lobby and not self._pinned and self.needed < NEWEST

    def _of(self, key: bytes) -> int | None:
        own = any(identity.key == key for identity in self._loop.identities)
        return NEWEST if own else self._formats.get(key)

    def _is_older(self, key: bytes) -> bool:
        # Every knock comes to the host, who lacks one only if the first release took it.
        hosting = self._loop.shown.state.host in self._table.seats
        return (self._of(key) or (1 if hosting else NEWEST)) < NEWEST

    def _warnings(self) -> list[Notice]:
        sitting = self._loop.shown.sitting
        players = [
            sitting.names[seat] for key, seat in sitting.seats.items() if self._is_older(key)
        ]
        if players:
            return [Notice(News.OLDER_PLAYERS, ", ".join(players))]
        watching = [
            s.name for s in self._loop.roster.spectators() if self._is_older(key_of(s.card))
        ]
        return [Notice(News.OLDER_SPECTATORS, ", ".join(watching))] if watching else []

    def _speaker(self) -> SeatView | None:
        """The first player whose program knows of formats, if that player is here."""
        seats = self._loop.shown.sitting.seats
        first = next((key for key in seats if not self._is_older(key)), None)
        own = (identity for identity in self._loop.identities if identity.key == first)
        return next((SeatView(self._table, identity) for identity in own), None)

    def _tell(self) -> None:
        if self._is_open:
            before, self._told = self._told, self._warnings()
            for notice in _changes(before, self._told):
                self._loop.notices.add(notice)

    def _save(self, name: str, value: object) -> None:
        with self._loop.guard():
            self._loop.stored.store.set_setting(name, msgspec.json.encode(value))


def _changes(before: list[Notice], now: list[Notice]) -> list[Notice]:
    held_back = [any(n.news is News.OLDER_PLAYERS for n in each) for each in (before, now)]
    relief = [Notice(News.NO_OLDER_PLAYERS)] if held_back == [True, False] else []
    return relief + [notice for notice in now if notice not in before]
