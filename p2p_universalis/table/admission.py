"""Letting people in: what a newcomer who has proved the code says, and what the table answers."""

from typing import Annotated

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.identity import key_of
from p2p_universalis.ledger.ledger import Lineage, is_sound_founding
from p2p_universalis.table.failures import Denial, Denied
from p2p_universalis.table.stored_ledger import readable
from p2p_universalis.table.table import Table
from p2p_universalis.table.values import News, Notice

SEAT, WATCH = "seat", "watch"
MAX_WAITING = 12
_WAITING = "waiting"


class JoinRequest(msgspec.Struct, frozen=True):
    name: Annotated[str, msgspec.Meta(max_length=200)]
    card: entries.Card


class JoinAccepted(msgspec.Struct, frozen=True, tag="welcome", tag_field="answer"):
    founding: bytes
    lineage: Lineage
    peers: Annotated[list[entries.Digest], msgspec.Meta(max_length=rules.limits.MAX_PLAYERS)]
    spectator: bool = False


class JoinDenied(msgspec.Struct, frozen=True, tag="regret", tag_field="answer"):
    denial: Denial
    name: Annotated[str, msgspec.Meta(max_length=200)] = ""


class Admissions:
    def __init__(self, table: Table, founding: bytes) -> None:
        self._table = table
        self._founding = founding
        self.waiting: list[rules.Seat | rules.Reseat] = []
        """Seatings to propose as soon as the rules allow."""
        with table.game_loop.guard():
            if stored := table.game_loop.stored.store.setting(_WAITING):
                self.waiting = msgspec.json.decode(stored, type=list[rules.Seat | rules.Reseat])
        table.watch(self.propose)

    @property
    def answers(self) -> bool:
        """In the lobby only the host seats people; afterwards any player puts them to the vote."""
        me, state = self._table.me, self._table.state
        return me is not None and (state.phase is not rules.Phase.LOBBY or me == state.host)

    def answer(self, peer: bytes, role: str, payload: bytes) -> bytes:
        try:
            knock = msgspec.json.decode(payload, type=JoinRequest)
        except (ValueError, RecursionError):
            return msgspec.json.encode(JoinDenied(Denial.GARBLED))
        if key_of(knock.card) != peer:
            return msgspec.json.encode(JoinDenied(Denial.GARBLED))
        return msgspec.json.encode(self.let_in(knock, role))

    def let_in(self, knock: JoinRequest, role: str = SEAT) -> JoinAccepted | JoinDenied:
        game_loop = self._table.game_loop
        if not self.answers:
            return JoinDenied(Denial.BUSY)
        if not game_loop.admits(key_of(knock.card)):
            state = self._table.state
            if isinstance(rules.new_game(state.setup, knock.name, b""), rules.Refusal):
                return JoinDenied(Denial.BAD_NAME)
            if any(player.key == knock.card for player in state.players):
                return JoinDenied(Denial.DISMISSED)
            if denied := (self._watch if role == WATCH else self._seat)(knock):
                return denied
        ledger = game_loop.stored.ledger
        lineage = Lineage(ledger.lineage.games, ledger.anchor)
        return JoinAccepted(self._founding, lineage, list(game_loop.sitting.seats), role == WATCH)

    def propose(self) -> None:
        state = self._table.state
        if self.waiting and state.phase is not rules.Phase.VOTE:
            seated = {player.key for player in state.players}
            for motion in list(self.waiting):
                if motion.key in seated or self._table.submit(rules.Propose(motion)) is None:
                    self.waiting.remove(motion)
                    self._keep_waiting()
                    return

    def _keep_waiting(self) -> None:
        game_loop = self._table.game_loop
        with game_loop.guard():
            game_loop.stored.store.set_setting(_WAITING, msgspec.json.encode(self.waiting))
        game_loop.report_change()

    def _watch(self, knock: JoinRequest) -> JoinDenied | None:
        if self._table.admit_spectator(knock.card, knock.name):
            return JoinDenied(Denial.BUSY)
        self._table.game_loop.notify(Notice(News.SPECTATOR, knock.name))
        return None

    def _seat(self, knock: JoinRequest) -> JoinDenied | None:
        table, state = self._table, self._table.state
        if state.phase is rules.Phase.ENDED:
            return JoinDenied(Denial.ENDED)
        pending = [*self.waiting, *(round.motion for round in state.rounds)]
        seatings = [motion for motion in pending if isinstance(motion, rules.Seat | rules.Reseat)]
        if any(motion.key == knock.card for motion in seatings):
            return None
        lobby = state.phase is rules.Phase.LOBBY
        names = {state.players[seat].name: seat for seat in state.order}
        motion: rules.Seat | rules.Reseat = rules.Seat(knock.name, knock.card)
        asked = [other.name for other in seatings if isinstance(other, rules.Seat)]
        if taken := rules.look_alike(knock.name, [*names, *asked]):
            same = rules.fold(taken) == rules.fold(knock.name) and taken in names
            if lobby or not same or names[taken] in table.online:
                return JoinDenied(Denial.NAME_TAKEN, taken)
            motion = rules.Reseat(names[taken], knock.card)
        elif len(state.order) >= rules.limits.MAX_PLAYERS:
            return JoinDenied(Denial.FULL)
        if lobby:
            refused = table.submit(rules.Admit(knock.name, knock.card))
            return JoinDenied(Denial.BUSY) if refused else None
        if len(self.waiting) >= MAX_WAITING:
            return JoinDenied(Denial.BUSY)
        self.waiting.append(motion)
        self._keep_waiting()
        table.game_loop.notify(Notice(News.KNOCK, knock.name))
        return None


def read_answer(reply: bytes) -> tuple[JoinAccepted, entries.Founding]:
    """The welcome in a table's answer, and its founding. Raises Denied otherwise."""
    try:
        answer: JoinAccepted | JoinDenied = msgspec.json.decode(
            reply, type=JoinAccepted | JoinDenied
        )
    except (ValueError, RecursionError) as error:
        raise Denied(Denial.GARBLED) from error
    if isinstance(answer, JoinDenied):
        raise Denied(answer.denial, answer.name)
    signed = readable(answer.founding)
    if not (signed and answer.lineage.games[:1] == (signed.id,) and is_sound_founding(signed)):
        raise Denied(Denial.GARBLED)
    assert isinstance(signed.entry, entries.Founding)
    return answer, signed.entry
