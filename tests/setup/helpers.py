import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
UNIVERSALIS = [sys.executable, "-m", "p2p_universalis"]

# The Python that this environment was made from, which has none of our libraries.
BARE_PYTHON = [sys._base_executable, "-I", "-S"]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=200, **options)
