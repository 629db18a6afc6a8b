"""Whole games on one laptop, by menus and forms alone."""

from p2p_universalis import rules
from p2p_universalis.rules import Phase
from tests.tui_support import running, sees, shows, until
from tests.tui_table.play import answer, at_table, choose, dialog, keyboard, keys, practice, write

NOT_FROM_A_FORM = {
    "admit",
    "dismiss",
    "arrange",
    "start",
    "seat",
    "reseat",
    "branch",
    "disclose",
    "forgive",
}
"""These need a waiting room, a newcomer or a withheld bid."""


def played(table):
    actions = (table.passage(number).action for number in range(table.length))
    cores = (getattr(action, "motion", action) for action in actions if action is not None)
    return {type(each).__struct_config__.tag for each in cores}


def every_kind():
    kinds = set(rules.RULESETS[rules.VERSION].moves) - {*rules.Ballot.__args__, rules.Propose}
    kinds.remove(rules.Secret)  # It is played as its seal.
    return {each.__struct_config__.tag for each in kinds}


def component(table, role):
    return table.state.components[rules.by_role(table.state, role)[0]]


class Group:
    """Three people around one laptop."""

    def __init__(self, pilot, table):
        self.pilot, self.table = pilot, table

    async def do(self, *answers):
        before = self.table.state
        await choose(self.pilot, *answers)
        await until(self.pilot, lambda: self.table.state != before)
        await self.pilot.pause(0)

    async def take_keyboard(self, name):
        await at_table(self.pilot)
        await keys(self.pilot, "f9")
        await answer(self.pilot, name)
        await self.has_keyboard(name)

    async def has_keyboard(self, name):
        await until(self.pilot, lambda: self.table.state.players[keyboard(self.pilot)].name == name)

    async def bid(self, *amounts):
        for name, amount in zip(("Alice", "Bob", "Carol"), amounts, strict=True):
            await sees(self.pilot, f"Pass the laptop to {name}")
            await answer(self.pilot, amount)
        await until(self.pilot, lambda: self.table.state.phase is Phase.FRAMING)

    async def carry(self, label="Vote yes"):
        while self.table.state.phase is Phase.VOTE:
            await until(self.pilot, lambda: keyboard(self.pilot) in self.table.awaited)
            await self.do("Vote", label)


