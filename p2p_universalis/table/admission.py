"""Letting people in: what a newcomer who has proved the code says, and what the table answers."""

from typing import Annotated

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.identity import Identity, is_sound_key, key_of
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.storage.seats import PhoneKeys
from p2p_universalis.table.failures import Denial, Denied, ProgramTooOld
from p2p_universalis.table.founding import read_founding
from p2p_universalis.table.seat_view import SeatView
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import News, Notice
from p2p_universalis.table.versions import ProgramVersions

SEAT, WATCH = "seat", "watch"
MAX_WAITING = 12
_WAITING, _VOTED_DOWN = "waiting", "voted-down"


class JoinRequest(msgspec.Struct, frozen=True):
    name: Annotated[str, msgspec.Meta(max_length=200)]
    card: entries.Card
    format: entries.FormatNumber = entries.NEWEST
    """The newest that the newcomer's program can play."""


class Knock(JoinRequest, frozen=True):
    """A request as it arrives. The first release names no format."""

    format: entries.FormatNumber = 1


class JoinAccepted(msgspec.Struct, frozen=True, tag="welcome", tag_field="answer"):
    founding: bytes
    lineage: Lineage
    peers: Annotated[list[entries.Digest], msgspec.Meta(max_length=rules.limits.MAX_PLAYERS)]
    spectator: bool = False


class JoinDenied(msgspec.Struct, frozen=True, tag="regret", tag_field="answer"):
    denial: Denial
    name: Annotated[str, msgspec.Meta(max_length=200)] = ""


