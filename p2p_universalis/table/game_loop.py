"""The game on one laptop: every entry is stored, followed, passed on, and answered if need be."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from p2p_universalis import rules
from p2p_universalis.clock import Clock, Timers
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.entries import Signed
from p2p_universalis.ledger.flaws import Flaw
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.replica.host import NO_SIGNERS, Signers, Verdict
from p2p_universalis.replica.worker import Worker
from p2p_universalis.storage.failures import StoreDamaged, StoreFull
from p2p_universalis.storage.store import Store
from p2p_universalis.storage.vote_record import VoteRecord
from p2p_universalis.table.allowances import Allowances
from p2p_universalis.table.conflicts import ConflictNotices
from p2p_universalis.table.duties import Duties
from p2p_universalis.table.notices import Notices
from p2p_universalis.table.peers import Peers
from p2p_universalis.table.recovery import Recovery
from p2p_universalis.table.roster import Roster
from p2p_universalis.table.roster_chain import RosterChain
from p2p_universalis.table.shown_story import ShownStory
from p2p_universalis.table.stored_ledger import Allows, StoredLedger, anyone, records
from p2p_universalis.table.values import News, Notice
from p2p_universalis.table.voting import Voting

ACK_DELAY = 0.1
"""One ack covers every move that arrives within this many seconds."""
QUIET = 0.25
"""While catching up, duties wait for a lull: the story is about to move on anyway."""
REDRAW = 0.2
"""While catching up, the front end is told no more often than this."""
CONFIRMING = 0.1
"""Votes that settle nothing yet are told of this much later, so that they cost one redraw."""
RETRY = 2.0
PROOF_PATIENCE = 10.0
"""How long a proven change of the roster may stay unsettled here before the removed are asked."""


class GameLoop:
    """Decides when each part runs, for the seats whose `identities` it holds.

    It has no I/O of its own: `Session` gives it the real store, clock, randomness and Automerge
    worker, and sets `peers.transport`; the simulator gives it its own. `introduced` are the keys
    that a newcomer trusts until the game has arrived. For `record`, see `Recovery`.
    """

    stored: StoredLedger
    shown: ShownStory
    chain: RosterChain
    roster: Roster
    allowances: Allowances
    peers: Peers

    def __init__(
        self,
        store: Store,
        founding: bytes,
        lineage: Lineage,
        identities: Sequence[Identity],
        clock: Clock,
        random: Callable[[int], bytes],
        worker: Callable[[], Worker],
        introduced: Sequence[bytes] = (),
        record: VoteRecord | None = None,
    ) -> None:
        self._record = record
        self.identities = list(identities)
        self.founding = founding
        self.notices = Notices(self.report_change)
        self.seatings: list[rules.Seat | rules.Reseat] = []
        """Requests for a seat, to be proposed as soon as the rules allow."""
        self.on_damage: Callable[[], None] = lambda: None
        self._clock, self._random, self._worker = clock, random, worker
        self._timers = Timers(clock)
        self.start_format: Callable[[], int] = lambda: entries.NEWEST
        """The format in which the host's program starts a lobby of format 1."""
        self._busy = self._full = self._finishing = False
        self.open(store, lineage, introduced)

    def open(
        self, store: Store, lineage: Lineage, introduced: Sequence[bytes], rewinds: int = 0
    ) -> None:
        """Start on a store: at first, and again once a damaged one has been set aside."""
        own = self.identities
        self._unsent: list[Signed] = []
        self._reported: object = None
        self.stored = StoredLedger(store, self.founding, lineage, own)
        self.shown = ShownStory(self.stored, rewinds + 1, ask=not introduced)
        self.chain = RosterChain(self.stored, self.shown)
        self.roster = Roster(self.stored, self.shown, self.chain, own, introduced)
        self.allowances = Allowances(self.stored, self.roster)
        self.peers = Peers(
            self.stored,
            self.shown,
            self.roster,
            self.notices,
            self,
            self._clock,
            self._random,
            self._worker(),
        )
        self.recovery = Recovery(self.stored, self._record, self._random, self.notices.add)
        self._voting = Voting(
            self.stored, self.recovery, self._timers, self._is_linked, self.do_duties
        )
        write, notify = self.write, self.notices.add
        self._duties = Duties(self.stored, self.shown, own, write, self._vote, notify)
        self.conflicts = ConflictNotices(self.stored, self.roster, self.notices)
        self.broken = False
        self._update_roster()
        self.conflicts.tell_new()
        self._timers.restart("duties", 0, self.do_duties)
        self._timers.restart("proofs", 0, self._count_proven_votes)

    def close(self) -> None:
        with self.guard():
            if not self.broken:
                self.acknowledge()
                self.stored.checkpoint(snapshot=True)
        self._stop()

    # Entries, our own and others'

    def write(self, entry: entries.Placed, identity: Identity) -> None:
        """Sign, store, and only then send (G5). Raises BadEntry or StoreFull."""
        self._unsent += self.stored.write(entries.sign(entry, identity))
        if self.shown.sitting.is_lobby and self.stored.ledger.votes_at(self.stored.proposed):
            # The others wait for the host's vote on a start, so it must not be left behind.
            with self.guard():
                self._follow(ask=True)
                self._vote(urgent=True)
        # The others work a close out for themselves, so ours is only an ack and goes with the acks.
        if not isinstance(entry, entries.Close):
            self._send_own(closes=isinstance(entry, entries.Move | entries.Upgrade | entries.Ack))
        self._follow(ask=True)

    def take(
        self,
        offered: Sequence[Signed | Flaw],
        source: bytes,
        sender: bytes = b"",
        *,
        signers: Signers = NO_SIGNERS,
    ) -> list[Verdict]:
        """Judge entries from the peer `source`, or the file of `sender`, or else our own disk."""
        try:
            verdicts, accepted = self.stored.receive(
                offered, source, self._allows(source or sender), signers
            )
        except StoreFull as failure:
            self.report_full(failure)
            raise
        if accepted:
            self._spread(accepted)
            with self.guard():
                self.stored.count_waiting_votes()
            self._react(live=bool(source))
        if source and Verdict.TOO_NEW in verdicts:
            self.stored.ledger.forget_waiting(source)
            self.notices.add_unless_recent(Notice(News.NEWER_VERSION, self.roster.name_of(source)))
        return verdicts

    def take_votes(
        self, raws: Sequence[bytes], source: bytes, sender: bytes = b""
    ) -> list[Verdict | None]:
        """Like `take`. The verdict is None for a vote that is no news."""
        before = self.stored.vote_seq
        try:
            verdicts = self.stored.receive_votes(raws, source, self._allows(source or sender))
        except StoreFull as failure:
            self.report_full(failure)
            raise
        if self.stored.vote_seq != before:
            if source and not self.peers.votes.fetching(source) and not self.peers.replica.progress:
                # Votes come in bursts, and one look at the duties serves them all.
                self._follow(ask=not self.roster.joining)
                self._timers.start("votes", 0, self.do_duties)
            else:
                self._react(live=False)
        return verdicts

    def take_chain(self, shown: bytes) -> None:
        """Link by the roster that a peer's `chain.show` proves, if that is later than ours."""
        with self.guard():
            if not self.broken and self.chain.take(shown):
                self._update_roster()
                self.report_change()
                self.chain.save()
                self._count_proven_votes()

    def _count_proven_votes(self) -> None:
        before = self.stored.vote_seq
        with self.guard():
            self.chain.count_votes()
        if self.stored.vote_seq != before:
            self._react(live=False)

    def accept_rewind(self) -> None:
        with self.guard():
            self._follow(ask=False)
            self.stored.checkpoint(snapshot=False)
        self.do_duties()

    # What happens by itself

    def do_duties(self) -> None:
        """Do everything that is due without a decision from the player. Acks follow shortly."""
        if self._busy or self.broken:
            return
        self._busy = True
        try:
            with self.guard():
                self._duties.do_all_but_acks()
                if self._unsent or self._duties.owing_acks():
                    self._timers.start("ack", ACK_DELAY, self._ack_now)
                self.stored.checkpoint_if_due(snapshot=True)
        finally:
            self._busy = False
        story = self.stored.seq, self.shown.tip.id, self.shown.settled, self.shown.rewind
        if story != self._reported:
            self._reported = story
            self.report_change()
        elif not self.broken:
            self._timers.start("confirming", CONFIRMING, self.report_change)

    def finish_duties(self) -> None:
        """Leave nothing to a timer: the player is about to quit, or to hand over a file."""
        self._finishing = True
        try:
            for _ in range(2):  # An ack can make a reveal safe, and a close then needs acks.
                self.do_duties()
                with self.guard():
                    self.acknowledge()
        finally:
            self._finishing = False

    def acknowledge(self) -> None:
        self._send_own(closes=True)
        self._duties.write_acks()

    def report_change(self) -> None:
        """Tell the front ends, once for however many changes come together."""
        if not self.broken:
            delay = 0 if self.peers.replica.progress is None else REDRAW
            self._timers.start("change", delay, self._changed)

    # When the disk fails

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Turn a failing disk into a notice, and try again later."""
        try:
            yield
        except StoreFull as failure:
            self.report_full(failure)
        except StoreDamaged:
            self.report_damage()

    def report_damage(self) -> None:
        if not self.broken:
            self._stop()
            self._clock.call_later(0, self.on_damage)

    def report_full(self, failure: StoreFull) -> None:
        if not self._full:
            self._full = True
            self.notices.add(Notice(News.DISK_FULL, detail=self.stored.store.why_full(failure)))
        self._timers.restart("duties", RETRY, self.do_duties)

    def _stop(self) -> None:
        self._timers.cancel_all()
        self.broken = True
        self.peers.close()

    def _allows(self, carrier: bytes) -> Allows:
        return partial(self.allowances.allow, carrier) if carrier else anyone

    def _react(self, *, live: bool) -> None:
        """Something new has been stored. Amid much more of it, duties wait for a lull."""
        self._follow(ask=not self.roster.joining)
        if live and self.peers.replica.progress is None:
            self.do_duties()
        else:
            self.stored.checkpoint_if_due(snapshot=False)
            self._timers.restart("duties", QUIET, self.do_duties)
            self.report_change()

    def _follow(self, *, ask: bool) -> None:
        self.shown.follow(ask=ask)
        self._update_roster()
        self.conflicts.tell_new()

    def _vote(self, *, urgent: bool = False) -> bool:
        seats = [] if self.recovery.may_vote else self.shown.local_seats(self.identities)
        voted = self.recovery.advance(seats, self.write)
        rounds = self.shown.state.rounds
        urgent |= any(each.sealed or each.kind is rules.RoundKind.DICE for each in rounds)
        if voted := self._voting.cast(finishing=self._finishing, urgent=urgent) or voted:
            self._follow(ask=True)
        return voted

    def _is_linked(self) -> bool:
        return bool(self.peers.presence.heard)

    def let_read(self, keys: frozenset[bytes]) -> None:
        if keys != self.roster.readers:
            self.roster.readers = keys
            with self.guard():
                self._update_roster()

    def _update_roster(self) -> None:
        if self.roster.update(self.peers.caught_up) and self.peers.transport:
            self._timers.restart("review", 0, self.peers.review)
        if not self.roster.removed:
            self._timers.cancel("proof")
        elif not self.roster.asks_the_removed:
            self._timers.start("proof", PROOF_PATIENCE, self._ask_the_removed)
        self.peers.replica.notebook.review()

    def _ask_the_removed(self) -> None:
        self.roster.asks_the_removed = True
        self.peers.review()

    def _changed(self) -> None:
        if self.roster.joining:
            self._update_roster()
        self.notices.call_watchers()

    def _ack_now(self) -> None:
        if "duties" not in self._timers:
            with self.guard():
                self.acknowledge()
            self.do_duties()

    def _send_own(self, *, closes: bool) -> None:
        due = [s for s in self._unsent if closes or not isinstance(s.entry, entries.Close)]
        self._unsent = [signed for signed in self._unsent if signed not in due]
        self._spread(due)

    def _spread(self, accepted: list[Signed]) -> None:
        if accepted:
            self._full = False
            self.peers.replica.add(records(accepted))
