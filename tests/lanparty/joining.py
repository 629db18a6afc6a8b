"""Networks that make a table hard to find or to reach. The docstrings name the table's rows."""

import subprocess
import sys
import time

from tests.lan import NO_INBOUND, NO_MULTICAST
from tests.lanparty.room import (
    BID,
    begin,
    bid,
    doctor,
    evening,
    framing,
    listing,
    open_lobby,
    scene,
    type_code,
)
from tests.players import agree

HOLD = """
import socket
held = socket.socket(type=socket.{kind})
held.bind(("", {port}))
held.type == socket.SOCK_STREAM and held.listen()
print(flush=True)
input()
"""
SHIFT = """
import time
real, real_ns = time.time, time.time_ns
time.time = lambda: real() + {seconds}
time.time_ns = lambda: real_ns() + {seconds} * 10**9
"""
YEAR = 365 * 24 * 3600


def hold(machine, kind, port):
    script = HOLD.format(kind=kind, port=port)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    holder = machine.popen([sys.executable, "-c", script], **pipes)
    assert holder.stdout.readline()
    return holder


def drop_multicast(*players):
    """As an access point would: a laptop still hears itself."""
    for player in players:
        player.machine.firewall([f"ip saddr != {player.machine.ipv4} {NO_MULTICAST}"])


def wait_for_status(player, condition):
    deadline = time.monotonic() + 60
    while not condition(status := player.play("/status")["text"]):
        assert time.monotonic() < deadline, status
        time.sleep(0.2)


def a_switch(room):
    """A switch with no internet"""
    ann, ben, cyd = room.laptops(3)
    room.gather(ann, ben)
    room.join_cold(cyd, ann)
    begin(ann, ben, cyd)
    bid(ann, ben)
    with room.timing(BID):
        bid(cyd)
        framing(ann, ben, cyd)


def a_dead_first_address(room):
    """docker0 and an idle VPN on both; the table's first address is dead"""
    ann, ben = room.laptops(2)
    for machine in room.lan.hosts:
        machine.add_dead_end("docker0", "172.17.0.1/16")
        machine.add_dead_end("tun0", "10.8.0.2/24")
    ann.machine.sh("ip addr add 10.77.5.5/16 dev eth0")
    for machine, end in (ann.machine, "daddr"), (ben.machine, "saddr"):
        machine.firewall([f'iifname "eth0" ip {end} 10.77.0.1 meta l4proto tcp drop'])
    room.gather(ann, ben)
    assert [table["at"] for table in listing(ben, len)["tables"].values()] == ["10.77.0.1"]
    invited = [address.split(":")[0] for address in ann.event("hosting")["addresses"]]
    assert invited[:2] == ["10.77.0.1", "10.77.5.5"], "the LAN's addresses come first"
    evening(ann, ben)
    with room.idle():
        found = doctor(ben)
    assert found.keys() == {"interface", "vpn", "virtual", "listening", "multicast", "reachable"}
    assert "docker0" in found["virtual"]


def a_vpn(room):
    """A VPN lets the table be seen but not reached; then it is turned off"""
    ann, ben = room.laptops(2)
    ben.machine.add_dead_end("tun0", "10.8.0.2/24")
    # What a VPN client does: a route that is more exact than the LAN's own.
    ben.machine.sh("ip route add 10.77.0.0/24 dev tun0")
    ben.machine.sh("echo 0 | tee /proc/sys/net/ipv4/conf/*/rp_filter")
    code = ann.host().code
    listing(open_lobby(ben), len)
    with room.idle():
        with room.timing(("told why", None)):
            type_code(ben, code)
            refusal = ben.event("refused", kind="unreachable")
        found = doctor(ben)
    assert "in sight" in refusal["reason"] and "VPN" in refusal["reason"]
    assert ben.ended() == 1
    assert "tun0" in found["vpn"] and ann.address in found["unreachable"]
    ben.machine.sh("ip link delete tun0")
    room.join(ben, ann)


def no_multicast(room):
    """Multicast is dropped; joining by address"""
    ann, ben, cyd = room.laptops(3)
    drop_multicast(ann, ben, cyd)
    code = ann.host().code
    ben.join(code)
    with room.idle():
        assert "client isolation" in doctor(cyd)["no-tables"]
        assert "by the address" in ben.event("refused", kind="no_table")["reason"]
    assert ben.ended() == 1
    room.join(ben, ann, ann.address)
    room.join_cold(cyd, ann, ann.address)
    evening(ann, ben, cyd)


def no_inbound(room):
    """Two of three players accept no inbound connection"""
    ann, ben, cyd = room.laptops(3)
    for player in ben, cyd:
        player.machine.firewall([NO_INBOUND])
    room.gather(ann, ben, cyd)
    evening(ann, ben, cyd)
    with room.idle():
        assert "can still join" in doctor(ben)["cannot-listen"]


def port_taken(room):
    """The table's port is taken"""
    ann, ben = room.laptops(2)
    hold(ann.machine, "SOCK_STREAM", 41234)
    assert not ann.host("--port", 41234).address.endswith(":41234")
    room.join(ben, ann)


