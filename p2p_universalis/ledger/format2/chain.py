"""Proofs that the roster has changed, which can be checked without the moves in between."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Annotated

import msgspec

from p2p_universalis.ledger.entries import Digest
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.finality import Finality
from p2p_universalis.rules.limits import MAX_PLAYERS


class ChangeProof(msgspec.Struct, frozen=True):
    """The `votes` of `sitting` that make final the node `change`, after which `keys` are seated."""

    sitting: Digest
    change: Digest
    keys: Annotated[tuple[Digest, ...], msgspec.Meta(min_length=1, max_length=MAX_PLAYERS)]
    votes: Annotated[tuple[bytes, ...], msgspec.Meta(min_length=1, max_length=MAX_PLAYERS)]


def proofs_after(finality: Finality, root: bytes) -> Iterator[ChangeProof]:
    """One for each final change since the sitting of `root`, in order.

    The votes always exist. No head lies beyond a change, so each vote that helped to make it final
    has it as its head, and so has any later vote that covers one of those.
    """
    for old, new in pairwise(finality.final_sittings(root)):
        epoch = finality.epoch(old, finality.agreement(old).final_epoch)
        backing = [vote for vote in epoch.votes if vote.head.id == new.root]
        by_author: dict[bytes, bytes] = {}
        for vote in sorted(backing, key=lambda vote: vote.seen != vote.head):
            by_author.setdefault(vote.author, vote.raw)
        majority = tuple(by_author.values())[: len(old.voters) // 2 + 1]
        yield ChangeProof(old.root, new.root, new.voters, majority)


def check(proof: ChangeProof, game: bytes, sitting: bytes, voters: Collection[bytes]) -> None:
    """Raises BadEntry unless `voters`, the roster of `sitting`, have made this change final."""
    signed = [votes.read(raw) for raw in proof.votes]
    cast = [each.vote for each in signed]
    if any(vote.game != game for vote in cast):
        raise BadEntry(Flaw.OTHER_GAME)
    if any(vote.author not in voters for vote in cast):
        raise BadEntry(Flaw.NO_SEAT)
    claim = sitting, cast[0].epoch, proof.change, votes.roster_digest(proof.keys)
    if (
        proof.sitting != sitting
        or any((vote.sitting, vote.epoch, vote.head, vote.roster) != claim for vote in cast)
        or len({vote.author for vote in cast}) < len(cast)
        or not votes.is_majority(len(cast), len(voters))
        or not votes.is_half(sum(vote.seen == proof.change for vote in cast), len(voters))
    ):
        raise BadEntry(Flaw.FALSE_VOTE)
    for each in signed:
        votes.check_signature(each)
