"""A game played by bundles alone, between real processes that open no socket."""

import json
import random
import shutil
import sys
from pathlib import Path

from p2p_universalis.storage.seats import find_seat
from tests.cli.laptops import play


def answer(done):
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return json.loads(done.stdout.splitlines()[-1])


def sockets(player):
    """The process's open IP sockets, where /proc tells."""
    root = Path(f"/proc/{player.process.pid}")
    held = {link.readlink().name for link in (root / "fd").iterdir()}
    tables = (root / "net" / kind for kind in ("tcp", "tcp6", "udp", "udp6"))
    rows = [row.split() for t in tables if t.exists() for row in t.read_text().splitlines()[1:]]
    return [row for row in rows if f"socket:[{row[9]}]" in held]


class Post:
    """Delivers files late, twice and out of order."""

    def __init__(self, folder):
        self.folder, self.files, self.random = folder, [], random.Random(5)
        folder.mkdir()

    def send(self, sender, *receivers):
        sent = sender.play(f"/bundle {self.folder}")
        self.files.append(sent["file"])
        for receiver in receivers:
            files = [sent["file"], *self.random.choices(self.files, k=2)]
            self.random.shuffle(files)
            for file in files:
                taken = receiver.ask(f"/import {file}")
                # Older files may date from before the receiver had a seat.
                assert taken.get("rejected") == 0 or (
                    file != sent["file"] and taken["kind"] == "foreign"
                ), taken
        return sent

    def follow_advice(self, holder, table, phase):
        """Pass the file only to whom the program names, until the round closes."""
        for _ in range(3 * len(table)):
            if holder.state["phase"] == phase:
                return self.send(holder, *table)
            name = holder.play(f"/bundle {self.folder}")["next"][0]
            receiver = next(player for player in table if player.name == name)
            self.send(holder, receiver)
            holder = receiver
        raise AssertionError(f"never reached {phase}")


def test_a_whole_game_by_bundles(players, tmp_path):
    post = Post(tmp_path / "stick")
    ann, ben, cyd = (players.new(name) for name in ("Ann", "Ben", "Cyd"))
    assert ann.host("--offline").seated().quit() == 0

    asked = answer(ben.run("join", "--file", tmp_path / "ben.txt", "--name", "Ben", "--json"))
    declined = ann.run("import", asked["file"], input="no\n")
    assert declined.returncode == 1
    assert asked["check"] in declined.stdout
    assert answer(ann.run("import", asked["file"], "--yes", "--json"))["admission"] == "seated"
    first = answer(ann.run("bundle", "--output", post.folder, "--json"))
    assert first["behind"] == ["Ben"]
    assert answer(ben.run("import", first["file"], "--json"))["created"]
    ann.resume("--offline").play("/start", "/pass")
    ben.resume("--offline").seated()
    assert post.send(ann, ben)["next"] == ["Ben"]
    ben.play("/pass")
    post.send(ben, ann)

    # The auction, with a latecomer's request arriving in the middle of the scene.
    ann.play("/bid 10")
    ben.play("/bid 8")
    post.send(ann, ben)
    post.follow_advice(ben, [ann, ben], "framing")
    ann.play("/place forest", "/time now", "/character ranger")
    asked = answer(cyd.run("join", "--file", tmp_path / "cyd.txt", "--name", "Cyd", "--json"))
    assert ann.play(f"/import {asked['file']}")["check"] == asked["check"]
    assert ann.play("/import yes")["admission"] == "waiting"
    assert ann.quit() == 0
    ann.resume("--offline").play("/end")
    ann.until(phase="vote")
    ann.play("/vote yes")
    too_early = cyd.run("import", post.send(ann, ben)["file"], "--json")
    assert (too_early.returncode, json.loads(too_early.stdout)["kind"]) == (2, "foreign")
    ben.play("/vote yes")
    assert answer(cyd.run("import", post.send(ben, ann)["file"], "--json"))["created"]
    table = [ann, ben, cyd.resume("--offline").seated()]

    ann.play("/bid 1")
    ben.play("/bid 6")
    cyd.play("/bid 2")  # The newcomer is in time for the auction that was already open.
    post.follow_advice(ann, table, "framing")
    assert (cyd.state["turn"], cyd.state["budget"]) == ("Ben", 6)
    ben.play("/place cave", "/time now", "/character bear")
    post.send(ben, cyd)
    cyd.play("/obstacle 2 vs bear")
    post.send(cyd, ben)
    ben.play("/dice 3: rage", "/resolve")
    for player in (ann, cyd):
        post.send(ben, player)
        player.play("/agree")
    post.follow_advice(cyd, table, "outcome")
    assert all(ann.state["winnings"].values())
    while ann.state["phase"] == "outcome":
        narrator = ben if ann.state["turn"] == "Ben" else cyd
        narrator.play("/pass")
        post.send(narrator, *table)
    ann.play("/finish")
    post.send(ann, ben)
    ben.play("/vote yes")
    last = post.send(ben, *table)["file"]
    assert ann.state == ben.state == cyd.state
    assert ann.state["phase"] == "ended"
    report = answer(cyd.run("verify", last, "--json"))
    assert (report["auctions"], report["rolls"], report["tip"]) == (2, 1, ann.state["tip"])

    # A seat that came by file plays on a network too.
    if sys.platform == "linux":
        assert [sockets(player) for player in table] == [[], [], []]
    assert [ann.quit(), cyd.quit()] == [0, 0]
    cyd.resume("--address", ann.resume().address).until(online=["Ann", "Cyd"])
    if sys.platform == "linux":
        assert sockets(cyd)


