"""The ballots of one round, and the close that they justify."""

from collections.abc import Iterable, Sequence

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.entries import Ballot, Commit, Reveal
from p2p_universalis.ledger.flaws import BadEntry, Flaw


class Sealed(msgspec.Struct, array_like=True, frozen=True):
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
    action: "rules.Action"


class Box(msgspec.Struct, array_like=True):
    """Every valid ballot of a round, by entry id."""

    game: bytes
    key: bytes
    commits: dict[bytes, Sealed] = {}
    reveals: dict[bytes, Opened] = {}
    ballots: dict[bytes, Cast] = {}

    def holds(self, id: bytes) -> bool:
        return id in self.commits or id in self.reveals or id in self.ballots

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


def is_sealed(round: rules.Round) -> bool:
    return round.kind in (rules.RoundKind.BID, rules.RoundKind.DICE)


def taking_part(state: rules.State, round: rules.Round) -> list[int]:
    return [seat for seat in state.order if seat not in round.out]


def leads(round: rules.Round) -> list[int]:
    """The seats that reveal last, in the order in which they do."""
    return [seat for seat in round.leads if seat is not None and seat not in round.out]


def goes_after(state: rules.State, round: rules.Round, seat: int) -> list[int]:
    """The seats whose reveals must lie behind this seat's."""
    last = leads(round)
    if seat not in last:
        return []
    return [s for s in taking_part(state, round) if s not in last[last.index(seat) :]]


def in_dispute(reveals: Iterable[Opened]) -> set[int]:
    """Seats whose commit was not fixed before every one of these reveals."""
    reveals = list(reveals)
    return {
        one.seat
        for one in reveals
        for other in reveals
        if other.commits.get(one.seat) != one.commits[one.seat]
    }


def file(
    box: Box,
    id: bytes,
    entry: Commit | Reveal | Ballot,
    seat: int,
    state: rules.State,
    round: rules.Round,
) -> None:
    """Judge a ballot against the state that it names, and put it in the box."""
    if isinstance(entry, Ballot):
        if is_sealed(round) or not _is_open_ballot(entry.action):
            raise BadEntry(Flaw.NO_SUCH_ROUND)
        if isinstance(result := rules.apply(state, seat, entry.action), rules.Refusal):
            raise BadEntry(Flaw.AGAINST_RULES, result)
        box.ballots[id] = Cast(seat, entry.action)
    elif not is_sealed(round) or seat in round.out:
        raise BadEntry(Flaw.NO_SUCH_ROUND)
    elif isinstance(entry, Commit):
        box.commits[id] = Sealed(seat, entry.author, entry.digest)
    else:
        box.reveals[id] = _opened(box, entry, seat, state, round)


def _is_open_ballot(action: rules.Action) -> bool:
    return rules.is_ballot(action) and not isinstance(action, rules.Bid)


def _opened(box: Box, entry: Reveal, seat: int, state: rules.State, round: rules.Round) -> Opened:
    if not (set(entry.commits) <= box.commits.keys() and set(entry.after) <= box.reveals.keys()):
        raise BadEntry(Flaw.FALSE_REVEAL)
    commits = {box.commits[id].seat: box.commits[id].digest for id in entry.commits}
    if not commits.keys() >= set(taking_part(state, round)):
        raise BadEntry(Flaw.EARLY_REVEAL)
    if (
        len(commits) != len(entry.commits)
        or commits[seat] != sealing.commitment(box.game, box.key, seat, entry.value, entry.salt)
        or (round.kind is rules.RoundKind.DICE and entry.value)
    ):
        raise BadEntry(Flaw.FALSE_REVEAL)
    opened = Opened(seat, entry.value, entry.salt, commits, entry.after)
    earlier = list(box.behind(entry.after).values())
    if not {reveal.seat for reveal in earlier} >= set(goes_after(state, round, seat)):
        raise BadEntry(Flaw.EARLY_REVEAL)
    last = leads(round)
    # The first lead fixes whose secrets count. The second, who then knows the dice, adds none.
    adds_secrets = last[1:] == [seat] and [box.reveals[id].seat for id in entry.after] != last[:1]
    if adds_secrets or (entry.after and seat not in last) or in_dispute([*earlier, opened]):
        raise BadEntry(Flaw.FALSE_REVEAL)
    return opened


def count(box: Box, state: rules.State) -> tuple[rules.State, list[bytes]]:
    """The state with the open ballots that still stand recorded, and their ids."""
    counted: list[bytes] = []
    for id, cast in sorted(box.ballots.items()):
        result = rules.apply(state, cast.seat, cast.action)
        if not isinstance(result, rules.Refusal) and result.state != state:
            state = result.state
            counted.append(id)
    return state, counted


def evidence(box: Box, state: rules.State, round: rules.Round) -> list[bytes] | None:
    """The ballots that decide the round as things stand, if any do."""
    if is_sealed(round):
        wanted = [box.reveal_of(seat) for seat in leads(round)[-1:] or taking_part(state, round)]
        ids = [id for id in wanted if id is not None]
    else:
        ids = count(box, state)[1]
    return ids if closing(box, ids, state, round) is not None else None


def closing(
    box: Box, ids: Sequence[bytes], state: rules.State, round: rules.Round
) -> "rules.Closing | None":
    """What exactly these ballots decide, or None if they do not decide the round."""
    if not is_sealed(round):
        return _summarised(box, ids, state)
    if not set(ids) <= box.reveals.keys():
        return None
    needed = taking_part(state, round)
    if sorted(box.reveals[id].seat for id in ids) != sorted(leads(round)[-1:] or needed):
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
        return rules.BidsOpened(
            bids=tuple(sorted((reveal.seat, reveal.value) for reveal in reveals)),
            withheld=tuple(
                sorted((s, box.game + box.key + d) for s, d in withheld.items() if s in state.order)
            ),
        )
    faces = sealing.dice(box.key, {reveal.seat: reveal.salt for reveal in reveals})
    return rules.throw(state, faces, next((s for s in withheld if s in round.leads), None))


def _summarised(box: Box, ids: Sequence[bytes], state: rules.State) -> "rules.Closing | None":
    for id in ids:
        if (cast := box.ballots.get(id)) is None:
            return None
        if isinstance(result := rules.apply(state, cast.seat, cast.action), rules.Refusal):
            return None
        state = result.state
    return rules.verdict(state)


def split_token(token: bytes) -> tuple[bytes, bytes, bytes]:
    """The game, the round and the commitment behind a debt, which a branch may inherit."""
    return token[:32], token[32:64], token[64:]
