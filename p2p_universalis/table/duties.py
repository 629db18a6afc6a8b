"""What the seats here owe the table with nobody typing: reveals, closes, votes, retellings."""

from collections.abc import Callable, Iterator, Sequence

from p2p_universalis.ledger import entries
from p2p_universalis.ledger.identity import Identity
from p2p_universalis.ledger.local_seat import LocalSeat, heading
from p2p_universalis.table.shown_story import ShownStory
from p2p_universalis.table.stored_ledger import StoredLedger
from p2p_universalis.table.values import Notice


class Duties:
    """Nothing is due while a deep rewind waits for the player's answer."""

    def __init__(
        self,
        stored: StoredLedger,
        shown: ShownStory,
        own: Sequence[Identity],
        write: Callable[[entries.Placed, Identity], None],
        vote: Callable[[], bool],
        notify: Callable[[Notice], None],
    ) -> None:
        self._stored, self._shown, self._own = stored, shown, own
        self._write, self._vote, self._notify = write, vote, notify

    def do_all_but_acks(self) -> None:
        while self._shown.rewind is None and (self._play_on() or self._vote()):
            pass

    def owing_acks(self) -> list[Identity]:
        if self._shown.rewind or self._shown.sitting.format > 1:
            return []
        lacking = self._shown.unconfirmed()
        return [identity for identity in self._own if identity.key in lacking]

    def write_acks(self) -> None:
        while owing := self.owing_acks():
            ack = entries.Ack(**heading(self._stored.ledger, self._shown.tip, owing[0]))
            self._write(ack, owing[0])

    def _local_seats(self) -> list[LocalSeat]:
        return self._shown.local_seats(self._own)

    def _play_on(self) -> bool:
        return self._write_one() or (not self._shown.roll_pending and self._retell())

    def _write_one(self) -> bool:
        for identity, entry in self._owed():
            if entry is not None:
                before = self._stored.seq
                self._write(entry, identity)
                if self._stored.seq != before:
                    return True
        return False

    def _owed(self) -> Iterator[tuple[Identity, entries.Placed | None]]:
        for local in self._local_seats():
            yield local.identity, local.answer() if self._shown.roll_pending else local.duty()
        # A restored seat waits for every voter, and the change cannot become final without it.
        for local in self._shown.leaving_seats(self._own):
            yield local.identity, local.answer()

    def _retell(self) -> bool:
        outcomes = self._shown.lost_moves.retell(self._local_seats, self._write)
        for key, news in outcomes.items():
            self._notify(Notice(news, to=key))
        return bool(outcomes)