async def test_a_move_that_lost_a_race_comes_back(laptops, players, tmp_path):
    table = ann, ben, cyd = await laptops.table("Ann", "Ben", "Cyd")
    for session, line in zip(
        table * 2, ["/pass"] * 3 + ["/bid 5", "/bid 0", "/bid 0"], strict=True
    ):
        play(session, line)
        await laptops.send(session, *table)
    for session in table:
        await laptops.send(session, *table)
    play(ann, "/place forest", "/time now", "/character ranger")
    await laptops.send(ann, ben, cyd)
    await ann.close()
    fork = ben.table.length - 1
    play(ben, "/interrupt")
    await laptops.send(ben, cyd)
    acknowledged = await laptops.send(cyd)

    alone = players.new("Ann", tmp_path / "Ann").resume("--offline")
    alone.play("/event A storm breaks", f"/import {acknowledged}")
    assert alone.event("rewound")["to"] == fork
    assert alone.event("returned")["command"] == "/event A storm breaks"
    assert [e["player"] for e in alone.events if e["event"] == "story"] == ["Ann", "Ben"]
    assert (alone.state["turn"], alone.state["budget"]) == ("Ben", 3)


async def test_a_deep_rewind_waits_for_the_player(laptops, players, tmp_path):
    laptops.format = 1
    ann, ben = await laptops.table("Ann", "Ben")
    for session, name in ((ann, "Ann"), (ben, "Ben")):
        await session.close()
        shutil.copytree(tmp_path / name, tmp_path / f"{name} restored")

    async def story(suffix, tenets):
        pair = []
        for name in ("Ann", "Ben"):
            laptops.use(name + suffix)
            pair.append(await laptops.open(find_seat()))
        for number in range(tenets):
            play(pair[number % 2], f"/tenet Number {number}{suffix}")
            await laptops.send(pair[number % 2], *pair)
        path = await laptops.send(pair[tenets % 2], *pair)
        for session in pair:
            await session.close()
        return path

    await story("", 5)
    rival = await story(" restored", 7)
    player = players.new("Ann", tmp_path / "Ann").resume("--offline")
    player.play(f"/import {rival}")
    assert player.event("rewind")["moves"] == 5
    assert player.ask("/say still here")["event"] == "accepted"
    assert (player.ask("/finish")["kind"], len(player.state["tenets"])) == ("rewind", 5)
    player.play("/accept")
    assert len(player.state["tenets"]) == 7
