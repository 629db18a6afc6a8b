"""What happens at a table with nobody typing: following the story, acks, reveals and replays."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from p2p_universalis import rules
from p2p_universalis.clock import Clock, Timers
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.entries import Signed
from p2p_universalis.ledger.identity import Identity, key_of
from p2p_universalis.ledger.ledger import Lineage, Spectator
from p2p_universalis.ledger.local_seat import LocalSeat, heading
from p2p_universalis.ledger.story import Rewind
from p2p_universalis.ledger.tree import Node, Sitting
from p2p_universalis.replica.host import PeerFlaw, Verdict
from p2p_universalis.replica.worker import Worker
from p2p_universalis.storage.store import Store, StoreDamaged, StoreFull
from p2p_universalis.table.lost_moves import LostMoves
from p2p_universalis.table.peers import Peers
from p2p_universalis.table.stored_ledger import StoredLedger, records
from p2p_universalis.table.values import News, Notice

ACK_DELAY = 0.1
"""One ack covers every move that arrives within this many seconds."""
QUIET = 0.25
"""While catching up, duties wait for a lull: the story is about to move on anyway."""
REDRAW = 0.2
"""While catching up, the front end is told no more often than this."""
RETRY = 2.0


class GameLoop:
    """Keeps the books for the seats whose `identities` it holds."""

    stored: StoredLedger
    peers: Peers
    tip: Node
    state: rules.State
    sitting: Sitting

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
    ) -> None:
        self.identities = list(identities)
        self.notices: list[Notice] = []
        self.rewind: Rewind | None = None
        self.rewinds = 0
        self.settled = 0
        self.broken = False
        self.on_change: Callable[[], None] = lambda: None
        self.on_damage: Callable[[], None] = lambda: None
        self.admitted_keys: frozenset[bytes] = frozenset()
        self._founding = founding
        self._clock, self._random, self._worker = clock, random, worker
        self._timers = Timers(clock)
        self._busy = self._full = False
        self.open(store, lineage, introduced)

    def open(self, store: Store, lineage: Lineage, introduced: Sequence[bytes]) -> None:
        """Start on a store: at first, and again once a damaged one has been set aside."""
        self._lineage = lineage
        # Peers named when we paired, trusted until the ledger here has caught up with our joining.
        self._introduced = frozenset(introduced)
        self._unsent: list[Signed] = []
        own = {identity.key for identity in self.identities}
        self.stored = StoredLedger(store, self._founding, self._lineage, own)
        self.peers = Peers(self, store, self._clock, self._random, self._worker())
        self.lost_moves = LostMoves(self.stored)
        self.broken = False
        self.rewinds += 1
        if self._is_new_branch():
            self.stored.story.follow(self.stored.proposed)
        self._follow(ask=not introduced)
        self._timers.restart("duties", 0, self.do_duties)

    def close(self) -> None:
        with self.guard():
            if not self.broken:
                self.acknowledge()
                self.stored.checkpoint(snapshot=True)
        self.stop()

    def stop(self) -> None:
        self._timers.cancel_all()
        self.broken = True
        self.peers.close()

    @property
    def joining(self) -> bool:
        return bool(self._introduced)

    def hands(self) -> list[LocalSeat]:
        """The seats that are played from here."""
        ledger, seats = self.stored.ledger, self.sitting.seats
        return [
            LocalSeat(ledger, self.tip, self.state, identity, seats[identity.key])
            for identity in self.identities
            if identity.key in seats
        ]

    def spectators(self) -> list[Spectator]:
        listed = self.stored.ledger.index.spectators
        return list({s.card: s for s in listed if s.sponsor in self.sitting.seats}.values())

    def write(self, entry: entries.Placed, identity: Identity) -> None:
        """Sign, store, and only then send (G5). Raises BadEntry or StoreFull."""
        self._unsent += self.stored.write(entries.sign(entry, identity))
        # The others work a close out for themselves, so ours is only an ack and goes with the acks.
        if not isinstance(entry, entries.Close):
            self._send_own(closes=isinstance(entry, entries.Move | entries.Ack))
        self._follow()

    def do_duties(self) -> None:
        """Do everything that is due without a decision from the player."""
        if self._busy or self.broken:
            return
        self._busy = True
        try:
            with self.guard():
                while self.rewind is None and (self._do_duty() or self._retell()):
                    pass
                if self._unsent or (self.rewind is None and self._unacked()):
                    self._timers.start("ack", ACK_DELAY, self._ack_now)
                self.stored.tidy(snapshot=True)
        finally:
            self._busy = False
        self.report_change()

    def finish(self) -> None:
        """Do the duties and leave nothing to a timer: the player is about to hand over a file."""
        for _ in range(2):  # An ack can make a reveal safe, and a close then needs acks.
            self.do_duties()
            with self.guard():
                self.acknowledge()

    def acknowledge(self) -> None:
        self._send_own(closes=True)
        while self.rewind is None and (waiting := self._unacked()):
            self.write(entries.Ack(**heading(self.stored.ledger, self.tip, waiting[0])), waiting[0])

    def accept_rewind(self) -> None:
        with self.guard():
            self._follow(ask=False)
            self.stored.checkpoint(snapshot=False)
        self.do_duties()

    def notify(self, notice: Notice) -> None:
        self.notices.append(notice)
        self.report_change()

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Turn a failing disk into a notice, and try again later."""
        try:
            yield
        except StoreFull:
            self._disk_full()
        except StoreDamaged:
            self.damaged()

    # What the company asks of us

    @property
    def last_chapter(self) -> int:
        return self.tip.depth // entries.CHAPTER_DEPTH

    def admits(self, peer: bytes) -> bool:
        return peer in self.admitted_keys

    def is_seated(self, peer: bytes) -> bool:
        return peer in self.sitting.seats or peer in self._introduced

    def precheck(self, raws: Sequence[bytes]) -> None:
        self.stored.signatures.precheck(raws)

    def take(self, offered: Sequence[Signed | None], source: bytes) -> list[Verdict]:
        try:
            verdicts, accepted = self.stored.receive(offered, source)
        except StoreFull:
            self._disk_full()
            raise
        if accepted:
            self._spread(accepted)
            self._follow(ask=not self._introduced)
            if self.peers.replica.progress is None and source:
                self.do_duties()
            else:
                self.stored.tidy(snapshot=False)
                self._timers.restart("duties", QUIET, self.do_duties)
                self.report_change()
        return verdicts

    def blame(self, peer: bytes, fault: PeerFlaw) -> None:
        self.stored.ledger.orphans.forget(peer)
        names = {key_of(player.key): player.name for player in self.state.players}
        players = list(names.values())
        for guest in self.spectators():
            # A sponsor names a spectator freely, so answers for one that is named like a player.
            posing = rules.look_alike(guest.name, players)
            names.setdefault(key_of(guest.card), names[guest.sponsor] if posing else guest.name)
        notice = Notice(News.MISCONDUCT, names.get(peer, "?"), fault.value)
        if notice not in self.notices[-8:]:
            self.notify(notice)

    def damaged(self) -> None:
        if not self.broken:
            self.stop()
            self._clock.call_later(0, self.on_damage)

    def report_change(self) -> None:
        """Tell the front end, once for however many changes come together."""
        if not self.broken:
            delay = 0 if self.peers.replica.progress is None else REDRAW
            self._timers.start("change", delay, self._changed)

    # Following the story

    def _follow(self, *, ask: bool = True) -> None:
        stored = self.stored
        proposed = stored.proposed
        rewind = stored.story.rewind_to(proposed)
        self.rewind = rewind if ask and rewind.deep else None
        if self.rewind is None:
            if dropped := stored.story.follow(proposed):
                self.rewinds += 1
                self.lost_moves.note(dropped)
            self.settled = stored.ledger.settled(proposed)
        self.tip = stored.tip
        self.state = stored.ledger.states.after(self.tip)
        self.sitting = stored.ledger.tree.sitting_after(self.tip)
        self._review_peers()

    def _review_peers(self) -> None:
        peers = {*self.sitting.seats, *(key_of(s.card) for s in self.spectators())}
        self.admitted = any(identity.key in peers for identity in self.identities)
        # Until the start is here, the roster may be one that the founder has regrown.
        anchor = self._lineage.anchor
        anchored = anchor is None or self.stored.ledger.tree.nodes.get(anchor) is not None
        if self._introduced and self.admitted and anchored:
            caught_up = any(map(self.peers.replica.synced, self.peers.direct))
            if caught_up or self._introduced <= peers:
                self._introduced = frozenset()
        if (peers | self._introduced) != self.admitted_keys:
            self.admitted_keys = frozenset(peers | self._introduced)
            if self.peers.links:
                self._timers.restart("review", 0, self.peers.links.review)

    def _changed(self) -> None:
        if self._introduced:
            self._review_peers()
        self.on_change()

    def _is_new_branch(self) -> bool:
        """The player chose to leave the line that the store was last showing."""
        anchor = self._lineage.anchor
        node = self.stored.ledger.tree.nodes.get(anchor) if anchor else None
        return node is not None and node not in self.stored.story

    def _retell(self) -> bool:
        if news := self.lost_moves.retell(self.hands, self.write):
            self.notify(Notice(news))
        return news is not None

    def _do_duty(self) -> bool:
        for hand in self.hands():
            if (entry := hand.duty()) is not None:
                before = self.stored.seq
                self.write(entry, hand.identity)
                if self.stored.seq != before:
                    return True
        return False

    def _unacked(self) -> list[Identity]:
        lacking = self.stored.ledger.unconfirmed(self.tip)
        return [identity for identity in self.identities if identity.key in lacking]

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

    def _disk_full(self) -> None:
        if not self._full:
            self._full = True
            self.notify(Notice(News.DISK_FULL))
        self._timers.restart("duties", RETRY, self.do_duties)
