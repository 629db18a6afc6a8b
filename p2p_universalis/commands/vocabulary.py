"""Finding a command by its name, and the help."""

from difflib import get_close_matches

from msgspec import Struct

from p2p_universalis.commands import keywords
from p2p_universalis.commands.declaring import Command
from p2p_universalis.commands.moves import SECTIONS
from p2p_universalis.commands.results import Mistake, Slip
from p2p_universalis.rules import RULESETS, VERSION, Ruleset, Tagged, fold
from p2p_universalis.words.i18n import _, language

COMMANDS = tuple(command for section in SECTIONS for command in section.commands)
BY_NAME = {command.name: command for command in COMMANDS}
BY_SPELLING = (
    BY_NAME
    | {command.russian: command for command in COMMANDS}
    | {synonym: command for command in COMMANDS for synonym in command.synonyms}
)


def available(ruleset: Ruleset) -> list[Command]:
    """The commands of a game. One from later rules still parses, so the rules can say why not."""
    return [
        each
        for each in COMMANDS
        if each.makes is None or not issubclass(each.makes, Tagged) or each.makes in ruleset.moves
    ]


def find(word: str) -> Command | None:
    """The command with this name, in either language and layout."""
    return BY_SPELLING.get(fold(word)) or BY_SPELLING.get(keywords.other_layout(word))


def nearest(word: str, likeness: float = 0.6) -> tuple[str, ...]:
    """The commands that a mistyped word may stand for, the likeliest first."""
    for typed in (fold(word[:40]), keywords.other_layout(word[:40])):
        begun = [each for each in BY_SPELLING if len(typed) > 2 and each.startswith(typed)]
        close = get_close_matches(typed, BY_SPELLING, 3, likeness)
        if begun or close:
            return tuple(f"/{each}" for each in dict.fromkeys(begun + close))[:3]
    return ()


def unknown(word: str) -> Mistake:
    return Mistake(Slip.UNKNOWN_COMMAND, f"/{word}", nearest(word))


class Entry(Struct, frozen=True):
    """A command as the help shows it."""

    name: str  # "/bid", in the player's language
    alias: str  # the same in the other language
    usage: str
    help: str
    rule: str  # empty for what the front end serves


def _entry(command: Command) -> Entry:
    alias = command.name if language() == "ru" else command.russian
    return Entry(command.shown, f"/{alias}", command.usage, _(command.help), command.rule)


def catalogue(ruleset: Ruleset = RULESETS[VERSION]) -> list[Entry]:
    return [_entry(command) for command in available(ruleset)]


def help_text(topic: str = "", ruleset: Ruleset = RULESETS[VERSION]) -> str:
    """The answer to `/help`: one command in full, or all of them in short."""
    word = topic.strip().lstrip("/")
    if not word:
        prose = _(
            "A line without a slash is colour. To pay for facts inside it, put commands in "
            "brackets: A (/character ranger) called (/name Anna) walks in."
        )
        listed = (f"{each.usage} — {each.help}" for each in catalogue(ruleset))
        return "\n".join([*listed, "", prose])
    if command := find(word):
        entry = _entry(command)
        notes = ", ".join(filter(None, (entry.alias, entry.rule)))
        return f"{entry.usage}\n{entry.help} ({notes})"
    return unknown(word).message
