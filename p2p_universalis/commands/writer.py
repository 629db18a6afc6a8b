"""From an action to the line that a player would type for it."""

from itertools import product

from p2p_universalis import rules
from p2p_universalis.commands import cards, prose, vocabulary
from p2p_universalis.commands.declaring import Command
from p2p_universalis.commands.namer import Namer, escape
from p2p_universalis.commands.parser import parse, players, split_command
from p2p_universalis.commands.vocabulary import BY_NAME
from p2p_universalis.rules import Action, State


def write(action: Action, state: State) -> str:
    """The line that `parse` turns back into this action, in the player's language.

    Things go by their names where that is exact, and else by id. An action with no such line
    (untidy text, or something that this state lacks) gets the most readable one.
    """
    lines: list[str] = []
    for by_id, explicit in product((False, True), repeat=2):
        line = _line(Namer(state, by_id, explicit), action)
        if line not in lines and _means(line, state, action):
            return line
        lines.append(line)
    return lines[0]


def _means(line: str, state: State, action: Action) -> bool:
    if isinstance(action, rules.Branch):  # which front ends serve, given the players
        return players(line.partition(" ")[2], state) == action.keep
    seat = rules.author_of(state, action.move) if isinstance(action, rules.Reword) else None
    return parse(line, state, state.host if seat is None else seat) == action


def _line(namer: Namer, action: Action) -> str:
    if card := cards.write(namer, action):
        return f"{BY_NAME['card'].shown} {card}"
    if isinstance(action, rules.Colour | rules.Sentence):
        text = _prose(namer, action)
        if text.startswith("/") and "\n" not in text:
            return f"/{text}"
        return f"{BY_NAME['colour'].shown} {text}" if split_command(text) else text
    if isinstance(action, rules.Branch):
        return f"{BY_NAME['branch'].shown} {', '.join(map(namer.player, action.keep))}".strip()
    command, argument = _command(
        namer, action.motion if isinstance(action, rules.Propose) else action
    )
    return f"{command.shown} {argument}".strip()


def _command(namer: Namer, action: object) -> tuple[Command, str]:
    """The first command that can give this action or motion, and its argument."""
    for command in vocabulary.COMMANDS:
        if (argument := command.write(namer, action)) is not None:
            return command, argument
    raise TypeError(action)


def _prose(namer: Namer, action: rules.Colour | rules.Sentence) -> str:
    def plain(text: str) -> str:
        return text.replace("(/", "(//") if namer.explicit else text

    line, position = "", 0
    for index, part in enumerate(action.parts if isinstance(action, rules.Sentence) else ()):
        start = max(part.start, position)
        line += plain(action.text[position:start])
        position = max(part.end, start)
        words = action.text[start:position]
        command, argument = _command(namer, part.purchase)
        inside = escape(argument, "()=")
        if namer.explicit or not _reads_as(namer, part.purchase, argument, words):
            inside += f" = {escape(words, '()=')}"
        line += f"({command.shown} {inside})"
        prose.remember(namer.reader, part.purchase, index)
    return line + plain(action.text[position:])


def _reads_as(namer: Namer, purchase: rules.Purchase, argument: str, words: str) -> bool:
    if isinstance(purchase, rules.RemoveTrait) and purchase.trait not in namer.state.facts:
        return False
    return prose.own_words(namer.reader, purchase, argument) == words
