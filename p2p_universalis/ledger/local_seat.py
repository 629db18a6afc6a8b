"""A seat whose key is here: the entries that it signs, and those that it owes unasked."""

from dataclasses import dataclass
from typing import TypedDict

from p2p_universalis import rules
from p2p_universalis.ledger import entries, sealing
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Ledger
from p2p_universalis.ledger.rounds import BallotBox, SealedRound, is_sealed, split_token
from p2p_universalis.ledger.tree import Node


class Heading(TypedDict):
    universalis: int
    author: bytes
    game: bytes
    at: bytes
    depth: int


@dataclass(frozen=True)
class LocalSeat:
    """One seat's view of the ledger from one node."""

    ledger: Ledger
    node: Node
    state: rules.State
    identity: Identity
    seat: int

    @property
    def heading(self) -> Heading:
        return heading(self.ledger, self.node, self.identity)

    def entry_for(self, action: rules.Action) -> entries.Placed:
        """What stands for an action: a move, a sealed bid or an open ballot."""
        if not rules.is_ballot(action):
            return entries.Move(**self.heading, action=action)
        open_rounds = rules.open_rounds(self.state)
        if isinstance(action, rules.Bid):
            auction = next(filter(is_sealed, open_rounds))
            return self.commit(self.ledger.box(self.node, auction), action.amount)
        key = self.ledger.box(self.node, open_rounds[-1]).key
        return entries.Ballot(**self.heading, round=key, action=action)

    def commit(self, box: BallotBox, value: int) -> entries.Commit:
        salt = sealing.salt(self.identity, box.key)
        digest = sealing.commitment(box.game, box.key, self.seat, value, salt)
        return entries.Commit(**self.heading, round=box.key, digest=digest)

    def duty(self) -> entries.Placed | None:
        """The next entry that needs no decision from the player. Acks are not among them."""
        for round in self.ledger.open_rounds(self.node):
            if isinstance(round, SealedRound) and (ballot := self._sealed_ballot(round)):
                return ballot
            can_close = rules.can_close(self.state, round.round)
            if can_close and (evidence := round.evidence()) is not None:
                return entries.Close(**self.heading, round=round.box.key, evidence=tuple(evidence))
        return self._disclosure()

    def _sealed_ballot(self, sealed: SealedRound) -> entries.Placed | None:
        box, round = sealed.box, sealed.round
        if self.seat in round.out:
            return None
        if not box.commits_of(self.seat):
            return self.commit(box, 0) if round.kind is rules.RoundKind.DICE else None
        opening = sealed.opening(self.identity, self.seat)
        if opening is None or not self.ledger.format_at(self.node).may_reveal(self.node, round):
            return None
        salt = sealing.salt(self.identity, box.key)
        return entries.Reveal(**self.heading, round=box.key, salt=salt, **opening._asdict())

    def _disclosure(self) -> entries.Move | None:
        for debt in self.state.debts:
            if debt.seat != self.seat:
                continue
            _, key, digest = split_token(debt.token)
            box = self.ledger.boxes.get(key)
            if box is None or (amount := box.recall(self.identity, self.seat, digest)) is None:
                continue
            action = rules.Disclose(debt.scene, amount, sealing.salt(self.identity, box.key))
            if not isinstance(rules.apply(self.state, self.seat, action), rules.Refusal):
                return entries.Move(**self.heading, action=action)
        return None


def heading(ledger: Ledger, node: Node, identity: Identity) -> Heading:
    """The fields that every entry made at `node` begins with."""
    sitting = ledger.tree.sitting_after(node)
    return Heading(
        universalis=sitting.format,
        author=identity.key,
        game=sitting.game,
        at=node.id,
        depth=node.depth,
    )
