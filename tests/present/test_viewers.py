"""What present/ promises to every front end, with no screen at all."""

import msgspec
import pytest

from p2p_universalis import rules
from p2p_universalis.present import components, offers, players, status, story, talk, tenets
from p2p_universalis.present.answers import Answer
from p2p_universalis.present.boards.phase import board
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.intents import Begin, Destination, Intent, Open, Submit
from p2p_universalis.present.parts import Questionnaire
from p2p_universalis.present.text import unstyled
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.session import Session
from tests.tui_table.game import phases, up_to
from tests.tui_table.play import practice, run


@pytest.fixture
async def session():
    session = await practice()
    yield session
    await session.close()


def alone(session, seat):
    return Viewer(session, only=session.view_of(seat))


def over_the_wire(value, kind):
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)


async def test_two_viewers_of_one_laptop_each_have_their_seat_and_language(session):
    run(session, up_to("scene"))
    alice, bob = alone(session, 0), alone(session, 1)
    bob.view.language = "ru"

    def sees(viewer):
        labels = [unstyled(each.label) for each in offers.buttons(viewer)[6:] if each.enabled]
        return status.status(viewer).mine, components.stage(viewer).title, labels[0]

    for _again_from_what_is_kept in range(2):
        assert sees(alice) == (True, "Stage · now", "Pass")
        assert sees(bob) == (False, "На сцене · сейчас", "Перебить")
    assert (await Dispatcher(alice).line("/prop rope")).ok
    told = [story.told(each.view, session.table.length - 1).shown[0].text for each in (alice, bob)]
    assert "New prop: rope" in told[0] and "Новая карточка (реквизит): rope" in told[1]
    refusal = await Dispatcher(bob).line("/prop knife")
    assert refusal.data["kind"] == rules.Reason.NOT_YOUR_TURN.value
    assert not refusal.ok and not refusal.text.isascii()


async def test_a_sealed_bid_shows_only_on_a_screen_of_its_own(session):
    run(session, up_to("bidding"))
    shared = Viewer(session)
    assert shared.sit(1)
    viewers = alone(session, 1), alone(session, 0), shared
    shown = [b"Your sealed bid: 8." in msgspec.json.encode(board(each)) for each in viewers]
    assert shown == [True, False, False]


async def test_every_phase_is_json_and_its_controls_come_back_whole(session):
    viewer = alone(session, 0)
    panes = board, components.stage, players.roster, status.status, tenets.tenets
    for phase, script in phases().items():
        run(session, script)
        assert viewer.state.phase == phase
        menu = Dispatcher(viewer).do(Open(Destination.MENU))
        shown = [*(pane(viewer) for pane in panes), talk.talk(viewer, 5), menu]
        assert msgspec.json.decode(msgspec.json.encode(shown))[-1]["title"] == menu.title
        for control in (*offers.buttons(viewer), *board(viewer).controls, *menu.entries):
            assert over_the_wire(control.intent, Intent) == control.intent


async def test_a_form_sent_twice_is_paid_for_once(session):
    run(session, up_to("scene"))
    dispatcher, before = Dispatcher(alone(session, 0)), session.table.length
    asked = over_the_wire(dispatcher.do(Begin(rules.OfferKind.PROP)), Questionnaire)
    filled = over_the_wire(Submit(asked.id, {asked.blanks[0].name: "rope"}), Intent)
    assert dispatcher.do(filled) == Answer()
    assert dispatcher.do(filled).data == {"kind": "closed"}
    assert session.table.length == before + 1 and rules.by_role(session.table.state, "rope")


async def test_anothers_move_does_not_take_the_keyboard_from_someone_typing(session):
    viewer = Viewer(session)
    assert viewer.sit(2)
    viewer.set_typing(True)
    run(session, "0: /pass")
    viewer.follow_turn()
    assert viewer.seat == 2 and status.next_change(viewer)
    viewer.set_typing(False)
    viewer.follow_turn()
    assert viewer.seat == 1 and status.next_change(viewer) is None


async def test_each_seat_keeps_its_language_in_a_branch():
    session = await Session.one_laptop(["Alice", "Bob"], rules.Setup("The mill"))
    session.view_of(1).language = "ru"
    dispatcher = Dispatcher(Viewer(session))
    assert (await dispatcher.line("/branch Bob")).ok
    await session.close()
    branch = await Session.resume(dispatcher.program.next_seat, online=False)
    languages = [view.language for view in branch.views]
    await branch.close()
    assert languages == [None, "ru"]
