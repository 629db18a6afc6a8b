"""Real sessions on loopback, in one process."""

import asyncio

from p2p_universalis import rules
from p2p_universalis.table.session import Session
from tests.waiting import until


async def alone(party, session):
    await session.close()
    return await party.keep(Session.resume(session.seat, online=False))


class Party:
    def __init__(self):
        self.opened = []
        self.format = None

    async def keep(self, opening):
        self.opened.append(await opening)
        return self.opened[-1]

    async def join(self, sponsor, name, code=None):
        return await self.keep(Session.join(code or sponsor.code, name, sponsor.addresses[0]))

    async def reopen(self, session):
        await session.close()
        return await self.keep(Session.resume(session.seat))

    async def gather(self, names=("Ann", "Ben", "Cy")):
        host = await self.keep(Session.host(names[0], rules.Setup("The mill"), format=self.format))
        sessions = [host] + [await self.join(host, name) for name in names[1:]]
        await until(lambda: all(len(s.table.online) == len(names) for s in sessions))
        return sessions

    async def bidding(self, names=("Ann", "Ben", "Cy")):
        sessions = await self.gather(names)
        await play(sessions, sessions[0], rules.Start())
        for session in sessions:
            await play(sessions, session, rules.Pass())
        return sessions

    async def scene(self, names=("Ann", "Ben", "Cy")):
        """Ann narrates, with a ranger on stage."""
        sessions = await self.bidding(names)
        for session in sessions:
            assert session.view.submit(rules.Bid(5 if session is sessions[0] else 1)) is None
        await until(lambda: all(s.table.state.phase == "framing" for s in sessions))
        for action in (
            rules.Create(rules.Kind.PLACE, "mill"),
            rules.SetTime(rules.When.NOW),
            rules.Create(rules.Kind.CHARACTER, "ranger"),
        ):
            await play(sessions, sessions[0], action)
        return sessions

    async def close(self):
        await asyncio.gather(*(session.close() for session in self.opened))


async def agree(sessions):
    def same():
        views = {(s.table.tip_id, s.table.settled, s.table.exchange.count) for s in sessions}
        return len(views) == 1 and sessions[0].table.settled == sessions[0].table.length - 1

    await until(same)


async def play(sessions, session, action):
    assert session.view.submit(action) is None
    await agree(sessions)


def told(passages):
    return [p.action.text for p in passages if isinstance(p.action, rules.Colour)]


def story(session):
    return told(map(session.table.passage, range(session.table.length)))
