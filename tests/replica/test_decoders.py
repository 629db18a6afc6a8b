"""Whatever the bytes, a decoder returns or raises Misconduct, and Automerge agrees with it."""

import random
import re
from contextlib import suppress
from pathlib import Path

from automerge.core import ROOT, Document, Message, ObjType, SyncState
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p_universalis.ledger.entries import entry_id
from p2p_universalis.replica import changes, wire
from p2p_universalis.replica.documents import Documents
from p2p_universalis.replica.history import FIRST_CHANGE, History, read_note, read_notes
from p2p_universalis.replica.host import Misconduct
from p2p_universalis.replica.jobs import Describe, Revise, Revised, Supply, Unpack
from p2p_universalis.storage.store import ChapterSummary
from p2p_universalis.storage.store_file import unwrap, wrap

from . import forgeries
from .world import story

quick = settings(derandomize=True, deadline=None, database=None, max_examples=100)
u32 = st.integers(0, 2**32 - 1)
tags, hashes = st.binary(min_size=8, max_size=8), st.binary(min_size=32, max_size=32)
summaries = st.dictionaries(u32, st.builds(ChapterSummary, u32, hashes), max_size=3)
frames = st.one_of(
    st.builds(wire.SyncHello, st.booleans(), tags, summaries),
    st.builds(wire.Summaries, summaries),
    st.builds(wire.Mention, st.lists(st.tuples(u32, hashes), max_size=3)),
    st.builds(wire.Push, u32, st.lists(tags, max_size=3), st.binary()),
    st.builds(wire.Pull, u32, u32, u32, st.binary()),
    st.builds(wire.ChangePage, u32, u32, st.binary()),
    st.builds(wire.Seen, st.booleans(), st.binary()),
    st.builds(wire.Notes, st.sampled_from(wire.NotesPurpose), st.binary()),
)


def mutants(change, count):
    """Damaged copies under correct checksums, which is what gets past Automerge's own checks."""
    dice = random.Random(1)
    for _ in range(count):
        body = bytearray(forgeries.body_of(change))
        for _ in range(dice.choice([1, 1, 2, 3])):
            at = dice.randrange(len(body))
            near = (body[at] + dice.choice([-1, 1])) % 256
            body[at : at + dice.choice([1, 1, 1, 0, 2])] = [dice.choice([near, near, 0, 127, 255])]
        yield forgeries.chunk(bytes(body))


@quick
@given(frames, st.integers(0, 60))
def test_frames_round_trip_and_survive_truncation(frame, cut):
    data = wire.encode(frame)
    decoded = wire.decode(data)
    assert (type(decoded), decoded) == (type(frame), frame)
    with suppress(Misconduct):
        assert wire.encode(wire.decode(data[:cut])) == data[:cut]


@quick
@given(
    st.sampled_from([b"", b"\1", b"\4", b"\x08", b"\x42", b"\x42\0\0\0", changes.MAGIC]),
    st.binary(),
)
def test_any_bytes_are_read_or_refused(start, rest):
    data = start + rest
    for decoder in (
        wire.decode,
        read_notes,
        read_note,
        changes.screen_entry_change,
        History().beyond,
    ):
        for attempt in (data, forgeries.chunk(data)):
            with suppress(Misconduct):
                decoder(attempt)
    for column_reader in (changes.read_runs, changes.read_deltas, changes.read_flags):
        with suppress(Misconduct):
            assert len(column_reader(data, 100)) <= 100


@quick
@given(st.integers(-(2**62), 2**62 - 1))
def test_numbers_round_trip(number):
    assert changes.ByteReader(forgeries.sleb(number)).number(signed=True) == number
    assert changes.ByteReader(changes.uleb(abs(number))).number() == abs(number)


@quick
@given(st.binary(min_size=1), st.data())
def test_a_stored_value_is_intact_or_refused(value, data):
    blob = bytearray(wrap(value, 7))
    assert unwrap(bytes(blob)) == value
    blob[data.draw(st.integers(0, len(blob) - 1))] ^= data.draw(st.integers(1, 255))
    assert unwrap(bytes(blob)) in (None, value)


