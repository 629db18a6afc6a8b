"""Opening a game for real: the seat's folder, the store, the worker and the network."""

import asyncio
import os
import time
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Self

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.network import codes
from p2p_universalis.network.addresses import Address
from p2p_universalis.network.adverts import Discovery
from p2p_universalis.network.errors import NoTable, Unreachable
from p2p_universalis.replica.store import (
    StoreError,
)
from p2p_universalis.table import branching, door
from p2p_universalis.table.custody import Custody
from p2p_universalis.table.founding import found, found_here, new_identity, tidy
from p2p_universalis.table.home import FORMAT, Papers, SavedSeat, saved_seats
from p2p_universalis.table.troubles import CannotWrite, Denial, Denied
from p2p_universalis.table.views import BranchOffer, News, Notice

if TYPE_CHECKING:
    from p2p_universalis.network.discovery import Browser
    from p2p_universalis.table.switchboard import Switchboard

_PAINT = 0.5  # seconds in which a screen is up and takes input


class Standing(StrEnum):
    SEATED = auto()
    WATCHING = auto()
    JOINING = auto()
    """Paired, and waiting for the table's vote or for the game to arrive."""
    GONE = auto()
    """Turned away, removed or left, or the seat has moved to another laptop."""


def interfaces() -> list[str] | None:
    """The addresses to which every socket is confined, if any."""
    listed = os.environ.get("UNIVERSALIS_INTERFACES", "").split(",")
    return [address.strip() for address in listed if address.strip()] or None


