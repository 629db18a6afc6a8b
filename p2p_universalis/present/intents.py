"""What a button or a menu entry does. A front end hands it back to the dispatcher as it got it."""

from enum import StrEnum, auto
from typing import Any, Literal

from msgspec import Struct

from p2p_universalis import rules
from p2p_universalis.commands import LocalName


class _Intent(Struct, frozen=True, tag_field="do", tag=str.lower, omit_defaults=True):
    pass


class Play(_Intent, frozen=True):
    """Play an action that needs nothing more."""

    action: rules.AnyAction


class TableTalk(_Intent, frozen=True):
    """Say this as table talk."""

    text: str


class Begin(_Intent, frozen=True):
    """Ask whatever an offer still needs, then play it. The other fields narrow its choices."""

    kind: rules.OfferKind
    component: int | None = None
    trait: int | None = None
    seat: int | None = None
    party: rules.Party | None = None
    move: int | None = None


class Pick(_Intent, frozen=True):
    """Go on with one entry of a menu that a move has led to."""

    menu: int
    entry: int


class Submit(_Intent, frozen=True):
    """Send a questionnaire. Each answer is the text as typed, or the value that was picked."""

    questionnaire: int
    answers: dict[str, Any]


class Serve(_Intent, frozen=True):
    """Run one of the program's own commands, as if it had been typed."""

    name: LocalName
    argument: str = ""


class Shortcut(_Intent, frozen=True):
    """One of the commonest moves, for the card last touched and with whatever is typed."""

    move: Literal["card", "trait", "event", "spend", "mend", "complication"]


class Touch(_Intent, frozen=True):
    """Make this the card that shortcuts act on."""

    component: int


class CardLine(Struct, frozen=True):
    """`trait` is the one that stood on this line. A new line may list several, with commas."""

    text: str
    trait: int | None = None


class SendCard(_Intent, frozen=True):
    """Play what is written on a card. With no `component`, the card is new."""

    component: int | None
    kind: rules.Kind
    role: str
    name: str
    lines: tuple[CardLine, ...]
    enter: bool = False  # bring the known component on stage too
    another: bool = False  # new, though the story has one with this role
    draft: str = ""  # the text that it was begun from


class TickDraw(_Intent, frozen=True):
    """Tick a trait on the complication board, or with `component` 0 a fact. Again: the reverse."""

    component: int
    fact: int


class SendDraws(_Intent, frozen=True):
    """Draw on all that is ticked."""


class VoteTogether(_Intent, frozen=True):
    """Everyone at this laptop who has yet to vote says yes."""


class Sit(_Intent, frozen=True):
    """Pass the keyboard to another seat of this laptop."""

    seat: int


class Speak(_Intent, frozen=True):
    """Give the seat at the keyboard a language of its own."""

    language: str


class Recover(_Intent, frozen=True):
    """Deal with a move that lost a race. `move` is its id in hex."""

    move: str
    how: Literal["replay", "edit", "discard", "discard all"]


class Stay(_Intent, frozen=True):
    """Turn down the offer to follow a branch. `branch` is its id in hex."""

    branch: str


class Destination(StrEnum):
    # The dispatcher answers these with a menu, an article or a questionnaire.
    MENU = auto()
    NEXT_STEP = auto()
    INLINE_FACT = auto()
    COMPONENTS = auto()
    COMPONENT = auto()
    CARD = auto()  # to write on if the viewer may, and else as COMPONENT
    PLAYERS = auto()
    PLAYER = auto()
    TENETS = auto()
    TALK = auto()
    HAND_OVER = auto()
    FRIEND = auto()
    # These it hands back, as each front end has a screen or a control of its own for them.
    HELP = auto()
    SWITCH_TALK = auto()
    BUTTONS = auto()
    BOOKKEEPING = auto()
    BOOK = auto()
    COINS = auto()
    NOTEBOOK = auto()
    RECAP = auto()
    CUT_SCENES = auto()
    PROJECTOR = auto()
    NETWORK_CHECK = auto()
    LOBBY = auto()


class Open(_Intent, frozen=True):
    """Go somewhere. `subject` is the component or the seat; `draft` is the text being written."""

    destination: Destination
    subject: int = 0
    draft: str = ""


Intent = (
    Play | TableTalk | Begin | Pick | Submit | Serve | Sit | Speak | Recover | Stay | Open
    | Shortcut | Touch | SendCard | TickDraw | SendDraws | VoteTogether
)  # fmt: skip
