"""The open record: what it holds and keeps back, and what `verify` says of a bad one."""

import json
import random
import subprocess
import sys
from base64 import b64encode
from itertools import cycle

import pytest
from automerge import core

from p2p_universalis import export
from p2p_universalis import rules as r
from p2p_universalis.cli import main
from p2p_universalis.export.record import container
from p2p_universalis.export.record.checking import audit_record
from p2p_universalis.ledger import sealing
from p2p_universalis.ledger.format2 import votes
from p2p_universalis.ledger.ledger import Lineage
from p2p_universalis.replica.process import ProcessWorker
from p2p_universalis.storage.store import Store
from p2p_universalis.table.audit import audit
from p2p_universalis.table.game_loop import GameLoop
from p2p_universalis.table.reading import StoppedClock
from p2p_universalis.table.session import Session
from p2p_universalis.table.table import Table
from p2p_universalis.words.i18n import set_language
from tests.export import records
from tests.export.evening import ANN, BEN, CY, Evening
from tests.export.games import mill
from tests.export.records import Parts, body, evening, forged, frames_of, record_of

both_formats = pytest.mark.parametrize("format", [1, 2])


@pytest.fixture
def verify(capsys, tmp_path):
    def verify(data, name="game.record"):
        (path := tmp_path / name).write_bytes(data)
        try:
            status = main(["verify", str(path), "--json"])
        except SystemExit as ending:
            status = ending.code
        return status or 0, json.loads(capsys.readouterr().out)

    return verify


def written(game, seat=ANN):
    return export.render(game.views[seat].table, "record")


@both_formats
def test_a_stranger_finds_the_game_that_the_players_saw(format, verify):
    table = evening(format).table
    status, said = verify(record_of(format), "renamed.bin")
    assert (status, said["ok"], said["format"], said["signed_both"]) == (0, True, format, [])
    assert (said["tip"], said["settled"]) == (table.tip_id.hex(), table.length - 1)
    assert said["coins"] == {player.name: player.coins for player in table.state.players}
    assert (said["auctions"], said["cut_moves"] > 0, said["votes"] > 0) == (3, True, format == 2)
    assert f"Moves so far: {table.length - 1}. Coins: Ann {said['coins']['Ann']}, " in said["text"]
    assert f"check code is {said['tip'][:12]}." in said["text"]
    missing = set(table.exchange.entries()) - set(Parts(record_of(format)).raws)
    assert {body(raw)["kind"] for raw in missing} <= {"reveal"}


async def test_the_commands_need_no_seat_on_the_checking_side(party, tmp_path):
    table = (await party.keep(mill(Session.one_laptop))).table

    def run(*arguments):
        command = [sys.executable, "-m", "p2p_universalis", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, check=True).stdout

    (path := tmp_path / "игра").write_bytes(run("export", "--format", "record"))
    said = json.loads(run("--home", tmp_path / "empty", "verify", path, "--json"))
    assert (said["ok"], said["tip"]) == (True, table.tip_id.hex())


def test_a_long_game_fills_several_documents(tmp_path):
    game = Evening(2)
    for number in range(1100):
        game.views[ANN].say(f"Remark {number}")
    export.write(game.table, "record", path := tmp_path / "long.record")
    sizes = [len(core.Document.load(f).keys(core.ROOT)) for f in frames_of(path.read_bytes())[1::2]]
    assert sizes == [1024, 80, 3]
    assert (report := audit_record(path)).bad is None and report.entries == 1104


@both_formats
def test_an_auction_under_way_shows_no_bid(format, verify):
    game = Evening(format).bidding()
    game.play(CY, r.Bid(7))
    game.here.remove(CY)
    game.play(ANN, r.Bid(3))
    game.play(BEN, r.Bid(1))
    assert sum(body(raw)["kind"] == "reveal" for raw in game.table.exchange.entries()) == 2
    parts = Parts(written(game))
    assert (len(parts.of_kind("commit")), parts.of_kind("reveal")) == (3, [])
    assert verify(written(game))[1]["ok"]


