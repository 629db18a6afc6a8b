"""The first release as a program, from this repository's history."""

import io
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest

COMMIT = "7747848"
ROOT = Path(__file__).parents[1]


def environment(cache):
    """Variables under which `python -m p2p_universalis` is that program, kept in `cache`."""
    source = cache / COMMIT
    if not source.exists():
        if not shutil.which("git"):
            pytest.skip("git is needed to get the first release")
        command = ["git", "archive", COMMIT, "p2p_universalis"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True)
        if done.returncode:
            pytest.skip(f"this copy's history lacks the first release, commit {COMMIT}")
        unpacked = Path(tempfile.mkdtemp(dir=cache))
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(unpacked)
        unpacked.rename(source)
    return {"PYTHONPATH": str(source), "PYTHONSAFEPATH": "1"}
