"""Whether the seats here may vote. One that has forgotten a vote could break its promises.

A restored folder votes again once it holds what its record on this computer says. A copy has no
record, so it asks every other seat which of its votes they hold (protocol/finality.md, "Backups").
"""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import BadEntry, Missing
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.format2.votes import SignedVote
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.storage.vote_record import Remembered, VoteRecord
from p2p_universalis.table.stored_ledger import StoredLedger
from p2p_universalis.table.values import News, Notice

_FROM_RECORD = b"record"


class Recovery:
    """With no `record`, as when every seat is on this laptop, the seats always may."""

    def __init__(
        self,
        stored: StoredLedger,
        record: VoteRecord | None,
        random: Callable[[int], bytes],
        notify: Callable[[Notice], None],
    ) -> None:
        self._stored, self._record, self._random, self._notify = stored, record, random, notify
        self._remembered = (record and record.read()) or Remembered(complete=False)
        self.open_twice = self._told = False
        self.may_vote = record is None
        self.unheard: list[bytes] = []
        """The keys whose answers are awaited."""

    def advance(
        self, seats: Sequence[LocalSeat], write: Callable[[entries.Placed, Identity], None]
    ) -> bool:
        """Ask the others, or find that voting is safe. Returns whether anything was stored."""
        stored = self._stored
        if self.may_vote or self.open_twice or not stored.ledger.votes_at(stored.proposed):
            return False
        before = stored.seq, stored.vote_seq
        recorded = self._remembered.votes.values()
        if (self._remembered.complete and self._holds(recorded)) or self._all_have_answered():
            stored.receive_votes(list(filter(None, map(self._cut_back, recorded))), _FROM_RECORD)
            self.may_vote, self.unheard = True, []
            # A recorded vote that nobody holds must not come to count behind our next one.
            stored.ledger.finality.waiting.forget(_FROM_RECORD)
            voters = stored.ledger.finality.due(stored.proposed)[0].voters
            self._remember(Remembered(votes=self._latest(), voters=voters))
        else:
            self._ask(seats, write)
        return (stored.seq, stored.vote_seq) != before

    def signed(self, own: Sequence[SignedVote]) -> None:
        """Call once they are stored, and before they are sent."""
        latest = self._remembered.votes | {each.vote.author: each.raw for each in own}
        voters = self._stored.ledger.tree.sittings[own[-1].vote.sitting].voters
        self._remember(Remembered(votes=latest, voters=voters))

    def received(self, counted: Sequence[SignedVote]) -> None:
        """Stop voting if one of these has our key, and is later than all that we have signed."""
        if not (self.may_vote and self._record):
            return
        keys = {identity.key for identity in self._stored.own}
        if any(each.vote.author in keys and self._is_later(each) for each in counted):
            self.may_vote, self.open_twice = False, True
            self._remember(Remembered(complete=False))
            self._notify(Notice(News.OPEN_TWICE))

    def _remember(self, remembered: Remembered) -> None:
        self._remembered = remembered
        if self._record:
            self._record.write(remembered)

    def _latest(self) -> dict[bytes, bytes]:
        finality = self._stored.ledger.finality
        sitting, _ = finality.due(self._stored.proposed)
        held = (vote for own in self._stored.own for vote in finality.latest(sitting, own.key))
        return {vote.author: vote.raw for vote in held}

    def _is_later(self, signed: SignedVote) -> bool:
        """A restored folder goes on receiving its own earlier votes after it has the last."""
        vote, finality = signed.vote, self._stored.ledger.finality
        if vote.sitting != finality.due(self._stored.proposed)[0].root:
            return False
        raw = self._remembered.votes.get(vote.author)
        last = votes.read(raw).vote if raw else None
        return last is None or last.sitting != vote.sitting or vote.epoch >= last.epoch

    def _holds(self, raws: Iterable[bytes]) -> bool:
        """Whether these votes of ours count here, with the certificates that they have seen."""
        raws = list(raws)
        self._stored.receive_votes(raws, _FROM_RECORD)
        return all(map(self._counts, raws))

    def _counts(self, raw: bytes) -> bool:
        try:
            return self._stored.ledger.finality.stands_by(votes.read(raw))
        except Missing:
            return False
        except BadEntry:
            return True  # It could never count, anywhere.

    def _cut_back(self, raw: bytes) -> bytes | None:
        """If a vote's head was lost with the folder: as much of it as says what it had seen.

        Our `seen` may have made a move final that nobody else knows to be.
        """
        ledger, vote = self._stored.ledger, votes.read(raw).vote
        tree, finality = ledger.tree, ledger.finality
        sitting, seen = tree.sittings.get(vote.sitting), tree.nodes.get(vote.seen or b"")
        identity = next((own for own in self._stored.own if own.key == vote.author), None)
        if not (sitting and seen and identity) or tree.nodes.get(vote.head):
            return None
        earlier = [held.head for held in finality.epoch(sitting, vote.epoch).of(vote.author)]
        head = max([seen.place, *earlier], key=lambda place: place.depth)
        if not all(tree.is_below(head, place) for place in (seen.place, *earlier)):
            return None
        roster = finality.roster_after(sitting, head)
        return votes.sign(replace(vote, head=head.id, roster=roster), identity).raw

    def _all_have_answered(self) -> bool:
        ledger, own = self._stored.ledger, {identity.key for identity in self._stored.own}
        voters = ledger.finality.due(self._stored.proposed)[0].voters
        unheard, shown = set[bytes](), list[bytes]()
        for key in own.intersection(voters):
            answers = ledger.asking.answers(key, self._remembered.nonce)
            # An answer from a later roster than ours means that there are others to ask.
            heard = {by: a for by, a in answers.items() if ledger.finality.is_open(a.sitting)}
            unheard |= set(voters) - own - heard.keys()
            shown += (raw for by, answer in heard.items() if by in voters for raw in answer.votes)
        self.unheard = [key for key in voters if key in unheard]
        if ledger.anchor is None and not set(self._remembered.voters) <= set(voters):
            # We have voted under another start, which its own roster may have settled.
            return False
        # Only a voter can tell: a seat that is still being voted in may have voted before, too.
        return not own.isdisjoint(voters) and not unheard and self._holds(shown)

    def _ask(
        self, seats: Sequence[LocalSeat], write: Callable[[entries.Placed, Identity], None]
    ) -> None:
        if not self._remembered.nonce:
            self._remember(replace(self._remembered, nonce=self._random(32)))
        nonce, asking = self._remembered.nonce, self._stored.ledger.asking
        for seat in seats:
            if not asking.has_asked(seat.identity.key, nonce):
                write(entries.Ask(**seat.heading, nonce=nonce), seat.identity)
        if seats and not self._told:
            self._told = True
            self._notify(Notice(News.RECOVERING))