class Admissions:
    def __init__(
        self, table: Table, pinned_format: int = 0, phones: PhoneKeys | None = None
    ) -> None:
        self._phones = phones or PhoneKeys()
        self._table, self._loop = table, table.game_loop
        self.versions = ProgramVersions(table, pinned_format)
        self.waiting = self._loop.seatings
        """Seatings to propose as soon as the rules allow."""
        with self._loop.guard():
            if saved := self._loop.stored.store.setting(_WAITING):
                self.waiting += msgspec.json.decode(saved, type=list[rules.Seat | rules.Reseat])
        self._show_waiting()
        table.watch(self.propose)
        table.watch(self._show_waiting)

    @property
    def answers(self) -> bool:
        """In the lobby only the host seats people; afterwards any player puts them to the vote."""
        seats = self._table.seats_of({identity.key for identity in self._at_the_keyboard()})
        state = self._table.state
        return state.host in seats if state.phase is rules.Phase.LOBBY else bool(seats)

    def answer(self, peer: bytes, role: str, payload: bytes) -> bytes | None:
        """None if the newcomer's program is too old for this table."""
        try:
            request = msgspec.json.decode(payload, type=Knock)
        except (ValueError, RecursionError):
            return msgspec.json.encode(JoinDenied(Denial.GARBLED))
        if key_of(request.card) != peer:
            return msgspec.json.encode(JoinDenied(Denial.GARBLED))
        if request.format < self.versions.needed:
            name = request.name if rules.is_fit_name(request.name) else "?"
            self.versions.refused(name)
            return None
        return msgspec.json.encode(self.let_in(request, role))

    def let_in(self, request: JoinRequest, role: str = SEAT) -> JoinAccepted | JoinDenied:
        if not self.answers:
            return JoinDenied(Denial.BUSY)
        if not is_sound_key(key := key_of(request.card)):
            return JoinDenied(Denial.GARBLED)
        if key not in self._loop.roster.admitted:
            state = self._table.state
            if not rules.is_fit_name(request.name):
                return JoinDenied(Denial.BAD_NAME)
            if any(player.key == request.card for player in state.players):
                return JoinDenied(Denial.DISMISSED)
            if denied := (self._watch if role == WATCH else self._seat)(request):
                return denied
        self.versions.met(key, request.format)
        lineage, peers = self._table.exchange.lineage, list(self._loop.shown.sitting.seats)
        return JoinAccepted(self._loop.founding, lineage, peers, role == WATCH)

    def admit(self, request: JoinRequest, role: str = SEAT) -> None:
        """For a request that did not come over the network. Raises Denied or ProgramTooOld."""
        if request.format < self.versions.needed:
            raise ProgramTooOld(request.name)
        if isinstance(answer := self.let_in(request, role), JoinDenied):
            raise Denied(answer.denial, answer.name)
        self.propose()

    def propose(self) -> None:
        state = self._table.state
        if self.waiting and state.phase is not rules.Phase.VOTE:
            seated = {player.key for player in state.players}
            for motion in list(self.waiting):
                if motion.key in seated or self._play(rules.Propose(motion)):
                    self.waiting.remove(motion)
                    self._keep_waiting()
                    return

    def _show_waiting(self) -> None:
        """The table sees who waits here, and they see the story."""
        loop, table = self._loop, self._table
        if loop.broken:
            return
        loop.peers.set_waiting(tuple(m.name for m in self.waiting if isinstance(m, rules.Seat)))
        if not (self.waiting or loop.roster.readers):
            return
        asking = {key_of(m.key) for m in table.seatings if isinstance(m, rules.Seat)}
        # One who is seated reads on until the seat is final: from then on the roster admits them.
        wanted = asking.union(loop.shown.sitting.seats)
        readers = loop.roster.readers.union(key_of(m.key) for m in self.waiting)
        with loop.guard():
            if loop.roster.readers - wanted:
                loop.stored.store.set_setting(_VOTED_DOWN, b"1")
            # Whoever was sent away still knows the code, so from then on the vote comes first.
            sent_away = any(player.left for player in table.state.players)
            closed = table.format < 2 or sent_away or loop.stored.store.setting(_VOTED_DOWN)
            kept = (readers & wanted) - loop.shown.linking.seats.keys()
            loop.let_read(frozenset(() if closed else kept))

    def _at_the_keyboard(self) -> list[Identity]:
        """To propose a seating is to vote for it, so it is never done in a guest's name."""
        return [own for own in self._loop.roster.own_seated if not self._phones.serves(own.key)]

    def _sponsors(self) -> list[SeatView]:
        return [SeatView(self._table, identity) for identity in self._at_the_keyboard()]

    def _play(self, action: rules.Action) -> bool:
        """As the first seat here that may. Returns whether one did."""
        return any(sponsor.submit(action) is None for sponsor in self._sponsors())

    def _keep_waiting(self) -> None:
        with self._loop.guard():
            self._loop.stored.store.set_setting(_WAITING, msgspec.json.encode(self.waiting))
        self._loop.report_change()

    def _watch(self, request: JoinRequest) -> JoinDenied | None:
        if self._sponsors()[0].admit_spectator(request.card, request.name):
            return JoinDenied(Denial.BUSY)
        self._loop.notices.add(Notice(News.SPECTATOR, request.name))
        return None

    def _seat(self, request: JoinRequest) -> JoinDenied | None:
        table, state = self._table, self._table.state
        if state.phase is rules.Phase.ENDED:
            return JoinDenied(Denial.ENDED)
        seatings = table.seatings
        if any(motion.key == request.card for motion in seatings):
            return None
        lobby = state.phase is rules.Phase.LOBBY
        names = {state.players[seat].name: seat for seat in state.order}
        motion: rules.Seat | rules.Reseat = rules.Seat(request.name, request.card)
        asked = [other.name for other in seatings if isinstance(other, rules.Seat)]
        if taken := rules.look_alike(request.name, [*names, *asked]):
            same = rules.fold(taken) == rules.fold(request.name) and taken in names
            if lobby or not same or names[taken] in table.online:
                return JoinDenied(Denial.NAME_TAKEN, taken)
            motion = rules.Reseat(names[taken], request.card)
        elif len(state.order) >= rules.limits.MAX_PLAYERS:
            return JoinDenied(Denial.FULL)
        if lobby:
            seated = self._play(rules.Admit(request.name, request.card))
            return None if seated else JoinDenied(Denial.BUSY)
        if len(self.waiting) >= MAX_WAITING:
            return JoinDenied(Denial.BUSY)
        self.waiting.append(motion)
        self._keep_waiting()
        self._show_waiting()
        self._loop.notices.add(Notice(News.KNOCK, request.name))
        return None


def read_answer(reply: bytes) -> tuple[JoinAccepted, entries.Founding]:
    """The welcome in a table's answer, and its founding. Raises Denied or NewerVersion."""
    try:
        answer: JoinAccepted | JoinDenied = msgspec.json.decode(
            reply, type=JoinAccepted | JoinDenied
        )
    except (ValueError, RecursionError) as error:
        raise Denied(Denial.GARBLED) from error
    if isinstance(answer, JoinDenied):
        raise Denied(answer.denial, answer.name)
    if (founding := read_founding(answer.founding, answer.lineage)) is None:
        raise Denied(Denial.GARBLED)
    return answer, founding
