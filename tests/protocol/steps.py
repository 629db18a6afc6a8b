"""What our ledger makes of one step of a vector of format 2, in the vectors' own fields."""

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.format2 import votes
from tests.protocol.states import plain


def final_of(ledger):
    tip = ledger.tip()
    node = ledger.tree.nodes[ledger.tree.above(tip.place, ledger.settled(tip)).id]
    return node.id if ledger.votes_at(node) else None


def signed_both(ledger):
    return sorted({key.hex() for each in ledger.index.conflicts.values() for key in each.keys})


def _take(ledger, raw):
    if votes.is_vote(raw):
        ledger.finality.receive(signed := votes.read(raw), b"peer")
        return {"waits": True} if signed.id in ledger.finality.waiting else {}
    signed = entries.read(raw)
    assert ledger.receive(signed, b"peer") == [signed]
    ledger.finality.count_ready()
    if isinstance(signed.entry, entries.Close):
        node = ledger.close_of(signed.entry)
        return {"node": node.id.hex(), "closing": plain(node.closing)}
    return {}


def outcome(ledger, raw):
    try:
        found = _take(ledger, raw)
    except BadEntry as bad:
        found = {"flaw": bad.flaw.value}
    final = final_of(ledger)
    return found | {"tip": ledger.tip().id.hex(), "final": final and final.hex()}
