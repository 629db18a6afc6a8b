"""What happened in a move. Each event can be worded without the state.

Here are the events that several areas share; each other one is beside its rule. The events of one
`Accepted` all belong to move number `state.moves`, ballots aside.
"""

from enum import StrEnum, auto
from typing import Generic

from msgspec import Struct

from p2p_universalis.rules.actions import CallFine, Kind, M
from p2p_universalis.rules.state import Purse, State
from p2p_universalis.rules.world import FactKind


class Who(Struct, frozen=True, gc=False):
    """A player."""

    seat: int
    name: str


class Thing(Struct, frozen=True, gc=False):
    """A component, with its name or else its role ("guard#2") at that moment."""

    id: int
    label: str
    kind: Kind


class Event(Struct, frozen=True, tag_field="event", tag=True, omit_defaults=True, gc=False):
    """The base of every event."""


class Why(StrEnum):
    """Why coins moved."""

    START = auto()  # T1
    TENET = auto()  # a tenet or a house rule
    REPEAL = auto()
    BID = auto()  # from coins to the budget
    BID_PENALTY = auto()  # a withheld or uncovered bid that would have won
    BUDGET_LOST = auto()
    REFRESH = auto()
    TIME = auto()
    RESUME = auto()
    FADE = auto()
    INTERRUPT = auto()
    COMPONENT = auto()
    TRAIT = auto()  # bought or removed, names included
    FACT = auto()  # an event or a world fact
    ENTER = auto()
    EXIT = auto()
    TAKEOVER = auto()
    ELIMINATE = auto()
    RESTORE = auto()
    SENTENCE = auto()
    STAKE = auto()
    FINE = auto()
    SKIP_FINE = auto()
    DICE = auto()
    WINNINGS = auto()  # X11
    POCKETED = auto()  # from winnings to coins, X13
    REFUND = auto()  # a struck move's payments run backwards
    REINSTATED = auto()  # a refund runs backwards, D4
    ADJUSTMENT = auto()
    LEFT = auto()
    BAR = auto()
    GIFT = auto()
    SPOKEN = auto()  # A2


class CoinsMoved(Event, frozen=True):
    """One purse changed. A transfer between two purses gives two of these.

    The budget is booked to the player who won the scene.
    """

    who: Who
    purse: Purse
    amount: int  # negative: paid out
    balance: int
    why: Why
    other: Who | None = None  # the other end, unless that is the bank


class TurnBegan(Event, frozen=True):
    """`State.turn` has come to this player."""

    who: Who


class Passed(Event, frozen=True):
    who: Who
    skipped: bool = False  # excused, so the program passed for them


class BiddingOpened(Event, frozen=True):
    scene: int


class Framed(Event, frozen=True):
    """S3 is met."""

    scene: int


class FactAdded(Event, frozen=True):
    """A tenet, world fact, event, or fact of a departure."""

    by: Who
    id: int
    kind: FactKind
    text: str
    about: tuple[Thing, ...] = ()


class Struck(Event, frozen=True):
    """Moves were crossed out: the first, and those that could not stand without it."""

    moves: tuple[int, ...]
    texts: tuple[str, ...]
    undone_by: Who | None = None  # T5
    rules: tuple[int, ...] = ()  # the moves whose text is the record of a house rule


class Reinstated(Event, frozen=True):
    """Struck moves stand again, since the fact that won the challenge was disallowed."""

    moves: tuple[int, ...]


class VoteOpened(Event, Generic[M], frozen=True):
    by: Who
    motion: M | CallFine
    players: tuple[Who, ...] = ()  # whom the motion names
    text: str = ""  # the component or fact that it names
    unanimous: bool = False
    is_rule: bool = False  # the text is the record of a house rule


class Result(StrEnum):
    CARRIED = auto()
    DEFEATED = auto()
    WITHDRAWN = auto()
    LAPSED = auto()


class VoteClosed(Event, Generic[M], frozen=True):
    """The end of a motion, or of a fine that was never decided."""

    by: Who
    motion: M | CallFine
    result: Result
    players: tuple[Who, ...] = ()
    text: str = ""
    is_rule: bool = False  # the text is the record of a house rule


class Accepted(Struct, frozen=True):
    """An action or a closing that the rules accept."""

    state: State
    events: tuple[Event, ...]
