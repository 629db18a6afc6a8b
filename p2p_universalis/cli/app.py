"""The subcommands and their options, as docs/programs.md lists them.

Each imports its module only when it runs: importing them all would add about 200 ms to `--help`,
and 40 ms to opening a table.
"""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from p2p_universalis.cli import kit
from p2p_universalis.cli.usage import fail
from p2p_universalis.words.i18n import _

Name = Annotated[str, Option("--name", metavar=_("NAME"), help=_("Your name at the table."))]
Table = Annotated[
    str | None,
    Argument(
        metavar=_("[TABLE]"), help=_("A saved game's title, id or folder; the latest if none.")
    ),
]
Whose = Annotated[
    str | None,
    Option("--name", metavar=_("NAME"), help=_("Whose seat, if this computer has several.")),
]
Address = Annotated[
    str | None,
    Option(metavar=_("HOST:PORT"), help=_("Where a player is, if the table is not found.")),
]
Port = Annotated[
    int, Option(min=0, max=65535, show_default=False, help=_("The port to listen on."))
]
Output = Annotated[
    Path,
    Option(
        "--output",
        "-o",
        metavar=_("FILE"),
        show_default=False,
        help=_("The file or folder to write to; this folder if none."),
    ),
]
Offline = Annotated[bool, Option("--offline", help=_("Use no network: play by file."))]
Folder = Annotated[
    Path | None,
    Option(
        metavar=_("FOLDER"),
        readable=False,
        help=_("Exchange moves through this stick or shared folder, from now on."),
    ),
]
Guests = Annotated[
    bool, Option("--guests", help=_("Serve the page for phones and for a big screen."))
]
AsJson = Annotated[bool, Option("--json", help=_("Print JSON, one object a line."))]
Events = Annotated[
    bool, Option("--json", help=_("Read commands from standard input, print JSON events."))
]
Brief = Annotated[
    bool, Option("--brief", help=_("With --json, leave out the components, offers and story."))
]
Plain = Annotated[bool, Option("--plain", help=_("Play line by line, for screen readers."))]

app = typer.Typer(
    add_completion=False,
    # Plain help loads faster and suits screen readers; a rich traceback could show a key.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(
    invoke_without_command=True,
    help=_("Play Universalis with no server. Without a command, opens the lobby."),
)
def lobby(
    context: typer.Context,
    plain: Plain = False,
    # `main` has already taken these four; they stand here for the help.
    home: Annotated[
        str | None, Option(metavar=_("FOLDER"), help=_("Keep games and keys here."))
    ] = None,
    interfaces: Annotated[
        str | None,
        Option(
            metavar=_("ADDRESSES"),
            help=_("Use only these addresses of this computer, separated by commas."),
        ),
    ] = None,
    language: Annotated[
        str | None, Option(metavar="en|ru", help=_("The language of the program."))
    ] = None,
    version: Annotated[bool, Option("--version", help=_("Show the version."))] = False,
) -> None:
    if context.invoked_subcommand is None:
        from p2p_universalis.cli import play

        sys.exit(play.open_lobby(plain))


@app.command(help=_("Open a new table."))
def host(
    context: typer.Context,
    name: Name,
    title: Annotated[str, Option("--title", metavar=_("TEXT"), help=_("The table's title."))],
    pitch: Annotated[
        str, Option(metavar=_("TEXT"), help=_("What the game is about, for those nearby."))
    ] = "",
    coins: Annotated[int, Option(help=_("How many coins each player starts with."))] = 25,
    preset: Annotated[
        Literal["digest", "playtest", "slow", "book"], Option(help=_("A ready set of house rules."))
    ] = "digest",
    world: Annotated[
        str,
        Option(
            metavar=_("FILE"),
            help=_(
                "Start on a world: lighthouse, caravan, station, a text file, or a book in JSON."
            ),
        ),
    ] = "",
    format: Annotated[
        int | None,
        Option(
            min=1,
            max=2,
            metavar="1|2",
            help=_(
                "1 lets the first release play, but a settled move can be taken back in a rare "
                "race; 2 refuses it. By default, the newest that all players have."
            ),
        ),
    ] = None,
    port: Port = 0,
    offline: Offline = False,
    folder: Folder = None,
    guests: Guests = False,
    events: Events = False,
    brief: Brief = False,
    plain: Plain = False,
) -> None:
    from p2p_universalis.cli import play

    if format == 1 and (world or preset == "book"):
        fail(_("A world and the preset “book” need format 2. Leave out --format 1."))
    given = play.read_world(world) if world else None
    opening = partial(play.host, name, title, pitch, coins, preset, given, port, offline, format)
    mode = play.mode(context, events, brief, plain)
    sys.exit(play.open_table(opening, mode, folder=folder, guests=guests))


