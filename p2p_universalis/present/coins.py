"""Where each of a player's coins came from and went, the latest first."""

from collections import Counter, deque
from collections.abc import Iterator

from p2p_universalis.present.book import captions
from p2p_universalis.present.book.contents import scene_at
from p2p_universalis.present.book.story_index import SLICE
from p2p_universalis.present.paragraphs import GAP, news_of, said
from p2p_universalis.present.parts import Paragraph
from p2p_universalis.present.text import Text, muted, strong, text
from p2p_universalis.present.viewer import for_viewer
from p2p_universalis.rules import Purse
from p2p_universalis.rules.events import CoinsMoved, Why
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import Role, one_line
from p2p_universalis.words.purses import purse_name, why


class Account:
    """One seat's movements of coins, read outward from where the story ended when it was made."""

    def __init__(self, view: SeatView, seat: int) -> None:
        self.seat, self.rewinds, self.language = seat, view.table.rewinds, view.language
        self.rows: deque[tuple[int, CoinsMoved]] = deque()
        self.totals: Counter[Why] = Counter()
        """Over all three purses, so that a bid, which only changes purse, counts for nothing."""
        self._table = view.table
        self._from = self._to = view.table.length

    @property
    def whole(self) -> bool:
        return self._from == 0 and self._to >= self._table.length

    def read_on(self) -> int:
        """Read a slice of the newer passages and one of the older. Returns the rows put first."""
        newer = self._read(self._to, to := min(self._to + SLICE, self._table.length))
        older = self._read(start := max(self._from - SLICE, 0), self._from)
        self._from, self._to = start, to
        self.rows.extendleft(newer)
        self.rows.extend(reversed(older))
        return len(newer)

    def _read(self, start: int, end: int) -> list[tuple[int, CoinsMoved]]:
        rows = [
            (number, event)
            for number in range(start, end)
            for event in self._table.passage(number).events
            if isinstance(event, CoinsMoved) and event.who.seat == self.seat
        ]
        for _number, event in rows:
            self.totals[event.why] += event.amount
        return rows

    @for_viewer
    def headings(self) -> Paragraph:
        scene, cause = pgettext("ledger", "Scene"), pgettext("ledger", "Cause")
        left = pgettext("ledger", "Left")
        return Paragraph(text(f"{scene:<6}{cause}"), text(f"{'±':>4} {left:>11}"))

    @for_viewer
    def row(self, number: int) -> Paragraph:
        move, event = self.rows[number]
        cause = why(event.why)
        if event.other and event.other.seat != event.who.seat:
            cause += f" {'→' if event.amount < 0 else '←'} {one_line(event.other.name)}"
        left = strong(f"{event.balance:>11}")
        if event.purse is not Purse.COINS:
            left = muted(f"{purse_name(event.purse)} {event.balance}".rjust(11))
        scene = muted(f"{scene_at(self._table.state, move) or '–':<6}")
        return Paragraph(scene + text(cause), _signed(event.amount) + text(" ") + left)

    @for_viewer
    def cause(self, number: int) -> Iterator[Paragraph]:
        """The move behind a row."""
        table, (move, event) = self._table, self.rows[number]
        if move in table.state.struck:
            yield said(f"({captions.struck_out()})", Role.MUTED)
        lines = news_of(table.passage(move)) if move < table.length else []
        yield from [Paragraph(line.spans) for line in lines] or [said(why(event.why), Role.MUTED)]

    @for_viewer
    def in_short(self) -> str:
        if not self.whole:
            return _("Still counting…")
        totals = self.totals.values()
        got, spent = sum(n for n in totals if n > 0), -sum(n for n in totals if n < 0)
        words = _("got {got}, spent {spent}, {left} left")
        return words.format(got=got, spent=spent, left=got - spent)

    @for_viewer
    def summary(self) -> Iterator[Paragraph]:
        """The purses as they are now, and the totals by cause."""
        state = self._table.state
        if self.seat >= len(state.players):
            return  # Their joining was taken back.
        player = state.players[self.seat]
        framing = state.scene and state.scene.framer == self.seat
        purses = player.coins, state.budget if framing else 0, player.winnings
        yield said(pgettext("ledger", "Now"), Role.HEADING)
        for purse, amount in zip(Purse, purses, strict=True):
            if amount or purse is Purse.COINS:
                yield Paragraph(text(purse_name(purse)), strong(str(amount)))
        if not self.whole:
            yield from (GAP, said(_("Still counting…"), Role.MUTED))
            return
        for sign, title in ((1, pgettext("ledger", "Got")), (-1, pgettext("ledger", "Spent"))):
            causes = [(cause, total) for cause, total in self.totals.items() if total * sign > 0]
            if causes:
                whole = _signed(sum(total for _cause, total in causes))
                yield from (GAP, Paragraph(text(title, Role.HEADING), whole))
            for cause, total in sorted(causes, key=lambda pair: -abs(pair[1])):
                yield Paragraph(text(why(cause)), _signed(total))


def _signed(amount: int) -> Text:
    return text(f"{amount:+4}".replace("-", "−"), Role.GOOD if amount > 0 else Role.BAD)
