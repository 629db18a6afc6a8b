"""Run a typer app with typer's own phrases, in help and in errors, in the player's language.

Typer has no hook for them, so its finished text is reworded. A phrase that a later typer changes
merely stays in English.
"""

import io
import re
import sys
from collections.abc import Callable

import typer
from typer.core import TyperGroup
from typer.main import get_command

from p2p_universalis.words.i18n import N_, _

_PHRASES = (
    N_("Usage: {rest}"),
    N_("[OPTIONS]"),
    N_("COMMAND [ARGS]..."),
    N_("Arguments:"),
    N_("Options:"),
    N_("Commands:"),
    N_("Show this message and exit."),
    N_("[required]"),
    N_("[default: {rest}"),
    N_("Try {command} for help."),
    N_("Error: {rest}"),
    N_("No such command {name}."),
    N_("Did you mean {names}?"),
    N_("No such option: {rest}"),
    N_("(Possible options: {names})"),
    N_("Missing argument {name}."),
    N_("Missing option {name}."),
    N_("Option {name} requires an argument."),
    N_("Invalid value for {name}: {rest}"),
    N_("Got unexpected extra argument(s) {rest}"),
)
_PYTHON_TYPE = re.compile(r"<(list\[)?(str|[Pp]ath|int|int range)\]?>")


def run(app: typer.Typer, arguments: list[str]) -> None:
    group = get_command(app)
    assert isinstance(group, TyperGroup)
    for command in (group, *group.commands.values()):
        command.get_help = _reworded(command.get_help)  # type: ignore[method-assign]
    try:
        sys.exit(group.main(arguments, prog_name="universalis", standalone_mode=False))
    except typer.Abort:
        sys.exit(1)
    except typer.TyperException as error:
        if not hasattr(error, "show"):
            raise
        text = io.StringIO()
        error.show(text)
        sys.stderr.write(_reword(text.getvalue()))
        sys.exit(getattr(error, "exit_code", 2))


def _reworded(write: Callable[..., str]) -> Callable[..., str]:
    return lambda context: _reword(write(context))


def _reword(text: str) -> str:
    text = re.sub(r"\[(\[\S+\])\]", r"\1", text)
    text = re.sub(r"{(\w+\.\.\.)}\.\.\.", r"\1", text)
    text = _PYTHON_TYPE.sub(lambda found: " " * len(found[0]), text)
    for phrase in _PHRASES:
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(phrase))
        fields = {name: rf"\g<{name}>" for name in re.findall(r"{(\w+)}", phrase)}
        text = re.sub(pattern, _(phrase).format(**fields), text)
    return text
