"""Why an action is refused. Front ends put these into words."""

from enum import StrEnum, auto

from msgspec import Struct

from p2p_universalis.rules.house import RuleKey


class Reason(StrEnum):
    """A comment names the details of `Refusal` that come with the reason."""

    # Form.
    EMPTY_TEXT = auto()
    TEXT_TOO_LONG = auto()  # limit, number
    BAD_CHARACTER = auto()  # number: the code point
    NUMBER_TOO_SMALL = auto()  # limit
    NUMBER_TOO_LARGE = auto()  # limit
    TOO_MANY = auto()  # limit: of traits, cast, tenets, parts, listed things or bytes
    BAD_LIST = auto()  # empty, repeats an item, or lacks one that it must have
    BAD_SPAN = auto()
    BAD_RULE_VALUE = auto()  # text: the key
    LATER_RULES = auto()  # number: the game's version, which lacks this move or house rule
    NO_SUCH_PLAYER = auto()
    NO_SUCH_COMPONENT = auto()
    NO_SUCH_TRAIT = auto()  # text: the component
    NO_SUCH_FACT = auto()
    NO_SUCH_SCENE = auto()
    WORLD_TOO_LARGE = auto()  # limit: facts; number: kilobytes
    NOT_FOR_A_WORLD = auto()
    # Seats.
    NOT_SEATED = auto()
    NOT_HOST = auto()  # player: the host
    NOT_ON_YOURSELF = auto()
    NAME_TAKEN = auto()  # text
    KEY_TAKEN = auto()
    TABLE_FULL = auto()  # limit
    TOO_FEW_PLAYERS = auto()  # limit
    EXCUSED = auto()  # player: is excused (perhaps the actor, who must return first)
    NOT_EXCUSED = auto()  # player
    NO_MAJORITY_LEFT = auto()
    OWES_A_REVEAL = auto()
    # Timing.
    WRONG_PHASE = auto()  # text: the present `Phase`
    NOT_YOUR_TURN = auto()  # player: whose it is
    ALREADY_YOUR_TURN = auto()
    INTERRUPTS_OFF = auto()
    OUTCOME_UNINTERRUPTED = auto()
    # Coins.
    CANNOT_AFFORD = auto()  # number: the price; limit: what there is to pay with
    IN_DEBT = auto()  # number: the scene of the withheld bid
    NO_DEBT = auto()
    NO_GIFTS_NOW = auto()
    # Scenes.
    NOT_FRAMER = auto()  # player: the framer
    NOT_FRAMED = auto()  # `missing_frame(state)` tells what is lacking
    TIME_ALREADY_SET = auto()
    SCENE_FADED = auto()  # number: the scene
    # Components: text is the component's label.
    NOT_YOURS = auto()  # player: the controller
    ALREADY_YOURS = auto()
    NOT_ON_STAGE = auto()
    ALREADY_ON_STAGE = auto()
    ELIMINATED = auto()
    NOT_ELIMINATED = auto()
    NOT_A_CHARACTER = auto()
    PLACE_CANNOT_EXIT = auto()
    IS_A_TEMPLATE = auto()
    NOT_A_TEMPLATE = auto()
    ALREADY_NAMED = auto()
    ROLE_IS_PERMANENT = auto()
    TOO_MANY_FACTS = auto()  # limit: the importance
    CLAIMED = auto()  # player: the owner
    ALREADY_CLAIMED_ONE = auto()
    CLAIMS_OFF = auto()
    BARRED = auto()
    LINK_TO_ITSELF = auto()
    ALREADY_OWNED = auto()
    OWNS_ITS_OWNER = auto()
    ALREADY_A_MEMBER = auto()
    # Secret traits.
    NO_SECRET = auto()  # text: the component
    STILL_SECRET = auto()
    BAD_SEAL = auto()
    SEALED_ELSEWHERE = auto()  # with a key that the seat no longer has
    # Taking back, and disputes.
    NOT_REPEALABLE = auto()
    NOT_YOUR_WORDS = auto()  # text
    NOTHING_TO_UNDO = auto()
    NOTHING_TO_CHALLENGE = auto()
    OWN_MOVE = auto()
    NOT_AUTHOR = auto()  # player: the author
    NOT_A_PARTY = auto()
    ALREADY_ESCALATED = auto()
    NOT_ESCALATED = auto()
    NOTHING_TO_WITHDRAW = auto()
    CITES_ITSELF = auto()
    FACT_DISALLOWED = auto()
    NOT_CITED = auto()
    FINE_PENDING = auto()  # the accuser has already called one
    # Rounds.
    VOTE_OPEN = auto()  # another vote must close first
    ALREADY_CAST = auto()
    SITTING_OUT = auto()
    WRONG_DICE_COUNT = auto()  # limit: the size of the pool; number: faces given
    BAD_FACE = auto()
    BAD_CLOSING = auto()
    BIDS_OPENING = auto()
    DICE_ROLLING = auto()
    # Complications.
    COMPLICATION_OPEN = auto()
    NO_COMPLICATION = auto()
    NOT_STARTER = auto()  # player: who started it
    OWN_TARGET = auto()  # text: the component
    COMMITTED = auto()  # text: the component
    NO_SIDE = auto()  # player: who has none
    SIDE_IS_FINAL = auto()
    NOT_A_PARTICIPANT = auto()  # text: the component
    NOT_AN_OPPONENT = auto()  # player
    ALREADY_DRAWN = auto()  # text: the trait or fact
    FACT_IS_A_TRAIT = auto()  # text: the trait, which is drawn on through its component
    NAME_ALWAYS_HELPS = auto()
    NAME_GIVES_NOTHING = auto()
    POOL_TOO_SMALL = auto()  # player; limit: the dice in it
    POOL_FULL = auto()  # player; limit
    REVERSES_OUTCOME = auto()  # player: the earlier narrator


class Refusal(Struct, frozen=True, omit_defaults=True):
    """A refused action: the reason, the number of the rule (such as "C9"), and details."""

    reason: Reason
    rule: str
    player: str = ""  # a player's name
    text: str = ""
    number: int = 0
    limit: int = 0
    part: int | None = None  # the index of the refused part of a sentence
    lifted_by: RuleKey | None = None  # the house rule that could allow it


class Refused(Exception):
    """Carries a refusal up to `apply`. It never leaves this package."""

    def __init__(
        self,
        reason: Reason,
        rule: str,
        *,
        player: str = "",
        text: str = "",
        number: int = 0,
        limit: int = 0,
    ) -> None:
        self.refusal = Refusal(reason, rule, player, text, number, limit)
