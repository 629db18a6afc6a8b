"""python -m tests.simulator [--seeds N] [--first SEED] [--jobs N] [--build NAME]"""

import argparse
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.simulator.builds import BUILDS, quick
from tests.simulator.world import simulate


def attempt(build, seed):
    with quick(), BUILDS[build]():
        try:
            return seed, simulate(seed), None
        except Exception:
            return seed, Counter(), traceback.format_exc(limit=-6)


def main():
    parser = argparse.ArgumentParser(description="Check guarantees G1 to G6 under random faults.")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--build", choices=BUILDS, default="sound")
    options = parser.parse_args()
    began, totals, failed = time.monotonic(), Counter(), []
    seeds = range(options.first, options.first + options.seeds)
    with ProcessPoolExecutor(options.jobs) as pool:
        for seed, counts, failure in pool.map(partial(attempt, options.build), seeds, chunksize=10):
            totals += counts
            if failure:
                failed.append(seed)
                print(f"Seed {seed} fails. Replay it with --first {seed} --seeds 1\n{failure}")
            if (seed + 1) % 500 == 0:
                print(f"... up to seed {seed}: {len(failed)} failed", flush=True)
    for what, times in sorted(totals.items()):
        print(f"{times:10,}  {what}")
    print(
        f"{len(seeds) - len(failed)} of {len(seeds)} seeds hold ({time.monotonic() - began:.0f} s)"
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
