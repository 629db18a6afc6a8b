"""A seat whose key is here: the entries that it signs, and those that it owes unasked."""

from dataclasses import dataclass
from itertools import chain, takewhile
from typing import TypedDict

from p2p_universalis import rules
from p2p_universalis.ledger import entries, sealing, secret_traits
from p2p_universalis.ledger.format import Format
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

    @property
    def _format(self) -> Format:
        return self.ledger.format_at(self.node)

    def start(self, format: int) -> entries.Placed:
        """The host's start of a game in `format`, or in the lobby's own if that is newer."""
        heading = self.heading
        if format <= heading["universalis"]:
            return entries.Move(**heading, action=rules.Start())
        heading["universalis"] = format
        return entries.Upgrade(**heading, rules_version=max(entries.FORMATS[format]))

    def for_the_table(self, action: rules.Action) -> rules.Action | rules.Refusal:
        """An action as it is signed: a secret trait is sealed, and an unveiling filled in."""
        mine = self.seat, self.identity, self.node.id
        return secret_traits.for_the_table(action, self.state, *mine)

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
        return self._disclosure() or self.answer()

    def _sealed_ballot(self, sealed: SealedRound) -> entries.Placed | None:
        box, round = sealed.box, sealed.round
        if self.seat in round.out:
            return None
        if round.kind is rules.RoundKind.DICE and not box.commits_of(self.seat):
            return self.commit(box, 0)
        if (amount := self.bid_to_seal_again(sealed)) is not None:
            # Doing so shows that the bid fits these funds, so no line where it stands may be left.
            return self.commit(box, amount) if self._format.may_disclose(self.node) else None
        opening = sealed.opening(self.identity, self.seat)
        if opening is None or not self._format.may_reveal(self.node, round):
            return None
        salt = sealing.salt(self.identity, box.key)
        return entries.Reveal(**self.heading, round=box.key, salt=salt, **opening._asdict())

    def answer(self) -> entries.AskAnswer | None:
        """To a seat that has asked which of its votes we hold."""
        ledger = self.ledger
        for key, nonce in ledger.asking.unanswered_by(self.identity.key):
            if ledger.votes_at(self.node):
                sitting, _ = ledger.finality.due(self.node)
                held = tuple(vote.raw for vote in ledger.finality.latest(sitting, key))
                return entries.AskAnswer(
                    **self.heading, to=key, nonce=nonce, sitting=sitting.root, votes=held
                )
        return None

    def lapsed_bid(self, auction: SealedRound) -> int | None:
        """What this seat bid for the same scene under an earlier key, if it has not bid since."""
        last = self.ledger.index.last_bids.get(self.identity.key)
        if last is None or not self.node.auction or last.scene != auction.round.scene:
            return None
        if self.seat in auction.progress().sealed or self.seat in auction.round.out:
            return None
        box = self.ledger.boxes[last.round]
        # In the game that a branch has left, the bid may be open by now.
        if box.game != auction.box.game:
            return None
        return box.recall(self.identity, self.seat, last.digest)

    def bid_to_seal_again(self, auction: SealedRound) -> int | None:
        """A lapsed bid, if the seat could pay it whenever bids were taken since.

        Had the others once seen that it could not, they would know the bid to be above that sum.
        """
        if (amount := self.lapsed_bid(auction)) is None:
            return None
        ledger, since = self.ledger, self.ledger.index.last_bids[self.identity.key].depth
        later = takewhile(lambda node: node.depth > since, ledger.tree.ancestors(self.node))
        states = (ledger.states.after(node) for node in later if node.auction)
        for state in chain([self.state], states):
            taking_bids = any(map(is_sealed, rules.open_rounds(state)))
            if taking_bids and rules.funds(state, self.seat) < amount:
                return None
        return amount

    def _disclosure(self) -> entries.Move | None:
        for debt in self.state.debts:
            if debt.seat != self.seat or not self._format.may_disclose(self.node):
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
