"""`universalis script`: play a transcript, and print the story or the state after each line."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from p2p_universalis.cli import fail
from p2p_universalis.words.i18n import _

if TYPE_CHECKING:
    from p2p_universalis.commands.script import Game, Played

HELP = _("Play a whole game from a file, with no network.")

_REFUSED = 1


def script(
    file: Annotated[
        str,
        typer.Argument(metavar=_("SCRIPT"), help=_("The script's file, or - for standard input.")),
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help=_("Print the state after each line, as JSON."))
    ] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help=_("Roll the same dice on every run."))
    ] = None,
) -> None:
    from random import Random
    from secrets import SystemRandom

    from p2p_universalis.commands import transcript
    from p2p_universalis.commands.script import Game

    try:
        told = transcript.read(_bytes_of(file, transcript.MAX_BYTES + 1))
        game = Game(told, "Universalis", SystemRandom() if seed is None else Random(seed))
    except transcript.Unusable as unusable:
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
            print(transcript.at_line(number, played.reason), file=sys.stderr)
        elif story := _story(played):
            print(*story, sep="\n")
    if refused:
        raise typer.Exit(_REFUSED)


def _bytes_of(file: str, most: int) -> bytes:
    from p2p_universalis.words.lines import one_line

    try:
        if file == "-":
            return sys.stdin.buffer.read(most)
        with Path(file).open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        message = _("Could not read {file}: {error}. Check the name of the script's file.")
        fail(message.format(file=one_line(file), error=error.strerror or error))


def _story(played: "Played") -> list[str]:
    from p2p_universalis.words.lines import Layer, Role, clean
    from p2p_universalis.words.story import tell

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


def _json(number: int, played: "Played", game: "Game") -> str:
    import json

    from p2p_universalis.commands import state_json

    row = {
        "line": number,
        "ok": played.reason is None,
        "reason": played.reason,
        "rule": played.refusal.rule if played.refusal else None,
        "state": state_json(game.state),
    }
    return json.dumps(row, ensure_ascii=False)
