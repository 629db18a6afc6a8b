"""What happened in a move. Each event can be worded without the state.

The events of one `Accepted` all belong to move number `state.moves`, ballots aside.
"""

from enum import StrEnum, auto

from msgspec import Struct

from p2p_universalis.rules.actions import CallFine, Kind, Motion, Party, SetRule, Side, When
from p2p_universalis.rules.state import Purse, State
from p2p_universalis.rules.world import FactKind, Origin


class Who(Struct, frozen=True, gc=False):
    """A player."""

    seat: int
    name: str


class Thing(Struct, frozen=True, gc=False):
    """A component, with its name or else its role ("guard#2") at that moment."""

    id: int
    label: str
    kind: Kind


class Happened(Struct, frozen=True, tag_field="event", tag=True, omit_defaults=True, gc=False):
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


class CoinsMoved(Happened, frozen=True):
    """One purse changed. A transfer between two purses gives two of these.

    The budget is booked to the player who won the scene.
    """

    who: Who
    purse: Purse
    amount: int  # negative: paid out
    balance: int
    why: Why
    other: Who | None = None  # the other end, unless that is the bank


# The table.


class Joined(Happened, frozen=True):
    who: Who


class Left(Happened, frozen=True):
    """Dismissed, removed, or left behind by a branch."""

    who: Who


class Arranged(Happened, frozen=True):
    order: tuple[Who, ...]


class Started(Happened, frozen=True):
    order: tuple[Who, ...]
    coins: int


class Excused(Happened, frozen=True):
    who: Who


class Returned(Happened, frozen=True):
    who: Who


class Reseated(Happened, frozen=True):
    who: Who


class Branched(Happened, frozen=True):
    by: Who
    kept: tuple[Who, ...]


class GameEnded(Happened, frozen=True):
    by_vote: bool  # otherwise the scene limit


# Turns.


class TurnBegan(Happened, frozen=True):
    """`State.turn` has come to this player."""

    who: Who


class Passed(Happened, frozen=True):
    who: Who
    skipped: bool = False  # excused, so the program passed for them


class Interrupted(Happened, frozen=True):
    by: Who
    narrator: Who


# Bids and scenes.


class BiddingOpened(Happened, frozen=True):
    scene: int


class BidSealed(Happened, frozen=True):
    """A ballot was recorded."""

    who: Who


class BidsRevealed(Happened, frozen=True):
    """The scene opens."""

    scene: int
    bids: tuple[tuple[Who, int], ...]
    framer: Who
    budget: int
    tie: bool = False
    withheld: tuple[Who, ...] = ()
    void: tuple[Who, ...] = ()  # in `bids`, but could not win


class Disclosed(Happened, frozen=True):
    who: Who
    scene: int
    amount: int
    would_have_won: bool


class Forgiven(Happened, frozen=True):
    who: Who


class TimeSet(Happened, frozen=True):
    by: Who
    when: When
    text: str


class SceneFollowed(Happened, frozen=True):
    """An earlier scene was continued (S4) or resumed (S5)."""

    by: Who
    scene: int
    resumed: bool
    stage: tuple[Thing, ...]  # what came back


class Framed(Happened, frozen=True):
    """S3 is met."""

    scene: int


class SceneEnded(Happened, frozen=True):
    by: Who
    scene: int
    faded: bool


# The story.


class Narrated(Happened, frozen=True):
    """Colour, or a sentence; the events of a sentence's purchases follow it."""

    by: Who
    text: str
    paid: tuple[tuple[int, int], ...] = ()  # (start, end) of each part


class Spoke(Happened, frozen=True):
    by: Who
    character: Thing
    text: str


class FactAdded(Happened, frozen=True):
    """A tenet, world fact, event, or fact of a departure."""

    by: Who
    id: int
    kind: FactKind
    text: str
    about: tuple[Thing, ...] = ()


class RuleSet(Happened, frozen=True):
    by: Who
    id: int
    rule: SetRule


class Repealed(Happened, frozen=True):
    by: Who
    id: int
    kind: FactKind
    text: str


class Created(Happened, frozen=True):
    """A new component. For a place on stage, `PlaceChanged` follows."""

    by: Who
    thing: Thing
    on_stage: bool
    is_template: bool = False
    template: Thing | None = None


class PlaceChanged(Happened, frozen=True):
    by: Who
    place: Thing
    old: Thing | None = None


class Entered(Happened, frozen=True):
    by: Who
    thing: Thing


class Exited(Happened, frozen=True):
    by: Who
    thing: Thing


class TraitAdded(Happened, frozen=True):
    """`kind` is NAME, TRAIT or FLAW. `thing` has its label from before."""

    by: Who
    thing: Thing
    id: int
    kind: FactKind
    text: str
    times: int = 1  # P1


class TraitRemoved(Happened, frozen=True):
    by: Who
    thing: Thing
    id: int
    kind: FactKind
    text: str


class Eliminated(Happened, frozen=True):
    by: Who
    thing: Thing
    importance: int


class Restored(Happened, frozen=True):
    by: Who
    thing: Thing
    importance: int


class ControlTaken(Happened, frozen=True):
    by: Who
    thing: Thing
    previous: Who
    adjusted: bool = False  # handed over by a vote, or because its controller left


class Claimed(Happened, frozen=True):
    by: Who
    thing: Thing


# Disputes and votes.


