import asyncio
import os
import random
import socket
from contextlib import AsyncExitStack

import pytest

from p2p_universalis.network.addresses import Address
from p2p_universalis.network.discovery import adverts
from p2p_universalis.network.discovery.adverts import Advert, Discovery
from p2p_universalis.network.links import handshake
from p2p_universalis.network.links.handshake import public
from p2p_universalis.network.links.messages import (
    CodeConfirmation,
    LinkRefusal,
    LinkRefused,
    Spake,
    expect,
    tell,
)
from p2p_universalis.network.links.wire import Broken, FrameKind
from p2p_universalis.network.pairing import code_proof, codes, joining
from p2p_universalis.network.pairing.failures import (
    NoTable,
    OtherVersion,
    TooManyGuesses,
    Unreachable,
    WrongCode,
)
from tests import loopback
from tests.network import rogue
from tests.network.seats import LOOPBACK, new_key, until


@pytest.fixture
def code(browser):
    """With a number that no other test run on this machine is advertising."""
    used = {plate for seen in browser.tables for plate in seen.advert.nameplates}
    return f"{random.choice([n for n in range(100, 999) if str(n) not in used])}-tiger-apple-moon"


def mistyped(code):
    return code.replace("moon", "star")


def pair(code, key=None, timeout=30, **options):
    return joining.pair(code, key or new_key(), b"hello", LOOPBACK, timeout=timeout, **options)


async def advertised(browser, *peers):
    await until(lambda: set(peers) <= {one.peer for one in browser.advertisers})


async def test_a_code_alone_leads_to_a_link(sit, code):
    host, key = await sit(codes={"seat": code}), new_key()
    host.advertise()
    paired = await pair(codes.spell(code, "ru").upper(), key)
    assert paired == joining.Paired(
        host.id, host.table, b"welcome, hello", {host.id: [host.address]}
    )
    assert host.knocks == [(public(key), "seat", b"hello")]
    guest = await sit(paired.table, key, known=paired.known)
    guest.admit(host)
    await until(lambda: host.mesh.links == {guest.id})


async def test_each_code_opens_its_own_role(sit):
    host = await sit(codes={"seat": "100-fox-fox-fox", "spectator": "200-owl-owl-owl"})
    await pair("200-owl-owl-owl", address=host.address)
    with pytest.raises(WrongCode):
        await pair("100-owl-owl-owl", address=host.address)
    with pytest.raises(NoTable):
        await pair("300-fox-fox-fox", address=host.address)
    assert [role for _, role, _ in host.knocks] == ["spectator"]


async def test_the_right_table_is_found_among_those_with_its_number(sit, browser, code):
    others = [await sit(codes={"seat": mistyped(code)}) for _ in range(2)]
    table = os.urandom(32)
    ours = [await sit(table, codes={"seat": code}) for _ in range(3)]
    for seat in others + ours:
        seat.advertise()
    await advertised(browser, *(seat.id for seat in others + ours))
    with pytest.raises(WrongCode):
        await pair(code.replace("tiger", "lion"), browser=browser)
    assert (await pair(code, browser=browser)).table == table
    assert sum(len(seat.knocks) for seat in ours) == 1
    assert not any(seat.knocks for seat in others)


async def test_twelve_friends_may_join_at_once(sit, code):
    host = await sit(codes={"seat": code})
    await asyncio.gather(*(pair(code, address=host.address) for _ in range(12)))
    assert len(host.admitted) == 12


async def test_no_table_and_an_unreachable_one_are_told_apart(browser, code):
    with pytest.raises(NoTable) as missing:
        await pair(code, browser=browser, timeout=0.1)
    assert (missing.value.nameplate, missing.value.discovery) == (code[:3], Discovery.ON)
    with socket.socket() as closed:
        closed.bind((loopback.ADDRESS, 0))
        address, key = Address(*closed.getsockname()), new_key()
        advert = Advert(os.urandom(32), "Far", nameplates=(code[:3],))
        rogue.shout(rogue.announcement(advert, key, address.port))
        await advertised(browser, public(key))
        with pytest.raises(Unreachable) as seen:
            await pair(code, browser=browser, timeout=0.1)
        with pytest.raises(Unreachable) as typed:
            await pair(code, address=address, timeout=0.1)
    assert address in seen.value.addresses
    assert (seen.value.seen, typed.value.seen) == (True, False)


async def test_a_newer_table(code):
    async def newer(wire):
        await wire.read()
        tell(wire, LinkRefusal("version", wire=7))

    async with rogue.serving(newer) as address:
        with pytest.raises(OtherVersion) as caught:
            await pair(code, address=address)
    assert caught.value.theirs == 7


