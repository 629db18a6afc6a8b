"""Every version of the rules. A game keeps the one that it was founded with."""

from typing import TYPE_CHECKING, Union

from p2p_universalis.rules.actions import Action
from p2p_universalis.rules.area import gather
from p2p_universalis.rules.event import Event
from p2p_universalis.rules.moves import (
    adjustments,
    bids,
    coins,
    complications,
    components,
    dice,
    disputes,
    links,
    narration,
    rewording,
    scenes,
    seals,
    seats,
    secret_traits,
    tenets,
    turns,
    votes,
)

VERSION = 2
"""The newest version."""

AREAS = (
    # Version 1.
    adjustments.AREA, bids.AREA, complications.AREA, components.AREA, dice.AREA, disputes.AREA,
    narration.AREA, scenes.AREA, seats.AREA, tenets.AREA, turns.AREA, votes.AREA,
    # Version 2.
    coins.AREA, complications.AREA_2, components.AREA_2, links.AREA, rewording.AREA, scenes.AREA_2,
    seals.AREA, seats.AREA_2, secret_traits.AREA, tenets.AREA_2,
)  # fmt: skip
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
