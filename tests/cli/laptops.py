"""Offline sessions in this process, each with a data folder of its own."""

import os
from contextlib import asynccontextmanager

from p2p_universalis import bundles, commands, rules
from p2p_universalis.table.session import Session


def play(session, *lines):
    view = session.view
    for line in lines:
        assert view.submit(commands.parse(line, view.state, view.seat)) is None, line


class Laptops:
    def __init__(self, folder):
        self.folder, self.sessions = folder, []
        self.format = None
        self.stick = folder / "stick"
        self.stick.mkdir()

    def use(self, home):
        os.environ["UNIVERSALIS_HOME"] = str(self.folder / home)

    async def open(self, seat):
        self.sessions.append(await Session.resume(seat, online=False))
        return self.sessions[-1]

    def ask(self, name, home=None):
        self.use(home or name)
        bundles.ask(name, self.stick / "request.txt")
        return bundles.read_request(self.stick / "request.txt")

    async def arrive(self, sender, home):
        """A newcomer's first import."""
        self.use(home)
        (imported,) = await bundles.import_file(await bundles.write(sender, self.stick))
        assert imported.created
        return await self.open(imported.seat)

    async def send(self, sender, *receivers):
        path = await bundles.write(sender, self.stick)
        for receiver in receivers:
            await bundles.import_into(receiver, path)
        return path

    async def exchange(self, *sessions):
        """Pass files until nobody learns anything new."""
        for _ in range(20):
            before = [session.table.exchange.news for session in sessions]
            for session in sessions:
                await self.send(session, *(other for other in sessions if other is not session))
            if before == [session.table.exchange.news for session in sessions]:
                return
        raise AssertionError("the news never ends")

    async def lobby(self, *names):
        self.use(names[0])
        table = [
            await Session.host(names[0], rules.Setup("By Post"), online=False, format=self.format)
        ]
        self.sessions += table
        for name in names[1:]:
            bundles.admit(table[0], self.ask(name))
            table.append(await self.arrive(table[0], name))
        return table

    async def table(self, *names):
        """A started game."""
        table = await self.lobby(*names)
        play(table[0], "/start")
        await self.send(*table)
        if table[0].table.format > 1:
            await self.exchange(*table)
        return table


@asynccontextmanager
async def laptops_in(folder):
    laptops = Laptops(folder)
    try:
        yield laptops
    finally:
        for session in laptops.sessions:
            await session.close()
