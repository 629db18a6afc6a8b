"""Writing a bundle, and saying who needs it."""

import asyncio
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.ledger.identity import key_of, mailbox_of
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.replica.store import StoreDamaged
from p2p_universalis.table.bundle import contents, envelope, files
from p2p_universalis.table.bundle.troubles import BadFile, Defect
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table
from p2p_universalis.table.troubles import Denial, Denied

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
    clerk, state, own = table.clerk, table.state, table.seats
    awaited = table.awaited
    tree = clerk.books.ledger.tree
    behind = [
        seat
        for seat in state.order
        if seat not in (*own, *awaited)
        and tree.lacks_ack(tree.nodes[clerk.tip.id], key_of(state.players[seat].key))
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
    clerk = session.table.clerk
    game, sender = session.papers.lineage.games[-1].hex()[:6], clerk.identities[0].key.hex()[:4]
    return f"game-{game}-{clerk.books.seq:05}-{sender}{SUFFIX}"


async def write(session: Session, path: Path) -> Path:
    """Write the whole game to a file, or into a folder. Returns the file. Raises Trouble."""
    table, clerk = session.table, session.table.clerk
    await notebook_settled(table)
    if clerk.broken:
        raise Denied(Denial.BUSY)
    session.door.propose()
    clerk.finish()
    if files.is_folder(path):
        path /= suggested_name(session)
    ledger, store, sender = clerk.books.ledger, clerk.books.store, clerk.identities[0]
    try:
        lineage = Lineage(ledger.lineage.games, ledger.anchor)
        manifest = contents.Manifest(lineage, sender.key, store.last_seq)
        raws = (raw for _, raw in islice(store.since(0), manifest.entries))
        with files.replacing(path, envelope.is_bundle) as file:
            sealer, pace = envelope.Sealer(file, _mailboxes(table)), Pace()
            for frame in contents.pack(manifest, raws, table.notebook.export(), sender):
                sealer.write(frame)
                if pace.due:
                    await pace.breathe()
            if sealer.close() > envelope.MAX_FILE_BYTES or manifest.entries > contents.MAX_ENTRIES:
                raise BadFile(path, Defect.OVERSIZED)
    except StoreDamaged as error:
        clerk.damaged()
        raise Denied(Denial.BUSY) from error
    return path


async def notebook_settled(table: Table) -> None:
    deadline = time.monotonic() + _NOTEBOOK_SECONDS
    while not (table.notebook.settled or table.clerk.broken) and time.monotonic() < deadline:
        await asyncio.sleep(0.02)


def _mailboxes(table: Table) -> list[bytes]:
    # The roster that the entries propose: a rewind not yet accepted may hold a removal.
    books = table.clerk.books
    state = books.ledger.states.after(books.proposed)
    cards = [state.players[seat].key for seat in state.order]
    seated = {key_of(card) for card in cards}
    cards += [s.card for s in books.ledger.index.spectators if s.sponsor in seated]
    cards += [identity.card for identity in table.clerk.identities]
    return [mailbox_of(card) for card in cards]
