"""The parts that boards and dialogs are made of, and the dialogs themselves."""

from typing import Any, Literal

from msgspec import Struct

from p2p_universalis.present.intents import Intent, SendCard, TickDraw
from p2p_universalis.present.text import Text


class _Part(Struct, frozen=True, tag_field="part", tag=str.lower, omit_defaults=True):
    pass


class Control(_Part, frozen=True):
    """A button, or an entry of a menu."""

    label: Text
    intent: Intent
    price: str = ""
    help: str = ""
    primary: bool = False
    enabled: bool = True  # One that is not keeps its place, so that the others keep theirs.


class Paragraph(_Part, frozen=True):
    """An empty one is a gap."""

    text: Text = ()
    aside: Text = ()  # a figure for the far end of the first line
    level: int = 0  # how deep it is nested
    item: bool = False  # one of a list, so that its later lines are set in
    lines: int | None = None  # it may be cut short after so many


class ControlRow(_Part, frozen=True):
    controls: list[Control]
    lead: Text = ()
    level: int = 0


class Meter(_Part, frozen=True):
    """How far some work has come."""

    done: int
    total: int


class Odds(_Part, frozen=True):
    """The initiators' chance of winning, with what is ticked, from 0 to 1; and whose colours."""

    chance: float
    seats: tuple[int, int]


class TickBox(_Part, frozen=True):
    label: Text
    intent: TickDraw
    effect: Literal["", "helps", "hinders"] = ""
    gainer: int | None = None  # the seat that would get the die


class TickRow(_Part, frozen=True):
    lead: Text
    boxes: list[TickBox]


class Die(Struct, frozen=True):
    face: int
    success: bool


class DiceRow(_Part, frozen=True):
    """One player's pool as it fell."""

    who: Text
    dice: list[Die]
    earns: Text
    working: str
    telling: bool  # it is their turn to tell the outcome


Part = Paragraph | ControlRow | Meter | Odds | TickRow | DiceRow


class Board(_Part, frozen=True):
    """What the present phase has to keep count of, and the moves that only it has."""

    title: str = ""
    parts: list[Part] = []
    controls: list[Control] = []
    head: int = 0  # so many of the parts stay in sight while the rest scrolls


class CardForm(_Part, frozen=True):
    """A card to write on. `card_writing.preview` prices it; send it with its changes."""

    card: SendCard
    labels: tuple[str, str, str]  # of the role, the name and a trait
    hint: str  # for an empty trait
    fixed: list[Text]  # what the card shows and cannot be rewritten here


class Article(_Part, frozen=True):
    """Something to read, perhaps with things to do: a card, the tenets."""

    title: str
    paragraphs: list[Paragraph]
    controls: list[Control] = []
    from_the_end: bool = False


class Menu(_Part, frozen=True):
    title: str
    entries: list[Control]
    about: str = ""
    invents: str = ""  # if set, `menus.invented` makes further entries of the words typed
    numbered: bool = False  # a short one, in which an entry's number picks it


class Blank(_Part, frozen=True):
    """One field. `MoveFlow.alternatives` lists what can be picked, since that may be a lot."""

    name: str
    label: str
    kind: Literal["text", "number", "pick"]
    initial: Any = None
    example: str = ""  # of a pick: what it shows while nothing is picked
    optional: bool = False
    secret: bool = False
    many: bool = False


class Alternative(_Part, frozen=True):
    label: Text
    value: Any
    note: str = ""


class Questionnaire(_Part, frozen=True):
    """A form, to be sent with `Submit`."""

    id: int
    title: str
    blanks: list[Blank]
    about: str
    verb: str


class Insertion(_Part, frozen=True):
    """Text for the draft. With `then` it is a line of its own; do `then` once it is saved."""

    text: str
    then: Intent | None = None
