"""One seat's links to every other seat of its table, kept up without being asked."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery import adverts
from p2p_universalis.network.discovery.adverts import WIRE_VERSION, Advert, Discovery, OwnAdvert
from p2p_universalis.network.discovery.directory import addresses_of
from p2p_universalis.network.discovery.mdns import Mdns
from p2p_universalis.network.interfaces import LocalAddress, rescan
from p2p_universalis.network.links import chains, handshake, sockets, tls
from p2p_universalis.network.links.address_book import MAX_ADDRESSES, AddressBook
from p2p_universalis.network.links.handler import Handler
from p2p_universalis.network.links.handshake import (
    FAILURES,
    HANDSHAKE_TIME,
    TOO_OLD,
    Handshake,
    refuse,
)
from p2p_universalis.network.links.live import LiveLinks
from p2p_universalis.network.links.messages import (
    AddressGossip,
    Hello,
    LinkRefusal,
    LinkRefused,
    Proceed,
    Welcome,
    Whereabouts,
    expect,
    tell,
)
from p2p_universalis.network.links.redial import Redial
from p2p_universalis.network.links.unproven import Unproven
from p2p_universalis.network.links.wire import MAX_FRAME, Broken, FrameKind, Wire
from p2p_universalis.network.pairing.code_proof import CodeChecker
from p2p_universalis.network.pairing.failures import OtherVersion
from p2p_universalis.network.tasks import Tasks

TICK = 1.0
GOSSIP_DELAY = 0.1
MAX_TYPED = 16
MAX_STRANGERS = 16  # Addresses of advertisers whom we do not admit, called in one STRANGER_REST.
STRANGER_REST = 10.0
REACHED_FOR = 5.0  # How long a handshake that made no link shows that nothing blocks the way.


class Mesh:
    """`on_change` is called when `discovery`, `addresses`, `seen` or `other_version` changes."""

    def __init__(
        self,
        key: Ed25519PrivateKey,
        table: bytes,
        handler: Handler,
        interfaces: Sequence[str] | None,
        port: int = 0,
        known: Mapping[bytes, Sequence[Address]] | None = None,
        on_change: Callable[[], None] | None = None,
    ) -> None:
        self.on_change = on_change
        self._key = key
        self._me = handshake.public(key)
        self._table = table
        self._handler = handler
        self._interfaces = interfaces
        self._locals: list[LocalAddress] = []
        self._running = False
        self._switching = asyncio.Lock()  # A player may quit while we are still starting.
        self._tasks = Tasks()
        self._listener = sockets.Listener(port, interfaces is not None, self._accept)
        self._mdns = Mdns(table, self._note_change)
        self._links = LiveLinks(handler, self._gossiped, self._note_change)
        self._redial = Redial(self._tasks, self._dial)
        self._unproven = Unproven()
        self._code_checker = CodeChecker(key, table, handler)
        self._address_book = AddressBook(known or {})
        self._stored = {peer: set(self._address_book.addresses(peer)) for peer in known or {}}
        self._typed: list[Address] = []
        self._dropped: dict[bytes, float] = {}
        self._waiting_at: dict[bytes, Address] = {}  # Where each peer last turned us away.
        self._versions: dict[Address, int] = {}
        self._formats: dict[bytes, int] = {}  # The newest that each peer can play.
        self._reached: dict[bytes, float] = {}  # When each last proved its key, and got no link.
        self._strangers: dict[Address, float] = {}  # When each was called.
        self._advert: Advert | None = None
        self._change_noted = self._gossiping = False
        self._shown: object = None

    @property
    def port(self) -> int:
        return self._listener.port

    @property
    def addresses(self) -> list[Address]:
        """Where others can reach us, best first. Loopback only if there is nothing else."""
        ips = [local.ip for local in self._locals if self._listener.covers(local)]
        usable = [ip for ip in ips if not ip.is_loopback] or ips
        return [Address(str(ip), self.port) for ip in dict.fromkeys(usable)]

    @property
    def discovery(self) -> Discovery:
        return self._mdns.status

    @property
    def links(self) -> set[bytes]:
        return set(self._links.wires)

    @property
    def seen(self) -> set[bytes]:
        """Admitted peers that advertise the table, but with whom no connection comes about."""
        now = asyncio.get_running_loop().time() if self._running else 0.0
        reached = {peer for peer, when in self._reached.items() if now < when + REACHED_FOR}
        # The advert of someone who has quit outlasts the link, and says nothing of them now.
        heard = self._mdns.directory.heard_since(self._links.lost_at)
        return (self._missing() & heard) - reached

    @property
    def other_version(self) -> OtherVersion | None:
        """Set while a missing peer's address answers in another version of the protocol."""
        theirs = max(self._versions.values(), default=None)
        return None if theirs is None else OtherVersion(theirs, WIRE_VERSION)

    async def start(self) -> None:
        """Listen and dial. Discovery starts behind this and is not waited for."""
        async with self._switching:
            self._tls = await asyncio.to_thread(tls.new_server)
            self._running = True
            self._mdns.multicast.status = Discovery.STARTING
            await self._follow(await rescan(self._interfaces))
            self._tasks.spawn(self._keep_links())
            self._tasks.spawn(self._keep_interfaces())
            self._dial_missing()

    async def close(self) -> None:
        """Say goodbye, and give frames already sent up to two seconds to arrive."""
        async with self._switching:
            self._running = False
            await self._tasks.cancel()
            self._listener.close()
            self._unproven.clear()
            self._mdns.close()
            await self._links.close()

    def address_of(self, peer: bytes) -> Address | None:
        """Where a linked peer listens."""
        return (
            next(iter(self._address_book.addresses(peer)), None)
            if peer in self._links.wires
            else None
        )

    def change_key(self, key: Ed25519PrivateKey) -> None:
        """End every link, and make them anew under another key."""
        self._key, self._me = key, handshake.public(key)
        self._code_checker.key = key
        self._waiting_at.clear()
        for peer in self.links:
            self._links.end(peer, flush=True)
        if self._advert:
            self.advertise(self._advert)
        self._note_change()

    def advertise(self, advert: Advert) -> None:
        self._advert = advert
        if self._running and self.port:
            txt = adverts.encode(advert, self._key, self.port)
            self._mdns.advertise(OwnAdvert(self._table, self._me, txt, self.port))

    def send(self, peer: bytes, frame: bytes) -> None:
        """Queue a frame, or drop it if `peer` is not linked."""
        if len(frame) > MAX_FRAME:
            raise ValueError(f"a frame holds at most {MAX_FRAME} bytes, not {len(frame)}")
        if (wire := self._links.wires.get(peer)) and not self._is_too_old(peer):
            wire.send(FrameKind.DATA, frame)

    def drop(self, peer: bytes, seconds: float) -> None:
        """Close the link, and make no other with `peer` for a while."""
        self._dropped[peer] = asyncio.get_running_loop().time() + seconds
        self._links.end(peer, flush=True)
        self._note_change()

    def review(self) -> None:
        """The roster changed: dial newcomers, and flush then close the links of those gone."""
        for peer in self.links - set(self._handler.peers()):
            self._links.end(peer, flush=True)
        self._note_change()

    def add_address(self, address: Address) -> None:
        """Dial `address` until somebody at this table answers there."""

        async def add() -> None:
            found = await sockets.resolve(address, self._interfaces is not None)
            self._typed = list(dict.fromkeys(found + self._typed))[:MAX_TYPED]
            self._note_change()

        self._tasks.spawn(add())

    # Keeping up

    async def _keep_links(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            self._links.beat()
            self._note_change()

    async def _keep_interfaces(self) -> None:
        while True:
            await self._mdns.tick(self._locals, sought=frozenset(self._missing()))
            await asyncio.sleep(TICK)
            await self._follow(await rescan(self._interfaces))

    async def _follow(self, locals_: list[LocalAddress]) -> None:
        before = self.addresses
        self._links.abandon({old.ip for old in self._locals} - {new.ip for new in locals_})
        self._locals = locals_
        await self._listener.follow(locals_)
        if self.addresses != before:
            if self._advert:
                self.advertise(self._advert)
            self._gossip()
            self._note_change()

    def _note_change(self) -> None:
        """Something changed. Act on it once, and outside the caller's stack."""
        if self._running and not self._change_noted:
            self._change_noted = True
            asyncio.get_running_loop().call_soon(self._act_on_changes)

    def _act_on_changes(self) -> None:
        self._change_noted = False
        if not self._running:
            return
        for peer in filter(self._is_too_old, self.links):
            self._links.end(peer, flush=True)
        self._dial_missing()
        peers = set(self._handler.peers()) - {self._me}
        self._address_book.trim(peers)
        known = self._address_book.known(peers)
        if (stored := {peer: set(found) for peer, found in known.items()}) != self._stored:
            self._stored = stored
            self._handler.learned(known)
        shown = (self.discovery, self.addresses, self.seen, set(self._versions.values()))
        if shown != self._shown:
            self._shown = shown
            if self.on_change:
                self.on_change()

    def _gossip(self) -> None:
        """Paced, so that a peer who keeps moving cannot make us flood the rest."""
        if self._running and not self._gossiping:
            self._gossiping = True
            asyncio.get_running_loop().call_later(GOSSIP_DELAY, self._send_gossip)

    def _send_gossip(self) -> None:
        self._gossiping = False
        own = Whereabouts(self._me, list(self.addresses[: MAX_ADDRESSES - 1]))
        gossip = AddressGossip(
            self.port, [own, *self._address_book.whereabouts(self._links.wires)][:48]
        )
        for wire in self._links.wires.values():
            tell(wire, gossip)

    def _gossiped(self, peer: bytes, wire: Wire, gossip: AddressGossip) -> None:
        if self._address_book.take(gossip, peer, wire.remote):
            self._gossip()
        self._note_change()

    # Dialling

    def _missing(self) -> set[bytes]:
        return set(self._handler.peers()) - self._links.wires.keys() - {self._me}

    def _is_dropped(self, peer: bytes) -> bool:
        return peer in self._dropped and asyncio.get_running_loop().time() < self._dropped[peer]

    def _is_too_old(self, peer: bytes) -> bool:
        return self._formats[peer] < self._handler.format()

    def _dial_missing(self) -> None:
        targets = list(self._typed)
        for peer in self._missing():
            if self._is_dropped(peer):
                continue
            if peer in self._waiting_at:
                targets.append(self._waiting_at[peer])
            else:
                heard = [one for one in self._mdns.directory.advertisers() if one.peer == peer]
                targets += [*addresses_of(heard), *self._address_book.addresses(peer)]
        routes = [route for target in targets for route in sockets.routes(target, self._locals)]
        self._versions = {at: version for at, version in self._versions.items() if at in routes}
        self._redial.want(routes + self._strangers_to_call())

    def _strangers_to_call(self) -> list[Address]:
        """Those who advertise our table may have been seated while we were away."""
        if not self._missing() or self._handler.sitting() is None:
            return []
        now, known = asyncio.get_running_loop().time(), {self._me, *self._handler.peers()}
        self._strangers = {at: t for at, t in self._strangers.items() if now < t + STRANGER_REST}
        heard = [one for one in self._mdns.directory.advertisers() if one.peer not in known]
        routes = (route for at in addresses_of(heard) for route in sockets.routes(at, self._locals))
        due = [at for at in routes if at not in self._strangers]
        due = due[: MAX_STRANGERS - len(self._strangers)]
        self._strangers |= dict.fromkeys(due, now)
        return due

    async def _dial(self, address: Address) -> None:
        wire = peer = refusal = None
        try:
            wire = await sockets.connect(
                address, None if self._interfaces is None else self._locals
            )
            async with asyncio.timeout(HANDSHAKE_TIME):
                sitting = self._handler.sitting()
                session = await handshake.greet(wire, self._key, self._table, sitting=sitting)
                peer = session.peer
                self._answered(peer, address)
                if peer in self._links.wires:
                    return
                if not await self._ask(wire, session, sitting):
                    if self._handler.sitting() != sitting:
                        self.add_address(address)  # There may be more to its chain.
                    return
                await expect(wire, Welcome)
            if self._objection(peer, wire):
                return
            if self._me < peer:
                tell(wire, Welcome())
            link, wire = wire, None
            self._adopt(peer, link)
        except LinkRefused as refused:
            refusal = refused.refusal
        except FAILURES:
            pass
        finally:
            if wire:
                wire.abort()
            self._dialled(address, peer, refusal)

    async def _ask(self, wire: Wire, session: Handshake, sitting: bytes | None) -> bool:
        """Prove our key and ask for a link, unless we object to it. Returns whether we asked."""
        if not chains.differ(sitting, session.sitting):
            if asking := self._judge(session, wire) is None:
                handshake.prove(wire, self._key, session)
            return asking
        handshake.prove(wire, self._key, session)
        await chains.take(wire, self._handler)
        chains.show(wire, session, self._handler)
        if asking := self._judge(session, wire) is None:
            tell(wire, Proceed())
        else:
            wire.close()
            await wire.ended.wait()
        return asking

    def _answered(self, peer: bytes, address: Address) -> None:
        plain = address.without_zone()
        self._typed = [typed for typed in self._typed if typed.without_zone() != plain]
        self._address_book.proved(peer, address)

    def _dialled(self, address: Address, peer: bytes | None, refusal: LinkRefusal | None) -> None:
        self._waiting_at = {who: at for who, at in self._waiting_at.items() if at != address}
        self._versions.pop(address, None)
        if refusal is None:
            return
        if refusal.reason == "version" and refusal.wire != WIRE_VERSION:
            self._versions[address] = refusal.wire
        elif refusal.reason == "unseated" and peer and peer not in self._links.wires:
            self._waiting_at[peer] = address
            self._handler.turned_away(peer)

    # Answering

    def _accept(self) -> Wire:
        return Wire(self._tls, self._accepted)

    def _accepted(self, wire: Wire) -> None:
        if self._running:
            self._unproven.enter(wire)
            self._tasks.spawn(self._answer(wire))
        else:
            wire.abort()

    async def _answer(self, wire: Wire) -> None:
        peer = None
        try:
            with suppress(LinkRefused):
                async with asyncio.timeout(HANDSHAKE_TIME) as deadline:
                    hello, raw = await handshake.hear_hello(wire)
                    if hello.nameplate is None:
                        peer = await self._answer_link(wire, hello, raw)
                    else:
                        deadline.reschedule(wire.born + 3 * HANDSHAKE_TIME)
                        await self._code_checker.answer(wire, hello, raw)
            if peer is None:
                wire.close()
                await wire.ended.wait()
        except FAILURES:
            pass
        finally:
            self._unproven.leave(wire)
            if peer is None:
                wire.abort()
        if peer is not None:
            self._adopt(peer, wire)

    async def _answer_link(self, wire: Wire, hello: Hello, raw: bytes) -> bytes:
        if hello.table != self._table:
            raise refuse(wire, LinkRefusal("table"))
        sitting = self._handler.sitting()
        session = await handshake.challenge(wire, self._key, self._table, hello, raw, sitting)
        peer = session.peer
        if chains.differ(sitting, session.sitting):
            chains.show(wire, session, self._handler)
            await chains.take(wire, self._handler)
            await expect(wire, Proceed)
        if objection := self._judge(session, wire):
            raise refuse(wire, objection)
        tell(wire, Welcome())
        if peer < self._me:
            await expect(wire, Welcome)
            if self._objection(peer, wire):
                raise Broken("unseated meanwhile")
        return peer

    def _judge(self, session: Handshake, wire: Wire) -> LinkRefusal | None:
        """Take note of a peer that has proved its key, and say what stands against a link."""
        if (peer := session.peer) in self._handler.peers():
            self._formats[peer] = session.format
            self._reached[peer] = asyncio.get_running_loop().time()
            self._handler.met(peer, session.format)
        return self._objection(peer, wire)

    def _objection(self, peer: bytes, wire: Wire) -> LinkRefusal | None:
        if peer not in self._handler.peers():
            return LinkRefusal("unseated")
        if self._is_too_old(peer):
            return TOO_OLD
        # Of links made at the same time, the lower key picks one and the other follows.
        outrun = self._me < peer and self._links.outran(peer, wire)
        return LinkRefusal("busy") if outrun or peer == self._me or self._is_dropped(peer) else None

    def _adopt(self, peer: bytes, wire: Wire) -> None:
        self._waiting_at.pop(peer, None)
        self._reached.pop(peer, None)
        self._links.adopt(peer, wire)
        self._gossip()
        self._note_change()
