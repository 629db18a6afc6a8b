"""Going on without a majority (G6): a branch is a separate game, with a copy of the past."""

from collections.abc import Sequence
from itertools import islice

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.network.codes import new_code
from p2p_universalis.replica.store import Store, StoreFull
from p2p_universalis.table.books import readable, records
from p2p_universalis.table.home import Papers, SavedSeat, saved_seats
from p2p_universalis.table.table import Table
from p2p_universalis.table.troubles import CannotWrite, Denial, Denied, NotAllowed


def declare(table: Table, keep: Sequence[int]) -> bytes:
    """Sign a branch at the end of the story as shown, and return its id."""
    action = rules.Branch(tuple(sorted(keep)))
    own = table.clerk.tip.id, table.me, action
    if isinstance(refused := table.submit(action), rules.Refusal):
        raise NotAllowed(refused)
    if refused:
        raise Denied(Denial.BUSY)
    ledger = table.clerk.books.ledger
    made = (ledger.tree.nodes[id] for id in reversed(ledger.index.branches))
    return next(node.id for node in made if (node.parent, node.seat, node.action) == own)


def lineage_of(table: Table, branch: bytes) -> Lineage:
    ledger = table.clerk.books.ledger
    tree, games = ledger.tree, ledger.lineage.games
    stem = tree.sitting_after(tree.nodes[tree.nodes[branch].parent]).game
    return Lineage((*games[: games.index(stem) + 1], branch), branch)


def copy_into(source: Store, target: Store, lineage: Lineage) -> None:
    stream = filter(None, (readable(raw) for _, raw in source.since(0)))
    inherited = (s for s in stream if getattr(s.entry, "game", s.id) in lineage.games)
    while batch := records(islice(inherited, 4096)):
        target.append(batch)


def seat_in(table: Table, papers: Papers, branch: bytes) -> SavedSeat:
    """This player's seat in a branch, made now unless it has been before."""
    lineage = lineage_of(table, branch)
    for seat in saved_seats():
        if (seat.papers.lineage, seat.papers.name) == (lineage, papers.name):
            return seat
    code = new_code(table.state.setup.language)
    papers = msgspec.structs.replace(papers, lineage=lineage, code=code, watch_code="", port=0)
    seat = SavedSeat.create(papers, table.clerk.identities)
    try:
        store = Store.open(seat.store_path)
        try:
            copy_into(table.clerk.books.store, store, lineage)
        finally:
            store.close()
    except StoreFull as error:
        raise CannotWrite(seat.store_path, str(error)) from error
    return seat
