"""Serving a table to phones and big screens: who a page is, and who gets which seat."""

import asyncio
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from aiohttp import web

from p2p_universalis import rules
from p2p_universalis.network.addresses import Address, needs_zone
from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.network.interfaces import LocalAddress, rescan
from p2p_universalis.network.links.sockets import Listener
from p2p_universalis.present.answers import Answer, Json, refusal, refused
from p2p_universalis.present.news import new_notices
from p2p_universalis.rules.text import tidy_name
from p2p_universalis.storage.error_reports import write_page_report, write_report
from p2p_universalis.storage.failures import Failure
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.session import Session, interfaces
from p2p_universalis.table.values import News, Notice, Standing
from p2p_universalis.web import requests
from p2p_universalis.web.channel import SECRET_BYTES, BadFrame, SealedChannel, UnknownSecret
from p2p_universalis.web.connection import Farewell, PageConnection, Throttle, next_frame
from p2p_universalis.web.guest import Guest
from p2p_universalis.web.screens import PAGES_AT_ONCE, Screens, Sections
from p2p_universalis.web.site import Site
from p2p_universalis.words.i18n import LANGUAGES, _, speaking

MAX_VISITORS, MAX_SCREENS, MAX_PAGES_OF_A_GUEST = 24, 8, 3
MAX_REPORTS = 5  # Or a page could fill the disk with them.
_AWAY_AFTER_SECONDS = 2.0  # longer than a reload
_RESCAN_SECONDS = 3.0


class SeatClaim(NamedTuple):
    """Another browser asks for the seat of a guest who is away. Both screens show `number`."""

    number: str
    view: SeatView
    secret: bytes


