"""`universalis host`, `join` and `resume`, and the lobby."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

import typer

from p2p_universalis.cli import fail
from p2p_universalis.cli.output import reported
from p2p_universalis.words.i18n import LANGUAGES, _, language, set_language

if TYPE_CHECKING:
    from p2p_universalis.cli.driver import Opening
    from p2p_universalis.table.session import Session

Name = Annotated[str, typer.Option("--name", metavar=_("NAME"), help=_("Your name at the table."))]
Table = Annotated[
    str | None,
    typer.Argument(
        metavar=_("[TABLE]"), help=_("A saved game's title, id or folder; the latest if none.")
    ),
]
Whose = Annotated[
    str | None,
    typer.Option("--name", metavar=_("NAME"), help=_("Whose seat, if this computer has several.")),
]
Address = Annotated[
    str | None,
    typer.Option(metavar=_("HOST:PORT"), help=_("Where a player is, if the table is not found.")),
]
Port = Annotated[
    int, typer.Option(min=0, max=65535, show_default=False, help=_("The port to listen on."))
]
Offline = Annotated[bool, typer.Option("--offline", help=_("Use no network: play by file."))]
Events = Annotated[
    bool, typer.Option("--json", help=_("Read commands from standard input, print JSON events."))
]
Brief = Annotated[
    bool, typer.Option("--brief", help=_("With --json, leave out the components and the story."))
]
Plain = Annotated[bool, typer.Option("--plain", help=_("Play line by line, for screen readers."))]


def host(
    context: typer.Context,
    name: Name,
    title: Annotated[str, typer.Option("--title", metavar=_("TEXT"), help=_("The table's title."))],
    pitch: Annotated[
        str, typer.Option(metavar=_("TEXT"), help=_("What the game is about, for those nearby."))
    ] = "",
    coins: Annotated[int, typer.Option(help=_("How many coins each player starts with."))] = 25,
    preset: Annotated[
        Literal["digest", "playtest", "slow"], typer.Option(help=_("A ready set of house rules."))
    ] = "digest",
    port: Port = 0,
    offline: Offline = False,
    events: Events = False,
    brief: Brief = False,
    plain: Plain = False,
) -> None:
    async def opening() -> "Session":
        from p2p_universalis import rules
        from p2p_universalis.rules.text import tidy_name
        from p2p_universalis.table.session import Session

        house_rules = rules.PRESETS[rules.Preset(preset)]
        setup = rules.Setup(tidy_name(title), tidy_name(pitch), language(), coins, house_rules)
        session = await Session.host(name, setup, online=not (offline or port))
        if port and not offline and session.seat:
            await session.close()
            session.info.port = port
            return await Session.resume(session.seat)
        return session

    _sit_down(context, opening, events, brief, plain)


def join(
    context: typer.Context,
    name: Name,
    words: Annotated[
        list[str] | None, typer.Argument(metavar=_("CODE"), help=_("The code that a player says."))
    ] = None,
    address: Address = None,
    file: Annotated[
        Path | None,
        typer.Option(
            metavar=_("FILE"), help=_("With no network: write a request for a seat here.")
        ),
    ] = None,
    events: Events = False,
    brief: Brief = False,
    plain: Plain = False,
) -> None:
    if bool(words) == bool(file):
        fail(_("Give either the table's code, or --file to ask for a seat with no network."))
    if file:
        from p2p_universalis.cli import files

        with reported(as_json=events):
            files.ask(name, file.absolute(), as_json=events)
        return
    code = " ".join(words or ())

    async def opening() -> "Session":
        from p2p_universalis.network.addresses import parse_address
        from p2p_universalis.table.session import Session

        return await Session.join(code, name, parse_address(address) if address else None)

    typed = {"code": code, "name": name, "address": address or ""}
    _sit_down(context, opening, events, brief, plain, typed)


def resume(
    context: typer.Context,
    table: Table = None,
    name: Whose = None,
    address: Address = None,
    port: Port = 0,
    offline: Offline = False,
    events: Events = False,
    brief: Brief = False,
    plain: Plain = False,
) -> None:
    async def opening() -> "Session":
        from p2p_universalis.network.addresses import parse_address
        from p2p_universalis.storage.seats import find_seat
        from p2p_universalis.table.session import Session

        seat, at = find_seat(table, name), parse_address(address) if address else None
        seat.info.port = port or seat.info.port
        drawn = not (events or plain) and _has_screen()
        return await Session.resume(seat, online=not offline, address=at, screen_first=drawn)

    _sit_down(context, opening, events, brief, plain)


def open_lobby(plain: bool) -> NoReturn:
    if plain or not _has_screen():
        _use_chosen_language()
        from p2p_universalis.cli import driver, plain_lobby

        sys.exit(driver.run(plain_lobby.lobby))
    from p2p_universalis.tui.app import run

    sys.exit(run())


def _sit_down(
    context: typer.Context,
    opening: "Opening",
    events: bool,
    brief: bool,
    plain: bool,
    typed: Mapping[str, str] | None = None,
) -> NoReturn:
    plain = plain or bool(context.find_root().params.get("plain"))
    if events and plain:
        fail(_("Choose either --json or --plain."))
    if not (events or plain) and _has_screen():
        from p2p_universalis.tui.app import run

        sys.exit(run(opening, typed))
    from p2p_universalis.cli import driver
    from p2p_universalis.cli.headless import Headless
    from p2p_universalis.cli.plain import Plain

    if not events:
        _use_chosen_language()
    front = Headless(brief=brief) if events else Plain()
    sys.exit(driver.run(lambda lines: driver.play(opening, front, lines)))


def _has_screen() -> bool:
    terminals = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return terminals and os.environ.get("TERM") != "dumb"


def _use_chosen_language() -> None:
    from p2p_universalis.storage.settings import Settings

    if (chosen := Settings.load(LANGUAGES).language) and not os.environ.get("UNIVERSALIS_LANGUAGE"):
        set_language(chosen)
