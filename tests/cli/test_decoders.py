"""Any bytes, as a bundle, a request or standard input, give a value or a worded refusal."""

import io
import os
import sys
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p_universalis.bundles import BadFile, FileFlaw, SeatRequest, contents, envelope, requests
from p2p_universalis.cli.stdin import MAX_LINE, Unreadable, split
from p2p_universalis.ledger.identity import Identity, mailbox_of
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.present.files import typed_path
from p2p_universalis.storage.failures import TooNew

ME = Identity(bytes(32))
REQUEST = requests.encode("Зоя", ME)
FIRST_REQUEST = requests.encode("Зоя", ME, format=1)
HELD = [b"first", b"second"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("decoders") / "file"


def packed(held=HELD, notebook=b"notes"):
    manifest = contents.BundleManifest(Lineage((bytes(32),)), ME.key, len(held))
    return b"".join(contents.pack(manifest, held, notebook, ME))


def sealed(plain):
    sealer = envelope.Sealer(file := io.BytesIO(), [mailbox_of(ME.card)])
    sealer.write(plain)
    sealer.close()
    return file.getvalue()


def read(path: Path, data):
    path.write_bytes(data)
    with path.open("rb") as file:
        opened = envelope.Envelope(file, path)
        if (key := opened.key_for(ME)) is None:
            raise BadFile(path, FileFlaw.FOREIGN)
        inside = contents.Contents(opened, key)
        return list(inside.entries()), inside.notebook


def spliced(data, place, cut, inserted):
    place %= len(data)
    return data[:place] + inserted + data[place + cut :]


SPLICES = st.tuples(st.integers(0, 999), st.integers(0, 9), st.binary(max_size=9))


@given(st.lists(st.binary(max_size=300), min_size=1, max_size=9), st.binary(max_size=300))
def test_a_bundle_reads_back(path, held, notebook):
    assert read(path, sealed(packed(held, notebook))) == (held, notebook)


def test_chunks_cannot_be_swapped_or_dropped(path):
    held = [os.urandom(60_000) for _ in range(4)]
    data, size = sealed(packed(held)), envelope.CHUNK + 16
    head, body = data[:108], data[108:]
    assert read(path, data)[0] == held
    swapped = (
        head + body[:size] + body[2 * size : 3 * size] + body[size : 2 * size] + body[3 * size :]
    )
    shortened = head[:18] + (108 + 3 * size).to_bytes(8) + head[26:] + body[: 3 * size]
    for changed in (swapped, shortened):
        with pytest.raises(BadFile):
            read(path, changed)


@given(SPLICES)
def test_a_changed_file_is_refused(path, splice):
    data = sealed(packed())
    if not (changed := spliced(data, *splice)).startswith(data):
        with pytest.raises((BadFile, TooNew)):
            read(path, changed)


@given(SPLICES.map(lambda splice: spliced(packed(), *splice)) | st.binary(max_size=200))
def test_changed_contents_are_refused(path, plain):
    if plain != packed():
        with pytest.raises(BadFile):
            read(path, sealed(plain))


@given(SPLICES)
def test_a_broken_compressed_stream_is_refused(path, splice):
    stream = spliced(zlib.compress(packed()), *splice)
    with pytest.MonkeyPatch.context() as patch:
        raw = type("Raw", (), {"compress": lambda _, data: data, "flush": lambda _: b""})
        patch.setattr(zlib, "compressobj", lambda level: raw())
        data = sealed(stream)
    try:
        assert read(path, data) == (HELD, b"notes")
    except BadFile as refused:
        assert refused.flaw is FileFlaw.DAMAGED


def test_an_unusable_mailbox_does_not_stop_the_others(path):
    sealer = envelope.Sealer(file := io.BytesIO(), [bytes(32), mailbox_of(ME.card)])
    sealer.write(packed())
    sealer.close()
    assert read(path, file.getvalue()) == (HELD, b"notes")


@given(SPLICES.map(lambda splice: spliced(FIRST_REQUEST, *splice)) | st.binary(max_size=200))
def test_a_changed_request_is_refused_or_means_the_same(path, data):
    path.write_bytes(data)
    try:
        assert requests.read_request(path) == SeatRequest("Зоя", ME.card, format=1)
    except (BadFile, TooNew) as refused:
        assert refused.path == path


@pytest.mark.parametrize(
    "saved",
    [
        REQUEST.decode().replace("\n", "\r\n").encode("utf-8-sig"),
        REQUEST.decode().encode("utf-16"),
        REQUEST.upper().replace(b"\n", b"\xc2\xa0"),
        "Привет! Вот: ".encode("cp1251") + REQUEST.replace(b"\n", b"\n> ") + b"See you.",
    ],
)
def test_a_request_reads_however_it_was_saved(path, saved):
    path.write_bytes(saved)
    assert requests.read_request(path) == SeatRequest("Зоя", ME.card)


@pytest.mark.parametrize(
    ("data", "defect"),
    [
        (FIRST_REQUEST[:-20], FileFlaw.TRUNCATED),
        (requests.encode("\x1b[2J", ME), FileFlaw.DAMAGED),
        (REQUEST + bytes(requests.MAX_REQUEST_BYTES), FileFlaw.UNKNOWN),
    ],
    ids=["cut", "escape", "huge"],
)
def test_a_bad_request_names_its_defect(path, data, defect):
    path.write_bytes(data)
    with pytest.raises(BadFile) as refused:
        requests.read_request(path)
    assert refused.value.flaw is defect


@given(
    st.lists(st.text("ab я😀/", min_size=1), min_size=1),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
    st.integers(1, 9),
)
def test_input_gives_the_same_lines_however_it_comes(lines, ending, encoding, finished, size):
    data = (ending.join(lines) + ending * finished).encode(encoding)
    assert list(split(data[at : at + size] for at in range(0, len(data), size))) == lines


@given(st.binary(max_size=50).filter(lambda data: b"\r" not in data and b"\n" not in data))
def test_bad_bytes_spoil_only_their_own_line(data):
    first, _middle, last = split([b"one\nx", data, b"\ntwo\n"])
    assert (first, last) == ("one", "two")


def test_the_longest_line_passes_and_a_longer_one_is_refused():
    longest = b"x" * MAX_LINE
    chunks = [longest, b"\n", *[longest] * 50, b"\n\xff\nend"]
    assert list(split(chunks)) == [
        longest.decode(),
        Unreadable.TOO_LONG,
        Unreadable.NOT_TEXT,
        "end",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="there a backslash parts folders")
@pytest.mark.parametrize("dropped", ["my (1).md", "'my (1).md'", '"my (1).md"', r"my\ \(1\).md"])
def test_a_file_dropped_on_the_terminal_is_found(dropped, tmp_path):
    assert typed_path(dropped, tmp_path) == tmp_path / "my (1).md"


def test_a_request_that_lost_its_last_line_passes_for_the_first_releases(path):
    for end in range(len(FIRST_REQUEST), len(REQUEST) - 1):
        path.write_bytes(REQUEST[:end])
        assert requests.read_request(path) == SeatRequest("Зоя", ME.card, format=1)