class PhoneServer:
    """Get it with `serve`. Changes here reach `table.watch` too."""

    def __init__(self, session: Session) -> None:
        self._session, self._table, self._keys = session, session.table, session.info.phones
        self._screens, self._site = Screens(session), Site(self._converse)
        self._listener = Listener(self._keys.port, interfaces() is not None, self._site.accept)
        self._locals: list[LocalAddress] = []
        self._reports: set[Path] = set()
        self._pages: list[PageConnection] = []
        self._guests: dict[bytes, Guest] = {}
        self._claims: dict[PageConnection, SeatClaim] = {}
        self._joining, self._joining_pace = asyncio.Lock(), Throttle(1, 24)
        self._stop_watching = self._table.watch(self._changed)
        self._following: asyncio.Task[None] | None = None

    async def start(self) -> None:
        keys = self._keys
        if not keys.invitation:
            self.renew()
        await self._listen()
        keys.serving = True
        self._session.save_info()
        self._following = asyncio.create_task(self._follow_the_network())

    async def close(self) -> None:
        self._session.phones = None
        self._stop_watching()
        if self._following:
            self._following.cancel()
        self._listener.close()
        for page in self._pages:
            page.end(Farewell.RECONNECT)
        await self._site.close()

    # For the laptop's player

    @property
    def invitations(self) -> list[str]:
        """One for each address of this laptop, the likeliest first."""
        return self._addresses("/", self._keys.invitation)

    @property
    def watch_addresses(self) -> list[str]:
        return self._addresses("/watch", self._keys.watching)

    @property
    def claims(self) -> list[SeatClaim]:
        return [claim for claim in self._claims.values() if not self._pages_of(claim.view)]

    def renew(self) -> None:
        """The old addresses stop working. Those who have seats keep them."""
        keys = self._keys
        for page in self._pages:
            if page.secret in (keys.invitation, keys.watching):
                page.end(Farewell.UNKNOWN_SECRET)
        keys.invitation, keys.watching = (secrets.token_bytes(SECRET_BYTES) for _n in range(2))
        self._session.save_info()
        self._table.exchange.report_change()

    def hand_back(self, number: str) -> SeatView | None:
        """The seat's earlier browser is shut out. Raises CannotWrite."""
        if (claim := next((each for each in self.claims if each.number == number), None)) is None:
            return None
        self._session.set_phone(claim.view.key, claim.secret)
        self._guests.pop(claim.view.key, None)
        for page, other in list(self._claims.items()):
            if other.view is claim.view:
                del self._claims[page]
                page.end(Farewell.RECONNECT)
        return claim.view

    def _addresses(self, path: str, secret: bytes) -> list[str]:
        fragment = urlsafe_b64encode(secret).decode().rstrip("=")
        usable = [each for each in self._locals if not needs_zone(each.ip)]
        if interfaces() is None:  # Then nobody has asked for loopback, which no phone can reach.
            usable = [each for each in usable if not each.ip.is_loopback]
        places = (each for each in usable if self._listener.covers(each))
        return [f"http://{Address(str(p.ip), self._keys.port)}{path}#{fragment}" for p in places]

    async def _listen(self) -> None:
        before, self._locals = self._locals, await rescan(interfaces())
        await self._listener.follow(self._locals)
        if (self._locals, self._listener.port) != (before, self._keys.port):
            self._keys.port = self._listener.port
            self._session.save_info()
            self._table.exchange.report_change()

    async def _follow_the_network(self) -> None:
        while True:
            await asyncio.sleep(_RESCAN_SECONDS)
            await self._listen()

    # One page, from its first frame to its last

    async def _converse(self, socket: web.WebSocketResponse, proved: Callable[[], None]) -> None:
        farewell = Farewell.RECONNECT
        try:
            channel = SealedChannel(await next_frame(socket), self._secrets())
            await socket.send_bytes(channel.reply)
            page = PageConnection(socket, channel)
            first = await page.next_request()  # A hello can be replayed; this cannot.
            proved()
            farewell = await self._attend(page, first)
        except UnknownSecret:
            farewell = Farewell.UNKNOWN_SECRET
        except BadFrame:
            farewell = Farewell.BAD_FRAME
        except (ConnectionError, TimeoutError):
            pass
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await socket.close(code=farewell)

    async def _attend(self, page: PageConnection, first: requests.PageRequest) -> Farewell:
        if page.secret not in self._secrets():  # It was withdrawn during the handshake.
            return Farewell.UNKNOWN_SECRET
        self._make_room(page.secret)
        self._pages.append(page)
        guest = self._guest_with(page.secret)
        work = self._answer(page, guest, first), self._keep_fresh(page, guest), page.beat()
        tasks = [asyncio.create_task(each) for each in work]
        try:
            ends: list[asyncio.Future[Any]] = [page.farewell, *tasks]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            self._pages.remove(page)
            if self._claims.pop(page, None):
                self._table.exchange.report_change()
            if guest:
                self._check_later(guest.viewer.view)
        for ended in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(ended, Exception):
                raise ended
        return page.farewell.result()

    async def _answer(
        self, page: PageConnection, guest: Guest | None, request: requests.PageRequest
    ) -> None:
        while True:
            try:
                reply = await self._reply(page, guest, request)
            except (Failure, NetworkFailure) as failure:
                with speaking(page.language):
                    reply = {"shows": refused(failure, self._table.state)}
            except Exception as error:  # Whatever a page sends, the table goes on (G7).
                told = self._reported(page, partial(write_report, error))
                reply = {"shows": refusal("error", told)}
            if request.id:
                # The state first, so that the page has the effect before it has the answer.
                if not isinstance(request, requests.TryLine | requests.PriceForm):
                    await self._show(page, guest)
                await page.send({"re": request.id, **reply})
            request = await page.next_request()

    async def _reply(
        self, page: PageConnection, guest: Guest | None, request: requests.PageRequest
    ) -> Json:
        match request:
            case requests.Pulse():
                pass
            case requests.ReadIn(language=language):
                page.language = language if language in LANGUAGES else page.language
                if guest and guest.viewer.view.language != page.language:
                    guest.viewer.view.language = page.language
            case requests.ReadEarlier():
                page.first_page = max((page.first_page or 0) - PAGES_AT_ONCE, 0)
            case requests.PageFailed(places=places):
                return {"news": [self._reported(page, partial(write_page_report, places))]}
            case requests.TakeSeat() if page.secret == self._keys.invitation:
                return {"shows": await self._seat(page, request)}
            case _:
                seated = guest and guest.viewer.view.standing is Standing.SEATED
                if guest and seated and not isinstance(request, requests.TakeSeat):
                    return await guest.reply(request)
                with speaking(page.language):
                    return {"shows": refusal("no_seat", _("You have no seat at this table."))}
        return {}

    async def _keep_fresh(self, page: PageConnection, guest: Guest | None) -> None:
        while True:
            if guest:
                guest.viewer.view.set_present(True)
            due = self._screens.next_change()
            await self._show(page, guest)
            await page.until_stale(due)

    async def _show(self, page: PageConnection, guest: Guest | None) -> None:
        if self._table.broken or self._table.progress:
            return
        try:
            sections = self._sections(page, guest)
        except Exception as error:  # The page keeps what it shows, and the next change tries again.
            if not page.outdated:
                page.outdated = True
                await page.send({"news": [self._reported(page, partial(write_report, error))]})
            return
        page.outdated = False
        await page.show(sections)
        if guest and guest.viewer.seat is not None and (news := new_notices(guest.viewer)):
            await page.send({"news": [each.text for each in news]})

    def _reported(self, page: PageConnection, write: Callable[[], Path | None]) -> str:
        """Tells the laptop where the report is, and returns what to tell the page."""
        if len(self._reports) < MAX_REPORTS and (report := write()) and report not in self._reports:
            self._reports.add(report)
            self._table.exchange.notify(Notice(News.PAGE_ERROR, detail=str(report)))
        with speaking(page.language):
            return _("The program made an error. Your draft is kept, and the laptop has a report.")

    def _sections(self, page: PageConnection, guest: Guest | None) -> Sections:
        if guest:
            return self._screens.seat(page, guest.viewer, guest.bookkeeping)
        if page.secret == self._keys.watching and not page.farewell.done():
            return self._screens.room(page, next(iter(self.invitations), ""))
        claim = self._claims.get(page)
        return self._screens.door(page.language, claim.number if claim else "")

    def _changed(self) -> None:
        for page in self._pages:
            page.stale.set()

    # Who is who

    def _secrets(self) -> list[bytes]:
        placed = {view.key for view in self._session.guests}
        guests = (secret for key, secret in self._keys.guests if key in placed)
        return [*guests, self._keys.invitation, self._keys.watching]

    def _guest_with(self, secret: bytes) -> Guest | None:
        for view in self._session.guests:
            if (view.key, secret) in self._keys.guests:
                if view.key not in self._guests:
                    self._guests[view.key] = Guest(self._session, view)
                return self._guests[view.key]
        return None

    def _pages_of(self, view: SeatView) -> list[PageConnection]:
        return [page for page in self._pages if (view.key, page.secret) in self._keys.guests]

    def _make_room(self, secret: bytes) -> None:
        limits = {self._keys.invitation: MAX_VISITORS, self._keys.watching: MAX_SCREENS}
        alike = [page for page in self._pages if page.secret == secret and not page.farewell.done()]
        if len(alike) >= limits.get(secret, MAX_PAGES_OF_A_GUEST):
            alike[0].end(Farewell.CROWDED_OUT)

    def _check_later(self, view: SeatView) -> None:
        asyncio.get_running_loop().call_later(
            _AWAY_AFTER_SECONDS, lambda: view.set_present(bool(self._pages_of(view)))
        )

    async def _seat(self, page: PageConnection, request: requests.TakeSeat) -> Answer:
        """Once it has a seat, the page connects anew with its own secret."""
        await self._joining_pace.wait()
        async with self._joining:
            self._claims.pop(page, None)
            if request.secret in self._secrets():
                return Answer()  # It asked before, and missed the answer.
            name = rules.fold(tidy_name(request.name))
            for view in self._session.guests:
                placed = view.standing is not Standing.GONE
                if placed and rules.fold(view.name) == name and not self._pages_of(view):
                    return self._claim(page, view, request.secret)
            self._check_later(
                await self._session.add_seat(request.name, page.language, request.secret)
            )
            return Answer()

    def _claim(self, page: PageConnection, view: SeatView, secret: bytes) -> Answer:
        taken = {claim.number for claim in self._claims.values()}
        while (number := str(1000 + secrets.randbelow(9000))) in taken:
            pass
        self._claims[page] = SeatClaim(number, view, secret)
        owner = self._session.view.key
        self._table.exchange.notify(Notice(News.PHONE_CLAIM, view.name, number, to=owner))
        return refusal("claimed", "")


async def serve(session: Session) -> PhoneServer:
    """Begin to listen, unless this table already does. It stops when the session closes."""
    if not isinstance(server := session.phones, PhoneServer):
        session.phones = server = PhoneServer(session)
        await server.start()
    return server


async def stop_serving(session: Session) -> None:
    """The guests keep their seats, and are away until the table is served again."""
    session.info.phones.serving = False
    session.save_info()
    if session.phones:
        await session.phones.close()
