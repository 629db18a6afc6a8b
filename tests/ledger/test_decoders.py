"""Every decoder of the ledger and the table gives a value or its own error, whatever it is fed."""

import json
from contextlib import suppress
from unittest.mock import Mock

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p_universalis import rules
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import BadEntry, Flaw
from p2p_universalis.ledger.signatures import SIGNATURE_BYTES
from p2p_universalis.replica.host import PeerFlaw
from p2p_universalis.storage.failures import SeatDamaged, TooNew
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.table import admission, founding, peers
from p2p_universalis.table.failures import Denial, Denied
from p2p_universalis.table.presence import Presence
from tests.ledger.desk import Desk, identities
from tests.misbehaving.hall import Hall

DESK = Desk().complication()
ANN, (DEE,) = DESK.keys[0], identities(1, first=9)
SIGNATURE = bytes(SIGNATURE_BYTES)
DEEP = b'{"x":' + b"[" * 30_000 + b"]" * 30_000 + b"}"
ODD = [None, True, -1, 0, 2, 2**32, 2**64, 1.5, "", "x" * 300, "\ud800", "\x1b[2J", [], [[]], {}]


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


@st.composite
def damaged(draw, *samples):
    """Good JSON with one value changed or dropped, or with bytes spliced in, or plain noise."""
    good = draw(st.sampled_from(samples))
    match draw(st.sampled_from(["change", "change", "change", "drop", "splice", "noise"])):
        case "noise":
            return draw(st.binary(max_size=40) | st.just(DEEP))
        case "splice":
            at = draw(st.integers(0, len(good)))
            return good[:at] + draw(st.binary(max_size=3)) + good[at + draw(st.integers(0, 3)) :]
        case how:
            places = list(_places(value := json.loads(good)))
            holder, key = places[draw(st.integers(0, len(places) - 1))]
            if how == "drop":
                del holder[key]
            else:
                holder[key] = draw(st.sampled_from(ODD))
            return json.dumps(value, separators=(",", ":")).encode()


@settings(max_examples=500)
@given(damaged(DESK.founding[:-64], *(signed.raw[:-64] for signed in DESK.log)))
def test_an_entry_that_is_read_has_exactly_one_spelling(body):
    with suppress(BadEntry):
        signed = entries.read(body + SIGNATURE)
        assert msgspec.json.encode(signed.entry) == body


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        (b'"universalis":1', b'"universalis":3', Flaw.OTHER_VERSION),
        (b'"universalis":1', b'"universalis":3,"new":0', Flaw.OTHER_VERSION),
        (b'"universalis":1', b'"universalis": 1', Flaw.MALFORMED),
        (b'"universalis":1', b'"universalis":2,"universalis":1', Flaw.MALFORMED),
        (b'"mill"', b'"\\u006dill"', Flaw.MALFORMED),
        (b'"mill"', b'"mill","template":false', Flaw.MALFORMED),
        (b'"mill"', b'"%s"' % (b"x" * entries.MAX_ENTRY_BYTES), Flaw.TOO_LARGE),
    ],
    ids=["version", "new field", "space", "repeated key", "escape", "default", "size"],
)
def test_other_spellings_are_refused(old, new, flaw):
    raw = next(signed.raw for signed in DESK.log if b'"mill"' in signed.raw)
    with pytest.raises(BadEntry) as caught:
        entries.read(raw.replace(old, new))
    assert caught.value.flaw is flaw


@pytest.mark.parametrize("tag", [b'"do":"create"', b'"kind":"move"'])
def test_an_unknown_kind_or_action_is_a_later_version_if_it_is_truly_signed(tag):
    raw = next(signed.raw for signed in DESK.log if b'"mill"' in signed.raw)
    body = raw[:-64].replace(tag, tag[:-1] + b'-2"')
    for signature, newer in (ANN.signer.sign(body), True), (raw[-64:], False):
        with pytest.raises(BadEntry) as caught:
            entries.read(body + signature)
        assert caught.value.newer is newer


def test_an_integer_too_large_for_the_cache_is_refused():
    action = rules.Sentence("Rain.", (rules.Part(rules.AddFact("wet"), 2**64, 2**64),))
    signed = entries.sign(entries.Move(**DESK.hand(0).heading, action=action), ANN)
    with pytest.raises(BadEntry):
        entries.read(signed.raw)


@given(st.sampled_from(DESK.log), st.integers(0, 10_000), st.integers(0, 7))
def test_no_flipped_bit_passes_for_signed(signed, place, bit):
    raw = bytearray(signed.raw)
    raw[place % len(raw)] ^= 1 << bit
    with pytest.raises(BadEntry):
        entries.check_signature(entries.read(bytes(raw)))


@pytest.fixture(scope="module")
def machine():
    return Hall(Desk().scene()).world.machines[0]


@given(
    body=damaged(msgspec.json.encode(Presence(True, (DEE.key,), ((DEE.key, DEE.key),), (DEE.key,))))
)
def test_presence(machine, body):
    heard, ben = machine.game_loop.peers, DESK.keys[1].key
    heard.misbehaved = Mock()
    heard.received(ben, peers.PRESENCE + body)
    if heard.misbehaved.called:
        heard.misbehaved.assert_called_once_with(ben, PeerFlaw.MALFORMED)
    assert machine.table.typing <= {1} and machine.table.online == {0, 1, 2}


@given(
    payload=damaged(msgspec.json.encode(admission.JoinRequest("Dee", DEE.card))),
    role=st.sampled_from([admission.SEAT, admission.WATCH]),
)
def test_a_knock_always_gets_an_answer(machine, payload, role):
    reply = machine.program.admissions.answer(DEE.key, role, payload)
    with suppress(Denied):
        assert admission.read_answer(reply)[0].founding == DESK.founding
    assert machine.table.state.order == (0, 1, 2)


@settings(max_examples=200)
@given(
    damaged(
        msgspec.json.encode(admission.JoinAccepted(DESK.founding, DESK.lineage, [ANN.key])),
        msgspec.json.encode(admission.JoinDenied(Denial.NAME_TAKEN, "Ann")),
    )
)
def test_a_welcome_is_believed_only_with_the_signed_founding(reply):
    with suppress(Denied):
        welcome, _ = admission.read_answer(reply)
        assert (welcome.founding, welcome.lineage.games[0]) == (DESK.founding, *DESK.lineage.games)


PAPERS = founding.found("Ann", rules.Setup("Desk"), ANN, 1)
PAPERS.known = [(DEE.key, [("127.0.0.1", 1)])]
KEYS = msgspec.json.encode({"format": 1, "secrets": [ANN.secret]})


@settings(max_examples=150)
@given(info=damaged(msgspec.json.encode(PAPERS)), keys=damaged(KEYS))
def test_a_seats_files(tmp_path_factory, info, keys):
    folder = tmp_path_factory.getbasetemp() / "damaged seat"
    folder.mkdir(exist_ok=True)
    (folder / "seat.json").write_bytes(info)
    (folder / "seat.key").write_bytes(keys)
    with suppress(SeatDamaged, TooNew):
        assert isinstance(SavedSeat.load(folder).info.title, str)
    with suppress(SeatDamaged, TooNew):
        assert all(len(each.secret) == 32 for each in SavedSeat(folder, PAPERS).identities())
