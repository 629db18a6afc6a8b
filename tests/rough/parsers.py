"""Every parser of ours as a function of bytes, with real samples to start from.

Each swallows only the refusal that its parser promises. Where a checksum, a signature or a cipher
would turn every mutation away at the door, the bytes are wrapped properly first.
"""

import asyncio
import io
import json
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec

from p2p_universalis import commands, export, rules
from p2p_universalis.bundles import BadFile, packing, requests
from p2p_universalis.commands import script, transcript, worlds
from p2p_universalis.commands.text_files import Unusable
from p2p_universalis.export.record import checking, container
from p2p_universalis.ledger import entries
from p2p_universalis.ledger.flaws import BadEntry
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.signatures import is_signed_by, signer_of
from p2p_universalis.network.addresses import ip_of, parse_address
from p2p_universalis.network.discovery import adverts
from p2p_universalis.network.discovery.directory import Directory
from p2p_universalis.network.discovery.participant import Participant
from p2p_universalis.network.failures import NetworkFailure
from p2p_universalis.network.links import messages
from p2p_universalis.network.links.handshake import public
from p2p_universalis.network.links.wire import Broken
from p2p_universalis.network.pairing import codes
from p2p_universalis.present import intents
from p2p_universalis.present.composing import Purpose
from p2p_universalis.replica import changes, history, signed_notes, wire
from p2p_universalis.replica.documents import Documents
from p2p_universalis.replica.host import Misconduct
from p2p_universalis.replica.jobs import Failed, LoadDocument
from p2p_universalis.storage.failures import Failure, TooNew
from p2p_universalis.storage.seats import SavedSeat
from p2p_universalis.storage.store import ChapterSummary
from p2p_universalis.storage.vote_record import Remembered
from p2p_universalis.table import admission, audit, founding
from p2p_universalis.web import requests as page
from p2p_universalis.web.channel import BadFrame, SealedChannel, UnknownSecret
from p2p_universalis.web.connection import Throttle
from p2p_universalis.web.guest import Guest
from p2p_universalis.words.story import tell
from p2p_universalis.words.table import explain
from tests.cli import test_decoders as bundle
from tests.export import records
from tests.export.evening import Evening
from tests.ledger.desk import identities
from tests.network import test_decoders as network
from tests.network.rogue import announcement
from tests.replica import forgeries
from tests.replica.world import Clock
from tests.tui_table.game import up_to
from tests.tui_table.play import practice

SCENARIOS = sorted((Path(__file__).parents[1] / "scenarios").glob("*.txt"))


class Parser(NamedTuple):
    read: Callable[[bytes], object]
    samples: Callable[[], list[bytes]]


PARSERS: dict[str, Parser] = {}


def parser(samples):
    def declare(read):
        PARSERS[read.__name__] = Parser(read, samples)
        return read

    return declare


@cache
def _scratch():
    return tempfile.TemporaryDirectory()


def _file(data):
    (path := Path(_scratch().name, "file")).write_bytes(data)
    return path


# What people type


@cache
def _moments():
    """(state, seat, line) for lines of the scenarios: up to 256, which one byte can choose from."""
    moments = []
    for path in SCENARIOS:
        told = transcript.read(path.read_bytes())
        game = script.Game(told, "Title", Random(0), path.parent)
        for _, line in told.lines:
            name, _, text = line.partition(":")
            names = [player.name for player in game.state.players]
            if name in names:
                moments.append((game.state, names.index(name), text.strip()))
            game.play(line)
    return Random(0).sample(moments, 256)


@parser(lambda: [bytes([n]) + line.encode() for n, (*_, line) in enumerate(_moments())])
def command_lines(data):
    state, seat, _ = _moments()[data[0] if data else 0]
    line = data[1:].decode(errors="replace")
    commands.complete(line, state, seat)
    meant = commands.parse(line, state, seat)
    if isinstance(meant, commands.Mistake):
        assert meant.message
    elif isinstance(meant, rules.Action):
        result = rules.apply(state, seat, meant)
        explain(result) if isinstance(result, rules.Refusal) else tell(result.events)


