"""The menu names, events and motions of every move in words, in a file for each area."""

from p2p_universalis.words.moves import (
    complications,
    components,
    disputes,
    links,
    scenes,
    seats,
    tenets,
    turns,
)

_AREAS = [
    complications.WORDING,
    components.WORDING,
    disputes.WORDING,
    links.WORDING,
    scenes.WORDING,
    seats.WORDING,
    tenets.WORDING,
    turns.WORDING,
]

OFFERS = {kind: words for area in _AREAS for kind, words in area.offers.items()}
EVENTS = {event: words for area in _AREAS for event, words in area.events.items()}
MOTIONS = {motion: words for area in _AREAS for motion, words in area.motions.items()}
