"""Python and its native libraries for any target, as conda-forge publishes them."""

import asyncio
import hashlib
import importlib
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from p2p_universalis.kit.targets import GLIBC, MACOS, Target
from p2p_universalis.kit.wheels import Shortage, Unavailable, network_failure, run_pip
from p2p_universalis.system import replace

RATTLER = "py-rattler==0.30.0"

_PLATFORMS = {
    ("linux", "x86_64"): "linux-64",
    ("linux", "aarch64"): "linux-aarch64",
    ("macos", "arm64"): "osx-arm64",
    ("macos", "x86_64"): "osx-64",
    ("windows", "x86_64"): "win-64",
}
# What the solver may take the oldest computer of each system to have.
_GIVEN = {
    "linux": {"__unix": "0", "__linux": "4.18", "__glibc": f"2.{GLIBC}"},
    "macos": {"__unix": "0", "__osx": f"{MACOS[0]}.{MACOS[1]}"},
    "windows": {"__win": "10"},
}
# For modules that the game does without. Windows 10 has its own ucrt, and Linux its libgcc.
_UNWANTED = {"tk", "ncurses", "readline", "ucrt", "libgcc"}
_WITHOUT_ICU = "icu <0"  # Some builds of SQLite would bring 65 MB of it.
_LICENCES = "info/licenses/"


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    url: str
    files: dict[str, bytes]
    links: dict[str, str]
    licence_texts: dict[str, bytes]


def fetch_python(target: Target) -> list[Package]:
    """Raises Unavailable."""
    provide_rattler()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return asyncio.run(_fetch(target, Path(scratch)))
        except Unavailable:
            raise
        except Exception as error:  # rattler's exceptions have no base of their own.
            other = Unavailable(Shortage.DOWNLOAD_FAILED, str(error).partition("\n")[0])
            raise network_failure(str(error)) or other from error


def provide_rattler() -> Path:
    """It is about as big as all our other libraries, so only those who make a kit fetch it."""
    folder = platformdirs.user_cache_path("universalis") / RATTLER.replace("==", "-")
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            run_pip("install", f"--target={draft}", needs=[RATTLER])
            if not folder.exists():  # Another run may have been quicker.
                replace(draft, folder)
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
        importlib.invalidate_caches()
    return folder


async def _fetch(target: Target, scratch: Path) -> list[Package]:
    import rattler

    given = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in _GIVEN[target.system].items()
    ]
    records = await rattler.solve(
        ["conda-forge"],
        [f"python {target.python}.*"],
        platforms=[_PLATFORMS[target.system, target.machine], "noarch"],
        virtual_packages=given,
        constraints=[_WITHOUT_ICU],
    )
    wanted = [record for record in records if record.name.normalized not in _UNWANTED]
    return [await _read(record, scratch) for record in wanted]


async def _read(record: Any, scratch: Path) -> Package:
    """Into memory, not onto the disk: a Windows disk would lose another system's links."""
    from rattler import Client, package_streaming

    path = scratch / record.file_name
    await package_streaming.download_to_path(Client.default_client(), record.url, path)
    if hashlib.sha256(path.read_bytes()).digest() != record.sha256:
        raise Unavailable(Shortage.DOWNLOAD_FAILED, f"{record.file_name}: SHA-256")
    archive = await package_streaming.PackageArchive.from_path(path)
    files, links = {}, {}
    async for entry in archive.stream("pkg"):
        if entry.is_file:
            files[entry.name] = await entry.read()
        elif entry.is_symlink:
            links[entry.name] = entry.link_target
    about = {
        entry.name: await entry.read() async for entry in archive.stream("info") if entry.is_file
    }
    # Which half of a package holds its licences depends on the tool that built it.
    texts = {
        name.removeprefix(_LICENCES): text
        for name, text in (files | about).items()
        if name.startswith(_LICENCES)
    }
    name, version = record.name.normalized, str(record.version)
    return Package(name, version, record.license or "", record.url, files, links, texts)
