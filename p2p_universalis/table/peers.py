"""The other players' programs: what passes between their links and the replica."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Protocol

import msgspec

from p2p_universalis.clock import Clock, Timers
from p2p_universalis.ledger.entries import CHAPTER_DEPTH, Signed
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.tree import Node
from p2p_universalis.replica import signed_notes, wire
from p2p_universalis.replica.host import Authors, Misconduct, PeerFlaw, Signers, Verdict
from p2p_universalis.replica.replica import Replica
from p2p_universalis.replica.vote_sync import VoteSync
from p2p_universalis.replica.worker import Worker
from p2p_universalis.storage.failures import StoreFull
from p2p_universalis.table.allowances import Allowances
from p2p_universalis.table.notices import Notices
from p2p_universalis.table.presence import Presence, Presences
from p2p_universalis.table.roster import Roster
from p2p_universalis.table.shown_story import ShownStory
from p2p_universalis.table.stored_ledger import StoredLedger, decode
from p2p_universalis.table.values import News, Notice

REPLICA, PRESENCE, VOTES = b"\x00", b"\x01", b"\x02"
_TELL_NOTHING = VOTES, *(REPLICA + kind for kind in wire.ASKING)
"""How the frames begin that hold nothing of the story."""
TYPING_SECONDS = 4.0
RELAY_DELAY = 0.2
"""Paces what we pass on of others' presence, so that no peer can make us flood the rest."""
OVERTAKEN_SECONDS = 0.1
"""Half of all votes come too late to decide anything, and must not hold up the next step."""
MAX_OWN_ENTRIES = 2000
"""A peer's own entries in one chapter, however often it links anew. Honest play makes about 100."""
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 600.0


class Transport(Protocol):
    """The mesh, or the simulator's network."""

    def send(self, peer: bytes, frame: bytes, /) -> None: ...

    def drop(self, peer: bytes, seconds: float, /) -> None: ...

    def review(self) -> None: ...


class PeersGame(Protocol):
    allowances: Allowances

    def take(
        self, offered: Sequence[Signed | Flaw], source: bytes, *, signers: Signers
    ) -> list[Verdict]: ...

    def take_votes(self, raws: Sequence[bytes], source: bytes) -> list[Verdict | None]: ...

    def guard(self) -> AbstractContextManager[None]: ...

    def report_damage(self) -> None: ...


