"""Going on without a majority (G6): a branch is a separate game, with a copy of the past."""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.network.pairing.codes import new_code
from p2p_universalis.storage.failures import as_cannot_write
from p2p_universalis.storage.seats import SavedSeat, SeatInfo, saved_seats
from p2p_universalis.storage.store import Store
from p2p_universalis.table.failures import Denial, Denied, NotAllowed
from p2p_universalis.table.seat_view import SeatView, language_setting
from p2p_universalis.table.stored_ledger import store_entries
from p2p_universalis.table.table import Table


def declare(view: SeatView, keep: Sequence[int]) -> bytes:
    """Sign a branch at the end of the story as shown, and return its id."""
    table, action = view.table, rules.Branch(tuple(sorted(keep)))
    own = table.tip_id, view.seat, action
    if isinstance(refused := view.submit(action), rules.Refusal):
        raise NotAllowed(refused)
    if refused:
        raise Denied(Denial.BUSY)
    ledger = table.game_loop.stored.ledger
    made = (ledger.tree.nodes[id] for id in reversed(ledger.index.branches))
    return next(node.id for node in made if (node.parent, node.seat, node.action) == own)


def lineage_of(table: Table, branch: bytes) -> Lineage:
    ledger = table.game_loop.stored.ledger
    tree, games = ledger.tree, ledger.lineage.games
    stem = tree.sitting_after(tree.nodes[tree.nodes[branch].parent]).game
    return Lineage((*games[: games.index(stem) + 1], branch), branch)


def copy_into(source: Store, target: Store, lineage: Lineage) -> None:
    stream = (entries.read(raw) for _, raw in source.since(0))
    inherited = (s for s in stream if getattr(s.entry, "game", s.id) in lineage.games)
    while batch := list(islice(inherited, 4096)):
        store_entries(target, batch)


def seat_in(table: Table, info: SeatInfo, branch: bytes) -> SavedSeat:
    """This player's seat in a branch, made now unless it has been before."""
    lineage = lineage_of(table, branch)
    for seat in saved_seats():
        if (seat.info.lineage, seat.info.name) == (lineage, info.name):
            return seat
    code = new_code(table.state.setup.language)
    info = msgspec.structs.replace(info, lineage=lineage, code=code, watch_code="", port=0)
    seat = SavedSeat.create(info, table.game_loop.identities)
    with as_cannot_write(seat.store_path), closing(Store.open(seat.store_path)) as store:
        source = table.game_loop.stored.store
        copy_into(source, store, lineage)
        for name in (language_setting(each.key) for each in table.game_loop.identities):
            store.set_setting(name, source.setting(name))
    return seat
