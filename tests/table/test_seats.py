"""Who gets in, who is kept out, and how seats come and go."""

import os
import stat

import pytest

from p2p_universalis import rules
from p2p_universalis.network.links.messages import LinkRefusal, tell
from p2p_universalis.storage.failures import SeatInUse
from p2p_universalis.table.admission import SEAT, WATCH, JoinRequest
from p2p_universalis.table.failures import Denial, Denied
from p2p_universalis.table.session import Session
from p2p_universalis.table.values import News, Notice, Standing, TableRefusal
from tests.network import rogue
from tests.table.party import agree, play, story, until


@pytest.fixture(params=[1, None], ids=["format 1", "format 2"])
def either_format(request, party):
    party.format = request.param


async def carry(sessions, voters):
    await until(lambda: all(voter.table.state.phase == "vote" for voter in voters))
    for voter in voters:
        assert voter.view.submit(rules.Vote(True)) is None
    await until(lambda: all(s.table.state.phase != "vote" for s in sessions))


@pytest.mark.parametrize("name", ["Ben", " ben ", "Веn"])
async def test_a_name_that_looks_like_another_is_turned_down(party, name, tmp_path, monkeypatch):
    ann, _ = await party.gather(("Ann", "Ben"))
    monkeypatch.setenv("UNIVERSALIS_HOME", str(tmp_path / "another laptop"))
    with pytest.raises(Denied) as denied:
        await party.join(ann, name)
    assert (denied.value.denial, denied.value.name) == (Denial.NAME_TAKEN, "Ben")


async def test_the_host_turns_someone_away_for_good(party):
    ann, ben, cy = await party.gather()
    await play([ann, cy], ann, rules.Dismiss(ben.view.seat))
    await until(lambda: ben.view.standing is Standing.GONE)
    await ben.close()
    with pytest.raises(Denied) as denied:
        await party.join(ann, "Ben")
    assert denied.value.denial is Denial.DISMISSED


async def test_a_seat_is_opened_by_one_program_at_a_time(party):
    (ann,) = await party.gather(("Ann",))
    with pytest.raises(SeatInUse):
        await Session.resume(type(ann.seat).load(ann.seat.folder))
    assert (await party.reopen(ann)).view.seat == 0


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX")
async def test_only_the_owner_can_read_a_seat(party):
    (ann,) = await party.gather(("Ann",))
    for path in [ann.seat.folder, ann.seat.folder / "seat.key", ann.seat.store_path]:
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


async def test_joining_again_gives_the_same_seat_and_coins(party):
    ann, ben, cy = await party.scene()
    await play([ann, ben, cy], ben, rules.Interrupt())
    await ben.close()
    back = await party.join(ann, "ben")
    assert (back.view.seat, back.table.state.players[1].coins) == (1, 24)


async def test_a_latecomer_is_let_in_by_any_player_and_a_vote(party, either_format):
    ann, ben, cy = await party.scene()
    await play([ann, ben, cy], ann, rules.Colour("Rain."))
    dee = await party.join(ben, "Dee")
    assert (dee.view.standing, dee.table.length) == (Standing.JOINING, 1)
    await play([ann, ben, cy], ann, rules.EndScene())
    await ann.close()
    await carry([ben, cy], [ben, cy])
    await agree([ben, cy, dee])
    assert (dee.view.standing, story(dee)) == (Standing.SEATED, ["Rain."])
    assert dee.table.state.players[dee.view.seat].coins == 25


async def test_a_latecomer_is_seen_by_all_follows_the_story_and_bids_for_the_next_scene(party):
    ann, ben, cy = seated = await party.scene()
    dee = await party.join(ben, "Dee")
    everyone = [*seated, dee]
    await play(seated, ann, rules.Colour("Rain."))
    await until(lambda: all(s.table.latecomers == ["Dee"] for s in everyone))
    await until(lambda: story(dee) == ["Rain."])
    assert dee.view.standing is Standing.JOINING

    await play(seated, ann, rules.EndScene())
    for early in seated:
        assert early.view.submit(rules.Bid(3)) is None
    await carry(seated, [ann, cy])
    await until(lambda: dee.view.awaited and ann.table.awaited == (3,))
    assert dee.view.submit(rules.Bid(4)) is None
    await until(lambda: all(s.table.state.phase == "framing" for s in everyone))
    assert ann.table.state.scene.framer == dee.view.seat
    assert not any(s.table.latecomers for s in everyone)


