"""The votes that the seats here cast, so that the moves of a format 2 game become final."""

from collections.abc import Callable

from p2p_universalis.clock import Timers
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.finality import Counted
from p2p_universalis.ledger.format2.voter import next_vote
from p2p_universalis.ledger.format2.votes import LineVote, SignedVote
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.table.recovery import Recovery
from p2p_universalis.table.stored_ledger import StoredLedger

EPOCH_PAUSE = 0.1
"""Seconds, doubled for each epoch that decided nothing. Programs that all give up on an epoch at
once could split their votes again for ever."""
MAX_DOUBLINGS = 7
GATHER = 0.002
"""Seconds before a vote, in which the move is shown and others' votes come in."""
WINDOW, ROUNDS_IN_WINDOW = 0.1, 2
"""A lone move takes two rounds of votes. Moves that follow within this many seconds share them."""
RUN_MOVES, RUN_WINDOWS = 3, 4
"""While this many moves come in each window, up to this many windows share one round."""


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
        self._gathered, self._rounds = False, 0
        stored.vote_watchers.insert(0, self._stored_votes)

    def cast(self, *, finishing: bool, urgent: bool) -> bool:
        """Sign and store all that is due. Returns whether anything was.

        When `finishing`, for a file or on quitting, nothing is left to a timer. It is `urgent`
        while an auction or a roll waits for it.
        """
        gathered, self._gathered = self._gathered, False
        if self._linked() and not (finishing or urgent or gathered):
            waits = "gather" in self._timers or self._rounds > ROUNDS_IN_WINDOW
            if not waits and self._next(finishing):
                self._gather()
            return False
        counted: list[Counted] = []
        while due := self._next(finishing):
            signed = votes.sign(*due)
            self._signed.add(signed.id)
            if not (new := self._stored.ledger.finality.admit(signed)):
                break
            counted += new
        self._stored.keep_votes(counted, durable=True)
        return bool(counted)

    def _gather(self) -> None:
        self._rounds += 1
        if "window" not in self._timers:
            self._open_window()
        if self._rounds <= ROUNDS_IN_WINDOW:
            self._timers.start("gather", GATHER, self._vote_now)

    def _vote_now(self) -> None:
        self._gathered = True
        self._wake()

    def _open_window(self, number: int = 1) -> None:
        depth = self._stored.story.length

        def close() -> None:
            if self._rounds <= ROUNDS_IN_WINDOW:
                self._rounds = 0
            elif number < RUN_WINDOWS and self._stored.story.length - depth >= RUN_MOVES:
                self._open_window(number + 1)
            else:
                self._rounds = ROUNDS_IN_WINDOW - 1  # Each vote of a run also confirms the last.
                self._open_window()
                self._wake()

        self._timers.start("window", WINDOW, close)

    def _stored_votes(self, counted: list[SignedVote]) -> None:
        own, self._signed = self._signed, set()
        if signed := [each for each in counted if each.id in own]:
            self._recovery.signed(signed)
        self._recovery.received([each for each in counted if each.id not in own])

    def _next(self, finishing: bool) -> tuple[LineVote, Identity] | None:
        ledger, tip = self._stored.ledger, self._stored.proposed
        if not (self._recovery.may_vote and ledger.votes_at(tip)):
            return None
        for identity in self._stored.own:
            due = next_vote(ledger.tree, ledger.finality, tip, identity.key, receipt=finishing)
            if due is None:
                continue
            if due.undecided_epochs is not None and not finishing and self._linked():
                epoch = due.vote.sitting, due.vote.epoch
                if not self._has_paused(epoch, due.undecided_epochs):
                    continue
            return due.vote, identity
        return None

    def _has_paused(self, epoch: tuple[bytes, int], undecided: int) -> bool:
        if self._pausing != epoch:
            self._pausing = epoch
            pause = EPOCH_PAUSE * 2 ** min(undecided, MAX_DOUBLINGS)
            self._timers.restart("epoch", pause, self._wake)
        return "epoch" not in self._timers
