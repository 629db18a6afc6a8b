"""The line that a player is shown. It follows the ledger's choice, but not far back unasked."""

from dataclasses import dataclass

from p2p_universalis.ledger.archive import Archive, CachedMap, numbered
from p2p_universalis.ledger.tree import Node, Tree

FEW = 3
"""How many acknowledged moves may be taken back without asking the player."""
MAX_CUT_SCENE = 2000


@dataclass(frozen=True)
class Rewind:
    """What following another line would take back."""

    moves: int
    acknowledged: int
    reveals: bool

    @property
    def deep(self) -> bool:
        return self.reveals or self.acknowledged > FEW


class Story:
    def __init__(self, archive: Archive, tree: Tree, tip: bytes | None) -> None:
        self._tree = tree
        self.line: CachedMap[bytes] = CachedMap(archive, "line", bytes)
        self.tip = tip
        self.length = tree.nodes[tip].depth + 1 if tip else 0
        self._listed = self.length
        """How much of `line` is right. It may go on beyond the tip."""

    def __getitem__(self, depth: int) -> Node:
        if not 0 <= depth < self.length:
            raise IndexError(depth)
        return self._tree.nodes[self.line[numbered(depth)]]

    def __contains__(self, node: Node) -> bool:
        return node.depth < self.length and self.line[numbered(node.depth)] == node.id

    def dropped_for(self, tip: Node) -> list[Node]:
        """The nodes that following `tip` would take off the story."""
        return self._dropped(self._new_part(tip), tip)

    def rewind_to(self, tip: Node) -> Rewind:
        dropped = self.dropped_for(tip)
        firm = [place for place, node in enumerate(dropped, 1) if self._tree.has_majority(node)]
        return Rewind(len(dropped), max(firm, default=0), any(node.reveals for node in dropped))

    def follow(self, tip: Node) -> list[Node]:
        """Make `tip` the end of the story. Returns the nodes that leave it, earliest first."""
        new = self._new_part(tip)
        dropped = self._dropped(new, tip)
        self._list(new)
        self.tip, self.length = tip.id, tip.depth + 1
        return dropped

    def prepare(self, later: Node) -> None:
        """List the way to a node below the tip while it is in memory, to follow it later."""
        self._list(self._new_part(later))

    def cut_scenes(self, forks: list[bytes]) -> list[list[Node]]:
        """Each lost line that leaves the story at one of these nodes, with all its twigs."""
        scenes = []
        for fork in (self._tree.nodes[id] for id in forks):
            if fork in self:
                lost = (self._tree.nodes[child] for child in fork.children)
                scenes += [self._below(node) for node in lost if node not in self]
        return [scene for scene in scenes if scene]

    def _below(self, top: Node) -> list[Node]:
        found: list[Node] = []
        stack = [top.id]
        while stack and len(found) < MAX_CUT_SCENE:
            node = self._tree.nodes[stack.pop()]
            # Format 2 shows only dice that are final, so that nobody sees a second roll.
            if not (node.sealed_roll and self._tree.sittings[node.sitting].format > 1):
                found.append(node)
                stack += reversed(node.children)
        return found

    def _list(self, new: list[tuple[int, bytes]]) -> None:
        for depth, id in new:
            self.line.put(numbered(depth), id)
        if new:
            self._listed = new[0][0] + 1

    def _new_part(self, tip: Node) -> list[tuple[int, bytes]]:
        new = []
        for node in self._tree.ancestors(tip):
            if node.depth < self._listed and self.line[numbered(node.depth)] == node.id:
                break
            new.append((node.depth, node.id))
        return new

    def _dropped(self, new: list[tuple[int, bytes]], tip: Node) -> list[Node]:
        return [self[depth] for depth in range(tip.depth + 1 - len(new), self.length)]
