"""Today's program beside real processes of the first release."""

import json

import pytest

from tests import first_release
from tests.network.laptop import wait


@pytest.fixture
def old(players, pytestconfig):
    environment = first_release.environment(pytestconfig.cache.mkdir("first-release"))
    return lambda name: players.new(name, env=environment)


def updated(players, player):
    """The same data folder under today's program."""
    assert player.quit() == 0
    return players.new(player.name, player.home)


def together(*table, **parts):
    """Like `agree`, for programs whose states have different keys."""
    wait(lambda: len({player.until(**parts)["tip"] for player in table}) == 1)


def talk(player, words):
    def heard():
        return [e for e in player.events if e["event"] == "talk" and words in e["said"]]

    return player.wait(heard, f"talk of {words}")[0]


def last_json(done):
    return json.loads(done.stdout.splitlines()[-1])


def test_a_mixed_table_is_warned_and_plays_format_1(players, old, tmp_path):
    ann = players.new("Ann").host()
    ben = old("Ben").join(ann.code, ann.address).seated()
    assert "format" not in ben.state
    assert "taken back" in ann.event("notice", kind="older_players", player="Ben")["text"]
    said = talk(ben, "Ben")
    assert said["player"] == "Ann" and "taken back" in said["said"] and "Update" in said["said"]

    ann.play("/start")
    assert ann.state["format"] == 1
    cy = players.new("Cy").join(ann.code, ann.address)
    for voter in ann, ben:
        voter.until(phase="vote")
        voter.play("/vote yes")
    table = ann, ben, cy.seated()
    for player in table:
        player.until(phase="tenets", turn=player.name)
        player.play("/pass")
    for player, bid in zip(table, (5, 2, 1), strict=True):
        player.until(phase="bidding")
        player.play(f"/bid {bid}")
    together(*table, phase="framing", turn="Ann")
    ann.play("/place mill", "/time now", "/character ranger")
    together(*table, phase="scene")
    ben.play("/obstacle 2 vs ranger: The floor gives way")
    ann.until(phase="complication")
    ann.play("/dice 2", "/resolve")
    for player in ben, cy:
        player.until(phase="vote")
        player.play("/agree")
    together(*table, phase="outcome")

    for sender, receiver in (ann, ben), (ben, ann):
        sender.play(f"/bundle {(path := tmp_path / f'{sender.name}.universalis')}")
        assert receiver.play(f"/import {path}")["rejected"] == 0
    for player in table:
        assert not [e for e in player.events if e.get("kind") == "misconduct"]
    assert last_json(ben.run("verify", "--json"))["rolls"] >= 1


def test_the_format_follows_who_updates_or_leaves_and_a_spectator_has_no_say(players, old):
    ann = players.new("Ann").host()
    watch_code = ann.play("/code spectator")["code"]
    ben, cy = (old(name).join(ann.code, ann.address) for name in ("Ben", "Cy"))
    hall = old("Hall").join(watch_code, ann.address)
    for player in ben, cy:
        player.seated()
    hall.until(standing="watching")
    ann.play("/dismiss Cy")
    ben = updated(players, ben).resume()
    ann.event("notice", kind="no_older_players")
    assert "must update" in talk(hall, "spectators")["said"]

    ann.play("/start")
    together(ann, ben, format=2, phase="tenets")
    ann.event("notice", kind="too_old", player="Hall")
    assert "update" in hall.event("notice", kind="other_version")["text"]
    assert [e["kind"] for e in hall.events if e["event"] == "notice"] == ["other_version"]


def test_a_table_of_format_2_tells_the_first_release_to_update(players, old, tmp_path):
    ann, ben = players.new("Ann").host("--format", "2"), old("Ben")
    assert "Update yours" in ben.join(ann.code).event("refused")["reason"]
    ann.event("notice", kind="too_old", player="Ben")

    ben.run("join", "--file", request := tmp_path / "request.txt", "--name", "Ben")
    ann.play(f"/import {request}", f"/bundle {(bundle := tmp_path / 'game.universalis')}")
    assert "Ben comes from a version" in ann.ask("/import yes")["reason"]
    assert "Update the program" in ben.run("import", bundle).stderr
    assert list(ann.state["players"]) == ["Ann"]


def test_by_file_the_first_release_is_seated_and_an_update_is_heard(players, old, tmp_path):
    ann, ben = players.new("Ann").host("--offline"), old("Ben")
    request, bundle = tmp_path / "request.txt", tmp_path / "game.universalis"
    ben.run("join", "--file", request, "--name", "Ben")
    ann.play(f"/import {request}", "/import yes", f"/bundle {bundle}")
    ann.event("notice", kind="older_players", player="Ben")
    assert last_json(ben.run("import", bundle, "--json"))["created"]
    before = tmp_path / "before.universalis"
    assert ben.run("bundle", "--output", before).returncode == 0
    assert players.new("Ben", ben.home).run("bundle", "--output", bundle).returncode == 0
    ann.play(f"/import {bundle}", f"/import {before}", "/start")
    assert ann.state["format"] == 2


def test_at_the_first_releases_table_we_play_format_1_and_warn_its_host(players, old, tmp_path):
    ann, cy = old("Ann").host(), players.new("Cy")
    ben = players.new("Ben").join(ann.code, ann.address).seated()
    ben.event("notice", kind="older_players", player="Ann")
    assert talk(ann, "taken back")["player"] == "Ben"
    cy.run("join", "--file", request := tmp_path / "request.txt", "--name", "Cy")
    ann.play(f"/import {request}", "/import yes", "/start")
    assert ben.until(phase="tenets", format=1)["players"] == ["Ann", "Ben", "Cy"]
