"""`/reword OLD => NEW`: from words as they were typed to the words as they stand in a move."""

import re
from collections.abc import Iterable, Iterator

from p2p_universalis import rules
from p2p_universalis.commands import cards
from p2p_universalis.commands.namer import Namer
from p2p_universalis.commands.reader import Reader, required
from p2p_universalis.commands.references import folded
from p2p_universalis.commands.results import Misread, Slip
from p2p_universalis.rules import Reword, fold

_ARROW = re.compile("=>|⇒|➔|\uf0e8")  # Word processors make the last three of the first.
_MOVE = re.compile("[#№]([0-9]{1,15}): ")


def read(reader: Reader, text: str) -> Reword:
    move = rules.in_dispute(reader.state)
    if numbered := _MOVE.match(text):
        move, text = int(numbered[1]), text[numbered.end() :]
    old, *new = _ARROW.split(text, 1)
    if not new:
        raise Misread(Slip.USAGE)
    return find(reader.state, reader.seat, required(old.strip()), new[0].strip(), move)


def find(state: rules.State, seat: int, typed: str, new: str, move: int | None) -> Reword:
    """In this move, or else in the player's latest with these words. Whole words come first."""
    wanted, partial = fold(typed), None
    own = rules.own_texts(state, seat)
    # A card's line repeats the name of a known component, which is mended where it was bought.
    listed = {s.move for s in state.statements if s.seat == seat and cards.is_list(s.action)}
    for number, texts in (each for each in own if move in (None, each[0])):
        texts = texts[1:] if number in listed and move is None else texts
        for text, old in _spellings(wanted, typed, texts):
            change = Reword(number, old, new)
            if not rules.places_of(change, text):
                partial = partial or Reword(number, old, new, inside=True)
            elif new:
                return change
            else:  # Words that are only dropped take a space with them.
                spaced = next((each for each in (f" {old}", f"{old} ") if each in text), old)
                return Reword(number, spaced, "")
    # With no such words, it is for the rules to say whether the time is wrong too.
    return partial or Reword(move or 0, typed, new)


def _spellings(wanted: str, typed: str, texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each text that has the words, with each way in which it spells them."""
    for text in (each for each in texts if wanted and wanted in folded(each)):
        if typed in text:
            yield text, typed
        # Fold a letter at a time, remembering where each came from.
        letters, sources = "", []
        for place, letter in enumerate(text):
            plain = " " if letter.isspace() else fold(letter)
            if not (plain in (" ", "-") and letters.endswith(plain)):
                letters += plain
                sources += [place] * len(plain)
        for match in re.finditer(re.escape(wanted), letters):
            yield text, text[sources[match.start()] : sources[match.end() - 1] + 1]


def write(namer: Namer, action: object) -> str | None:
    if not isinstance(action, Reword):
        return None
    move = f"#{action.move}: " if namer.by_id else ""
    return f"{move}{action.old.strip()} => {action.new}"
