"""The types of `quote` and `offers`."""

from collections.abc import Callable, Iterator
from enum import StrEnum, auto

from msgspec import Struct

from p2p_universalis.rules.actions import Action
from p2p_universalis.rules.house import RuleKey

BLANK = "…"
"""Stands in an offered action wherever the player has to write something."""


class Price(Struct, frozen=True):
    """What an action costs its player now, by purse. A bid costs nothing until it wins."""

    coins: int = 0
    budget: int = 0
    winnings: int = 0
    house_rule: RuleKey | None = None  # the rule that changed the usual price

    @property
    def total(self) -> int:
        return self.coins + self.budget + self.winnings


class OfferKind(StrEnum):
    """One entry of a menu."""

    ADMIT = auto()
    DISMISS = auto()
    ARRANGE = auto()
    START = auto()
    BID = auto()
    VOTE = auto()
    ROLL = auto()
    RETURN = auto()
    DISCLOSE = auto()
    COLOUR = auto()  # a `Sentence` is colour with any offered purchases inside
    DIALOGUE = auto()
    PASS = auto()
    INTERRUPT = auto()
    UNDO = auto()
    TENET = auto()
    RULE = auto()
    REPEAL = auto()
    CLAIM = auto()
    NEW_PLACE = auto()
    KNOWN_PLACE = auto()
    TIME = auto()
    CONTINUE = auto()
    RESUME = auto()
    END = auto()
    FADE = auto()
    CHARACTER = auto()
    PROP = auto()
    OFF_STAGE = auto()
    TEMPLATE = auto()
    INSTANCE = auto()
    ENTER = auto()
    EXIT = auto()
    TAKE = auto()
    NAME = auto()
    TRAIT = auto()
    FLAW = auto()
    UNTRAIT = auto()
    EVENT = auto()
    FACT = auto()
    ELIMINATE = auto()
    RESTORE = auto()
    CONFLICT = auto()
    OBSTACLE = auto()
    SIDE = auto()
    DRAW = auto()
    DRAW_FACT = auto()
    DICE = auto()
    RESOLVE = auto()
    CALL_OFF = auto()
    CHALLENGE = auto()
    CONCEDE = auto()
    WITHDRAW = auto()
    ESCALATE = auto()
    STAKE = auto()
    DISALLOW = auto()
    FINE = auto()
    EXCUSE = auto()
    SEAT = auto()
    REMOVE = auto()
    FORGIVE = auto()
    ADJUST_COINS = auto()
    ADJUST_CONTROL = auto()
    ADJUST_TURN = auto()
    FINISH = auto()
    BRANCH = auto()


class Choice(Struct, frozen=True):
    """An action that is legal as it stands, and its price.

    Its texts are `BLANK` and its numbers the least allowed: fill them in with
    `msgspec.structs.replace`. Its other fields name the target.
    """

    action: Action
    price: Price


class Offer(Struct, frozen=True):
    """A kind of thing that a player may do now. It has at least one choice."""

    kind: OfferKind
    rule: str
    price: Price | None  # None: it depends on the choice. For dice and stakes, of one coin
    choices: Callable[[], Iterator[Choice]]  # lazy: the stage first, then the newest first
    most: int | None = None  # the largest bid, stake or number of dice that can be paid for
