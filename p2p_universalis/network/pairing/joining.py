"""Joining a table by its code."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import cache

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery.adverts import WIRE_VERSION, Advertiser, Discovery
from p2p_universalis.network.discovery.browser import Browser
from p2p_universalis.network.interfaces import LocalAddress, scan
from p2p_universalis.network.links import handshake, sockets
from p2p_universalis.network.links.handshake import FAILURES, HANDSHAKE_TIME, Handshake
from p2p_universalis.network.links.messages import LinkRefusal, LinkRefused
from p2p_universalis.network.links.redial import Redial
from p2p_universalis.network.links.wire import MAX_FRAME, Broken, FrameKind, Wire
from p2p_universalis.network.pairing import code_proof, codes
from p2p_universalis.network.pairing.failures import (
    NoTable,
    OtherVersion,
    PairingFailure,
    TooManyGuesses,
    Unreachable,
    WrongCode,
)
from p2p_universalis.network.tasks import Tasks

# Whoever we try the code on gets one guess at it, so one attempt tries only so many.
MAX_OFFERS = 24
MAX_OFFERS_PER_HOST = 8

_POLL = 0.02
_STAGGER = 0.25  # How long one offer may hold up the next.
_LISTEN = 0.7  # A false "wrong code" must not end the search before the real table is heard.
_PATIENCE = 3.0  # With a refusal in hand, how long to wait for advertisers that stay silent.
_TYPED_TRIES = 3


@dataclass(frozen=True)
class Paired:
    peer: bytes
    table: bytes
    reply: bytes
    known: dict[bytes, list[Address]]  # For `Mesh`.


async def pair(
    code: str,
    key: Ed25519PrivateKey,
    payload: bytes,
    interfaces: Sequence[str] | None,
    address: Address | None = None,
    browser: Browser | None = None,
    timeout: float = 5.0,
) -> Paired:
    """Prove the code to its table, which proves it back; only then is `payload` sent.

    The table is found by the code's number, unless `address` is given. A running `browser` saves
    a moment. Raises `MalformedCode` or a `PairingFailure`.
    """
    if len(payload) > code_proof.MAX_REQUEST:
        raise ValueError(
            f"a request holds at most {code_proof.MAX_REQUEST} bytes, not {len(payload)}"
        )
    search = _Search(code, key, payload, scan(interfaces), interfaces is not None)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(search.tasks.cancel)
        if address is not None:
            return await search.at(address, timeout)
        if browser is None:
            browser = Browser(interfaces)
            await browser.start()
            stack.push_async_callback(browser.close)
        return await search.nearby(browser, timeout)


class _Search:
    """One attempt: calls every address at once, and offers the code to one key after another."""

    def __init__(
        self,
        code: str,
        key: Ed25519PrivateKey,
        payload: bytes,
        locals_: list[LocalAddress],
        confined: bool,
    ) -> None:
        self.tasks = Tasks()
        self._nameplate = codes.nameplate(code)
        self._password = codes.password(code)
        self._key = key
        self._payload = payload
        self._locals = locals_
        self._confined = confined
        self._now = asyncio.get_running_loop().time
        self._redial = Redial(self.tasks, self._call)
        self._failures: Counter[Address] = Counter()
        self._settled: set[Address] = set()  # Calling these again would tell us nothing new.
        self._refusals: list[tuple[bytes | None, LinkRefusal]] = []  # With the table, if known.
        self._offered: dict[bytes, str] = {}  # Key to host.
        self._talking = 0
        self._turn = asyncio.Lock()
        self._requesting = asyncio.Lock()
        self._paired: Paired | None = None

    async def at(self, address: Address, timeout: float) -> Paired:
        deadline = self._now() + timeout
        found: list[Address] = []
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                found = await sockets.resolve(address, self._confined)
        routes = self._routes(found)
        while not self._paired and (self._talking or self._now() < deadline):
            left = [route for route in routes if self._failures[route] < _TYPED_TRIES]
            if not self._talking and (self._settled or not left):
                break
            self._redial.want([] if self._settled else left)
            await asyncio.sleep(_POLL)
        if self._paired:
            return self._paired
        if any(refusal.reason == "nameplate" for _, refusal in self._refusals):
            raise NoTable(self._nameplate, None)
        raise self._verdict() or Unreachable((address,), seen=False)

    async def nearby(self, browser: Browser, timeout: float) -> Paired:
        while browser.status is Discovery.STARTING:
            await asyncio.sleep(_POLL)
        began = self._now()
        browser.refresh()
        found: list[Advertiser] = []
        while not self._paired:
            found = self._candidates(browser) or found
            waiting = [
                one for one in found if self._settled.isdisjoint(self._routes(one.addresses))
            ]
            waited = self._now() - began
            enough = self._verdict() and waited >= (_PATIENCE if waiting else _LISTEN)
            deaf = not found and waited >= _LISTEN and not browser.hearing
            over = enough or deaf or waited >= timeout
            if over and not self._talking:
                break
            # Each advertiser's source first: what else it names may be mere ballast.
            ranked = [pair for one in waiting for pair in enumerate(one.addresses) if not over]
            self._redial.want(self._routes([address for _, address in sorted(ranked)]))
            await asyncio.sleep(_POLL)
        if self._paired:
            for one in found:
                if one.peer == self._paired.peer:
                    known = self._paired.known[one.peer]
                    known += [address for address in one.addresses if address not in known]
            return self._paired
        browser.doubt({one.peer for one in waiting})
        silent = [*(address for one in waiting for address in one.addresses), *self._failures]
        raise self._verdict() or (
            Unreachable(tuple(dict.fromkeys(silent)), seen=True)
            if silent
            else NoTable(self._nameplate, browser.status)
        )

    def _candidates(self, browser: Browser) -> list[Advertiser]:
        taken: Counter[str] = Counter()
        candidates = []
        for one in browser.advertisers:
            if self._nameplate in one.advert.nameplates:
                taken[source := one.addresses[0].host] += 1
                if taken[source] <= 2 * MAX_OFFERS_PER_HOST:
                    candidates.append(one)
        return candidates

    def _routes(self, addresses: Sequence[Address]) -> list[Address]:
        return [route for address in addresses for route in sockets.routes(address, self._locals)]

    def _verdict(self) -> PairingFailure | None:
        wrong = {table for table, refusal in self._refusals if refusal.reason == "code"}
        for table, refusal in self._refusals:
            if refusal.reason == "wait" and table not in wrong:
                return TooManyGuesses(max(1, refusal.wait))
        if wrong:
            return WrongCode()
        for _, refusal in self._refusals:
            if refusal.reason == "version":
                return OtherVersion(refusal.wire, WIRE_VERSION)
        return None

    async def _call(self, address: Address) -> None:
        wire = session = None
        try:
            wire = await sockets.connect(address, self._locals if self._confined else None)
            async with asyncio.timeout(HANDSHAKE_TIME):
                session = await handshake.greet(wire, self._key, nameplate=self._nameplate)
            self._settled.add(address)
            if self._may_offer(session.peer, wire.remote):
                await self._offer(wire, session, address)
        except LinkRefused as refused:
            self._settled.add(address)
            if session or refused.refusal.reason in ("version", "nameplate"):
                self._refusals.append((session and session.table, refused.refusal))
        except FAILURES:
            self._failures[address] += 1
        finally:
            if wire:
                wire.abort()

    def _may_offer(self, peer: bytes, host: str) -> bool:
        return (
            peer not in self._offered
            and len(self._offered) < MAX_OFFERS
            and list(self._offered.values()).count(host) < MAX_OFFERS_PER_HOST
        )

    async def _offer(self, wire: Wire, session: Handshake, address: Address) -> None:
        self._offered[session.peer] = wire.remote
        self._talking += 1
        try:
            await self._turn.acquire()
            pass_turn = cache(self._turn.release)  # Once, whichever comes first.
            timer = asyncio.get_running_loop().call_later(_STAGGER, pass_turn)
            try:
                if self._paired:
                    return
                handshake.prove(wire, self._key, session)
                async with asyncio.timeout(HANDSHAKE_TIME):
                    await code_proof.offer(wire, session, self._password)
                await self._request(wire, session, address)
            finally:
                timer.cancel()
                pass_turn()
        finally:
            self._talking -= 1

    async def _request(self, wire: Wire, session: Handshake, address: Address) -> None:
        async with self._requesting, asyncio.timeout(2 * HANDSHAKE_TIME):
            if self._paired:
                return
            # It knows the code, so if the reply is lost it is safe to call again.
            del self._offered[session.peer]
            self._settled.discard(address)
            wire.send(FrameKind.DATA, self._payload)
            kind, reply = await wire.read(MAX_FRAME)
            if kind != FrameKind.DATA:
                raise Broken("no reply")
            self._paired = Paired(session.peer, session.table, reply, {session.peer: [address]})