def port_5353_held(room):
    """Another program holds port 5353; joining by address"""
    ann, ben = room.laptops(2)
    holder = hold(ann.machine, "SOCK_DGRAM", 5353)
    room.join(ben, ann, ann.host().address)
    wait_for_status(ann, lambda text: "port 5353" in text)
    evening(ann, ben)
    with room.idle():
        assert "Avahi" in doctor(ann)["port-taken"]
        holder.kill()
        wait_for_status(ann, lambda text: "port 5353" not in text)


def a_long_title(room):
    """A title of 100 Cyrillic letters and emoji"""
    ann, ben = room.laptops(2)
    title = "Змей🐉Горыныч🔥Ёжик🦔ой" * 5
    assert len(title) == 100
    room.join(ben, ann.host(title=title))
    assert [table["title"] for table in listing(ben, len)["tables"].values()] == [title]
    assert ben.state["title"] == title


def wrong_clocks(room):
    """Clocks 40 years apart"""
    ann, ben = room.laptops(2)
    for player, years in (ann, 10), (ben, -30):
        (site := room.folder / f"site-{player.name}").mkdir()
        (site / "sitecustomize.py").write_text(SHIFT.format(seconds=years * YEAR))
        player.env["PYTHONPATH"] += f":{site}"
        clock = [sys.executable, "-c", "import time; print(time.time())"]
        shown = float(subprocess.check_output(clock, env=player.env))
        assert round((shown - time.time()) / YEAR) == years
    room.gather(ann, ben)
    evening(ann, ben)


def ipv6_only(room):
    """IPv6 only"""
    ann, ben = room.laptops(2, ipv4=False, ipv6=True)
    room.gather(ann, ben)
    assert ann.address.startswith("[fd77::1]:")
    evening(ann, ben)


def a_cable_with_ipv6(room):
    """A cable, IPv6 link-local only; one joins by code, one by address"""
    ann, ben, cyd = room.laptops(3, ipv4=False, link_local=True)
    cyd.machine.firewall([NO_MULTICAST])
    cyd.machine.add_dead_end("eth1", "fe80::99/64")  # The invitation does not say which cable.
    room.gather(ann, ben)
    room.join(cyd, ann, ann.address)
    evening(ann, ben, cyd)
    with room.idle():
        found = doctor(cyd)
    assert "cable" in found["link-local"] and "5353" in found["deaf"]


def a_cable_with_ipv4(room):
    """A cable, 169.254.x.x only"""
    ann, ben = (room.laptop(ipv4=f"169.254.{number}.{number}") for number in (1, 2))
    room.gather(ann, ben)
    evening(ann, ben)


def a_chain(room):
    """A chain A–B–C, in which A and C cannot reach each other"""
    ann, ben, cyd = room.laptops(3)
    room.lan.partition([ann.machine], [cyd.machine])
    room.gather(ben, ann, cyd)
    begin(ben, ann, cyd)
    bid(ann, ben)
    with room.timing(BID):
        bid(cyd)
        framing(ann, ben, cyd)
    scene(ann, cyd, ben)  # Round the table from Ann.


def a_latecomer(room):
    """A latecomer sees the host, but can reach only another player"""
    ann, ben, cyd = room.laptops(3)
    ann.machine.firewall([f"ip saddr {cyd.machine.ipv4} meta l4proto tcp drop"])
    room.gather(ann, ben)
    begin(ann, ben)
    listing(open_lobby(cyd), lambda tables: any(table["started"] for table in tables.values()))
    with room.timing(("code typed until the vote opens", 1)):
        type_code(cyd, ann.code)
        agree(ann, ben, phase="vote")
    ann.play("/vote yes")
    with room.timing(("last vote until seated", None)):
        ben.play("/vote yes")
        cyd.seated()
    agree(ann, ben, cyd, phase="bidding", online=["Ann", "Ben", "Cyd"])
    bid(ann, ben, cyd)
    framing(ann, ben, cyd)
    scene(ann, ben, cyd)
    ben.kill()
    wait_for_status(ann, lambda text: "Cyd is on this network, but there is no direct" in text)


def packet_loss(room):
    """A tenth of all packets is lost, each way"""
    ann, ben = room.laptops(2)
    for machine in room.lan.hosts:
        machine.lose(10)
    try:
        room.gather(ann, ben)
    except AssertionError:
        # The loss is random, and can outlast a join's patience. A player then types the code again.
        if not any(event.get("kind") == "unreachable" for event in ben.events):
            raise
        ben.ended()
        room.join(ben, ann)
    with room.idle():
        begin(ann, ben)
        bid(ann)
    with room.timing(BID):
        bid(ben)
        framing(ann, ben)
    with room.idle():
        scene(ann, ben)


CONDITIONS = [
    a_switch,
    a_dead_first_address,
    a_vpn,
    no_multicast,
    no_inbound,
    port_taken,
    port_5353_held,
    a_long_title,
    wrong_clocks,
    ipv6_only,
    a_cable_with_ipv6,
    a_cable_with_ipv4,
    a_chain,
    a_latecomer,
    packet_loss,
]
