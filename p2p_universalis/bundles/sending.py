"""Writing a bundle, and saying who needs it."""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from p2p_universalis import rules
from p2p_universalis.bundles import contents, envelope, files
from p2p_universalis.bundles.failures import BadFile, FileFlaw
from p2p_universalis.ledger.entries import NEWEST
from p2p_universalis.ledger.identity import mailbox_of
from p2p_universalis.storage.failures import as_cannot_write
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table

SUFFIX = ".universalis"
_WORK_SECONDS, _PAUSE_SECONDS = 0.02, 0.002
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
        return time.monotonic() - self._since > _WORK_SECONDS

    async def pause(self) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)  # A key takes many turns of the loop to be drawn.
        self._since = time.monotonic()


def handover(table: Table) -> Handover:
    state, own, awaited = table.state, table.seats, table.awaited
    if table.shared_sealing and table.shared_sealing.confirming:
        # Round the table from here, which takes the fewest hand-overs.
        here = state.order.index(own[0]) if own else 0
        awaited = (*(s for s in state.order[here:] + state.order[:here] if s in table.confirming),)
    behind = [seat for seat in state.order if seat not in (*own, *awaited)]
    if state.phase is not rules.Phase.LOBBY:  # Nobody acknowledges a lobby.
        behind = [s for s in behind if table.exchange.lacks_tip(s) or s in table.unheard]
    return Handover(
        mine=any(seat in own for seat in awaited),
        awaited=tuple(state.players[seat].name for seat in awaited if seat not in own),
        behind=tuple(state.players[seat].name for seat in behind),
    )


def suggested_name(session: Session) -> str:
    """A file name that tells games, senders and moments apart, with no player's text in it."""
    exchange = session.table.exchange
    game, sender = session.info.lineage.games[-1].hex()[:6], exchange.sender.key.hex()[:4]
    return f"game-{game}-{exchange.news:05}-{sender}{SUFFIX}"


async def write(session: Session, path: Path) -> Path:
    """Write the whole game to a file, or into a folder. Returns the file. Raises Failure."""
    await _finish(session)
    if files.is_folder(path):
        path /= suggested_name(session)
    with files.replacing(path, envelope.is_bundle) as file:
        await _seal(session, file, path)
    return path


async def write_with_digest(session: Session, path: Path) -> bytes:
    """Write the whole game to a scratch file. Returns the digest in it. Raises Failure."""
    await _finish(session)
    with session.table.exchange.intact():
        digest = session.table.exchange.digest
    with as_cannot_write(path), path.open("wb") as file:
        await _seal(session, file, path, digest)
    return digest


async def _finish(session: Session) -> None:
    await notebook_settled(session.table)
    with session.table.exchange.intact():
        session.admissions.propose()
        session.table.exchange.finish()


async def _seal(session: Session, file: BinaryIO, path: Path, digest: bytes = b"") -> None:
    table, exchange = session.table, session.table.exchange
    with exchange.intact():
        sender, raws = exchange.sender, exchange.entries()
        manifest = contents.BundleManifest(
            exchange.lineage, sender.key, exchange.count, digest, NEWEST
        )
        mailboxes = map(mailbox_of, exchange.readers())
        sealer, pace = envelope.Sealer(file, mailboxes, exchange.format), Pace()
        for frame in contents.pack(manifest, raws, table.notebook.export(), sender):
            sealer.write(frame)
            if pace.due:
                await pace.pause()
    if sealer.close() > envelope.MAX_FILE_BYTES or manifest.entries > contents.MAX_ENTRIES:
        raise BadFile(path, FileFlaw.OVERSIZED)


async def notebook_settled(table: Table) -> None:
    deadline = time.monotonic() + _NOTEBOOK_SECONDS
    while not (table.notebook.settled or table.broken) and time.monotonic() < deadline:
        await asyncio.sleep(0.02)
