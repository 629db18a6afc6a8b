"""A house rule is quoted in the player's language, never as the engine records it."""

import pytest

from p2p_universalis import commands
from p2p_universalis.commands.forms import statement_label
from p2p_universalis.present import story
from p2p_universalis.words import dice, refusals
from p2p_universalis.words.i18n import set_language
from tests.tui_table.game import up_to
from tests.tui_table.play import practice, run

REAL_DICE = {"en": "Players roll real dice", "ru": "Игроки бросают настоящие кубики"}


@pytest.mark.parametrize("language", REAL_DICE)
async def test_a_house_rule_is_worded_wherever_it_is_quoted(language):
    session = await practice(up_to("complication"))
    table, worded = session.table, REAL_DICE[language]
    set_language(language)

    def told(script):
        run(session, script)
        return " ".join(line.text for line in story.told(session.view, table.length - 1).shown)

    run(session, "0: /rule dice table")
    assert worded in told("1: /challenge We have none")
    assert worded in statement_label(table.state, table.state.challenge.move)
    assert worded in told("0: /concede")

    assert worded in told("0: /rule dice table \n 0: /draw dice table")
    assert worded in dice.dice_source(table.state.complication.pool(0).sources[-1], table.state)
    again = session.view.submit(commands.parse("/draw dice table", table.state, 0))
    assert worded in refusals.explain(again, table.state, 0)

    assert "dice table" in told("0: dice table \n 1: /challenge Only prose")
    assert worded in told("1: /escalate \n 1: /back challenger 1 citing dice table")
    assert worded in told("2: /disallow dice table")
    assert worded in told("0: /vote yes")
    assert worded in told("2: /pass \n 0: /back author 1 \n 0: /repeal dice table \n 0: /undo")
    await session.close()
