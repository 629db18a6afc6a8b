"""The vote that an honest seat casts next (protocol/finality.md, "What a program does")."""

from typing import NamedTuple

from msgspec.structs import replace

from p2p_universalis.ledger.format2 import epochs, starts, votes
from p2p_universalis.ledger.format2.epochs import ROOT_EPOCH, HeldVote
from p2p_universalis.ledger.format2.finality import Finality
from p2p_universalis.ledger.format2.votes import LineVote
from p2p_universalis.ledger.tree import Node, Sitting, Tree


class DueVote(NamedTuple):
    vote: LineVote
    undecided_epochs: int | None = None
    """If it opens an epoch: how many have been opened since anything became final."""


def next_vote(
    tree: Tree, finality: Finality, tip: Node, key: bytes, *, receipt: bool = False
) -> DueVote | None:
    """With `receipt`, vote for a tip that is final already, so that others know that we have it."""
    sitting, head = finality.due(tip)
    agreement = finality.agreement(sitting)
    if agreement.forked or key not in sitting.voters:
        return None
    final = agreement.final is not None and head.depth <= agreement.final.depth
    if final and not (receipt and (sitting.is_first or head.id != sitting.root)):
        return None
    if agreement.final is None and not starts.may_vote_under(tree, finality, sitting, key):
        return None
    number, voters = max(agreement.top, 0), len(sitting.voters)
    epoch = finality.epoch(sitting, number)
    own = epoch.of(key)
    if len(own) > 1:
        return None
    if own and not tree.is_below(head, own[0].head):
        if final or not votes.is_majority(len(epoch.voters), voters):
            return None
        opening = HeldVote(key, number + 1, agreement.best, head, None)
        vote = _with_seen(tree, epochs.Epoch(), opening, voters)
        return DueVote(_spelled(finality, sitting, vote), number - agreement.final_epoch)
    if own and final and own[0].head == head:
        return None
    vote = replace(own[0], head=head) if own else HeldVote(key, number, agreement.best, head, None)
    vote = _with_seen(tree, epoch, vote, voters)
    if own and (vote.head, vote.seen) == (own[0].head, own[0].seen):
        return None
    return DueVote(_spelled(finality, sitting, vote))


def _with_seen(tree: Tree, epoch: epochs.Epoch, vote: HeldVote, voters: int) -> HeldVote:
    """With the deepest node that the epoch certifies on its line, this vote included."""
    floor = vote.seen.depth if vote.seen else epoch.final_depth - 1
    certified, _ = epochs.count_line(tree, [*epoch.votes, vote], vote.head, voters, floor)
    return replace(vote, seen=certified or vote.seen)


def _spelled(finality: Finality, sitting: Sitting, held: HeldVote) -> LineVote:
    return LineVote(
        universalis=votes.FORMAT,
        author=held.author,
        game=sitting.game,
        sitting=sitting.root,
        epoch=held.epoch,
        base=held.base.node.id,
        head=held.head.id,
        base_epoch=None if held.base.epoch == ROOT_EPOCH else held.base.epoch,
        seen=held.seen.id if held.seen else None,
        roster=finality.roster_after(sitting, held.head),
    )
