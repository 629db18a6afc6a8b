"""What an action costs."""

from msgspec import Struct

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
