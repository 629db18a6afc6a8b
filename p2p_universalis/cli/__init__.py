"""The `universalis` command: its streams, its global options and its ways of ending."""

import errno
import gc
import io
import ipaddress
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from p2p_universalis.cli.usage import fail
from p2p_universalis.words.i18n import LANGUAGES, _, set_language, system_language

_INTERRUPTED = 130  # What shells report for SIGINT,
_PIPE_CLOSED = 141  # and for SIGPIPE.


def main(arguments: Sequence[str] | None = None) -> None:
    # A game is many small objects without cycles, so collecting often would only make us stutter.
    gc.set_threshold(100_000, 20, 100)
    _speak_utf8()
    try:
        try:
            _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        _drop_output()
        sys.exit(_PIPE_CLOSED)
    except Exception as error:  # A traceback would end with its message, which may hold a secret.
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            _drop_output()
            fail(_("The disk is full, so the output was cut short. Free some room, and try again."))
        from p2p_universalis.storage.error_reports import write_report
        from p2p_universalis.words import errors

        fail(f"{errors.ended()} {errors.where_reported(write_report(error))}", 1)


def _drop_output() -> None:
    """Python flushes once more on its way out, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(arguments: Sequence[str]) -> None:
    set_language(system_language())
    options, rest = _split_global_options(arguments)
    if "--language" in options:
        _choose_language(options["--language"])
    if "--home" in options:
        os.environ["UNIVERSALIS_HOME"] = options["--home"]
    if chosen := os.environ.get("UNIVERSALIS_HOME"):
        os.environ["UNIVERSALIS_HOME"] = _full_home(chosen)
    if "--interfaces" in options:
        os.environ["UNIVERSALIS_INTERFACES"] = options["--interfaces"]
    _check_interfaces(os.environ.get("UNIVERSALIS_INTERFACES", ""))
    if "--version" in options:
        from importlib.metadata import version

        print("universalis", version("p2p-universalis"))
        return
    if not os.environ.get("UNIVERSALIS_LANGUAGE") and not {"--json", "--help"} & set(rest):
        _use_saved_language()
    if rest in ([], ["resume"]):  # Nothing to parse, and loading typer takes a fifth of a start.
        from p2p_universalis.cli import play

        sys.exit(play.open_latest() if rest else play.open_lobby(plain=False))
    # Help texts are translated on import, so this has to wait for the language.
    from p2p_universalis.cli.app import app
    from p2p_universalis.cli.typer_phrases import run

    run(app, rest)


def _use_saved_language() -> None:
    """The one chosen on the screen. A program that reads `--json` keeps the one it asked for."""
    from p2p_universalis.storage.settings import Settings  # `--help` starts without the rules.

    if chosen := Settings.load(LANGUAGES).language:
        set_language(chosen)


def _speak_utf8() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _split_global_options(arguments: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Take the global options out, on whichever side of the subcommand they stand."""
    options: dict[str, str] = {}
    rest: list[str] = []
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if word == "--":
            rest += [word, *words]
        elif word == "--version":
            options[word] = ""
        elif name in ("--home", "--interfaces", "--language"):
            options[name] = value if equals else next(words, "")
            if not options[name] or options[name].startswith("--"):
                fail(_("{option} needs a value. See: universalis --help").format(option=name))
        else:
            rest.append(word)
    return options, rest


def _full_home(chosen: str) -> str:
    try:
        return str(Path(chosen).expanduser().absolute())
    except (RuntimeError, OSError):  # "~nobody", or the current folder has been deleted.
        message = _("There is no telling where {folder!r} is. Give the data folder's full path.")
        fail(message.format(folder=chosen))


def _choose_language(asked: str) -> None:
    code = asked.lower()
    if code not in LANGUAGES:
        message = _("There is no translation into {asked!r}. Choose one of: {languages}.")
        fail(message.format(asked=asked, languages=", ".join(LANGUAGES)))
    os.environ["UNIVERSALIS_LANGUAGE"] = code
    set_language(code)


def _check_interfaces(listed: str) -> None:
    for address in filter(None, map(str.strip, listed.split(","))):
        try:
            ipaddress.ip_address(address)
        except ValueError:
            from p2p_universalis.network.interfaces import scan

            if scan([address]):  # The name of an interface will do.
                continue
            message = _(
                "{address!r} is not an IP address. --interfaces and UNIVERSALIS_INTERFACES take "
                "addresses of this computer, separated by commas, such as 192.168.1.5."
            )
            fail(message.format(address=address))
