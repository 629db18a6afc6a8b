"""Whatever arrives gives a value or a plain refusal, and what is kept of it is bounded."""

from contextlib import suppress

import msgspec
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from p2p_universalis.network.addresses import Address, ip_of
from p2p_universalis.network.allowance import Allowance, Rate
from p2p_universalis.network.discovery import adverts, directory, records
from p2p_universalis.network.discovery.adverts import Advert, OwnAdvert
from p2p_universalis.network.discovery.directory import Directory, Lease
from p2p_universalis.network.discovery.participant import Participant
from p2p_universalis.network.links import address_book, messages
from p2p_universalis.network.links.handshake import public
from p2p_universalis.network.links.messages import AddressGossip, Whereabouts
from p2p_universalis.network.links.wire import Broken, Wire
from tests.network.rogue import announcement
from tests.network.seats import new_key
from tests.replica.world import Clock

quick = settings(derandomize=True, deadline=None, max_examples=120, database=None)

KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
ADVERT = Advert(b"t" * 32, "Заветы", "A pitch", "ru", 3, True, False, "Host", ("417",))
TXT = adverts.encode(ADVERT, KEY, 4000)


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(st.binary(max_size=3)) + data[at + draw(st.integers(0, 3)) :]
    return data


def signed(body):
    return body + b"\x44sig=" + KEY.sign(b"universalis/advert/1\0" + (4000).to_bytes(2) + body)


words = st.text(st.characters(categories=["L", "N", "P", "S"]), max_size=100)


@quick
@given(words, words, st.integers(0, 999), st.booleans())
def test_adverts_round_trip(title, pitch, seats, is_open):
    advert = replace(ADVERT, title=title, pitch=pitch, seats=seats, open=is_open)
    assert adverts.decode(adverts.encode(advert, KEY, 1), 1) == (public(KEY), advert)


def test_the_longest_advert_is_cut_to_one_packet():
    long = "🐉" * 1000
    advert = replace(ADVERT, title=long, pitch=long, host=long, nameplates=("417",) * 4, seats=12)
    txt = adverts.encode(advert, KEY, 1)
    ips = map(ip_of, ["10.0.0.1", "10.0.0.2", "fd00::1", "fe80::1"])
    own = records.OwnRecords(records.names(advert.table, public(KEY)), txt, 1, ips, 8)
    query = records.read(records.one_shot_query(records.subtype(advert.table)))
    (packet,) = own.response(own.announced)
    (reply,) = own.response(own.answering(query.questions[0]), to=query)
    assert max(len(packet), len(reply)) <= 1452
    assert adverts.decode(txt, 1)[1].title == "🐉" * 149 + "…"


@quick
@given(damaged(TXT))
def test_any_change_voids_an_advert(txt):
    assert (adverts.decode(txt, 4000) is None) == (txt != TXT)
    assert adverts.decode(txt, 4001) is None


@quick
@given(damaged(TXT[:-69]).map(signed))
def test_signed_nonsense_is_refused_or_harmless(txt):
    if decoded := adverts.decode(txt, 4000):
        advert = decoded[1]
        assert not any(letter < " " for letter in advert.title + advert.pitch + advert.host)
        assert all(plate.isdigit() for plate in advert.nameplates)


def test_unknown_fields_are_ignored_and_escapes_are_inert():
    assert adverts.decode(signed(TXT[:-69] + b"\x05new=1"), 4000) == (public(KEY), ADVERT)
    txt = adverts.encode(replace(ADVERT, title="a\x1b[2J\u202eb"), KEY, 1)
    assert adverts.decode(txt, 1)[1].title == "a [2J b"


QUERY = records.query(records.SERVICE, {f"other.{records.SERVICE}": 100})[0]


@quick
@given(damaged(announcement(ADVERT, KEY, 4000)) | damaged(QUERY) | st.binary())
def test_damaged_packets_list_nothing_false(packet):
    clock, seen = Clock(), Directory()
    ours = Participant(clock, lambda packet: None, seen, lambda: None)
    ours.responder.advertise(OwnAdvert(ADVERT.table, public(KEY), TXT, 4000), [ip_of("10.0.0.2")])
    ours.querier.seek(None)
    ours.querier.restart()
    for take in (ours.heard, ours.reply, ours.heard_reply):
        take(packet, "10.0.0.1")
    clock.run(2)
    assert [table.advert for table in seen.sightings()] in ([], [ADVERT])


