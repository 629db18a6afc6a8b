"""The command language: one grammar for the composer, plain mode, bots and scripts."""

from p2p_universalis.commands.completion import Completion, complete
from p2p_universalis.commands.json_state import state_json
from p2p_universalis.commands.parser import Parsed, parse, players
from p2p_universalis.commands.references import label, reference
from p2p_universalis.commands.results import Local, LocalName, Mistake, Say, Slip
from p2p_universalis.commands.vocabulary import Entry, catalogue, help_text
from p2p_universalis.commands.writer import write

__all__ = [
    "Completion",
    "Entry",
    "Local",
    "LocalName",
    "Mistake",
    "Parsed",
    "Say",
    "Slip",
    "catalogue",
    "complete",
    "help_text",
    "label",
    "parse",
    "players",
    "reference",
    "state_json",
    "write",
]
