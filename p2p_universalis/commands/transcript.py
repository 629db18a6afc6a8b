"""A script file: its world, its players and their lines."""

import re

from msgspec import Struct

from p2p_universalis.commands import text_files
from p2p_universalis.commands.text_files import Unusable, at_line
from p2p_universalis.rules import fold
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import one_line


class Transcript(Struct, frozen=True):
    players: tuple[str, ...]
    header: int  # the number of the `players:` line
    lines: tuple[tuple[int, str], ...]  # (number, text) of each line after it that counts
    guessed: str = ""  # an encoding that the file does not make certain
    world: tuple[int, str] | None = None  # the number of the `world:` line, and what it names


def read(data: bytes) -> Transcript:
    text, guessed = text_files.decode(data)
    lines, world = text_files.lines(text), None
    if lines and fold(lines[0][1].partition(":")[0]) in ("world", "мир"):
        number, line = lines.pop(0)
        world = number, line.partition(":")[2].strip().strip('"“”«»')
    if not lines:
        raise Unusable(_("The script is empty. Begin it with a line such as: players: Ann, Ben"))
    number, header = lines[0]
    return Transcript(_players(number, header), number, tuple(lines[1:]), guessed, world)


def _players(number: int, line: str) -> tuple[str, ...]:
    word, _colon, listed = line.partition(":")
    if fold(word) not in ("players", "игроки"):
        message = _(
            "a script begins with a line such as “players: Ann, Ben”, but this one is “{line}”. "
            "Put # before a title or a comment."
        )
        raise Unusable(at_line(number, message.format(line=one_line(line, 40))))
    names = tuple(filter(None, map(str.strip, re.split("[,;]", listed))))
    seen = set()
    for name in names:
        if fold(name) in seen:
            message = _("{name} is listed twice. Give each player a name of their own.")
            raise Unusable(at_line(number, message.format(name=one_line(name, 40))))
        seen.add(fold(name))
    if len(names) < 2:
        message = _("a game needs at least two players. List them with commas between.")
        raise Unusable(at_line(number, message))
    return names
