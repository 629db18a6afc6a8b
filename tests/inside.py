"""What no player can see of a table, for the few tests that must. Others use `Table` alone."""

from p2p_universalis.ledger.local_seat import LocalSeat


def ledger(table):
    return table.game_loop.stored.ledger


def store(table):
    return table.game_loop.stored.store


def tip(table):
    return ledger(table).tree.nodes[table.tip_id]


def local_seat(table, identity):
    """What would sign for `identity` at the tip, whichever laptop holds its key."""
    seat = table.game_loop.shown.local_seat(identity)
    assert isinstance(seat, LocalSeat), "that key has no seat"
    return seat


def admits(table, key):
    return key in table.game_loop.roster.admitted


def is_joining(table):
    return table.game_loop.roster.joining


def has_link(table, key):
    return key in table.game_loop.peers.presence.heard


def is_idle(table):
    return table.game_loop.peers.replica.idle
