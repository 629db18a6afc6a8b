"""Rival starts of one game, as a founder makes after restoring a backup from the lobby.

Each start opens a sitting of its own, so no majority of one need share a seat with a majority of
another. The founder's vote comes first, and keeps the honest seats together.
"""

from p2p_universalis.ledger.format2.finality import Finality
from p2p_universalis.ledger.tree import Node, Sitting, Tree


def provisional_start(tree: Tree, finality: Finality) -> Node | None:
    """The start to follow while none is final."""
    sittings = _first_sittings(tree, finality)
    chosen = min(
        sittings, key=lambda s: (not finality.latest(s, founder_of(tree, s)), s.root), default=None
    )
    return tree.nodes[chosen.root] if chosen else None


def may_vote_under(tree: Tree, finality: Finality, sitting: Sitting, key: bytes) -> bool:
    """Whether a seat may vote in the sitting of a start that is not final."""
    founder = founder_of(tree, sitting)
    if key != founder and not finality.latest(sitting, founder):
        return False
    rivals = (each for each in _first_sittings(tree, finality) if each.root != sitting.root)
    return not any(finality.latest(rival, key) for rival in rivals)


def splitting_founder(tree: Tree, finality: Finality) -> bytes | None:
    """The founder's key, if it has voted under two starts. That can split the rest for good."""
    sittings = _first_sittings(tree, finality)
    voted = [key for each in sittings if finality.latest(each, key := founder_of(tree, each))]
    return next((key for key in voted if voted.count(key) > 1), None)


def founder_of(tree: Tree, first: Sitting) -> bytes:
    """The key that made this start: the host, who alone has a say in the lobby."""
    return tree.sittings[tree.nodes[first.root].sitting].voters[0]


def _first_sittings(tree: Tree, finality: Finality) -> list[Sitting]:
    return [sitting for id in finality.starts if (sitting := tree.sittings[id]).format > 1]
