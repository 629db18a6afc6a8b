"""Whatever the menus lead to can be played, and every state on the way can be drawn."""

import asyncio
import random

import pytest

from p2p_universalis import rules
from p2p_universalis.rules import OfferKind as K
from p2p_universalis.tui.table.actions.questions import Number, Picking
from p2p_universalis.words.i18n import set_language
from tests.tui_support import running
from tests.tui_table.play import as_one_player, table_screen

RARE = {K.FINISH: 0, K.REMOVE: 0, K.RULE: 0.3, K.FINE: 0.1, K.EXCUSE: 0.1, K.END: 0.3, K.FADE: 0.1}
RARE |= dict.fromkeys((K.ADJUST_COINS, K.ADJUST_CONTROL, K.ADJUST_TURN, K.CALL_OFF), 0.1)
RARE |= dict.fromkeys((K.CHALLENGE, K.WITHDRAW, K.OBSTACLE, K.UNDO), 0.3)
STEPS = 250


@pytest.mark.parametrize(("seed", "language"), [(1, "en"), (2, "ru")])
async def test_random_answers_to_every_question(seed, language):
    set_language(language)
    dice = random.Random(seed)
    session = await as_one_player(coins=200)
    table, refused, phases = session.table, [], set()

    def choose(title, options, then, about=""):
        then(dice.choice(options).value)

    def answer(field):
        if isinstance(field, Picking):
            assert all(option.label.plain for option in field.options())
            return field.initial
        if field.name == "faces":
            count = int("".join(filter(str.isdigit, field.label)))
            return " ".join(str(dice.randint(1, 10)) for _ in range(count))
        return 1 if isinstance(field, Number) else f"word {dice.randrange(9)}"

    def ask(questions, sink=None, priced=True):
        actor.play(questions.make({field.name: answer(field) for field in questions.fields}), sink)

    async with running(session) as pilot:
        screen = table_screen(pilot)
        actor = screen.actor
        actor.choose, actor.ask = choose, ask
        screen.notify = lambda message, **options: refused.append(message)
        for _ in range(STEPS):
            table.sit(dice.choice([*table.awaited * 6, *table.seats]))
            screen.follow()
            phases.add(table.state.phase)
            kinds = [kind for kind in actor.offers if dice.random() < RARE.get(kind, 1)]
            if kinds:
                actor.start(dice.choice(kinds))
            while table.state.phase is rules.Phase.ROLLING and table.sealing:
                await asyncio.sleep(0)
        assert table.length > STEPS / 3 and len(phases) >= 7
        assert refused == []
