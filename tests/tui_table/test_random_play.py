"""Whatever the menus lead to can be played, and every state on the way can be drawn."""

import asyncio
import random

import pytest

from p2p_universalis import rules
from p2p_universalis.present.answers import Answer
from p2p_universalis.present.dispatcher import Dispatcher
from p2p_universalis.present.intents import Begin, Submit
from p2p_universalis.present.parts import Menu
from p2p_universalis.present.text import unstyled
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.words.i18n import set_language
from tests.tui_support import running
from tests.tui_table.play import as_one_player, table_screen

RARE = {K.FINISH: 0, K.REMOVE: 0, K.RULE: 0.3, K.FINE: 0.1, K.EXCUSE: 0.1, K.END: 0.3, K.FADE: 0.1}
RARE |= dict.fromkeys((K.ADJUST_COINS, K.ADJUST_CONTROL, K.ADJUST_TURN, K.CALL_OFF), 0.1)
RARE |= dict.fromkeys((K.CHALLENGE, K.WITHDRAW, K.OBSTACLE, K.UNDO), 0.3)
STEPS = 250


@pytest.mark.parametrize(("seed", "language"), [(1, "en"), (2, "ru")])
async def test_random_answers_to_every_question(seed, language, monkeypatch):
    set_language(language)
    monkeypatch.setattr("secrets.token_bytes", random.Random(seed).randbytes)  # For the rolls.
    dice = random.Random(seed)
    session = await as_one_player(coins=200)
    table, refused, phases = session.table, [], set()

    def answer(asked, blank):
        if blank.kind == "pick":
            offered = dispatcher.flow.alternatives(asked.id, blank.name)
            assert all(unstyled(each.label) for each in offered)
            return blank.initial
        if blank.name == "faces":
            count = int("".join(filter(str.isdigit, blank.label)))
            return " ".join(str(dice.randint(1, 10)) for _ in range(count))
        if blank.name == "old":  # of a rewording: empty means all the words
            return ""
        return "1" if blank.kind == "number" else f"word {dice.randrange(9)}"

    def carry_out(intent):
        match reaction := dispatcher.do(intent):
            case Answer():
                refused.extend([] if reaction.ok else [reaction.text])
            case Menu():
                carry_out(dice.choice(reaction.entries).intent)
            case _:
                answers = {blank.name: answer(reaction, blank) for blank in reaction.blanks}
                carry_out(Submit(reaction.id, answers))

    async with running(session) as pilot:
        screen = table_screen(pilot)
        viewer, dispatcher = screen.viewer, screen.dispatcher
        for _ in range(STEPS):
            viewer.view = session.view_of(dice.choice([*table.awaited * 6, *table.seats]))
            screen.follow()
            phases.add(table.state.phase)
            kinds = [kind for kind in viewer.offers if dice.random() < RARE.get(kind, 1)]
            if kinds:
                carry_out(Begin(dice.choice(kinds)))
            while table.state.phase is rules.Phase.ROLLING and table.shared_sealing:
                await asyncio.sleep(0)
        assert table.length > STEPS / 3 and len(phases) >= 7
        assert refused == []


async def test_control_that_costs_the_last_coin_is_not_called_a_refusal():
    script = "0: /pass|1: /pass|2: /pass|0: /bid 0|1: /bid 2|2: /bid 0|1: /place mill|1: /time now"
    script += "|1: /character smith|1: /pass|2: /pass|0: /event Rain|0: /event Hail"
    session = await as_one_player(script.replace("|", "\n"), coins=3)
    dispatcher = Dispatcher(Viewer(session))
    reaction = dispatcher.do(Begin(K.ELIMINATE))
    for label in "smith", "control":
        entry = next(each for each in reaction.entries if label in unstyled(each.label))
        reaction = dispatcher.do(entry.intent)
    await session.close()
    assert reaction.ok and reaction.text.startswith("You have taken control. That cannot")
