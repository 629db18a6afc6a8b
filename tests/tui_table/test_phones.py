"""Inviting a phone from the table's screen."""

import re

import segno

from p2p_universalis import rules
from p2p_universalis.table.session import Session
from tests.tui_support import running, screen_text, sees, until
from tests.tui_table.play import choose
from tests.web.page import Page, client


def modules_on(screen):
    lines = [line for line in screen.splitlines() if re.search("[▀▄█]{2}", line)]
    left = min(re.search("[▀▄█]", line).start() for line in lines)
    halves = ([[c in half for c in line[left:]] for half in ("▀█", "▄█")] for line in lines)
    return [row for pair in halves for row in pair]


async def test_the_whole_qr_code_fits_a_small_terminal_and_a_seat_is_handed_back():
    session = await Session.host("Ann", rules.Setup("The Gate"), online=False)
    async with running(session) as pilot, client() as http:
        assert session.phones is None
        await choose(pilot, "Invite a phone")
        await sees(pilot, "Scan to take a seat", "mobile data")
        url = session.phones.invitations[0]
        wanted = [[*map(bool, row)] for row in segno.make_qr(url, error="l").matrix]
        drawn = modules_on(screen_text(pilot.app))
        assert [row[: len(wanted)] for row in drawn[: len(wanted)]] == wanted

        old = await (await Page(http, url).connect()).sit("[b]Cy")
        await sees(pilot, "On phones: [b]Cy")
        await old.socket.close()
        new = await Page(http, url).connect()
        await new.join("[b]Cy")
        await sees(pilot, f"The phone that shows {session.phones.claims[0].number}")
        pilot.app.screen.query_one("#hand-back").press()
        await sees(pilot, "is it in the right hands")
        pilot.app.screen.query_one("#ok").press()
        await until(pilot, lambda: new.socket.closed)
        assert (await new.connect()).shown["screen"] == "seat"
