"""The systems and Pythons that a kit serves, and which wheels suit each."""

from dataclasses import dataclass
from functools import cached_property

from packaging import tags
from packaging.requirements import Requirement

from p2p_universalis.kit.installer import this_target

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# The Python that a download carries. It is the newest that the tests can run under Wine 8.
CARRIED = "3.11"

# The oldest systems that we promise to serve: glibc 2.28 dates from 2018, macOS 11 from 2020.
GLIBC = 28
MACOS = (11, 0)


@dataclass(frozen=True)
class Target:
    system: str
    machine: str
    python: str

    @property
    def key(self) -> str:
        """How the manifest and the installer name it."""
        return f"{self.system}-{self.machine}-{self.python}"

    def __str__(self) -> str:
        return f"{self.computer}, Python {self.python}"

    @property
    def computer(self) -> str:
        names = {"linux": "Linux", "macos": "macOS", "windows": "Windows"}
        return f"{names.get(self.system, self.system)} {self.machine}"

    @property
    def platforms(self) -> list[str]:
        if self.system == "macos":
            return list(tags.mac_platforms(MACOS, self.machine))
        if self.system == "windows":
            return ["win_amd64"]
        kinds = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, GLIBC + 1))]
        return [f"{kind}_{self.machine}" for kind in kinds]

    @cached_property
    def wheel_tags(self) -> frozenset[tags.Tag]:
        version = tuple(map(int, self.python.split(".")))
        interpreter = "cp" + self.python.replace(".", "")
        return frozenset(
            [
                *tags.cpython_tags(version, [interpreter], self.platforms),
                *tags.compatible_tags(version, interpreter, self.platforms),
            ]
        )

    def needs(self, requirement: Requirement, extras: set[str]) -> bool:
        """Judge a requirement's marker there. pip would judge it here, even with --platform."""
        if requirement.marker is None:
            return True
        sys_platform, platform_system = {
            "linux": ("linux", "Linux"),
            "macos": ("darwin", "Darwin"),
            "windows": ("win32", "Windows"),
        }.get(self.system, (self.system, self.system))
        there = {
            "os_name": "nt" if self.system == "windows" else "posix",
            "sys_platform": sys_platform,
            "platform_system": platform_system,
            "platform_machine": "AMD64" if self.system == "windows" else self.machine,
            "platform_python_implementation": "CPython",
            "implementation_name": "cpython",
            "implementation_version": f"{self.python}.0",
            "python_full_version": f"{self.python}.0",
            "python_version": self.python,
        }
        return any(requirement.marker.evaluate({**there, "extra": name}) for name in {"", *extras})

    @classmethod
    def named(cls, key: str) -> "Target":
        return cls(*key.split("-"))

    @classmethod
    def here(cls) -> "Target":
        return cls.named(this_target())


@dataclass(frozen=True)
class System:
    """The computers that one download serves."""

    key: str
    title: str
    name: str
    machines: tuple[str, ...]
    archive: str
    launcher: str

    def __str__(self) -> str:
        return self.title

    def targets(self, python: str = CARRIED) -> list[Target]:
        return [Target(self.name, machine, python) for machine in self.machines]


SYSTEMS = (
    # Windows 11 on Arm runs x86-64 programs.
    System(
        "windows", "Windows", "windows", ("x86_64",), "Universalis-Windows.zip", "Universalis.bat"
    ),
    # Both kinds in one, since a browser does not tell which Mac it is on.
    System(
        "macos",
        "macOS",
        "macos",
        ("arm64", "x86_64"),
        "Universalis-macOS.zip",
        "Universalis.command",
    ),
    System("linux", "Linux", "linux", ("x86_64",), "Universalis-Linux.tar.gz", "Universalis.sh"),
    System(
        "linux-arm",
        "Linux (Arm)",
        "linux",
        ("aarch64",),
        "Universalis-Linux-Arm.tar.gz",
        "Universalis.sh",
    ),
)
