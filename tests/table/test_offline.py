"""Playing apart and coming together."""

from p2p_universalis import rules
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import TableRefusal
from tests.table.party import agree, alone, play, story, told, until


async def test_offline_narration_is_provisional_until_the_table_has_it(party):
    ann, ben, cy = await party.scene()
    ann = await alone(party, ann)
    for line in "One.", "Two.":
        assert ann.view.submit(rules.Colour(line)) is None
    assert ann.table.settled == ann.table.length - 3
    ann = await party.reopen(ann)
    await until(lambda: ben.table.settled == ann.table.length - 1)
    assert story(ben) == ["One.", "Two."]
    await agree([ann, ben, cy])


async def test_what_loses_a_race_is_told_again_handed_back_and_kept(party):
    ann, ben, cy = await party.scene()
    ann = await alone(party, ann)
    horse = rules.Create(rules.Kind.PROP, "horse")
    for action in rules.Colour("Meanwhile."), horse, *[rules.Colour("On and on.")] * 50:
        assert ann.view.submit(action) is None
    await play([ben, cy], ben, rules.Interrupt())
    await until(lambda: ben.table.settled == ben.table.length - 1)
    before = ben.table.rewinds

    ann = await party.reopen(ann)
    await until(lambda: story(ben) == ["Meanwhile."])  # She may finish her sentence (U3).
    await agree([ann, ben, cy])
    assert (ben.table.rewinds, ben.table.state.turn) == (before, 1)
    assert ann.table.state.budget == 3
    assert told(cy.table.cut_scenes()[0]) == ["Meanwhile.", *["On and on."] * 50]
    ann = await party.reopen(ann)
    assert [returned.action for returned in ann.view.returned][:2] == [
        horse,
        rules.Colour("On and on."),
    ]


async def test_a_withheld_bid_is_paid_for_on_return(party):
    ann, ben, cy = await party.bidding()
    assert cy.view.submit(rules.Bid(9)) is None
    await until(lambda: ann.table.shared_sealing.sealed == ben.table.shared_sealing.sealed == (2,))
    await cy.close()
    await play([ann, ben], ann, rules.Bid(4))
    await play([ann, ben], ben, rules.Bid(2))
    await until(lambda: ann.table.shared_sealing.withholding == (2,))
    await play([ann, ben], ann, rules.Propose(rules.Excuse((2,))))
    await play([ann, ben], ben, rules.Vote(True))
    await until(lambda: ann.table.state.phase == "framing")
    assert (ann.table.state.budget, len(ann.table.state.debts)) == (4, 1)

    await party.reopen(cy)
    await until(lambda: not ann.table.state.debts)
    assert (ann.table.state.turn, ann.table.state.players[2].coins) == (0, 16)


async def test_a_sealed_bid_stands_when_the_scene_is_reopened(party):
    party.format = 1
    sessions = ann, ben, cy = await party.scene()
    await play(sessions, ann, rules.EndScene())
    await play(sessions, cy, rules.Bid(30))
    await play(sessions, ben, rules.Challenge("Not yet"))
    await play(sessions, ann, rules.Concede())
    assert cy.view.submit(rules.Interrupt()) is TableRefusal.BID_STANDS
    await play(sessions, ann, rules.EndScene())
    assert cy.view.sealing.mine == 30
    assert cy.view.submit(rules.Bid(1)).reason is rules.Reason.ALREADY_CAST


async def test_half_a_table_branches_and_plays_on(party):
    ann, ben, cy, dee = await party.scene(("Ann", "Ben", "Cy", "Dee"))
    await cy.close()
    await dee.close()
    anns = await party.keep(Session.resume(ann.branch([0, 1])))
    await until(lambda: ben.table.branches)
    bens = await party.keep(Session.resume(ben.follow(ben.table.branches[0])))
    await until(lambda: anns.table.online == {0, 1})
    await play([anns, bens], anns, rules.Colour("Just us."))
    await until(lambda: anns.table.settled == anns.table.length - 1)
    assert (story(bens), story(ben)) == (["Just us."], [])
    assert anns.seat.id == bens.seat.id != ann.seat.id


async def test_a_draft_and_table_talk_survive_a_restart(party):
    ann, ben = await party.gather(("Ann", "Ben"))
    ben.view.draft = "The wheel begins to"
    assert ann.view.say("Tea?") is None
    await until(lambda: ben.table.remarks)
    ben = await party.reopen(ben)
    assert ben.view.draft == "The wheel begins to"
    assert [(remark.name, remark.text) for remark in ben.table.talk()] == [("Ann", "Tea?")]
