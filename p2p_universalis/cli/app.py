"""The subcommands: one line each, naming a function in a module of its own.

Every start imports all of those modules, so they import what is heavy inside their functions.
"""

from typing import Annotated

import typer

from p2p_universalis.cli import doctor, export, files, kit, play, script, tables, verify
from p2p_universalis.words.i18n import _

app = typer.Typer(
    add_completion=False,
    # Plain help loads faster and suits screen readers; a rich traceback could show a key.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

# Subcommands, in the order of the help.
app.command(help=_("Open a new table."))(play.host)
app.command(help=_("Join a table by its code, or ask for a seat by file."))(play.join)
app.command(help=_("Go on with a saved game."))(play.resume)
app.command(help=_("List the games saved on this computer."))(tables.tables)
app.command(help=_("Write a game to one encrypted file for its players."))(files.bundle)
app.command("import", help=_("Merge a bundle, or answer a request for a seat."))(files.import_files)
app.command(help=_("Check every signature, bid, die and coin of a game."))(verify.verify)
app.command(help=_("Check the network, and say what to try."))(doctor.doctor)
app.command(help=script.HELP)(script.script)
app.command(help=_("Write a game as a book: Markdown, JSON or a page to print."))(export.export)
app.command(help=_("Gather a kit that installs the game with no internet."))(kit.kit)
app.command(help=_("Offer a kit to the computers on this network."))(kit.share)


@app.callback(
    invoke_without_command=True,
    help=_("Play Universalis with no server. Without a command, opens the lobby."),
)
def lobby(
    context: typer.Context,
    plain: Annotated[
        bool, typer.Option("--plain", help=_("Play line by line, for screen readers."))
    ] = False,
    # `main` has already taken these four; they stand here for the help.
    home: Annotated[
        str | None, typer.Option(metavar=_("FOLDER"), help=_("Keep games and keys here."))
    ] = None,
    interfaces: Annotated[
        str | None,
        typer.Option(
            metavar=_("ADDRESSES"),
            help=_("Use only these addresses of this computer, separated by commas."),
        ),
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="en|ru", help=_("The language of the program."))
    ] = None,
    version: Annotated[bool, typer.Option("--version", help=_("Show the version."))] = False,
) -> None:
    if context.invoked_subcommand is None:
        play.open_lobby(plain)