@app.command(help=_("Join a table by its code, or ask for a seat by file."))
def join(
    context: typer.Context,
    name: Name,
    words: Annotated[
        list[str] | None, Argument(metavar=_("CODE"), help=_("The code that a player says."))
    ] = None,
    address: Address = None,
    file: Annotated[
        Path | None,
        Option(metavar=_("FILE"), help=_("With no network: write a request for a seat here.")),
    ] = None,
    folder: Folder = None,
    guests: Guests = False,
    events: Events = False,
    brief: Brief = False,
    plain: Plain = False,
) -> None:
    if bool(words or folder) == bool(file):
        fail(_("Give the table's code, or ask for a seat with no network: --file or --folder."))
    if file:
        from p2p_universalis.cli import by_file, output

        with output.reported(events):
            return by_file.ask(name, file.absolute(), events)
    from p2p_universalis.cli import play

    mode = play.mode(context, events, brief, plain)
    if folder and not words:
        from p2p_universalis.cli import by_file, output

        with output.reported(events):
            seat = by_file.join_through(play.full_path(folder), name, events)
        opening = partial(play.resume, seat, None, None, 0, True, mode)
        sys.exit(play.open_table(opening, mode, guests=guests))
    typed = {"code": " ".join(words or ()), "name": name, "address": address or ""}
    sys.exit(play.open_table(partial(play.join, **typed), mode, typed, folder, guests))


@app.command(help=_("Go on with a saved game."))
def resume(
    context: typer.Context,
    table: Table = None,
    name: Whose = None,
    address: Address = None,
    port: Port = 0,
    offline: Offline = False,
    folder: Folder = None,
    guests: Guests = False,
    events: Events = False,
    brief: Brief = False,
    plain: Plain = False,
) -> None:
    from p2p_universalis.cli import play

    mode = play.mode(context, events, brief, plain)
    opening = partial(play.resume, table, name, address, port, offline, mode)
    sys.exit(play.open_table(opening, mode, folder=folder, guests=guests))


@app.command(help=_("List the games saved on this computer."))
def tables(as_json: AsJson = False) -> None:
    from p2p_universalis.cli import saved_games

    saved_games.list_all(as_json)


@app.command(help=_("Write a game to one encrypted file for its players."))
def bundle(
    table: Table = None, name: Whose = None, output: Output = Path(), as_json: AsJson = False
) -> None:
    from p2p_universalis.cli import by_file

    by_file.bundle(table, name, output.absolute(), as_json)


@app.command("import", help=_("Merge a bundle, or answer a request for a seat."))
def import_files(
    paths: Annotated[
        list[Path], Argument(metavar=_("FILE..."), help=_("Bundles, or requests for a seat."))
    ],
    name: Whose = None,
    table: Annotated[
        str | None,
        Option(
            "--table", metavar=_("TABLE"), help=_("The game for a request; the latest if none.")
        ),
    ] = None,
    yes: Annotated[
        bool, Option("--yes", help=_("Agree to requests without comparing check words."))
    ] = False,
    spectator: Annotated[
        bool, Option("--spectator", help=_("Let those who ask only watch."))
    ] = False,
    as_json: AsJson = False,
) -> None:
    from p2p_universalis.cli import by_file

    sys.exit(by_file.Importer(table, name, yes, spectator, as_json).take_all(paths))


@app.command(help=_("Pack your seat in a file, to move it to another computer."))
def pack(
    table: Table = None, name: Whose = None, output: Output = Path(), as_json: AsJson = False
) -> None:
    from p2p_universalis.cli import packing

    packing.pack(table, name, output.absolute(), as_json)


@app.command(help=_("Take over a seat that was packed on another computer."))
def unpack(
    file: Annotated[Path, Argument(metavar=_("FILE"), help=_("The file that `pack` wrote."))],
    as_json: AsJson = False,
) -> None:
    from p2p_universalis.cli import packing

    packing.unpack(file.absolute(), as_json)


@app.command(help=_("Check that nothing in a game is damaged or forged."))
def verify(
    what: Annotated[
        str | None,
        Argument(
            metavar=_("[TABLE|FILE]"),
            help=_("A saved game, a bundle or a record; the latest game if none."),
        ),
    ] = None,
    name: Whose = None,
    as_json: AsJson = False,
) -> None:
    from p2p_universalis.cli import verify

    sys.exit(verify.verify(what, name, as_json))


@app.command(help=_("Check the network, and say what to try."))
def doctor(as_json: AsJson = False) -> None:
    from p2p_universalis.cli import doctor

    sys.exit(doctor.run(as_json))


@app.command(help=_("Play a whole game from a file, with no network."))
def script(
    file: Annotated[
        str, Argument(metavar=_("SCRIPT"), help=_("The script's file, or - for standard input."))
    ],
    as_json: Annotated[
        bool, Option("--json", help=_("Print the state after each line, as JSON."))
    ] = False,
    seed: Annotated[
        int | None, Option(metavar="N", help=_("Roll the same dice on every run."))
    ] = None,
) -> None:
    from p2p_universalis.cli import script

    sys.exit(script.play(file, as_json, seed))


@app.command(help=_("Write a game as a book (Markdown, JSON, a page to print) or a signed record."))
def export(
    table: Table = None,
    format: Annotated[
        str | None,
        Option(metavar="md|json|html|record", help=_("By default, the ending of the file tells.")),
    ] = None,
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar=_("FILE"),
            show_default=False,
            help=_("Where to write the book. Without it, the book is printed here."),
        ),
    ] = "-",
    mechanics: Annotated[
        bool, Option("--mechanics", help=_("Add bids, prices, disputes, dice and cut scenes."))
    ] = False,
) -> None:
    from p2p_universalis.cli import saved_games

    saved_games.write_book(table, format, None if output == "-" else output, mechanics)


app.command(help=_("Gather a kit that installs the game with no internet."))(kit.kit)
app.command(help=_("Offer a kit to the computers on this network."))(kit.share)
