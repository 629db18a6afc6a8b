"""The kinds of action, and the few actions that a state holds. Each other one is beside its rule.

Actions and closings are signed as JSON: a permanent wire format. Players are named by seat;
components, traits and facts by id; moves by move number.
"""

from enum import StrEnum
from typing import TYPE_CHECKING, Generic, TypeGuard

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


class Action(Tagged, frozen=True):
    """Something that a player does. To decode one, use the `actions` of a `Ruleset`."""


class Telling(Action, frozen=True):
    """An action that changes the story. It can be challenged and taken back."""


class Purchase(Telling, frozen=True):
    """A telling that may also stand inside a sentence."""


class Motion(Tagged, frozen=True):
    """Something that the table votes on. It goes inside `Propose`."""


# Which actions, motions and purchases exist depends on the ruleset, so whatever holds one is
# generic. `Ruleset.decodable` fills these in.
if TYPE_CHECKING:
    from typing_extensions import TypeVar

    A = TypeVar("A", default=Action | Motion, covariant=True)
    M = TypeVar("M", default=Motion, covariant=True)
    P = TypeVar("P", default=Purchase, covariant=True)
else:
    from typing import TypeVar

    A, M, P = TypeVar("A"), TypeVar("M"), TypeVar("P")


class Propose(Action, Generic[M], frozen=True, tag="propose"):
    """Open a vote. The proposer counts as a yes, except on `Seat` and `Reseat`."""

    motion: M


class SetRule(Telling, frozen=True, tag="rule"):
    """Buy a house rule as a tenet (H1).

    refresh, takeover: `number`. scenes, interrupt, reply-within (seconds): `number`, or OFF.
    skip-fine: `number`, with or without EACH. The other keys take only an `option`.
    """

    key: RuleKey
    number: int | None = None
    option: Option | None = None


class CallFine(Action, frozen=True, tag="fine"):
    """Call for a fine on another player (D6)."""

    seat: int
    reason: str


# Ballots: `apply` only records them in the open round.


class Bid(Action, frozen=True, tag="bid"):
    """Bid for the next scene (S1)."""

    amount: int


class Vote(Action, frozen=True, tag="vote"):
    """Vote on the top motion or fine; agree or object to a roll."""

    yes: bool


class Roll(Action, frozen=True, tag="roll"):
    """The faces of real dice: one's own pool, or that of an excused `owner` (X9, T6)."""

    faces: tuple[int, ...]
    owner: int | None = None


Ballot = Bid | Vote | Roll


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


class BidsSealed(Tagged, frozen=True, tag="seal"):
    """These seats, in rising order, have fixed their bids. Only `BidsOpened` can follow."""

    seats: tuple[int, ...]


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


class ThrownInDoubt(Thrown, frozen=True, tag="thrown-in-doubt"):
    """Sealed dice, less the secrets of seats that are no leads, had sealed, and were excused."""

    withheld: tuple[int, ...] = ()


ClosingV1 = BidsOpened | Decided | FineVoted | Thrown
Closing = ClosingV1 | BidsSealed | ThrownInDoubt
