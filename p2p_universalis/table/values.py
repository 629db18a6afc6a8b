"""What a table tells its front ends, besides the state of the game. Values only, no words."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from msgspec import Struct

from p2p_universalis import rules


class TableRefusal(StrEnum):
    """Why the table, rather than the rules, does not take something."""

    NO_SEAT = auto()
    """A spectator, a newcomer who is not seated yet, or someone who has left."""
    REWIND = auto()
    """A deep rewind awaits the player's answer."""
    ROLL_PENDING = auto()
    """The dice have fallen, and the table has yet to confirm them."""
    DISK_FULL = auto()
    DAMAGED = auto()
    """The store is being set aside and refilled; try again in a moment."""
    TOO_LONG = auto()
    BIDS_REVEALED = auto()
    """A scene's end cannot be challenged once a bid for the next is revealed (D1)."""
    BID_STANDS = auto()
    """The scene was reopened, and this would leave too few coins for the bid already sealed."""
    NOT_BY_HAND = auto()
    """A seating or a disclosure that does not come with the right keys."""


Refused = rules.Refusal | TableRefusal


class Standing(StrEnum):
    SEATED = auto()
    WATCHING = auto()
    JOINING = auto()
    """Has asked for a seat, and waits for the table's vote or for the game to arrive."""
    GONE = auto()
    """Turned away, removed or left, or the seat has moved to another laptop."""


class Passage(Struct, frozen=True):
    """One move, or the close of a round, as it stands in the story or in a cut scene."""

    number: int
    """The move number, as in `state.moves` and `state.struck`."""
    seat: int | None
    action: "rules.Action | None"
    events: "tuple[rules.Event, ...]"


class ReturnedMove(Struct, frozen=True):
    """The player's own move that lost a race. `state` is the game as they saw it then."""

    id: bytes
    seat: int
    action: "rules.Action"
    state: rules.State


class Sealing(Struct, frozen=True):
    """How a sealed auction or roll stands. It holds nobody's bid but the player's own."""

    kind: rules.RoundKind
    sealed: tuple[int, ...]
    revealed: tuple[int, ...]
    awaited: tuple[int, ...]
    """Who must seal, or once all have, who must reveal."""
    withholding: tuple[int, ...]
    """Who could reveal and has not: excusing them has the consequences of withholding."""
    doubled: tuple[int, ...]
    """Who sealed twice, which counts as withholding."""
    leads: tuple[int, ...]
    out: tuple[int, ...]
    """Excused, so sitting this round out."""
    confirming: bool = False
    """It waits for no player, only for the story so far to be settled."""
    mine: int | None = None
    lapsed: int | None = None
    """The player's earlier bid for this scene, which could not be sealed again."""


class BranchOffer(Struct, frozen=True):
    """Someone has branched the game and kept this player's seat in it."""

    id: bytes
    name: str
    number: int


class News(StrEnum):
    MISCONDUCT = auto()
    """`name` sent something that no honest client does; `detail` is a PeerFlaw."""
    DISK_FULL = auto()
    PAGE_ERROR = auto()
    STORE_LOST = auto()
    STORE_SET_ASIDE = auto()
    """The damaged store is kept at the path in `detail`; peers refill the new one."""
    REPLAYED = auto()
    """The player's narration lost a race and was told again."""
    RETURNED = auto()
    """A move lost a race; see `SeatView.returned`."""
    KNOCK = auto()
    """`name` knows the code, and will be put to the vote as soon as the rules allow."""
    SPECTATOR = auto()
    """`name` now watches."""
    OTHER_VERSION = auto()
    """A player's program speaks another version of the protocol, so there is no link with it."""
    NEWER_VERSION = auto()
    """`name` sent an entry that only a newer version can read. We take no more until we update."""
    RECOVERING = auto()
    """This seat was restored or copied. It plays, but votes only once the others have answered."""
    OPEN_TWICE = auto()
    """Another program votes with this seat's key, so this one has stopped."""
    OLDER_PLAYERS = auto()
    """The programs of those in `name` lack the newest format, so the game will start without it."""
    NO_OLDER_PLAYERS = auto()
    """They have all updated or left."""
    OLDER_SPECTATORS = auto()
    """Those in `name` watch the lobby with programs that could not follow the newest format."""
    TOO_OLD = auto()
    """`name` was refused, because their program lacks the format of this game."""
    TWO_STARTS = auto()
    """The founder, `name`, has started this game twice."""
    SIGNED_BOTH = auto()
    """The keys of those in `name` have signed two votes that contradict each other."""
    FORK = auto()
    """The same, and now nothing more can be settled. `name` is "?" until the proof is here."""
    PHONE_CLAIM = auto()
    """A phone that shows the number `detail` asks for the seat of the guest `name`."""
    FOLDER_READY = auto()
    """The watched folder, which is `detail` here and in the next three, has all our news."""
    FOLDER_MISSING = auto()
    FOLDER_FULL = auto()
    FOLDER_CLOSED = auto()
    """It cannot be read or written."""
    FOLDER_BAD_FILE = auto()
    """Another laptop's file, `detail`, stays cut short or damaged."""
    FOLDER_TOO_NEW = auto()
    FOLDER_REQUEST = auto()
    """`name` asks for a seat in the file at `detail`."""


@dataclass(frozen=True)
class Notice:
    news: News
    name: str = ""
    detail: str = ""
    to: bytes | None = field(default=None, compare=False)
    """The key of the one viewer that it is for; None is everyone."""
