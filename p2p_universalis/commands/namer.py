"""What a written line calls components, facts and players: the reverse of `reader`."""

import re

from p2p_universalis.commands import references
from p2p_universalis.commands.reader import Reader
from p2p_universalis.rules import State


class Namer:
    def __init__(self, state: State, by_id: bool, explicit: bool) -> None:
        self.state = state
        self.by_id = by_id
        self.explicit = explicit  # leave nothing to the reader's defaults
        self.reader = Reader(state, state.host)  # follows the sentence that is being written

    def component(self, component: int) -> str:
        if not self.by_id:
            if found := self.state.components.get(component):
                return references.reference(self.state, found)
            for called, made in reversed(self.reader.called.items()):
                if made == component:
                    return called
        return f"#{component}"

    def fact(self, fact: int) -> str:
        found = None if self.by_id else self.state.facts.get(fact)
        return found.text if found else f"#{fact}"

    def player(self, seat: int) -> str:
        known = not self.by_id and 0 <= seat < len(self.state.players)
        return self.state.players[seat].name if known else f"#{seat}"


def escape(text: str, marks: str) -> str:
    return re.sub(rf"[\\{marks}]", r"\\\g<0>", text)
