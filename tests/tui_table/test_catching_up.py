"""A seat that has nothing yet fetches a long game, and watches it come."""

import re
import uuid

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.storage.seats import saved_seats
from p2p_universalis.table.session import Session
from tests.benchmark import campaign
from tests.tui_support import running, screen_text, shows, until

MOVES = 700


async def test_a_real_catch_up_shows_a_growing_bar(party, tmp_path, monkeypatch):
    async def resume(number, store=None):
        home = campaign.seat(tmp_path / str(number), number, store, format=1)
        monkeypatch.setenv("UNIVERSALIS_HOME", str(home))
        return await party.keep(Session.resume(saved_seats()[0]))

    def look():
        screen = screen_text(pilot.app)
        if said := re.search(r"Catching up: (\d+) of (\d+)", screen):
            frames.append((int(said[1]), int(said[2]), screen.count("█")))
        return ben.table.length == ann.table.length and not said

    # A game of its own: a benchmark running on this computer would be found and joined.
    setup = rules.Setup(uuid.uuid4().hex, rules=campaign.SETUP.rules)
    monkeypatch.setitem(campaign.FOUNDINGS, 1, entries.found(campaign.IDENTITIES[0], "Ann", setup))
    ben, frames = await resume(1), []
    async with running(ben) as pilot:
        ann = await resume(0, campaign.campaign(tmp_path, MOVES, 1))
        ben.add_address(ann.addresses[0])
        await until(pilot, look, patience=120)
        assert ben.table.length > MOVES and not shows(pilot.app, "Waiting for the table")
    assert frames == sorted(frames) and len({cells for _done, _total, cells in frames}) > 1
    assert all(cells == 24 * done // total for done, total, cells in frames)
