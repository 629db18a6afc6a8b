"""Joins a game to the mesh: which key it links with, what it advertises, and who may join."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence

from p2p_universalis import rules
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery.adverts import Advert
from p2p_universalis.network.mesh import Mesh
from p2p_universalis.network.pairing.codes import nameplate
from p2p_universalis.storage.seats import SeatInfo
from p2p_universalis.table.admission import SEAT, WATCH, Admissions
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.values import News, Notice

FLUSH_SECONDS = 2.0


class TableNetwork:
    """A laptop has one link with each other laptop, made with the key of one of its seats."""

    def __init__(
        self,
        game_loop: GameLoop,
        admissions: Admissions,
        info: SeatInfo,
        save_info: Callable[[], None],
        interfaces: Sequence[str] | None,
    ) -> None:
        self._loop, self._admissions = game_loop, admissions
        self._info, self._save_info = info, save_info
        self._advert: Advert | None = None
        self._identity = (game_loop.roster.own_seated or game_loop.identities)[0]
        self._turned_away: set[bytes] = set()  # Our keys that were refused since the last link.
        self._refused_just_now = False
        known = {peer: [Address(*at) for at in addresses] for peer, addresses in info.known}
        table, key = info.lineage.games[-1], self._identity.signer
        self.mesh = Mesh(key, table, self, interfaces, info.port, known, self._mesh_changed)

    async def start(self) -> None:
        self.attach()
        await self.mesh.start()
        if self._info.port != self.mesh.port:
            self._info.port = self.mesh.port
            self._save_info()
        self._game_changed()
        self._loop.notices.watch(self._game_changed)

    def attach(self) -> None:
        """Serve the game's replica. If it is a new one, every peer must start afresh."""
        self._loop.peers.transport = self.mesh
        self._loop.peers.presence.link_key = self._identity.key
        for peer in self.mesh.links:
            self.mesh.drop(peer, 0)

    async def flush(self) -> None:
        """Give what is stored but not yet sent a moment to leave."""
        now = asyncio.get_running_loop().time
        deadline = now() + FLUSH_SECONDS
        while self.mesh.links and not self._loop.peers.replica.idle and now() < deadline:
            await asyncio.sleep(0.01)

    def address_of(self, seat: int) -> Address | None:
        """Where the laptop of `seat` listens, if we are linked with it."""
        key = key_of(self._loop.shown.state.players[seat].key)
        return self.mesh.address_of(self._loop.peers.presence.through.get(key, key))

    def _mesh_changed(self) -> None:
        notice = Notice(News.OTHER_VERSION)
        if self.mesh.other_version and notice not in self._loop.notices.all:
            self._loop.notices.add(notice)
        self._loop.report_change()

    def _game_changed(self) -> None:
        self._choose_key()
        self._advertise()

    def _choose_key(self) -> None:
        """Link as another of our seats if this one has left, or if the others turn it away.

        A removed seat may never hear of its removal, so our own story cannot be the only sign.
        """
        roster = self._loop.roster
        seated = [own for own in roster.own_seated if own.key not in roster.removed]
        refused, self._refused_just_now = self._refused_just_now, False
        keys = [identity.key for identity in seated]
        if self._identity.key not in keys:
            chosen = seated[0] if seated else self._identity
        elif refused and not self.mesh.links:
            chosen = seated[(keys.index(self._identity.key) + 1) % len(keys)]
        else:
            return
        if chosen.key != self._identity.key:
            self._identity = chosen
            self._loop.peers.presence.link_key = chosen.key
            self.mesh.change_key(chosen.signer)

    def _advertise(self) -> None:
        state = self._loop.shown.state
        if not self._loop.roster.own_seated:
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

    def _update_shut_out(self) -> None:
        keys = {self._identity.key, *(identity.key for identity in self._loop.roster.own_seated)}
        # Where a removal can be proved, whoever turns us away without proof is only behind.
        provable = self.sitting() and self._loop.stored.ledger.anchor
        shut_out = keys <= self._turned_away and not self.mesh.links and not provable
        if shut_out != self._loop.peers.shut_out:
            self._loop.peers.shut_out = shut_out
            self._loop.report_change()

    # What the mesh asks

    def peers(self) -> Collection[bytes]:
        return self._loop.roster.linkable - {identity.key for identity in self._loop.identities}

    def format(self) -> int:
        return self._admissions.versions.needed

    def met(self, peer: bytes, format: int) -> None:
        if not self._loop.broken:
            self._admissions.versions.met(peer, format)

    def sitting(self) -> bytes | None:
        if not self._loop.broken:
            with self._loop.guard():
                return self._loop.chain.sitting
        return None

    def chain_for(self, peer: bytes, sitting: bytes) -> bytes:
        if not self._loop.broken:
            with self._loop.guard():
                return self._loop.chain.show(peer, sitting)
        return b"[]"

    def take_chain(self, chain: bytes) -> None:
        self._loop.take_chain(chain)

    def linked(self, peer: bytes) -> None:
        self._turned_away.clear()
        self._update_shut_out()
        if not self._loop.broken:
            self._loop.peers.linked(peer)

    def unlinked(self, peer: bytes) -> None:
        self._loop.peers.unlinked(peer)
        self._update_shut_out()

    def received(self, peer: bytes, frame: bytes) -> None:
        self._loop.peers.received(peer, frame)

    def turned_away(self, peer: bytes) -> None:
        self._turned_away.add(self._identity.key)
        self._update_shut_out()
        if len(self._loop.roster.own_seated) > 1 and not self.mesh.links:
            self._refused_just_now = True
            self._loop.report_change()

    def learned(self, known: Mapping[bytes, Sequence[Address]]) -> None:
        self._info.known = [(peer, list(addresses)) for peer, addresses in known.items()]
        self._save_info()

    def codes(self) -> Mapping[str, str]:
        codes = {SEAT: self._info.code, WATCH: self._info.watch_code}
        return {role: code for role, code in codes.items() if code and self._admissions.answers}

    def answer_join(self, peer: bytes, role: str, payload: bytes) -> bytes | None:
        return self._admissions.answer(peer, role, payload)
