"""Faults that the simulator has found, each played step by step."""

from p2p_universalis import rules
from p2p_universalis.table.game_loop import PROOF_PATIENCE
from tests.simulator.openings import NAMES, opening
from tests.simulator.world import World

FIVE_SEATS_IN_A_SCENE = 29
TWO_SEATS = 14


def table_of(number):
    start, world = opening(number, 2, True), World(0)
    world.watchdog.prelude = start.story
    for name, identity in zip(NAMES, start.identities, strict=False):
        world.add([identity], start.founding, start.lineage, start.image, name=name)
    world.time.run(1)
    return world


def together(world, *machines):
    """Only these are linked, for a while."""
    world.network.blocked = {
        frozenset((one.address, other.address))
        for one in world.machines
        for other in world.machines
        if one not in machines or other not in machines
    }
    world.network.review()
    world.time.run(3)


def play(machine, action):
    assert machine.run(lambda: machine.view().submit(action)) is None


def removal_that_only_ann_has_seen():
    world = table_of(TWO_SEATS)
    ann, ben = world.machines
    play(ben, rules.Propose(rules.Remove(1)))
    together(world, ann, ben)
    together(world)
    play(ann, rules.Vote(True))
    return world, ann, ben


def test_what_was_settled_on_catching_up_outlasts_a_power_cut():
    world = table_of(FIVE_SEATS_IN_A_SCENE)
    narrator = world.machines[world.machines[0].table.state.turn]
    late, *majority = (machine for machine in world.machines if machine is not narrator)
    together(world)
    play(narrator, rules.Colour("Nobody hears this."))
    play(majority[0], rules.Interrupt())
    together(world, *majority)
    together(world, late, majority[0])
    settled = late.table.settled
    assert late.table.passage(settled).action == rules.Interrupt()

    together(world)
    unsynced = late.program.disk.synced
    late.crash()
    late.image = unsynced or late.image
    late.start()
    together(world, late, narrator)
    assert late.table.passage(settled).action == rules.Interrupt()
    assert late.table.settled == settled


def test_a_seat_whose_removal_is_provisional_answers_a_copied_one():
    world, ann, ben = removal_that_only_ann_has_seen()
    ben.run(lambda: ben.table.exchange.merge(raw for _, raw in ann.program.disk.since(0)))
    ann.restore(ann.backup, with_record=False)
    ann.start()
    assert ben.table.state.order == (0,)
    together(world, ann, ben)
    assert ann.table.state.order == (0,)
    assert ann.table.settled == ann.table.length - 1


def test_a_removal_that_only_the_leaver_has_seen_settled_settles_for_the_rest():
    world, ann, ben = removal_that_only_ann_has_seen()
    ben.run(lambda: ben.table.exchange.merge(ann.table.exchange.entries()))
    assert ben.table.settled == ben.table.length - 1 > ann.table.settled
    together(world, ann, ben)
    assert ann.table.settled == ann.table.length - 1


def test_what_only_a_lost_folder_had_seen_settled_is_settled_again():
    world = table_of(TWO_SEATS)
    narrator = world.machines[world.machines[0].table.state.turn]
    (other,) = (machine for machine in world.machines if machine is not narrator)
    together(world)
    play(other, rules.Interrupt())
    narrator.run(lambda: narrator.table.exchange.merge(other.table.exchange.entries()))
    settled = narrator.table.settled
    assert narrator.table.passage(settled).action == rules.Interrupt()
    play(narrator, rules.Interrupt())  # The head of its last vote, which nobody else ever holds.

    narrator.restore(narrator.backup, with_record=True)
    narrator.start()
    play(narrator, rules.Colour("A rival line, and the one that turn order prefers."))
    together(world, narrator, other)
    for machine in narrator, other:
        assert machine.table.passage(settled).action == rules.Interrupt()
        assert machine.table.settled >= settled


def test_a_proof_that_nobody_else_bears_out_is_checked_with_the_removed_who_learn_nothing():
    world = table_of(FIVE_SEATS_IN_A_SCENE)
    late, _, *majority = world.machines
    shower, removed = majority[0], majority[-1]
    together(world, *majority)
    play(removed, rules.Propose(rules.Remove(removed.view().seat)))
    together(world, *majority)
    for machine in majority:
        machine.run(lambda machine=machine: machine.view().submit(rules.Vote(True)))
    together(world, *majority)
    assert len(removed.table.state.order) == 4

    proof = shower.game_loop.chain.show(late.key, late.game_loop.chain.sitting)
    late.run(lambda: late.game_loop.take_chain(proof))
    late.run(lambda: late.view().say("Not for the removed."))
    held = removed.table.exchange.count
    together(world, late, removed)
    assert len(late.table.state.order) == 5
    world.time.run(PROOF_PATIENCE)
    assert len(late.table.state.order) == 4
    assert late.table.settled == late.table.length - 1
    assert removed.table.exchange.count == held
