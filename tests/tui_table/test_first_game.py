"""Places where somebody at their first game types what they see, or what they are asked for."""

from p2p_universalis import rules
from p2p_universalis.rules import Origin
from p2p_universalis.rules import events as ev
from p2p_universalis.words import dice
from tests.tui_support import running, sees, shows, until
from tests.tui_table.game import up_to
from tests.tui_table.play import answer, as_one_player, choose, dialog, keys, run, write


async def test_a_character_typed_into_the_checklist_is_created():
    session = await as_one_player(up_to("framing") + "\n0: /time now")
    table = session.table
    async with running(session) as pilot:
        await keys(pilot, "enter")
        await dialog(pilot)
        await keys(pilot, *"hungry Keeper")
        await sees(pilot, "Character: hungry Keeper", "Prop: hungry Keeper", "1 coin")
        await keys(pilot, "enter")
        await until(pilot, lambda: table.state.phase is rules.Phase.SCENE)
        made = table.state.components[table.state.scene.cast[0]]
        assert (made.kind, made.role) == (rules.Kind.CHARACTER, "hungry Keeper")


async def test_the_palette_knows_the_words_on_the_bar():
    session = await as_one_player(up_to("challenge"))
    table = session.table
    async with running(session) as pilot:
        await choose(pilot, "Back Alice: keep it", "")
        await until(pilot, lambda: table.state.challenge is None)
        run(session, "1: /fine Carol: late")
        await choose(pilot, "Vote no")
        await until(pilot, lambda: rules.tally(table.state, table.state.rounds[-1])[1])


async def test_only_writing_shows_as_typing():
    session = await as_one_player(up_to("scene"))
    peers = session.table.game_loop.peers
    async with running(session) as pilot:
        await keys(pilot, "pageup", "f4")
        await sees(pilot, "Say something")
        assert not peers.typing_here
        await keys(pilot, "a")
        await until(pilot, lambda: peers.typing_here)


async def test_a_house_rule_shows_how_it_stands_and_a_bid_its_limit():
    session = await as_one_player(up_to("tenets"))
    async with running(session) as pilot:
        await choose(pilot, "House rule")
        await sees(pilot, "As it stands: Everyone gets 5 coins")
        await answer(pilot, "Refresh", "7")
        run(session, "1: /pass\n2: /pass\n0: /pass")
        await sees(pilot, "Your secret bid")
        await write(pilot, "99")
        await sees(pilot, "You can bid from 0 to 23.")


async def test_nobody_leads_before_the_first_stake():
    script = up_to("scene") + "\n0: /event Mara flies\n1: /challenge No\n1: /escalate"
    async with running(await as_one_player(script)) as pilot:
        await sees(pilot, "To keep it")
        assert not shows(pilot.app, "leading with")


def test_dice_are_worded_without_saying_a_thing_twice():
    assert dice.cause(Origin.TRAIT, "seagull", "seagull", "") == "the role “seagull”"
    paid = ev.Payout(ev.Who(0, "Ann"), True, (7, 10, 4), 4)
    assert dice.payout(paid) == "Ann wins, and earns the one successful face: 4 coins."
