"""Windows's own Python, from the kit's download, under Wine."""

import asyncio
import json
import os
import re
import select
import shutil
import subprocess
import termios
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from p2p_universalis.kit.targets import CARRIED
from p2p_universalis.kit.wheels import run_pip
from tests.cli.test_unseen_bids import bidding
from tests.lan import Lan
from tests.players import Players, agree
from tests.setup.helpers import BUILD_TOOLS, ROOT, small_project
from tests.systems.guests import UNCONFINED, begin, download
from tests.systems.wine import Windows

ESCAPES = re.compile(r"(\x1b\[[\d;?]*[a-zA-Z]|\s)+")
TEST_TOOLS = "pytest pytest-asyncio pytest-timeout iniconfig pluggy hypothesis sortedcontainers"


@pytest.fixture(scope="module")
def lan():
    with Lan() as lan:
        yield lan


@pytest.fixture(scope="module")
def friend(lan):
    return lan.host()


@pytest.fixture(scope="module")
def windows(lan, tmp_path_factory):
    windows = Windows(folder := tmp_path_factory.mktemp("wine"), lan.host())
    try:
        windows.install()
        windows.boot()
        yield windows
    finally:
        windows.switch_off()
        shutil.rmtree(folder)


@pytest.fixture(scope="module")
def game(kit_for, friend, windows, tmp_path_factory):
    """The folder that a guest has after "Extract All"."""
    assert not list(windows.drive.rglob("python*.exe"))
    kit = kit_for("windows")
    archive = download(kit, friend, windows.machine, "windows", tmp_path_factory.mktemp("zip"))
    return windows.unpack(archive, "Мои загрузки") / "Universalis"


@pytest.fixture(scope="module")
def python(windows, game):
    return windows.path(game / "program/x86_64/python.exe")


@pytest.fixture(scope="module")
def tools(downloads):
    """A folder of wheels for testing and building on Windows."""
    wanted = f"{TEST_TOOLS} {BUILD_TOOLS}".split()
    pins = [line for line in (ROOT / "constraints.txt").read_text().split() if "==" in line]
    needs = [pin for pin in pins if pin.partition("==")[0] in wanted]
    there = ["--platform=win_amd64", f"--python-version={CARRIED}"]
    folder = downloads / "tools"
    shutil.rmtree(folder, ignore_errors=True)
    run_pip("download", *there, f"--dest={folder}", needs=needs)
    return folder


def on_windows(players, name, windows, game, home):
    player = players.new(name, prefix=windows.prefix)
    player.program = ["cmd", "/c", "call", windows.path(game / "Universalis.bat")]
    player.env = windows.env | {"UNIVERSALIS_HOME": home}
    return player


def test_a_guest_with_nothing_plays_with_linux(windows, game, friend, tmp_path):
    with Players(tmp_path) as players:
        ann = players.new("Ann", prefix=friend.command([]), env=UNCONFINED)
        ben = on_windows(players, "Бен", windows, game, "C:\\Мои игры")
        begin(ann, ben)

        ben.play("/bid 7")
        windows.switch_off()
        ben.ended()
        ann.until(online=["Ann"])
        ann.play("/bid 3")
        windows.boot()
        ben.resume()
        agree(ann, ben, phase="framing", turn="Бен", budget=7)

        ben.play("/place мельница", "/time now", "/character мельник", "/pass")
        ann.until(turn="Ann")
        ann.play("/character wolf", "/conflict wolf vs мельник", "/dice 2", "/pass")
        ben.until(turn="Бен")
        ben.play("/dice 3", "/resolve")
        agree(ann, ben)
        ann.play("/agree")
        state = agree(ann, ben, phase="outcome")
        assert (ben.quit(), ben.errors, ann.quit()) == (0, "", 0)

        # The winner and then the loser take their turns by file.
        folder = windows.drive / "Мои игры"
        named = {ann: str, ben: windows.path}
        for sender, receiver in [(ann, ben), (ben, ann)][:: 1 if state["turn"] == "Ann" else -1]:
            sender.resume("--offline").play(f"/event {sender.name} по почте", "/pass")
            assert sender.quit() == 0
            bundle = folder / f"ход {sender.name}.bundle"
            assert sender.run("bundle", "--output", named[sender](bundle)).returncode == 0
            assert receiver.run("import", named[receiver](bundle)).returncode == 0

        done = ben.run("export", "--output", windows.path(book := folder / "книга.html"))
        assert (done.returncode, done.stderr) == (0, "")
        told = book.read_text(encoding="utf-8")
        assert all(text in told for text in ("Без интернета", "Ann по почте", "Бен по почте"))


