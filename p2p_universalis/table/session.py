"""Opening a game for real: the seat's folder, the store, the worker and the network."""

import asyncio
import os
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, Self

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.pairing import codes
from p2p_universalis.network.pairing.failures import NoTable, Unreachable
from p2p_universalis.rules.text import tidy_name
from p2p_universalis.storage.failures import CannotWrite, StoreFailure
from p2p_universalis.storage.seats import FORMAT, SavedSeat, SeatInfo, saved_seats
from p2p_universalis.table import admission, branching
from p2p_universalis.table.failures import Denial, Denied, NotAllowed
from p2p_universalis.table.founding import found, found_here, new_identity
from p2p_universalis.table.seat_storage import SeatStorage
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.values import BranchOffer, News, Notice, TableRefusal

if TYPE_CHECKING:  # The network costs 30 ms to import, so it is loaded when first used.
    from p2p_universalis.network.discovery.browser import Browser
    from p2p_universalis.table.networking import TableNetwork

_PAINT = 0.5  # seconds in which a screen is up and takes input


def interfaces() -> list[str] | None:
    """The addresses to which every socket is confined, if any."""
    listed = os.environ.get("UNIVERSALIS_INTERFACES", "").split(",")
    return [address.strip() for address in listed if address.strip()] or None


class Attachment(Protocol):
    """What a higher layer runs for as long as the table is open."""

    async def close(self) -> None: ...


