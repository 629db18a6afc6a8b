"""Every version of the rules. A game keeps the one that it was founded with."""

from typing import TYPE_CHECKING, Union

from p2p_universalis.rules.actions import Action
from p2p_universalis.rules.area import gather
from p2p_universalis.rules.event import Event
from p2p_universalis.rules.moves import (
    adjustments,
    bids,
    complications,
    components,
    dice,
    disputes,
    narration,
    scenes,
    seals,
    seats,
    tenets,
    turns,
    votes,
)

VERSION = 2
"""The newest version."""

AREAS = (
    adjustments.AREA,
    bids.AREA,
    complications.AREA,
    components.AREA,
    dice.AREA,
    disputes.AREA,
    narration.AREA,
    scenes.AREA,
    seals.AREA,
    seats.AREA,
    tenets.AREA,
    turns.AREA,
    votes.AREA,
)
RULESETS = {version: gather(version, AREAS) for version in range(1, VERSION + 1)}

# For fields that msgspec decodes: it needs the union of the classes, where mypy needs their base.
if TYPE_CHECKING:
    ActionV1 = Action
    AnyAction = Action
    AnyEvent = Event
else:
    ActionV1 = RULESETS[1].actions
    AnyAction = RULESETS[VERSION].actions
    AnyEvent = Union[tuple(map(RULESETS[VERSION].decodable, Event.__subclasses__()))]  # noqa: UP007
