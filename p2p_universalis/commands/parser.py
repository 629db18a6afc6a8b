"""From a typed line to what it means."""

from msgspec.structs import replace

from p2p_universalis.commands import prose, references, vocabulary
from p2p_universalis.commands.reader import Reader, required
from p2p_universalis.commands.reader import tidy as tidy
from p2p_universalis.commands.results import MAX_LINE, Local, LocalName, Misread, Mistake, Say, Slip
from p2p_universalis.rules import Action, Colour, State

Parsed = Action | Say | Local | Mistake


def split_command(text: str) -> tuple[str, str] | None:
    """The word of a command and its argument, or None for prose."""
    if "\n" in text or text.startswith("//"):
        return None
    word, _space, argument = (text[1:].lstrip() if text[:1] == "/" else text[1:]).partition(" ")
    word = word.removesuffix(":")
    # The key for a slash gives a full stop on the Russian layout.
    if text[:1] == "/" or (text[:1] == "." and not word.isascii() and vocabulary.find(word)):
        return word, argument
    return None


def parse(line: str, state: State, seat: int) -> Parsed:
    """What a line means for this player. Whether it is legal is for the rules to say."""
    parsed = _parse(line, Reader(state, seat))
    if isinstance(parsed, Mistake) and parsed.kind is Slip.UNKNOWN_COMPONENT:
        return replace(parsed, candidates=references.similar_components(state, parsed.text))
    return parsed


def _parse(line: str, reader: Reader) -> Parsed:
    if len(line) > MAX_LINE:
        return Mistake(Slip.TOO_LONG)
    text = tidy(line)
    if not text:
        return Mistake(Slip.EMPTY)
    split = split_command(text)
    if split is None:
        first_line = split_command(text.partition("\n")[0])
        if first_line and vocabulary.find(first_line[0]) is (
            secret := vocabulary.BY_NAME["secret"]
        ):
            return Mistake(Slip.USAGE, usage=secret.usage)  # As colour, everyone would read it.
        doubled = text.startswith("//") and "\n" not in text
        return prose.read(reader, text[1:] if doubled else text)
    word, argument = split
    command = vocabulary.find(word)
    if command is None:
        return vocabulary.unknown(word)
    if command.makes is None:
        # A file's name must stay exactly as it was typed.
        typed = line.partition(word)[2].removeprefix(":").strip()
        return Local(LocalName(command.name), typed or argument)
    try:
        if command.makes is Colour:
            return prose.read(reader, required(argument))
        meant: Action | Say = command.read(reader, argument)
        return meant
    except Misread as misread:
        return misread.about(command.usage)


def players(text: str, state: State) -> tuple[int, ...] | Mistake:
    """The seats of `Ann, Ben`, as in the argument of `/branch`."""
    try:
        return Reader(state, state.host).players(tidy(text))
    except Misread as misread:
        return misread.about(vocabulary.BY_NAME["branch"].usage)