async def test_guesses_are_limited_even_all_at_once_and_friends_still_get_in(
    sit, code, monkeypatch
):
    monkeypatch.setattr(code_proof, "WRONG_EACH", code_proof.WRONG_EACH._replace(every=600))
    host = await sit(codes={"seat": code})

    async def guess():
        key = new_key()
        async with rogue.calling(host.address) as wire:
            handshake.prove(wire, key, session := await handshake.greet(wire, key, None, code[:3]))
            with pytest.raises(LinkRefused) as caught:
                await code_proof.offer(wire, session, codes.password(mistyped(code)))
            return caught.value.refusal.reason

    reasons = await asyncio.gather(*(guess() for _ in range(10)))
    assert sorted(reasons) == ["code"] * 6 + ["wait"] * 4
    with pytest.raises(TooManyGuesses) as caught:
        await pair(code, address=host.address)
    assert 0 < caught.value.wait <= 600
    assert not host.knocks
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.3", 0))
        except OSError:
            pytest.skip("this system has only one loopback address")
    await joining.pair(code, new_key(), b"", ["127.0.0.3"], host.address, timeout=30)
    assert len(host.knocks) == 1


async def answer_as(key, wire):
    hello, raw = await handshake.hear_hello(wire)
    return await handshake.challenge(wire, key, b"false", hello, raw)


async def test_a_false_advertiser_gets_one_guess_and_no_joiner(sit, browser, code):
    key, heard = new_key(), []

    async def pretend(wire):
        session = await answer_as(key, wire)
        heard.append(await expect(wire, Spake))
        tell(wire, Spake(code_proof._start(False, b"a guess", session.transcript)[1]))
        tell(wire, await expect(wire, CodeConfirmation))  # Its own confirmation, reflected.
        heard.append(await wire.read())

    async with rogue.serving(pretend) as address:
        advert = Advert(b"false", "False", nameplates=(code[:3],))
        rogue.shout(rogue.announcement(advert, key, address.port))
        await advertised(browser, public(key))
        joining = asyncio.create_task(pair(code, browser=browser))
        await until(lambda: heard)
        host = await sit(codes={"seat": code})
        host.advertise()
        assert (await joining).peer == host.id
    assert [type(message) for message in heard] == [Spake]


async def test_a_machine_of_many_keys_gets_few_guesses(browser, code):
    guesses = []

    async def refuse(wire):
        await answer_as(new_key(), wire)
        guesses.append(await expect(wire, Spake))
        tell(wire, LinkRefusal("code"))

    async with AsyncExitStack() as stack:
        keys = [new_key() for _ in range(12)]
        for key in keys:
            address = await stack.enter_async_context(rogue.serving(refuse))
            advert = Advert(b"false", "False", nameplates=(code[:3],))
            rogue.shout(rogue.announcement(advert, key, address.port))
        await advertised(browser, *map(public, keys))
        with pytest.raises(WrongCode):
            await pair(code, browser=browser)
    assert len(guesses) == joining.MAX_OFFERS_PER_HOST


async def test_a_relayed_pairing_fails_though_the_code_is_right(sit, code):
    host, key = await sit(codes={"seat": code}), new_key()

    async def relay(victim):
        await answer_as(key, victim)
        async with rogue.calling(host.address) as onward:
            handshake.prove(onward, key, await handshake.greet(onward, key, None, code[:3]))
            for _ in range(3):
                onward.send(*await victim.read())
                victim.send(*await onward.read())

    async with rogue.serving(relay) as address:
        with pytest.raises(WrongCode):
            await pair(code, address=address)
    assert not host.knocks


@pytest.mark.parametrize("element", [b"A" + bytes(32), b"A" + b"\xff" * 32, b"B" * 33, None])
async def test_nobody_knocks_without_the_code(sit, code, element):
    host, key = await sit(codes={"seat": code}), new_key()
    async with rogue.calling(host.address) as wire:
        handshake.prove(wire, key, await handshake.greet(wire, key, None, code[:3]))
        if element:
            tell(wire, Spake(element))
        wire.send(FrameKind.DATA, b"let me in")
        with pytest.raises(Broken):
            while True:
                await expect(wire, Spake)
    assert not host.knocks


async def test_the_advert_is_the_same_whatever_the_words(sit, browser, code):
    host = await sit(codes={"seat": code})
    host.advertise()
    await advertised(browser, host.id)
    wordless = Advert(host.table, "A table", nameplates=(code[:3],))
    assert host.mesh._mdns.advert.txt == adverts.encode(wordless, host.key, host.mesh.port)
