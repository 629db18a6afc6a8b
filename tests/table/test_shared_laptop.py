"""Several players on one laptop, at a table with others who have their own."""

import pytest

from p2p_universalis import bundles, rules
from p2p_universalis.table.failures import Denial, Denied, NotAllowed
from p2p_universalis.table.values import News, Standing
from tests.table.party import agree, alone, until

ANN, BEN, CY, DEE = range(4)


async def with_a_friend(party):
    """A lobby of Ann, Ben and Cy, and Dee on Ben's laptop."""
    sessions = await party.gather()
    dee = await sessions[BEN].add_seat("Dee", "ru")
    await until(lambda: all(s.table.online == {ANN, BEN, CY, DEE} for s in sessions))
    return sessions, [*(s.view for s in sessions), dee]


async def each_plays(sessions, views, action):
    for view in views:
        assert view.submit(action) is None
        await agree(sessions)


async def started(party):
    sessions, views = await with_a_friend(party)
    await each_plays(sessions, views[:1], rules.Start())
    return sessions, views


async def test_a_friend_joins_a_remote_lobby_and_plays_with_secrets_of_her_own(party):
    sessions, views = await started(party)
    ben, dee = views[BEN], views[DEE]
    assert (dee.name, dee.seat, dee.standing) == ("Dee", DEE, Standing.SEATED)
    assert all(s.table.sits_through == {DEE: BEN} for s in sessions)
    dee.set_typing(True)
    await until(lambda: views[ANN].typing == ben.typing == {DEE})
    assert dee.typing == set()

    await each_plays(sessions, views, rules.Pass())
    dee.draft = "A secret plan"
    assert dee.submit(rules.Bid(7)) is None
    assert (dee.sealing.mine, ben.sealing.mine, ben.table.shared_sealing.mine) == (7, None, None)
    assert ben.draft == ""

    sessions[BEN] = await party.reopen(sessions[BEN])
    ben, dee = views[BEN], views[DEE] = sessions[BEN].views
    assert (dee.name, dee.language, dee.draft, dee.sealing.mine) == (
        "Dee",
        "ru",
        "A secret plan",
        7,
    )
    assert (ben.name, ben.language, ben.draft, ben.sealing.mine) == ("Ben", None, "", None)
    for view in views[:DEE]:
        assert view.submit(rules.Bid(1)) is None
    await until(lambda: all(s.table.state.phase == "framing" for s in sessions))
    assert [s.table.state.turn for s in sessions] == [DEE] * 3


async def test_a_refused_name_leaves_no_viewer_and_a_spectator_seats_nobody(party):
    ann, ben = await party.gather(["Ann", "Ben"])
    for laptop in (ann, ben):
        with pytest.raises(Denied) as caught:
            await laptop.add_seat("ann")
        assert caught.value.denial is Denial.NAME_TAKEN and len(laptop.views) == 1
    assert (await ann.add_seat("Cy")).standing is Standing.SEATED
    assert [view.name for view in (await party.reopen(ben)).views] == ["Ben"]
    guest = await party.join(ann, "Eve", ann.watch_code())
    await until(lambda: guest.view.standing is Standing.WATCHING)
    with pytest.raises(NotAllowed):
        await guest.add_seat("Flo")


@pytest.mark.parametrize("welcome", [True, False])
async def test_after_the_start_the_table_votes_on_a_friend(party, welcome):
    sessions = ann, ben, cy = await party.gather()
    await each_plays(sessions, [ann.view], rules.Start())
    await ben.add_seat("Dee")
    await agree(sessions)
    sessions[BEN] = ben = await party.reopen(ben)
    dee = ben.views[1]
    assert (dee.name, dee.standing) == ("Dee", Standing.JOINING)
    for voter in (ann, cy):
        voter.view.submit(rules.Vote(welcome))
    await until(lambda: dee.standing is (Standing.SEATED if welcome else Standing.GONE))
    await until(lambda: all(len(s.table.online) == 3 + welcome for s in sessions))


