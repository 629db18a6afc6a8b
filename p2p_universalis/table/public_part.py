"""A game's entries and votes, less those that would tell what the table cannot see yet."""

from collections.abc import Sequence
from dataclasses import dataclass

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.entries import AskAnswer, Close, Founding, Move, Reveal, Signed
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.ledger import Ledger, Lineage
from p2p_universalis.ledger.tree import Node
from p2p_universalis.table.table import Table


class RollUnconfirmed(Exception):
    """Votes name a roll that is not final.

    Its faces could be found from its id, and without those votes nothing would be proved final.
    """


@dataclass(frozen=True)
class PublicPart:
    lineage: Lineage
    entries: Sequence[bytes]
    votes: Sequence[bytes]
    closings: dict[bytes, rules.Closing]
    """By the id of each close."""


def public_part(table: Table) -> PublicPart:
    """Raises RollUnconfirmed, or StoreDamaged."""
    stored = table.game_loop.stored
    ledger, tip = stored.ledger, stored.proposed
    final = ledger.tree.nodes[ledger.tree.above(tip.place, ledger.settled(tip)).id]
    hidden: set[bytes] = set()  # nodes
    counted: set[bytes] = set()  # reveals on which a result rests
    closings: dict[bytes, rules.Closing] = {}
    kept: list[Signed] = []
    held_votes: list[bytes] = []
    for raw in table.exchange.entries():
        if votes.is_vote(raw):
            held_votes.append(raw)
            continue
        id, entry, _ = signed = entries.read(raw)
        beneath = not isinstance(entry, Founding) and entry.at in hidden
        if isinstance(entry, Close):
            node = _node_of(ledger, entry)
            if beneath or _is_secret_roll(ledger, node, entry, final):
                hidden.add(node.id)
                continue
            assert node.closing is not None
            closings[id] = node.closing
            if box := ledger.boxes.get(entry.round):
                counted.update(box.behind(box.reveals.keys() & entry.evidence))
        if not beneath:
            kept.append(signed)
        elif isinstance(entry, Move):
            hidden.add(id)

    def names_hidden(raws: Sequence[bytes]) -> bool:
        return bool(hidden) and any(votes.read(raw).vote.head in hidden for raw in raws)

    if names_hidden(held_votes):
        raise RollUnconfirmed
    public = [
        raw
        for id, entry, raw in kept
        if not (isinstance(entry, Reveal) and id not in counted)
        and not (isinstance(entry, AskAnswer) and names_hidden(entry.votes))
    ]
    anchor = ledger.anchor if ledger.tree.nodes.get(ledger.anchor or b"") else None
    games = ledger.lineage.games if anchor else ledger.lineage.games[:1]
    return PublicPart(Lineage(games, anchor), public, held_votes, closings)


def _node_of(ledger: Ledger, close: Close) -> Node:
    """Working a close out again takes the state before it, which only rivals make necessary."""
    nodes = ledger.tree.nodes
    first, *rivals = (node for id in nodes[close.at].children if (node := nodes[id]).closing)
    return ledger.close_of(close) if rivals else first


def _is_secret_roll(ledger: Ledger, node: Node, close: Close, final: Node) -> bool:
    """Whether these dice are not final, in a roll that the table may still be waiting for."""
    tree = ledger.tree
    if not (node.sealed_roll and ledger.votes_at(node)) or tree.is_below(final.place, node.place):
        return False
    if close.game != ledger.lineage.games[-1]:
        return True  # What became of the game that a branch has left is not known here.
    still_open = any(round.box.key == close.round for round in ledger.open_rounds(final))
    return still_open or tree.is_below(node.place, final.place)
