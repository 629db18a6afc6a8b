"""What players do, and how rounds close. These are signed as JSON: a permanent wire format.

Players are named by seat; components, traits and facts by id; moves by move number.
"""

from enum import StrEnum
from typing import TypeGuard

from msgspec import Struct

from p2p_universalis.rules.house import Option, RuleKey


class Kind(StrEnum):
    """What a component is."""

    CHARACTER = "character"
    PLACE = "place"
    PROP = "prop"


class When(StrEnum):
    """The time of a scene."""

    NOW = "now"
    PAST = "past"
    FUTURE = "future"


class Side(StrEnum):
    """A side of a complication."""

    INITIATORS = "initiators"
    TARGETS = "targets"

    @property
    def other(self) -> "Side":
        return Side.TARGETS if self is Side.INITIATORS else Side.INITIATORS


class Party(StrEnum):
    """A side of a challenge."""

    CHALLENGER = "challenger"
    AUTHOR = "author"


class Tagged(Struct, frozen=True, tag_field="do", forbid_unknown_fields=True, omit_defaults=True):
    """The base of every action, motion and closing."""


# The lobby: the host only.


class Admit(Tagged, frozen=True, tag="admit"):
    """Seat a player, last in the order (T1)."""

    name: str
    key: bytes = b""


class Dismiss(Tagged, frozen=True, tag="dismiss"):
    """Turn a seated player away."""

    seat: int


class Arrange(Tagged, frozen=True, tag="arrange"):
    """Set the turn order: every seated player, once (T1)."""

    order: tuple[int, ...]


class Start(Tagged, frozen=True, tag="start"):
    """Hand out the coins and open the tenet round (T1, T2)."""


# Tenets.


class Tenet(Tagged, frozen=True, tag="tenet"):
    """Buy a tenet (T2, T3)."""

    text: str


class SetRule(Tagged, frozen=True, tag="rule"):
    """Buy a house rule as a tenet (H1).

    refresh, takeover: `number`. scenes, interrupt, reply-within (seconds): `number`, or OFF.
    skip-fine: `number`, with or without EACH. The other keys take only an `option`.
    """

    key: RuleKey
    number: int | None = None
    option: Option | None = None


class Repeal(Tagged, frozen=True, tag="repeal"):
    """Repeal a tenet, a house rule or a world fact (T5)."""

    fact: int


class Claim(Tagged, frozen=True, tag="claim"):
    """Claim a character as one's own (H1, own-characters)."""

    component: int


# Scenes and turns.


class SetTime(Tagged, frozen=True, tag="time"):
    """Set the time of the scene (S3)."""

    when: When
    text: str = ""


class Continue(Tagged, frozen=True, tag="continue"):
    """Continue the scene just ended (S4)."""


class Resume(Tagged, frozen=True, tag="resume"):
    """Resume a finished scene (S5)."""

    scene: int


class EndScene(Tagged, frozen=True, tag="end"):
    """End the scene, and perhaps fade it (S6)."""

    fade: bool = False


class Pass(Tagged, frozen=True, tag="pass"):
    """Pass: a tenet (T2), the turn (U1), a stake (D3) or the outcome (X13)."""


class Interrupt(Tagged, frozen=True, tag="interrupt"):
    """Take the turn (U2)."""


class Colour(Tagged, frozen=True, tag="colour"):
    """Narrate for free (T4), or finish an interrupted sentence (U3)."""

    text: str


class Dialogue(Tagged, frozen=True, tag="dialogue"):
    """Speak for a character that one controls, in or out of turn (T4)."""

    component: int
    text: str


class Undo(Tagged, frozen=True, tag="undo"):
    """Take back one's own latest purchase or colour (T5)."""


# Components and facts.


class Create(Tagged, frozen=True, tag="create"):
    """Create a component (C1) or a template (P2). A place on stage replaces the old one (C8)."""

    kind: Kind
    role: str
    off_stage: bool = False
    template: bool = False


class Instantiate(Tagged, frozen=True, tag="instance"):
    """Create an instance of a template (P2). An empty role means the template's."""

    template: int
    role: str = ""
    off_stage: bool = False


class Enter(Tagged, frozen=True, tag="enter"):
    """Bring a known component on stage (C7). A place replaces the old one (S3, C8)."""

    component: int


class Exit(Tagged, frozen=True, tag="exit"):
    """Take a character or prop off stage (C7)."""

    component: int


class Take(Tagged, frozen=True, tag="take"):
    """Take control of a component on stage (C10)."""

    component: int


