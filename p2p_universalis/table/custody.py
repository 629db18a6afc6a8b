"""An open seat's files: opening its store, replacing a damaged one, and saving its papers."""

import asyncio
import secrets
import time
from contextlib import suppress
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.replica.process import ProcessWorker
from p2p_universalis.replica.store import (
    Store,
    StoreDamaged,
    StoreFull,
    StoreTooNew,
    salvage,
    set_aside,
)
from p2p_universalis.table.clerk import Clerk
from p2p_universalis.table.home import Papers, SavedSeat
from p2p_universalis.table.table import Table
from p2p_universalis.table.troubles import CannotWrite, TooNew
from p2p_universalis.table.views import News, Notice

_SAVE_PAPERS_AFTER = 5.0


class Custody:
    """Opens `table` on a saved seat or, with none, in memory."""

    def __init__(self, papers: Papers, identities: list[Identity], seat: SavedSeat | None) -> None:
        self._papers, self._identities, self._seat = papers, identities, seat
        self._loop = asyncio.get_running_loop()
        self._saving: asyncio.TimerHandle | None = None
        try:
            clerk, damaged = self._clerk(), None
        except StoreDamaged:
            damaged = self._set_aside()
            clerk = self._clerk()
        self.table = Table(clerk)
        if damaged:
            self._salvage(damaged)
        self.table.watch(self._update_papers)

    def replace_store(self) -> None:
        """The store turned out to be damaged in play: keep it, and go on with a new one."""
        clerk = self.table.clerk
        clerk.books.store.close()
        damaged = self._set_aside()
        store = self._open_store()
        clerk.open(store, self._papers.lineage, self._papers.introduced)
        self._salvage(damaged)

    def save_papers(self) -> None:
        if self._saving:
            self._saving.cancel()
            self._saving = None
        if self._seat:
            with suppress(CannotWrite):  # The store reports a full disk; these can wait.
                self._seat.save()

    def close(self) -> None:
        self._update_papers()
        self.save_papers()
        self.table.clerk.books.store.close()

    def _update_papers(self) -> None:
        papers, clerk = self._papers, self.table.clerk
        state = clerk.state
        if state.moves != papers.moves or not papers.moved:
            papers.moves, papers.moved = state.moves, time.time()
            papers.players = [state.players[seat].name for seat in state.order]
            papers.scene, papers.ended = state.scene_number, state.phase is rules.Phase.ENDED
            if not self._saving:
                self._saving = self._loop.call_later(_SAVE_PAPERS_AFTER, self.save_papers)
        anchor = clerk.books.ledger.anchor
        if anchor != papers.lineage.anchor or (papers.introduced and not clerk.joining):
            papers.lineage = Lineage(papers.lineage.games, anchor)
            papers.introduced = papers.introduced if clerk.joining else []
            self.save_papers()

    def _open_store(self) -> Store:
        if self._seat is None:
            return Store.memory()
        path, papers = self._seat.store_path, self._papers
        if not path.exists() and not papers.introduced:
            # The roster is gone with the store, so trust those whom we last knew.
            papers.introduced = [peer for peer, _ in papers.known]
        try:
            return Store.open(path)
        except StoreTooNew as error:
            raise TooNew(path, error.version) from error
        except StoreFull as error:
            raise CannotWrite(path, str(error)) from error

    def _clerk(self) -> Clerk:
        store, papers = self._open_store(), self._papers
        try:
            return Clerk(
                store,
                papers.founding,
                papers.lineage,
                self._identities,
                self._loop,
                secrets.token_bytes,
                ProcessWorker,
                papers.introduced,
            )
        except BaseException as error:
            store.close()
            if isinstance(error, StoreFull) and self._seat:
                raise CannotWrite(self._seat.store_path, str(error)) from error
            raise

    def _set_aside(self) -> Path:
        assert self._seat, "a store in memory is never damaged"
        try:
            return set_aside(self._seat.store_path)
        except OSError as error:
            raise CannotWrite(self._seat.store_path, error.strerror or "") from error

    def _salvage(self, damaged: Path) -> None:
        with self.table.clerk.guard():
            self.table.merge(salvage(damaged))
        self.table.clerk.notify(Notice(News.STORE_SET_ASIDE, detail=str(damaged)))
