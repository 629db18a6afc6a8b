"""Where the monkey starts, routes to screens that chance would seldom reach, and all screens."""

import importlib
import os
import pkgutil
from contextlib import AsyncExitStack
from pathlib import Path
from unittest.mock import patch

from textual.screen import Screen

from p2p_universalis import bundles, rules, tui
from p2p_universalis.network.addresses import parse_address
from p2p_universalis.storage.seats import home
from p2p_universalis.table.session import Session
from tests import loopback
from tests.tui_table import game
from tests.tui_table.play import NAMES, as_one_player, practice, run

# A step is a key, a =text to type, a #widget to press, or a Destination to open.
IN_THE_LOBBY = [
    "1",
    "2",
    "2 tab ctrl+u =Mill #world end enter",
    "3",
    "4",
    "4 =Ann,Ben enter =Mill enter",
    "5 enter",
    "5 enter #file =sent.universalis enter",
    "5 down enter",
    "5 down enter =Dee enter",
    "5 down down enter",
    "5 down down enter =Dee enter",
    "6",
    "7",
    "7 enter #ok",
    "7 down down enter",
    "f1",
    "ctrl+p",
    "#tables enter",
    "#tables enter #other",
    "#saved enter",
]
AT_THE_TABLE = [
    *["BOOK", "COINS", "NOTEBOOK", "RECAP", "CUT_SCENES", "PROJECTOR", "NETWORK_CHECK", "FRIEND"],
    "COINS ctrl+p",
    "ctrl+n",
    "ctrl+n =smith tab =Oda",
    "/code",
    "/code #dial",
    "/code #renew",
    "/branch",
    "/export",
    "/export enter",
    "/bundle",
    "/bundle enter",
    "/import",
    "/import_request.txt enter",
    "/import_sent.universalis enter",
    "/folder",
    "/help",
    "/friend_Dee",
    "/phones",
]
WATCHING = ["b", "l", "n", "ctrl+p"]


class Start(AsyncExitStack):
    """The lobby, a table's lobby, or a game in some phase: alone, shared, joined or watched."""

    def __init__(self, seed):
        super().__init__()
        phases = list(game.phases())
        kinds = [self.lobby, self.alone, self.shared, self.hosting, self.alone, self.joining]
        kinds += [self.lobby, self.practising, self.shared, self.hosting, self.alone, self.watching]
        self.script = game.up_to(phases[(seed + seed // len(kinds)) % len(phases)])
        self.open = kinds[seed % len(kinds)]
        self.neighbour = None
        """Another laptop's session, which the monkey's program reaches over loopback."""

    async def opening(self):
        """What to give the application: None for the lobby."""
        session = await self.open()

        async def opened():
            return session

        return session and opened

    async def lobby(self):
        """With a table nearby, at which this laptop has a seat, and a file from it."""
        await (await self.joining()).close()
        await bundles.write(self.neighbour, _fresh("sent.universalis"))

    async def alone(self):
        return await as_one_player(self.script)

    async def practising(self):
        return await practice(self.script)

    async def shared(self):
        session = await Session.one_laptop(NAMES, rules.Setup("Mill"))
        run(session, self.script)
        return session

    async def hosting(self):
        with _other_laptop():
            bundles.ask("Eve", _fresh("request.txt"))
        return await Session.host("Ann", rules.Setup("Mill"))

    async def joining(self, watch=False):
        with _other_laptop():
            self.neighbour = host = await Session.host("Ben", rules.Setup("Weir"))
            self.push_async_callback(host.close)
            await host.add_seat("Cy")
        address = parse_address(f"{loopback.ADDRESS}:{host.addresses[0].port}")
        return await Session.join(host.watch_code() if watch else host.code, "Ann", address)

    async def watching(self):
        return await self.joining(watch=True)


def _other_laptop():
    return patch.dict(os.environ, UNIVERSALIS_HOME=f"{home()}-other")


def _fresh(name):
    (path := Path(name).absolute()).unlink(missing_ok=True)
    return path


def all_screens(base=Screen):
    """The name of each screen and dialog of the program that is more than a base for others."""
    for module in pkgutil.walk_packages(tui.__path__, f"{tui.__name__}."):
        importlib.import_module(module.name)

    def leaves(kind):
        below = {name for each in kind.__subclasses__() for name in leaves(each)}
        return below or ({kind.__name__} if kind.__module__.startswith(tui.__name__) else set())

    return leaves(base)
