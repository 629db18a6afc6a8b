"""Worlds to found a table on (A6): a text of commands, an earlier game's book, or one of ours."""

from importlib import resources
from pathlib import Path

from p2p_universalis import rules
from p2p_universalis.commands import text_files
from p2p_universalis.commands.parser import parse
from p2p_universalis.commands.results import Mistake
from p2p_universalis.commands.text_files import Unusable, at_line
from p2p_universalis.commands.worlds import sequels
from p2p_universalis.rules import Reason, Refusal, World, fold
from p2p_universalis.words.i18n import _, language, pgettext
from p2p_universalis.words.lines import one_line
from p2p_universalis.words.refusals import explain

BUILT_IN = {"lighthouse": "маяк", "caravan": "караван", "station": "станция"}
"""Each has a file in `en/` and in `ru/`. Its first line is a comment that says what it is."""


def blurb(name: str) -> str:
    return _built_in(name).decode().partition("\n")[0].removeprefix("# ").strip()


def _built_in(name: str, code: str = "") -> bytes:
    return (resources.files(__name__) / (code or language()) / f"{name}.txt").read_bytes()


def built_in(name: str) -> World:
    return read(_built_in(name))


def load(name: str, folder: Path | None = None) -> World:
    """The world in this file, or else the built-in one of this name. Raises `Unusable`."""
    try:
        with ((folder or Path()) / Path(name).expanduser()).open("rb") as file:
            data = file.read(text_files.MAX_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        for english, russian in BUILT_IN.items():
            if fold(name) in (english, russian):
                return read(_built_in(english, "ru" if fold(name) == russian else ""))
        message = _("Could not read the world {file}: {error}. Name a file, or one of: {names}.")
        names = ", ".join(BUILT_IN.values() if language() == "ru" else BUILT_IN)
        why = getattr(error, "strerror", None) or error
        raise Unusable(message.format(file=one_line(name), error=why, names=names)) from None
    try:
        return read(data)
    except Unusable as unusable:
        message = pgettext("world", "The world {file}: {message}")
        raise Unusable(message.format(file=one_line(name), message=unusable)) from None


def read(data: bytes) -> World:
    """All of it, or `Unusable`."""
    text, _guessed = text_files.decode(data)
    world = sequels.read(text) if text.lstrip().startswith("{") else _from_commands(text)
    if world == World():
        raise Unusable(_("It holds nothing. Write a line such as: /tenet There is no magic"))
    if isinstance(refusal := rules.new_game(rules.Setup("-", world=world), "-"), Refusal):
        raise Unusable(explain(refusal))
    return world


def _from_commands(text: str) -> World:
    lobby = rules.new_game(rules.Setup("-"), "-")
    assert isinstance(lobby, rules.State)
    for number, line in text_files.lines(text):
        meant = parse(line, lobby, lobby.host)
        if isinstance(meant, Mistake):
            raise Unusable(at_line(number, meant.message))
        unfit = Refusal(Reason.NOT_FOR_A_WORLD, "A6")
        if isinstance(meant, rules.Colour) or line[0] not in "/.":
            message = _("begin it with /tenet, /rule, /fact, /template or /card, or # for a note.")
            raise Unusable(at_line(number, message))
        added = rules.add_to_world(lobby, meant) if isinstance(meant, rules.Action) else unfit
        if isinstance(added, Refusal):
            raise Unusable(at_line(number, explain(added)))
        lobby = added
    return rules.world_of(lobby)
