"""Screens on real sessions, linked over loopback."""

import asyncio
import contextvars
import time
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from p2p_universalis import commands, rules
from p2p_universalis.network.pairing import codes
from p2p_universalis.rules import Phase
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Notice
from tests.misbehaving.test_history import ANNS, BENS
from tests.misbehaving.test_history import asked as asked
from tests.table.party import agree, alone, play, story
from tests.tui_support import running, screen_text, sees, shows, until
from tests.tui_table.play import (
    answer,
    at_table,
    choose,
    click,
    draft,
    keys,
    on_offer,
    table_screen,
    write,
)


@asynccontextmanager
async def beside(session):
    """Run a screen in a task of its own, since Textual keeps one active app in each context."""
    ready, done = asyncio.get_running_loop().create_future(), asyncio.Event()

    async def serve():
        async with running(session) as pilot:
            ready.set_result(pilot)
            await done.wait()

    task = asyncio.create_task(serve(), context=contextvars.Context())
    await asyncio.wait([ready, task], return_when=asyncio.FIRST_COMPLETED)
    try:
        yield ready.result()
    finally:
        done.set()
        await task


async def test_three_players_buy_tenets_bid_and_tell_a_scene(party):
    sessions = await party.gather(("Alice", "Bob", "Carol"))
    async with AsyncExitStack() as stack:
        screens = alice, bob, carol = [await stack.enter_async_context(beside(s)) for s in sessions]
        bells = []
        bob.app.bell = lambda: bells.append(sessions[1].table.state.phase)

        code = codes.spell(sessions[0].code, "en").upper()
        await sees(alice, code, "127.0.0.1:", "At the table: Alice, Bob and Carol")
        await sees(bob, "Waiting for Alice to start")
        assert not shows(bob.app, code)
        await keys(alice, "tab", "enter")

        await sees(alice, "Your turn: buy a tenet")
        await keys(alice, *"No magic")
        await sees(bob, "Alice (typing…)")
        await sees(alice, "Enter sends it: 1 coin")
        await keys(alice, "enter")
        await sees(carol, "§ No magic")
        for pilot in bob, carol, alice:
            await sees(pilot, "Your turn: buy a tenet")
            await keys(pilot, "f5")

        for pilot, bid in (alice, "10"), (bob, "8"):
            await sees(pilot, "Your secret bid")
            await write(pilot, bid)
            await sees(pilot, f"Your sealed bid: {bid}.")
        await sees(carol, "Alice · sealed", "Bob · sealed", "Carol · has yet to seal")
        assert "10" not in screen_text(carol.app) and "8¢" not in screen_text(carol.app)
        await write(carol, "2")
        for pilot in screens:
            await sees(pilot, "Bids: Alice 10, Bob 8, Carol 2.")

        # Enter alone walks through the checklist.
        for step, said in ("A place", "a mill"), ("A time", "now"), ("A character", "Character"):
            await at_table(alice)
            await sees(alice, f"☐ {step}")
            await keys(alice, "enter")
            await answer(alice, said)
        await answer(alice, "miller")
        await sees(alice, "Your turn: narrate")
        await write(alice, "The wheel stands still.")
        await sees(carol, "The wheel stands still.", "♦ miller")

        await keys(alice, *"And then")
        await keys(bob, "f6")
        await sees(alice, "You may finish your sentence")
        assert draft(alice) == "And then"
        await keys(carol, "f4", *"Rude!", "enter")
        await sees(bob, "Carol: Rude!")

        await agree(sessions)
        states = [commands.state_json(session.table.state) for session in sessions]
        assert states[0] == states[1] == states[2]
        assert states[0]["coins"] == {"Alice": 14, "Bob": 24, "Carol": 25}
        assert (states[0]["budget"], states[0]["turn"]) == (8, "Bob")
        assert bells == [Phase.TENETS, Phase.BIDDING, Phase.SCENE]