async def test_a_game_with_every_kind_of_move_needs_no_command():
    session = await practice(coins=60)
    table = session.table
    # A small screen is quicker to draw, and shows that the palette alone is enough.
    async with running(session, (56, 22)) as pilot:
        group = Group(pilot, table)
        do = group.do

        await write(pilot, "No magic")
        await group.has_keyboard("Bob")
        await do("House rule", "Own characters", "may claim")
        await do("Tenet", "No dragons")
        await do("Repeal", "dragons")
        while table.state.phase is Phase.TENETS:
            await do("Pass")
        await group.bid("30", "8", "2")

        await do("New place", "harbour")
        await do("Set the time", "past", "last winter")
        await do("Character", "smuggler")
        assert table.state.phase is Phase.SCENE
        await do("Name", "smuggler", "Mara")
        await do("Trait", "Mara", "quick")
        await do("Harmful trait", "Mara", "lame")
        await do("Remove a trait", "lame")
        await do("Claim", "Mara")
        await do("Speak", "Who goes there?")
        await do("Narrate", "Fog rolls in.")
        await do("Take back")
        await sees(pilot, "Fog rolls in.")
        await keys(pilot, "ctrl+u")
        await do("World fact", "Salt is money")
        await do("Event", "A bell rings")
        await do("Prop", "lantern")
        await do("Take off stage", "lantern")
        await do("Bring on stage", "lantern")
        await do("Eliminate", "lantern", "it sinks")
        await do("Restore", "lantern")
        await do("Template", "Character", "guard")
        await do("Create off stage", "Place", "cave")
        await do("Scene title", "Arrival")
        await choose(pilot, "Card", "Character")
        await dialog(pilot)
        await keys(pilot, *"pilot", "tab", *"Kit", "tab", *"calm x2, -old", "enter")
        await sees(pilot, "Enter Kit, pilot — calm ×2, old.")
        await do("Mend", "Kit", "calm", "steady")
        await do("Link", "Kit", "brother of")
        await do("Belonging", "Kit", "")
        await do("Join a template", "Kit", "")
        await do("Secret trait", "Kit", "a spy")
        await do("Unveil a secret", "")
        await sees(pilot, "comes out: a spy")
        await do("Bar from the scene", "cave")
        await do("Said aloud", "1")
        await do("Give coins", "Bob", "1")

        await at_table(pilot)
        await keys(pilot, *"She finds a", "f7")
        await answer(pilot, "Prop", "map (torn)")
        await at_table(pilot)
        await keys(pilot, *" that is", "f7")
        await answer(pilot, "Trait · map", "wet")
        await sees(pilot, "Enter sends it: 2 coins")
        await write(pilot, ".")
        await sees(pilot, "She finds a map (torn) that is wet.")
        assert [trait.text for trait in component(table, "map (torn)").traits] == [
            "map (torn)",
            "wet",
        ]

        await group.take_keyboard("Bob")
        await do("Interrupt")
        await do("Instance", "")
        await do("Take control", "map")
        assert component(table, "map (torn)").controller == 1

        # Three challenges: withdrawn, conceded, and settled by coins.
        await do("Event", "The guard flies")
        for ending, by in (("Withdraw", "Carol"), ("Concede", "Bob")):
            await group.take_keyboard("Carol")
            await do("Challenge", "flies", "No magic")
            if table.state.players[keyboard(pilot)].name != by:
                await group.take_keyboard(by)
            await do(ending)
        assert "The guard flies" not in [fact.text for fact in rules.standing_facts(table.state)]
        await group.has_keyboard("Bob")
        await do("Event", "The guard floats")
        await group.take_keyboard("Carol")
        await do("Challenge", "floats", "Still magic")
        await do("Escalate")
        await choose(pilot, "Stake", "strike it")
        await dialog(pilot)
        await keys(pilot, "2", "tab", "enter")
        await sees(pilot, "Type to search")
        await answer(pilot, "no magic")
        await sees(pilot, "▾ No magic")
        await keys(pilot, "enter")
        await sees(pilot, "2 × 2 = 4", "Awaited: Alice, Bob")
        await do("Disallow a fact", "No magic")
        await group.carry()
        await sees(pilot, "leading with 2")
        await do("Pass")
        await do("Stake", "keep it", "2")
        assert "The guard floats" in [fact.text for fact in rules.standing_facts(table.state)]

        await do("Call for a fine", "Carol", "pedantry")
        await group.carry()
        await group.has_keyboard("Bob")

        await do("Obstacle", "Mara", "2")
        await do("State the aim", "To stop her")
        await sees(pilot, "The aim: To stop her")
        await do("Call off")
        await group.carry()
        await group.has_keyboard("Bob")
        await do("Start a complication", "Mara", "")
        await do("Use a trait", "guard", "One more die for Bob", "on duty")
        await do("Use a fact", "Salt", "")
        await do("Buy dice", "3")
        await sees(pilot, "Bob · 5 dice")
        await group.take_keyboard("Carol")
        await do("Join a side", "Targets")
        await group.has_keyboard("Bob")
        await do("Propose to roll")
        await group.carry("Agree")
        await until(pilot, lambda: table.state.phase is Phase.OUTCOME)
        await sees(pilot, "in successes")
        while table.state.phase is Phase.OUTCOME:
            await do("Pass")

        for motion in (
            ("Adjust coins", "Carol", "Give", "3"),
            ("Adjust control", "map", "Carol", ""),
            ("Go on without", "Carol", ""),
        ):
            await do(*motion)
            await group.carry()
        await group.take_keyboard("Carol")
        await do("Come back")
        await group.take_keyboard("Carol")
        await do("Step away", "")
        await group.take_keyboard("Carol")
        await do("Come back")
        await do("Adjust the turn", "Alice", "")
        await group.carry()
        await group.has_keyboard("Alice")
        await do("End scene", "")

        await group.bid("5", "0", "0")
        await do("Continue last scene")
        await do("Known place", "cave")
        await do("Fade scene", "")
        await group.bid("0", "5", "0")
        await do("Resume a scene", "Scene 1")
        await do("Leave or remove", "Carol", "")
        await group.carry()
        await do("End the game", "")
        await group.carry()
        await sees(pilot, "The game has ended")
        assert not shows(pilot.app, "Pass the laptop")
        assert played(table) >= every_kind() - NOT_FROM_A_FORM
