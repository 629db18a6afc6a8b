"""`--json`: one JSON object a line, for bots and scripts. docs/programs.md lists the events."""

from collections.abc import Iterable

from p2p_universalis import commands, rules
from p2p_universalis.cli.errands import code_json
from p2p_universalis.cli.front import Answer
from p2p_universalis.cli.output import Json, emit
from p2p_universalis.table.session import Session
from p2p_universalis.words import story


class Headless:
    patient = True

    def __init__(self, *, brief: bool = False) -> None:
        self._brief = brief
        self._game: tuple[rules.State, Json] | None = None
        self._last: Json | None = None

    def opened(self, session: Session) -> None:
        if session.code:
            emit({"event": "hosting", **code_json(session, session.code)})

    def story(self, session: Session, numbers: range) -> None:
        for passage in map(session.table.passage, () if self._brief else numbers):
            lines = [
                {"text": each.text, "layer": each.layer} for each in story.tell(passage.events)
            ]
            by = None if passage.seat is None else session.table.state.players[passage.seat].name
            emit({"event": "story", "move": passage.number, "player": by, "lines": lines})

    def state(self, session: Session) -> None:
        table, state = session.table, session.table.state

        def names(seats: Iterable[int]) -> list[str]:
            return [state.players[seat].name for seat in seats]

        sealing = table.sealing
        shared = self._game_json(state) | {
            "moves": table.length - 1,
            "tip": table.tip_id.hex(),
            "awaited": names(table.awaited),
            "sealed": names(sealing.sealed if sealing else ()),
        }
        seat = {
            "me": None if table.me is None else state.players[table.me].name,
            "table": session.info.lineage.games[-1].hex()[:6],
            "standing": session.standing,
            "settled": table.settled,
            "online": names(sorted(table.online)),
            "bid": sealing.mine if sealing else None,
        }
        if (event := {"event": "state", "state": shared, "seat": seat}) != self._last:
            self._last = event
            emit(event)

    def news(self, event: str, text: str, data: Json) -> None:
        emit({"event": event, **data, "text": text})

    def answer(self, number: int | None, answer: Answer) -> None:
        if answer.ok:
            text = {"text": answer.text} if answer.text else {}
            emit({"event": "accepted", "line": number, **answer.data, **text})
        else:
            emit({"event": "refused", "line": number, "reason": answer.text, **answer.data})

    def _game_json(self, state: rules.State) -> Json:
        if self._game is None or self._game[0] is not state:
            self._game = state, commands.state_json(state, components=not self._brief)
        return self._game[1]
