"""python -m tests.rough.fuzz [PARSER ...] [--seconds 600] [--keep FOLDER]

Runs atheris on each parser in turn. An input that breaks one is saved in tests/rough/found/, where
the ordinary tests replay it.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
import zlib
from pathlib import Path

FOUND = Path(__file__).parent / "found"
SLOW_SECONDS = 10


def fuzz_here(name, read, seconds, corpus):
    import atheris

    runs, start = 0, time.process_time()

    def attempt(data):
        nonlocal runs
        began = time.process_time()
        try:
            read(data)
            assert time.process_time() - began < SLOW_SECONDS, "one input took too long"
        except Exception:  # libFuzzer saves it only at an exit that a forked child never makes.
            (FOUND / f"{name}-{zlib.crc32(data):08x}").write_bytes(data)
            raise
        runs += 1
        # Processor time, so that a busy machine does not cut the search short.
        if (spent := time.process_time() - start) >= seconds:
            print(f"{name}: {runs} inputs in {spent:.0f} CPU-seconds, no fault", flush=True)
            os._exit(0)

    options = ["-seed=1", "-verbosity=0", f"-artifact_prefix={FOUND / name}-"]
    options.append("-report_slow_units=1200")  # It goes by the wall clock.
    atheris.Setup([sys.argv[0], *options, str(corpus)], attempt)
    atheris.Fuzz()


def main():
    cli = argparse.ArgumentParser(usage=__doc__)
    cli.add_argument("parsers", nargs="*")
    cli.add_argument("--seconds", type=float, default=600)
    cli.add_argument("--keep", type=Path, help="where the inputs worth going on from are kept")
    asked = cli.parse_args()
    import atheris

    with atheris.instrument_imports(include=["p2p_universalis"]):
        from tests.rough.parsers import PARSERS

    FOUND.mkdir(exist_ok=True)
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        tempfile.tempdir = os.environ["UNIVERSALIS_HOME"] = scratch
        for name in asked.parsers or PARSERS:
            read, samples = PARSERS[name]
            (corpus := (asked.keep or Path(scratch)) / name).mkdir(parents=True, exist_ok=True)
            for number, sample in enumerate(samples()):
                (corpus / f"sample-{number}").write_bytes(sample)
            # A process each, since libFuzzer never returns; forked, since instrumenting is slow.
            forking = multiprocessing.get_context("fork")
            child = forking.Process(target=fuzz_here, args=(name, read, asked.seconds, corpus))
            child.start()
            child.join()
            failed += [name] if child.exitcode else []
    return f"Faults in: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