@quick
@given(st.binary(min_size=1, max_size=300), st.sampled_from([1, 1, 200]))
def test_an_entry_has_the_change_that_the_specification_spells_out(start, repeat):
    raw = start * repeat + bytes(64)
    id, size = entry_id(raw), changes.uleb
    meta = b"\x7f" + size(len(raw) * 16 + 7)
    layout = bytes.fromhex("06 1542 3401 4202 56") + size(len(meta)) + b"\x57" + size(len(raw))
    body = b"\0\x20" + id + b"\1\1\0\0\0" + layout + b"\x70\2"
    body += b"\x7f\x40" + id.hex().encode() + b"\1\x7f\1" + meta + raw + b"\x7f\0"
    assert forgeries.honest(raw) == forgeries.chunk(body)
    assert Documents().run(Unpack(changes.write_message([forgeries.chunk(body)]))) == {raw: None}


def test_no_other_change_passes_for_an_entry():
    passed = 0
    for mutant in mutants(forgeries.honest(story(1)[0].raw), 3000):
        with suppress(Misconduct):
            key, _ = changes.screen_entry_change(mutant)
            assert mutant == forgeries.honest(Document.load(mutant).get(ROOT, key)[0][1])
            passed += 1
    assert passed  # those with another signature, which is for the host to refuse


def test_a_plain_automerge_document_can_take_part_in_a_pull():
    raws = [record.raw for record in story(20)]
    plain, documents = Document(), Documents()
    for held in (raws[:12], raws):
        asking = plain.generate_sync_message(SyncState()).encode()
        before = len(plain.keys(ROOT))
        page = documents.run(Supply(0, held, asking))
        assert len(changes.read_message(page, 20)[1]) == len(held) - before
        plain.receive_sync_message(SyncState(), Message.decode(page))
    assert {key: plain.get(ROOT, key)[0][1] for key in plain.keys(ROOT)} == {
        entry_id(raw).hex(): raw for raw in raws
    }
    described = Documents().run(Describe(0, raws[::-1]))
    assert changes.read_message(described, 20)[0] == plain.get_heads()


def test_the_notebooks_first_change_is_what_automerge_makes():
    made = forgeries.change_on([], lambda t: t.put_object(ROOT, "text", ObjType.Text), b"\0")
    assert made == FIRST_CHANGE


def test_a_notebook_change_that_passes_the_screen_never_harms_automerge():
    first = forgeries.typing("abcdef", actor=b"1" * 16)
    rival = forgeries.typing("XY", [first], b"2" * 16, at=2, deleted=1)
    passed = 0

    def merged(*history):
        message = changes.write_message(history)
        return Documents().run(Revise(b"", [first], b"3" * 16, [], message, False, None))

    for mutant in mutants(forgeries.typing("я🗼z", [first], at=2, deleted=2), 4000):
        try:
            read_note(mutant)
        except Misconduct:
            continue
        one, other = merged(rival, mutant), merged(mutant, rival)
        assert isinstance(one, Revised) and isinstance(other, Revised), mutant.hex()
        assert one.text == other.text
        passed += not one.skipped
    assert passed > 100


def test_the_vectors_in_the_specification_hold():
    text = (Path(__file__).parents[2] / "protocol" / "replica.md").read_text(encoding="utf-8")
    vectors = {name: bytes.fromhex(hex) for name, hex in re.findall(r"```(\S+)\n([^`]+)```", text)}
    assert vectors == {
        "entry-change": forgeries.honest(b"A" + bytes(64)),
        "first-change": FIRST_CHANGE,
    }


def test_frames_have_the_layout_in_the_specification():
    tag, id = b"T" * 8, b"I" * 32
    summary = b"\0\0\0\5\0\0\0\6" + id
    for data, frame in {
        b"\1\1\1" + tag + summary: wire.SyncHello(True, tag, {5: ChapterSummary(6, id)}),
        b"\2" + summary: wire.Summaries({5: ChapterSummary(6, id)}),
        b"\3\0\0\0\5" + id: wire.Mention([(5, id)]),
        b"\4\0\0\0\5\1" + tag + b"m": wire.Push(5, [tag], b"m"),
        b"\5\0\0\0\7\0\0\0\5\0\0\4\0m": wire.Pull(7, 5, 1024, b"m"),
        b"\6\0\0\0\7\0\0\4\0m": wire.ChangePage(7, 1024, b"m"),
        b"\7\0s": wire.Seen(False, b"s"),
        b"\x08\2m": wire.Notes(wire.NotesPurpose.DISPUTE, b"m"),
    }.items():
        assert wire.encode(frame) == data
