"""Make a kit: a download for each system, wheels for the installer, the page and the manifest."""

import hashlib
from collections.abc import Callable, Sequence
from importlib import metadata, resources
from pathlib import Path

import msgspec

from p2p_universalis.kit.installer import INSTALLER, WHEELS, fill_in
from p2p_universalis.kit.manifest import PAGE, Manifest
from p2p_universalis.kit.page import render_page
from p2p_universalis.kit.portable import Parts, pack
from p2p_universalis.kit.repack import PROGRAM, repack
from p2p_universalis.kit.runtime import RUNTIMES, obtain_runtime
from p2p_universalis.kit.targets import PYTHONS, SYSTEMS, System, Target
from p2p_universalis.kit.wheels import Unavailable, Wheelhouse

Step = System | Target
"""A system's download, or the wheels for a Python that the newcomer has."""

# What file managers drop into any folder that they show.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def plan(systems: Sequence[System] | None = None) -> list[Step]:
    """Unless it is limited to some systems, a kit also serves the Python that makes it."""
    steps: list[Step] = []
    for system in systems or SYSTEMS:
        steps += [target for python in PYTHONS for target in system.targets(python)]
        steps.append(system)
    return steps if systems else list(dict.fromkeys([*steps, Target.here()]))


def gather(
    folder: Path,
    steps: Sequence[Step],
    *,
    online: bool,
    report: Callable[[Step, Unavailable | None], None],
) -> Manifest:
    """Fill a new or empty folder, or renew a kit. Any other folder raises NotAKit."""
    version = metadata.version(PROGRAM)
    folder.mkdir(parents=True, exist_ok=True)
    if any(path.name not in _LITTER for path in folder.iterdir()):
        Manifest.read(folder)
    # Empty until the end, so that a kit left half made is known as one.
    Manifest(1, version, {}, {}).write(folder)
    for system in SYSTEMS:  # They hold the game as it was then.
        (folder / system.archive).unlink(missing_ok=True)
    (folder / WHEELS).mkdir(exist_ok=True)
    wheelhouse = Wheelhouse(folder / WHEELS, repack(PROGRAM, folder / WHEELS), online=online)

    served: dict[str, list[str]] = {}
    downloads: dict[str, int] = {}
    for step in steps:
        try:
            if isinstance(step, Target):
                served[step.key] = sorted(path.name for path in wheelhouse.wheels_for(step))
            else:
                downloads[step.archive] = _make_download(step, folder, wheelhouse).stat().st_size
        except Unavailable as lack:
            report(step, lack)
        else:
            report(step, None)

    sha256 = {
        name: hashlib.sha256((folder / WHEELS / name).read_bytes()).hexdigest()
        for name in sorted(set().union(*served.values()))
    }
    manifest = Manifest(1, version, served, sha256, downloads)
    installer = resources.files("p2p_universalis.kit") / "installer.py"
    listed = msgspec.json.encode(manifest).decode()
    (folder / INSTALLER).write_bytes(fill_in(installer.read_bytes(), "KIT", listed))
    (folder / PAGE).write_text(render_page(manifest), encoding="utf-8")
    manifest.write(folder)
    return manifest


def _make_download(system: System, folder: Path, wheelhouse: Wheelhouse) -> Path:
    parts = {}
    for target in system.targets():
        wheels = wheelhouse.wheels_for(target)
        runtime = obtain_runtime(target, folder / RUNTIMES, online=wheelhouse.online)
        parts[target] = Parts(runtime, wheels)
    return pack(system, parts, folder)
