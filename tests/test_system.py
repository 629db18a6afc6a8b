"""What differs between systems. Where a branch can run anywhere, it is run everywhere."""

import asyncio
import ipaddress
import os
import re
import socket
import struct
import sys
import threading
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import ifaddr
import pytest

from p2p_universalis import system
from p2p_universalis.network import doctor
from p2p_universalis.network.discovery.adverts import Discovery
from p2p_universalis.network.doctor import Level, Sign
from p2p_universalis.network.interfaces import scan
from p2p_universalis.replica.host import PeerFlaw
from p2p_universalis.replica.jobs import Failed, Unpack
from p2p_universalis.replica.process import ProcessWorker
from p2p_universalis.storage.atomic import write_privately
from p2p_universalis.storage.failures import CannotWrite
from p2p_universalis.storage.store import Store
from tests import loopback
from tests.replica.test_process import MESSAGE, RAW, Unscreened, ask
from tests.waiting import until

windows_only = pytest.mark.skipif(not system.WINDOWS, reason="only Windows locks open files")


def test_no_other_module_asks_which_system_this_is():
    package = Path(system.__file__).parent
    asking = re.compile(r"sys\.platform|os\.name\b|platform\.system|os\.fsync")
    found = {path.name for path in package.rglob("*.py") if asking.search(path.read_text("utf-8"))}
    assert found == {"system.py", "installer.py"}  # The installer runs by itself.


@pytest.mark.parametrize("known_to_the_drive", [True, False])
def test_a_mac_flushes_the_drive_itself(known_to_the_drive, tmp_path, monkeypatch):
    calls = []

    def control(descriptor, command):
        calls.append(command)
        if not known_to_the_drive:
            raise OSError("not supported")

    with monkeypatch.context() as mac:
        mac.setattr(sys, "platform", "darwin")
        mac.setattr(system, "fcntl", SimpleNamespace(fcntl=control, F_FULLFSYNC="full"), False)
        mac.setattr(os, "fsync", lambda descriptor: calls.append("plain"))
        write_privately(tmp_path / "seat", b"key")
    assert calls == 2 * (["full"] if known_to_the_drive else ["full", "plain"])  # File and name.
    with closing(Store.open(tmp_path / "game.db")) as store:
        assert store._db.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    (path := tmp_path / "seat").write_bytes(b"old")
    threading.Timer(0.2, path.open("rb").close).start()
    write_privately(path, b"new")
    assert path.read_bytes() == b"new"


@windows_only
def test_a_file_that_stays_open_is_left_whole(tmp_path):
    (path := tmp_path / "seat").write_bytes(b"old")
    with path.open("rb"), pytest.raises(CannotWrite):
        write_privately(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"C:\Я #1\game.db", "file:///C:/%D0%AF%20%231/game.db"),
        (r"\\server\share\game.db", "file:////server/share/game.db"),
        (r"\\?\C:\game.db", "file:////%3F/C:/game.db"),
    ],
)
def test_sqlite_is_never_given_a_host(path, uri):
    assert system.sqlite_uri(PureWindowsPath(path)) == uri


async def test_a_child_that_outgrows_its_memory_is_killed_where_nothing_stops_it(monkeypatch):
    monkeypatch.setattr(system, "LINUX", False)
    monkeypatch.setattr("p2p_universalis.replica.limits.CHILD_BYTES", 100 << 20)  # For us alone.
    with closing(ProcessWorker(job_seconds=1000)) as worker:
        growing = Unscreened("import time; ballast = b'x' * (120 << 20); time.sleep(30)")
        assert await ask(worker, growing) == Failed(PeerFlaw.INFLATED)
        assert await ask(worker, Unpack(MESSAGE)) == {RAW: None}


async def test_connections_reset_before_they_are_accepted_do_not_end_a_listener(monkeypatch):
    monkeypatch.setattr(system, "WINDOWS", True)
    heard = []

    class Hearer(asyncio.Protocol):
        def data_received(self, data):
            heard.append(data)

    listener = socket.create_server((loopback.ADDRESS, 0))
    address = listener.getsockname()
    stop = await system.serve(asyncio.get_running_loop(), listener, Hearer)
    try:
        for _ in range(20):
            with socket.create_connection(address) as rude:
                linger = struct.pack("HH" if os.name == "nt" else "ii", 1, 0)
                rude.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        with socket.create_connection(address) as polite:
            polite.sendall(b"hello")
            await until(lambda: heard == [b"hello"])
    finally:
        stop()


MAC = {
    "lo0": ["127.0.0.1", "::1", "fe80::1"],
    "anpi0": ["fe80::2"],
    "en0": ["fe80::3", "192.168.1.5"],
    "awdl0": ["fe80::4"],
    "llw0": ["fe80::5"],
    "utun0": ["fe80::6"],
    "en5": ["fe80::7"],
}
PC = {
    "Realtek PCIe GbE Family Controller": ["fe80::1", "169.254.1.1"],
    "Microsoft Wi-Fi Direct Virtual Adapter": ["fe80::2", "169.254.1.2"],
    "Intel(R) Wi-Fi 6": ["fe80::3", "192.168.1.5"],
    "Software Loopback Interface 1": ["::1", "127.0.0.1"],
}
HOTSPOT = {"Microsoft Wi-Fi Direct Virtual Adapter #2": ["fe80::4", "192.168.137.1"]}


def adapter(index, name, hosts):
    ips = [ifaddr.IP((host, 0, index) if ":" in host else host, 24, name) for host in hosts]
    return ifaddr.Adapter(name, name, ips, index)


@pytest.mark.parametrize(
    ("adapters", "best"), [(MAC, "192.168.1.5"), (PC, "192.168.1.5"), (HOTSPOT, "192.168.137.1")]
)
def test_the_doctor_raises_no_false_alarm(adapters, best, monkeypatch):
    listed = [adapter(index, *item) for index, item in enumerate(adapters.items(), 1)]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    monkeypatch.setattr(system, "is_connected", lambda *_: True)
    locals_ = scan(None)
    browser = SimpleNamespace(status=Discovery.ON, hearing={locals_[0].name})
    findings = [*doctor._interfaces(locals_), *doctor._multicast(browser, locals_)]
    assert locals_[0].ip == ipaddress.ip_address(best)
    assert {found.sign for found in findings} - {Sign.LINK_LOCAL} == {
        Sign.INTERFACE,
        Sign.MULTICAST,
    }


def test_an_address_that_cannot_be_bound_is_unplugged(monkeypatch):
    monkeypatch.setattr(system, "LINUX", False)
    with monkeypatch.context() as other:
        other.setattr(sys, "platform", "win32")
        found = [
            system.is_connected("", socket.AF_INET, (host, 0))
            for host in (loopback.ADDRESS, "192.0.2.1")
        ]
    assert found == [True, False]


@pytest.mark.parametrize(
    ("name", "sign"), [("WINDOWS", Sign.WINDOWS_FIREWALL), ("MACOS", Sign.MACOS_PERMISSION)]
)
async def test_the_doctor_names_what_each_system_asks_for(name, sign, monkeypatch):
    monkeypatch.setattr(doctor, "LISTEN_TIME", 0)
    monkeypatch.setattr(doctor, "MAX_TABLES", 0)
    monkeypatch.setattr(doctor, "system", SimpleNamespace(**{"WINDOWS": 0, "MACOS": 0, name: 1}))
    levels = {found.sign: found.level for found in await doctor.examine([loopback.ADDRESS])}
    assert levels.keys() & {Sign.WINDOWS_FIREWALL, Sign.MACOS_PERMISSION} == {sign}
    assert levels[sign] is Level.NOTE
