"""An open seat's files: opening its store, replacing a damaged one, saving its info and keys."""

import asyncio
import secrets
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.replica.process import ProcessWorker
from p2p_universalis.storage.failures import CannotWrite, StoreDamaged, as_cannot_write
from p2p_universalis.storage.seats import SavedSeat, SeatInfo
from p2p_universalis.storage.store import Store
from p2p_universalis.storage.store_file import is_blank, salvage, set_aside
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import News, Notice

_SAVE_INFO_AFTER = 5.0


class SeatStorage:
    """Opens `table` on a saved seat or, with none, in memory."""

    def __init__(self, info: SeatInfo, identities: list[Identity], seat: SavedSeat | None) -> None:
        self._info, self._identities, self._seat = info, identities, seat
        self._path = seat.store_path if seat else Path()
        self._loop = asyncio.get_running_loop()
        self._saving: asyncio.TimerHandle | None = None
        with as_cannot_write(self._path):
            lost = bool(seat and info.moved and is_blank(self._path))
        damaged = self._set_aside() if lost else None
        try:
            game_loop = self._game_loop()
        except StoreDamaged:
            damaged = self._set_aside()
            game_loop = self._game_loop()
        self.table = Table(game_loop)
        if damaged:
            self._salvage(damaged, News.STORE_LOST if lost else News.STORE_SET_ASIDE)
        self.table.watch(self._update_info)

    def replace_store(self) -> None:
        """The store turned out to be damaged in play: keep it, and go on with a new one."""
        game_loop = self.table.game_loop
        game_loop.stored.store.close()
        damaged = self._set_aside()
        store = self._open_store()
        game_loop.open(store, self._info.lineage, self._info.introduced, self.table.rewinds)
        self._salvage(damaged, News.STORE_SET_ASIDE)

    def add_key(self, identity: Identity) -> None:
        """Raises CannotWrite, and then nothing changed."""
        identities = self.table.game_loop.identities
        if self._seat:
            self._seat.save_keys([*identities, identity])
        identities.append(identity)

    def save_info(self) -> None:
        if self._saving:
            self._saving.cancel()
            self._saving = None
        if self._seat:
            with suppress(CannotWrite):  # The store reports a full disk; these can wait.
                self._seat.save()

    def close(self) -> None:
        self._update_info()
        self.save_info()
        self.table.game_loop.stored.store.close()

    def _update_info(self) -> None:
        info, game_loop = self._info, self.table.game_loop
        state = game_loop.shown.state
        if state.moves != info.moves or not info.moved:
            info.moves, info.moved = state.moves, time.time()
            info.players = [state.players[seat].name for seat in state.order]
            info.scene, info.ended = state.scene_number, state.phase is rules.Phase.ENDED
            if not self._saving:
                self._saving = self._loop.call_later(_SAVE_INFO_AFTER, self.save_info)
        anchor = game_loop.stored.ledger.anchor
        if anchor != info.lineage.anchor or (info.introduced and not game_loop.roster.joining):
            info.lineage = Lineage(info.lineage.games, anchor)
            info.introduced = info.introduced if game_loop.roster.joining else []
            self.save_info()

    def _open_store(self) -> Store:
        if self._seat is None:
            return Store.memory()
        path, info = self._path, self._info
        if not path.exists() and not info.introduced:
            # The roster is gone with the store, so trust those whom we last knew.
            # Our own key trusts nobody, but shows the seat as awaited rather than gone.
            own = [self._identities[0].key] if info.moved and not info.local else []
            info.introduced = [peer for peer, _ in info.known] or own
        return Store.open(path)

    def _game_loop(self) -> GameLoop:
        info, seat = self._info, self._seat
        record = seat.vote_record(self._identities[0]) if seat and not info.local else None
        with as_cannot_write(self._path), ExitStack() as unless_opened:
            store = unless_opened.enter_context(closing(self._open_store()))
            game_loop = GameLoop(
                store,
                info.founding,
                info.lineage,
                self._identities,
                self._loop,
                secrets.token_bytes,
                ProcessWorker,
                info.introduced,
                record,
            )
            unless_opened.pop_all()
        return game_loop

    def _set_aside(self) -> Path:
        assert self._seat, "a store in memory is never damaged"
        with as_cannot_write(self._path):
            return set_aside(self._path)

    def _salvage(self, damaged: Path, news: News) -> None:
        with self.table.game_loop.guard():
            self.table.exchange.merge(salvage(damaged))
        self.table.game_loop.notices.add(Notice(news, detail=str(damaged)))
