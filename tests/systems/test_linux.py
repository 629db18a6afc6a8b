"""A Linux laptop with no Python, whose user is not root."""

import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from tests.lan import Lan
from tests.players import Players
from tests.systems.guests import UNCONFINED, begin, download

NOBODY = 65534
ENTER = f"""
mount --rbind /dev "$0/dev"; mount --rbind /proc "$0/proc"
exec chroot --userspec={NOBODY}:{NOBODY} "$0" "$@"
"""
C_LIBRARY = "libm.so.6 libdl.so.2 librt.so.1 libutil.so.1 libpthread.so.0 libgcc_s.so.1"


def bare_system(root):
    """A shell, uname and the C library: less than any Linux has."""
    programs = ["/bin/sh", shutil.which("uname")]
    linked = set(re.findall(r"(/\S+) \(0x", subprocess.check_output(["ldd", *programs], text=True)))
    (libraries,) = {Path(path).parent for path in linked if path.endswith("/libc.so.6")}
    for path in map(Path, [*programs, *linked, *(libraries / name for name in C_LIBRARY.split())]):
        copy = root / path.relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    for name in ("dev", "proc", "tmp", "home/гость"):
        (root / name).mkdir(parents=True)
    os.chown(root / "tmp", NOBODY, NOBODY)
    os.chown(root / "home/гость", NOBODY, NOBODY)
    return root


def test_a_guest_with_nothing_takes_the_download_and_joins(kit_for, tmp_path):
    kit = kit_for("linux")
    root = bare_system(tmp_path / "laptop")
    assert not list(root.rglob("*python*"))
    with Lan() as lan, Players(tmp_path) as players:
        friend, laptop = lan.host(), lan.host()
        with tarfile.open(download(kit, friend, laptop, "linux", tmp_path)) as archive:
            archive.extractall(root / "home/гость/Мои загрузки", filter="data")

        ann = players.new("Ann", prefix=friend.command([]), env=UNCONFINED)
        ben = players.new("Бен", prefix=laptop.command(["unshare", "-m", "sh", "-ec", ENTER, root]))
        ben.program = ["/home/гость/Мои загрузки/Universalis/Universalis.sh"]
        ben.env = {"PATH": os.environ["PATH"], "HOME": "/home/гость"}
        begin(ann, ben)
        assert (ben.quit(), ben.errors) == (0, "")
    assert {path.stat().st_uid for path in root.glob("home/*/.local/**/tables/*/*")} == {NOBODY}
