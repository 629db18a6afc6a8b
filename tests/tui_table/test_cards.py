"""The card, the direct keys and the buttons, as hands meet them."""

import re

from textual import events

from p2p_universalis import rules
from tests.tui_support import running, screen_text, sees, shows, until
from tests.tui_table import game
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
    table_screen,
    write,
)

FAMILY, FLAG = "👨‍👩‍👧", "🇫🇷"


def latest(table):
    return table.passage(table.length - 1).action


async def test_a_card_is_written_by_mouse_survives_an_interrupt_and_says_why():
    session = await as_one_player(up_to("scene"))
    table = session.table
    async with running(session) as pilot:
        await click(pilot, "♦ Mara")
        await sees(pilot, "Role smuggler", "Name Mara")
        pilot.app.post_message(events.Paste("bold\nwary x2\n"))
        await sees(pilot, "3¢", "3 coins from the budget")
        run(session, "1: /interrupt")
        await click(pilot, "Enter Play")
        await sees(pilot, "✗", "Enter Interrupt")
        await click(pilot, "Esc")
        await click(pilot, "F6 Interrupt")
        await until(pilot, lambda: table.state.turn == 0)
        await click(pilot, "^R Trait")
        await click(pilot, "Enter Play")
        await sees(pilot, "Mara — bold, wary ×2.")
        assert latest(table).text == "Mara: bold, wary ×2"

        await keys(pilot, "down", *"deaf", "ctrl+r")
        await sees(pilot, "Bob controls", "Take control")
        await keys(pilot, "enter", "enter", "enter")
        await sees(pilot, "Keeper — deaf")
        assert draft(pilot) == ""


async def test_buttons_use_what_is_typed_and_taking_back_returns_it():
    session = await as_one_player(up_to("scene"))
    table = session.table
    async with running(session) as pilot:
        await keys(pilot, *"The door bursts")
        await click(pilot, "Event")
        await until(pilot, lambda: latest(table) == rules.AddEvent("The door bursts"))
        await keys(pilot, *"Salt is money")
        await choose(pilot, "World fact", "")
        await until(pilot, lambda: latest(table) == rules.AddFact("Salt is money"))
        await until(pilot, lambda: draft(pilot) == "")

        await write(pilot, "She drops a (/prop rope).")
        await click(pilot, "Take back")
        await until(pilot, lambda: draft(pilot) == "She drops a rope.")
        assert not rules.by_role(table.state, "rope")
        await keys(pilot, "home", *"Then ", "enter")
        await until(pilot, lambda: rules.by_role(table.state, "rope"))
        assert latest(table).text == "Then She drops a rope."


async def test_a_paid_fact_shows_as_marked_words_and_is_free_once_they_are_changed():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        await keys(pilot, *"She lifts a", "f7")
        await answer(pilot, "Prop", "lamp")
        await at_table(pilot)
        await sees(pilot, "She lifts a lamp", "Enter sends it: 1 coin")
        line = table_screen(pilot).composer.editor.render_line(0)
        assert [each.text for each in line if each.style.underline] == ["lamp"]
        table_screen(pilot).composer.save()
        assert session.view.draft == "She lifts a (/prop lamp)"
        await keys(pilot, "backspace")
        await sees(pilot, "She lifts a lam", "Enter sends it: free")


async def test_a_half_typed_word_is_no_error_and_a_key_takes_a_whole_character():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        await keys(pilot, *"/trait Zz")
        await sees(pilot, "/trait Zz")
        assert not table_screen(pilot).composer.hints.display
        await keys(pilot, "ctrl+u", *f"a{FAMILY}{FLAG}{FLAG}", "backspace", "left", "backspace")
        assert draft(pilot) == f"a{FLAG}"
        await keys(pilot, "delete", "ctrl+n", *f"{FLAG}{FAMILY}", "backspace")
        await until(pilot, lambda: table_screen(pilot).card.is_open)
        await until(pilot, lambda: table_screen(pilot).card.card.name == FLAG)
        await keys(pilot, "escape", "ctrl+u", "ctrl+e")
        await dialog(pilot)
        await keys(pilot, *f"b{FAMILY}", "backspace")
        await until(pilot, lambda: pilot.app.focused.value == "b")


async def test_my_own_line_scrolls_into_view():
    lines = "".join(f"\n0: Line {number}" for number in range(30))
    session = await as_one_player(up_to("scene") + lines)
    async with running(session) as pilot:
        await keys(pilot, "pageup")
        await sees(pilot, "more below")
        await write(pilot, "Mine.")
        await sees(pilot, "● Mine.")
        assert not shows(pilot.app, "more below")


async def test_buttons_keep_their_places_all_through_a_game():
    session = await as_one_player()
    async with running(session) as pilot:
        screen, bars = table_screen(pilot), set()
        for line in filter(str.strip, up_to("outcome").splitlines()):
            run(session, line)
            screen.follow()
            await pilot.pause(0)
            bars.add(tuple(re.sub(r"[][]", " ", screen_text(pilot.app)).rstrip().splitlines()[-2:]))
        assert len({tuple(map(str.rstrip, bar)) for bar in bars}) == 1
        assert "F5 Pass" in bars.pop()[1]


async def test_the_tenets_and_a_latecomer_stay_in_sight_beside_a_full_stage():
    crowd = "".join(f"\n0: /card extra {number}: tall, loud" for number in range(6))
    session = await as_one_player(up_to("scene") + crowd, coins=60, title=game.TITLES["en"])
    session.admissions.waiting.append(rules.Seat("Dee", b"key"))
    async with running(session) as pilot:
        await sees(pilot, "§ A sea story", "§ Nobody dies", "♦ extra 5", "Waiting for a seat: Dee")
