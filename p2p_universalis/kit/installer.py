"""Install Universalis from a kit, with no internet, and open it. Run it again to play again.

This file is copied into every kit and runs by itself. So it uses the standard library only, and
syntax that Python 3.7 reads, so that it can say that a Python is too old.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import locale
import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import NoReturn

# `universalis kit` writes the manifest here. So this file installs those very wheels or nothing,
# whoever has the share's address on the day when it is run again.
KIT = ""
# `universalis share` writes its own address here as it serves this file.
SHARE = ""

INSTALLER = "install-universalis.py"
WHEELS = "wheels"
STAMP = "universalis-kit.json"

MESSAGES = {
    "other python": (
        "Universalis needs Python 3.11 to 3.14, and this is {version}. Run this with one of those, "
        "or take the download for your system from the kit's page: it needs no Python.",
        "Для игры нужен Python от 3.11 до 3.14, а это {version}. Запустите файл в подходящем или "
        "скачайте со страницы набора архив для своей системы: ему Python не нужен.",
    ),
    "no venv": (
        "This Python lacks the venv module. Run this with a complete Python.",
        "В этом Python нет модуля venv. Запустите файл в полной версии Python.",
    ),
    "unreachable": (
        "Could not read {name} from {source}: {error}\nCheck that `universalis share` still runs "
        "and that you are on its network, or that the kit's whole folder was copied. Try again.",
        "Не удалось прочитать {name} из {source}: {error}\nПроверьте, что `universalis share` ещё "
        "работает и вы в той же сети или что папка набора скопирована целиком. Затем повторите.",
    ),
    "damaged": (
        "{name} is damaged or has changed. Download the installer again. If that does not help, "
        "have `universalis kit` run again.",
        "Файл {name} повреждён или изменился. Скачайте установщик заново. Если не поможет, "
        "попросите повторить `universalis kit`.",
    ),
    "no kit": (
        "This is only the installer's pattern. `universalis kit` makes one that installs.",
        "Это лишь заготовка установщика. Настоящий создаёт команда `universalis kit`.",
    ),
    "no target": (
        "This kit has nothing for {target}. It serves: {targets}.\n"
        "Use one of those Pythons, take the download for your system from the kit's page, "
        "or have `universalis kit` run again with the internet.",
        "В этом наборе нет файлов для {target}. Есть для: {targets}.\n"
        "Возьмите один из этих Python, скачайте со страницы набора архив для своей системы "
        "или попросите повторить `universalis kit` с интернетом.",
    ),
    "occupied": (
        "{folder} holds other files. Choose another place with --into FOLDER.",
        "В папке {folder} лежат другие файлы. Укажите другое место: --into ПАПКА.",
    ),
    "installing": ("Installing into {folder} ...", "Идёт установка в {folder} ..."),
    "failed": (
        "{error}\nThe installation failed for the reason above. Put that right and try again.",
        "{error}\nУстановка не удалась по причине, указанной выше. Устраните её и повторите.",
    ),
    "interrupted": (
        "\nInterrupted. Run the same command to finish.",
        "\nПрервано. Чтобы закончить, повторите ту же команду.",
    ),
    "as before": ("Opening the version that is installed.", "Открываем уже установленную версию."),
    "ready": (
        "Universalis is installed. To play, run this file again, or:\n    {program}",
        "Игра установлена. Чтобы играть, запустите этот файл снова или выполните:\n    {program}",
    ),
}


class InstallFailure(Exception):
    """Its argument is a message for the player."""


def text(key: str, **fields: object) -> str:
    names = ("UNIVERSALIS_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    asked = next(filter(None, map(os.environ.get, names)), None) or locale.getlocale()[0] or ""
    return MESSAGES[key][asked.lower().startswith("ru")].format(**fields)


def this_target() -> str:
    """Such as `linux-x86_64-3.12`."""
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    machine = platform.machine()
    if system == "windows":
        # Ask the Python, not the processor: Arm laptops often run an x86-64 Python.
        machine = sysconfig.get_platform().rpartition("-")[2].replace("amd64", "x86_64")
    threading = "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""
    return f"{system}-{machine}-{sys.version_info[0]}.{sys.version_info[1]}{threading}"


def fill_in(source: bytes, name: str, value: str) -> bytes:
    """This file's source with a value for one of its two blanks."""
    return source.replace(f'\n{name} = ""'.encode(), f"\n{name} = {value!r}".encode(), 1)


