"""python -m tests.rough.fuzz [PARSER ...] [--seconds 600] [--keep FOLDER]

Runs atheris on each parser in turn. An input that breaks one is saved in tests/rough/found/, where
the ordinary tests replay it.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FOUND = Path(__file__).parent / "found"


def fuzz_here(name, seconds, corpus):
    import atheris

    with atheris.instrument_imports(include=["p2p_universalis"]):
        from tests.rough.parsers import PARSERS
    read, samples = PARSERS[name]
    for number, sample in enumerate(samples()):
        (corpus / f"sample-{number}").write_bytes(sample)
    runs, start = 0, time.process_time()

    def attempt(data):
        nonlocal runs
        read(data)
        runs += 1
        # Processor time, so that a busy machine does not cut the search short.
        if (spent := time.process_time() - start) >= seconds:
            print(f"{name}: {runs} inputs in {spent:.0f} CPU-seconds, no fault", flush=True)
            os._exit(0)

    options = ["-seed=1", "-timeout=120", "-verbosity=0", f"-artifact_prefix={FOUND / name}-"]
    atheris.Setup([sys.argv[0], *options, str(corpus)], attempt)
    atheris.Fuzz()


def main():
    cli = argparse.ArgumentParser(usage=__doc__)
    cli.add_argument("parsers", nargs="*")
    cli.add_argument("--seconds", type=float, default=600)
    cli.add_argument("--keep", type=Path, help="where the inputs worth going on from are kept")
    cli.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    asked = cli.parse_args()
    if asked.here:
        fuzz_here(asked.parsers[0], asked.seconds, asked.keep)
    from tests.rough.parsers import PARSERS

    FOUND.mkdir(exist_ok=True)
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        for name in asked.parsers or PARSERS:
            (corpus := (asked.keep or Path(scratch)) / name).mkdir(parents=True, exist_ok=True)
            # A process each, since libFuzzer never returns.
            options = ["--here", f"--seconds={asked.seconds}", f"--keep={corpus}"]
            done = subprocess.run(
                [sys.executable, "-m", __spec__.name, name, *options],
                env=os.environ | {"TMPDIR": scratch, "UNIVERSALIS_HOME": scratch},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
            )
            failed |= bool(done.returncode)
            print(*done.stdout.splitlines()[-40 if done.returncode else -1 :], sep="\n", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