MESSAGES = [
    messages.Hello(1, bytes(32), bytes(32), table=b"t"),
    messages.KeyChallenge(bytes(32), bytes(32), b"t", bytes(64)),
    messages.Proof(bytes(64)),
    messages.Welcome(),
    messages.LinkRefusal("wait", wait=3),
    messages.Spake(bytes(33)),
    messages.CodeConfirmation(bytes(32)),
    AddressGossip(1, [Whereabouts(bytes(32), [("10.0.0.1", 2)])]),
]


@quick
@given(st.sampled_from(MESSAGES).map(messages.encode).flatmap(damaged) | st.binary())
def test_damaged_messages_are_refused_or_well_formed(body):
    with suppress(Broken):
        assert 0 <= messages.version_of(body) <= 9999
    with suppress(Broken):
        message = messages.decode(body, messages.Message)
        assert messages.decode(messages.encode(message), type(message)) == message


def test_deep_nesting_is_refused():
    body = b'{"type":"welcome","x":' + b"[" * 30_000
    with pytest.raises(Broken):
        messages.decode(body, messages.Welcome)
    with pytest.raises(Broken):
        messages.version_of(body)


async def test_frames_come_out_whole_however_the_stream_is_cut():
    wire = Wire()

    @quick
    @given(st.lists(st.tuples(st.integers(0, 255), st.binary(max_size=40))), st.integers(1, 50))
    def check(frames, step):
        stream = b"".join(len(body).to_bytes(4) + bytes([kind]) + body for kind, body in frames)
        taken = []
        for start in range(0, len(stream), step):
            wire._buffer += stream[start : start + step]
            taken += iter(lambda: wire._take(40), None)
        assert taken == frames

    check()


def titles(seen):
    return [table.advert.title for table in seen.sightings()]


def test_a_flood_of_adverts_is_bounded_and_hides_nobody():
    seen = Directory()
    seen.note(TXT, 4000, [], "10.0.0.1", Lease(0, 8))
    flood = [adverts.encode(Advert(b"%d" % n, "false"), KEY, 1) for n in range(200)]
    for source in range(10):
        for txt in flood:
            seen.note(txt, 1, [], f"10.0.1.{source}", Lease(0, 8))
    seen.note(adverts.encode(Advert(b"late", "late"), KEY, 1), 1, [], "10.0.0.2", Lease(0, 8))
    assert len(seen.advertisers()) == directory.MAX_ENTRIES
    assert {ADVERT.title, "late"} <= set(titles(seen))


def test_a_false_advertiser_cannot_retitle_close_or_withdraw_a_table():
    seen = Directory()
    seen.note(TXT, 4000, [], "10.0.0.1", Lease(0, 8))
    false = replace(ADVERT, title="Gone", open=False, nameplates=(), version=2)
    seen.note(adverts.encode(false, new_key(), 1), 1, [], "10.0.0.1", Lease(0, 8))
    seen.farewell(TXT, 4000, "10.0.0.66", 0)
    seen.expire(2)
    (table,) = seen.sightings()
    assert table.advert == ADVERT
    assert table.addresses[0] == Address("10.0.0.1", 4000)


def test_the_silent_expire():
    seen = Directory()
    assert seen.note(TXT, 4000, [], "10.0.0.1", Lease(0, 8))
    assert not seen.note(TXT, 4000, [], "10.0.0.1", Lease(5, 8))
    assert not seen.expire(14)
    assert seen.expire(15) == {public(KEY)}
    assert titles(seen) == []


def test_gossip_cannot_displace_a_proven_address_or_grow_without_bound():
    friend, home = b"f" * 32, Address("10.0.0.1", 1)
    known = address_book.AddressBook({})
    known.proved(friend, home)
    for n in range(1, 500):
        lies = [Whereabouts(key, [("10.0.0.9", n)]) for key in (friend, n.to_bytes(32))]
        gossip = messages.decode(msgspec.json.encode(AddressGossip(n, lies)), AddressGossip)
        known.take(gossip, b"l" * 32, "10.0.0.9")
        known.trim({friend})
    assert known.addresses(friend)[0] == home
    assert len(known.addresses(friend)) == 1 + address_book.MAX_ADDRESSES
    assert len(known.known(n.to_bytes(32) for n in range(500))) <= address_book.MAX_PEERS


def test_allowances_refill_and_many_sources_share_one():
    allowance = Allowance(each=Rate(2, 10), together=Rate(3, 4))
    for _ in range(2):
        assert allowance.wait("a", 0) == 0
        allowance.spend("a", 0)
    assert [allowance.wait("a", 0), allowance.wait("a", 10), allowance.wait("b", 0)] == [10, 0, 0]
    allowance.spend("b", 0)
    assert allowance.wait("c", 0) == 4
