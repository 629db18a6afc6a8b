"""Real processes on the networks that people really have."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.lan import NO_INBOUND, NO_MULTICAST, Lan, require_namespaces
from tests.network.laptop import Laptop, wait


def gather(first, *others, address=None):
    """One hosts, the others join, and everybody admits everybody."""
    first("host")
    for laptop in others:
        assert laptop("join", address and address(first)) == "seated"
    everybody = [first, *others]
    for laptop in everybody:
        laptop("admit", [each["id"] for each in everybody])


def talk(speaker, *listeners):
    text = os.urandom(4).hex()
    wait(lambda: speaker("say", text) or all(text in each["heard"] for each in listeners))


def invitation(laptop):
    return laptop["addresses"][0]


def signs(laptop):
    return {sign for sign, _ in laptop("doctor")}


def ipv6_only(lan):
    a, b = (Laptop(lan.host(ipv4=False, ipv6=True)) for _ in range(2))
    gather(a, b)
    talk(a, b)
    assert invitation(a).startswith("[fd77::1]:")


def ipv6_link_local_only(lan):
    a, b, c = (Laptop(lan.host(ipv4=False, link_local=True)) for _ in range(3))
    c.host.firewall([NO_MULTICAST], [NO_MULTICAST])
    c.host.add_dead_end("eth1", "fe80::99/64")
    gather(a, b)
    assert c("join", invitation(a)) == "seated"  # The invitation has no zone.
    for laptop in (b, c):
        laptop("admit", [b["id"], c["id"]])
    talk(c, a, b)
    assert "link-local" in signs(b)


def ipv4_link_local_only(lan):
    a, b = (Laptop(lan.host(ipv4=f"169.254.{n}.{n}")) for n in (1, 2))
    gather(a, b)
    talk(b, a)


def docker_and_a_vpn(lan):
    hosts = [lan.host(), lan.host()]
    for host in hosts:
        host.add_dead_end("docker0", "172.17.0.1/16")
        host.add_dead_end("tun0", "10.8.0.2/24")
    a, b = map(Laptop, hosts)
    gather(a, b)
    talk(b, a)
    assert invitation(a).startswith("10.77.0.1:")
    assert signs(b) == {"interface", "vpn", "virtual", "listening", "multicast", "reachable"}


def no_multicast(lan):
    a, b, c = (Laptop(lan.host()) for _ in range(3))
    for host in lan.hosts:
        host.firewall([NO_MULTICAST])
    gather(a, b, c, address=invitation)
    talk(b, a, c)
    with c.host.unplug():
        wait(lambda: c["links"] == 0)
    talk(c, a, b)
    assert {"deaf", "no-tables"} <= signs(b)
    assert b("join") == "NoTable"


def no_inbound(lan):
    a, b, c = (Laptop(lan.host()) for _ in range(3))
    b.host.firewall([NO_INBOUND])
    gather(a, b, c)
    talk(b, a, c)
    talk(c, a, b)


def a_firewalled_host(lan):
    a, b = Laptop(lan.host()), Laptop(lan.host())
    a.host.firewall([NO_INBOUND])
    a("host")
    wait(lambda: b("tables"))
    assert b("join", None, 3) == "Unreachable"
    assert ["unreachable", "A table"] in b("doctor")


def a_chain(lan):
    a, b, c = (Laptop(lan.host()) for _ in range(3))
    a.host.firewall([f"ip saddr {c.host.ipv4} meta l4proto tcp drop"])
    gather(b, a, c)
    talk(b, a, c)
    wait(lambda: a["seen"] == c["seen"] == 1)
    assert (a["links"], b["links"], c["links"]) == (1, 2, 1)


def port_5353_held(lan):
    hold = (
        "import socket; s = socket.socket(type=2); s.bind(('', 5353)); print(flush=True); input()"
    )
    host = lan.host()
    holder = host.popen([sys.executable, "-c", hold], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    holder.stdout.readline()
    a, b = Laptop(host), Laptop(lan.host())
    gather(a, b, address=invitation)
    talk(a, b)
    wait(lambda: a["discovery"] == "port-taken")
    assert "port-taken" in signs(a)
    holder.kill()
    wait(lambda: a["discovery"] == "on")


def a_tenth_of_packets_lost(lan):
    a, b = Laptop(lan.host()), Laptop(lan.host())
    for host in lan.hosts:
        host.lose(10)
    gather(a, b)
    talk(a, b)
    talk(b, a)


def a_partition(lan):
    a, b = Laptop(lan.host()), Laptop(lan.host())
    gather(a, b)
    talk(a, b)
    with lan.partition([a.host], [b.host]):
        wait(lambda: a["links"] == b["links"] == 0)
    talk(a, b)


def a_frozen_process(lan):
    a, b = Laptop(lan.host()), Laptop(lan.host())
    gather(a, b)
    talk(a, b)
    b.process.send_signal(signal.SIGSTOP)
    wait(lambda: a["links"] == 0)
    b.process.send_signal(signal.SIGCONT)
    talk(a, b)


def both_addresses_change(lan):
    a, b = Laptop(lan.host()), Laptop(lan.host())
    gather(a, b)
    talk(a, b)
    a.host.readdress("10.77.9.1")
    b.host.readdress("10.77.9.2")
    talk(a, b)
    wait(lambda: invitation(a).startswith("10.77.9.1:"))


def a_cable_plugged_in_late_and_a_killed_table(lan):
    a, b = Laptop(lan.host()), Laptop(lan.host())
    with a.host.unplug():
        wait(lambda: "state UP" not in a.host.sh("ip link show eth0"))
        a("host")
        assert invitation(a).startswith("127.0.0.1:")
    wait(lambda: b("tables") == [["10.77.0.1"]])
    a.process.kill()
    wait(lambda: b("tables") == [], timeout=30)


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
    a_cable_plugged_in_late_and_a_killed_table,
    a_firewalled_host,
    a_partition,
    a_tenth_of_packets_lost,
    a_frozen_process,
    no_multicast,
    port_5353_held,
    ipv6_link_local_only,
    confined_to_loopback,
    docker_and_a_vpn,
    both_addresses_change,
    confined_to_an_address_that_comes_later,
    ipv6_only,
    ipv4_link_local_only,
    no_inbound,
    a_chain,
]


def play(network):
    with Lan() as lan:
        network(lan)


def test_networks():
    """Side by side, as each spends its time waiting out real time-outs."""
    require_namespaces()
    with ThreadPoolExecutor(6) as pool:
        runs = {network.__name__: pool.submit(play, network) for network in NETWORKS}
    if failed := {name: error for name, run in runs.items() if (error := run.exception())}:
        raise ExceptionGroup(", ".join(failed), list(failed.values()))
