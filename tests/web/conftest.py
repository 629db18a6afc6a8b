import pytest

from p2p_universalis import rules
from p2p_universalis.table.session import Session
from p2p_universalis.web.server import serve
from tests.waiting import until
from tests.web.page import Page, client


class Served:
    """Ann's laptop, serving phones on loopback."""

    def __init__(self, http):
        self.http = http

    async def open(self, opening):
        self.session = await opening
        self.table, self.server = self.session.table, await serve(self.session)
        self.url = self.server.invitations[0]

    async def restart(self):
        await self.session.close()
        await self.open(Session.resume(self.session.seat, online=False))

    def visitor(self):
        return Page(self.http, self.url).connect()

    async def guest(self, name, language="en"):
        return await (await self.visitor()).sit(name, language)

    async def bidding(self):
        ben, cy = await self.guest("Ben"), await self.guest("Cy", "ru")
        assert self.session.view.submit(rules.Start()) is None
        assert self.session.view.submit(rules.Pass()) is None
        await ben.play("/pass")
        await cy.play("/pass")
        return ben, cy

    async def scene(self):
        """Ben tells it, with a guard on stage."""
        ben, cy = await self.bidding()
        self.session.view.submit(rules.Bid(0))
        await cy.play("/bid 0")
        await ben.play("/bid 3")
        await until(lambda: ben.shown["phase"] == "framing")
        await ben.play("/place gate", "/time now", "/character guard")
        return ben, cy


@pytest.fixture
async def http():
    async with client() as http:
        yield http


@pytest.fixture
async def laptop(http):
    served = Served(http)
    await served.open(Session.host("Ann", rules.Setup("The Gate"), online=False))
    yield served
    await served.session.close()
