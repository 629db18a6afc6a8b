import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
UNIVERSALIS = [sys.executable, "-m", "p2p_universalis"]

# The Python that this environment was made from, which has none of our libraries.
BARE_PYTHON = [sys._base_executable, "-I", "-S"]

BUILD_TOOLS = "editables hatchling packaging pathspec pluggy tomlkit trove-classifiers"
PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "p2p-universalis"
version = "1"
dependencies = []
optional-dependencies.test = ["editables", "hatchling"]
"""
GAME = "import json, sys; print(json.dumps([__file__, *sys.argv[1:]])); sys.exit(7)"


def small_project(folder):
    """Our run.py beside a game of one line."""
    (folder / "p2p_universalis").mkdir(parents=True)
    (folder / "p2p_universalis/__init__.py").touch()
    (folder / "p2p_universalis/__main__.py").write_text(GAME)
    (folder / "pyproject.toml").write_text(PROJECT)
    (folder / "constraints.txt").touch()
    shutil.copy(ROOT / "run.py", folder)
    return folder


def run(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=200, **options)
