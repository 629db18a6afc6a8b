"""Whom the table waits for, and what is provisional, when most of it is out of reach."""

from p2p_universalis import commands
from p2p_universalis import rules as r
from p2p_universalis.present import composing, menus, reports, status
from p2p_universalis.present.answers import Answer
from p2p_universalis.present.boards.alerts import alerts
from p2p_universalis.present.boards.phase import board
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.viewer import Viewer
from tests.table.party import agree, alone, play, until


async def test_plain_mode_says_once_that_moves_are_provisional_and_then_that_they_hold(party):
    ann, ben, cy = await party.scene()
    changes = reports.Changes()

    def said(session):
        return " ".join(changes.since_last_asked(Viewer(session)))

    assert ann.view.submit(r.Colour("Dusk.")) is None
    assert "provisional" not in said(ann)
    await agree([ann, ben, cy])
    ann = await alone(party, ann)
    for text, warned in ("Rain.", True), ("Hail.", False):
        assert ann.view.submit(r.Colour(text)) is None
        assert ("are provisional" in said(ann)) is warned
    ann = await party.reopen(ann)
    await agree([ann, ben, cy])
    assert "Every move is settled now." in said(ann)


async def test_a_roll_does_not_wait_for_those_who_have_sealed(party):
    ann, ben, cy = everyone = await party.scene()
    await play(everyone, ben, commands.parse("/obstacle 1 vs ranger", ben.table.state, 1))
    narrator = everyone[ann.table.state.narrator]
    await play(everyone, narrator, commands.parse("/resolve", ann.table.state, narrator.view.seat))
    await play(everyone, cy, r.Vote(True))
    await cy.close()
    (ben if narrator is ann else ann).view.submit(r.Vote(True))
    await until(lambda: ann.view.sealing and len(ann.view.sealing.sealed) == 2)
    assert reports.status_line(Viewer(ann)).startswith("The dice are rolling. Waiting for Cy.")
    await until(lambda: len(ann.table.online) == 2)
    assert status.status(Viewer(ann)).text.endswith("is not connected: Cy.")


async def test_a_player_who_is_cut_off_is_told_whom_the_moves_wait_for(party):
    ann, ben, cy = await party.scene()

    def told():
        return str(alerts(Viewer(ann)))

    await cy.close()
    await until(lambda: len(ann.table.online) == 2)
    assert ann.view.submit(r.Colour("Dusk.")) is None
    assert "Too few" not in told()
    await agree([ann, ben])
    await ben.close()
    await until(lambda: len(ann.table.online) == 1)
    assert "Too few" not in told()
    assert ann.view.submit(r.Colour("Rain.")) is None
    assert "Waiting for: Ben, Cy. If they are gone for good, /branch" in told()


async def test_a_vote_that_cannot_pass_says_so_in_the_menu_while_typed_and_when_sent(party):
    ann, ben, cy = everyone = await party.scene()
    viewer = Viewer(ann)

    def warning(line):
        return composing.forecast(viewer, line, composing.Purpose.STORY).complaint

    def marked():
        entries = menus.priced(viewer, viewer.offers)
        return {each.intent.kind for each in entries if each.price == "cannot pass now"}

    await play(everyone, ben, commands.parse("/obstacle 1 vs ranger", ben.table.state, 1))
    assert marked() == set()
    await cy.close()
    await until(lambda: len(ann.table.online) == 2)
    assert marked() == {"resolve", "call_off", "fine"}  # These need everyone.
    assert warning("/remove Cy") == "" and warning("/resolve").endswith("Away: Cy.")
    await ben.close()
    await until(lambda: len(ann.table.online) == 1)
    assert marked() > {"excuse", "remove"} and "pass" not in marked()
    told = "This vote cannot pass until more players are connected. Away: Ben, Cy."
    assert warning("/remove Cy") == told
    assert await Dispatcher(viewer).line("/remove Cy") == Answer(text=told)
    assert ann.table.state.phase is r.Phase.VOTE
    by_file = Viewer(await alone(party, ann))
    assert await Dispatcher(by_file).line("/excuse Cy") == Answer()


async def test_the_vote_to_go_on_is_not_offered_in_silence_to_one_who_is_alone(party):
    ann, ben, cy = everyone = await party.gather()
    await play(everyone, ann, r.Start())
    await play(everyone, ann, r.Pass())
    await ben.close()
    await cy.close()
    await until(lambda: len(ann.table.online) == 1)
    shown = str(board(Viewer(ann)))
    assert "Vote to go on without Ben" in shown and "or carry a vote. Waiting for: Ben, Cy" in shown
