"""What is turned down on sight (G7). One party, on real links, sits through all of it."""

import asyncio
from types import SimpleNamespace

import pytest
import pytest_asyncio
from msgspec.structs import replace

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import Flaw
from p2p_universalis.network.links import unproven
from p2p_universalis.network.links.wire import MAX_FRAME
from p2p_universalis.network.pairing import code_proof, codes, wordlist
from p2p_universalis.network.pairing.failures import TooManyGuesses, WrongCode
from p2p_universalis.replica import limits
from p2p_universalis.table import peers
from p2p_universalis.table.values import Standing
from tests import inside
from tests.ledger.desk import Desk, identities
from tests.misbehaving.cheat import Cheat, blamed, holds, is_linked, key, vote_at
from tests.misbehaving.honest import party_in, plays_on, refuses, relinked
from tests.network import rogue
from tests.replica import forgeries
from tests.table.party import agree, until

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=[1, 2], ids="format {}".format)
async def seated(request):
    party = party_in(request.param)
    ann, ben, cy = await party.scene()
    yield SimpleNamespace(party=party, ann=ann, ben=ben, cy=cy, cheat=Cheat(cy.table))
    await party.close()


@pytest_asyncio.fixture(loop_scope="module")
async def at(seated):
    """Whatever a test has tried, it changes nobody's coins and the honest play on."""
    await relinked(seated.cheat, seated.ann)
    await agree([seated.ann, seated.ben, seated.cy])
    seated.ann.table.notices.clear()
    before = seated.ann.table.state.players
    yield seated
    await plays_on([seated.ann, seated.ben])
    assert seated.ben.table.state.players == before


async def test_moving_as_another_seat(at):
    move = at.cheat.forge(rules.Colour("I give up.")).entry
    in_her_name = at.cheat.sign(replace(move, author=key(at.ann.table)))
    assert (await refuses(at.ann, at.cheat, in_her_name)).flaw is Flaw.FORGED
    assert blamed(at.ann.table) == [("Cy", "bad-entry")]
    in_her_turn = at.cheat.sign(move)
    assert (await refuses(at.ann, at.cheat, in_her_turn)).flaw is Flaw.AGAINST_RULES


async def test_overspending(at):
    state = at.cy.table.state
    coins, ranger = state.players[2].coins, state.stage[-1:]
    assert isinstance(at.cy.view.quote(rules.Obstacle(ranger, coins)), rules.Price)
    error = await refuses(at.ann, at.cheat, at.cheat.forge(rules.Obstacle(ranger, coins + 1)))
    assert error.flaw is Flaw.AGAINST_RULES


async def test_replaying_entries_from_another_game(at):
    """Even one that the very same keys played."""
    other = Desk([s.table.exchange.sender for s in (at.ann, at.ben, at.cy)]).bidding()
    for signed in entries.read(other.founding), other.log[-2]:
        assert (await refuses(at.ann, at.cheat, signed)).flaw is Flaw.OTHER_GAME
    bens = other.log[-2]
    body = at.cheat.sign(replace(bens.entry, game=at.cheat.heading()["game"]))
    moved = entries.read(body.raw[:-64] + bens.raw[-64:])
    assert (await refuses(at.ann, at.cheat, moved)).flaw is Flaw.FORGED


async def test_closing_a_round_that_is_not_open(at):
    close = entries.Close(**at.cheat.heading(), round=bytes(32), evidence=())
    assert (await refuses(at.ann, at.cheat, at.cheat.sign(close))).flaw is Flaw.NO_SUCH_ROUND


@pytest.mark.parametrize(
    "name",
    ["deleted key", "overwritten key", "reused actor", "broken column", "inflating runs"],
)
async def test_abusing_automerge(at, name):
    store = inside.store(at.ann.table)
    target = store.chapter(0)[-1]
    frame, flaw = forgeries.chapter_forgeries(0, target.raw)[name]
    at.cheat.send(at.ann.table, frame)
    await until(lambda: blamed(at.ann.table))
    assert blamed(at.ann.table) == [("Cy", flaw.value)]
    assert store.raw(target.id) == target.raw


async def test_an_oversized_frame(at):
    wire = at.cy._network.mesh._links.wires[key(at.ann.table)]
    rogue.send_raw(wire, (MAX_FRAME + 1).to_bytes(4) + b"\1")
    await until(wire.ended.is_set)