async def test_the_host_arranges_seats_and_turns_someone_away(party):
    zoe, _ben, cy = await party.gather(("Zoe", "Ben", "Cy"))
    async with beside(zoe) as host, beside(cy) as guest:
        await choose(host, "Arrange", "alphabetical")
        await sees(guest, "At the table: Ben, Cy and Zoe")
        await click(host, "♣ Cy")
        await click(host, "Turn away")
        await click(host, "Play it")
        await until(host, lambda: zoe.table.state.order == (1, 0))
        await sees(guest, "You no longer have a seat here")
        await click(guest, "Back to the lobby")
        await until(guest, lambda: guest.app.session is None)


async def test_the_table_goes_on_past_a_withheld_bid_and_forgives_it(party):
    ann, ben, cy = await party.bidding()
    assert cy.view.submit(rules.Bid(9)) is None
    async with running(ann) as pilot:
        await sees(pilot, "Cy · sealed")
        await cy.close()
        assert ben.view.submit(rules.Bid(2)) is None
        await write(pilot, "4")
        await sees(pilot, "Still to reveal: Cy")
        await sees(pilot, "Cy (away)")
        assert "Challenge" not in on_offer(pilot)
        assert "cannot win" in board_text(pilot)
        await click(pilot, "Vote to go on without Cy")
        await until(pilot, lambda: ben.table.state.phase is Phase.VOTE)
        assert ben.view.submit(rules.Vote(True)) is None
        await sees(pilot, "To frame scene 1", "excused", "withheld")
        await choose(pilot, "Forgive", "Cy")
        await until(pilot, lambda: ben.table.state.phase is Phase.VOTE)
        assert ben.view.submit(rules.Vote(True)) is None
        await until(pilot, lambda: not ann.table.state.debts)


def board_text(pilot):
    board = table_screen(pilot).board
    lines = filter(None, map(board.line, range(board.size.height)))
    return " ".join(" ".join(line.plain for line in lines).split())


async def test_what_loses_a_race_comes_back_and_drafts_survive_a_restart(party):
    ann, ben, cy = await party.scene()
    ann = await alone(party, ann)
    async with running(ann) as pilot:
        await write(pilot, "/prop horse")
        await write(pilot, "A (/prop cart) creaks.")
        await sees(pilot, "provisional")
        await keys(pilot, "ctrl+l")
        await sees(pilot, "New prop: horse")
        assert "┆● Ann: New prop: horse" in screen_text(pilot.app)
        assert " ● Ann: New character" in screen_text(pilot.app)
        await keys(pilot, *"Half a thou")
    await play([ben, cy], ben, rules.Interrupt())

    ann = await party.keep(Session.resume(ann.seat))
    async with running(ann) as pilot:
        assert draft(pilot) == "Half a thou"
        await sees(pilot, "lost a race", "/prop horse")
        await keys(pilot, "ctrl+u", "f6")
        await sees(pilot, "Your turn")
        await click(pilot, "Play it again")
        await until(pilot, lambda: draft(pilot) == "A cart creaks.")
        assert rules.by_role(ann.table.state, "horse") and not ann.view.returned
        await keys(pilot, "enter")
        await until(pilot, lambda: rules.by_role(ben.table.state, "cart"))
        await until(pilot, lambda: "┆" not in screen_text(pilot.app))


async def test_a_latecomer_waits_for_the_vote_and_a_branch_can_be_followed(party):
    ann, ben = await party.bidding(("Ann", "Ben"))
    dee = await party.join(ann, "Dee")
    async with beside(ann) as seated, beside(dee) as late:
        await sees(late, "Waiting for the table to let you in")
        await sees(seated, "Dee asks for a seat")
        await click(seated, "  Vote yes")
        await until(late, lambda: ben.table.state.phase is Phase.VOTE)
        assert ben.view.submit(rules.Vote(True)) is None
        await sees(late, "Dee (you)")
        await until(late, lambda: dee.view.awaited)

        ben.branch([1, 2])
        await click(late, "Follow the branch")
        await until(late, lambda: late.app.session not in (None, dee))
        assert late.app.session.table.state.order == (1, 2)
        assert not shows(seated.app, "Follow the branch")


