"""What the book cannot learn from the state: each component's moves, and each scene's words."""

from collections import defaultdict
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from p2p_universalis.rules import Event, events, fold
from p2p_universalis.table.table import Table

SLICE = 200
"""How many passages are read between two keystrokes."""


class StoryIndex:
    def __init__(self, rewinds: int) -> None:
        self.rewinds = rewinds
        self.length = 0
        self.moves: defaultdict[int, list[int]] = defaultdict(list)
        self._words: list[list[tuple[int, str]]] = [[]]  # by scene

    def read_on(self, table: Table) -> bool:
        """Read one more slice. Returns whether that was the last."""
        for number in range(self.length, min(self.length + SLICE, table.length)):
            words = []
            concerned: set[int] = set()
            for event in table.passage(number).events:
                if isinstance(event, events.BidsRevealed):
                    self._words.append([])
                concerned.update(thing.id for thing in _things(event))
                if isinstance(event, _WORDY):
                    words.append(event.text)
            for component in concerned:
                self.moves[component].append(number)
            if words:
                self._words[-1].append((number, fold(" ".join(words))))
            self.length = number + 1
        return self.length >= table.length

    def saying(self, scene: int, word: str) -> Iterator[int]:
        """The moves of a scene that hold this folded word."""
        told = self._words[scene] if scene < len(self._words) else ()
        return (move for move, text in told if word in text)


_WORDY = (
    events.Narrated, events.Spoke, events.FactAdded, events.TraitAdded, events.Unveiled,
    events.Titled, events.Aimed, events.Spent,
)  # fmt: skip
_KEPT: WeakKeyDictionary[Table, StoryIndex] = WeakKeyDictionary()


def story_index(table: Table) -> StoryIndex:
    """A table's index outlives the screen, so that a long game is read through only once."""
    if table not in _KEPT or _KEPT[table].rewinds != table.rewinds:
        _KEPT[table] = StoryIndex(table.rewinds)
    return _KEPT[table]


def _things(event: Event) -> tuple[events.Thing, ...]:
    match event:
        case (
            events.Created()
            | events.Entered()
            | events.Exited()
            | events.TraitAdded()
            | events.TraitRemoved()
            | events.Eliminated()
            | events.Restored()
            | events.ControlTaken()
            | events.Claimed()
            | events.Barred()
            | events.Unveiled()
        ):
            return (event.thing,)
        case events.PlaceChanged():
            return (event.place,)
        case events.FactAdded():
            return event.about
        case events.SceneFollowed():
            return event.stage
        case events.ComplicationStarted():
            return (*event.targets, event.source) if event.source else event.targets
    return ()
