"""The votes that the seats here cast, so that the moves of a format 2 game become final."""

from collections.abc import Callable

from p2p_universalis.clock import Timers
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.finality import Counted
from p2p_universalis.ledger.format2.voter import next_vote
from p2p_universalis.ledger.format2.votes import SignedVote
from p2p_universalis.table.recovery import Recovery
from p2p_universalis.table.stored_ledger import StoredLedger

EPOCH_PAUSE = 0.1
"""Seconds, doubled for each epoch that decided nothing. Programs that all give up on an epoch at
once could split their votes again for ever."""
MAX_DOUBLINGS = 7


class Voting:
    """`linked` tells whether more votes may be on their way. `wake` is called after a pause."""

    def __init__(
        self,
        stored: StoredLedger,
        recovery: Recovery,
        timers: Timers,
        linked: Callable[[], bool],
        wake: Callable[[], None],
    ) -> None:
        self._stored, self._recovery, self._timers = stored, recovery, timers
        self._linked, self._wake = linked, wake
        self._pausing: tuple[bytes, int] | None = None
        self._signed: set[bytes] = set()
        stored.vote_watchers.insert(0, self._stored_votes)

    def cast(self, *, finishing: bool) -> bool:
        """Sign and store all that is due. Returns whether anything was.

        When `finishing`, for a file or on quitting, nothing is left to a timer.
        """
        counted: list[Counted] = []
        while new := self._cast_one(finishing):
            counted += new
        self._stored.keep_votes(counted, durable=True)
        return bool(counted)

    def _stored_votes(self, counted: list[SignedVote]) -> None:
        own, self._signed = self._signed, set()
        if signed := [each for each in counted if each.id in own]:
            self._recovery.signed(signed)
        self._recovery.received([each for each in counted if each.id not in own])

    def _cast_one(self, finishing: bool) -> list[Counted]:
        ledger, tip = self._stored.ledger, self._stored.proposed
        if not (self._recovery.may_vote and ledger.votes_at(tip)):
            return []
        for identity in self._stored.own:
            due = next_vote(ledger.tree, ledger.finality, tip, identity.key, receipt=finishing)
            if due is None:
                continue
            if due.undecided_epochs is not None and not finishing and self._linked():
                epoch = due.vote.sitting, due.vote.epoch
                if not self._has_paused(epoch, due.undecided_epochs):
                    continue
            signed = votes.sign(due.vote, identity)
            self._signed.add(signed.id)
            return ledger.finality.admit(signed)
        return []

    def _has_paused(self, epoch: tuple[bytes, int], undecided: int) -> bool:
        if self._pausing != epoch:
            self._pausing = epoch
            pause = EPOCH_PAUSE * 2 ** min(undecided, MAX_DOUBLINGS)
            self._timers.restart("epoch", pause, self._wake)
        return "epoch" not in self._timers
