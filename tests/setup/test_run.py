"""run.py, on a project of one line so as to be quick, with the real venv and pip."""

import importlib.util
import json
import shutil
import sys
from string import Formatter

import pytest

from p2p_universalis.kit import installer
from p2p_universalis.kit.repack import repack
from tests.setup.helpers import BARE_PYTHON, ROOT, run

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


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "моя игра"
    (folder / "p2p_universalis").mkdir(parents=True)
    (folder / "p2p_universalis/__init__.py").touch()
    (folder / "p2p_universalis/__main__.py").write_text(GAME)
    (folder / "pyproject.toml").write_text(PROJECT)
    (folder / "constraints.txt").touch()
    shutil.copy(ROOT / "run.py", folder)
    return folder


@pytest.fixture
def script(project):
    spec = importlib.util.spec_from_file_location("run", project / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_set_up_once_then_offline_even_after_a_move(project, tmp_path, monkeypatch, no_internet):
    def play(folder):
        done = run(*BARE_PYTHON, folder / "run.py", "a b", "--json")
        assert done.returncode == 7, done.stderr
        game = folder / "p2p_universalis/__main__.py"
        assert json.loads(done.stdout) == [str(game), "a b", "--json"]
        return done.stderr

    for name in BUILD_TOOLS.split():
        repack(name, tmp_path)
    with monkeypatch.context() as online:
        online.setenv("PIP_NO_INDEX", "1")
        online.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
        # What an interrupted set-up leaves.
        (project / ".venv/bin").mkdir(parents=True)
        (project / ".venv/set-up.json").write_text('{"unfini')
        assert "did not finish" in play(project)
    assert play(project) == ""

    moved = project.rename(tmp_path / "moved")
    assert "has moved" in play(moved)

    (moved / "pyproject.toml").write_text(PROJECT.replace("[]", '["iniconfig"]'))
    done = run(*BARE_PYTHON, moved / "run.py")
    assert (done.returncode, done.stdout) == (1, "")
    assert "have changed" in done.stderr
    assert "no internet" in done.stderr

    (moved / "pyproject.toml").write_text(PROJECT + "[tool.ruff]\n")
    assert play(moved) == ""


def test_an_old_python_is_told_so_in_russian(script, monkeypatch, capsys):
    monkeypatch.setenv("UNIVERSALIS_LANGUAGE", "ru_RU.UTF-8")
    with monkeypatch.context() as old, pytest.raises(SystemExit):
        old.setattr(sys, "version_info", (3, 10))
        script.main([])
    assert "нужен Python 3.11" in capsys.readouterr().err


def test_a_python_without_venv_is_told_what_to_install(script, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "venv", None)
    with pytest.raises(SystemExit):
        script.main([])
    assert "apt install python3-venv" in capsys.readouterr().err


def test_both_scripts_say_everything_in_both_languages(script):
    for pair in [*script.MESSAGES.values(), *installer.MESSAGES.values()]:
        english, russian = ({part[1] for part in Formatter().parse(text)} - {None} for text in pair)
        assert english == russian
        assert not pair[1].isascii()
