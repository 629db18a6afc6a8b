"""run.py, on a project of one line so as to be quick, with the real venv and pip."""

import importlib.util
import json
import os
import sys
import tomllib
from string import Formatter

import pytest
from packaging.specifiers import SpecifierSet

from p2p_universalis.kit import installer
from p2p_universalis.kit.repack import repack
from p2p_universalis.kit.targets import PYTHONS
from p2p_universalis.kit.wheels import network_failure
from tests.setup.helpers import BARE_PYTHON, BUILD_TOOLS, PROJECT, ROOT, run, small_project


@pytest.fixture
def project(tmp_path):
    return small_project(tmp_path / "моя игра")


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
        old.setattr(sys, "version_info", (3, 8))
        script.main([])
    assert "нужен Python 3.9" in capsys.readouterr().err


def test_a_python_without_venv_is_told_what_to_install(script, monkeypatch, capsys):
    succeeds = script.succeeds
    monkeypatch.setattr(
        script, "succeeds", lambda *step: "import venv" not in step and succeeds(*step)
    )
    with pytest.raises(SystemExit):
        script.main([])
    assert "apt install python3-venv" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_suitable_python_that_is_installed_is_preferred_to_a_download(
    script, tmp_path, monkeypatch, capsys
):
    script.ENV.mkdir()
    (tmp_path / "python3.14").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "python3.14").chmod(0o755)
    (tmp_path / "python3.12").symlink_to(BARE_PYTHON[0])
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python3.14"))
    assert script.choose_python() == str(tmp_path / "python3.12")
    assert f"Using {tmp_path / 'python3.12'} instead" in capsys.readouterr().err


@pytest.mark.parametrize(("build", "will_do"), [("amd64", True), ("arm64", False), ("32", False)])
def test_on_windows_only_the_x86_64_build_will_do(script, build, will_do):
    pretence = (
        "import sqlite3, ssl, sys, sysconfig; sysconfig.get_config_vars();"
        f"sys.platform = 'win32'; sysconfig.get_platform = lambda: 'win-{build}'\n"
    )
    done = run(*BARE_PYTHON, "-c", pretence + script.CAN_RUN_THE_GAME)
    assert (done.returncode == 0, done.stderr) == (will_do, "")


def test_a_refused_certificate_is_not_called_a_lack_of_internet(script, capsys):
    output = "error sending request for url\nCaused by: invalid peer certificate: Expired"
    script.ENV.mkdir()
    with pytest.raises(SystemExit):
        script.must(*BARE_PYTHON, "-c", f"raise SystemExit({output!r})")
    assert "certificate: Expired" in capsys.readouterr().err
    assert network_failure(output).detail == "invalid peer certificate: Expired"


def test_every_list_of_pythons_agrees_with_the_metadata(script):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    allowed = SpecifierSet(project["requires-python"]).filter(f"3.{minor}" for minor in range(30))
    assert tuple(allowed) == script.VERSIONS == PYTHONS


def test_both_scripts_say_everything_in_both_languages(script):
    for pair in [*script.MESSAGES.values(), *installer.MESSAGES.values()]:
        english, russian = ({part[1] for part in Formatter().parse(text)} - {None} for text in pair)
        assert english == russian
        assert not pair[1].isascii()
