"""A report of an error in the program itself, which a player can pass on without reading it.

It says where the error happened and nothing of the game. The error's own message is left out too,
since that may quote a key, a code or a sealed bid.
"""

import hashlib
import platform
import sysconfig
import traceback
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from p2p_universalis.storage.atomic import write_privately
from p2p_universalis.storage.failures import CannotWrite
from p2p_universalis.storage.seats import home, make_folder

FOLDER = "error-reports"


def write_report(error: BaseException) -> Path | None:
    """None if the disk refuses. The same error always has the same file, so they cannot pile up."""
    return _write(_trace(error))


def write_page_report(places: Iterable[str]) -> Path | None:
    """For an error in a phone's browser, at these places in our scripts."""
    return _write(["", "In the page", *(f"  {place}" for place in places)])


def _write(trace: list[str]) -> Path | None:
    text = "\n".join([*_versions(), *trace, ""]).encode(errors="replace")
    path = home() / FOLDER / f"{hashlib.sha256(text).hexdigest()[:8]}.txt"
    try:
        make_folder(path.parent)
        write_privately(path, text)
    except CannotWrite:
        return None
    return path


def _versions() -> list[str]:
    lines = [f"Python {platform.python_version()} on {sysconfig.get_platform()}"]
    for package in "p2p-universalis", "textual":
        with suppress(PackageNotFoundError):
            lines.append(f"{package} {version(package)}")
    return lines


def _trace(error: BaseException) -> list[str]:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    lines = []
    for each in chain:
        lines += ["", f"{'' if each is error else 'after '}{type(each).__name__}"]
        for frame in traceback.extract_tb(each.__traceback__):
            # Not the whole path, which holds the name of the player's account.
            file = "/".join(Path(frame.filename).parts[-2:])
            lines.append(f"  {file}:{frame.lineno} in {frame.name}: {frame.line}")
    return lines
