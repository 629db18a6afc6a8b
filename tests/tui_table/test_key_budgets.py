"""How many keys the commonest jobs take, beyond the letters of their text and with no command.

Each is counted from the text box back to the text box.
"""

import pytest

from p2p_universalis import rules
from p2p_universalis.tui.widgets.dialog import Dialog
from tests.tui_support import running, sees, until
from tests.tui_table.game import up_to
from tests.tui_table.play import (
    as_one_player,
    at_table,
    dialog,
    draft,
    keys,
    practice,
    run,
    table_screen,
)

ON_A_RUSSIAN_LAYOUT = dict(zip("nrsoab", "ткыщфи", strict=True))
CROWD = """
    0: /card guard: tall, loud, slow, bored, armed, young
    0: /conflict Mara vs keeper
"""


class Job:
    """A step in quotes of its own, as `["quick"]`, is text. Any other is one key, and counts."""

    def __init__(self, pilot, layout):
        self.pilot, self.layout = pilot, layout
        self.table = pilot.app.viewer.table

    async def takes(self, *steps, pop_ups=0):
        """Returns the number of keys and the moves that they made."""
        app, before, opened = self.pilot.app, self.table.length, set()
        editor = table_screen(self.pilot).composer.editor
        assert app.focused is editor
        for step in steps:
            if isinstance(app.screen, Dialog):
                opened.add(await dialog(self.pilot))
            await keys(self.pilot, *(step[0] if isinstance(step, list) else [self._key(step)]))
            await self.pilot.pause(0)
        await until(self.pilot, lambda: self.table.length > before and app.focused is editor)
        assert (draft(self.pilot), len(opened)) == ("", pop_ups)
        moves = [self.table.passage(n).action for n in range(before, self.table.length)]
        return sum(not isinstance(step, list) for step in steps), moves

    def _key(self, name):
        modifier, plus, letter = name.rpartition("+")
        return modifier + plus + self.layout.get(letter, letter)

    def traits(self, role):
        state = self.table.state
        return [each.text for each in state.components[rules.by_role(state, role)[0]].traits]

    @property
    def funds(self):
        return rules.funds(self.table.state, 0)


@pytest.mark.parametrize("layout", [{}, ON_A_RUSSIAN_LAYOUT], ids=["latin", "russian"])
async def test_every_job_is_within_its_budget(layout):
    session = await as_one_player(up_to("scene"), coins=60)
    async with running(session) as pilot:
        job = Job(pilot, layout)

        count, _moves = await job.takes(["stuborn"], "ctrl+r")
        assert count <= 2 and job.traits("smuggler")[-1] == "stuborn"
        count, _moves = await job.takes("ctrl+r", ["proud"], "enter")
        assert count <= 2 and job.traits("smuggler")[-1] == "proud"

        card = ["cook"], "tab", ["Tom"], "tab", ["fat"], "tab", ["kind"], "tab", ["-lame"]
        count, moves = await job.takes("ctrl+n", *card, "enter")
        assert count <= 7 and len(moves) == 1
        assert job.traits("cook") == ["cook", "Tom", "fat", "kind", "lame"]

        funds = job.funds
        count, moves = await job.takes("ctrl+s", "3", "enter", pop_ups=1)
        assert count <= 3 and moves == [rules.Spend(3)] and job.funds == funds - 3
        count, moves = await job.takes("2", "ctrl+s")
        assert count <= 3 and moves == [rules.Spend(2)]

        funds = job.funds
        count, _moves = await job.takes(["stubborn"], "ctrl+o", "enter", pop_ups=1)
        assert count <= 4 and job.funds == funds
        assert job.traits("smuggler")[-2:] == ["stubborn", "proud"]

        run(session, CROWD)
        await sees(pilot, "☐ sure-footed")
        count, moves = await job.takes("tab", "b", "enter")
        assert count <= 3 and [type(each) for each in moves] == [rules.Draw]
        count, moves = await job.takes("tab", "1", "2", "3", "5", "a", "enter")
        assert count <= 12 and [type(each) for each in moves] == [rules.Draw] * 5


async def test_an_interrupt_on_a_shared_laptop_takes_two_keys():
    async with running(await practice(up_to("scene"))) as pilot:
        count, moves = await Job(pilot, {}).takes("f6", "2", pop_ups=1)
        assert count <= 2 and moves == [rules.Interrupt()]
        await sees(pilot, "Carol · Your story")


async def test_keys_that_outrun_a_dialog_are_not_lost():
    session = await practice(up_to("scene"))
    table = session.table
    async with running(session) as pilot:
        await keys(pilot, "ctrl+s", "3", "enter")
        await until(pilot, lambda: table.passage(table.length - 1).action == rules.Spend(3))
        await at_table(pilot)
        await keys(pilot, "f5", "f5", "f6", "2")
        await until(pilot, lambda: table.passage(table.length - 1).action == rules.Interrupt())
        assert table.state.turn == 1
