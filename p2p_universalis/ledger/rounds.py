"""A round (an auction, a roll or a vote) as it stands at one node, with the ballots cast in it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.entries import Ballot, Commit, Reveal
from p2p_universalis.ledger.identity import Identity


class Committed(msgspec.Struct, array_like=True, frozen=True):
    seat: int
    author: bytes
    digest: bytes


class Opened(msgspec.Struct, array_like=True, frozen=True):
    seat: int
    value: int
    salt: bytes
    commits: dict[int, bytes]
    """The commitment that the author held from each seat, their own included."""
    after: tuple[bytes, ...]


class Cast(msgspec.Struct, array_like=True, frozen=True):
    seat: int
    action: "rules.AnyAction"


class BallotBox(msgspec.Struct, array_like=True):
    """Every valid ballot of a round, by entry id."""

    game: bytes
    key: bytes
    commits: dict[bytes, Committed] = {}
    reveals: dict[bytes, Opened] = {}
    ballots: dict[bytes, Cast] = {}

    def holds(self, id: bytes) -> bool:
        return id in self.commits or id in self.reveals or id in self.ballots

    def count_of(self, seat: int) -> int:
        kinds = self.commits.values(), self.reveals.values(), self.ballots.values()
        return sum(ballot.seat == seat for ballots in kinds for ballot in ballots)

    def commits_of(self, seat: int) -> list[bytes]:
        """Its distinct commitments: a restored backup may sign the same one again."""
        return sorted({commit.digest for commit in self.commits.values() if commit.seat == seat})

    def entry_of(self, seat: int, digest: bytes) -> bytes:
        return min(id for id, c in self.commits.items() if (c.seat, c.digest) == (seat, digest))

    def reveal_of(self, seat: int) -> bytes | None:
        return min((id for id, r in self.reveals.items() if r.seat == seat), default=None)

    def behind(self, ids: Iterable[bytes]) -> dict[bytes, Opened]:
        """These reveals, and all that they were made after."""
        found: dict[bytes, Opened] = {}
        queue = list(ids)
        while queue:
            if (id := queue.pop()) not in found:
                found[id] = self.reveals[id]
                queue += found[id].after
        return found

    def recall(self, identity: Identity, seat: int, digest: bytes) -> int | None:
        """The value behind a commitment, if this key made it."""
        if Committed(seat, identity.key, digest) not in self.commits.values():
            return None
        return sealing.recall(identity, self.game, self.key, seat, digest)

    def sealed_value(self, identity: Identity, seat: int) -> int | None:
        """What a seat has sealed; None if nothing, or if it was sealed under another key."""
        own = self.commits_of(seat)
        return self.recall(identity, seat, own[0]) if own else None


class Opening(NamedTuple):
    """What a reveal that is due must hold, besides its salt."""

    value: int
    commits: tuple[bytes, ...] = ()
    after: tuple[bytes, ...] = ()


class SealedProgress(NamedTuple):
    """How far each seat that takes part in a sealed round has come."""

    sealed: tuple[int, ...]
    revealed: tuple[int, ...]
    withholding: tuple[int, ...]
    """Who could reveal and has not."""
    doubled: tuple[int, ...] = ()
    """Who holds the round up with two commitments."""


@dataclass(frozen=True)
class OpenRound(ABC):
    """Each way of deciding a round is a subclass. The game's format picks one."""

    state: rules.State
    round: rules.Round
    box: BallotBox

    @abstractmethod
    def file(self, id: bytes, entry: Commit | Reveal | Ballot, seat: int) -> None:
        """Judge a ballot, and put it in the box. Raises BadEntry."""

    @abstractmethod
    def closing(self, ids: Sequence[bytes]) -> "rules.Closing | None":
        """What exactly these ballots decide, or None if they decide nothing."""

    @abstractmethod
    def best_evidence(self) -> list[bytes]:
        """The ballots that an honest client would close the round with."""

    @abstractmethod
    def recorded(self) -> rules.State:
        """The state with the ballots so far recorded in it. A sealed bid stands as a bid of 0."""

    def listed(self, ids: Sequence[bytes]) -> dict[int, bytes] | None:
        """If this evidence makes a seal: the commitment that it fixes for each seat."""
        return None

    def evidence(self) -> list[bytes] | None:
        """The ballots that decide the round as things stand, if any do."""
        ids = self.best_evidence()
        return ids if self.closing(ids) is not None else None


class SealedRound(OpenRound):
    """A round in which each seat commits to a secret, and reveals it later."""

    @abstractmethod
    def opening(self, identity: Identity, seat: int) -> Opening | None:
        """The reveal that a seat owes, once the ballots that must come before it are here."""

    @abstractmethod
    def progress(self) -> SealedProgress: ...

    def sealed_value(self, identity: Identity, seat: int) -> int | None:
        return self.box.sealed_value(identity, seat)

    @property
    def taking_part(self) -> list[int]:
        return [seat for seat in self.state.order if seat not in self.round.out]

    @property
    def leads(self) -> list[int]:
        """The seats that reveal last, in the order in which they do."""
        round = self.round
        return [seat for seat in round.leads if seat is not None and seat not in round.out]

    def recorded(self) -> rules.State:
        state = self.state
        for seat in self.progress().sealed if self.round.kind is rules.RoundKind.BID else ():
            if not isinstance(result := rules.apply(state, seat, rules.Bid(0)), rules.Refusal):
                state = result.state
        return state

    def debts(self, withheld: dict[int, bytes]) -> tuple[tuple[int, bytes], ...]:
        """(seat, token) of each withheld bid. `split_token` reads a token."""
        prefix, seated = self.box.game + self.box.key, self.state.order
        return tuple(sorted((s, prefix + digest) for s, digest in withheld.items() if s in seated))


def is_sealed(round: rules.Round) -> bool:
    return round.kind in (rules.RoundKind.BID, rules.RoundKind.DICE)


def split_token(token: bytes) -> tuple[bytes, bytes, bytes]:
    """The game, the round and the commitment behind a debt, which a branch may inherit."""
    return token[:32], token[32:64], token[64:]
