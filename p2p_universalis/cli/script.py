"""`universalis script`: play a transcript, and print the story or the state after each line."""

import json
import sys
from pathlib import Path
from random import Random, SystemRandom

from p2p_universalis.cli.usage import fail
from p2p_universalis.commands import state_json, text_files, transcript
from p2p_universalis.commands.script import Game, Played
from p2p_universalis.words.i18n import _
from p2p_universalis.words.lines import Layer, Role, clean, one_line
from p2p_universalis.words.story import tell


def play(file: str, as_json: bool, seed: int | None) -> int:
    """The exit status is 1 if a line was refused."""
    try:
        told = transcript.read(_bytes_of(file, text_files.MAX_BYTES + 1))
        dice = SystemRandom() if seed is None else Random(seed)
        game = Game(told, "Universalis", dice, Path(file).parent)
    except text_files.Unusable as unusable:
        fail(str(unusable))
    if told.guessed:
        note = _("The script is not in UTF-8, and was read as {encoding}.")
        print(note.format(encoding=told.guessed), file=sys.stderr)
    if not as_json:
        print(*_story(game.opening), sep="\n")
    refused = False
    for number, line in told.lines:
        played = game.play(line)
        refused = refused or played.reason is not None
        if as_json:
            print(_json(number, played, game))
        elif played.reason is not None:
            sys.stdout.flush()
            print(text_files.at_line(number, played.reason), file=sys.stderr)
        elif story := _story(played):
            print(*story, sep="\n")
    return 1 if refused else 0


def _bytes_of(file: str, most: int) -> bytes:
    try:
        if file == "-":
            return sys.stdin.buffer.read(most)
        with Path(file).open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        message = _("Could not read {file}: {error}. Check the name of the script's file.")
        fail(message.format(file=one_line(file), error=error.strerror or error))


def _story(played: Played) -> list[str]:
    shown = [clean(played.aside)] if played.aside else []
    for line in (line for step in played.steps for line in tell(step.events)):
        if line.layer is Layer.MECHANICS:
            shown.append(f"  · {line.text}")
        elif line.layer is Layer.STORY and line.spans[0].role is Role.HEADING:
            shown.append(f"== {line.text} ==")
        elif line.layer is Layer.STORY:
            shown.append(
                "".join(
                    f"*{span.text}*" if span.role is Role.FACT else span.text for span in line.spans
                )
            )
    return shown


def _json(number: int, played: Played, game: Game) -> str:
    row = {
        "line": number,
        "ok": played.reason is None,
        "reason": played.reason,
        "rule": played.refusal.rule if played.refusal else None,
        "state": state_json(game.state),
    }
    return json.dumps(row, ensure_ascii=False)
