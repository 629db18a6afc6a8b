"""Five headless processes on loopback: moves, bids, rolls, and catching up."""

import os
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from p2p_universalis.storage.store import Store
from tests.benchmark.campaign import NAMES, format_of, seat
from tests.benchmark.terminal import peak_megabytes
from tests.players import PROGRAM, Player, Players, agree

LINE = "The gate gives way and the rain comes in. " * 2


class Timed(Player):
    """Notes when each move and phase was first reported, which is after it is on disk."""

    def start(self, *arguments):
        self.first_seen, self.first_settled = {}, {}
        return super().start(*arguments)

    def _hear(self, event):
        if event["event"] == "state":
            self.first_seen.setdefault(event["state"]["moves"], time.perf_counter())
            self.first_settled.setdefault(event["seat"]["settled"], time.perf_counter())
        super()._hear(event)


@contextmanager
def resumed(folder, stores):
    with Players(folder) as players:
        for number, store in enumerate(stores):
            home = seat(folder / f"home-{number}", number, store, format_of(stores[0]))
            players.all.append(Timed(NAMES[number], home, flags=["--brief"]))
        yield players.all


def until_all(table, player, line, moves=1, reports="first_seen"):
    """Milliseconds from typing a line until the last process reports the move that it leads to."""
    wanted = player.state["moves"] + moves
    began = time.perf_counter()
    player.send(line)
    times = [
        each.wait(lambda each=each: getattr(each, reports).get(wanted), f"{wanted} after {line}")
        for each in table
    ]
    return (max(times) - began) * 1000


def latencies(folder, store, rounds):
    """Median milliseconds for a move, a move at a talking pace, an auction and a roll."""
    with resumed(folder, [store] * len(NAMES)) as table:
        ann = table[0]
        for player in table:
            player.resume()
        agree(*table, online=NAMES)

        def moves(count, pause, reports="first_seen"):
            for number in range(count):
                yield until_all(table, ann, f"{LINE}{number}", reports=reports)
                time.sleep(pause)

        quick = list(moves(70 * rounds, 0.002))[-60 * rounds :]
        slow = list(moves(3 * rounds, 0.2))
        settling = list(moves(3 * rounds, 0.2, "first_settled"))
        bids, rolls = zip(*(_scene(table) for _ in range(2 * rounds)), strict=True)
        return {
            "move": median(quick),
            "slow move": median(slow),
            "settled": median(settling),
            "bid": median(bids),
            "roll": median(rolls),
        }


def _scene(table):
    """End the scene, then time the next one's auction and a roll in it."""
    by_name = {player.name: player for player in table}

    def play(player, *lines):
        player.play(*lines)
        return agree(*table)

    while (state := agree(*table))["phase"] != "bidding":
        narrator = by_name[state["turn"]]
        if narrator.ask("/end")["event"] == "refused":
            play(narrator, "/pass")
    for player in table[1:]:
        play(player, "/bid 0")
    time.sleep(0.2)
    sealing = table[0].state["rules_version"] > 1  # The seal is a move of its own.
    bid = until_all(table, table[0], "/bid 3", moves=1 + sealing)
    role = f"hero{state['moves']}"
    play(table[0], f"/place yard{state['moves']}", "/time now", f"/character {role}")
    play(table[1], f"/obstacle 3 vs {role}")
    play(table[0], "/dice 3", "/resolve")
    for player in table[1:-1]:
        play(player, "/agree")
    time.sleep(0.2)
    return bid, until_all(table, table[-1], "/agree", moves=2)


def server_game(folder, moves):
    """Median milliseconds for a move of boardgame.io, at the end of a game of this length."""
    command = ["node", Path(__file__).with_name("server_game.js"), folder, str(moves)]
    return float(subprocess.check_output(command, env={**os.environ, "NODE_ENV": "production"}))


def catch_up(folder, store, program=PROGRAM):
    """A player with nothing fetches and verifies the game from one who has it."""
    with resumed(folder, [store, None]) as (ann, ben):
        moves = ann.resume().until()["moves"]
        ben.program, began = program, time.perf_counter()
        ben.resume().until(lambda state: state["moves"] >= moves, timeout=1800)
        seconds = time.perf_counter() - began
        assert moves < 5000 or any(event["event"] == "progress" for event in ben.events)
        megabytes = peak_megabytes(ben.process.pid)
    with closing(Store.open(store, read_only=True)) as opened:
        return {"catch-up": seconds, "catch-up memory": megabytes, "entries": opened.last_seq}
