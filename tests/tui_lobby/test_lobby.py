"""Hosting, finding, joining and resuming, by keys, over real mDNS and TLS."""

import os

import pytest
from textual.events import Key, Paste

from p2p_universalis import rules
from p2p_universalis.network.pairing import codes
from p2p_universalis.storage.seats import saved_seats
from p2p_universalis.table.session import Session
from p2p_universalis.tui.reading.projector import ProjectorScreen
from tests.network.seats import Seat
from tests.tui_lobby.steps import answer, is_free, players, saved_game, seated
from tests.tui_support import press, running, sees, shows, type_text, until
from tests.tui_table.play import click


def wrong(code):
    number, first, *rest = codes.spell(code, "digits").split("-")
    return " ".join([number, f"{(int(first) + 1) % 256:03}", *rest])


async def test_host_a_table_that_a_friend_joins_then_leave_and_resume(friend):
    async with running() as pilot:
        await press(pilot, "2")
        await answer(pilot, "Ann")
        await type_text(pilot, "The Salt Road")
        await press(pilot, "down")
        pilot.app.post_message(Paste("Smugglers\nand saints\n"))
        await pilot.pause()
        await press(pilot, "down")
        await answer(pilot, "lots")
        await sees(pilot, "Coins are a whole number")
        await press(pilot, "ctrl+u")
        await type_text(pilot, "30")
        await press(pilot, "down", "down", "enter")
        session = await seated(pilot)
        playtest = rules.PRESETS[rules.Preset.PLAYTEST]
        expected = rules.Setup("The Salt Road", "Smugglers and saints", "en", 30, playtest)
        assert session.table.state.setup == expected

        await friend(Session.join(session.code, "Ben"))
        await until(pilot, lambda: players(session) == ["Ann", "Ben"])
        await pilot.pause()
        pilot.app.leave_table()
        await sees(pilot, "My saved games", "you are Ann; also Ben")
        assert is_free(session.seat)
        await pilot.click("#saved", offset=(2, 0))
        assert players(await seated(pilot)) == ["Ann", "Ben"]
        assert pilot.app.settings.name == "Ann"
    assert is_free(session.seat)


async def test_see_a_table_then_a_wrong_code_a_taken_name_and_a_seat(host):
    async with running() as pilot:
        await sees(pilot, "The Salt Road", "open to join · 1 player · English", "Smugglers and")
        await press(pilot, "right", "down", "enter")
        await answer(pilot, "hello", "Аnn")  # With a Cyrillic А.
        await sees(pilot, "A code is a three-digit number")
        await answer(pilot, wrong(host.code))
        await sees(pilot, "Wrong code")
        await answer(pilot, host.code.upper())
        await sees(pilot, "already has a player called Ann")
        await answer(pilot, "Ben")
        session = await seated(pilot)
        await until(pilot, lambda: players(session) == players(host) == ["Ann", "Ben"])


async def test_an_empty_list_leads_to_the_check_and_to_watching_by_address(friend):
    async with running() as pilot:
        await sees(pilot, "None yet")
        await press(pilot, "right", "enter")
        await sees(pilot, "No table is in sight")
        await press(pilot, "escape", "right", "enter")
        host = await friend(Session.host("Ann", rules.Setup("Hidden")))
        await answer(pilot, host.watch_code())
        await type_text(pilot, "Sam")
        await press(pilot, "down")
        await answer(pilot, "127.0.0.1")
        await sees(pilot, "✗", "port")
        await press(pilot, "end")
        await answer(pilot, f":{host.addresses[0].port}")
        await until(pilot, lambda: isinstance(pilot.app.screen, ProjectorScreen))
        await until(pilot, lambda: host.table.spectators == ["Sam"])
        assert players(host) == ["Ann"]


async def test_a_hall_is_listed_filtered_and_kept_up_to_date():
    long_title = "Сказание о [b]море🌊" * 6
    hosts = [Seat() for _ in range(40)]
    try:
        for number, seat in enumerate(hosts):
            await seat.mesh.start()
            seat.advertise("Dungeon", host=f"Host{number:02}", language="en")
        hosts[7].advertise(
            long_title, host="x [b + y", language="ru", pitch="[/] \x1b[2J[@click=app.quit]"
        )
        hosts[8].advertise("Dungeon", host="Host08", seats=12, open=False)
        async with running() as pilot:
            await sees(pilot, "Tables nearby: 40")
            await press(pilot, "full_stop")  # Where a Russian layout has the slash.
            await type_text(pilot, "русский")
            await sees(pilot, "1 / 40", "x [b + y", "[/] [2J[@click=app.quit]")
            assert shows(pilot.app, long_title, within=pilot.app.screen.query_one("#tables"))
            await press(pilot, "ctrl+u")
            await type_text(pilot, "dungeon host08")
            await sees(pilot, f"Host08 · #{hosts[8].table.hex()[:6]}", "no free seats · 12 players")
            await press(pilot, "enter")
            await hosts[8].mesh.close()
            await sees(pilot, "0 / 39", "Nothing matches")
            assert pilot.app.focused.id == "menu"
    finally:
        for seat in hosts:
            await seat.mesh.close()


