#!/usr/bin/env python3
"""Set up a private environment in .venv if need be, then open the game or run the tests.

    python3 run.py [arguments of universalis]
    python3 run.py test [arguments of pytest]

Standard library only, and syntax that Python 3.6 reads, so that it can say it is too old.
"""

import contextlib
import hashlib
import json
import locale
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENV = ROOT / ".venv"
PYTHON = ENV / "Scripts" / "python.exe" if os.name == "nt" else ENV / "bin" / "python"
CONSTRAINTS = ROOT / "constraints.txt"
STAMP = ENV / "set-up.json"
LOCK = ENV / "set-up.lock"
LOG = ENV / "set-up.log"
UNFINISHED = {"unfinished": True}
OFFLINE_SIGNS = ("connection broken", "NewConnectionError", "timed out", "ProxyError")

MESSAGES = {
    "old python": (
        "Universalis needs Python 3.11 or newer, and this is {version}. "
        "Install a newer one from python.org and run this command with it.",
        "Для игры нужен Python 3.11 или новее, а это {version}. "
        "Установите новый с сайта python.org и запустите эту команду в нём.",
    ),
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
        "The libraries could not be downloaded: there seems to be no internet.\n"
        "Connect and run this command again. Or ask someone who has the game to run\n"
        "`universalis kit` and `universalis share`, and install from their computer.",
        "Не удалось скачать библиотеки: похоже, нет интернета.\n"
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


def read_project():
    import tomllib

    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def wanted_stamp():
    needs = json.dumps(read_project()) + CONSTRAINTS.read_text(encoding="utf-8")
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
    import sqlite3

    LOCK.touch()
    with contextlib.closing(sqlite3.connect(LOCK, timeout=0.5)) as lock:
        waiting = False
        while True:
            try:
                lock.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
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


def must(*command):
    if not succeeds(*command):
        output = LOG.read_text(encoding="utf-8", errors="replace")
        if any(sign in output for sign in OFFLINE_SIGNS):
            stop("offline")
        stop("failed", tail="\n".join(output.splitlines()[-12:]), log=LOG)


def create_environment():
    try:
        import venv
    except ImportError:
        stop("no venv")
    STAMP.write_text(json.dumps(UNFINISHED))
    for name in ("bin", "Scripts", "lib", "Lib"):
        shutil.rmtree(ENV / name, ignore_errors=True)
    venv.create(ENV, symlinks=os.name != "nt")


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
    if stamp == UNFINISHED:
        say("again")
    elif not stamp:
        say("first time")
    else:
        say("changed" if stamp.get("folder") == str(ROOT) else "moved")
    usable = "import sys; sys.exit(sys.version_info < (3, 11))"
    if stamp == UNFINISHED or not succeeds(PYTHON, "-c", usable):
        create_environment()
    project = read_project()
    libraries = project["dependencies"] + project["optional-dependencies"]["test"]
    install = ["install", "--disable-pip-version-check", "--no-input", "--retries", "2"]
    # pip asks no index for what it already has, so a moved folder is mended offline.
    must(*find_pip(), *install, "--prefer-binary", "-c", CONSTRAINTS.name, *libraries)
    must(PYTHON, "-m", "pip", *install, "--no-index", "--no-deps", "--no-build-isolation", "-e.")
    STAMP.write_text(json.dumps(wanted_stamp()))


def hand_over(*arguments):
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no real exec. Ctrl-C reaches the child too, and is for it to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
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
        hand_over("-m", "pytest", "-n", "2", "--dist", "worksteal", *arguments[1:])
    # -P: a file in the player's current folder must not stand in for a library.
    hand_over("-P", "-m", "p2p_universalis", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