async def test_a_player_whose_laptop_died_moves_to_a_friends(party):
    sessions = ann, ben, cy = await party.gather()
    await each_plays(sessions, [ann.view], rules.Start())
    await cy.close()
    await until(lambda: CY not in ben.table.online)
    moved = await ben.add_seat("Cy")
    await until(lambda: ann.table.state.phase == "vote")
    await agree([ann, ben])
    assert ann.view.submit(rules.Vote(True)) is ben.view.submit(rules.Vote(True)) is None
    await until(lambda: moved.seat == CY and ann.table.sits_through == {CY: BEN})


@pytest.mark.parametrize("how", ["leaves", "is removed while away"])
async def test_the_laptop_stays_linked_when_its_first_seat_goes(party, how):
    sessions, views = await started(party)
    if how == "leaves":
        await each_plays(sessions, [views[BEN]], rules.Propose(rules.Remove(BEN)))
        for view in (views[ANN], views[CY], views[DEE]):
            view.submit(rules.Vote(True))
    else:
        eli = await sessions[ANN].add_seat("Eli")  # So that the others are a majority.
        await agree(sessions)
        for view in views[BEN:]:
            view.submit(rules.Vote(True))
        await until(lambda: eli.seat is not None)
        await agree(sessions)
        await sessions[BEN].close()
        await each_plays(sessions[::2], views[:1], rules.Propose(rules.Remove(BEN)))
        for view in (views[CY], eli):
            assert view.submit(rules.Vote(True)) is None
        await until(lambda: BEN not in sessions[ANN].table.state.order)
        sessions[BEN] = await party.reopen(sessions[BEN])
    ben, dee = sessions[BEN].views
    await until(lambda: all(BEN not in s.table.state.order for s in sessions))
    assert dee.say("Still here.") is None
    await until(lambda: all(s.table.remarks == 1 and DEE in s.table.online for s in sessions))
    assert (ben.standing, dee.standing) == (Standing.GONE, Standing.SEATED)
    assert sessions[BEN].view is dee


async def test_a_lost_move_and_its_notice_go_only_to_who_made_it(party):
    sessions, views = await with_a_friend(party)
    await sessions[ANN].add_seat("Eli")  # So that the others are a majority.
    await each_plays(sessions, views[:1], rules.Start())
    apart = await alone(party, sessions[BEN])
    ben, dee = apart.views
    lost = rules.Propose(rules.Excuse((ANN,)))
    assert dee.submit(lost) is None
    await each_plays(sessions[::2], views[:1], rules.Pass())
    apart.table.exchange.merge(sessions[ANN].table.exchange.entries())
    assert [returned.action for returned in dee.returned] == [lost]
    assert [notice.news for notice in dee.notices] == [News.RETURNED]
    assert ben.returned == ben.notices == []


async def test_a_bundle_carries_the_friends_moves(party, tmp_path):
    sessions, _ = await started(party)
    ann, ben = [await alone(party, session) for session in sessions[:CY]]
    assert ben.views[1].say("By post.") is None
    await bundles.import_into(ann, await bundles.write(ben, tmp_path))
    assert [(remark.seat, remark.text) for remark in ann.table.talk()] == [(DEE, "By post.")]


async def test_a_guest_is_kept_from_the_keyboard_and_is_away_until_the_phone_connects(party):
    sessions = await party.gather()
    dee = await sessions[BEN].add_seat("Dee", phone=b"the phone's secret")
    await until(lambda: all(s.table.online == {ANN, BEN, CY, DEE} for s in sessions))
    assert (sessions[BEN].guests, sessions[BEN].view_of(DEE)) == ([dee], None)

    sessions[BEN] = await party.reopen(sessions[BEN])
    assert [view.name for view in sessions[BEN].views] == ["Ben"]
    await until(lambda: all(s.table.sits_through == {DEE: BEN} for s in sessions))
    await until(lambda: all(s.table.online == {ANN, BEN, CY} for s in sessions))
    sessions[BEN].guests[0].set_present(True)
    await until(lambda: all(DEE in s.table.online for s in sessions))
