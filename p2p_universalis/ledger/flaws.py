"""Why an entry is not taken into the ledger."""

from enum import StrEnum, auto

from p2p_universalis import rules


class Flaw(StrEnum):
    TOO_LARGE = auto()
    MALFORMED = auto()
    OTHER_VERSION = auto()
    FORGED = auto()
    OTHER_GAME = auto()
    NO_SEAT = auto()
    AGAINST_RULES = auto()
    NO_SUCH_ROUND = auto()
    EARLY_REVEAL = auto()
    FALSE_REVEAL = auto()
    FALSE_CLOSE = auto()
    ORPHAN = auto()
    FALSE_VOTE = auto()
    WEAK_KEY = auto()


class BadEntry(Exception):
    """No honest client of this version signs or passes on such an entry."""

    def __init__(
        self, flaw: Flaw, refusal: rules.Refusal | None = None, *, newer: bool = False
    ) -> None:
        super().__init__(flaw, refusal)
        self.flaw = flaw
        self.refusal = refusal
        self.newer = newer or flaw is Flaw.OTHER_VERSION
        """It may be an honest entry of a later version, so its sender is not to be blamed."""


class Missing(Exception):
    """The entry cannot be judged until the entry or node `id` is here."""

    def __init__(self, id: bytes) -> None:
        super().__init__(id)
        self.id = id
