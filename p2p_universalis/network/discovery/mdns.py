"""Our end of mDNS, on every interface that we may use."""

import asyncio
import importlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from p2p_universalis.network.discovery.adverts import Discovery, OwnAdvert
from p2p_universalis.network.discovery.directory import Directory
from p2p_universalis.network.discovery.multicast import Channel, Multicast
from p2p_universalis.network.interfaces import LocalAddress

if TYPE_CHECKING:
    from p2p_universalis.network.discovery.participant import Participant


class Mdns:
    """With `table`, it asks about and listens to that table alone."""

    def __init__(self, table: bytes | None, changed: Callable[[], None]) -> None:
        self.directory = Directory(table)
        self.multicast = Multicast(self._new_participant)
        self.advert: OwnAdvert | None = None
        self._changed = changed
        self._sought: frozenset[bytes] = frozenset()
        self._loaded = False

    @property
    def status(self) -> Discovery:
        return self.multicast.status

    async def tick(self, locals_: Sequence[LocalAddress], sought: frozenset[bytes] | None) -> None:
        """Call about once a second, with the peers to look for; None means everybody."""
        if not self._loaded:  # zeroconf's import would hold up the event loop.
            await asyncio.to_thread(importlib.import_module, f"{__package__}.participant")
            self._loaded = True
        before = self.status
        changed = await self.multicast.follow(locals_)
        now, listed = asyncio.get_running_loop().time(), len(self.directory)
        lapsed = self.directory.expire(now)
        has_news = bool(lapsed) if sought is None else bool(lapsed & sought)
        if sought is not None:
            newly_sought, self._sought = sought - self._sought, sought
            self.directory.doubt(newly_sought, now)
            has_news |= bool(newly_sought)
        for channel in self.multicast:
            channel.participant.querier.seek(sought)
            if channel in changed:
                self._advertise_on(channel)
                if sought is None or sought:
                    channel.ask_once()
            if channel in changed or has_news:
                channel.participant.querier.restart()
        if len(self.directory) != listed or self.status != before:
            self._changed()

    def ask_once(self) -> None:
        """Have every advertiser answer us alone, and so at once."""
        for channel in self.multicast:
            channel.ask_once()

    def advertise(self, advert: OwnAdvert) -> None:
        self.advert = advert
        for channel in self.multicast:
            self._advertise_on(channel)

    def close(self) -> None:
        for channel in self.multicast:
            channel.participant.responder.withdraw()
        self.advert = None
        self.multicast.close()

    def _advertise_on(self, channel: Channel) -> None:
        if self.advert:
            channel.participant.responder.advertise(self.advert, channel.ips)

    def _new_participant(self, send: Callable[[bytes], None]) -> "Participant":
        from p2p_universalis.network.discovery.participant import Participant

        return Participant(asyncio.get_running_loop(), send, self.directory, self._changed)
