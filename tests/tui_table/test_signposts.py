"""The screen says what game this is, who asks for what, and how to get past a refusal."""

import json

import pytest

from p2p_universalis import export, rules
from p2p_universalis.cli.saved_games import list_all
from p2p_universalis.network.discovery.browser import Browser
from p2p_universalis.present.game_lists import saved_game, table_nearby
from p2p_universalis.rules import Phase
from p2p_universalis.table.session import Session
from p2p_universalis.tui.lobby import cards
from p2p_universalis.words.i18n import set_language
from tests.table import party as loopback
from tests.tui_support import running, sees, shows, until
from tests.tui_table.game import up_to
from tests.tui_table.play import (
    answer,
    as_one_player,
    at_table,
    choose,
    click,
    dialog,
    draft,
    keys,
    run,
    write,
)


async def test_a_branch_is_marked_everywhere_and_not_named_after_an_absent_founder(party, capsys):
    ann, ben = await party.bidding(("Ann", "Ben"))
    branch = await party.keep(Session.resume(ben.branch([1])))
    browser = Browser(["127.0.0.1"])
    await browser.start()
    try:

        def card(session):
            found = (cards.card(table_nearby(table.advert)).plain for table in browser.tables)
            return next((text for text in found if session.seat.id in text), "")

        await loopback.until(lambda: card(ann) and card(branch))
        assert card(ann).startswith("The mill  Ann")
        assert card(branch).startswith("Branch: The mill  Ben")
    finally:
        await browser.close()
    for session, marked in (ann, False), (branch, True):
        for text in (
            cards.card(saved_game(session.seat)).plain,
            export.render(session.table, "md"),
            export.render(session.table, "html"),
        ):
            assert ("Branch: The mill" in text) == marked
        assert json.loads(export.render(session.table, "json"))["branch"] == marked
    list_all(as_json=False)
    assert capsys.readouterr().out.count("Branch: “The mill”") == 1
    async with running(branch) as pilot:
        await sees(pilot, "Branch: The mill")


async def test_an_event_about_anothers_component_offers_the_ways_past():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        await write(pilot, "/about Mara, keeper: They collide")
        await sees(pilot, "Bob controls", "Take control 1¢", "Start a complication")
        await keys(pilot, "ctrl+u")
        await choose(pilot, "Event")
        await dialog(pilot)
        await keys(pilot, *"He trips")
        await click(pilot, "nobody in particular")
        await answer(pilot, "keeper")
        await click(pilot, "Play it")
        await sees(pilot, "Bob controls", "Start a complication", "Take control 1¢")
        await click(pilot, "Take control 1¢")
        await click(pilot, "Play it")
        await at_table(pilot)
        assert session.table.passage(session.table.length - 1).action.text == "He trips"


async def test_with_nothing_of_my_own_a_trait_leads_to_control_or_a_complication():
    session = await as_one_player(up_to("scene"))
    run(session, "1: /take Mara\n1: /take lighthouse")
    async with running(session) as pilot:
        await choose(pilot, "trait", "keeper")
        await sees(pilot, "Take control", "Start a complication")
        await answer(pilot, "Take control", "deaf")
        await sees(pilot, "Keeper — deaf")


def ayes(state):
    """None once the vote has closed."""
    return rules.tally(state, state.rounds[-1])[0] if state.phase is Phase.VOTE else None


@pytest.mark.parametrize("motion", ["1: /finish", "0: /conflict Mara vs keeper\n0: /pass"])
async def test_the_menu_finds_the_russian_vote_and_nothing_in_its_place(motion):
    session = await as_one_player(up_to("scene"))
    table = session.table
    set_language("ru")
    async with running(session) as pilot:
        await keys(pilot, "f2")
        await dialog(pilot)
        await keys(pilot, *"Я за")
        await sees(pilot, "Я за")
        assert not shows(pilot.app, "Переключиться")
        await keys(pilot, "escape")
        run(session, motion)
        if table.state.phase is Phase.COMPLICATION:
            run(session, "1: /dice 1\n1: /resolve")
        assert table.state.phase is Phase.VOTE and 0 in table.awaited
        await choose(pilot, "Я за")
        await until(pilot, lambda: ayes(table.state) is None or 0 in ayes(table.state))


async def test_whoever_leaves_or_wants_a_seat_asks_in_their_own_name(party):
    ann, ben, _cy = await party.bidding()
    async with running(ben) as pilot:
        await write(pilot, "/leave")
        await keys(pilot, "ctrl+l")
        await sees(pilot, "Ben asks to leave the table for good.")
        assert not shows(pilot.app, "Ben calls a vote")
        await write(pilot, "/withdraw")
        await loopback.agree([ann, ben])
        await party.join(ann, "Dee")
        await sees(pilot, "Dee asks for a seat.")
        assert not shows(pilot.app, "Ann proposes") and not shows(pilot.app, "Ann calls")


async def test_what_needs_real_keys_cannot_be_typed(party):
    ann, ben = await party.gather(("Ann", "Ben"))
    async with running(ann) as pilot:

        async def refused(line, why):
            length = ann.table.length
            await write(pilot, line)
            await sees(pilot, f"✗ {why}")
            assert (draft(pilot), ann.table.length) == (line, length)
            await keys(pilot, "ctrl+u")
            await until(pilot, lambda: not shows(pilot.app, "✗"))

        by_itself = "The program does this by itself"
        await refused("/admit Dee", by_itself)
        await loopback.play([ann, ben], ann, rules.Start())
        await refused("/seat Dee", by_itself)
        await refused("/reseat Ben: c0ffee", by_itself)
        await refused("/disclose 1 3", "There is no such withheld bid")


async def test_bidding_the_bar_and_a_card_by_mouse():
    session = await as_one_player(up_to("bidding"))
    table = session.table
    run(session, "2: /bid 2")
    async with running(session) as pilot:
        await click(pilot, "  Bid")
        await dialog(pilot)
        await keys(pilot, "9")
        await click(pilot, "Play it")
        await until(pilot, lambda: table.state.scene and table.state.scene.bid == 9)
        run(session, "0: /place mill\n0: /time now\n0: /character miller")
        await click(pilot, "Pass")
        await until(pilot, lambda: table.state.turn == 1)
        run(session, "1: /character thief")
        await click(pilot, "♦ thief")
        await click(pilot, "Take control")
        await until(pilot, lambda: table.state.components[table.state.stage[-1]].controller == 0)
