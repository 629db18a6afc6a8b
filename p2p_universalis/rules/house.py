"""The house rules that the program enforces, and their values (H1)."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from p2p_universalis.rules.limits import MAX_DURATION, MAX_NUMBER


class RuleKey(StrEnum):
    """A house rule that the program enforces (H1)."""

    REFRESH = "refresh"
    SCENES = "scenes"
    TAKEOVER = "takeover"
    INTERRUPT = "interrupt"
    OWN_CHARACTERS = "own-characters"
    HARMFUL_TRAITS = "harmful-traits"
    SKIP_FINE = "skip-fine"
    REPLY_WITHIN = "reply-within"
    DICE = "dice"
    WORLD_BUILDING = "world-building"
    FLASHBACKS = "flashbacks"
    FACTS = "facts"
    TEMPLATE_DICE = "template-dice"

    @property
    def field(self) -> str:
        """Its name in `HouseRules`."""
        return self.value.replace("-", "_")


class Option(StrEnum):
    """The word in a house rule's value."""

    ON = "on"
    OFF = "off"
    COUNT = "count"
    IGNORE = "ignore"
    SUBTRACT = "subtract"
    EACH = "each"
    SEALED = "sealed"
    TABLE = "table"
    ONCE = "once"


class RuleValues(NamedTuple):
    """What a house rule can be set to: a word, or a number in a range."""

    options: tuple[Option, ...] = ()  # in place of a number, but for the EACH of skip-fine
    least: int | None = None  # None: it takes no number
    most: int = MAX_NUMBER


RULE_VALUES = {
    RuleKey.REFRESH: RuleValues(least=0),
    RuleKey.SCENES: RuleValues((Option.OFF,), 1),
    RuleKey.TAKEOVER: RuleValues(least=0),
    RuleKey.INTERRUPT: RuleValues((Option.OFF,), 0),
    RuleKey.OWN_CHARACTERS: RuleValues((Option.ON, Option.OFF)),
    RuleKey.HARMFUL_TRAITS: RuleValues((Option.COUNT, Option.IGNORE, Option.SUBTRACT)),
    RuleKey.SKIP_FINE: RuleValues((Option.EACH,), 0),
    RuleKey.REPLY_WITHIN: RuleValues((Option.OFF,), 1, MAX_DURATION),
    RuleKey.DICE: RuleValues((Option.SEALED, Option.TABLE)),
    RuleKey.WORLD_BUILDING: RuleValues((Option.ON, Option.OFF)),
    RuleKey.FLASHBACKS: RuleValues((Option.ON, Option.OFF)),
    RuleKey.FACTS: RuleValues((Option.ONCE, Option.EACH)),
    RuleKey.TEMPLATE_DICE: RuleValues((Option.EACH, Option.ONCE)),
}


class HouseRules(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The values in force. The defaults are the digest's rules."""

    refresh: int = 5
    scenes: int | None = None
    takeover: int = 1
    interrupt: int | None = 1  # None: off
    own_characters: bool = False
    harmful_traits: Option = Option.COUNT  # or IGNORE, SUBTRACT
    skip_fine: int = 0
    skip_fine_each: bool = False
    reply_within: int | None = None  # seconds; only front ends look at it
    dice: Option = Option.SEALED  # or TABLE
    world_building: bool = False
    flashbacks: bool = False
    facts: Option = Option.ONCE  # or EACH
    template_dice: Option = Option.EACH  # or ONCE


class Preset(StrEnum):
    """A ready set of house rules; `PRESETS` holds the values."""

    DIGEST = "digest"
    PLAYTEST = "playtest"
    SLOW = "slow"
    BOOK = "book"


PRESETS = {
    Preset.DIGEST: HouseRules(),
    Preset.PLAYTEST: HouseRules(refresh=10),
    Preset.SLOW: HouseRules(interrupt=None, reply_within=24 * 3600),
    Preset.BOOK: HouseRules(world_building=True, flashbacks=True, facts=Option.EACH),
}
