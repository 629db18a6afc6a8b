#!/usr/bin/env python3
"""Set up a private environment in .venv if need be, then open the game or run the tests.

    python3 run.py [arguments of universalis]
    python3 run.py test [arguments of pytest]

It runs in any Python from 3.9 on. If that one cannot run the game, the environment is made from
another that is installed, or else from one fetched into .python.

Standard library only, and syntax that Python 3.6 reads, so that it can say it is too old.
"""

import contextlib
import hashlib
import json
import locale
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENV = ROOT / ".venv"
PYTHON = ENV / "Scripts" / "python.exe" if os.name == "nt" else ENV / "bin" / "python"
FETCHED = ROOT / ".python"
FETCHED_PYTHON = FETCHED / "python.exe" if os.name == "nt" else FETCHED / "bin" / "python3"
FETCHED_WHOLE = FETCHED / "fetched-whole"
CONSTRAINTS = ROOT / "constraints.txt"
STAMP = ENV / "set-up.json"
LOCK = ENV / "set-up.lock"
LOG = ENV / "set-up.log"
UNFINISHED = {"unfinished": True}
# As pip and rattler put it.
OFFLINE_SIGNS = ("connection broken", "NewConnectionError", "timed out", "ProxyError")
OFFLINE_SIGNS += ("error sending request",)
PIP_INSTALL = ("install", "--disable-pip-version-check", "--no-input", "--retries", "2")

# Those for which Automerge is published. The first is the one to fetch.
VERSIONS = ("3.11", "3.12", "3.13", "3.14")
RATTLER = "py-rattler==0.30.0" if sys.version_info >= (3, 10) else "py-rattler==0.25.0"

# Programs for other Pythons to run.
CAN_RUN_THE_GAME = f"""
import sqlite3, ssl, sys, sysconfig
sys.exit(
    "%d.%d" % sys.version_info[:2] not in {VERSIONS}
    or sys.implementation.name != "cpython"
    or bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    or (sys.platform == "win32" and sysconfig.get_platform() != "win-amd64")
)
"""
LIST_LIBRARIES = """
import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
print(*project["dependencies"], *project["optional-dependencies"]["test"], sep="\\n")
"""
FETCH_PYTHON = """
import asyncio, os, sys
scratch, version, target = sys.argv[1:]
sys.path.insert(0, scratch)
import rattler

async def fetch():
    cache = os.path.join(scratch, "cache")
    # Windows on Arm runs x86-64 programs too, and Automerge is built only for those.
    platforms = ["win-64", "noarch"] if os.name == "nt" else None
    records = await rattler.solve(
        ["conda-forge"], [f"python {version}.*"], rattler.Gateway(cache), platforms,
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, target, cache, show_progress=False)

asyncio.run(fetch())
os._exit(0)  # Its threads may crash an interpreter that is shutting down.
"""

MESSAGES = {
    "old python": (
        "This script needs Python 3.9 or newer, and this is {version}. "
        "Install a newer one from python.org and run this command with it.",
        "Этому скрипту нужен Python 3.9 или новее, а это {version}. "
        "Установите новый с сайта python.org и запустите эту команду в нём.",
    ),
    "unsuitable": (
        "This Python, {version} for {platform}, cannot run the game. That takes {first} to {last}, "
        "with SQLite and TLS, and on Windows the x86-64 build.",
        "В этом Python ({version} для {platform}) игра не работает. Нужна версия от {first} до "
        "{last}, с SQLite и TLS, а в Windows — сборка для x86-64.",
    ),
    "another": ("Using {python} instead.", "Берём вместо него {python}."),
    "fetching": (
        "Fetching Python {version} from conda-forge into {folder}. Your own Python is not changed.",
        "Скачиваем Python {version} с conda-forge в {folder}. Ваш Python останется прежним.",
    ),
    "libraries": ("Installing the libraries ...", "Устанавливаем библиотеки ..."),
    "no venv": (
        "This Python came without its venv and pip modules. On Debian, Ubuntu or Mint, run\n"
        "    sudo apt install python3-venv\nand then this command again.",
        "В этом Python нет модулей venv и pip. В Debian, Ubuntu или Mint выполните\n"
        "    sudo apt install python3-venv\nи повторите команду.",
    ),
    "first time": (
        "Setting up in {env}. This needs the internet once, and takes a minute or two.",
        "Идёт установка в {env}. Один раз понадобится интернет; это займёт минуту-другую.",
    ),
    "again": (
        "The last set-up did not finish. Starting it again; this needs the internet.",
        "Прошлая установка не завершилась. Начинаем заново; понадобится интернет.",
    ),
    "moved": (
        "This folder has moved. Adjusting to its new place.",
        "Папку переместили. Настраиваем программу на новое место.",
    ),
    "changed": (
        "The libraries that the game needs have changed. Updating them.",
        "Изменился список нужных игре библиотек. Обновляем их.",
    ),
    "waiting": (
        "Another window is setting the game up. Waiting for it.",
        "Установка уже идёт в другом окне. Ждём её окончания.",
    ),
    "offline": (
        "The download failed: there seems to be no internet.\n"
        "Connect and run this command again. Or ask someone who has the game to run\n"
        "`universalis kit` and `universalis share`, and install from their computer.",
        "Скачать не удалось: похоже, нет интернета.\n"
        "Подключитесь и повторите команду. Или попросите того, у кого игра уже есть, выполнить\n"
        "`universalis kit` и `universalis share`, и установите её с того компьютера.",
    ),
    "failed": (
        "{tail}\n\nThe set-up failed for the reason above. The whole log is in {log}.\n"
        "Put that right and run this command again.",
        "{tail}\n\nУстановка не удалась по причине, указанной выше. Полный журнал: {log}.\n"
        "Устраните её и повторите команду.",
    ),
    "disk": (
        "Could not set up in {env}: {error}\n"
        "Check that the disk has room, and that this folder is complete and may be written to.",
        "Не удалось выполнить установку в {env}: {error}\n"
        "Проверьте, что на диске есть место, а папка скопирована целиком и доступна для записи.",
    ),
    "interrupted": (
        "\nThe set-up was interrupted. Run the same command to finish it.",
        "\nУстановка прервана. Чтобы закончить её, повторите ту же команду.",
    ),
}


