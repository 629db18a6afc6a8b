"""Rounds whose ballots are cast in the open: votes, and the faces of real dice."""

from collections.abc import Sequence

from p2p_universalis import rules
from p2p_universalis.ledger.entries import Ballot, Commit, Reveal
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.rounds import Cast, OpenRound


class OpenBallots(OpenRound):
    def file(self, id: bytes, entry: Commit | Reveal | Ballot, seat: int) -> None:
        if not isinstance(entry, Ballot) or not isinstance(entry.action, rules.Vote | rules.Roll):
            raise BadEntry(Flaw.NO_SUCH_ROUND)
        if isinstance(result := rules.apply(self.state, seat, entry.action), rules.Refusal):
            raise BadEntry(Flaw.AGAINST_RULES, result)
        self.box.ballots[id] = Cast(seat, entry.action)

    def closing(self, ids: Sequence[bytes]) -> "rules.Closing | None":
        state = self.state
        for id in ids:
            if (cast := self.box.ballots.get(id)) is None:
                return None
            if isinstance(result := rules.apply(state, cast.seat, cast.action), rules.Refusal):
                return None
            state = result.state
        return rules.verdict(state)

    def best_evidence(self) -> list[bytes]:
        return self._count()[1]

    def recorded(self) -> rules.State:
        return self._count()[0]

    def _count(self) -> tuple[rules.State, list[bytes]]:
        """The state with the ballots that still stand recorded, and their ids."""
        state, counted = self.state, []
        for id, cast in sorted(self.box.ballots.items()):
            result = rules.apply(state, cast.seat, cast.action)
            if not isinstance(result, rules.Refusal) and result.state != state:
                state = result.state
                counted.append(id)
        return state, counted
