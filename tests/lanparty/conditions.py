"""Prints the times for docs/networks.md. As root: python -m tests.lanparty.conditions"""

import argparse
import os
import platform
import statistics
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

from tests.lan import obstacle
from tests.lanparty import hall, joining, recovering
from tests.lanparty.room import play

CONDITIONS = [*joining.CONDITIONS, *recovering.CONDITIONS, *hall.CONDITIONS]


def rows(condition, runs):
    name = condition.__doc__
    for measure in runs[0]:
        what, target = measure
        times = [seconds for run in runs for seconds in run[measure]]
        aim = "" if target is None else f"{target} s" + (", **missed**" * (max(times) > target))
        yield f"| {name} | {what} | {statistics.median(times):.2f} s | {max(times):.2f} s | {aim} |"
        name = ""


def main():
    by_name = {condition.__name__: condition for condition in CONDITIONS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"only some of: {', '.join(by_name)}")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.names) - by_name.keys():
        parser.error(f"no such condition: {', '.join(unknown)}")
    if reason := obstacle():
        sys.exit(reason)

    began, load, turn, failed = time.monotonic(), os.getloadavg()[0], threading.Lock(), False
    print("| condition | measured | median | worst | target |\n|---|---|--:|--:|---|")
    with ThreadPoolExecutor(6) as pool:
        chosen = [by_name[name] for name in options.names or by_name]
        runs = {one: [pool.submit(play, one, turn) for _ in range(options.runs)] for one in chosen}
        for condition, futures in runs.items():
            if errors := [error for future in futures if (error := future.exception())]:
                failed = True
                traceback.print_exception(errors[0])
                print(f"| {condition.__doc__} | **failed** {len(errors)} times | | | |", flush=True)
            else:
                print(*rows(condition, [each.result() for each in futures]), sep="\n", flush=True)
    print(
        f"\nRuns of each: {options.runs}, in {time.monotonic() - began:.0f} s. Linux on "
        f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}; "
        f"load average before the start: {load:.1f}."
    )
    sys.exit(failed)


if __name__ == "__main__":
    main()
