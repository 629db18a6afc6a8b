"""Who can read a bundle, what it holds, and what a bad one does."""

import base64
import itertools
import shutil
import tracemalloc

import pytest

from p2p_universalis import bundles, rules
from p2p_universalis.bundles import Admission, BadFile, FileFlaw, contents, envelope
from p2p_universalis.ledger import entries, sealing
from p2p_universalis.ledger.identity import mailbox_of
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.ledger.signatures import SIGNATURE_BYTES
from p2p_universalis.storage.failures import CannotWrite, SeatInUse, TooNew
from p2p_universalis.storage.seats import find_seat, saved_seats
from p2p_universalis.table.founding import new_identity
from p2p_universalis.words.table import explain
from tests.cli.laptops import play


def identity(session):
    return session.table.exchange.sender


def raws(session):
    return list(session.table.exchange.entries())


def seal(path, reader, frames):
    with path.open("wb") as file:
        sealer = envelope.Sealer(file, [mailbox_of(reader.card)])
        for frame in frames:
            sealer.write(frame)
        sealer.close()
    return path


def frames(session, held, notebook=b"", sender=None, count=None):
    sender = sender or identity(session)
    manifest = contents.BundleManifest(session.info.lineage, sender.key, count or len(held))
    return contents.pack(manifest, held, notebook, sender)