async def test_keys_typed_ahead_reach_their_own_fields():
    async with running() as pilot:
        await press(pilot, "2")
        for key in [*"Ann", "enter", *"Road", "tab", *"Salt", "enter", "enter"]:
            pilot.app.post_message(Key(key, None))
        session = await seated(pilot)
        setup = session.table.state.setup
        assert (players(session), setup.title, setup.pitch) == (["Ann"], "Road", "Salt")
    assert len(saved_seats()) == 1


async def test_one_laptop_checks_the_names():
    async with running() as pilot:
        await press(pilot, "4")
        await answer(pilot, "Ann", "Winter")
        await sees(pilot, "Name 2 to 12 players")
        await answer(pilot, "Ann, ANN")
        await sees(pilot, "already has a player called Ann")
        assert not saved_seats()
        await press(pilot, "end", "ctrl+u")
        await answer(pilot, " Ann ,Боря;  Cleo, ")
        session = await seated(pilot)
        assert players(session) == ["Ann", "Боря", "Cleo"]
        assert session.table.seats == [0, 1, 2]


@pytest.mark.parametrize(
    ("info", "label", "why"),
    [(os.urandom(40), "Cannot be read", "is damaged"), (b'{"format": 99}', "newer", "format 99")],
    ids=["damaged", "newer"],
)
async def test_an_unreadable_game_is_named_and_left_alone(info, label, why):
    seat = await saved_game()
    for name in ("seat.json", "seat.spare.json"):
        (seat.folder / name).write_bytes(info)
    async with running() as pilot:
        assert shows(pilot.app, label, seat.folder.name)
        await pilot.click("#saved", offset=(2, 0))
        await sees(pilot, why)
    assert (seat.folder / "seat.json").read_bytes() == info


async def test_a_table_nearby_leads_back_to_my_seat_without_a_code(host):
    mine = await Session.join(host.code, "Ben")
    await mine.close()
    async with running() as pilot:
        await sees(pilot, "open to join")
        await press(pilot, "right", "down", "enter")
        await sees(pilot, "already has a seat at this table: Ben")
        await press(pilot, "tab", "enter")
        await sees(pilot, "Your name")
        await press(pilot, "escape", "enter")
        await sees(pilot, "Return to it")
        await press(pilot, "enter")
        assert (await seated(pilot)).seat.folder == mine.seat.folder


async def test_joining_takes_keys_only_for_the_code_and_the_name(host):
    async with running() as pilot:
        await click(pilot, "open to join")
        await sees(pilot, "Table code")
        for field, text in ("#name", "Ben"), ("#code", host.code):
            await pilot.click(field)
            await type_text(pilot, text)
        await pilot.click("#ok")
        session = await seated(pilot)
        await until(pilot, lambda: players(session) == ["Ann", "Ben"])


async def choose_world(pilot, from_the_end):
    await press(pilot, "2")
    await answer(pilot, "Ann")
    await type_text(pilot, "Next")
    pilot.app.screen.query_one("#world").focus()
    await press(pilot, "end", *["up"] * from_the_end, "enter")


async def test_a_world_file_is_chosen_by_menus_and_can_be_mended_meanwhile(tmp_path):
    (file := tmp_path / "salt.txt").write_text("/fact Salt is money\n/crad guide")
    async with running() as pilot:
        await choose_world(pilot, 0)
        await sees(pilot, "Open the file")
        pilot.app.screen.query_one("#file").focus()
        await answer(pilot, str(file))
        await sees(pilot, "salt.txt: Line 2")
        file.write_text("/fact Salt is money")
        await press(pilot, "enter")
        await sees(pilot, "Open the file", "salt.txt")
        await press(pilot, "enter")
        setup = (await seated(pilot)).table.state.setup
        assert (setup.title, setup.world) == ("Next", rules.World(facts=("Salt is money",)))


async def test_a_sequel_to_a_saved_game_is_chosen_by_menus():
    first = await Session.one_laptop(["Ann", "Ben"], rules.Setup("Winter"))
    ann, ben = first.views
    for view, action in (
        (ann, rules.Tenet("It never stops snowing")),
        *((each, rules.Pass()) for each in (ben, ann)),
        *((each, rules.Bid(1)) for each in (ann, ben)),
    ):
        assert view.submit(action) is None
    async with running() as pilot:
        await until(pilot, lambda: first.table.state.scene)
        await first.close()
        await choose_world(pilot, 1)
        assert (await seated(pilot)).table.state.setup.world.tenets == ("It never stops snowing",)
