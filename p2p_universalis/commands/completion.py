"""What could come next in a line that is being typed."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from p2p_universalis.commands import keywords, vocabulary
from p2p_universalis.commands.results import MAX_LINE, LocalName
from p2p_universalis.commands.slots import Stop
from p2p_universalis.commands.suggest import MAX_COMPLETIONS, Query, Suggestion
from p2p_universalis.rules import State, fold
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line


class Completion(Struct, frozen=True):
    line: str  # the whole line once this is chosen
    text: str  # what to show in a list
    hint: str = ""


def complete(line: str, state: State, seat: int) -> list[Completion]:
    """The likeliest ways to go on from the end of `line`, at most `MAX_COMPLETIONS`."""
    opening = line.rfind("(/")
    inline = opening >= 0 and ")" not in line[opening:] and not line.lstrip().startswith("/")
    start = opening + 1 if inline else len(line) - len(line.lstrip())
    if len(line) > MAX_LINE or line[start : start + 1] != "/" or (not inline and "\n" in line):
        return []
    word, space, argument = line[start + 1 :].partition(" ")
    if not space:
        return list(islice(_commands(state, line[:start], word, inline), MAX_COMPLETIONS))
    command = vocabulary.find(word)
    if command is None or command not in vocabulary.available(state.ruleset):
        return []
    stops = [Stop("", _command_names)] if command.name == LocalName.HELP else command.syntax.stops()
    stop, begins = _locate(stops, argument)
    unfinished = argument[begins:].lstrip()
    kept = line[: len(line) - len(unfinished)]
    kept += "" if kept.endswith(" ") else " "
    found = stop.suggest(Query(state, seat, fold(unfinished), argument[:begins]))
    return [
        Completion(kept + text + stop.ending, one_line(text), one_line(hint))
        for text, hint in islice(found, MAX_COMPLETIONS)
    ]


def _commands(state: State, kept: str, word: str, inline: bool) -> Iterator[Completion]:
    offered = [
        each for each in vocabulary.available(state.ruleset) if not inline or each.is_purchase
    ]
    for typed in (fold(word), keywords.other_layout(word)):
        found = [
            (name, command)
            for command in offered
            for name in ((command.name, command.russian) if typed else (command.shown[1:],))
            if name.startswith(typed)
        ]
        for name, command in sorted(found, key=lambda pair: pair[0] != typed):
            yield Completion(
                f"{kept}/{name}{' ' if command.syntax.usage() else ''}", f"/{name}", _(command.help)
            )
        if found:
            return


def _command_names(query: Query) -> Iterator[Suggestion]:
    found = _commands(query.state, "", query.typed.lstrip("/"), False)
    return ((each.text[1:], each.hint) for each in found)


def _locate(stops: list[Stop], argument: str) -> tuple[Stop, int]:
    """The stop in which the argument ends, and where that begins."""
    found, begins = stops[0], 0
    for stop in stops[1:]:
        # A keyword counts once the space after it has been typed.
        places = [
            match.end()
            for match in keywords.separator(stop.mark).finditer(argument, begins)
            if not stop.mark[0].isalpha() or match.end() < len(argument)
        ]
        if places:
            found, begins = stop, places[-1 if stop.mark == "," else 0]
    return found, begins