@both_formats
def test_a_withheld_bid_stays_sealed_though_its_reveal_came_late(format):
    game = Evening(format).bidding()
    game.play(CY, r.Bid(7))
    game.here.remove(CY)
    game.play(ANN, r.Bid(3))
    game.play(BEN, r.Bid(1))
    game.carry(ANN, CY)
    late = [raw for raw in game.views[CY].table.exchange.entries() if body(raw).get("value") == 7]
    game.vote(ANN, r.Excuse((CY,)))
    assert game.table.exchange.merge(late) == 1 and game.table.state.debts
    assert sorted(body(raw)["value"] for raw in Parts(written(game)).of_kind("reveal")) == [1, 3]


def test_a_roll_is_in_no_record_until_the_table_sees_it(verify):
    game = Evening(2).scene().before_a_roll()
    game.submit(CY, r.Vote(True))
    shown, refused = game.views[ANN].table.game_loop.shown, 0
    for sender, receiver in [(CY, BEN), (BEN, ANN), (ANN, CY)] * 6:
        game.carry(sender, receiver)
        if shown.roll_pending:
            with pytest.raises(export.ExportFailure, match="once the roll is shown"):
                written(game)
            refused += 1
        else:
            parts, rolled = Parts(written(game)), game.table.state.phase == "outcome"
            assert len(parts.of_kind("reveal")) == (6 if rolled else 3)
            assert any("thrown" in closing for closing in parts.results.values()) == rolled
    assert refused and verify(written(game))[1]["rolls"] == 1


def test_a_roll_that_no_vote_names_yet_is_left_out(verify):
    game = Evening(2).scene().before_a_roll()
    game.play(CY, r.Vote(True))
    raws, fresh = list(game.table.exchange.entries()), Evening(2).scene()
    onlooker = fresh.views[3].table
    onlooker.exchange.merge([*fresh.table.exchange.entries(), *filter(is_entry, raws)])
    status, said = verify(data := export.render(onlooker, "record"))
    assert (status, said["rolls"], len(Parts(data).of_kind("reveal"))) == (0, 0, 3)
    assert b"thrown" not in data and b"thrown" in written(game)


def test_a_branch_is_recorded_without_the_roll_that_it_left_unconfirmed(verify):
    game = Evening(2).scene().before_a_roll()
    game.submit(CY, r.Vote(True))
    loop, route = game.table.game_loop, cycle([(CY, BEN), (BEN, ANN), (ANN, CY)])
    while not loop.shown.roll_pending:
        game.carry(*next(route))
    game.submit(ANN, r.Branch((ANN, BEN)))
    branch = game.table.branches[0].id
    lineage = Lineage((*game.table.exchange.lineage.games, branch), branch)
    world = StoppedClock(), random.randbytes, ProcessWorker
    table = Table(GameLoop(Store.memory(), loop.founding, lineage, [], *world))
    table.exchange.merge(filter(is_entry, game.table.exchange.entries()))
    status, said = verify(data := export.render(table, "record"))
    assert (status, said["tip"], len(Parts(data).of_kind("reveal"))) == (0, branch.hex(), 3)
    assert b"thrown" not in data


def is_entry(raw):
    return not votes.is_vote(raw)


def test_no_secret_key_or_unopened_salt_is_in_it():
    game = Evening(2).bidding()
    game.play(ANN, r.Bid(3))
    key, round = game.keys[ANN], game.table.game_loop.stored.ledger.index.last_bids
    for secret in key.secret, key.derive(b"sign"), sealing.salt(key, round[key.key].round):
        assert secret not in written(game) and b64encode(secret) not in written(game)


