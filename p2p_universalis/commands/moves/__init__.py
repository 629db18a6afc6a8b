"""The commands and forms of every move, in a file for each area of the game."""

from p2p_universalis.commands.moves import (
    complications,
    components,
    disputes,
    links,
    program,
    scenes,
    seats,
    tenets,
    turns,
)

SECTIONS = (
    turns.SECTION,
    tenets.SECTION,
    scenes.SECTION,
    components.SECTION,
    links.SECTION,
    disputes.SECTION,
    complications.SECTION,
    seats.SECTION,
    program.SECTION,
)
