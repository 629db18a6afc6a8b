"""A laptop with only Python, on a LAN with no route out, gets the game from a friend's share."""

import os
import subprocess
from importlib.metadata import version

from p2p_universalis.kit.installer import INSTALLER
from tests.lan import Lan
from tests.players import Players, agree
from tests.setup.helpers import BARE_PYTHON, UNIVERSALIS

DOWNLOAD = "import sys, urllib.request; urllib.request.urlretrieve(*sys.argv[1:])"
NATIVE_LIBRARIES = "import automerge.core, cryptography.x509, msgspec, rpds, zeroconf"


def laptop(home):
    """Options for a process on a laptop of its own: none of our settings, and no confinement."""
    home.mkdir(exist_ok=True)
    return {"cwd": home, "env": {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C"}}


def install_from_share(kit, friend, friends, newcomer, newcomers):
    """Do as the share's page says, stop the share, and return the command that opens the game."""
    share = friend.popen([*UNIVERSALIS, "share", kit], stdout=subprocess.PIPE, text=True, **friends)
    url = next(line.strip() for line in share.stdout if "http://" in line)
    assert url.startswith(f"http://{friend.ipv4}:")

    fetched = newcomer.run([*BARE_PYTHON, "-c", DOWNLOAD, url + INSTALLER, INSTALLER], **newcomers)
    assert fetched.returncode == 0, fetched.stderr
    game = [*BARE_PYTHON, INSTALLER]
    installed = newcomer.run([*game, "--no-start"], **newcomers)
    assert installed.returncode == 0, installed.stderr
    share.kill()
    share.wait()
    return game


def test_a_newcomer_installs_with_no_internet_and_joins(kit, tmp_path):
    friends, newcomers = laptop(tmp_path / "friend"), laptop(tmp_path / "новичок")
    with Lan() as lan, Players(tmp_path) as players:
        friend, newcomer = lan.host(), lan.host()
        friend.add_dead_end("docker0", "10.1.0.1/16")
        assert newcomer.sh("ip route show default") == ""
        assert newcomer.run([*BARE_PYTHON, "-c", NATIVE_LIBRARIES], **newcomers).returncode != 0

        game = install_from_share(kit, friend, friends, newcomer, newcomers)

        opened = newcomer.run([*game, "--version"], **newcomers)
        assert (opened.stdout, opened.stderr) == (f"universalis {version('p2p-universalis')}\n", "")
        assert "Ошибка:" in newcomer.run([*game, "--language=ru", "--bad"], **newcomers).stderr
        python = newcomers["cwd"] / "universalis-program/bin/python"
        loaded = newcomer.run([python, "-c", NATIVE_LIBRARIES], **newcomers)
        assert loaded.returncode == 0, loaded.stderr

        anywhere = {"UNIVERSALIS_INTERFACES": None}
        ann = players.new("Ann", prefix=friend.command([]), env=anywhere).host()
        ben = players.new("Ben", prefix=newcomer.command([]))
        ben.program, ben.env = [*BARE_PYTHON, newcomers["cwd"] / INSTALLER], newcomers["env"]
        ben.join(ann.code).seated()
        ann.play("/start", "/pass")
        ben.until(turn="Ben")
        ben.play("/tenet No internet")
        assert agree(ann, ben)["coins"] == {"Ann": 25, "Ben": 24}