@pytest.mark.parametrize(
    "forgery, flaw",
    [
        (records.reworded, "forged"),
        (records.with_a_false_signature_on_the_last, "forged"),
        (records.without_a_move, "orphan"),
        (records.with_a_move_by_a_stranger, "no_seat"),
        (records.with_a_bid_that_its_owner_raised, "false_reveal"),
        (records.with_a_lost_move_as_its_anchor, "other_game"),
    ],
)
def test_a_forged_entry_is_named(forgery, flaw, verify):
    status, said = verify(forged(2, forgery))
    assert (status, said["ok"], said["bad"]["flaw"]) == (1, False, flaw)


def test_a_forged_vote_is_found_even_if_a_true_one_covers_it():
    table = evening(2).table
    raws = list(table.exchange.entries())
    report = audit([*raws, raws[-1][:-64] + bytes(64)], table.exchange.lineage)
    assert (report.bad.flaw, report.bad.kind) == ("forged", "vote")


def test_a_key_that_confirmed_two_stories_is_named(verify):
    game = Evening(2)
    game.submit(ANN, r.Tenet("No magic"))
    twin = Evening(2)
    twin.submit(ANN, r.Tenet("Much magic"))
    game.views[BEN].table.exchange.merge(
        [*game.table.exchange.entries(), *twin.table.exchange.entries()]
    )
    said = verify(written(game, BEN))[1]
    assert said["signed_both"] == ["Ann"] and "contradict each other: Ann." in said["text"]


def with_frames(change):
    return lambda data: container.wrap(change(frames_of(data)))


def with_manifest(**fields):
    return with_frames(lambda f: [json.dumps(json.loads(f[0]) | fields).encode(), *f[1:]])


def resaved(frames):
    return [frames[0], core.Document.load(frames[1]).save(), *frames[2:]]


SPOILED = {
    "empty": (lambda data: b"", "truncated"),
    "cut in the header": (lambda data: data[:20], "truncated"),
    "one byte short": (lambda data: data[:-1], "truncated"),
    "padded": (lambda data: data + b"\0", "padded"),
    "a flipped bit": (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "damaged"),
    "saved as text": (lambda data: data.replace(b"\r\n", b"\n"), "unknown"),
    "from a later program": (lambda data: data[:17] + b"\2" + data[18:], "too_new"),
    "no frames": (with_frames(lambda f: []), "altered"),
    "a nested manifest": (with_frames(lambda f: [b'{"x":' + b"[" * 99999, *f[1:]]), "altered"),
    "no game": (with_manifest(lineage={"games": []}), "altered"),
    "too many entries": (with_manifest(entries=2_000_001), "oversized"),
    "a long frame": (with_frames(lambda f: [f[0], bytes(4 * 2**20 + 1), f[2]]), "altered"),
    "the votes dropped": (with_frames(lambda f: f[:3]), "altered"),
    "a document twice": (with_frames(lambda f: [*f[:3], *f[1:]]), "altered"),
    "a compressed document": (with_frames(resaved), "altered"),
    "noise": (with_frames(lambda f: [f[0], random.Random(1).randbytes(999), f[2]]), "altered"),
    "a false bid": (lambda _: forged(2, records.with_another_bid_in_a_result), "false_result"),
    "a false die": (lambda _: forged(1, records.with_another_die_in_a_result), "false_result"),
}


@pytest.mark.parametrize("name", SPOILED)
def test_a_spoiled_file_is_explained(name, verify):
    spoil, kind = SPOILED[name]
    status, said = verify(spoil(record_of(2)))
    assert (status, said["event"], said["kind"]) == (2, "refused", kind)
    assert "game.record" in said["reason"]


def test_the_explanation_is_in_the_readers_language(tmp_path):
    (path := tmp_path / "game.record").write_bytes(record_of(2)[:-1])
    set_language("ru")
    with pytest.raises(container.BadRecord) as bad:
        audit_record(path)
    assert "оборван" in bad.value.message


def test_the_checking_process_never_loads_automerge(tmp_path):
    (path := tmp_path / "game.record").write_bytes(record_of(1))
    program = (
        "import sys; from p2p_universalis.cli.verify import verify;"
        "sys.exit(verify(sys.argv[1], None, False) or 'automerge' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, path], check=True, capture_output=True)
