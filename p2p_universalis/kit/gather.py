"""Make a kit: the wheels for each target, the installer, the page and the manifest."""

import hashlib
from collections.abc import Callable
from importlib import metadata, resources
from pathlib import Path

import msgspec

from p2p_universalis.kit.installer import INSTALLER, WHEELS, fill_in
from p2p_universalis.kit.manifest import PAGE, Manifest
from p2p_universalis.kit.page import render_page
from p2p_universalis.kit.repack import PROGRAM, repack
from p2p_universalis.kit.targets import TARGETS, Target
from p2p_universalis.kit.wheels import Unavailable, Wheelhouse

# What file managers drop into any folder that they show.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def gather(
    folder: Path, *, online: bool, report: Callable[[Target, Unavailable | None], None]
) -> Manifest:
    """Fill a new or empty folder, or renew a kit. Any other folder raises NotAKit."""
    version = metadata.version(PROGRAM)
    folder.mkdir(parents=True, exist_ok=True)
    if any(path.name not in _LITTER for path in folder.iterdir()):
        Manifest.read(folder)
    # Empty until the end, so that a kit left half made is known as one.
    Manifest(1, version, {}, {}).write(folder)
    (folder / WHEELS).mkdir(exist_ok=True)
    wheelhouse = Wheelhouse(folder / WHEELS, repack(PROGRAM, folder / WHEELS), online=online)

    served: dict[str, list[str]] = {}
    for target in dict.fromkeys([*TARGETS, Target.here()]):
        try:
            served[target.key] = sorted(path.name for path in wheelhouse.wheels_for(target))
        except Unavailable as lack:
            report(target, lack)
        else:
            report(target, None)

    sha256 = {
        name: hashlib.sha256((folder / WHEELS / name).read_bytes()).hexdigest()
        for name in sorted(set().union(*served.values()))
    }
    manifest = Manifest(1, version, served, sha256)
    installer = resources.files("p2p_universalis.kit") / "installer.py"
    listed = msgspec.json.encode(manifest).decode()
    (folder / INSTALLER).write_bytes(fill_in(installer.read_bytes(), "KIT", listed))
    (folder / PAGE).write_text(render_page(manifest), encoding="utf-8")
    manifest.write(folder)
    return manifest
