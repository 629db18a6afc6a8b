"""A few seconds of the monkey. docs/testing.md has the long run."""

import subprocess
import sys
from pathlib import Path


def test_a_few_hundred_inputs_break_nothing():
    done = subprocess.run(
        [sys.executable, "-m", "tests.rough.monkey", "--inputs=360", "--each=60", "--steady"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "LobbyScreen" in done.stdout and "TableScreen" in done.stdout