class Peers:
    """What peers send goes to the game loop, which is `game`."""

    def __init__(
        self,
        stored: StoredLedger,
        shown: ShownStory,
        roster: Roster,
        notices: Notices,
        game: PeersGame,
        clock: Clock,
        random: Callable[[int], bytes],
        worker: Worker,
    ) -> None:
        self.transport: Transport | None = None
        self.presence = Presences(roster)
        self.typing_here: set[bytes] = set()
        self.shut_out = False
        """Set while all whom we can reach say that we have no place at the table."""
        self._stored, self._shown, self._roster = stored, shown, roster
        self._notices, self._game = notices, game
        self.store_damaged = game.report_damage
        self.notebook_changed = notices.changed
        self._timers = Timers(clock)
        self._own_entries: dict[bytes, Counter[int]] = {}
        self._overtaken: dict[bytes, list[bytes]] = {}
        self._flaws: Counter[bytes] = Counter()
        self.replica = Replica(stored.store, self, clock, random, worker)
        self.votes = VoteSync(stored.votes, self, clock, game.guard)
        stored.vote_watchers.append(self.votes.spread)

    def caught_up(self) -> bool:
        """Whether we have all that some peer has."""
        return any(
            self.replica.synced(p) and not self.votes.fetching(p) for p in self.presence.heard
        )

    def set_typing(self, key: bytes, typing: bool) -> None:
        self._timers.cancel(key)
        if typing:
            self._timers.start(key, TYPING_SECONDS, lambda: self.set_typing(key, False))
        if typing != (key in self.typing_here):
            self.typing_here ^= {key}
            self._announce()
            if len(self._roster.own_seated) > 1:
                self._notices.changed()

    def set_absent(self, key: bytes, absent: bool) -> None:
        if absent != (key in self.presence.absent_here):
            self.presence.absent_here ^= {key}
            self._announce()
            self._notices.changed()

    def set_waiting(self, names: tuple[str, ...]) -> None:
        if names != self.presence.waiting_here:
            self.presence.waiting_here = names
            self._announce()

    def review(self) -> None:
        """The roster has changed."""
        if self.transport:
            self.transport.review()
        self._announce()

    def close(self) -> None:
        self._timers.cancel_all()
        self.presence.heard.clear()
        self._overtaken.clear()
        self.replica.close()
        self.votes.close()

    # From the links

    def linked(self, peer: bytes) -> None:
        self.presence.heard[peer] = Presence()
        self.replica.linked(peer)
        with self._game.guard():
            self.votes.linked(peer)
        self._announce()
        self._notices.changed()

    def unlinked(self, peer: bytes) -> None:
        self._judge_overtaken(peer)
        if self.presence.heard.pop(peer, None) is not None:
            self.replica.unlinked(peer)
            self.votes.unlinked(peer)
            self._announce()
            self._notices.changed()

    def received(self, peer: bytes, frame: bytes) -> None:
        if peer not in self.presence.heard or peer not in self._roster.linkable:
            return
        channel, body = frame[:1], frame[1:]
        if channel == REPLICA:
            self.replica.received(peer, body)
        elif channel == PRESENCE:
            self._hear_presence(peer, body)
        elif channel == VOTES:
            self._hear_votes(peer, lambda: self.votes.received(peer, body))
        # Other channels belong to later versions.

    def _hear_presence(self, peer: bytes, body: bytes) -> None:
        try:
            presence = msgspec.json.decode(body, type=Presence)
        except (ValueError, RecursionError):
            self.misbehaved(peer, PeerFlaw.MALFORMED)
            return
        before, self.presence.heard[peer] = self.presence.heard[peer], presence
        if _relayed(presence) != _relayed(before):
            self._timers.start("relay", RELAY_DELAY, self._announce)
        if presence != before:
            self._notices.changed()

    def _hear_votes(self, peer: bytes, work: Callable[[], object]) -> None:
        try:
            with self._game.guard():
                work()
        except Misconduct as misconduct:
            self.replica.unlinked(peer)
            self.misbehaved(peer, misconduct.flaw)

    def _announce(self) -> None:
        frame = PRESENCE + msgspec.json.encode(self.presence.ours(self.typing_here))
        for peer in list(self.presence.heard):
            self._send(peer, frame)

    def _send(self, peer: bytes, frame: bytes) -> None:
        # Asked for each frame, so that a removed seat gets nothing while its link is closing.
        roster = self._roster
        if self.transport and (
            peer in roster.admitted or (frame.startswith(_TELL_NOTHING) and peer in roster.linkable)
        ):
            self.transport.send(peer, frame)

    # From the replica

    def send(self, peer: bytes, frame: bytes) -> None:
        self._send(peer, REPLICA + frame)

    def judge(self, peer: bytes, chapter: int, raws: Signers) -> Sequence[Verdict]:
        # All that lies beyond the story counts as one chapter, or a padded line would never count.
        counted = min(chapter, self._story_end.depth // CHAPTER_DEPTH + 1)
        own = self._own_entries.setdefault(peer, Counter())
        if own[counted] > MAX_OWN_ENTRIES:
            return [Verdict.BAD] * len(raws)
        offered = [
            Flaw.MALFORMED if isinstance(each, Signed) and each.chapter != chapter else each
            for each in map(decode, raws)
        ]
        own[counted] += sum(isinstance(s, Signed) and s.entry.author == peer for s in offered)
        return self._game.take(offered, peer, signers=raws)

    def misbehaved(self, peer: bytes, flaw: PeerFlaw) -> None:
        if max(self._own_entries.get(peer, {}).values(), default=0) > MAX_OWN_ENTRIES:
            flaw = PeerFlaw.FLOOD
            del self._own_entries[peer]  # Only a pause buys a fresh count.
        if peer in (refused := self._game.allowances.refused):
            flaw = PeerFlaw.FLOOD
            refused.remove(peer)
        pause = min(FIRST_PAUSE * 2 ** min(self._flaws[peer], 16), LONGEST_PAUSE)
        self._flaws[peer] += 1
        self.votes.unlinked(peer)
        self._overtaken.pop(peer, None)
        self._stored.ledger.forget_waiting(peer)
        notice = Notice(News.MISCONDUCT, self._roster.name_of(peer), flaw.value)
        self._notices.add_unless_recent(notice)
        if self.transport:
            self.transport.drop(peer, pause)

    def may_write(self, peer: bytes) -> bool:
        return self._roster.is_seated(peer)

    def progressed(self) -> None:
        with self._game.guard():
            self.votes.fetch()
        self._notices.changed()

    @property
    def _story_end(self) -> Node:
        return self._stored.proposed if self._shown.roll_pending else self._shown.tip

    # From the votes

    def send_votes(self, peer: bytes, frame: bytes) -> None:
        self._send(peer, VOTES + frame)

    def judge_votes(self, peer: bytes, raws: Sequence[bytes]) -> bool:
        try:
            verdicts = self._game.take_votes(raws, peer)
        except StoreFull:
            return False
        if Verdict.BAD in verdicts:
            raise Misconduct(PeerFlaw.BAD_ENTRY)
        return True

    def put_off(self, peer: bytes, raws: Sequence[bytes]) -> bool:
        finality = self._stored.ledger.finality
        with suppress(BadEntry):
            if len(raws) == 1 and finality.is_overtaken(votes.read(raws[0]).vote):
                self._overtaken.setdefault(peer, []).extend(raws)
                self._timers.start("overtaken", OVERTAKEN_SECONDS, self._judge_all_overtaken)
                return True
        return False

    def _judge_all_overtaken(self) -> None:
        for peer in list(self._overtaken):
            self._judge_overtaken(peer)

    def _judge_overtaken(self, peer: bytes) -> None:
        if raws := self._overtaken.pop(peer, None):
            # The newest first, since those that it covers need no checking.
            self._hear_votes(peer, lambda: self.judge_votes(peer, raws[::-1]))

    def reached_by(self, peer: bytes) -> set[bytes]:
        own = {identity.key for identity in self._stored.own}
        return {peer, *self.presence.heard.get(peer, Presence()).linked} - own

    def has_entries_of(self, peer: bytes) -> bool:
        return self.replica.synced(peer)

    def authors(self) -> Authors | None:
        return self._roster.authors()

    def sign_note(self, change: bytes, key: bytes) -> bytes:
        authors = self._roster.authors()
        assert authors
        return signed_notes.sign(change, authors.game, self._roster.signer(key))


def _relayed(presence: Presence) -> object:
    return presence.through, presence.absent, presence.waiting
