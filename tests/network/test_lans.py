"""Which interfaces the layer uses. tests/lanparty has the whole program on bad networks."""

import os
from concurrent.futures import ThreadPoolExecutor

from tests.lan import Lan, require_namespaces
from tests.network.laptop import Laptop, wait


def talk(speaker, *listeners):
    text = os.urandom(4).hex()
    wait(lambda: speaker("say", text) or all(text in each["heard"] for each in listeners))


def invitation(laptop):
    return laptop["addresses"][0]


def signs(laptop):
    return {sign for sign, _ in laptop("doctor")}


def a_cable_plugged_in_late(lan):
    a, b = Laptop(lan.host()), Laptop(lan.host())
    with a.host.unplug():
        wait(lambda: "state UP" not in a.host.sh("ip link show eth0"))
        a("host")
        assert invitation(a).startswith("127.0.0.1:")
    wait(lambda: b("tables") == [["10.77.0.1"]])


def confined_to_loopback(lan):
    here, there = lan.host(ipv6=True), lan.host()
    # Another program on this machine joins the group on eth0, which Linux would share with ours.
    confined, free, far = Laptop(here, "127.0.0.1"), Laptop(here), Laptop(there)
    far("host")
    wait(lambda: free("tables") == [["10.77.0.2"]])
    confined("host")
    wait(lambda: confined("tables"))
    assert confined("join", invitation(far)) == "Unreachable"
    port = invitation(confined).split(":")[1]
    assert far("join", f"{here.ipv4}:{port}") == "Unreachable"
    assert confined("tables") == [["127.0.0.1"]]
    (own,) = wait(lambda: far("tables"))
    assert set(own) <= {"10.77.0.2", "127.0.0.1", "::1"}


def confined_to_an_address_that_comes_later(lan):
    a, b = Laptop(lan.host(), "10.77.5.5"), Laptop(lan.host(), "10.77.0.2")
    assert signs(a) == {"confined", "absent", "no-network"}
    a("host")
    wait(lambda: a["discovery"] == "no-interface")
    a.host.sh("ip addr add 10.77.5.5/16 dev eth0")
    assert b("join") == "seated"
    talk(a, b)
    assert wait(lambda: b("tables") and a["addresses"]) == [invitation(a)]
    assert "10.77.0.1" not in b("tables")[0]


NETWORKS = [
    a_cable_plugged_in_late,
    confined_to_loopback,
    confined_to_an_address_that_comes_later,
]


def play(network):
    with Lan() as lan:
        network(lan)


def test_networks():
    """Side by side, as each spends its time waiting out real time-outs."""
    require_namespaces()
    with ThreadPoolExecutor() as pool:
        runs = {network.__name__: pool.submit(play, network) for network in NETWORKS}
    if failed := {name: error for name, run in runs.items() if (error := run.exception())}:
        raise ExceptionGroup(", ".join(failed), list(failed.values()))
