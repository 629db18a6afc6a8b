"""python -m tests.benchmark --help"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.benchmark import network, screen
from tests.benchmark.campaign import campaign
from tests.benchmark.report import report

MEASURES = ["latency", "start", "paint", "typing", "catch-up", "idle"]
SERVER_MOVES = 3000


def measure(folder, format, moves, options):
    store, rounds = campaign(folder, moves, format), options.rounds

    def latency():
        # The machine's speed wanders, so the yardstick is taken anew right before each game.
        peer = {"server": network.server_game(options.peer, SERVER_MOVES)} if options.peer else {}
        return peer | network.latencies(folder, store, rounds)

    def catch_up():
        found = network.catch_up(folder, store)
        if options.release and format == 1:
            found["release catch-up"] = network.catch_up(folder, store, [options.release])[
                "catch-up"
            ]
        return found

    runs = {
        "latency": latency,
        "start": lambda: screen.start(folder, store, rounds),
        "paint": lambda: screen.painting(folder, store, rounds),
        "typing": lambda: screen.typing_in_a_sync(folder, store, rounds),
        "catch-up": catch_up,
        "idle": lambda: screen.idle(folder, store, 2 * rounds),
    }
    figures = {}
    for name in options.only:
        figures |= (found := runs[name]())
        rounded = {key: round(value, 2) for key, value in found.items()}
        print(f"format {format}, {moves:,} moves:", rounded, file=sys.stderr)
    return figures


def measure_yardsticks(folder, options):
    found = {"server": options.peer_ms} if options.peer_ms else {}
    if options.release:
        store, program = campaign(folder, SERVER_MOVES, 1), [options.release]
        found["release paint"] = screen.painting(folder, store, options.rounds, program)["paint"]
        started = screen.start(folder, store, options.rounds, program)
        found["release start"] = started["start"] / started["one widget"]
    print("yardsticks:", {key: round(value, 2) for key, value in found.items()}, file=sys.stderr)
    return found


def main():
    parser = argparse.ArgumentParser(description="Measure the real program on long games.")
    parser.add_argument("--peer-ms", type=float, help="a server-based peer's median for one move")
    parser.add_argument("--peer", type=Path, help="a folder with boardgame.io, to measure it too")
    parser.add_argument("--release", help="the first release's `universalis`, to measure it too")
    parser.add_argument("--moves", type=int, nargs="+", default=[SERVER_MOVES, 100_000])
    parser.add_argument("--formats", type=int, choices=[1, 2], nargs="+", default=[1, 2])
    parser.add_argument("--only", choices=MEASURES, nargs="+", default=MEASURES)
    parser.add_argument("--rounds", type=int, default=10, help="scales the number of samples")
    parser.add_argument("--keep", type=Path, help="keep the generated games here for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        os.environ["UNIVERSALIS_VOTE_RECORDS"] = str(Path(scratch, "votes"))
        yardsticks = measure_yardsticks(folder, options)
        games = [(format, moves) for moves in options.moves for format in options.formats]
        figures = {game: measure(folder, *game, options) for game in games}
    print(report(figures, yardsticks))


if __name__ == "__main__":
    main()
