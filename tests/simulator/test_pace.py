"""How soon moves settle, by the simulator's clock."""

from p2p_universalis import rules
from tests.simulator.test_bad_luck import FIVE_SEATS_IN_A_SCENE, play, table_of, together

APART = 0.02


def test_a_run_of_quick_moves_settles_as_it_goes_on_few_votes():
    world = table_of(FIVE_SEATS_IN_A_SCENE)
    together(world, *world.machines)
    narrator = world.machines[world.machines[0].table.state.turn]
    votes_before = narrator.game_loop.stored.vote_seq

    def provisional():
        return max(narrator.table.length - 1 - each.table.settled for each in world.machines)

    for number in range(150):
        play(narrator, rules.Colour(f"Drop {number}."))
        world.time.run(APART)
        assert provisional() * APART < 1.5
    assert narrator.game_loop.stored.vote_seq - votes_before < 75
    world.time.run(1)
    assert not provisional()

    world.time.run(0.2)
    play(narrator, rules.Colour("The rain stops."))
    world.time.run(0.09)
    assert not provisional()
