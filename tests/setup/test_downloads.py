"""What goes into a system's download. tests/systems runs the real ones."""

import os
import subprocess
import zipfile

import pytest

from p2p_universalis import system
from p2p_universalis.kit.conda_forge import Package
from p2p_universalis.kit.portable import Parts, pack
from p2p_universalis.kit.runtime import trim
from p2p_universalis.kit.targets import SYSTEMS
from tests.setup.test_kit import wheel

(MAC,) = (one for one in SYSTEMS if one.key == "macos")


def package(name, files, links=None):
    return Package(name, "1", f"{name}-licence", "url", files, links or {}, {"COPYING": b"text"})


def runtime(target):
    python = {
        "bin/python3.11": f'#!/bin/sh\necho {target.machine} "$@"\n'.encode(),
        "lib/python3.11/os.py": b"",
        "lib/python3.11/lib-dynload/_ssl.so": b"@rpath/libssl.3.dylib\0",
        "lib/python3.11/test/test_os.py": b"",
        "include/Python.h": b"",
    }
    ssl = {"lib/libssl.3.1.dylib": b"@rpath/libcrypto.dylib\0", "lib/libcrypto.dylib": b"sums"}
    packages = [
        package("python", python),
        package("openssl", ssl, links={"lib/libssl.3.dylib": "libssl.3.1.dylib"}),
        package("unused", {"lib/libunused.dylib": b""}),
    ]
    return trim(packages, target)


@pytest.fixture
def download(tmp_path):
    parts = {}
    for target in MAC.targets():
        with zipfile.ZipFile(path := tmp_path / f"{target.key}.zip", "w") as archive:
            for name, data in runtime(target).items():
                archive.writestr(name, data)
        parts[target] = Parts(path, [wheel(tmp_path, "paint")])
    with zipfile.ZipFile(pack(MAC, parts, tmp_path)) as archive:
        yield archive


def test_a_runtime_holds_what_python_loads_with_its_licences_and_no_more():
    assert set(runtime(MAC.targets()[0])) == {
        "bin/python3.11",
        "lib/python3.11/os.py",
        "lib/python3.11/lib-dynload/_ssl.so",
        "lib/libssl.3.dylib",
        "lib/libcrypto.dylib",
        "licences/list.txt",
        "licences/python/COPYING",
        "licences/openssl/COPYING",
    }


def test_a_download_credits_all_that_it_carries(download):
    credits = download.read("Universalis/LICENCES.txt").decode()
    assert [credits.count(name) for name in ("openssl-licence", "paint 1", "unused")] == [2, 2, 0]


@pytest.mark.skipif(system.WINDOWS, reason="needs sh")
@pytest.mark.parametrize("machine", ["arm64", "x86_64", "ppc"])
def test_a_mac_starts_its_own_python_out_of_quarantine(download, tmp_path, machine):
    for member in download.infolist():
        path = download.extract(member, tmp_path / "мои загрузки")
        os.chmod(path, member.external_attr >> 16)  # noqa: PTH101
    (tools := tmp_path / "tools").mkdir()
    for name, script in {
        "uname": f'[ "$1" = -s ] && echo Darwin || echo {machine}',
        "xattr": 'echo "$@"',
    }.items():
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o755)
    folder = tmp_path / "мои загрузки/Universalis"
    command = [folder / "Universalis.command", "--plain"]
    done = subprocess.run(command, env={"PATH": tools}, capture_output=True, encoding="utf-8")
    if machine == "ppc":
        assert (done.returncode, "no program for this computer" in done.stderr) == (1, True)
    else:
        assert done.stdout.splitlines() == [
            f"-dr com.apple.quarantine {folder}/program",
            f"{machine} -I -m p2p_universalis --plain",
        ]
