"""The download for one system: runtimes with the game in them, a launcher, and the licences."""

import io
import stat
import tarfile
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import BinaryIO, NamedTuple

from p2p_universalis.kit.runtime import CREDITS, LICENCES, interpreter, site_packages
from p2p_universalis.kit.targets import System, Target
from p2p_universalis.kit.wheels import Wheel
from p2p_universalis.system import replace

FOLDER = "Universalis"

_PREFACE = f"""\
Universalis carries other people's software. Each part stays under its own licence.
Вместе с игрой идут чужие программы. На каждую действует её собственная лицензия.

Python and its native libraries are unchanged files from the conda-forge packages named below.
Each package holds its recipe, which says where its source is. The licences' texts are in
program/*/{LICENCES}. Those of the Python libraries are in the folders named beside them.
"""


class Parts(NamedTuple):
    runtime: Path
    wheels: Sequence[Path]


class _File(NamedTuple):
    name: str
    data: bytes
    executable: bool = False

    @property
    def mode(self) -> int:
        return 0o755 if self.executable else 0o644


def pack(system: System, parts: Mapping[Target, Parts], folder: Path) -> Path:
    path = folder / system.archive
    draft = folder / f"{system.archive}.part"
    write = _write_zip if path.suffix == ".zip" else _write_tar
    with draft.open("wb") as output:
        write(output, _contents(system, parts))
    return replace(draft, path)


def _contents(system: System, parts: Mapping[Target, Parts]) -> Iterator[_File]:
    yield _File(system.launcher, _launcher(system), executable=True)
    credits = [_PREFACE]
    for target, (runtime, wheels) in parts.items():
        place = f"program/{target.machine}"
        for name, data in _unzipped(runtime):
            if name == CREDITS:
                credits.append(f"\n== {place}\n\n{data.decode()}")
            else:
                yield _File(f"{place}/{name}", data, executable=name == interpreter(target))
        libraries = f"{place}/{site_packages(target)}"
        for wheel in sorted(map(Wheel, wheels), key=lambda wheel: wheel.name):
            credits.append(f"{wheel.name} {wheel.version}: {wheel.licence}\n")
            credits.append(f"    {libraries}/{wheel.dist_info}\n")
            # Unpacking is all there is to installing these: the game runs none of their scripts.
            yield from (_File(f"{libraries}/{name}", data) for name, data in _unzipped(wheel.path))
    yield _File("LICENCES.txt", "".join(credits).encode())


def _launcher(system: System) -> bytes:
    folder = resources.files("p2p_universalis.kit") / "launchers"
    is_batch = system.launcher.endswith(".bat")
    text = (folder / ("windows.bat" if is_batch else "unix.sh")).read_text(encoding="utf-8")
    return text.replace("\n", "\r\n" if is_batch else "\n").encode()


def _unzipped(path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, archive.read(member)


# Files bear today's date. With a fixed one, a newer game unpacked over an older one could run
# the older one's compiled code.


def _write_zip(output: BinaryIO, files: Iterable[_File]) -> None:
    with zipfile.ZipFile(output, "w") as archive:
        for file in files:
            member = zipfile.ZipInfo(f"{FOLDER}/{file.name}", time.localtime()[:6])
            member.create_system = 3  # Unix, or a Mac would ignore the mode.
            member.external_attr = (stat.S_IFREG | file.mode) << 16
            archive.writestr(member, file.data, zipfile.ZIP_DEFLATED)


def _write_tar(output: BinaryIO, files: Iterable[_File]) -> None:
    with tarfile.open(fileobj=output, mode="w:gz", compresslevel=6) as archive:
        for file in files:
            member = tarfile.TarInfo(f"{FOLDER}/{file.name}")
            member.size, member.mode, member.mtime = len(file.data), file.mode, int(time.time())
            archive.addfile(member, io.BytesIO(file.data))
