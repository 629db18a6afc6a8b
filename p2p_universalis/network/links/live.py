"""The live links: at most one for each peer."""

import asyncio
from collections.abc import Callable, Collection
from functools import partial

from p2p_universalis.network.addresses import IP, ip_of
from p2p_universalis.network.links.handler import Handler
from p2p_universalis.network.links.messages import AddressGossip, LinkRefused, decode
from p2p_universalis.network.links.wire import Broken, FrameKind, Wire

# Beats, not seconds, so that a process that was frozen does not blame its peers on waking.
MAX_SILENCE = 4
MAX_GOSSIP = 100  # Messages on a link between two beats.


class LiveLinks:
    def __init__(
        self,
        handler: Handler,
        gossiped: Callable[[bytes, Wire, AddressGossip], None],
        lost: Callable[[], None],
    ) -> None:
        self.wires: dict[bytes, Wire] = {}
        self.lost_at: dict[bytes, float] = {}
        self._handler = handler
        self._gossiped = gossiped
        self._lost = lost
        self._since: dict[bytes, float] = {}
        self._gossip: dict[bytes, int] = {}
        self._flushing: set[Wire] = set()

    def outran(self, peer: bytes, wire: Wire) -> bool:
        """Whether a link came up after `wire` began. An older one is dead at the peer's end."""
        return peer in self.wires and self._since[peer] >= wire.born

    def adopt(self, peer: bytes, wire: Wire) -> None:
        self.end(peer, flush=False)
        self.wires[peer] = wire
        self._since[peer] = asyncio.get_running_loop().time()
        try:
            self._handler.linked(peer)
        finally:
            wire.stream(partial(self._deliver, peer, wire), partial(self._ended, peer, wire))

    def end(self, peer: bytes, flush: bool) -> None:
        if wire := self.wires.pop(peer, None):
            del self._since[peer]
            self.lost_at[peer] = asyncio.get_running_loop().time()
            if not flush:
                wire.abort()
            elif not wire.ended.is_set():
                self._flushing.add(wire)
                wire.close()
            self._handler.unlinked(peer)

    def beat(self) -> None:
        self._gossip.clear()
        for wire in self.wires.values():
            wire.silence += 1
            if wire.silence > MAX_SILENCE:
                wire.abort()
            else:
                wire.send(FrameKind.BEAT)

    def abandon(self, gone: Collection[IP]) -> None:
        """Our end of these links has lost its address: there is no use waiting for silence."""
        for wire in self.wires.values():
            if ip_of(wire.local) in gone:
                wire.abort()

    async def close(self) -> None:
        for peer in list(self.wires):
            self.end(peer, flush=True)
        for wire in list(self._flushing):
            await wire.ended.wait()

    def _deliver(self, peer: bytes, wire: Wire, kind: int, body: bytes) -> None:
        if self.wires.get(peer) is not wire:
            return
        if kind == FrameKind.DATA:
            self._handler.received(peer, body)
        elif kind == FrameKind.CONTROL:
            self._gossip[peer] = self._gossip.get(peer, 0) + 1
            if self._gossip[peer] > MAX_GOSSIP:
                raise Broken("too much gossip")
            try:
                gossip = decode(body, AddressGossip)
            except LinkRefused as error:
                raise Broken("refusal on a link") from error
            self._gossiped(peer, wire, gossip)

    def _ended(self, peer: bytes, wire: Wire) -> None:
        self._flushing.discard(wire)
        if self.wires.get(peer) is wire:
            self.end(peer, flush=False)
            self._lost()