async def test_a_flood_of_orphans(at, monkeypatch):
    monkeypatch.setattr(limits, "ORPHANS", 60)
    _, *orphans = at.cheat.line(inside.tip(at.cy.table), [rules.Interrupt()] * 2)
    orphans = [at.cheat.sign(replace(orphans[0].entry, again=bytes([n]) * 32)) for n in range(70)]
    at.cheat.push(at.ann.table, *orphans)
    await until(lambda: blamed(at.ann.table))
    assert blamed(at.ann.table) == [("Cy", "orphans")]
    waiting = inside.ledger(at.ann.table).orphans
    assert not any(each.id in waiting or holds(at.ann.table, each) for each in orphans)


async def test_a_flood_of_good_entries(at, monkeypatch):
    monkeypatch.setattr(peers, "MAX_OWN_ENTRIES", 100)
    fields = at.cheat.heading()
    flood = [at.cheat.sign(entries.Talk(**fields, heard=0, text=f"{n}!")) for n in range(400)]
    at.cheat.push(at.ann.table, *flood)
    await until(lambda: blamed(at.ann.table))
    assert blamed(at.ann.table) == [("Cy", "flood")]
    assert 0 < at.ann.table.remarks < 200


async def test_a_spectator_that_moves_or_votes_on_the_story(at):
    hall = await at.party.join(at.ann, "Hall", at.ann.watch_code())
    await until(lambda: hall.view.standing is Standing.WATCHING)
    await agree([at.ann, hall])
    cheat = Cheat(hall.table)
    fields = cheat.heading()
    move = entries.Move(**fields, action=rules.Interrupt())
    assert (await refuses(at.ann, cheat, cheat.sign(move))).flaw is Flaw.NO_SEAT
    assert blamed(at.ann.table) == [("Hall", "bad-entry")]
    if hall.table.format == 1:
        ack = cheat.sign(entries.Ack(**fields))
        assert (await refuses(at.ann, cheat, ack)).flaw is Flaw.NO_SEAT
    else:
        at.ann.table.notices.clear()
        cheat.push_votes(at.ann.table, vote_at(hall.table, cheat.identity))
        await until(lambda: blamed(at.ann.table))
    assert blamed(at.ann.table) == [("Hall", "bad-entry")]


async def test_passing_oneself_off_as_a_spectator_with_a_players_name(at):
    assert at.cy.view.admit_spectator(at.cheat.identity.card, "Ben") is None
    await until(lambda: "Ben" in at.ann.table.spectators)
    await refuses(at.ann, at.cheat, at.cheat.forge(rules.Start()))
    assert blamed(at.ann.table) == [("Cy", "bad-entry")]


async def test_crowding_out_another_players_spectator(at):
    guest, *crowd = identities(81, first=100)
    assert at.ben.view.admit_spectator(guest.card, "Guest") is None
    await agree([at.ann, at.ben])
    fields = at.cheat.heading()
    flood = [at.cheat.sign(entries.Watch(**fields, card=one.card, name="X")) for one in crowd]
    at.cheat.push(at.ann.table, *flood)
    await until(lambda: holds(at.ann.table, *flood))
    assert inside.admits(at.ann.table, guest.key)
    assert not inside.admits(at.ann.table, crowd[0].key)


async def test_idle_connections(at):
    address = at.ann.addresses[0]
    idlers = [await asyncio.open_connection(*address) for _ in range(2 * unproven.MAX_WAITING)]
    await until(lambda: sum(not reader.at_eof() for reader, _ in idlers) <= unproven.MAX_WAITING)
    at.ben = await at.party.reopen(at.ben)
    await until(lambda: is_linked(at.ann.table, at.ben.table))
    for _, writer in idlers:
        writer.close()


async def test_guessing_codes(at):
    plate, answers = codes.nameplate(at.ann.code), []
    while TooManyGuesses not in answers:
        assert len(answers) < 3 * code_proof.WRONG_EACH[0]
        guess = "-".join([plate, *wordlist.ENGLISH[len(answers) :][: codes.WORDS]])
        with pytest.raises((WrongCode, TooManyGuesses)) as caught:
            await at.party.join(at.ann, "Mallory", guess)
        answers.append(caught.type)
    assert answers[0] is WrongCode
    assert not at.ann.admissions.waiting
