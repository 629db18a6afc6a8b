"""What a guest and the friend who shares the kit do, whatever the guest's system."""

import re
import subprocess

from tests.players import agree
from tests.setup.helpers import UNIVERSALIS

UNCONFINED = {"UNIVERSALIS_INTERFACES": None}


def download(kit, friend, guest, system, folder):
    """Follow the link that the share's page has for a system, with no route out."""
    assert guest.sh("ip route show default") == ""
    command = [*UNIVERSALIS, "share", kit, "--interfaces", friend.ipv4]
    share = friend.popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    url = next(line.strip() for line in share.stdout if "http://" in line)
    page = guest.sh(f"curl -fsS --noproxy '*' {url}")
    name = re.search(f'data-system="{system}".*?href="(.*?)"', page, re.S)[1]
    guest.sh(f"curl -fsS --noproxy '*' -o '{folder / name}' {url}{name}")
    share.kill()
    return folder / name


def begin(host, guest):
    """The guest finds the table by its code alone. Play goes as far as the first bid."""
    guest.join(host.host().code).seated()
    agree(host, guest, online=[host.name, guest.name])
    host.play("/start", "/pass")
    guest.until(turn=guest.name)
    guest.play("/tenet Без интернета")
    while (state := agree(host, guest))["phase"] == "tenets":
        (host if state["turn"] == host.name else guest).play("/pass")
    assert (state["phase"], state["coins"]) == ("bidding", {host.name: 25, guest.name: 24})
