"""run.py from Pythons that cannot run the game, on a computer that has no other."""

import json
import runpy
import sys

import pytest

from p2p_universalis.kit.conda_forge import provide_rattler
from tests.setup.helpers import ROOT, run, small_project

VERSION = "import sys; print('%d.%d' % sys.version_info[:2])"


@pytest.mark.parametrize("version", ["3.9", "3.15"])
def test_a_python_is_fetched_and_still_serves_offline_after_a_move(
    version, downloads, tmp_path, monkeypatch, request
):
    unsuitable = downloads / f"python-{version}/bin/python3"
    if not unsuitable.exists():
        fetch = runpy.run_path(ROOT / "run.py")["FETCH_PYTHON"]
        done = run(sys.executable, "-c", fetch, provide_rattler(), version, unsuitable.parents[1])
        assert done.returncode == 0, done.stderr
    assert run(unsuitable, "-c", VERSION).stdout == f"{version}\n"

    monkeypatch.setenv("PATH", str(unsuitable.parent))
    folder = small_project(tmp_path / "моя игра")
    done = run(unsuitable, folder / "run.py", "a b")
    assert done.returncode == 7, done.stderr
    assert json.loads(done.stdout)[1:] == ["a b"]
    assert f"This Python, {version}." in done.stderr and "Fetching Python 3.11" in done.stderr
    assert run(folder / ".venv/bin/python", "-c", VERSION).stdout == "3.11\n"

    request.getfixturevalue("no_internet")
    done = run(unsuitable, folder.rename(tmp_path / "moved") / "run.py")
    assert (done.returncode, "Fetching" in done.stderr) == (7, False), done.stderr
