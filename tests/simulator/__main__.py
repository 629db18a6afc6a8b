"""python -m tests.simulator [--seeds N] [--first SEED] [--jobs N] [--format 1|2] [--build NAME]"""

import argparse
import gc
import signal
import sys
import time
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.simulator.builds import BUILDS
from tests.simulator.runs import simulate
from tests.simulator.witness import PROMISES

SHOWN_IN_FULL = 3
LONGEST_RUN = 20  # CPU-seconds


def _give_up(*_):
    raise TimeoutError("the run does not end")


def prepare():
    gc.set_threshold(50_000)  # Looking for cycles as often as usual is a waste here.
    signal.signal(signal.SIGVTALRM, _give_up)


def attempt(options, seed):
    """Returns the counts, the CPU time, and for a failure its last line and its traceback."""
    began, counts, failure = time.process_time(), Counter(), None
    signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_RUN)
    try:
        counts = simulate(seed, options.format, only=options.only, build=BUILDS[options.build])
    except Exception as error:
        failure = f"{type(error).__name__}: {error}"[:200], traceback.format_exc(limit=-6)
    return counts, time.process_time() - began, failure


def parse():
    parser = argparse.ArgumentParser(description="Check the guarantees under random faults.")
    parser.add_argument("--seeds", type=int, default=100, help="how many")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--format", type=int, choices=(1, 2), default=2)
    parser.add_argument("--only", choices=PROMISES, help="check this promise alone, in any format")
    parser.add_argument("--build", choices=BUILDS, default="sound")
    return parser.parse_args()


def main():
    options = parse()
    began, spent, totals, failed = time.monotonic(), 0.0, Counter(), defaultdict(list)
    seeds, failures = range(options.first, options.first + options.seeds), 0
    with ProcessPoolExecutor(options.jobs, initializer=prepare) as pool:
        results = pool.map(partial(attempt, options), seeds, chunksize=10)
        for done, (seed, (counts, cpu, failure)) in enumerate(zip(seeds, results, strict=True), 1):
            totals, spent = totals + counts, spent + cpu
            if failure:
                failures += 1
                failed[failure[0]].append(seed)
                print(f"Seed {seed} fails: {failure[failures <= SHOWN_IN_FULL]}", flush=True)
            if done % 100 == 0:
                print(f"... {done:,} of {len(seeds):,} seeds, {failures} failed", flush=True)
    for what, times in sorted(totals.items()):
        print(f"{times:10,}  {what}")
    for what, some in failed.items():
        print(f"{len(some):,} failed, first {some[:8]}: {what}")
    print(
        f"{len(seeds) - failures:,} of {len(seeds):,} seeds hold"
        f" ({time.monotonic() - began:.0f} s, {spent / len(seeds):.3f} CPU-seconds a seed)"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