def on_disk(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


async def test_no_file_holds_a_key_a_code_or_an_unrevealed_bid(laptops, either_format):
    ann, ben = await laptops.table("Ann", "Ben")
    play(ann, "/tenet Wolves can talk")
    await laptops.send(ann, ben)
    play(ben, "/pass")
    await laptops.send(ben, ann)
    play(ann, "/pass", "/bid 17")
    ann.watch_code()
    path = await laptops.send(ann, ben)
    with path.open("rb") as file:
        opened = envelope.Envelope(file, path)
        inside = b"".join(opened.contents(opened.key_for(identity(ben))))
    outside = b"".join(file.read_bytes() for file in laptops.stick.iterdir())
    assert b"Wolves can talk" in inside
    for public in (b"Wolves", b"By Post", identity(ann).key, ann.info.lineage.games[0]):
        assert public not in outside

    (commit,) = (raw for raw in raws(ann) if raw.startswith(b'{"kind":"commit"'))
    salt = sealing.salt(identity(ann), entries.read(commit).entry.round)
    secrets = [salt, ann.info.code.encode(), ann.info.watch_code.encode()]
    for who in map(identity, (ann, ben)):
        secrets += [who.secret, who.signer.private_bytes_raw(), who.mailbox.private_bytes_raw()]
    for secret in secrets:
        for spelling in (secret, secret.hex().encode(), base64.b64encode(secret)):
            assert spelling not in inside + outside
    assert b'"value":17' not in inside

    play(ben, "/bid 3")
    await laptops.send(ben, ann)
    assert all(part in b"".join(raws(ann)) for part in (b'"value":17', base64.b64encode(salt)))


async def test_a_removed_seat_reads_nothing_new_and_a_spectator_reads_on(laptops, either_format):
    ann, ben, cyd = await laptops.table("Ann", "Ben", "Cyd")
    assert bundles.admit(ann, laptops.ask("Sam"), spectator=True) is Admission.WATCHING
    sam = await laptops.arrive(ann, "Sam")
    play(ann, "/remove Cyd")
    await laptops.send(ann, ben, cyd)
    play(ben, "/vote yes")
    if either_format == 2:  # Cyd has a say until the removal is final.
        await laptops.exchange(ann, ben)
    path = await laptops.send(ben, ann, sam)
    assert (sam.view.standing, sam.table.state.order) == ("watching", (0, 1))
    with pytest.raises(BadFile) as refused:
        await bundles.import_into(cyd, path)
    assert refused.value.flaw is FileFlaw.FOREIGN


async def test_a_seat_comes_back_on_a_new_laptop(laptops, either_format):
    ann, ben, cyd = await laptops.table("Ann", "Ben", "Cyd")
    play(ann, "/pass")
    await laptops.send(ann, ben)
    play(ben, "/tenet No magic")
    await laptops.send(ben, ann)
    request = laptops.ask("ben", "new laptop")
    assert bundles.reclaims(ann, request)
    assert bundles.admit(ann, request) is Admission.VOTING
    play(ann, "/vote yes")
    await laptops.send(ann, cyd)
    play(cyd, "/vote yes")
    again = await laptops.arrive(cyd, "new laptop")
    assert (again.view.seat, again.table.state.players[1].coins) == (1, 24)
    assert not list(bundles.requests.unanswered())
    if either_format == 2:
        await laptops.exchange(cyd, ann, again)
    with pytest.raises(BadFile):
        await laptops.send(cyd, ben)


async def test_one_file_serves_every_seat_in_a_folder_and_brings_a_branch(laptops, either_format):
    ann, *others = await laptops.table("Ann", "Ben", "Cyd")
    for session in others:
        await session.close()
        shutil.copytree(
            session.seat.folder, laptops.folder / "both/tables" / session.seat.folder.name
        )
    play(ann, "/pass")
    path = await laptops.send(ann)
    laptops.use("both")
    busy = await laptops.open(find_seat(name="Cyd"))
    news = {1: 1, 2: 2}[either_format]  # The move, and in format 2 a vote for it.
    for_ben, for_cyd = await bundles.import_file(path)
    assert (for_ben.name, for_ben.new, for_ben.handover.mine) == ("Ben", news, True)
    assert isinstance(for_cyd, SeatInUse)
    await busy.close()
    again = await bundles.import_file(path)
    assert {each.name: each.new for each in again} == {"Ben": 0, "Cyd": news}

    laptops.use("Ann")
    path = await laptops.send(await laptops.open(ann.branch([0, 1])))
    laptops.use("both")
    (followed,) = await bundles.import_file(path)
    assert (followed.name, followed.created, len(saved_seats())) == ("Ben", True, 3)
    (repeated,) = await bundles.import_file(path)
    assert (repeated.created, repeated.new) == (False, 0)


async def test_any_order_of_imports_gives_one_story(laptops):
    ann, ben, cyd, dee = await laptops.table("Ann", "Ben", "Cyd", "Dee")
    await dee.close()
    play(ann, "/tenet One")
    files = [await laptops.send(ann, ben, cyd)]
    play(ben, "/tenet Two")
    assert cyd.view.say("Written meanwhile") is None
    files += [await laptops.send(ben), await laptops.send(cyd)]
    tips = set()
    for number, order in enumerate(itertools.permutations(files)):
        shutil.copytree(laptops.folder / "Dee", laptops.folder / str(number))
        laptops.use(str(number))
        copy = await laptops.open(find_seat())
        for path in (*order, order[0]):
            await bundles.import_into(copy, path)
        tips.add((copy.table.tip_id, copy.table.remarks))
    assert tips == {(ben.table.tip_id, 1)}


async def test_the_notebook_is_taken_only_from_a_player(laptops, tmp_path):
    ann, ben = await laptops.table("Ann", "Ben")
    ann.table.notebook.splice(0, 0, "The key is under the mat")
    honest = await laptops.send(ann)
    notebook = ann.table.notebook.export()
    relayed = frames(ann, raws(ann), notebook, sender=new_identity())
    await bundles.import_into(ben, seal(tmp_path / "relayed", identity(ben), relayed))
    assert ben.table.notebook.text == ""
    await bundles.import_into(ben, honest)
    assert ben.table.notebook.text == "The key is under the mat"


async def test_a_forged_entry_is_left_out_and_verify_names_it(laptops, players, tmp_path):
    laptops.format = 1
    ann, ben = await laptops.table("Ann", "Ben")
    play(ann, "/tenet Wolves can talk")
    held = [raw.replace(b"Wolves can", b"Sheep must") for raw in raws(ann)]
    path = seal(tmp_path / "forged", identity(ben), frames(ann, held))
    imported = await bundles.import_into(ben, path)
    assert (imported.new, imported.rejected, ben.table.state.tenets) == (0, 1, ())
    done = players.new("Ben", tmp_path / "Ben").run("verify", path)
    assert done.returncode == 1
    assert f"number {len(held)} ({entries.entry_id(held[-1]).hex()[:12]}, move, Ann)" in done.stdout


async def test_bad_files_are_refused_and_change_nothing(laptops, either_format, tmp_path):
    ann, ben = await laptops.table("Ann", "Ben")
    (other, _) = await laptops.table("Eve", "Fay")
    await ben.close()
    play(ann, "/tenet Wolves can talk")
    good, reader, held = (await laptops.send(ann)).read_bytes(), identity(ben), raws(ann)

    def saved(data, size=None):
        with (path := tmp_path / f"file-{next(numbers)}").open("wb") as file:
            file.write(data)
            file.truncate(size or len(data))
        return path

    def sealed(parts):
        return seal(saved(b""), reader, parts)

    numbers = itertools.count()
    cases = [
        (tmp_path / "absent", FileFlaw.UNREADABLE),
        (tmp_path, FileFlaw.UNKNOWN),
        (saved(b"PK\x03\x04" + good), FileFlaw.UNKNOWN),
        *((saved(good[:size]), FileFlaw.TRUNCATED) for size in (0, 7, 20, 100, len(good) - 1)),
        (saved(good[:-1] + bytes([good[-1] ^ 1])), FileFlaw.DAMAGED),
        (saved(good, envelope.MAX_FILE_BYTES + 1), FileFlaw.OVERSIZED),
        (await laptops.send(other), FileFlaw.FOREIGN),
        (sealed(frames(other, raws(other))), FileFlaw.OTHER_GAME),
        (sealed([b"".join(frames(ann, held))[:-64], bytes(64)]), FileFlaw.DAMAGED),
        (sealed([*frames(ann, held), b"more"]), FileFlaw.DAMAGED),
        (sealed(frames(ann, held, count=contents.MAX_ENTRIES + 1)), FileFlaw.OVERSIZED),
        (sealed(frames(ann, [*held, *[bytes(65_536)] * 800])), FileFlaw.INFLATING),
    ]
    laptops.use("Ben")
    before = on_disk(tmp_path / "Ben")
    for path, defect in cases:
        with pytest.raises(BadFile) as refused:
            await bundles.import_file(path)
        assert refused.value.flaw is defect, path
        assert str(path) in explain(refused.value)
    with pytest.raises(TooNew):
        await bundles.import_file(saved(good[:17] + b"\x03" + good[18:]))
    assert on_disk(tmp_path / "Ben") == before
    (imported,) = await bundles.import_file(saved(good + bytes(512)))  # Padded by a transfer.
    assert imported.new == {1: 1, 2: 2}[either_format]


async def test_a_bundle_that_does_not_seat_the_newcomer_leaves_no_seat(laptops, tmp_path):
    ann, _ben = await laptops.table("Ann", "Ben")
    request = laptops.ask("Cyd")
    with pytest.raises(BadFile):
        await bundles.import_file(seal(tmp_path / "early", request, frames(ann, raws(ann))))
    assert (saved_seats(), [a.name for a in bundles.requests.unanswered()]) == ([], ["Cyd"])


async def test_writing_replaces_only_a_bundle(laptops, tmp_path):
    ann, _ben = await laptops.table("Ann", "Ben")
    (essay := tmp_path / "essay.txt").write_text("mine")
    with pytest.raises(BadFile):
        await bundles.write(ann, essay)
    with pytest.raises(BadFile):
        bundles.ask("Cyd", essay)
    with pytest.raises(CannotWrite):
        await bundles.write(ann, tmp_path / "absent" / "game")
    assert essay.read_text() == "mine"
    path = await bundles.write(ann, tmp_path / "game")
    first = path.read_bytes()
    assert (await bundles.write(ann, path)).read_bytes() != first


def test_a_long_game_is_streamed(tmp_path):
    sender, count = new_identity(), 20_000
    founding = entries.found(sender, "Ann", rules.Setup("Long"))
    ack = entries.Ack(1, sender.key, founding.id, founding.id, 0)
    body = entries.sign(ack, sender).raw[:-SIGNATURE_BYTES]
    held = (body + sealing.digest("a", str(n).encode()) * 2 for n in range(count))
    manifest = contents.BundleManifest(Lineage((founding.id,)), sender.key, count)
    tracemalloc.start()
    try:
        path = seal(tmp_path / "long", sender, contents.pack(manifest, held, b"", sender))
        with path.open("rb") as file:
            opened = envelope.Envelope(file, path)
            size = sum(map(len, contents.Contents(opened, opened.key_for(sender)).entries()))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert size == count * (len(body) + 64)
    assert peak < size / 3