class Challenged(Happened, frozen=True):
    by: Who
    author: Who
    move: int
    text: str  # of the challenged statement
    reason: str
    is_rule: bool = False  # the text is the record of a house rule


class Escalated(Happened, frozen=True):
    by: Who
    order: tuple[Who, ...]


class Staked(Happened, frozen=True):
    by: Who
    party: Party
    amount: int
    fact: str = ""  # the text cited
    is_rule: bool = False  # the text is the record of a house rule


class Ending(StrEnum):
    """How a challenge ended."""

    CONCEDED = auto()
    WITHDRAWN = auto()
    UPHELD = auto()  # the challenger won
    REJECTED = auto()


class ChallengeEnded(Happened, frozen=True):
    """It comes again if a disallowed fact overturns the result. Weights include doubling."""

    challenger: Who
    author: Who
    ending: Ending
    challenger_weight: int = 0
    author_weight: int = 0


class Struck(Happened, frozen=True):
    """Moves were crossed out: the first, and those that could not stand without it."""

    moves: tuple[int, ...]
    texts: tuple[str, ...]
    undone_by: Who | None = None  # T5
    rules: tuple[int, ...] = ()  # the moves whose text is the record of a house rule


class Reinstated(Happened, frozen=True):
    """Struck moves stand again, since the fact that won the challenge was disallowed."""

    moves: tuple[int, ...]


class FineQueued(Happened, frozen=True):
    """A fine will be heard after the present bid, roll or dispute."""

    by: Who
    accused: Who
    reason: str


class VoteOpened(Happened, frozen=True):
    by: Who
    motion: Motion | CallFine
    players: tuple[Who, ...] = ()  # whom the motion names
    text: str = ""  # the component or fact that it names
    unanimous: bool = False
    is_rule: bool = False  # the text is the record of a house rule


class Voted(Happened, frozen=True):
    """A ballot was recorded."""

    who: Who
    yes: bool


class Result(StrEnum):
    CARRIED = auto()
    DEFEATED = auto()
    WITHDRAWN = auto()
    LAPSED = auto()


class VoteClosed(Happened, frozen=True):
    """The end of a motion, or of a fine that was never decided."""

    by: Who
    motion: Motion | CallFine
    result: Result
    players: tuple[Who, ...] = ()
    text: str = ""
    is_rule: bool = False  # the text is the record of a house rule


class FineDecided(Happened, frozen=True):
    accuser: Who
    accused: Who
    yes: tuple[Who, ...]
    no: tuple[Who, ...]
    payer: Who | None  # None on a tie
    amount: int  # really paid


# Complications.


class ComplicationStarted(Happened, frozen=True):
    by: Who
    targets: tuple[Thing, ...]
    defenders: tuple[Who, ...]
    source: Thing | None = None
    obstacle: bool = False


class SideJoined(Happened, frozen=True):
    who: Who
    side: Side


class PoolChanged(Happened, frozen=True):
    by: Who | None  # None for a tie die
    owner: Who
    count: int  # negative: dice were taken away
    size: int
    origin: Origin
    text: str = ""  # the trait or fact
    why: str = ""
    thing: Thing | None = None
    harmful: bool = False
    is_rule: bool = False  # the text is the record of a house rule


class RollOpened(Happened, frozen=True):
    sealed: bool


class FacesEntered(Happened, frozen=True):
    """A ballot was recorded."""

    by: Who
    owner: Who
    faces: tuple[int, ...]


class Hand(Struct, frozen=True, gc=False):
    """One pool as it fell."""

    who: Who
    side: Side
    faces: tuple[int, ...]
    successes: int
    total: int  # the sum of the successful faces


class DiceRolled(Happened, frozen=True):
    """One throw. After a tie come a `PoolChanged` for each tie die, and another throw."""

    attempt: int  # from 1
    hands: tuple[Hand, ...]
    winner: Side | None  # None: a tie
    forfeit: Who | None = None


class Payout(Struct, frozen=True, gc=False):
    """A winner gets the sum of their successful faces; a loser, a coin for each die."""

    who: Who
    won: bool
    faces: tuple[int, ...]
    amount: int
    forfeited: bool = False


class OutcomeBegan(Happened, frozen=True):
    winner: Side
    payouts: tuple[Payout, ...]  # in the order of narration


class ComplicationEnded(Happened, frozen=True):
    lapsed: bool  # unrolled and unpaid


Event = (
    CoinsMoved | Joined | Left | Arranged | Started | Excused | Returned | Reseated | Branched
    | GameEnded | TurnBegan | Passed | Interrupted | BiddingOpened | BidSealed | BidsRevealed
    | Disclosed | Forgiven | TimeSet | SceneFollowed | Framed | SceneEnded | Narrated | Spoke
    | FactAdded | RuleSet | Repealed | Created | PlaceChanged | Entered | Exited | TraitAdded
    | TraitRemoved | Eliminated | Restored | ControlTaken | Claimed | Challenged | Escalated
    | Staked | ChallengeEnded | Struck | Reinstated | FineQueued | VoteOpened | Voted | VoteClosed
    | FineDecided | ComplicationStarted | SideJoined | PoolChanged | RollOpened | FacesEntered
    | DiceRolled | OutcomeBegan | ComplicationEnded
)  # fmt: skip


class Accepted(Struct, frozen=True):
    """An action or a closing that the rules accept."""

    state: State
    events: tuple[Event, ...]
