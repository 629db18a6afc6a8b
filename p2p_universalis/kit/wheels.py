"""A folder of wheels, and finding or downloading all that one target needs."""

import re
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from email import message_from_bytes
from enum import Enum, auto
from functools import cached_property
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename

from p2p_universalis.kit.repack import repack
from p2p_universalis.kit.targets import Target
from p2p_universalis.system import replace

# As pip and rattler put it.
_OFFLINE_SIGNS = re.compile(
    "connection broken|NewConnectionError|timed out|ProxyError|error sending request"
)


class Shortage(Enum):
    OFFLINE = auto()
    NO_WHEEL = auto()
    CLASH = auto()
    DOWNLOAD_FAILED = auto()


@dataclass
class Unavailable(Exception):
    """Why a target cannot be served; `detail` is a requirement, or a tool's last words."""

    why: Shortage
    detail: str = ""


class Wheel:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name, self.version, _build, self.tags = parse_wheel_filename(path.name)
        with zipfile.ZipFile(path) as archive:
            (inside,) = (
                name
                for name in archive.namelist()
                if name.partition(".dist-info/")[2] == "METADATA"
            )
            self._metadata = message_from_bytes(archive.read(inside))
        self.dist_info = inside.partition("/")[0]

    @property
    def licence(self) -> str:
        """Its name, from whichever field the wheel has."""
        fields = self._metadata
        classifiers = [line for line in fields.get_all("Classifier", []) if "License ::" in line]
        named = ", ".join(line.rpartition(":: ")[2] for line in classifiers)
        found = fields.get("License-Expression") or named or fields.get("License", "not stated")
        return found.partition("\n")[0]

    @cached_property
    def requires(self) -> list[Requirement]:
        return [Requirement(line) for line in self._metadata.get_all("Requires-Dist", [])]

    def meets(self, requirement: Requirement) -> bool:
        return self.name == canonicalize_name(requirement.name) and requirement.specifier.contains(
            self.version, prereleases=True
        )

    def suits(self, target: Target) -> bool:
        pythons = SpecifierSet(self._metadata.get("Requires-Python", ""))
        return not self.tags.isdisjoint(target.wheel_tags) and target.python in pythons


class Wheelhouse:
    """Wheels from an earlier run are used again, so an interrupted kit resumes."""

    def __init__(self, folder: Path, program: Path, *, online: bool) -> None:
        self._folder = folder
        self.online = online
        self._program = Wheel(program)
        self._wheels: list[Wheel] = []
        for path in folder.glob("*.whl"):
            try:
                with zipfile.ZipFile(path) as archive:
                    if archive.testzip() is None:
                        self._wheels.append(Wheel(path))
            except (ValueError, EOFError, zipfile.BadZipFile, zlib.error):
                continue  # Damaged: it is fetched again if it is needed.

    def wheels_for(self, target: Target) -> list[Path]:
        """The program and all that it needs there, level by level."""
        chosen = {self._program.name: self._program}
        level = {need for need in self._program.requires if target.needs(need, set())}
        seen: set[Requirement] = set()
        while level:
            seen |= level
            needs = sorted(level, key=str)
            fresh = [need for need in needs if canonicalize_name(need.name) not in chosen]
            # One call for the whole level is the quick way; what it misses is tried singly.
            self._download(
                [pin for pin in map(_pinned, fresh) if not self._find(pin, target)], target
            )
            level = set()
            for need in needs:
                name = canonicalize_name(need.name)
                wheel = chosen[name] = chosen.get(name) or self._obtain(need, target)
                if not wheel.meets(need):
                    raise Unavailable(Shortage.CLASH, f"{need.name}{need.specifier}")
                level |= {more for more in wheel.requires if target.needs(more, need.extras)}
            level -= seen
        return [wheel.path for wheel in chosen.values()]

    def _obtain(self, need: Requirement, target: Target) -> Wheel:
        """The version that runs here if it is built for the target, else the newest that is."""
        failure = None
        for choice in dict.fromkeys([_pinned(need), Requirement(f"{need.name}{need.specifier}")]):
            if not self._find(choice, target):
                failure = self._download([choice], target)
            if wheel := self._find(choice, target):
                return wheel
            if target == Target.here() and (wheel := self._repack(need)):
                return wheel
        raise failure or Unavailable(Shortage.NO_WHEEL, f"{need.name}{need.specifier}")

    def _find(self, need: Requirement, target: Target) -> Wheel | None:
        fitting = (wheel for wheel in self._wheels if wheel.meets(need) and wheel.suits(target))
        return max(fitting, key=lambda wheel: (wheel.version, wheel.path), default=None)

    def _repack(self, need: Requirement) -> Wheel | None:
        try:
            self._wheels.append(Wheel(repack(need.name, self._folder)))
        except (metadata.PackageNotFoundError, LookupError):
            return None
        return self._wheels[-1]

    def _download(self, needs: Sequence[Requirement], target: Target) -> Unavailable | None:
        if not needs:
            return None
        if not self.online:
            return Unavailable(Shortage.OFFLINE)
        there = ["--implementation=cp", f"--python-version={target.python}"]
        there += [f"--platform={platform}" for platform in target.platforms]
        # Only whole files get into the wheelhouse.
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            try:
                run_pip("download", *there, f"--dest={scratch}", needs=list(map(str, needs)))
            except Unavailable as lack:
                self.online = lack.why is not Shortage.OFFLINE
                return lack
            for path in Path(scratch).glob("*.whl"):
                self._wheels.append(Wheel(replace(path, self._folder / path.name)))
        return None


def run_pip(*arguments: str, needs: Sequence[str]) -> None:
    """Get just these wheels, without what they depend on. Raises Unavailable."""
    options = ["--no-deps", "--only-binary=:all:", "--disable-pip-version-check", "--no-input"]
    options += ["--retries=2", "--timeout=20"]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "pip", *arguments, *options, *needs],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
    if done.returncode == 0:
        return
    if network := network_failure(done.stderr):
        raise network
    if "No matching distribution" in done.stderr:
        raise Unavailable(Shortage.NO_WHEEL, ", ".join(needs))
    raise Unavailable(Shortage.DOWNLOAD_FAILED, done.stderr.strip().rpartition("\n")[2])


def network_failure(output: str) -> Unavailable | None:
    if not _OFFLINE_SIGNS.search(output):
        return None
    # A refused certificate shows the same signs, but is a wrong clock or a proxy.
    if refusal := re.search(r"(?i)(invalid peer )?certificate[^\n]{0,80}", output):
        return Unavailable(Shortage.DOWNLOAD_FAILED, refusal[0])
    return Unavailable(Shortage.OFFLINE)


def _pinned(need: Requirement) -> Requirement:
    """The requirement without its marker, and held to the installed version if that will do."""
    try:
        version = metadata.version(need.name)
    except metadata.PackageNotFoundError:
        version = None
    if version and need.specifier.contains(version, prereleases=True):
        return Requirement(f"{need.name}=={version}")
    return Requirement(f"{need.name}{need.specifier}")