def in_russian():
    names = ("UNIVERSALIS_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    flag = " ".join(sys.argv[1:]).partition("--language")[2].lstrip("= ")
    asked = next(filter(None, [flag, *map(os.environ.get, names)]), None)
    return (asked or locale.getlocale()[0] or "").lower().startswith("ru")


def say(key, **fields):
    # Standard output belongs to the game: with --json, programs read it.
    print(MESSAGES[key][in_russian()].format(env=ENV, **fields), file=sys.stderr, flush=True)


def stop(key, **fields):
    say(key, **fields)
    sys.exit(1)


def wanted_stamp():
    # Picked out as text, since Pythons before 3.11 cannot parse TOML.
    tables = re.split(r"(?m)^(?=\[)", (ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project = "".join(table.strip() for table in tables if table.startswith("[project"))
    needs = project + CONSTRAINTS.read_text(encoding="utf-8")
    return {
        "folder": str(ROOT),
        # An upgrade of the system's Python shows as a link that leads somewhere else.
        "python": os.path.realpath(PYTHON) if PYTHON.exists() else None,
        "needs": hashlib.sha256(needs.encode()).hexdigest(),
    }


def read_stamp():
    try:
        return json.loads(STAMP.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        return UNFINISHED


@contextlib.contextmanager
def only_one_set_up():
    # SQLite's is the one lock in the standard library that is alike on every system.
    try:
        import sqlite3
    except ImportError:
        yield
        return
    LOCK.touch()
    with contextlib.closing(sqlite3.connect(LOCK, timeout=0.5)) as lock:
        waiting = False
        while True:
            try:
                lock.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise OSError(str(error)) from error
                if not waiting:
                    say("waiting")
                waiting = True
        yield


def succeeds(*command):
    """Run a step with its output in the log."""
    with LOG.open("wb") as log:
        try:
            status = subprocess.call(
                command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        except OSError as error:
            log.write(str(error).encode())
            return False
    return status == 0


def last_output():
    return LOG.read_text(encoding="utf-8", errors="replace")


def must(*command):
    if not succeeds(*command):
        output = last_output()
        # A refused certificate shows the same signs, but is a wrong clock or a proxy.
        if any(sign in output for sign in OFFLINE_SIGNS) and "certificate" not in output.lower():
            stop("offline")
        stop("failed", tail="\n".join(output.splitlines()[-12:]), log=LOG)


def can_run_the_game(python):
    return succeeds(python, "-I", "-c", CAN_RUN_THE_GAME)


def installed_pythons():
    names = [f"python{version}" for version in reversed(VERSIONS)] + ["python3", "python"]
    found = list(filter(None, map(shutil.which, names)))
    # On Windows few are on the PATH, but its launcher knows them all.
    if os.name == "nt" and succeeds("py", "-0p"):
        listed = LOG.read_text(encoding=locale.getpreferredencoding(), errors="replace")
        found += re.findall(r"(?i)[a-z]:\\.*\.exe", listed)
    return [python for python in found if ENV not in Path(python).parents]


def fetch_python():
    say("fetching", version=VERSIONS[0], folder=FETCHED)
    shutil.rmtree(FETCHED, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip"]
        if not succeeds(*pip, "--version"):
            if not succeeds(sys.executable, "-m", "venv", Path(scratch, "env")):
                stop("no venv")
            pip[0] = Path(scratch, "env", PYTHON.relative_to(ENV))
        must(*pip, *PIP_INSTALL, "--only-binary=:all:", "--target", scratch, RATTLER)
        must(sys.executable, "-I", "-c", FETCH_PYTHON, scratch, VERSIONS[0], FETCHED)
    FETCHED_WHOLE.touch()


def choose_python():
    """The Python to make the environment from."""
    if FETCHED_WHOLE.exists() and can_run_the_game(FETCHED_PYTHON):
        return FETCHED_PYTHON
    if can_run_the_game(sys.executable):
        return sys.executable
    version, platform = sys.version.split()[0], sysconfig.get_platform()
    say("unsuitable", version=version, platform=platform, first=VERSIONS[0], last=VERSIONS[-1])
    for python in installed_pythons():
        if can_run_the_game(python) and succeeds(python, "-I", "-c", "import ensurepip, venv"):
            say("another", python=python)
            return python
    fetch_python()
    return FETCHED_PYTHON


def create_environment(moved):
    # A Python that moved with the folder still fits the libraries, and there may be no internet.
    keep_libraries = moved and FETCHED_WHOLE.exists()
    python = choose_python()
    STAMP.write_text(json.dumps(UNFINISHED))
    if keep_libraries:
        for link in PYTHON.parent.glob("python*"):
            link.unlink()
    else:
        for name in ("bin", "Scripts", "lib", "Lib"):
            shutil.rmtree(ENV / name, ignore_errors=True)
    if not succeeds(python, "-c", "import venv"):
        stop("no venv")
    must(python, "-m", "venv", "--without-pip", ENV)


def point_to_the_source():
    """By a relative path, since Python may misread a .pth file with letters beyond ASCII."""
    for file in ENV.glob("[Ll]ib/**/site-packages/*p2p_universalis.pth"):
        file.write_text(os.path.relpath(ROOT, file.parent), encoding="ascii")


def find_pip():
    """The command for a pip that installs into the environment."""
    own = [PYTHON, "-m", "pip"]
    if succeeds(*own, "--version") or succeeds(PYTHON, "-m", "ensurepip"):
        return own
    # Debian's Python has no ensurepip, but it may have a pip of its own.
    borrowed = [sys.executable, "-m", "pip", "--python", PYTHON]
    if not succeeds(*borrowed, "--version"):
        stop("no venv")
    return borrowed


def set_up():
    stamp = read_stamp()
    if stamp == wanted_stamp():
        return
    moved = stamp.get("folder", str(ROOT)) != str(ROOT)
    if stamp == UNFINISHED:
        say("again")
    elif not stamp:
        say("first time")
    else:
        say("moved" if moved else "changed")
    if stamp == UNFINISHED or not can_run_the_game(PYTHON):
        create_environment(moved)
    must(PYTHON, "-I", "-c", LIST_LIBRARIES)
    libraries = last_output().splitlines()
    say("libraries")
    # pip asks no index for what it already has, so a moved folder is mended offline.
    must(*find_pip(), *PIP_INSTALL, "--prefer-binary", "-c", CONSTRAINTS.name, *libraries)
    ourselves = ("--no-index", "--no-deps", "--no-build-isolation", "-e.")
    must(PYTHON, "-m", "pip", *PIP_INSTALL, *ourselves)
    point_to_the_source()
    STAMP.write_text(json.dumps(wanted_stamp()))


def hand_over(*arguments):
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no real exec. Ctrl-C reaches the child too, and is for it to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(arguments):
    if sys.version_info < (3, 9):  # noqa: UP036
        stop("old python", version=sys.version.split()[0])
    sys.stderr.reconfigure(encoding="utf-8")
    try:
        if read_stamp() != wanted_stamp():
            ENV.mkdir(exist_ok=True)
            with only_one_set_up():
                set_up()
    except KeyboardInterrupt:
        say("interrupted")
        sys.exit(130)
    except OSError as error:
        stop("disk", error=error)
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        os.environ["PATH"] = str(PYTHON.parent) + os.pathsep + os.environ.get("PATH", "")
        hand_over("-m", "pytest", "-n", "4", "--dist", "worksteal", *arguments[1:])
    # -P: a file in the player's current folder must not stand in for a library.
    hand_over("-P", "-m", "p2p_universalis", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