async def test_a_latecomer_who_is_voted_down_cannot_knock_again_to_read_on(party):
    ann, ben = seated = await party.bidding(("Ann", "Ben"))
    dee = await party.join(ann, "Dee")
    await until(lambda: all(s.table.state.phase == "vote" for s in (ann, ben, dee)))
    await play(seated, ben, rules.Vote(False))
    await until(lambda: not dee.table.online)
    again = await party.join(ann, "Eve")
    await until(lambda: ben.table.latecomers == ["Eve"])
    await agree(seated)
    assert again.view.key not in ann.table.game_loop.roster.admitted


async def test_a_removed_seat_gets_nothing_more(party, either_format):
    ann, ben, cy = await party.scene()
    await play([ann, ben, cy], ann, rules.Propose(rules.Remove(2)))
    await carry([ann, ben], [ben])
    if ann.table.format > 1:  # Until the removal is final, Cy has a say in it.
        await agree([ann, ben])
    await play([ann, ben], ann, rules.Colour("Now that we are alone..."))
    await until(lambda: cy.view.standing is Standing.GONE and cy.table.online <= {2})
    assert story(cy) == []


async def test_a_dead_laptops_seat_moves_to_a_new_one(party, either_format, tmp_path, monkeypatch):
    ann, ben, cy = await party.scene()
    await cy.close()
    await until(lambda: ann.table.online == {0, 1})
    monkeypatch.setenv("UNIVERSALIS_HOME", str(tmp_path / "new laptop"))
    new = await party.join(ann, "Cy")
    await carry([ann, ben], [ann, ben])
    await agree([ann, ben, new])
    await play([ann, ben, new], new, rules.Interrupt())
    assert ann.table.state.turn == new.view.seat == 2
    old = await party.reopen(cy)
    await until(lambda: old.view.standing is Standing.GONE)


async def test_a_spectator_reads_but_neither_moves_nor_counts(party, either_format):
    ann, ben, cy = await party.scene()
    hall = await party.join(ben, "Hall", ben.watch_code())
    await until(
        lambda: hall.view.standing is Standing.WATCHING and ann.table.spectators == ["Hall"]
    )
    await ben.close()
    await play([ann, cy, hall], ann, rules.Colour("Rain."))
    assert story(hall) == ["Rain."]
    assert hall.view.submit(rules.Interrupt()) is hall.view.say("Hi") is TableRefusal.NO_SEAT
    assert (hall.code, hall.table.state.order, hall.table.state.majority) == (None, (0, 1, 2), 2)


async def test_twelve_play_and_a_thirteenth_is_told_so(party):
    sessions = await party.scene([f"Player {letter}" for letter in "ABCDEFGHJKLM"])
    assert {session.table.state.budget for session in sessions} == {3}
    with pytest.raises(Denied) as denied:
        await party.join(sessions[5], "Zed")
    assert denied.value.denial is Denial.FULL


async def test_a_player_with_another_version_is_explained(party):
    async def newer(link):
        await link.read()
        tell(link, LinkRefusal("version", wire=2))

    ann, ben = await party.gather(("Ann", "Ben"))
    await ben.close()
    async with rogue.serving(newer) as address:
        ann.add_address(address)
        await until(lambda: ann.table.notices)
    assert ann.table.notices == [Notice(News.OTHER_VERSION)]


@pytest.mark.parametrize("format", [1, 2])
async def test_a_key_for_which_anyone_could_sign_is_turned_down(party, format):
    ann = await party.keep(Session.host("Ann", rules.Setup("Mill"), online=False, format=format))
    small_order, spelled_twice = (1).to_bytes(32, "little"), (2**255 - 16).to_bytes(32, "little")
    for key in small_order, spelled_twice:
        for role in SEAT, WATCH:
            with pytest.raises(Denied) as denied:
                ann.admissions.admit(JoinRequest("Ben", key + bytes(32)), role)
            assert denied.value.denial is Denial.GARBLED
    assert ann.table.exchange.count == 1


async def test_a_pinned_format_holds_whatever_the_players_have(party):
    party.format = 1
    ann, ben = await party.gather(("Ann", "Ben"))
    ann = await party.reopen(ann)
    await play([ann, ben], ann, rules.Start())
    assert (ann.table.format, ben.table.format, ann.table.notices) == (1, 1, [])
