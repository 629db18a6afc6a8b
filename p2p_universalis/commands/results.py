"""What a line can be, other than an action."""

from enum import StrEnum, auto

from msgspec import Struct
from msgspec.structs import replace

from p2p_universalis.rules.limits import MAX_PARTS
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line

MAX_LINE = 64_000  # code points; above the longest line that the rules can accept


class Say(Struct, frozen=True):
    """Table talk."""

    text: str


class LocalName(StrEnum):
    HELP = auto()
    QUIT = auto()
    BRANCH = auto()
    FOLLOW = auto()
    ACCEPT = auto()
    BUNDLE = auto()
    IMPORT = auto()
    FOLDER = auto()
    EXPORT = auto()
    CODE = auto()
    STATUS = auto()
    OPTIONS = auto()
    PLAYERS = auto()
    STAGE = auto()
    TENETS = auto()
    BOARD = auto()
    STORY = auto()
    SIT = auto()
    FRIEND = auto()
    PHONES = auto()


class Local(Struct, frozen=True):
    """A command that the front end serves."""

    name: LocalName
    argument: str = ""


class Slip(StrEnum):
    """What is wrong with a line."""

    EMPTY = auto()
    TOO_LONG = auto()
    UNKNOWN_COMMAND = auto()
    USAGE = auto()
    NOT_A_NUMBER = auto()
    NOT_A_DURATION = auto()
    UNKNOWN_KEYWORD = auto()
    UNKNOWN_COMPONENT = auto()
    UNKNOWN_TRAIT = auto()
    UNKNOWN_PLAYER = auto()
    UNKNOWN_FACT = auto()
    UNKNOWN_MOVE = auto()
    AMBIGUOUS = auto()
    NOT_A_PURCHASE = auto()
    UNCLOSED = auto()
    COPIES = auto()
    ONE_SECRET = auto()
    NAMES_A_TEMPLATE = auto()


class Mistake(Struct, frozen=True):
    """A line that means nothing. It never reaches the rules."""

    kind: Slip
    text: str = ""  # the part at fault
    candidates: tuple[str, ...] = ()  # what might stand in its place
    usage: str = ""

    @property
    def message(self) -> str:
        """The cause and the next step, in the player's language."""
        template = f"{self._cause()} {self._next_step()}".strip()
        return template.format(
            text=one_line(self.text, 60),
            candidates=", ".join(one_line(each, 60) for each in self.candidates),
            usage=self.usage,
            limit=MAX_LINE,
            copies=MAX_PARTS,
        )

    def _cause(self) -> str:
        return {
            Slip.EMPTY: _("The line is empty."),
            Slip.TOO_LONG: _("The line is longer than {limit} characters."),
            Slip.UNKNOWN_COMMAND: _("There is no command {text}."),
            Slip.USAGE: _("That is not how this command goes."),
            Slip.NOT_A_NUMBER: _("“{text}” is not a whole number."),
            Slip.NOT_A_DURATION: _("“{text}” is not a length of time."),
            Slip.UNKNOWN_KEYWORD: _("“{text}” does not fit here."),
            Slip.UNKNOWN_COMPONENT: _("Nothing in the story is called “{text}”."),
            Slip.UNKNOWN_TRAIT: _("That component has no trait “{text}”."),
            Slip.UNKNOWN_PLAYER: _("Nobody at the table is called “{text}”."),
            Slip.UNKNOWN_FACT: _("No fact in force has the words “{text}”."),
            Slip.UNKNOWN_MOVE: _("No move open to a challenge matches “{text}”."),
            Slip.AMBIGUOUS: _("“{text}” could mean more than one thing."),
            Slip.NOT_A_PURCHASE: _("{text} cannot stand inside a sentence."),
            Slip.UNCLOSED: _("The bracket before {text} is never closed."),
            Slip.COPIES: _("“{text}” asks for copies, and one move buys from 1 to {copies}."),
            Slip.ONE_SECRET: _("A secret trait is bought one copy at a time."),
            Slip.NAMES_A_TEMPLATE: _("“{text}” is a template, which has no name of its own."),
        }[self.kind]

    def _next_step(self) -> str:
        guessed = self.kind in (Slip.UNKNOWN_COMMAND, Slip.UNKNOWN_COMPONENT, Slip.UNKNOWN_FACT)
        if self.candidates and guessed:
            return _("Did you mean {candidates}?")
        if self.candidates:
            return _("Choose one of: {candidates}.")
        match self.kind:
            case Slip.EMPTY:
                return _("Write some colour, or a command.")
            case Slip.TOO_LONG:
                return _("Send it in parts.")
            case Slip.UNKNOWN_COMMAND:
                return _("/help lists them. To begin colour with a slash, type two.")
            case Slip.NOT_A_DURATION:
                return _("Write it like 30m, 12h or 2 days.")
            case Slip.UNKNOWN_COMPONENT:
                return _("Use its name or role, or create it first.")
            case Slip.UNKNOWN_FACT:
                return _("Quote a part of something that was paid for.")
            case Slip.UNKNOWN_MOVE:
                return _("Quote a part of a recent move of this scene.")
            case Slip.NOT_A_PURCHASE:
                return _("Send it on a line of its own.")
            case Slip.UNCLOSED:
                return _("End the purchase with a closing bracket.")
            case Slip.COPIES | Slip.ONE_SECRET:
                return _("If the x is a part of the trait, put a backslash before it.")
            case Slip.NAMES_A_TEMPLATE:
                return _("Create an instance of it, and name that.")
        return _("Write: {usage}")


class Misread(Exception):
    """Carries a mistake up to `parse`. It never leaves this package."""

    def __init__(self, kind: Slip, text: str = "", candidates: tuple[str, ...] = ()) -> None:
        self.mistake = Mistake(kind, text, candidates)

    def about(self, usage: str) -> Mistake:
        """The mistake, with the usage of the command that it was made in."""
        return replace(self.mistake, usage=usage)
