"""Where the coins came from and went."""

from p2p_universalis import rules
from p2p_universalis.present.book.story_index import SLICE
from p2p_universalis.present.coins import Account
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.session import Session
from p2p_universalis.tui.reading.coins import CoinsScreen
from tests.export.games import NAMES, SETUP, mill, play, wander
from tests.tui_reading.support import showing
from tests.tui_support import sees


async def test_my_coins_then_anothers_as_the_game_goes_on(party):
    session = await party.keep(mill())
    async with showing(CoinsScreen(Viewer(session))) as pilot:
        await sees(
            pilot, "▸ 2 the end of a scene +10 38", "the roll of a complication +7 winnings 7"
        )
        await pilot.press(*["down"] * 4)
        await sees(pilot, "miller is gone from the story")
        await pilot.press("end")
        await sees(pilot, "starting coins +25 25", "got 53, spent 15, 38 left")
        await pilot.press("tab")
        await sees(pilot, "Got +53", "the end of a scene +20", "Spent −15", "a tenet −2")
        await pilot.press("tab", "right")
        await sees(pilot, "21 left")
        play(session.table, "Ben: /interrupt")
        await sees(pilot, "▸ 3 an interrupt −1 20", "20 left")
        await pilot.press("escape")
        assert pilot.app.answers == [None]


async def test_a_long_account_is_read_from_the_end_and_adds_up(party):
    session = await party.keep(Session.practice(NAMES, SETUP))
    table = session.table
    wander(table, 3, SLICE + 60)
    accounts = [Account(session.view, seat) for seat in range(3)]
    for account in accounts:
        account.read_on()
        assert not account.whole and account.rows[-1][0] >= table.length - SLICE
    wander(table, 4, 40)
    for account in accounts:
        while not account.whole:
            account.read_on()
        purses = dict.fromkeys(rules.Purse, 0)
        for _move, event in reversed(account.rows):
            purses[event.purse] += event.amount
            assert purses[event.purse] == event.balance
        assert purses[rules.Purse.COINS] == table.state.players[account.seat].coins
        assert account.totals.total() == sum(purses.values())
    async with showing(CoinsScreen(Viewer(session)), (140, 40)) as pilot:
        await sees(pilot, f"{accounts[0].totals.total()} left", "starting coins +25")
