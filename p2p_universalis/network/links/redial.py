"""Dialling every wanted address at once, and none too often."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from p2p_universalis.network.addresses import Address
from p2p_universalis.network.tasks import Tasks

GAP = 0.5  # The least time between two calls to one address.
MAX_AT_ONCE = 128


class Redial:
    def __init__(self, tasks: Tasks, dial: Callable[[Address], Awaitable[None]]) -> None:
        self._tasks = tasks
        self._dial = dial
        self._dialling: set[Address] = set()
        self._last: dict[Address, float] = {}

    def want(self, addresses: Iterable[Address]) -> None:
        now = asyncio.get_running_loop().time()
        wanted = dict.fromkeys(addresses)
        self._last = {
            at: when for at, when in self._last.items() if at in wanted or now < when + GAP
        }
        # The longest neglected go first, in case there is no room for all.
        for address in sorted(wanted, key=lambda at: self._last.get(at, 0.0)):
            rested = address not in self._last or now >= self._last[address] + GAP
            if rested and address not in self._dialling and len(self._dialling) < MAX_AT_ONCE:
                self._dialling.add(address)
                self._last[address] = now
                self._tasks.spawn(self._call(address))

    async def _call(self, address: Address) -> None:
        try:
            await self._dial(address)
        finally:
            self._dialling.remove(address)
