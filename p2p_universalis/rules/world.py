"""The things of the story: facts, components, scenes and the complication."""

from enum import StrEnum, auto

from msgspec import Struct

from p2p_universalis.rules.actions import Kind, SetRule, Side, Throw, When
from p2p_universalis.rules.limits import IDS_PER_MOVE


class Record(Struct, frozen=True, array_like=True, gc=False):
    """A part of the state. Records never form cycles, so the collector need not visit them."""


class FactKind(StrEnum):
    TENET = auto()
    RULE = auto()  # a tenet that the program enforces
    WORLD = auto()
    EVENT = auto()
    TIME = auto()
    DEPARTURE = auto()  # stated with an elimination
    ROLE = auto()
    NAME = auto()
    TRAIT = auto()
    FLAW = auto()  # a harmful trait
    LINK = auto()  # these three are traits that point at another component
    OWNS = auto()
    MEMBER = auto()
    SECRET = auto()  # it becomes a TRAIT once unveiled


TRAIT_KINDS = (
    FactKind.ROLE, FactKind.NAME, FactKind.TRAIT, FactKind.FLAW,
    FactKind.LINK, FactKind.OWNS, FactKind.MEMBER, FactKind.SECRET,
)  # fmt: skip


class Fact(Record, frozen=True):
    """Anything that was paid for (T4). Traits and tenets are facts too."""

    id: int  # derived from the move number, so ids rise in order of play
    kind: FactKind
    text: str  # of a house rule: its key and value, such as "dice table"
    author: int
    scene: int  # 0 in the tenet round
    about: tuple[int, ...] = ()  # components; of a trait: whose it is, then what it points at
    removed: int | None = None  # the move that removed or repealed it
    rule: SetRule | None = None
    words: str = ""  # of a link: its text without the other component
    seal: bytes = b""  # of a secret
    formerly: tuple[str, ...] = ()  # its latest earlier texts (A1)

    @property
    def move(self) -> int:
        """0 if it came with the world (A6), and so is nobody's."""
        return self.id // IDS_PER_MOVE


class Component(Record, frozen=True):
    """A character, place or prop, or a template for them."""

    id: int  # also the id of its role
    kind: Kind
    traits: tuple[Fact, ...]  # those it has now, oldest first: the role leads
    controller: int | None = None  # None off stage
    eliminated: bool = False
    is_template: bool = False
    template: int | None = None  # of an instance
    appearances: tuple[int, ...] = ()  # scene numbers
    linked: tuple[int, ...] = ()  # the traits of others that point at it

    @property
    def role(self) -> str:
        return self.traits[0].text

    @property
    def name(self) -> str | None:
        for trait in self.traits:
            if trait.kind is FactKind.NAME:
                return trait.text
        return None

    @property
    def author(self) -> int:
        return self.traits[0].author

    @property
    def scene(self) -> int:
        """The scene in which it was created."""
        return self.traits[0].scene


class Scene(Record, frozen=True):
    """An open or finished scene. A finished one keeps its closing place and cast."""

    number: int
    framer: int  # who won the bid; `acting_framer` tells who has the powers
    bid: int
    opened: int  # move number
    place: int | None = None
    cast: tuple[int, ...] = ()  # characters and props on stage
    when: When | None = None
    time: str = ""
    follows: int | None = None  # the scene that it continues or resumes
    resumed: bool = False
    framed: bool = False  # S3 has been met
    ended: bool = False
    faded: bool = False
    title: str = ""
    barred: tuple[int, ...] = ()

    @property
    def stage(self) -> tuple[int, ...]:
        """The place, then the cast."""
        return self.cast if self.place is None else (self.place, *self.cast)


class Origin(StrEnum):
    """Where dice came from, or what took them away."""

    TRAIT = auto()
    FACT = auto()
    BOUGHT = auto()
    OBSTACLE = auto()
    TIE = auto()


class DiceSource(Record, frozen=True):
    """One change to a pool."""

    origin: Origin
    count: int  # negative: dice were taken away
    by: int | None  # None for a tie die
    move: int
    text: str = ""  # the trait or fact
    why: str = ""
    component: int | None = None


class Pool(Record, frozen=True):
    """A player's dice (X2). `size` is the sum of the counts of its sources."""

    seat: int
    side: Side
    size: int = 0
    sources: tuple[DiceSource, ...] = ()


class OutcomeChange(StrEnum):
    """What a later narrator of an outcome may not reverse (X12)."""

    ADDED = auto()
    REMOVED = auto()
    EXITED = auto()
    ELIMINATED = auto()
    RESTORED = auto()


class Settled(Record, frozen=True):
    """One such change. `fact` is the trait added or removed."""

    seat: int
    change: OutcomeChange
    component: int
    fact: int | None = None


class Complication(Record, frozen=True):
    """The open complication, from its start to the end of its outcome."""

    starter: int
    opened: int  # move number
    source: int | None
    targets: tuple[int, ...]
    pools: tuple[Pool, ...]  # in seat order from the starter
    committed: tuple[int, ...]
    drawn: tuple[tuple[int, int], ...] = ()  # (component, trait), or (0, fact)
    throws: tuple[Throw, ...] = ()  # so far: all but a decisive one were ties
    winner: Side | None = None  # set once rolled
    rolled: int = 0  # the move of the latest throw
    settled: tuple[Settled, ...] = ()
    aim: str = ""

    def pool(self, seat: int) -> Pool | None:
        for pool in self.pools:
            if pool.seat == seat:
                return pool
        return None

    def dice(self, side: Side) -> int:
        return sum(pool.size for pool in self.pools if pool.side is side)
