"""A sealed round in which each reveal names the commits, and the reveals, that came before it.

All sealed dice are rolled this way, and so are the auctions of format 1.
"""

from collections.abc import Iterable, Sequence

from p2p_universalis import rules
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.entries import Ballot, Commit, Reveal
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.rounds import Committed, Opened, Opening, SealedProgress, SealedRound


class ChainedReveals(SealedRound):
    def file(self, id: bytes, entry: Commit | Reveal | Ballot, seat: int) -> None:
        if isinstance(entry, Ballot) or seat in self.round.out:
            raise BadEntry(Flaw.NO_SUCH_ROUND)
        if isinstance(entry, Commit):
            self.box.commits[id] = Committed(seat, entry.author, entry.digest)
        else:
            self.box.reveals[id] = self._opened(entry, seat)

    def closing(self, ids: Sequence[bytes]) -> "rules.Closing | None":
        box, round, needed = self.box, self.round, self.taking_part
        if not set(ids) <= box.reveals.keys():
            return None
        if sorted(box.reveals[id].seat for id in ids) != sorted(self.leads[-1:] or needed):
            return None
        reveals = list(box.behind(ids).values())
        if in_dispute(reveals) or not {reveal.seat for reveal in reveals} >= set(needed):
            return None
        # The commit that most were shown, so that an accomplice cannot slip in a cheaper one.
        withheld = {
            seat: max(sorted(digests), key=digests.count)
            for seat in round.out
            if (digests := [r.commits[seat] for r in reveals if seat in r.commits])
        }
        if round.kind is rules.RoundKind.BID:
            bids = tuple(sorted((reveal.seat, reveal.value) for reveal in reveals))
            return rules.BidsOpened(bids, self.debts(withheld))
        secrets = {reveal.seat: reveal.salt for reveal in reveals}
        forfeit = next((seat for seat in withheld if seat in round.leads), None)
        left_out = tuple(sorted(withheld.keys() - secrets.keys() - set(round.leads)))
        return rules.throw(self.state, sealing.dice(box.key, secrets), forfeit, left_out)

    def best_evidence(self) -> list[bytes]:
        wanted = (self.box.reveal_of(seat) for seat in self.leads[-1:] or self.taking_part)
        return [id for id in wanted if id is not None]

    def opening(self, identity: Identity, seat: int) -> Opening | None:
        box, before = self.box, self._goes_after(seat)
        if box.reveal_of(seat) or not self._all_committed():
            return None
        after = [id for other in before if (id := box.reveal_of(other))]
        if len(after) < len(before) or (value := box.sealed_value(identity, seat)) is None:
            return None
        if self.leads[1:] == [seat]:
            after = [id for id in after if box.reveals[id].seat == self.leads[0]]
        elif seat in self.leads:
            after += self._revealed_before_excuse()
        sealed = sorted({commit.seat for commit in box.commits.values()})
        commits = {other: box.commits_of(other)[0] for other in sealed}
        behind = list(box.behind(after).values())
        # An excused seat may have sealed twice; name the commit that it opened.
        commits |= {reveal.seat: reveal.commits[reveal.seat] for reveal in behind}
        if in_dispute([*behind, Opened(seat, value, b"", commits, ())]):
            return None
        if not {reveal.seat for reveal in behind} >= set(before):
            return None
        return Opening(value, tuple(box.entry_of(*commit) for commit in commits.items()), (*after,))

    def progress(self) -> SealedProgress:
        box, seats = self.box, self.taking_part
        sealed = tuple(seat for seat in seats if box.commits_of(seat))
        doubled = tuple(seat for seat in seats if len(box.commits_of(seat)) > 1)
        revealed = tuple(seat for seat in seats if box.reveal_of(seat))
        withholding = doubled or (self._holding_up() if len(sealed) == len(seats) else ())
        return SealedProgress(sealed, revealed, withholding, doubled)

    def _revealed_before_excuse(self) -> list[bytes]:
        """The reveals of excused seats that can still count. Without them the roll is in doubt."""
        box, round, seats = self.box, self.round, self.taking_part
        counted = [id for seat in seats if (id := box.reveal_of(seat))]
        added: list[bytes] = []
        for seat in set(round.out) - set(round.leads):
            if (id := box.reveal_of(seat)) and rules.doubted_sides(self.state, (seat,)):
                named = box.reveals[id].commits
                fits = all(box.commits_of(other) == [named.get(other)] for other in seats)
                if fits and not in_dispute(box.behind([*counted, *added, id]).values()):
                    added.append(id)
        return added

    def _all_committed(self) -> bool:
        return all(len(self.box.commits_of(seat)) == 1 for seat in self.taking_part)

    def _goes_after(self, seat: int) -> list[int]:
        """The seats whose reveals must lie behind this seat's."""
        last = self.leads
        if seat not in last:
            return []
        return [other for other in self.taking_part if other not in last[last.index(seat) :]]

    def _holding_up(self) -> tuple[int, ...]:
        box, seats = self.box, self.taking_part
        opened = {seat: box.reveals[id] for seat in seats if (id := box.reveal_of(seat))}
        if disputed := in_dispute(opened.values()):
            return tuple(sorted(disputed))
        due = [seat for seat in seats if opened.keys() >= set(self._goes_after(seat))]
        # All have revealed and it does not close: the last did so on a line that was lost.
        return tuple(seat for seat in due if seat not in opened) or tuple(self.leads[-1:])

    def _opened(self, entry: Reveal, seat: int) -> Opened:
        box, last = self.box, self.leads
        if set(entry.commits) - box.commits.keys() or set(entry.after) - box.reveals.keys():
            raise BadEntry(Flaw.FALSE_REVEAL)
        commits = {box.commits[id].seat: box.commits[id].digest for id in entry.commits}
        if not commits.keys() >= set(self.taking_part):
            raise BadEntry(Flaw.EARLY_REVEAL)
        if (
            len(commits) != len(entry.commits)
            or commits[seat] != sealing.commitment(box.game, box.key, seat, entry.value, entry.salt)
            or (self.round.kind is rules.RoundKind.DICE and entry.value)
        ):
            raise BadEntry(Flaw.FALSE_REVEAL)
        opened = Opened(seat, entry.value, entry.salt, commits, entry.after)
        earlier = list(box.behind(entry.after).values())
        if not {reveal.seat for reveal in earlier} >= set(self._goes_after(seat)):
            raise BadEntry(Flaw.EARLY_REVEAL)
        # The first lead fixes whose secrets count. The second, who then knows the dice, adds none.
        adds = last[1:] == [seat] and [box.reveals[id].seat for id in entry.after] != last[:1]
        if adds or (entry.after and seat not in last) or in_dispute([*earlier, opened]):
            raise BadEntry(Flaw.FALSE_REVEAL)
        return opened


def in_dispute(reveals: Iterable[Opened]) -> set[int]:
    """Seats whose commit was not fixed before every one of these reveals."""
    reveals = list(reveals)
    return {
        one.seat
        for one in reveals
        for other in reveals
        if other.commits.get(one.seat) != one.commits[one.seat]
    }
