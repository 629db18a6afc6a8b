"""A Windows laptop, as far as Wine makes one, in a network namespace."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

# Wine 8 lacks this library, from which Rust takes its random numbers.
_RANDOM = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# Under Wine, Python cannot start with a file as its standard error.
_THROUGH_A_PIPE = ["bash", "-c", 'exec "$@" 2> >(exec cat >&2)', "-"]


class Windows:
    """All its sockets belong to Wine's server, so the whole of it lives in `machine`."""

    def __init__(self, folder, machine):
        self.machine, self.drive = machine, folder / "drive_c"
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(folder),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        }
        self.prefix = machine.command([*_THROUGH_A_PIPE, "wine"])

    def install(self):
        self._quietly("wine", "wineboot", "--init")
        self._quietly("wine", "winecfg", "-v", "win10")
        self._quietly("wineserver", "--wait")
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "random.def").write_text(_RANDOM)
            library = self.drive / "windows/system32/bcryptprimitives.dll"
            for command in (
                ["x86_64-w64-mingw32-as", "-o", "empty.o", os.devnull],
                [
                    "x86_64-w64-mingw32-ld",
                    "--shared",
                    "-e0",
                    "-o",
                    library,
                    "empty.o",
                    "random.def",
                ],
            ):
                subprocess.run(command, cwd=scratch, check=True)

    def boot(self):
        """Apart from any program, whose pipes Wine's services would otherwise keep open."""
        self._quietly("wineserver", "--persistent")
        self._quietly("wine", "cmd", "/c", "exit")

    def switch_off(self):
        """Kills every program on it."""
        self._quietly("wineserver", "--kill", check=False)
        self._quietly("wineserver", "--wait")

    def path(self, path):
        """What Windows calls a path of ours."""
        if path.is_relative_to(self.drive):
            return "C:\\" + str(path.relative_to(self.drive)).replace("/", "\\")
        return "Z:" + str(path).replace("/", "\\")

    def unpack(self, archive, name):
        folder = self.drive / name
        shutil.rmtree(folder, ignore_errors=True)
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder)
        return folder

    def run(self, *command, env=None):
        return subprocess.run(
            [*self.prefix, *map(str, command)],
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=self.env | (env or {}),
            cwd=self.drive,
        )

    def _quietly(self, *command, check=True):
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(self.machine.command(command), env=self.env, check=check, **nowhere)
