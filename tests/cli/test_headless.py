"""`host`, `join` and `resume` with --json, as real processes on loopback."""

import json
import signal
import socket
import sys

import pytest

from p2p_universalis import bundles
from p2p_universalis.present.answers import refused
from p2p_universalis.storage import failures
from tests.players import agree


def test_a_whole_game_with_a_challenge_a_fine_and_a_sealed_roll(players):
    table = ann, ben, cyd = players.table("Ann", "Ben", "Cyd")

    def turn(player, *lines):
        agree(*table)
        player.play(*lines)

    turn(ann, "/start", "/tenet Wolves can talk")
    for player in (ben, cyd, ann):
        turn(player, "/pass")
    turn(ann, "/bid 10")
    turn(ben, "/bid 8")
    waiting = agree(*table, sealed=["Ann", "Ben"], awaited=["Cyd"])
    assert waiting["coins"] == {"Ann": 24, "Ben": 25, "Cyd": 25}
    assert [player.seat["bid"] for player in table] == [10, 8, None]
    ben.kill()
    cyd.play("/bid 2")
    agree(ann, cyd, phase="bidding", awaited=["Ben"])
    ben.resume()
    agree(*table, phase="framing", turn="Ann", budget=10)

    turn(ann, "/place forest", "/time now", "/character ranger", "/trait ranger: can fly")
    turn(ben, "/challenge Nobody flies here")
    turn(ann, "/concede")
    assert agree(*table, phase="scene")["components"]["ranger"]["importance"] == 1

    turn(cyd, "/fine Ben: rude")
    agree(*table, phase="vote")
    for player in table:
        player.play("/vote no" if player is ben else "/vote yes")
    assert agree(*table, phase="scene")["coins"]["Ben"] == 23

    turn(ben, "/interrupt", "/character wolf", "/conflict wolf vs ranger", "/dice 3: hunger")
    turn(ben, "/pass")
    turn(cyd, "/pass")
    turn(ann, "/dice 2: a torch", "/resolve")
    agree(*table, phase="vote", pools={"Ann": 2, "Ben": 3})
    ben.play("/agree")
    cyd.play("/agree")
    assert all(agree(*table, phase="outcome")["winnings"].values())
    while (state := agree(*table))["phase"] == "outcome":
        turn(ann if state["turn"] == "Ann" else ben, "/pass")
    turn(cyd, "/say Good game")
    assert ann.event("talk", player="Cyd")["said"] == "Good game"
    told = [line["text"] for e in cyd.events if e["event"] == "story" for line in e["lines"]]
    assert any("Wolves can talk" in line for line in told)

    turn(ann, "/finish")
    agree(*table, phase="vote")
    ben.play("/vote yes")
    end = agree(*table, phase="ended")
    assert [ben.quit(), cyd.quit()] == [0, 0]
    for player in table:  # Ann's program is still running.
        done = player.run("verify", "--json")
        report = json.loads(done.stdout)
        assert (done.returncode, report["tip"], report["coins"]) == (0, end["tip"], end["coins"])
        assert (report["auctions"], report["rolls"]) == (1, 1)


def test_a_bot_can_play_from_the_offers_alone(players):
    table = ann, ben = players.table("Ann", "Ben")

    def offered(player):
        latest = next(e for e in reversed(player.events) if e["event"] == "state")
        return {offer["kind"]: offer for offer in latest["offers"]}

    def take(player, kind):
        agree(*table)
        (offer,) = (each for each in player.play("/options")["offers"] if each["kind"] == kind)
        assert offered(player)[kind].items() <= offer.items()
        choice, before = offer["choices"][0], player.state["coins"][player.name]
        player.play(choice["line"])
        assert before - player.state["coins"][player.name] == choice["price"]
        return offer

    assert "admit" not in offered(ann)  # It would be refused: people come in by the code.
    ann.play("/start")
    tenet = take(ann, "tenet")
    assert (tenet["command"], tenet["usage"], tenet["price"]) == ("/tenet", "/tenet TEXT", 1)
    assert "tenet" not in offered(ann)
    take(ben, "pass")
    take(ann, "pass")
    agree(*table, phase="bidding")
    assert [offered(player)["bid"]["most"] for player in table] == [24, 25]


