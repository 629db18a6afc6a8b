"""The player's own moves that lost a race: told again once, or else handed back (G5)."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.identity import Identity, key_of
from p2p_universalis.ledger.local_seat import LocalSeat
from p2p_universalis.ledger.tree import Node
from p2p_universalis.storage.failures import StoreFull
from p2p_universalis.table.stored_ledger import StoredLedger
from p2p_universalis.table.values import News, ReturnedMove

MAX_KEPT = 500
_SETTING = "returned"
_AUTOMATIC = rules.Disclose, rules.Return, rules.Branch


class LostMoves:
    def __init__(self, stored: StoredLedger) -> None:
        self._stored = stored
        saved = stored.store.setting(_SETTING)
        self._lost = msgspec.json.decode(saved, type=list[bytes]) if saved else []
        # Not stored: after a restart the player is asked rather than surprised.
        self._to_retell: list[bytes] = []

    def note(self, dropped: Sequence[Node]) -> None:
        """These nodes have left the story."""
        typed = (node for node in dropped if not isinstance(node.action, _AUTOMATIC))
        own = (node.id for node in typed if self._stored.owner(node))
        if lost := [id for id in own if id not in self._lost]:
            self._to_retell += lost
            self._keep([*self._lost, *lost])

    def retell(
        self,
        local_seats: Callable[[], list[LocalSeat]],
        write: Callable[[entries.Move, Identity], None],
    ) -> dict[bytes | None, News]:
        """Tell lost narration again, in its order and as far as it is still legal.

        Returns the news for each key that had lost a move.
        """
        nodes, story, owner = self._stored.ledger.tree.nodes, self._stored.story, self._stored.owner
        news: dict[bytes | None, News] = {}
        while self._to_retell:
            node = nodes[self._to_retell[0]]
            if node not in story:
                local = next((local for local in local_seats() if local.seat == node.seat), None)
                if (
                    not local
                    or not node.action
                    or node.again
                    or not _repeatable(local, node.action)
                ):
                    rest, self._to_retell = [nodes[id] for id in self._to_retell], []
                    return news | {owner(n): News.RETURNED for n in rest if n not in story}
                move = entries.Move(**local.heading, action=node.action, again=node.id)
                write(move, local.identity)
                news[owner(node)] = News.REPLAYED
            del self._to_retell[0]
            self.dismiss(node.id)
        return news

    def handed_back(self, key: bytes) -> list[ReturnedMove]:
        ledger, story = self._stored.ledger, self._stored.story
        nodes = (ledger.tree.nodes.get(id) for id in self._lost if id not in self._to_retell)
        return [
            ReturnedMove(n.id, n.seat, n.action, ledger.states.after(ledger.tree.nodes[n.parent]))
            for n in nodes
            if n and n.seat is not None and n.action is not None and n not in story
            if self._stored.owner(n) == key
        ]

    def dismiss(self, id: bytes) -> None:
        self._keep([other for other in self._lost if other != id])

    def _keep(self, ids: list[bytes]) -> None:
        # Older ones stay readable as cut scenes, and so do all if this write fails.
        self._lost = ids[-MAX_KEPT:]
        with suppress(StoreFull):
            self._stored.store.set_setting(_SETTING, msgspec.json.encode(self._lost))


def _repeatable(local: LocalSeat, action: rules.Action) -> bool:
    # Seatings are proposed by the program, so there is nobody to hand them back to.
    plain = isinstance(action, rules.Colour) or (
        isinstance(action, rules.Propose)
        and isinstance(action.motion, rules.Seat | rules.Reseat)
        and key_of(action.motion.key) not in local.ledger.tree.sitting_after(local.node).seats
    )
    return plain and not isinstance(rules.apply(local.state, local.seat, action), rules.Refusal)