class Session:
    """Make one with `host`, `join`, `resume`, `one_laptop` or `practice`, and `close` it.

    These raise `Failure`; `join` and `add_seat` also raise `NetworkFailure`.
    """

    def __init__(self, info: SeatInfo, identities: list[Identity], seat: SavedSeat | None) -> None:
        self.info = info
        self.seat = seat
        self.folder: Attachment | None = None
        """See `bundles.watch`."""
        self.phones: Attachment | None = None
        """See `web.server.serve`."""
        self.wants_phones = False
        """The front end is to invite phones as soon as it sits down."""
        self._network: TableNetwork | None = None
        self._starting: asyncio.Task[None] | None = None
        self._closed = False
        self._storage = SeatStorage(info, identities, seat)
        self.table = self._storage.table
        self.table.game_loop.on_damage = self.repair
        self.admissions = admission.Admissions(self.table, info.pinned_format, info.phones)
        self.versions = self.admissions.versions
        self.table.game_loop.start_format = self.versions.start_format
        self._views = [SeatView(self.table, identities[0], info.name)]
        self._adding = asyncio.Lock()
        self._spare: Identity | None = None
        for guest in self.guests:
            guest.set_present(False)

    @classmethod
    async def host(
        cls, name: str, setup: rules.Setup, *, online: bool = True, format: int | None = None
    ) -> Self:
        """Unless `format` or the setup needs more, the first release can join the lobby too."""
        if format is None and rules.oldest_version(setup) > 1:
            format = entries.NEWEST
        identity = new_identity()
        info = found(tidy_name(name), setup, identity, format or 1)
        info.pinned_format = format or 0
        info.code = codes.new_code(setup.language)
        return await cls.resume(SavedSeat.create(info, [identity]), online=online)

    @classmethod
    async def join(
        cls,
        code: str,
        name: str,
        address: Address | None = None,
        browser: "Browser | None" = None,
    ) -> Self:
        """Join as a player or as a spectator, whichever the code is for."""
        from p2p_universalis.network.pairing.joining import pair

        code, name = codes.normalise(code), tidy_name(name)
        earlier = _seat_by_code(code, name)
        if earlier:
            earlier.lock()  # Refuse a second process before troubling the table.
            earlier.unlock()
        identity = earlier.identities()[0] if earlier else new_identity()
        request = msgspec.json.encode(admission.JoinRequest(name[:200], identity.card))
        try:
            paired = await pair(code, identity.signer, request, interfaces(), address, browser)
        except (NoTable, Unreachable):
            if earlier is None:
                raise
            return await cls.resume(earlier, address=address)
        welcome, founding = admission.read_answer(paired.reply)
        if welcome.lineage.games[-1] != paired.table:
            raise Denied(Denial.GARBLED)
        if earlier is None or earlier.info.lineage.games != welcome.lineage.games:
            info = SeatInfo(
                format=FORMAT,
                title=founding.setup.title,
                name=name,
                founding=welcome.founding,
                lineage=welcome.lineage,
                code=code,
                spectator=welcome.spectator,
                introduced=welcome.peers,
            )
            earlier = SavedSeat.create(info, [identity])
        earlier.info.known = [(peer, list(at)) for peer, at in paired.known.items()]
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
            session = cls(seat.info, seat.identities(), seat)
        except BaseException:
            seat.unlock()
            raise
        try:
            session.save_info()
            if online and not seat.info.local:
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
        """A started game whose seats are all played here."""
        info, identities, opening = found_here(names, setup)
        return (await cls.resume(SavedSeat.create(info, identities)))._begin(opening)

    @classmethod
    async def practice(cls, names: Sequence[str], setup: rules.Setup) -> Self:
        """Like `one_laptop`, but in memory: nothing is saved."""
        info, identities, opening = found_here(names, setup)
        return cls(info, identities, None)._begin(opening)

    async def close(self) -> None:
        if self._closed:
            return
        self.repair()  # Or a short command would meet the same damage every time.
        self._closed = True
        if self._starting:
            self._starting.cancel()
        for attached in filter(None, (self.phones, self.folder)):
            await attached.close()
        game_loop = self.table.game_loop
        if self._network and not game_loop.broken:
            game_loop.finish_duties()
            await self._network.flush()
        game_loop.close()
        if self._network:
            await self._network.mesh.close()
        self._storage.close()
        if self.seat:
            self.seat.unlock()

    # The viewers on this laptop

    @property
    def views(self) -> list[SeatView]:
        """Those at this keyboard, as they came. One who loses the seat stays until a restart."""
        return [view for view in self._all_views() if not self.info.phones.serves(view.key)]

    @property
    def guests(self) -> list[SeatView]:
        """Those who play from a phone. No screen of the laptop's own may show what they see."""
        return [view for view in self._all_views() if self.info.phones.serves(view.key)]

    @property
    def expects_phones(self) -> bool:
        """Whether guests were being served when the table was last open."""
        return (
            self.info.phones.serving and bool(self.guests) and bool(self.online or self._starting)
        )

    def _all_views(self) -> list[SeatView]:
        served = [view.identity for view in self._views]
        for identity in self.table.exchange.identities:
            if identity not in served and self._has_place(identity):
                self._views.append(SeatView(self.table, identity))
        return list(self._views)

    @property
    def view(self) -> SeatView:
        """The first viewer who has a seat, or else the laptop's owner."""
        return next((view for view in self.views if view.seat is not None), self._views[0])

    def view_of(self, seat: int) -> SeatView | None:
        return next((view for view in self.views if view.seat == seat), None)

    async def add_seat(
        self, name: str, language: str | None = None, phone: bytes | None = None
    ) -> SeatView:
        """Ask for a seat for a friend at this laptop, or on the phone with this secret.

        The view is JOINING until the host's program, or the table's vote, has seated it.
        """
        if self.view.seat is None:
            raise NotAllowed(TableRefusal.NO_SEAT)
        async with self._adding:
            # The key is on disk before anyone hears of it (G5). A refused one serves the next try.
            if self._spare is None or self._has_place(self._spare):
                identity = new_identity()
                self._storage.add_key(identity)
                self._spare = identity
            identity = self._spare
            request = admission.JoinRequest(tidy_name(name)[:200], identity.card)
            self.set_phone(identity.key, phone)  # First, or the keyboard could get the seat.
            if self.admissions.answers:
                self.admissions.admit(request)
            else:
                await self._ask_host(request, identity)
            self._spare = None
        view = next((view for view in self._views if view.identity is identity), None)
        if view is None:
            self._views.append(view := SeatView(self.table, identity, request.name))
        view.language = language
        return view

    def set_phone(self, key: bytes, secret: bytes | None) -> None:
        """Give a seat to the phone with this secret, and to no other. Raises CannotWrite."""
        phones = self.info.phones
        guests = [guest for guest in phones.guests if guest[0] != key]
        guests += [(key, secret)] if secret else []
        if guests != phones.guests:
            phones.guests = guests
            if self.seat:
                self.seat.save(spare_too=True)

    # Around the table. Changes here reach `table.watch` too.

    @property
    def online(self) -> bool:
        """Whether the network is up."""
        return self._network is not None

    @property
    def code(self) -> str | None:
        """What to say to someone who wants a seat, if this player can let them in."""
        return self.info.code if self.admissions.answers and not self.info.local else None

    def watch_code(self) -> str:
        """What to say to a spectator. It is this player's own, and made when first asked for."""
        if not self.info.watch_code:
            language, taken = self.table.state.setup.language, filter(None, [self.info.code])
            self.info.watch_code = codes.new_code(language, avoid=taken)
            self.save_info()
            self.table.game_loop.report_change()
        return self.info.watch_code

    def renew_code(self) -> None:
        """Stop answering to the old codes, say after turning someone away."""
        self.info.code = codes.new_code(self.table.state.setup.language)
        self.info.watch_code = ""
        self.save_info()
        self.table.game_loop.report_change()

    @property
    def addresses(self) -> list[Address]:
        """Where others can reach this program, best first."""
        return list(self._network.mesh.addresses) if self._network else []

    @property
    def discovery(self) -> Discovery:
        return self._network.mesh.discovery if self._network else Discovery.OFF

    @property
    def seen(self) -> set[int]:
        """Seats that announce themselves on the network but cannot be reached."""
        keys = self._network.mesh.seen if self._network else ()
        return self.table.seats_of(keys) - self.table.online

    def add_address(self, address: Address) -> None:
        if self._network:
            self._network.mesh.add_address(address)

    @property
    def overdue(self) -> tuple[int, ...]:
        """Who has kept the table waiting beyond `reply-within` (H1). It decides nothing."""
        limit = self.table.state.rules.reply_within
        late = limit is not None and time.time() - self.info.moved > limit
        return self.table.awaited if late else ()

    # Branching (G6). Both return a new saved seat; close this session and resume that.

    def branch(self, keep: Sequence[int], view: SeatView | None = None) -> SavedSeat:
        """Start a separate game from here, without a vote, with only these seats."""
        return branching.seat_in(self.table, self.info, branching.declare(view or self.view, keep))

    def follow(self, offer: BranchOffer) -> SavedSeat:
        return branching.seat_in(self.table, self.info, offer.id)

    def save_info(self) -> None:
        self._storage.save_info()

    async def _go_online(self, address: Address | None, delay: float = 0) -> None:
        await asyncio.sleep(delay)
        from p2p_universalis.table.networking import TableNetwork

        self._network = TableNetwork(
            self.table.game_loop, self.admissions, self.info, self.save_info, interfaces()
        )
        await self._network.start()
        if address:
            self.add_address(address)

    def _has_place(self, identity: Identity) -> bool:
        asking = any(motion.key == identity.card for motion in self.table.seatings)
        return asking or bool(self.table.seats_of({identity.key}))

    async def _ask_host(self, request: admission.JoinRequest, identity: Identity) -> None:
        """In the lobby only the host seats people, so the friend pairs with the code we used."""
        from p2p_universalis.network.pairing.joining import pair

        if self._network is None:
            raise Denied(Denial.BUSY)
        address = self._network.address_of(self.table.state.host)
        payload = msgspec.json.encode(request)
        paired = await pair(self.info.code, identity.signer, payload, interfaces(), address)
        welcome, _ = admission.read_answer(paired.reply)
        if welcome.lineage.games != self.info.lineage.games or welcome.spectator:
            raise Denied(Denial.GARBLED)

    def repair(self) -> None:
        """Replace the store, if it has turned out to be damaged."""
        if self._closed or not self.table.game_loop.broken:
            return
        try:
            self._storage.replace_store()
        except (CannotWrite, StoreFailure) as failure:
            # The table stays shut; the next start tries again and says what is wrong.
            why = failure.why if isinstance(failure, CannotWrite) else str(failure)
            self.table.game_loop.notices.add(Notice(News.DISK_FULL, detail=why))
            self.table.game_loop.notices.call_watchers()
            return
        if self._network:
            self._network.attach()

    def _begin(self, opening: list[rules.Action]) -> Self:
        for action in opening:
            self.view.submit(action)
        return self


def _seat_by_code(code: str, name: str) -> SavedSeat | None:
    """Someone who joins again with the same code and name gets the same seat."""
    named = (
        s for s in saved_seats() if s.info.code and rules.fold(s.info.name) == rules.fold(name)
    )
    digits = codes.spell(code, "digits")
    return next((s for s in named if codes.spell(s.info.code, "digits") == digits), None)
