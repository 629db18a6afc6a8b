"""Cheats who sign whatever they like, short of two votes that would prove it."""

from itertools import product

from p2p_universalis.ledger.format2.votes import LineVote
from tests.search.copies import Violation, sign_vote
from tests.search.lines import NO_PROOF, Views

JUMP = "one seat alone moves the table to another epoch"


def every_vote(race, identity, epoch):
    ledger = race.start.with_entries([s for _, added in race.moves.values() for s in added]).open()
    root = ledger.lineage.anchor
    heads = [added[-1].id for _, added in race.moves.values()]
    for head in heads:
        line = [
            node.id for node in ledger.tree.ancestors(ledger.tree.nodes[head]) if node.id in heads
        ]
        bases = [(None, root), *product(range(epoch), [root, *line])]
        for (base_epoch, base), seen in product(bases, [None, *line]):
            vote = LineVote(2, identity.key, root, root, epoch, base, head, base_epoch, seen)
            yield sign_vote(vote, identity)


def search(race, epochs, cheats=None):
    """Each cheat signs any one vote in each epoch, or none. Returns how many outcomes there are.

    One vote is enough: a key's votes in one epoch must cover each other, and the last says all.
    """
    views, keys = Views(race), race.keys[:cheats]
    outcomes = {views.merged(views.empty, list(race.moves)): None}
    for epoch, identity in product(range(epochs), keys):
        choices = list(every_vote(race, identity, epoch))
        for view, vote in product(list(outcomes), choices):
            after = views.given(view, vote)
            if after.forked and not after.blamed:
                raise Violation(NO_PROOF)
            if len(keys) == 1 and epoch and after is not view:
                raise Violation(JUMP)
            if not after.forked:
                outcomes[after] = None
    return len(outcomes)
