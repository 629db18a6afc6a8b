"""Writing: prices, refusals, completion, pastes and drafts."""

from textual import events

from p2p_universalis import rules
from tests.tui_support import running, screen_text, sees, shows, until
from tests.tui_table.game import up_to
from tests.tui_table.play import (
    answer,
    as_one_player,
    at_table,
    choose,
    click,
    dialog,
    draft,
    keyboard,
    keys,
    practice,
    run,
    table_screen,
    write,
)


def latest(table):
    return table.passage(table.length - 1).action


async def test_the_price_shows_first_and_a_refusal_keeps_the_text():
    session = await as_one_player(up_to("scene"))
    table = session.table
    async with running(session) as pilot:
        await keys(pilot, *"/tra")
        await sees(pilot, "/trait")
        await keys(pilot, "tab", *"ma", "tab", *"bold")
        assert draft(pilot) == "/trait Mara: bold"
        await sees(pilot, "Enter sends it: 1 coin from the budget")
        await keys(pilot, "enter")
        await sees(pilot, "Mara — bold")
        assert draft(pilot) == ""

        await write(pilot, "/trait keeper: deaf")
        await sees(pilot, "✗", "Bob controls", "Start a complication")
        assert draft(pilot) == "/trait keeper: deaf"
        await keys(pilot, "tab", "enter")
        await sees(pilot, "Enter sends it: 1 coin")
        await keys(pilot, "enter")
        await sees(pilot, "Keeper — deaf")

        await write(pilot, "/pas x")
        await sees(pilot, "✗")
        await keys(pilot, "ctrl+u", *"Then Ma", "tab", "f5")
        await sees(pilot, "Bob is narrating")
        length = table.length
        await keys(pilot, "enter")
        await sees(pilot, "✗", "Interrupt 1¢")
        assert (draft(pilot), table.length) == ("Then Mara", length)
        await click(pilot, "Say it as table talk")
        await until(pilot, lambda: table.talk()[-1].text == "Then Mara")


async def test_a_paste_loses_nothing_and_sends_nothing():
    session = await as_one_player(up_to("scene"))
    table = session.table
    async with running(session) as pilot:
        length = table.length
        pilot.app.post_message(events.Paste("One.\r\n/pass\rThree.\n"))
        await until(pilot, lambda: draft(pilot) == "One.\n/pass\nThree.\n")
        await keys(pilot, "tab")
        pilot.app.post_message(events.Paste("Four."))
        await until(pilot, lambda: draft(pilot).endswith("\nFour."))
        await keys(pilot, "ctrl+j", *"Five.")
        assert table.length == length
        await keys(pilot, "enter")
        await until(pilot, lambda: table.length > length)
        assert latest(table) == rules.Colour("One.\n/pass\nThree.\nFour.\nFive.")

        await choose(pilot, "World fact")
        form = await dialog(pilot)
        pilot.app.post_message(events.Paste("Salt\nis money\n"))
        await sees(pilot, "Salt is money")
        assert pilot.app.screen is form


async def test_a_bid_never_touches_the_draft_or_the_disk():
    session = await as_one_player(up_to("scene"))
    table = session.table
    async with running(session) as pilot:
        await keys(pilot, *"Next time")
        run(session, "0: /end")
        await sees(pilot, "Your secret bid")
        await keys(pilot, "escape")
        await write(pilot, "many")
        await sees(pilot, "A bid is one whole number")
        await keys(pilot, "ctrl+u", *"99", "enter")
        await sees(pilot, "✗")
        await keys(pilot, "ctrl+u", "7")
        table_screen(pilot).composer.save()
        assert session.view.draft == "Next time"
        await keys(pilot, "enter")
        await sees(pilot, "Your sealed bid: 7.")
        remarks = table.remarks
        await write(pilot, "8")
        await sees(pilot, "✗ This is table talk")
        assert table.remarks == remarks
        await keys(pilot, "ctrl+u")
        run(session, "1: /bid 1\n2: /bid 2")
        await until(pilot, lambda: draft(pilot) == "Next time")


async def test_a_form_keeps_its_text_through_an_interrupt():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        await choose(pilot, "Event")
        await dialog(pilot)
        await keys(pilot, *"The door bursts")
        run(session, "2: /interrupt")
        await keys(pilot, "enter")
        await sees(pilot, "✗", "The door bursts")
        await keys(pilot, "escape")
        await at_table(pilot)
        await keys(pilot, "f6")
        await choose(pilot, "Event", "")
        await until(pilot, lambda: latest(session.table) == rules.AddEvent("The door bursts"))


async def test_anothers_component_offers_control_or_a_complication():
    session = await as_one_player(up_to("scene"))
    async with running(session) as pilot:
        await click(pilot, "♦ keeper")
        await sees(pilot, "controlled by Bob", "Take control 1¢", "Start a complication")
        await keys(pilot, "escape")
        await choose(pilot, "Trait", "keeper")
        await sees(pilot, "Bob controls keeper", "Start a complication")
        await answer(pilot, "Take control", "deaf")
        await sees(pilot, "Keeper — deaf")

        run(session, "1: /take keeper")
        await click(pilot, "♦ keeper")
        await click(pilot, "Start a complication")
        await click(pilot, "Play it")
        await click(pilot, "☐ sure-footed")
        await click(pilot, "Use ticked")
        await sees(pilot, "Alice · 1 die", "+1 sure-footed")
        run(session, "0: /pass\n1: /event The stairs give way")
        await click(pilot, "stairs give way.")
        await answer(pilot, "Too soon")
        await sees(pilot, "Alice challenges a move")
        run(session, "1: /concede")
        await sees(pilot, "Struck, and the price returned")
        await pilot.resize_terminal(80, 40)
        await click(pilot, "Bookkeeping")
        await until(pilot, lambda: "✗▲ Bob: The stairs give way" in screen_text(pilot.app))


async def test_on_one_laptop_bids_and_drafts_stay_with_their_owners():
    session = await practice("0: /pass\n1: /pass")
    table = session.table
    async with running(session) as pilot:
        await sees(pilot, "Carol · Your tenet")
        await keys(pilot, *"My idea", "f5")
        await sees(pilot, "Pass the laptop to")
        first = table.state.players[keyboard(pilot)].name
        await dialog(pilot)
        await keys(pilot, *"17")
        await sees(pilot, "••")
        assert not shows(pilot.app, "17")
        await keys(pilot, "enter")
        await until(
            pilot,
            lambda: table.shared_sealing.sealed and not shows(pilot.app, f"laptop to {first}"),
        )
        await sees(pilot, "Pass the laptop to")
        await keys(pilot, "escape")
        await at_table(pilot)
        assert draft(pilot) == ""
        await keys(pilot, "f9")
        await answer(pilot, first)
        await sees(pilot, f"{first} · sealed")
        assert not shows(pilot.app, "17")
        assert (first, draft(pilot)) == ("Alice", "")
        await keys(pilot, "f9")
        await answer(pilot, "Carol")
        await until(pilot, lambda: draft(pilot) == "My idea")
