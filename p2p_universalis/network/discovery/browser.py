"""The tables nearby. An advert is only a hint: nothing but pairing or a link proves anything."""

import asyncio
from collections.abc import Callable, Collection, Sequence

from p2p_universalis.network.discovery.adverts import Advert, Advertiser, Discovery, Sighting
from p2p_universalis.network.discovery.mdns import Mdns
from p2p_universalis.network.interfaces import rescan
from p2p_universalis.network.tasks import Tasks

__all__ = ["Advert", "Advertiser", "Browser", "Discovery", "Sighting"]

_TICK = 0.5
_REPEATS, _REPEAT_AFTER = 2, 0.3  # One lost packet must not leave the lobby empty for seconds.
_SETTLE = 0.05  # A hall's answers come in a burst, and make one change.


class Browser:
    """Calls `on_change` when `tables` or `status` may have changed."""

    def __init__(
        self, interfaces: Sequence[str] | None, on_change: Callable[[], None] | None = None
    ) -> None:
        self.on_change = on_change
        self._interfaces = interfaces
        self._mdns = Mdns(None, self._changed)
        self._tasks = Tasks()
        self._notice: asyncio.TimerHandle | None = None

    @property
    def status(self) -> Discovery:
        return self._mdns.status

    @property
    def tables(self) -> list[Sighting]:
        """One for each table id, in the order found."""
        return self._mdns.directory.sightings()

    @property
    def advertisers(self) -> list[Advertiser]:
        return self._mdns.directory.advertisers()

    @property
    def hearing(self) -> set[str]:
        """The interfaces on which multicast arrives, if only our own."""
        return {channel.local.name for channel in self._mdns.multicast if channel.echoed}

    async def start(self) -> None:
        """Returns at once; `status` is STARTING until the sockets are open."""
        self._mdns.multicast.status = Discovery.STARTING
        self._tasks.spawn(self._browse())

    def refresh(self) -> None:
        """Ask every table to answer now."""
        self._mdns.ask_once()

    def doubt(self, peers: Collection[bytes]) -> None:
        """These could not be reached: drop them from the list unless they are heard again."""
        self._mdns.directory.doubt(peers, asyncio.get_running_loop().time())

    async def close(self) -> None:
        await self._tasks.cancel()
        self._mdns.close()
        if self._notice:
            self._notice.cancel()
            self._notice = None

    async def _browse(self) -> None:
        await self._tick()
        for _ in range(_REPEATS):
            await asyncio.sleep(_REPEAT_AFTER)
            if not self._mdns.directory:
                self.refresh()
        while True:
            await self._tick()
            await asyncio.sleep(_TICK)

    async def _tick(self) -> None:
        await self._mdns.tick(await rescan(self._interfaces), sought=None)

    def _changed(self) -> None:
        if self._notice is None:
            self._notice = asyncio.get_running_loop().call_later(_SETTLE, self._notify)

    def _notify(self) -> None:
        self._notice = None
        if self.on_change:
            self.on_change()