async def test_a_long_break_ends_with_a_recap_and_a_late_reply_shows(party):
    ann, ben, _cy = await party.scene()
    await play([ann, ben], ann, rules.SetRule(rules.RuleKey.REPLY_WITHIN, 60))
    await play([ann, ben], ann, rules.Colour("Night falls."))
    ben = await alone(party, ben)
    ben.info.moved = time.time() - 86_400
    async with running(ben) as pilot:
        await sees(pilot, "Previously in", "Scene 1: mill. On stage: ranger.")
        await keys(pilot, "escape")
        await sees(pilot, "overdue", "Vote to go on without Ann")
        assert story(ben) == ["Night falls."]


@pytest.fixture
def in_format_1(party):
    """Only there can a settled story be rewound."""
    party.format = 1


async def test_a_deep_rewind_asks_first(in_format_1, asked):
    ann, ben = asked
    async with beside(ann) as one, beside(ben) as other:
        await sees(one, "Choose which story", ANNS[-1], "Keep mine as a branch")
        await write(one, "Meanwhile")
        await sees(one, "✗")
        assert (draft(one), story(ann)) == ("Meanwhile", ANNS)
        await click(one, "Accept their story")
        await sees(one, BENS[-1])
        assert not shows(one.app, ANNS[-1])

        await click(other, "Keep mine as a branch")
        await answer(other, "")
        await until(other, lambda: other.app.session not in (None, ben))
        assert story(other.app.session) == ANNS


async def test_a_latecomer_is_not_forgotten_during_a_scene(party):
    ann, ben, _cy = await party.scene()
    dee = await party.join(ben, "Dee")
    async with beside(ann) as seated, beside(dee) as late:
        await sees(late, "votes on your seat", "ranger")
        await click(late, "Recap")
        await sees(late, "Previously in")
        await sees(seated, "Waiting for a seat: Dee")


async def test_a_vote_is_not_offered_twice_nor_mixed_up_with_an_alert(party):
    ann, ben, cy = await party.bidding()
    await cy.close()
    async with running(ben) as pilot:
        await sees(pilot, "Vote to go on without Cy")
        assert ann.view.submit(rules.Propose(rules.Excuse((2,)))) is None
        await sees(pilot, "Ann calls a vote", "Vote yes")
        assert not shows(pilot.app, "Vote to go on without")
        assert not shows(pilot.app, "Press Enter to bid")
        ann.branch([0, 1])
        await sees(pilot, "Follow the branch")
        assert "Stay here Ann calls a vote" in board_text(pilot)


async def test_leaving_names_me_first(party):
    ann, ben, _cy = await party.bidding()
    async with running(ben) as pilot:
        await choose(pilot, "Leave or remove")
        await sees(pilot, "Which player")
        await keys(pilot, "enter")
        await click(pilot, "Put it to a vote")
        await until(pilot, lambda: ann.table.state.phase is Phase.VOTE)
        assert ann.table.state.rounds[-1].motion == rules.Remove(1)


@pytest.mark.parametrize("size", [(80, 24), (50, 24)])
async def test_no_notice_covers_the_code(size):
    session = await Session.host("Ann", rules.Setup("Mill"))
    async with running(session, size) as pilot:
        for news in News.PHONE_CLAIM, News.TOO_OLD, News.OLDER_PLAYERS:
            session.table.exchange.notify(Notice(news, "Ben", "12"))
        await sees(pilot, "Old version")
        assert shows(pilot.app, "Say this code to the other players:")
        assert shows(pilot.app, session.code.upper(), codes.spell(session.code, "digits"))