class Session:
    """Make one with `host`, `join`, `resume`, `one_laptop` or `practice`, and `close` it.

    These raise `troubles.Trouble`; `join` also raises `network.errors.NetworkError`.
    """

    def __init__(self, papers: Papers, identities: list[Identity], seat: SavedSeat | None) -> None:
        self.papers = papers
        self.seat = seat
        self._switchboard: Switchboard | None = None
        self._starting: asyncio.Task[None] | None = None
        self._closed = False
        self._custody = Custody(papers, identities, seat)
        self.table = self._custody.table
        self.table.clerk.on_damage = self._repair
        self.door = door.Door(self.table, papers.founding)

    @classmethod
    async def host(cls, name: str, setup: rules.Setup, *, online: bool = True) -> Self:
        identity = new_identity()
        papers = found(tidy(name), setup, identity)
        papers.code = codes.new_code(setup.language)
        return await cls.resume(SavedSeat.create(papers, [identity]), online=online)

    @classmethod
    async def join(
        cls,
        code: str,
        name: str,
        address: Address | None = None,
        browser: "Browser | None" = None,
    ) -> Self:
        """Join as a player or as a spectator, whichever the code is for."""
        from p2p_universalis.network.pairing import pair

        code, name = codes.normalise(code), tidy(name)
        earlier = _seat_by_code(code, name)
        if earlier:
            earlier.lock()  # Refuse a second process before troubling the table.
            earlier.unlock()
        identity = earlier.identities()[0] if earlier else new_identity()
        knock = msgspec.json.encode(door.Knock(name[:200], identity.card))
        try:
            paired = await pair(code, identity.signer, knock, interfaces(), address, browser)
        except (NoTable, Unreachable):
            if earlier is None:
                raise
            return await cls.resume(earlier, address=address)
        welcome, founding = door.read_answer(paired.reply)
        if welcome.lineage.games[-1] != paired.table:
            raise Denied(Denial.GARBLED)
        if earlier is None or earlier.papers.lineage.games != welcome.lineage.games:
            papers = Papers(
                format=FORMAT,
                title=founding.setup.title,
                name=name,
                founding=welcome.founding,
                lineage=welcome.lineage,
                code=code,
                spectator=welcome.spectator,
                introduced=welcome.peers,
            )
            earlier = SavedSeat.create(papers, [identity])
        earlier.papers.known = [(peer, list(at)) for peer, at in paired.known.items()]
        return await cls.resume(earlier)

    @classmethod
    async def resume(
        cls,
        seat: SavedSeat,
        *,
        online: bool = True,
        address: Address | None = None,
        screen_first: bool = False,
    ) -> Self:
        """Open a saved seat. With `screen_first`, the network comes up a moment later."""
        seat.lock()
        try:
            seat.touch()
            session = cls(seat.papers, seat.identities(), seat)
        except BaseException:
            seat.unlock()
            raise
        try:
            session.save_papers()
            if online and not seat.papers.local:
                if screen_first and session.table.state.phase is not rules.Phase.LOBBY:
                    session._starting = asyncio.create_task(session._go_online(address, _PAINT))
                else:
                    await session._go_online(address)
        except BaseException:
            await session.close()
            raise
        return session

    @classmethod
    async def one_laptop(cls, names: Sequence[str], setup: rules.Setup) -> Self:
        """A started game whose seats are all played here; pass it on with `Table.sit`."""
        papers, identities, opening = found_here(names, setup)
        return (await cls.resume(SavedSeat.create(papers, identities)))._begin(opening)

    @classmethod
    async def practice(cls, names: Sequence[str], setup: rules.Setup) -> Self:
        """Like `one_laptop`, but in memory: nothing is saved."""
        papers, identities, opening = found_here(names, setup)
        return cls(papers, identities, None)._begin(opening)

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._starting:
            self._starting.cancel()
        clerk = self.table.clerk
        if self._switchboard and not clerk.broken:
            clerk.finish()
            await self._switchboard.flush()
        clerk.close()
        if self._switchboard:
            await self._switchboard.mesh.close()
        self._custody.close()
        if self.seat:
            self.seat.unlock()

    # Around the table. Changes here reach `table.watch` too.

    @property
    def standing(self) -> Standing:
        clerk = self.table.clerk
        if not clerk.admitted and clerk.joining:
            return Standing.JOINING
        if not clerk.admitted or (self._switchboard and self._switchboard.shut_out):
            return Standing.GONE
        return Standing.WATCHING if self.papers.spectator else Standing.SEATED

    @property
    def code(self) -> str | None:
        """What to say to someone who wants a seat, if this player can let them in."""
        return self.papers.code if self.door.answers and not self.papers.local else None

    def watch_code(self) -> str:
        """What to say to a spectator. It is this player's own, and made when first asked for."""
        if not self.papers.watch_code:
            language, taken = self.table.state.setup.language, filter(None, [self.papers.code])
            self.papers.watch_code = codes.new_code(language, avoid=taken)
            self.save_papers()
            self.table.clerk.stir()
        return self.papers.watch_code

    def renew_code(self) -> None:
        """Stop answering to the old codes, say after turning someone away."""
        self.papers.code = codes.new_code(self.table.state.setup.language)
        self.papers.watch_code = ""
        self.save_papers()
        self.table.clerk.stir()

    @property
    def addresses(self) -> list[Address]:
        """Where others can reach this program, best first."""
        return list(self._switchboard.mesh.addresses) if self._switchboard else []

    @property
    def discovery(self) -> Discovery:
        return self._switchboard.mesh.discovery if self._switchboard else Discovery.OFF

    @property
    def seen(self) -> set[int]:
        """Seats that announce themselves on the network but cannot be reached."""
        keys = self._switchboard.mesh.seen if self._switchboard else ()
        seats = self.table.clerk.sitting.seats
        return {seats[key] for key in keys if key in seats} - self.table.online

    def add_address(self, address: Address) -> None:
        if self._switchboard:
            self._switchboard.mesh.add_address(address)

    @property
    def overdue(self) -> tuple[int, ...]:
        """Who has kept the table waiting beyond `reply-within` (H1). It decides nothing."""
        limit = self.table.state.rules.reply_within
        late = limit is not None and time.time() - self.papers.moved > limit
        return self.table.awaited if late else ()

    # Branching (G6). Both return a new saved seat; close this session and resume that.

    def branch(self, keep: Sequence[int]) -> SavedSeat:
        """Start a separate game from here, without a vote, with only these seats."""
        return branching.seat_in(self.table, self.papers, branching.declare(self.table, keep))

    def follow(self, offer: BranchOffer) -> SavedSeat:
        return branching.seat_in(self.table, self.papers, offer.id)

    def save_papers(self) -> None:
        self._custody.save_papers()

    async def _go_online(self, address: Address | None, delay: float = 0) -> None:
        await asyncio.sleep(delay)
        from p2p_universalis.table.switchboard import Switchboard

        self._switchboard = Switchboard(self, interfaces())
        await self._switchboard.start()
        if address:
            self.add_address(address)

    def _repair(self) -> None:
        if self._closed:
            return
        try:
            self._custody.replace_store()
        except (CannotWrite, StoreError):
            # The table stays shut; the next start tries again and says what is wrong.
            self.table.clerk.notify(Notice(News.DISK_FULL))
            self.table.clerk.on_change()
            return
        if self._switchboard:
            self._switchboard.relink()

    def _begin(self, opening: list[rules.Action]) -> Self:
        for action in opening:
            self.table.submit(action)
        return self


def _seat_by_code(code: str, name: str) -> SavedSeat | None:
    """Someone who joins again with the same code and name gets the same seat."""
    named = (
        s for s in saved_seats() if s.papers.code and rules.fold(s.papers.name) == rules.fold(name)
    )
    digits = codes.spell(code, "digits")
    return next((s for s in named if codes.spell(s.papers.code, "digits") == digits), None)