def test_a_data_folder_on_the_network(windows, game, tmp_path):
    (server := windows.drive.parent / "dosdevices/unc/server").mkdir(parents=True)
    (server / "игры").symlink_to(tmp_path)
    with Players(tmp_path) as players:
        ben = on_windows(players, "Бен", windows, game, "\\\\server\\игры")
        table = ben.host("--offline").seated().seat["table"]
        assert ben.quit() == 0
        assert ben.resume("--offline").seated().seat["table"] == table
        assert ben.quit() == 0
    assert list(tmp_path.glob("tables/*/*"))


def test_a_bid_is_hidden_in_the_console(windows, python, monkeypatch):
    def after(typed, awaited):
        os.write(keyboard, typed.encode())
        shown = b""
        while awaited not in (text := ESCAPES.sub(" ", shown.decode(errors="replace"))):
            assert select.select([keyboard], [], [], 60)[0], text
            shown += os.read(keyboard, 4096)
        return text

    monkeypatch.setenv("UNIVERSALIS_HOME", str(home := windows.drive / "one laptop"))
    asyncio.run(bidding())
    keyboard, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (50, 500))
    program = subprocess.Popen(
        windows.machine.command(["wine", python, "-m", "p2p_universalis", "resume", "--plain"]),
        env=windows.env | {"UNIVERSALIS_HOME": windows.path(home)},
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
    )
    try:
        after("", "Ann, your typing is hidden")
        shown = after("/bid 17\r", "Still to seal: Ben.")
        shown += after("/sit Ben\r", "Ben, your typing is hidden")
        assert "/sit Ben" in shown and "17" not in shown
        os.write(keyboard, b"/quit\r")
        assert program.wait(60) == 0
    finally:
        program.kill()
        os.close(keyboard)
        os.close(terminal)


def test_run_py_in_a_cyrillic_folder(windows, python, tools):
    folder = small_project(windows.drive / "Моя игра")
    index = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": windows.path(tools)}
    done = windows.run(python, windows.path(folder / "run.py"), "ход", env=index)
    assert done.returncode == 7, done.stderr
    assert json.loads(done.stdout) == [windows.path(folder / "p2p_universalis/__main__.py"), "ход"]


@pytest.mark.timeout(600)
def test_the_storage_and_network_tests_pass_there(windows, python, tools):
    """Side by side, as they spend much of their time waiting."""
    for wheel in tools.iterdir():
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(windows.drive / "tools")
    for name in ("tests", "protocol"):  # Copies, so that the installed program is what is tested.
        compiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, windows.drive / name, ignore=compiled)
    shutil.copy(ROOT / "pyproject.toml", windows.drive)
    # Wine leaves it to Linux to choose the source of a unicast datagram.
    windows.machine.sh("ip route add local 127.0.0.2 dev lo src 127.0.0.2 table local")
    env = {
        "PYTHONPATH": windows.path(windows.drive / "tools"),
        "UNIVERSALIS_TEST_LOOPBACK": "127.0.0.2",
        "UNIVERSALIS_KILLS": "2",
    }

    def run(names):
        options = ["-q", "-ra", "--tb=short", "--durations=5"]
        paths = [f"tests/{name}" for name in names.split()]
        return windows.run(python, "-m", "pytest", *options, *paths, env=env)

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(run, ["storage test_system.py", "network replica/test_process.py"]))
    print(*(done.stdout + done.stderr for done in runs))
    assert [done.returncode for done in runs] == [0, 0]