def fetch(name: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import ProxyHandler, build_opener

    beside = Path(__file__).resolve().parent
    try:
        if not SHARE:
            return (beside / name).read_bytes()
        # A proxy that is set up for the office cannot reach this room.
        with build_opener(ProxyHandler({})).open(SHARE + name, timeout=10) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        raise InstallFailure(
            text("unreachable", name=name, source=SHARE or beside, error=error)
        ) from error


def wanted_wheels() -> dict[str, str]:
    """The wheels for this computer, each with its SHA-256."""
    if not KIT:
        raise InstallFailure(text("no kit"))
    kit = json.loads(KIT)
    if this_target() not in kit["targets"]:
        raise InstallFailure(
            text("no target", target=this_target(), targets=", ".join(kit["targets"]))
        )
    return {name: kit["sha256"][name] for name in kit["targets"][this_target()]}


def script(folder: Path, name: str) -> Path:
    return folder / "Scripts" / f"{name}.exe" if os.name == "nt" else folder / "bin" / name


def installed_wheels(folder: Path) -> object:
    """What the last finished installation put there, if its Python is still the same."""
    try:
        stamp = json.loads((folder / STAMP).read_bytes())
    except (OSError, ValueError):
        return None
    return stamp.get(this_target()) if script(folder, "python").exists() else None


def install(wheels: dict[str, str], folder: Path) -> None:
    try:
        import venv
    except ImportError as error:
        raise InstallFailure(text("no venv")) from error
    if folder.exists() and any(folder.iterdir()) and not (folder / STAMP).exists():
        raise InstallFailure(text("occupied", folder=folder))
    print(text("installing", folder=folder), file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        # Everything is fetched and checked before an older installation is touched.
        for name, sha256 in wheels.items():
            data = fetch(f"{WHEELS}/{name}")
            if hashlib.sha256(data).hexdigest() != sha256:
                raise InstallFailure(text("damaged", name=name))
            Path(scratch, name).write_bytes(data)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / STAMP).write_text("{}")
        for part in ("bin", "Scripts", "lib", "Lib"):
            shutil.rmtree(folder / part, ignore_errors=True)
        venv.create(folder, symlinks=os.name != "nt")
        run_carried_pip(script(folder, "python"), sorted(Path(scratch).iterdir()))
    (folder / STAMP).write_text(json.dumps({this_target(): wheels}))


def run_carried_pip(python: Path, wheels: list[Path]) -> None:
    # Debian's Python has no ensurepip, so pip runs straight from its own wheel.
    start = (
        "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); "
        "runpy.run_module('pip', run_name='__main__', alter_sys=True)"
    )
    pip = [wheel for wheel in wheels if wheel.name.startswith("pip-")]
    options = ["--no-index", "--no-deps", "--ignore-installed", "--no-compile", "--quiet"]
    done = subprocess.run(
        [python, "-I", "-c", start, *pip, "--isolated", "install", *options, *wheels],
        env={**os.environ, "PIP_CONFIG_FILE": os.devnull},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        raise InstallFailure(text("failed", error=done.stderr.strip()[-2000:]))


def bring_up_to_date(folder: Path) -> None:
    if not (3, 11) <= sys.version_info < (3, 15):
        raise InstallFailure(text("other python", version=platform.python_version()))
    wheels = wanted_wheels()
    if wheels != installed_wheels(folder):
        install(wheels, folder)
        print(text("ready", program=script(folder, "universalis")), file=sys.stderr)


def hand_over(command: list[str]) -> NoReturn:
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no real exec. Ctrl-C reaches the child too, and is for it to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Install Universalis and open it. Other arguments go to the game.",
        allow_abbrev=False,
    )
    parser.add_argument("--into", metavar="FOLDER", default="~/universalis-program")
    parser.add_argument("--no-start", action="store_true", help="only install")
    options, for_the_game = parser.parse_known_args()
    folder = Path(options.into).expanduser().absolute()
    try:
        bring_up_to_date(folder)
    except InstallFailure as stop:
        if options.no_start or not installed_wheels(folder):
            sys.exit(str(stop))
        print(stop, text("as before"), sep="\n", file=sys.stderr)
    except OSError as error:
        sys.exit(text("failed", error=error))
    except KeyboardInterrupt:
        sys.exit(text("interrupted"))
    if not options.no_start:
        hand_over([str(script(folder, "python")), "-P", "-m", "p2p_universalis", *for_the_game])


if __name__ == "__main__":
    main()
