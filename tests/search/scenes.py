"""The games in which a search begins, and the rival moves that race in them."""

from typing import NamedTuple

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from tests.ledger.desk import Desk, identities
from tests.search.copies import Checkpoint


class Race(NamedTuple):
    start: Checkpoint
    keys: list
    moves: dict
    """Each name, with the name of the move that it follows, if any, and its entries."""


def checkpoint(desk):
    return Checkpoint(desk.lineage).with_entries([entries.read(desk.founding), *desk.log])


def race(seats, lines):
    """`lines` such as "a b a1": rivals a and b, and a1 after a. A name with x removes a seat."""
    desk = Desk(identities(seats), format=2)
    ends, moves = {"": desk.branch()}, {}
    start = checkpoint(desk)
    for name in lines.split():
        first, parent = len(desk.log), ends[name[:-1]]
        state = desk.ledger.states.after(parent)
        if name[-1] == "x":
            ends[name] = desk.carry(rules.Remove(state.order[-1]), parent)
        else:
            ends[name] = desk.play(state.turn, rules.Tenet(name), parent)
        moves[name] = name[:-1], desk.log[first:]
    return Race(start, desk.keys, moves)
