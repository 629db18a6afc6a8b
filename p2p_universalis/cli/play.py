"""`universalis host`, `join` and `resume`, and the lobby: opening them in the right front end."""

import os
import sys
from collections.abc import Awaitable, Callable, Mapping
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from p2p_universalis import rules
from p2p_universalis.cli.usage import fail
from p2p_universalis.network.addresses import parse_address
from p2p_universalis.rules.text import tidy_name
from p2p_universalis.storage.seats import find_seat
from p2p_universalis.table.session import Session
from p2p_universalis.words.i18n import _, language

if TYPE_CHECKING:  # An ordinary start does without it.
    import typer


class Mode(Enum):
    """Only the chosen front end is imported, since Textual takes about 200 ms."""

    SCREEN = auto()
    PLAIN = auto()
    HEADLESS = auto()
    BRIEF = auto()


def mode(context: "typer.Context", events: bool, brief: bool, plain: bool) -> Mode:
    plain = plain or bool(context.find_root().params.get("plain"))
    if events and plain:
        fail(_("Choose either --json or --plain."))
    if events:
        return Mode.BRIEF if brief else Mode.HEADLESS
    return Mode.PLAIN if plain or not _has_screen() else Mode.SCREEN


def open_lobby(plain: bool) -> int:
    if not plain and _has_screen():
        from p2p_universalis.tui.app import run

        return run()
    from p2p_universalis.cli import plain_lobby, table_loop

    return table_loop.run(plain_lobby.lobby)


def open_latest() -> int:
    """`universalis resume` with no options."""
    mode = Mode.SCREEN if _has_screen() else Mode.PLAIN
    return open_table(partial(resume, None, None, None, 0, False, mode), mode)


def open_table(
    opening: Callable[[], Awaitable[Session]],
    mode: Mode,
    typed: Mapping[str, str] | None = None,
    folder: Path | None = None,
    guests: bool = False,
) -> int:
    """`typed` fills the form that the screen offers if joining fails."""
    if folder:
        opening = partial(_with_folder, opening, full_path(folder))
    if guests:
        opening = partial(_with_guests, opening)
    if mode is Mode.SCREEN:
        from p2p_universalis.tui.app import run

        return run(opening, typed)
    from p2p_universalis.cli import headless, plain, table_loop

    front = plain.Plain() if mode is Mode.PLAIN else headless.Headless(brief=mode is Mode.BRIEF)
    return table_loop.run(lambda lines: table_loop.play(opening, front, lines))


def read_world(name: str) -> rules.World:
    from p2p_universalis.commands import worlds  # 5 ms that other starts can do without.
    from p2p_universalis.commands.text_files import Unusable

    try:
        return worlds.load(name)
    except Unusable as unusable:
        fail(str(unusable))


async def host(
    name: str,
    title: str,
    pitch: str,
    coins: int,
    preset: str,
    world: rules.World | None,
    port: int,
    offline: bool,
    format: int | None = None,
) -> Session:
    house_rules = rules.PRESETS[rules.Preset(preset)]
    setup = rules.Setup(tidy_name(title), tidy_name(pitch), language(), coins, house_rules, world)
    session = await Session.host(name, setup, online=not (offline or port), format=format)
    if port and not offline and session.seat:
        await session.close()
        session.info.port = port
        return await Session.resume(session.seat)
    return session


async def join(code: str, name: str, address: str) -> Session:
    return await Session.join(code, name, parse_address(address) if address else None)


async def resume(
    table: str | None, name: str | None, address: str | None, port: int, offline: bool, mode: Mode
) -> Session:
    seat, at = find_seat(table, name), parse_address(address) if address else None
    seat.info.port = port or seat.info.port
    drawn = mode is Mode.SCREEN
    return await Session.resume(seat, online=not offline, address=at, screen_first=drawn)


def full_path(typed: Path) -> Path:
    """Windows' shells leave `~` to the program."""
    return Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111 (pathlib raises on "~nobody")


async def _with_folder(opening: Callable[[], Awaitable[Session]], folder: Path) -> Session:
    from p2p_universalis import bundles  # Its ciphers would slow every start of the screen.

    bundles.check_folder(folder)  # First, so that a mistyped name founds no table.
    session = await opening()
    session.info.folder = str(folder)
    session.save_info()
    return session


async def _with_guests(opening: Callable[[], Awaitable[Session]]) -> Session:
    session = await opening()
    session.wants_phones = True
    return session


def _has_screen() -> bool:
    terminals = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return terminals and os.environ.get("TERM") != "dumb"
