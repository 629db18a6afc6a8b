"""An auction in two steps: a seal fixes one commitment of every bidder, and then all reveal."""

from collections.abc import Sequence
from dataclasses import dataclass

from p2p_universalis import rules
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.entries import Ballot, Commit, Reveal
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.identity import Identity, key_of
from p2p_universalis.ledger.rounds import Committed, Opened, Opening, SealedProgress, SealedRound


class UnsealedAuction(SealedRound):
    """It takes commits. A second one from a seat is harmless: the seal picks."""

    def file(self, id: bytes, entry: Commit | Reveal | Ballot, seat: int) -> None:
        if isinstance(entry, Ballot) or seat in self.round.out:
            raise BadEntry(Flaw.NO_SUCH_ROUND)
        if isinstance(entry, Reveal):
            raise BadEntry(Flaw.EARLY_REVEAL)
        self.box.commits[id] = Committed(seat, entry.author, entry.digest)

    def closing(self, ids: Sequence[bytes]) -> "rules.Closing | None":
        if not set(ids) <= self._standing().keys():
            return None
        seats = sorted(self.box.commits[id].seat for id in ids)
        return rules.BidsSealed(tuple(seats)) if seats == sorted(self.taking_part) else None

    def listed(self, ids: Sequence[bytes]) -> dict[int, bytes]:
        commits = (self.box.commits[id] for id in ids)
        return dict(sorted((commit.seat, commit.digest) for commit in commits))

    def best_evidence(self) -> list[bytes]:
        return list(self._chosen().values())

    def opening(self, identity: Identity, seat: int) -> None:
        return None

    def progress(self) -> SealedProgress:
        return SealedProgress(tuple(self._chosen()), (), ())

    def sealed_value(self, identity: Identity, seat: int) -> int | None:
        id = self._chosen().get(seat)
        return self.box.recall(identity, seat, self.box.commits[id].digest) if id else None

    def _standing(self) -> dict[bytes, Committed]:
        """A seat that has moved to a new key could not open what the old one sealed."""
        players, commits = self.state.players, self.box.commits.items()
        return {
            id: commit
            for id, commit in commits
            if commit.seat in self.state.order and commit.author == key_of(players[commit.seat].key)
        }

    def _chosen(self) -> dict[int, bytes]:
        """For each bidder who has committed, the entry with the lowest commitment."""
        ordered = sorted((c.digest, id, c.seat) for id, c in self._standing().items())
        lowest = {seat: id for _, id, seat in reversed(ordered)}
        return {seat: lowest[seat] for seat in self.taking_part if seat in lowest}


@dataclass(frozen=True)
class SealedAuction(SealedRound):
    """It takes the reveals of the commitments that its seal lists."""

    commitments: dict[int, bytes]

    def file(self, id: bytes, entry: Commit | Reveal | Ballot, seat: int) -> None:
        box = self.box
        if not isinstance(entry, Reveal) or seat not in self.taking_part:
            raise BadEntry(Flaw.NO_SUCH_ROUND)
        digest = sealing.commitment(box.game, box.key, seat, entry.value, entry.salt)
        if entry.commits or entry.after or digest != self.commitments[seat]:
            raise BadEntry(Flaw.FALSE_REVEAL)
        box.reveals[id] = Opened(seat, entry.value, entry.salt, {seat: digest}, ())

    def closing(self, ids: Sequence[bytes]) -> "rules.Closing | None":
        reveals = self._reveals()
        if not set(ids) <= reveals.keys():
            return None
        bids = sorted((reveals[id].seat, reveals[id].value) for id in ids)
        if [seat for seat, _ in bids] != sorted(self.taking_part):
            return None
        withheld = {s: digest for s, digest in self.commitments.items() if s in self.round.out}
        return rules.BidsOpened(tuple(bids), self.debts(withheld))

    def best_evidence(self) -> list[bytes]:
        return list(self._revealed().values())

    def opening(self, identity: Identity, seat: int) -> Opening | None:
        value = None if seat in self._revealed() else self.sealed_value(identity, seat)
        return None if value is None else Opening(value)

    def progress(self) -> SealedProgress:
        seats, revealed = self.taking_part, self._revealed()
        withholding = tuple(seat for seat in seats if seat not in revealed)
        return SealedProgress(tuple(seats), tuple(revealed), withholding)

    def sealed_value(self, identity: Identity, seat: int) -> int | None:
        digest = self.commitments.get(seat)
        return self.box.recall(identity, seat, digest) if digest else None

    def _reveals(self) -> dict[bytes, Opened]:
        """A rival seal shares the box, and may have listed other commitments."""
        reveals = self.box.reveals.items()
        return {id: r for id, r in reveals if r.commits[r.seat] == self.commitments.get(r.seat)}

    def _revealed(self) -> dict[int, bytes]:
        lowest = {reveal.seat: id for id, reveal in sorted(self._reveals().items(), reverse=True)}
        return {seat: lowest[seat] for seat in self.taking_part if seat in lowest}
