"""Writing a bundle, and saying who needs it."""

import asyncio
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.bundles import contents, envelope, files
from p2p_universalis.bundles.failures import BadFile, FileFlaw
from p2p_universalis.ledger.identity import key_of, mailbox_of
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.storage.store import StoreDamaged
from p2p_universalis.table.failures import Denial, Denied
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table

SUFFIX = ".universalis"
_BREATH = 0.1
_NOTEBOOK_SECONDS = 30.0


@dataclass(frozen=True)
class Handover:
    """Where the game goes from here."""

    mine: bool
    """The table waits for a seat that is played here."""
    awaited: tuple[str, ...]
    """The others whom the table waits for: they need the file next."""
    behind: tuple[str, ...]
    """The rest of those who are not known to have the latest move."""


class Pace:
    """Lets the screen and the network run now and then during a long job."""

    def __init__(self) -> None:
        self._since = time.monotonic()

    @property
    def due(self) -> bool:
        return time.monotonic() - self._since > _BREATH

    async def breathe(self) -> None:
        await asyncio.sleep(0)
        self._since = time.monotonic()


def handover(table: Table) -> Handover:
    game_loop, state, own = table.game_loop, table.state, table.seats
    awaited = table.awaited
    lacking = game_loop.stored.ledger.unconfirmed(game_loop.tip)
    behind = [
        seat
        for seat in state.order
        if seat not in (*own, *awaited) and key_of(state.players[seat].key) in lacking
    ]
    if state.phase is rules.Phase.LOBBY:  # Nobody acknowledges a lobby.
        behind = [seat for seat in state.order if seat not in (*own, *awaited)]
    return Handover(
        mine=any(seat in own for seat in awaited),
        awaited=tuple(state.players[seat].name for seat in awaited if seat not in own),
        behind=tuple(state.players[seat].name for seat in behind),
    )


def suggested_name(session: Session) -> str:
    """A file name that tells games, senders and moments apart, with no player's text in it."""
    game_loop = session.table.game_loop
    game, sender = session.info.lineage.games[-1].hex()[:6], game_loop.identities[0].key.hex()[:4]
    return f"game-{game}-{game_loop.stored.seq:05}-{sender}{SUFFIX}"


async def write(session: Session, path: Path) -> Path:
    """Write the whole game to a file, or into a folder. Returns the file. Raises Trouble."""
    table, game_loop = session.table, session.table.game_loop
    await notebook_settled(table)
    if game_loop.broken:
        raise Denied(Denial.BUSY)
    session.admissions.propose()
    game_loop.finish()
    if files.is_folder(path):
        path /= suggested_name(session)
    ledger, store, sender = game_loop.stored.ledger, game_loop.stored.store, game_loop.identities[0]
    try:
        lineage = Lineage(ledger.lineage.games, ledger.anchor)
        manifest = contents.BundleManifest(lineage, sender.key, store.last_seq)
        raws = (raw for _, raw in islice(store.since(0), manifest.entries))
        with files.replacing(path, envelope.is_bundle) as file:
            sealer, pace = envelope.Sealer(file, _mailboxes(table)), Pace()
            for frame in contents.pack(manifest, raws, table.notebook.export(), sender):
                sealer.write(frame)
                if pace.due:
                    await pace.breathe()
            if sealer.close() > envelope.MAX_FILE_BYTES or manifest.entries > contents.MAX_ENTRIES:
                raise BadFile(path, FileFlaw.OVERSIZED)
    except StoreDamaged as error:
        game_loop.damaged()
        raise Denied(Denial.BUSY) from error
    return path


async def notebook_settled(table: Table) -> None:
    deadline = time.monotonic() + _NOTEBOOK_SECONDS
    while not (table.notebook.settled or table.game_loop.broken) and time.monotonic() < deadline:
        await asyncio.sleep(0.02)


def _mailboxes(table: Table) -> list[bytes]:
    # The roster that the entries propose: a rewind not yet accepted may hold a removal.
    stored = table.game_loop.stored
    state = stored.ledger.states.after(stored.proposed)
    cards = [state.players[seat].key for seat in state.order]
    seated = {key_of(card) for card in cards}
    cards += [s.card for s in stored.ledger.index.spectators if s.sponsor in seated]
    cards += [identity.card for identity in table.game_loop.identities]
    return [mailbox_of(card) for card in cards]
