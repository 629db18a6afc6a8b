"""A runtime: as much of Python as the game needs, in one zip file, to run from any folder.

The files are not rewritten for their new place, as conda would do. Python finds its library
beside itself anyway, and on a Mac a changed file would lose its signature.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from p2p_universalis.kit.conda_forge import Package, fetch_python
from p2p_universalis.kit.targets import Target
from p2p_universalis.kit.wheels import Shortage, Unavailable
from p2p_universalis.system import replace

RUNTIMES = "runtimes"
LICENCES = "licences"
CREDITS = f"{LICENCES}/list.txt"

_STANDARD_LIBRARY = re.compile(r"(Lib|DLLs|lib/python3\.\d+)/")
_UNUSED = re.compile(
    r"/(__pycache__|site-packages|test|idlelib|tkinter|turtledemo|lib2to3|distutils|config-3.*)/"
    r"|/(_tkinter|readline|_curses|_crypt|nis|_\w*test|_?xx)[^/]*\.(so|pyd)$|\.pdb$"
)
_SHARED_LIBRARY = re.compile(r"(Library/bin/)?[^/]+\.dll|lib/[^/]+\.(so[.\d]*|dylib)")
# Windows wheels count on these, whether or not Python itself does.
_FOR_WHEELS = b"python3.dll\0vcruntime140.dll\0vcruntime140_1.dll\0"


def interpreter(target: Target) -> str:
    return "python.exe" if target.system == "windows" else f"bin/python{target.python}"


def site_packages(target: Target) -> str:
    library = "Lib" if target.system == "windows" else f"lib/python{target.python}"
    return f"{library}/site-packages"


def obtain_runtime(target: Target, folder: Path, *, online: bool) -> Path:
    """The one from an earlier run if it is whole, or else a new one. Raises Unavailable."""
    path = folder / f"{target.key}.zip"
    if _is_whole(path):
        return path
    if not online:
        raise Unavailable(Shortage.OFFLINE)
    files = trim(fetch_python(target), target)
    folder.mkdir(exist_ok=True)
    draft = path.with_suffix(".part")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in sorted(files.items()):
            archive.writestr(name, data)
    return replace(draft, path)


def _is_whole(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        return False


def trim(packages: list[Package], target: Target) -> dict[str, bytes]:
    """The interpreter, its modules, the libraries that those load, and the licences of it all."""
    kept: dict[str, tuple[Package, bytes]] = {
        name: (package, data)
        for package in packages
        for name, data in package.files.items()
        if name == interpreter(target)
        or (_STANDARD_LIBRARY.match(name) and not _UNUSED.search(name))
    }
    libraries = {name: found for package in packages for name, found in _libraries(package)}
    binaries = [name for name in kept if name.endswith((".so", ".pyd", interpreter(target)))]
    unread = [_FOR_WHEELS, *(kept[name][1] for name in binaries)]
    while unread:
        # On every system, a binary spells out the file names of the libraries that it loads.
        binary = unread.pop().lower()
        for name in list(libraries):
            if PurePosixPath(name).name.lower().encode() + b"\0" in binary:
                kept[name] = libraries.pop(name)
                unread.append(kept[name][1])
    carried = {package.name: package for package, _data in kept.values()}
    files = {name: data for name, (_package, data) in kept.items()}
    return files | dict(_licences([carried[name] for name in sorted(carried)]))


def _libraries(package: Package) -> Iterator[tuple[str, tuple[Package, bytes]]]:
    """A link becomes a copy, so that the folder also works from a stick that cannot hold links."""
    for name in filter(_SHARED_LIBRARY.fullmatch, [*package.files, *package.links]):
        real = name
        while real in package.links:
            real = f"lib/{package.links[real]}"
        if real in package.files:
            # Windows always looks beside python.exe.
            yield name.removeprefix("Library/bin/"), (package, package.files[real])


def _licences(packages: list[Package]) -> Iterator[tuple[str, bytes]]:
    lines = [f"{one.name} {one.version}: {one.licence}\n    {one.url}\n" for one in packages]
    yield CREDITS, "".join(lines).encode()
    for package in packages:
        for name, text in package.licence_texts.items():
            yield f"{LICENCES}/{package.name}/{name}", text
