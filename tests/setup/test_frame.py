import os
import subprocess
from importlib.metadata import version

import pytest

from p2p_universalis.cli import main
from tests.setup.helpers import UNIVERSALIS, run


def ending(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    return stop.value.code, capsys.readouterr().err


@pytest.fixture(autouse=True)
def _app_in_english():
    # Help is translated once, on import, and other tests in this process expect English.
    import p2p_universalis.cli.app  # noqa: F401


@pytest.mark.parametrize("before", [True, False])
def test_global_options_stand_on_either_side(before, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ["--home", "games", "--interfaces=127.0.0.2", "--language", "RU"]
    status, message = ending(capsys, *([*options, "share"] if before else ["share", *options]))
    assert (status, "нет полного набора" in message) == (2, True)
    assert os.environ["UNIVERSALIS_HOME"] == str(tmp_path / "games")
    assert os.environ["UNIVERSALIS_INTERFACES"] == "127.0.0.2"


def test_version(capsys):
    main(["share", "--version"])
    assert capsys.readouterr().out == f"universalis {version('p2p-universalis')}\n"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--home", "--home needs a value"),
        ("--home --plain", "--home needs a value"),
        ("--language fr", "Choose one of: en, ru"),
        ("--interfaces 192.168.1", "'192.168.1' is not an IP address"),
        ("share -- --version", "--version is not a complete kit"),
        ("shrae", "Did you mean 'share'"),
        ("shrae --language ru", "Ошибка: Нет команды 'shrae'. Может быть, 'share'"),
        ("share --prot 1 --language ru", "Нет такого параметра: --prot (похожие: --port)"),
    ],
)
def test_mistakes_are_named(arguments, expected, capsys):
    status, message = ending(capsys, *arguments.split())
    assert status == 2
    assert expected in message


def test_help_follows_the_locale_and_is_utf8_in_any(monkeypatch):
    for name in ("UNIVERSALIS_LANGUAGE", "LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LC_ALL", "ru_RU.KOI8-R")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    shown = run(*UNIVERSALIS, "share", "--help").stdout
    assert all(word in shown for word in ("Запуск:", "Параметры:", "Папка набора."))
    assert not any(word in shown for word in ("OPTIONS", "<path>", "[["))


@pytest.mark.parametrize("option", ["--version", "--help"])
def test_a_closed_pipe_is_no_error(option):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*UNIVERSALIS, option], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""