@parser(lambda: [b"\n".join(path.read_bytes().splitlines()[:30]) for path in SCENARIOS])
def scripts(data):
    with suppress(Unusable):
        told = transcript.read(data)
        if told.world and told.world[1] not in worlds.BUILT_IN:
            return  # It names a file, which could be any on this machine.
        game = script.Game(told, "Title", Random(0))
        for _, line in told.lines:
            game.play(line)


def _worlds():
    built_in = sorted(Path(worlds.__file__).parent.glob("??/*"))
    book = export.render(records.evening(2).table, "json")
    return [*(path.read_bytes() for path in built_in), json.dumps(json.loads(book)).encode()]


@parser(_worlds)
def world_files(data):
    with suppress(Unusable):
        worlds.read(data)


@parser(
    lambda: [
        b"192.168.1.5:4000",
        b"[fe80::1%1]:1",
        codes.new_code("en").encode(),
        codes.new_code("ru").encode(),
    ]
)
def codes_and_addresses(data):
    for read in codes.normalise, parse_address:
        with suppress(NetworkFailure):
            read(data.decode(errors="replace"))


# The ledger


@cache
def _evening():
    return list(records.evening(2).table.exchange.entries())


def _signed_anew(body):
    """By the author whom it names, if that is one of the evening's players."""
    for identity in identities(4):
        if b'"author":' + msgspec.json.encode(identity.key) in body:
            return body + identity.signer.sign(body)
    return body + bytes(64)


@parser(lambda: [raw[:-64] for raw in _evening() if not votes.is_vote(raw)])
def ledger_entries(data):
    signer = signer_of(raw := _signed_anew(data))
    with suppress(BadEntry):
        entry = entries.read(raw).entry
        assert msgspec.json.encode(entry) == data
        assert (signer == entry.author) == is_signed_by(entry.author, raw)


@parser(lambda: [raw[:-64] for raw in _evening() if votes.is_vote(raw)])
def line_votes(data):
    with suppress(BadEntry):
        signed = votes.read(_signed_anew(data))
        assert msgspec.json.encode(signed.vote) == data
        votes.check_signature(signed)


# The replica


def _frames():
    tag, id, summary = bytes(8), bytes(32), {5: ChapterSummary(6, bytes(32))}
    message = changes.write_message([forgeries.honest(_evening()[1])])
    frames = [
        wire.SyncHello(True, tag, summary),
        wire.Summaries(summary),
        wire.Mention([(5, id)]),
        wire.Push(5, [tag], message),
        wire.Pull(7, 5, 1024, message),
        wire.ChangePage(7, 1024, message),
        wire.Seen(False, id),
        wire.Notes(wire.NotesPurpose.FRESH, message),
    ]
    return [*map(wire.encode, frames), message]


@parser(_frames)
def replica_frames(data):
    with suppress(Misconduct):
        if frame := wire.decode(data):
            assert wire.decode(wire.encode(frame)) == frame
    for read in history.read_notes, history.History().beyond, signed_notes.read_signed:
        with suppress(Misconduct):
            read(data)


def _changes():
    first = forgeries.typing("abcdef")
    edit = forgeries.typing("я🗼z", [first], b"2" * 16, at=2, deleted=2)
    return [*map(forgeries.body_of, (forgeries.honest(_evening()[1]), first, edit))]


@parser(_changes)
def replica_changes(data):
    for read in history.read_note, changes.screen_entry_change:
        with suppress(Misconduct):
            read(forgeries.chunk(data))


# Files that players carry


@parser(lambda: [bundle.packed(_evening()[:3]), bundle.sealed(bundle.packed())])
def bundles(data):
    for file in data, bundle.sealed(data):
        with suppress(BadFile, TooNew):
            bundle.read(_file(b""), file)


@parser(lambda: [bundle.REQUEST, bundle.FIRST_REQUEST, bundle.REQUEST.decode().encode("utf-16")])
def seat_requests(data):
    with suppress(BadFile, TooNew):
        assert rules.is_fit_name(requests.read_request(_file(data)).name)


def _short_record():
    return [export.render(Evening(format).table, "record")[26:-32] for format in (1, 2)]


def _load_here(document):
    """The child process's own work, without the child."""
    if isinstance(loaded := Documents().run(LoadDocument(document)), Failed):
        raise container.BadRecord(Path(), container.RecordFlaw.ALTERED)
    return loaded


