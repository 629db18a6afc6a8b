"""Opening a saved game only to read it, even while it is being played."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from p2p_universalis.replica.process import ProcessWorker
from p2p_universalis.storage.failures import SeatDamaged, StoreFailure, as_cannot_read
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.storage.store import Store
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.table import Table


class StoppedClock:
    """A clock that never strikes: a reader has no duties."""

    def time(self) -> float:
        return 0.0

    def call_later(self, delay: float, callback: Callable[[], object]) -> "StoppedClock":
        return self

    def cancel(self) -> None:
        pass


@contextmanager
def read_store(seat: SavedSeat) -> Iterator[Store]:
    with as_cannot_read(seat.store_path):
        store = Store.open(seat.store_path, read_only=True)
    with closing(store):
        try:
            yield store
        except StoreFailure:  # Any other error concerns the caller's own file.
            with as_cannot_read(seat.store_path):
                raise


@contextmanager
def read(seat: SavedSeat) -> Iterator[Table]:
    """The table as a spectator would see it. It needs no event loop, no lock and no key."""
    info = seat.info
    with read_store(seat) as store:
        game_loop = GameLoop(
            store,
            info.founding,
            info.lineage,
            [],
            StoppedClock(),
            secrets.token_bytes,
            ProcessWorker,
        )
        yield Table(game_loop)
        if game_loop.broken:
            raise SeatDamaged(seat.store_path)
