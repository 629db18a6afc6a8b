"""“Learn to play” from the lobby and back, by keys alone, doing what the coach says."""

import re

import pytest
from textual.widgets import Input

from p2p_universalis import rules
from p2p_universalis.bots.course import LEARNER, Skill
from p2p_universalis.rules import OfferKind
from p2p_universalis.storage.seats import saved_seats
from p2p_universalis.tui.table.move_form import MoveForm
from p2p_universalis.tui.tutorial.advice import advice
from p2p_universalis.tui.tutorial.coach import Coach
from p2p_universalis.tui.widgets.dialog import Dialog
from p2p_universalis.words.i18n import _, set_language
from p2p_universalis.words.offers import offer_name
from tests.tui_lobby.steps import answer, seated
from tests.tui_support import press, running, sees, shows, until
from tests.tui_table.play import table_screen


@pytest.fixture(autouse=True)
def _brisk_companions(monkeypatch):
    monkeypatch.setattr(Coach, "PAUSE", 0)


async def take_the_defaults(pilot, text):
    """Answer each question with its first choice, and each empty field with `text`."""
    app = pilot.app
    while isinstance(asking := app.screen, Dialog) and not asking.heading.startswith(done()):
        await until(pilot, lambda: app.focused)
        if not (course := table_screen(pilot).query_one(Coach).course).finished:
            await sees(pilot, *advice(course)[1:])  # The dialog does not hide the hint.
        blank = (
            isinstance(asking, MoveForm)
            and isinstance(app.focused, Input)
            and not app.focused.value
        )
        await answer(pilot, text if blank else "")


def done():
    return _("You have told your first scene")


async def obey(pilot, do):
    """Read the instruction as a person would: for the keys, numbers and quotations in it."""
    quotations = re.findall("[“«](.*?)[”»]", do)
    quoted = next(iter(quotations), "")
    key = next(iter(re.findall(r"F\d", do)), "").lower()
    chord = next(iter(re.findall(r"Ctrl\+\w", do)), "").lower()
    if chord == "ctrl+n":
        await press(
            pilot, chord, *["tab" if c == "\t" else c for c in "\t".join(quotations)], "enter"
        )
    elif chord:
        await press(pilot, *quoted, chord)
        await take_the_defaults(pilot, "")
    elif "Tab" in do:
        await press(pilot, "tab", *re.findall(r"\d", do), "enter")
    elif key == "f7":
        await press(pilot, *quoted, key)
        await until(pilot, lambda: isinstance(pilot.app.focused, Input))
        await answer(pilot, quotations[1])
        await take_the_defaults(pilot, quotations[2])
        await press(pilot, "enter")
    elif key == "f2":
        await press(pilot, key)
        await until(pilot, lambda: isinstance(pilot.app.focused, Input))
        await answer(pilot, quoted)
        await take_the_defaults(pilot, "1")
    elif key:
        await press(pilot, key)
        await take_the_defaults(pilot, "no")
    elif do.split()[1] == "Enter":
        await press(pilot, "enter")
        await take_the_defaults(pilot, quoted)
    else:
        await answer(pilot, quoted or next(iter(re.findall(r"\d+", do)), "Hm."))


async def follow_the_coach(pilot, look=lambda: None):
    app = pilot.app
    coach = app.screen.query_one(Coach)
    course, table = coach.course, coach.course.table
    while await until(pilot, lambda: course.finished or advice(course).do) is not True:
        _step, why, do = advice(course)
        await until(pilot, lambda why=why, do=do: shows(app, why, do, within=coach))
        await pilot.pause(0)
        assert coach.size.height <= 3, why
        look()
        moment = table.length
        await obey(pilot, do)
        await until(pilot, lambda moment=moment: table.length > moment)
        course.follow()
    return course


@pytest.mark.parametrize("language", ["en", "ru"])
async def test_the_whole_lesson_without_one_slash(language):
    set_language(language)
    async with running() as pilot:
        await press(pilot, "enter")
        await seated(pilot)
        course = await follow_the_coach(pilot)
        assert course.learned == set(Skill)
        state = course.table.state
        assert state.scene.ended
        assert course.said["speech"] in state.struck
        await sees(pilot, done())
        await press(pilot, "enter")
        await sees(pilot, _("Tables nearby"))
    assert not saved_seats()


async def test_a_learner_who_passes_bids_nothing_and_changes_language():
    async with running() as pilot:
        await press(pilot, "1")
        table = (await seated(pilot)).table
        for _round in range(2):
            await until(pilot, lambda: table.state.turn == LEARNER)
            await press(pilot, "f5")
        await sees(pilot, "Type 5")
        await answer(pilot, "0")
        await until(pilot, lambda: table.state.scene and table.state.scene.ended)
        assert table.state.scene.framer != LEARNER
        pilot.app.set_language("ru")
        await sees(pilot, "Введите 5")
        await answer(pilot, str(table.state.players[LEARNER].coins))
        await sees(pilot, "Сцена ваша")
        assert rules.acting_framer(table.state) == LEARNER
        await obey(pilot, f"F2 «{offer_name(OfferKind.FINISH)}»")
        await sees(pilot, "История окончена")