def test_joining_seats_and_branches_in_one_data_folder(players, tmp_path):
    ann = players.new("Ann").host("--coins", "7", "--preset", "slow")
    number = ann.code.partition("-")[0]
    stranger = players.new("Eve").join(f"{number}-001-002-003", ann.address)
    assert stranger.event("refused")["kind"] == "wrong_code"
    assert stranger.ended() == 1

    twin = players.new("Ann", ann.home).resume()
    assert twin.event("refused")["kind"] == "seat_in_use"
    assert twin.ended() == 1

    ben = players.new("Ben", ann.home, flags=["--brief"]).join(ann.code.upper(), ann.address)
    early = ben.send("/say Typed before the game arrived")
    assert ben.answer(early)["event"] == "accepted"
    ann.event("talk", player="Ben")
    ann.play("/start", "/pass")
    assert ann.state["coins"] == {"Ann": 7, "Ben": 7}
    assert ann.state["rules"]["interrupt"] is None
    assert ann.state == ben.until(turn="Ben") | {"components": {}} != ben.state
    assert ben.quit() == 0

    # A script whose input ends before any link is up still delivers its move.
    assert ben.run("resume", "--name", "ben", "--json", input="/tenet No magic\n").returncode == 0
    ann.until(tenets=["No magic"])

    ben.resume().until(online=["Ann", "Ben"])
    first = ann.seat["table"]
    branch = ann.play("/branch")["table"]
    ann.until(table=branch)
    ben.play(f"/follow {ben.event('branch', player='Ann')['number']}")
    ann.play("/tenet Only here")
    ben.until(table=branch, tenets=["No magic", "Only here"])
    listed = [json.loads(line) for line in ann.run("tables", "--json").stdout.splitlines()]
    assert {(each["table"], each["me"]) for each in listed} == {
        (game, name) for game in (first, branch) for name in ("Ann", "Ben")
    }


def test_every_line_gets_one_answer_in_order(players, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    ann = players.new("Ann").host("--port", port)
    assert ann.address == f"127.0.0.1:{port}"
    book = tmp_path / "my book.md"
    lines = [
        (b"\xff\xfa bad bytes", "not_text"),
        ("x" * 3_000_000, "too_long"),
        ("", "empty"),
        ("/bdi 3", "unknown_command"),
        ("/start", "too_few_players"),
        ("/admit Ghost", "not_by_hand"),
        ("/accept", "no_rewind"),
        ("/follow", "no_branch"),
        ("/import nowhere", "unreadable"),
        ("/say \x1b[2J\x9b hello\r", None),
        ("/status", None),
        ("/help", None),
        ("/code spectator", None),
        (f'/export "{book}"', None),
        ("/quit", None),
    ]
    for line, _kind in lines:
        ann.send(line)
    assert ann.ended() == 0
    answers = [e for e in ann.events if e["event"] in ("accepted", "refused")]
    assert [(a["line"], a.get("kind")) for a in answers] == [
        (number, kind) for number, (_line, kind) in enumerate(lines, 1)
    ]
    assert all(a["reason"] for a in answers if a["event"] == "refused")
    assert answers[-3]["code"] != ann.code
    assert "A Test Table" in book.read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_closes_cleanly(players, ending):
    # A shell's background jobs ignore SIGINT, and would hand that down.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    ann = players.new("Ann").host()
    signal.signal(signal.SIGINT, before)
    ann.seated().process.send_signal(ending)
    assert ann.ended() == 0
    assert not list(ann.home.rglob("*-wal")), "the store was not closed"


def test_the_kinds_of_failure_keep_their_released_names(tmp_path):
    kinds = {
        "unreadable": bundles.BadFile(tmp_path, bundles.FileFlaw.UNREADABLE),
        "no_saved_game": failures.NoSavedGame(None, None),
        "seat_in_use": failures.SeatInUse("Ann", "Wolves"),
        "seat_damaged": failures.SeatDamaged(tmp_path),
        "too_new": failures.TooNew(tmp_path, 2),
        "cannot_write": failures.CannotWrite(tmp_path, "full"),
    }
    assert [refused(failure).data["kind"] for failure in kinds.values()] == list(kinds)
