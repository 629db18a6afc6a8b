"""A phone plays its seat and reads. The laptop's files, codes and other seats are not its own."""

from typing import TypeVar

from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.commands import LocalName as Name
from p2p_universalis.present.intents import Destination as To
from p2p_universalis.present.intents import Intent, Open, Play, Serve, Sit, Speak
from p2p_universalis.present.parts import Article, Board, Control, ControlRow, Menu

T = TypeVar("T")

_COMMANDS = (
    Name.HELP, Name.STATUS, Name.OPTIONS, Name.PLAYERS, Name.STAGE, Name.TENETS, Name.BOARD,
    Name.STORY, Name.EXPORT,
)  # fmt: skip
_DESTINATIONS = (
    To.MENU, To.NEXT_STEP, To.INLINE_FACT, To.COMPONENTS, To.COMPONENT, To.CARD, To.PLAYERS,
    To.PLAYER, To.TENETS, To.TALK, To.HELP, To.COINS, To.RECAP, To.NOTEBOOK, To.BOOKKEEPING,
)  # fmt: skip


def allows(intent: Intent) -> bool:
    match intent:
        case Serve():
            return intent.name in _COMMANDS
        case Open():
            return intent.destination in _DESTINATIONS
        case Play(rules.Branch() | rules.Admit() | rules.Propose(rules.Seat() | rules.Reseat())):
            return False
    return not isinstance(intent, Sit | Speak)


def only_allowed(controls: list[Control]) -> list[Control]:
    return [each for each in controls if allows(each.intent)]


def for_a_phone(part: T) -> T:
    """Without the controls that a phone may not use."""
    match part:
        case Menu():
            return replace(part, entries=only_allowed(part.entries))
        case Board():
            parts = [*map(for_a_phone, part.parts)]
            return replace(part, parts=parts, controls=only_allowed(part.controls))
        case Article() | ControlRow():
            return replace(part, controls=only_allowed(part.controls))
    return part