class Name(Tagged, frozen=True, tag="name"):
    """Name a component that has no name (C2)."""

    component: int
    text: str


class AddTrait(Tagged, frozen=True, tag="trait"):
    """Buy a trait (C2), or the same one again (P1)."""

    component: int
    text: str
    harmful: bool = False


class RemoveTrait(Tagged, frozen=True, tag="untrait"):
    """Remove a trait or the name (C2). `trait` is the id of a fact in `Component.traits`."""

    component: int
    trait: int


class AddEvent(Tagged, frozen=True, tag="event"):
    """Buy an event, which may concern components (C3)."""

    text: str
    about: tuple[int, ...] = ()


class AddFact(Tagged, frozen=True, tag="fact"):
    """Buy a standing fact about the world (C3)."""

    text: str


class Eliminate(Tagged, frozen=True, tag="eliminate"):
    """Eliminate a component, with up to one fact for each coin (C5)."""

    component: int
    facts: tuple[str, ...] = ()


class Restore(Tagged, frozen=True, tag="restore"):
    """Restore an eliminated component, off stage (C6)."""

    component: int


Purchase = (
    Create | Instantiate | Enter | Exit | Take | Name | AddTrait | RemoveTrait | AddEvent
    | AddFact | Eliminate | Restore | SetTime | Tenet
)  # fmt: skip


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A purchase inside a sentence. It pays for `text[start:end]`; spans must not overlap."""

    purchase: Purchase
    start: int = 0
    end: int = 0


class Sentence(Tagged, frozen=True, tag="sentence"):
    """Prose with purchases inside it: one move, all or nothing. See `made_by`."""

    text: str
    parts: tuple[Part, ...]


def made_by(part: int) -> int:
    """The id by which later parts of a sentence name the component that `parts[part]` creates."""
    return -1 - part


# Challenges and fines.


class Challenge(Tagged, frozen=True, tag="challenge"):
    """Challenge a move, by default the latest statement (D1)."""

    reason: str
    move: int | None = None


class Concede(Tagged, frozen=True, tag="concede"):
    """The author gives way (D2)."""


class Withdraw(Tagged, frozen=True, tag="withdraw"):
    """Withdraw one's own latest motion, else one's challenge (D2), else one's unheard fine."""


class Escalate(Tagged, frozen=True, tag="escalate"):
    """Go from talk to stakes (D2)."""


class Stake(Tagged, frozen=True, tag="stake"):
    """Back a side of the challenge (D3), perhaps citing a fact or a trait (D4)."""

    party: Party
    amount: int
    fact: int | None = None


class CallFine(Tagged, frozen=True, tag="fine"):
    """Call for a fine on another player (D6)."""

    seat: int
    reason: str


# Complications.


class Conflict(Tagged, frozen=True, tag="conflict"):
    """Start a complication against others' components, with one's own as its `source` (X1)."""

    targets: tuple[int, ...]
    source: int | None = None


class Obstacle(Tagged, frozen=True, tag="obstacle"):
    """Start a complication by buying dice, in or out of turn (X1)."""

    targets: tuple[int, ...]
    dice: int
    why: str = ""


class JoinSide(Tagged, frozen=True, tag="side"):
    """Join a side, for good (X2)."""

    side: Side


class Draw(Tagged, frozen=True, tag="draw"):
    """Draw on a participant's trait (X4), or on its template's (P2).

    Without `opponent`, the controller's pool gains a die (helpful) or loses one (harmful).
    With it, that opposing pool loses a die (helpful) or gains one (harmful).
    """

    component: int
    trait: int
    harmful: bool = False
    opponent: int | None = None
    why: str = ""


class DrawFact(Tagged, frozen=True, tag="draw-fact"):
    """Draw on a fact that is no trait: a die for oneself, or one less for `opponent` (X5)."""

    fact: int
    opponent: int | None = None
    why: str = ""


class BuyDice(Tagged, frozen=True, tag="dice"):
    """Buy dice for one's own pool, or remove them from `opponent`'s (X7)."""

    count: int
    opponent: int | None = None
    why: str = ""


# Motions, which go inside `Propose`.


class Excuse(Tagged, frozen=True, tag="excuse"):
    """Go on without absent players (T6)."""

    seats: tuple[int, ...]


class Seat(Tagged, frozen=True, tag="seat"):
    """Seat a latecomer, between scenes or in the tenet round (T1)."""

    name: str
    key: bytes = b""


class Remove(Tagged, frozen=True, tag="remove"):
    """Unseat a player. To leave, propose one's own removal."""

    seat: int


