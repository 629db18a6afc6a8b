"""The recap, the cut scenes and the projector."""

import shutil

from p2p_universalis import rules
from p2p_universalis.commands import parse
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.table.session import Session
from p2p_universalis.tui.reading.cut_scenes import CutScenesScreen
from p2p_universalis.tui.reading.projector import ProjectorScreen
from p2p_universalis.tui.reading.recap import RecapScreen
from tests.export.games import do, mill, play, raced
from tests.table import party as together
from tests.tui_reading.support import showing
from tests.tui_support import running, screen_text, sees, shows, type_text, until


async def test_the_recap_tells_who_is_who_what_happened_and_what_is_at_stake(party):
    session = await party.reopen(await party.keep(mill(Session.one_laptop)))
    async with showing(RecapScreen(Viewer(session))) as pilot:
        await sees(pilot, "Who is who Anna, ranger — stubborn, lame", "Out of the story: grey wolf")
        await sees(pilot, "Scene 2: village green (the past)", "Scene 3: old mill. Something knock")
        await sees(pilot, "Magic always has a price", "Cy is narrating")
        no_facts = "No firearms", "Fog lies", "black water", "made of cheese", "Since you"
        assert not any(shows(pilot.app, text) for text in no_facts)
        play(session.table, "Cy: /event The door gives way\nCy: /secret lantern: it is a soul")
        play(session.table, "Cy: /spend 1: the long silence")
        play(session.table, "Ann: /obstacle 2 vs lantern\nAnn: /aim Put it out")
        await sees(pilot, "Since you were last here: The door gives way. The long silence.")
        await sees(pilot, "The aim: Put it out", "Secrets yet to come out: lantern")
        assert not shows(pilot.app, "soul")
        await pilot.press("enter")
        assert pilot.app.answers == [None]


async def test_a_lost_line_can_be_told_again_by_anyone(party):
    ann, ben, _cy = await raced(party)
    # The story gives the lost horse's id to something else, or to nothing.
    do(ben.table, 1, rules.Create(rules.Kind.PROP, "boat"))
    for session, downs, line in (ann, 0, "/prop horse"), (ben, 1, "/trait horse: swift"):
        async with showing(CutScenesScreen(Viewer(session))) as pilot:
            await sees(pilot, "Scene 1", "They ride [b]off at dawn.")
            await pilot.press(*["down"] * downs, "enter")
            assert pilot.app.answers == [line]
    horse = do(ben.table, 1, parse("/prop horse", ben.table.state, 1))
    assert parse(line, ben.table.state, 1) == rules.AddTrait(horse, "swift")


async def test_no_cut_scenes(party):
    async with showing(CutScenesScreen(Viewer(await party.keep(mill())))) as pilot:
        await sees(pilot, "Nothing has been cut")
        await pilot.press("down", "enter", "escape")
        assert pilot.app.answers == [None]


async def test_a_spectator_watches_reads_and_leaves(party):
    ann, ben = await party.scene(["Ann", "Ben"])
    ann.table.notebook.splice(0, 0, "notes")
    hall = await party.join(ann, "Hall", ann.watch_code())
    async with running(hall) as pilot:
        await sees(pilot, "Scene 1: mill", "ranger ● Ann", "▶ ● Ann")
        do(ann.table, 0, rules.Colour("Rain falls."), rules.Pass())
        await sees(pilot, "Rain falls.", "▶ ▲ Ben")

        await pilot.press("n")
        await sees(pilot, "notes", "Only the players write here")
        await type_text(pilot, "scribble")
        await pilot.press("escape", "b")
        await sees(pilot, "Components 2")
        assert hall.table.notebook.text == "notes" and not shows(pilot.app, "Act on it")
        await pilot.press("escape")

        for session in ann, ben:
            await session.close()
        await sees(pilot, "No player is in reach", "Rain falls.")
        await pilot.press("escape")
        await until(pilot, lambda: type(pilot.app.screen).__name__ == "LobbyScreen")
        assert pilot.app.session is None


async def test_a_spectator_is_asked_before_a_deep_rewind(party, tmp_path):
    party.format = 1  # In format 2 a settled story is never left.
    ann, ben = await party.scene(["Ann", "Ben"])
    hall = await party.join(ann, "Hall", ann.watch_code())
    await together.agree([ann, ben, hall])
    for session in ann, ben, hall:
        await session.close()
    # Both players go on from backups, in two ways, and the hall first sees the way that loses.
    ways = []
    for way in "north", "south":
        pair = []
        for session in ann, ben:
            copy = shutil.copytree(session.seat.folder, tmp_path / f"{way}-{session.info.name}")
            pair.append(await party.keep(Session.resume(SavedSeat.load(copy), online=False)))
        do(pair[0].table, 0, *[rules.Colour(f"They go {way}.")] * (6 + len(ways)))
        pair[1].table.exchange.merge(pair[0].table.exchange.entries())
        ways.append(list(pair[1].table.exchange.entries()))
    hall = await party.keep(Session.resume(hall.seat, online=False))
    async with showing(ProjectorScreen(Viewer(hall))) as pilot:
        for way in ways:
            hall.table.exchange.merge(way)
        await sees(pilot, "They go north.", "have gone back", "Follow their story")
        await pilot.press("a")
        await sees(pilot, "They go south.")


async def test_a_spectator_who_has_no_story_yet_is_told_so(party):
    (ann,) = await party.gather(["Ann"])
    hall = await party.join(ann, "Hall", ann.watch_code())
    await hall.close()
    for file in hall.seat.folder.glob("game.sqlite*"):
        file.unlink()
    hall = await party.keep(Session.resume(hall.seat, online=False))
    async with showing(ProjectorScreen(Viewer(hall))) as pilot:
        await sees(pilot, "Joining the table")


async def test_a_player_who_was_turned_away_is_told_so_and_goes_back(party):
    ann, ben = await party.gather(["Ann", "Ben"])
    async with showing(ProjectorScreen(Viewer(ben))) as pilot:
        await sees(pilot, "The mill", "Lobby")
        do(ann.table, 0, rules.Dismiss(1))
        await sees(pilot, "You no longer have a seat")
        await pilot.press("escape")
        assert pilot.app.answers == [None], screen_text(pilot.app)


async def test_a_screen_that_others_read_shows_no_sealed_bid(party):
    session = await party.keep(Session.practice(["Ann", "Ben"], rules.Setup("Sealed")))
    for view in session.views:
        assert view.submit(rules.Pass()) is None
    assert session.view.submit(rules.Bid(17)) is None
    alone = Viewer(session, only=session.view)
    for screen, shown in (
        (RecapScreen(alone), True),
        (RecapScreen(Viewer(session)), False),
        (ProjectorScreen(alone), False),
    ):
        async with showing(screen) as pilot:
            await sees(pilot, "Still to seal: Ben")
            assert shows(pilot.app, "17") == shown