@parser(_short_record)
def game_records(data):
    for file in data, container.wrap(records.frames_of(bytes(26) + data + bytes(32))):
        with suppress(container.BadRecord, TooNew), (path := _file(file)).open("rb") as opened:
            inside = checking._RecordContents(path, container.unwrap(opened, path), _load_here)
            audit.audit(inside.signed(), inside.manifest.lineage, closed=inside.check_result)


def _packs():
    info = founding.found("Ann", rules.Setup("Mill"), bundle.ME, 1)
    keys = {"format": 1, "secrets": [bundle.ME.secret]}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        packed.writestr("seat.json", msgspec.json.encode(info))
        packed.writestr("seat.key", msgspec.json.encode(keys))
        packed.writestr("votes.msgpack", msgspec.msgpack.encode(Remembered()))
    return [file.getvalue(), msgspec.json.encode(info), msgspec.json.encode(keys)]


@parser(_packs)
def packed_seats(data):
    folder = Path(_scratch().name)
    with suppress(Failure):
        packing._extract(_file(data), folder)
    for name in "seat.json", "seat.key":
        (folder / name).write_bytes(data)
    with suppress(Failure):
        SavedSeat.load(folder)
    with suppress(Failure):
        assert SavedSeat(folder, None).identities()


# The network


def _handshakes():
    info = founding.found("Ann", rules.Setup("Mill"), bundle.ME, 1)
    welcome = admission.JoinAccepted(info.founding, info.lineage, [bundle.ME.key])
    return [*map(messages.encode, network.MESSAGES), msgspec.json.encode(welcome)]


@parser(_handshakes)
def handshakes(data):
    with suppress(Broken):
        messages.version_of(data)
    with suppress(Broken):
        message = messages.decode(data, messages.Message)
        assert messages.decode(messages.encode(message), type(message)) == message
    with suppress(Failure):
        admission.read_answer(data)


@parser(lambda: [announcement(network.ADVERT, network.KEY, 4000), network.QUERY, network.TXT[:-69]])
def mdns_records(data):
    adverts.decode(network.signed(data), 4000)
    clock = Clock()
    ours = Participant(clock, lambda packet: None, Directory(), lambda: None)
    advert = adverts.OwnAdvert(network.ADVERT.table, public(network.KEY), network.TXT, 4000)
    ours.responder.advertise(advert, [ip_of("10.0.0.2")])
    ours.querier.seek(None)
    for take in ours.heard, ours.reply, ours.heard_reply:
        take(data, "10.0.0.1")
    clock.run(0.5)


# The page for phones


@cache
def _guest():
    """Alice's phone at a scene, with the loop that its table runs on."""
    runner = asyncio.Runner()
    session = runner.run(practice(up_to("scene")))
    guest = Guest(session, session.view_of(0))
    guest._pace = guest._book_pace = Throttle(1e9, 10**9)
    return runner, guest


def _page_requests():
    asked = [
        page.ReadIn(language="ru"),
        page.TakeSeat(name="Ann", secret=bytes(16)),
        page.PageFailed(places=["seat.js:12"]),
        page.SendLine(text="Rain (/prop rope)", purpose=Purpose.STORY),
        page.TryLine(text="/trait Mara: ", purpose=Purpose.STORY),
        page.Invent(part="character", typed="guard"),
        page.PriceForm(intent=intents.Submit(1, {"text": "tall"})),
        page.Press(intent=intents.Submit(1, {"text": "tall"})),
        page.Press(intent=intents.Shortcut("trait"), draft="tall"),
        page.Press(intent=intents.Open(intents.Destination.COMPONENT, 1)),
        page.Press(intent=intents.Touch(1)),
        *(page.Press(intent=intents.Begin(kind)) for kind in rules.OfferKind),
        *(page.Press(intent=intents.Open(where)) for where in intents.Destination),
    ]
    return [*map(msgspec.json.encode, asked)]


@parser(_page_requests)
def page_messages(data):
    with suppress(BadFrame, UnknownSecret):
        SealedChannel(data, [bytes(16)])
    try:
        request = page.read_request(data)
    except (ValueError, RecursionError):
        return
    if isinstance(request, page.GuestRequest):
        runner, guest = _guest()
        guest.viewer.view.receipts = []  # Or each would be taken for a repetition.
        msgspec.json.encode(runner.run(guest.reply(request)))