class Reseat(Tagged, frozen=True, tag="reseat"):
    """Move a seat to a new key."""

    seat: int
    key: bytes


class Forgive(Tagged, frozen=True, tag="forgive"):
    """Cancel the debts of a player's withheld bids."""

    seat: int


class Finish(Tagged, frozen=True, tag="finish"):
    """End the game (S8)."""


class AdjustCoins(Tagged, frozen=True, tag="adjust-coins"):
    """Give a player coins from the bank, or with `take`, take them (H2)."""

    seat: int
    amount: int
    take: bool = False
    why: str = ""


class AdjustControl(Tagged, frozen=True, tag="adjust-control"):
    """Hand a component on stage to a player (H2)."""

    component: int
    seat: int
    why: str = ""


class AdjustTurn(Tagged, frozen=True, tag="adjust-turn"):
    """Hand the turn to a player (H2)."""

    seat: int
    why: str = ""


class Disallow(Tagged, frozen=True, tag="disallow"):
    """Rule that a cited fact has no bearing, while staking or right after it (D4)."""

    fact: int


class Resolve(Tagged, frozen=True, tag="resolve"):
    """Roll the complication; only the narrator proposes it (X8)."""


class CallOff(Tagged, frozen=True, tag="call-off"):
    """Drop the complication unpaid; all must agree (X8)."""


Motion = (
    Excuse | Seat | Remove | Reseat | Forgive | Finish | AdjustCoins | AdjustControl | AdjustTurn
    | Disallow | Resolve | CallOff
)  # fmt: skip


class Propose(Tagged, frozen=True, tag="propose"):
    """Open a vote. The proposer counts as a yes, except on `Seat` and `Reseat`."""

    motion: Motion


class Return(Tagged, frozen=True, tag="return"):
    """Come back after being excused (T6)."""


class Branch(Tagged, frozen=True, tag="branch"):
    """Go on with only these seats, the author's among them, without a vote (G6)."""

    keep: tuple[int, ...]


class Disclose(Tagged, frozen=True, tag="disclose"):
    """Open a withheld bid. The ledger checks it against the debt's token."""

    scene: int
    amount: int
    salt: bytes = b""


# Ballots: `apply` only records them in the open round.


class Bid(Tagged, frozen=True, tag="bid"):
    """Bid for the next scene (S1)."""

    amount: int


class Vote(Tagged, frozen=True, tag="vote"):
    """Vote on the top motion or fine; agree or object to a roll."""

    yes: bool


class Roll(Tagged, frozen=True, tag="roll"):
    """The faces of real dice: one's own pool, or that of an excused `owner` (X9, T6)."""

    faces: tuple[int, ...]
    owner: int | None = None


Ballot = Bid | Vote | Roll

Telling = (
    Purchase | Sentence | Colour | Dialogue | SetRule | Repeal | Claim | Continue | Resume
    | EndScene | Conflict | Obstacle | JoinSide | Draw | DrawFact | BuyDice
)  # fmt: skip
"""The actions that change the story, and are played again when an earlier one is struck."""

Action = (
    Telling | Ballot | Admit | Dismiss | Arrange | Start | Pass | Interrupt | Undo | Challenge
    | Concede | Withdraw | Escalate | Stake | CallFine | Propose | Return | Branch | Disclose
)  # fmt: skip


def is_ballot(action: Action) -> TypeGuard[Ballot]:
    """Whether the action belongs to a round, and so is no move."""
    return isinstance(action, Bid | Vote | Roll)


# Closings: what `close` applies. Ballots with the same effect give equal closings.

Throw = tuple[tuple[int, tuple[int, ...]], ...]
"""(seat, faces) for every pool that has dice, in seat order from the complication's starter."""


class BidsOpened(Tagged, frozen=True, tag="bids"):
    """(seat, amount) of each open bid, and (seat, token) of each withheld one."""

    bids: tuple[tuple[int, int], ...]
    withheld: tuple[tuple[int, bytes], ...] = ()


class Decided(Tagged, frozen=True, tag="decided"):
    """The top motion is carried or not."""

    carried: bool


class FineVoted(Tagged, frozen=True, tag="fine-voted"):
    """Who voted for and against the fine, each in rising order of seat."""

    yes: tuple[int, ...]
    no: tuple[int, ...]


class Thrown(Tagged, frozen=True, tag="thrown"):
    """Sealed dice: every throw up to the decisive one. Table dice: one throw, tied or not."""

    throws: tuple[Throw, ...]
    forfeit: int | None = None


Closing = BidsOpened | Decided | FineVoted | Thrown
