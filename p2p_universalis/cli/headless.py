"""`--json`: one JSON object a line, for bots and scripts. docs/programs.md lists the events."""

from collections.abc import Iterable

from p2p_universalis import commands, rules
from p2p_universalis.cli.output import emit
from p2p_universalis.present import story, typed_offers
from p2p_universalis.present.answers import Answer, Json
from p2p_universalis.present.news import NewsItem
from p2p_universalis.present.program_commands import code_json
from p2p_universalis.present.viewer import Viewer


class Headless:
    patient = True

    def __init__(self, *, brief: bool = False) -> None:
        self._brief = brief
        self._state: rules.State | None = None
        self._game: Json = {}
        self._last: Json | None = None

    def opened(self, viewer: Viewer) -> None:
        if code := viewer.session.code:
            emit({"event": "hosting", **code_json(viewer.session, code)})

    def story(self, viewer: Viewer, numbers: range) -> None:
        for number in () if self._brief else numbers:
            told = story.told(viewer.view, number)
            lines = [{"text": each.text, "layer": each.layer} for each in told.lines]
            emit({"event": "story", "move": number, "player": told.player, "lines": lines})

    def state(self, viewer: Viewer) -> None:
        table, state, sealing = viewer.table, viewer.state, viewer.view.sealing

        def names(seats: Iterable[int]) -> list[str]:
            return [state.players[seat].name for seat in seats]

        if state is not self._state:
            self._state, self._game = state, commands.state_json(state, components=not self._brief)
        shared = self._game | {
            "moves": table.length - 1,
            "format": table.format,
            "tip": table.tip_id.hex(),
            "awaited": names(table.awaited),
            "sealed": names(sealing.sealed if sealing else ()),
        }
        seat = {
            "me": None if viewer.seat is None else viewer.view.name,
            "here": names(viewer.seats),
            "table": viewer.session.info.lineage.games[-1].hex()[:6],
            "standing": viewer.view.standing,
            "settled": table.settled,
            "confirming": names(table.confirming),
            "online": names(sorted(table.online)),
            "bid": sealing.mine if sealing else None,
        }
        offers = {} if self._brief else {"offers": typed_offers.offers_json(viewer)}
        if (event := {"event": "state", "state": shared, "seat": seat, **offers}) != self._last:
            self._last = event
            emit(event)

    def news(self, item: NewsItem) -> None:
        emit({"event": item.event, **item.data, "text": item.text})

    def answer(self, number: int | None, answer: Answer) -> None:
        if answer.ok:
            text = {"text": answer.text} if answer.text else {}
            emit({"event": "accepted", "line": number, **answer.data, **text})
        else:
            emit({"event": "refused", "line": number, "reason": answer.text, **answer.data})
