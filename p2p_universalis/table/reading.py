"""Opening a saved game only to read it, even while it is being played."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from p2p_universalis.replica.process import ProcessWorker
from p2p_universalis.replica.store import Store, StoreError, StoreTooNew
from p2p_universalis.table.clerk import Clerk
from p2p_universalis.table.home import SavedSeat
from p2p_universalis.table.table import Table
from p2p_universalis.table.troubles import SeatDamaged, TooNew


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
    try:
        with closing(Store.open(seat.store_path, read_only=True)) as store:
            yield store
    except StoreTooNew as error:
        raise TooNew(seat.store_path, error.version) from error
    except (StoreError, FileNotFoundError) as error:
        if isinstance(error, FileNotFoundError) and seat.store_path.exists():
            raise  # The caller's own file, not the store.
        raise SeatDamaged(seat.store_path) from error


@contextmanager
def read(seat: SavedSeat) -> Iterator[Table]:
    """The table as a spectator would see it. It needs no event loop, no lock and no key."""
    papers = seat.papers
    with read_store(seat) as store:
        clerk = Clerk(
            store,
            papers.founding,
            papers.lineage,
            [],
            StoppedClock(),
            secrets.token_bytes,
            ProcessWorker,
        )
        yield Table(clerk)
        if clerk.broken:
            raise SeatDamaged(seat.store_path)
