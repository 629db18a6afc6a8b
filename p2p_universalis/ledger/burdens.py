"""How much each key has made this program store and replay, in bytes or their worth in work."""

import msgspec

from p2p_universalis import rules
from p2p_universalis.ledger.tree import Sitting, Tree

KIB = 1024
REPLAYED_MOVE = 64
FORK = 4 * KIB
RARE_ENTRY = 64 * KIB
"""A start, a branch, an ask or a surplus ballot: small, but each makes lasting work for all."""
USUAL_BALLOTS = 4
"""Of one seat in one round."""


class StartedGame(msgspec.Struct, array_like=True):
    """What has grown from one start, on any line and in any branch."""

    scenes: int = 0
    seats: dict[bytes, int] = {}
    """Every key that has had a seat."""


class Burdens(msgspec.Struct, array_like=True):
    total: int = 0
    by_key: dict[bytes, int] = {}
    starts: dict[bytes, StartedGame] = {}

    def charge(self, key: bytes, cost: int) -> None:
        if cost:
            self.total += cost
            self.by_key[key] = self.by_key.get(key, 0) + cost

    def reached(self, tree: Tree, sitting: Sitting, scene: int) -> None:
        """The game has come to a new scene or roster."""
        started = self.starts.setdefault(first_start(tree, sitting.start), StartedGame())
        started.scenes = max(started.scenes, scene)
        started.seats |= sitting.seats


def first_start(tree: Tree, anchor: bytes) -> bytes:
    """The start itself, or the one from which a branch has grown."""
    while isinstance((node := tree.nodes[anchor]).action, rules.Branch):
        stem = tree.sitting_after(tree.nodes[node.parent])
        if stem.is_lobby:
            break
        anchor = stem.start
    return anchor
