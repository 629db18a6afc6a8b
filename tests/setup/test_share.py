import http.client
import json
import shutil
import signal
import socket
import subprocess
import sys

import pytest

from p2p_universalis.kit.installer import INSTALLER
from p2p_universalis.kit.manifest import NotAKit
from p2p_universalis.kit.share import Kit, sharing
from tests.setup.helpers import UNIVERSALIS


def get(address, path, **headers):
    connection = http.client.HTTPConnection(*address, timeout=60)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


@pytest.fixture
def folder(kit, tmp_path):
    (tmp_path / "secret").write_text("secret")
    return shutil.copytree(kit, tmp_path / "kit")


@pytest.fixture
def address(folder):
    with sharing(Kit(folder), ["127.0.0.1"], 0, lambda visitor, name: None) as (address,):
        yield address


def test_serves_the_kit_and_nothing_else(folder, address):
    page = get(address, "/")[1].decode()
    assert all(text in page for text in ("Download the installer", "Скачайте", INSTALLER))
    wheel = next(folder.glob("wheels/*.whl"))
    assert get(address, f"/wheels/{wheel.name}") == (200, wheel.read_bytes())

    (folder / "notes.txt").write_text("dropped here by mistake")
    for path in (
        "/notes.txt",
        "/wheels/",
        "/../secret",
        "/%2e%2e/secret",
        "/wheels/..\\..\\secret",
        "/%00",
        f"/{folder.parent}/secret",
    ):
        assert get(address, path)[0] == 404, path

    wheel.unlink()
    wheel.symlink_to(folder.parent / "secret")
    assert get(address, f"/wheels/{wheel.name}")[0] == 404


def test_the_installer_is_told_where_it_came_from(address):
    assert (
        b"\nSHARE = 'http://box.local:1/'" in get(address, f"/{INSTALLER}", Host="box.local:1")[1]
    )
    odd = get(address, f"/{INSTALLER}", Host="'; print(1) #")[1]
    assert f"\nSHARE = 'http://{address}/'".encode() in odd


@pytest.mark.parametrize("fault", ["no manifest", "nested", "outside", "missing wheel", "link"])
def test_refuses_what_is_not_a_whole_kit(folder, fault):
    Kit(folder)
    manifest = folder / "kit.json"
    if fault == "no manifest":
        manifest.unlink()
    elif fault == "nested":
        manifest.write_text('{"x":' + "[" * 100_000)
    elif fault == "outside":
        (folder.parent / "other.whl").touch()
        listed = json.loads(manifest.read_text())
        manifest.write_text(json.dumps({**listed, "sha256": {"../../other.whl": ""}}))
    elif fault == "missing wheel":
        next(folder.glob("wheels/pip-*")).unlink()
    else:
        (folder / "wheels").symlink_to((folder / "wheels").rename(folder.parent / "elsewhere"))
    with pytest.raises(NotAKit):
        Kit(folder)


@pytest.mark.skipif(sys.platform != "linux", reason="needs SIGINT and all of 127.0.0.0/8")
def test_takes_another_port_stays_confined_and_stops_quietly(kit):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = taken.getsockname()[1]
        share = subprocess.Popen(
            [*UNIVERSALIS, "share", kit, f"--port={busy}"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A shell's background jobs inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            url = next(line for line in share.stdout if "http://127.0.0.1:" in line)
            port = int(url.rpartition(":")[2].strip("/\n"))
            assert port != busy
            assert get(("127.0.0.1", port), "/")[0] == 200
            # This bind would fail if the share listened on every address.
            socket.create_server(("127.0.0.2", port)).close()
            share.send_signal(signal.SIGINT)
            assert share.communicate(timeout=60)[1] == ""
            assert share.returncode == 130
        finally:
            share.kill()
