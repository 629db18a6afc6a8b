"""Joins a session to the mesh: who is admitted, what is advertised, and who may knock."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from p2p_universalis import rules
from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery.adverts import Advert
from p2p_universalis.network.mesh import Mesh
from p2p_universalis.network.pairing.codes import nameplate
from p2p_universalis.table import admission
from p2p_universalis.table.values import News, Notice

if TYPE_CHECKING:
    from p2p_universalis.table.session import Session

FLUSH_SECONDS = 2.0


class TableNetwork:
    def __init__(self, session: "Session", interfaces: Sequence[str] | None) -> None:
        self._session = session
        self._game_loop = game_loop = session.table.game_loop
        self._info = info = session.info
        self._advert: Advert | None = None
        self._refusing: set[bytes] = set()
        known = {peer: [Address(*at) for at in addresses] for peer, addresses in info.known}
        table, key = info.lineage.games[-1], game_loop.identities[0].signer
        self.mesh = Mesh(key, table, self, interfaces, info.port, known, self._changed)

    @property
    def shut_out(self) -> bool:
        """Whether those whom we can reach all say that we have no place at the table."""
        return bool(self._refusing) and not self.mesh.links

    async def start(self) -> None:
        self._game_loop.peers.links = self.mesh
        await self.mesh.start()
        if self._info.port != self.mesh.port:
            self._info.port = self.mesh.port
            self._session.save_info()
        self._advertise()
        self._session.table.watch(self._advertise)

    async def flush(self) -> None:
        """Give what is stored but not yet sent a moment to leave."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + FLUSH_SECONDS
        while self.mesh.links and not self._game_loop.peers.replica.idle and loop.time() < deadline:
            await asyncio.sleep(0.01)

    def relink(self) -> None:
        """The table has a new replica, with which every peer must start afresh."""
        self._game_loop.peers.links = self.mesh
        for peer in self.mesh.links:
            self.mesh.drop(peer, 0)

    def _changed(self) -> None:
        notice = Notice(News.OTHER_VERSION)
        if self.mesh.other_version and notice not in self._game_loop.notices:
            self._game_loop.notify(notice)
        self._game_loop.report_change()

    def _advertise(self) -> None:
        state = self._game_loop.state
        if self._session.table.me is None:
            return
        nameplates = tuple(nameplate(code) for code in self.codes().values())
        has_room = len(state.order) < rules.limits.MAX_PLAYERS
        host = state.host if state.host in state.order else state.order[0]
        advert = Advert(
            table=self._info.lineage.games[-1],
            title=state.setup.title,
            pitch=state.setup.pitch,
            language=state.setup.language,
            seats=len(state.order),
            open=has_room and state.phase is not rules.Phase.ENDED,
            started=state.phase is not rules.Phase.LOBBY,
            host=state.players[host].name,
            branch=self._info.is_branch,
            nameplates=nameplates,
        )
        if advert != self._advert:
            self._advert = advert
            self.mesh.advertise(advert)

    # What the mesh asks

    def peers(self) -> Collection[bytes]:
        return self._game_loop.admitted_keys

    def linked(self, peer: bytes) -> None:
        self._refusing.clear()
        if not self._game_loop.broken:
            self._game_loop.peers.linked(peer)

    def unlinked(self, peer: bytes) -> None:
        self._game_loop.peers.unlinked(peer)

    def received(self, peer: bytes, frame: bytes) -> None:
        self._game_loop.peers.received(peer, frame)

    def turned_away(self, peer: bytes) -> None:
        if peer not in self._refusing:
            self._refusing.add(peer)
            self._game_loop.report_change()

    def learned(self, known: Mapping[bytes, Sequence[Address]]) -> None:
        self._info.known = [(peer, list(addresses)) for peer, addresses in known.items()]
        self._session.save_info()

    def codes(self) -> Mapping[str, str]:
        codes = {admission.SEAT: self._info.code, admission.WATCH: self._info.watch_code}
        answers = self._session.admissions.answers
        return {role: code for role, code in codes.items() if code and answers}

    def knock(self, peer: bytes, role: str, payload: bytes) -> bytes:
        return self._session.admissions.answer(peer, role, payload)
