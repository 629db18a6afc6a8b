"""What an honest seat does by itself: reveal when it is safe, close rounds and pay debts."""

from dataclasses import dataclass
from typing import TypedDict

from p2p_universalis import rules
from p2p_universalis.ledger import entries, rounds, sealing
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Ledger
from p2p_universalis.ledger.rounds import Box
from p2p_universalis.ledger.tree import Node


class Heading(TypedDict):
    universalis: int
    author: bytes
    game: bytes
    at: bytes
    depth: int


@dataclass(frozen=True)
class Hand:
    """One seat's view of the ledger from one node."""

    ledger: Ledger
    node: Node
    state: rules.State
    identity: Identity
    seat: int

    @property
    def heading(self) -> Heading:
        return heading(self.ledger, self.node, self.identity)

    def commit(self, box: Box, value: int) -> entries.Commit:
        salt = sealing.salt(self.identity, box.key)
        digest = sealing.commitment(box.game, box.key, self.seat, value, salt)
        return entries.Commit(**self.heading, round=box.key, digest=digest)

    def sealed_value(self, box: Box) -> int | None:
        """What this seat has sealed; None if nothing, or if it was sealed under another key."""
        own = box.commits_of(self.seat)
        return self._recall(box, own[0]) if own else None

    def duty(self) -> entries.Placed | None:
        """The next entry that needs no decision from the player. Acks are not among them."""
        open_rounds = rules.open_rounds(self.state)
        for round in open_rounds:
            box = self.ledger.box(self.node, round)
            if rounds.is_sealed(round) and (ballot := self._sealed_ballot(box, round)):
                return ballot
            if not rules.can_close(self.state, round):
                continue
            if (evidence := rounds.evidence(box, self.state, round)) is not None:
                return entries.Close(**self.heading, round=box.key, evidence=tuple(evidence))
        return self._disclosure()

    def _recall(self, box: Box, digest: bytes) -> int | None:
        if rounds.Sealed(self.seat, self.identity.key, digest) not in box.commits.values():
            return None
        return sealing.recall(self.identity, box.game, box.key, self.seat, digest)

    def _sealed_ballot(self, box: Box, round: rules.Round) -> entries.Placed | None:
        if self.seat in round.out or box.reveal_of(self.seat):
            return None
        if not box.commits_of(self.seat):
            return self.commit(box, 0) if round.kind is rules.RoundKind.DICE else None
        if not self._safe_to_reveal(box, round) or (value := self.sealed_value(box)) is None:
            return None
        earlier = [box.reveal_of(s) for s in rounds.goes_after(self.state, round, self.seat)]
        after = [id for id in earlier if id is not None]
        if len(after) < len(earlier):
            return None
        if (last := rounds.leads(round))[1:] == [self.seat]:
            after = [id for id in after if box.reveals[id].seat == last[0]]
        sealed = sorted({commit.seat for commit in box.commits.values()})
        commits = {seat: box.commits_of(seat)[0] for seat in sealed}
        salt = sealing.salt(self.identity, box.key)
        behind = list(box.behind(after).values())
        # An excused seat may have sealed twice; name the commit that it opened.
        commits |= {reveal.seat: reveal.commits[reveal.seat] for reveal in behind}
        if rounds.in_dispute([*behind, rounds.Opened(self.seat, value, salt, commits, ())]):
            return None
        if not {r.seat for r in behind} >= set(rounds.goes_after(self.state, round, self.seat)):
            return None
        return entries.Reveal(
            **self.heading,
            round=box.key,
            value=value,
            salt=salt,
            commits=tuple(box.entry_of(seat, digest) for seat, digest in commits.items()),
            after=tuple(after),
        )

    def _safe_to_reveal(self, box: Box, round: rules.Round) -> bool:
        if any(len(box.commits_of(seat)) != 1 for seat in rounds.taking_part(self.state, round)):
            return False
        # A seat reveals once only, so it leaves others out only when their excuse is firm.
        return not round.out or self.ledger.tree.has_majority(self.node)

    def _disclosure(self) -> entries.Move | None:
        for debt in self.state.debts:
            if debt.seat != self.seat:
                continue
            _, key, digest = rounds.split_token(debt.token)
            box = self.ledger.boxes.get(key)
            if box is None or (amount := self._recall(box, digest)) is None:
                continue
            action = rules.Disclose(debt.scene, amount, sealing.salt(self.identity, box.key))
            if not isinstance(rules.apply(self.state, self.seat, action), rules.Refusal):
                return entries.Move(**self.heading, action=action)
        return None


def heading(ledger: Ledger, node: Node, identity: Identity) -> Heading:
    """The fields that every entry made at `node` begins with."""
    game = ledger.tree.sitting_after(node).game
    return Heading(
        universalis=entries.VERSION, author=identity.key, game=game, at=node.id, depth=node.depth
    )
