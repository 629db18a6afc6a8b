"""Looking things up."""

from textual.events import Key

from p2p_universalis import rules
from p2p_universalis.present.viewer import Viewer
from p2p_universalis.table.session import Session
from p2p_universalis.tui.reading.book import BookScreen
from tests.export.games import do, mill, play
from tests.tui_reading.support import showing
from tests.tui_support import screen_text, sees, shows, type_text, until

WIDE = (200, 40)


async def test_a_component_is_found_by_a_trait_and_acted_on(party):
    session = await party.keep(mill())
    async with showing(BookScreen(Viewer(session)), WIDE) as pilot:
        await sees(pilot, "Components 8", "Facts 6", "Tenets 6", "Scenes 3")
        await type_text(pilot, "STRONG")
        await sees(pilot, "Components 1", "Made by Ben, scene 1", "On stage in scenes 1, 2")
        history = ["does not look up", "miller is gone", "Scene 2", "returns to", "loses the trait"]
        places = [screen_text(pilot.app).index(text) for text in history]
        assert places == sorted(places)
        await pilot.press("f2")
        assert pilot.app.answers == list(rules.by_role(session.table.state, "miller"))


async def test_tenets_facts_and_scenes_in_both_orders(party):
    async with showing(BookScreen(Viewer(await party.keep(mill()))), WIDE) as pilot:
        await pilot.press("tab", "f2")
        await sees(pilot, "Something knocks", "Made by Cy, scene 3")
        await pilot.press("tab", *["down"] * 4)
        await sees(pilot, "Repealed by Ben (Scene 2)")
        await pilot.press("tab")
        await sees(pilot, "Scene 1: old mill", "Fog lies on the millpond")
        assert not shows(pilot.app, "musket")
        await pilot.press("tab")
        await sees(pilot, "Scene 2: village green", "twenty years before the flood")
        await type_text(pilot, "sluice")
        await sees(pilot, "Story time 1", "Scene 1: old mill")
        await pilot.press("ctrl+u")
        await type_text(pilot, "musket")
        await sees(pilot, "Story time 0", "Nothing matches.")
        await pilot.press("escape")
        assert pilot.app.answers == [None]


async def test_a_long_scene_is_read_by_keys_while_the_game_goes_on(party):
    session = await party.keep(mill())
    table = session.table
    do(table, 2, *(rules.Colour(f"Line {number}.") for number in range(400)))
    async with showing(BookScreen(Viewer(session))) as pilot:
        await pilot.press("shift+tab", "down", "down", "enter", "pagedown")
        await sees(pilot, "Line 20.")
        before = screen_text(pilot.app)
        play(table, "Cy: /prop oar\nCy: The last word.")
        await sees(pilot, "Components 9")
        assert screen_text(pilot.app).splitlines()[5:20] == before.splitlines()[5:20]
        await pilot.press("end")
        await sees(pilot, "Line 399.", "The last word.")
        await pilot.press("escape")
        await sees(pilot, "village green")
        assert pilot.app.answers == []


async def test_hundreds_of_components_and_25_traits_stay_readable(party):
    session = await party.keep(Session.practice(["Ann", "Ben"], rules.Setup("Big", coins=999)))
    table = session.table
    play(table, "Ann: /pass\nBen: /pass\nAnn: /bid 1\nBen: /bid 0\nAnn: /place hall")
    hero = do(table, 0, rules.Create(rules.Kind.CHARACTER, "hero"))
    traits = [f"quality {number}" for number in range(25)]
    do(table, 0, *(rules.AddTrait(hero, trait) for trait in traits))
    do(table, 0, *(rules.Create(rules.Kind.PROP, f"jar {n}", off_stage=True) for n in range(300)))
    async with showing(BookScreen(Viewer(session))) as pilot:
        await pilot.press("down", "enter")
        await sees(pilot, "importance 26", *traits)
        await pilot.press("escape", "pagedown", "pagedown")
        chosen = pilot.app.screen.chosen
        await sees(pilot, f"▸ {table.state.components[chosen].role}")
        do(table, 0, rules.Create(rules.Kind.PROP, "lid"))
        await sees(pilot, "Components 303", f"▸ {table.state.components[chosen].role}")
        await type_text(pilot, "jar 299")
        await sees(pilot, "Components 1", "a new prop: jar 299")


async def test_what_a_rewind_takes_back_leaves_the_book(party):
    ann, ben, _cy = await party.scene()
    await ann.close()
    ann = await party.keep(Session.resume(ann.seat, online=False))
    do(ann.table, 0, rules.Create(rules.Kind.PROP, "horse"))
    do(ben.table, 1, rules.Interrupt(), rules.Create(rules.Kind.PROP, "boat"))
    async with showing(BookScreen(Viewer(ann))) as pilot:
        await pilot.press("down", "down")
        await sees(pilot, "New prop: horse")
        await until(pilot, lambda: ben.table.settled == ben.table.length - 1)
        ann.table.exchange.merge(ben.table.exchange.entries())
        await sees(pilot, "boat")
        assert not shows(pilot.app, "horse")


async def test_tabs_pressed_in_a_burst_all_count(party):
    async with showing(BookScreen(Viewer(await party.keep(mill())))) as pilot:
        await sees(pilot, "old mill")
        for _ in range(2):
            pilot.app.post_message(Key("tab", None))
        await sees(pilot, "Magic always has a price")
