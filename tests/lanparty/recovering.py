"""Links that break in the middle of a bid. Caught up means that everybody sees its result."""

import signal
import time

from tests.lanparty.joining import drop_multicast
from tests.lanparty.room import CAUGHT_UP, begin, bid, doctor, framing, scene
from tests.players import agree


def seat(everyone):
    ann, *guests = everyone
    code = ann.host().code
    for guest in guests:
        guest.join(code).seated()
    begin(*everyone)
    return everyone


def a_partition(room):
    """A partition of two and one heals"""
    ann, ben, cyd = everyone = seat(room.laptops(3))
    fault = room.lan.partition([ann.machine, ben.machine], [cyd.machine])
    bid(*everyone)
    room.outage([ann, ben], [cyd])
    assert [player.state["phase"] for player in everyone] == ["bidding"] * 3
    with room.timing(CAUGHT_UP):
        fault.lift()
        framing(*everyone)
    scene(*everyone)


def a_short_gap(room):
    """A gap of 3 s, too short for the link to be given up"""
    ann, ben = seat(room.laptops(2))
    fault = room.lan.partition([ann.machine], [ben.machine])
    bid(ann, ben)
    time.sleep(3)  # TCP's pauses between retries have doubled four times by then.
    with room.timing(CAUGHT_UP):
        fault.lift()
        framing(ann, ben)


def frozen(room):
    """A laptop sleeps between its bid and its reveal"""
    ann, ben = seat(room.laptops(2))
    bid(ben)
    agree(ann, ben, sealed=["Ben"])
    ben.process.send_signal(signal.SIGSTOP)
    asleep = ben.machine.ignore([ann.machine])  # Its kernel answers nothing either.
    bid(ann)
    room.outage([ann])
    assert ann.state["phase"] == "bidding"
    with room.timing(CAUGHT_UP):
        asleep.lift()
        ben.process.send_signal(signal.SIGCONT)
        framing(ann, ben)


def an_interface_goes_down(room):
    """An interface goes down and comes back"""
    ann, ben = seat(room.laptops(2))
    ben.machine.sh("ip link set eth0 down")
    bid(ann, ben)
    with room.idle():
        assert "cable" in doctor(ben)["no-network"]
    room.outage([ann], [ben])
    with room.timing(CAUGHT_UP):
        ben.machine.sh("ip link set eth0 up")
        framing(ann, ben)


def one_of_two_interfaces_goes_down(room):
    """Of a laptop's two interfaces, the one in use goes down"""
    ann, ben = room.laptops(2)
    ann.machine.sh(f"ip link add name eth1 type veth peer name eth1 netns {ben.machine.pid}")
    for number, machine in enumerate(room.lan.hosts, 1):
        machine.sh(f"ip addr add 10.78.0.{number}/16 dev eth1; ip link set eth1 up")
    seat([ann, ben])
    used = "eth0" if ann.machine.ipv4 in ben.machine.sh("ss -Htn state established") else "eth1"
    with room.timing(CAUGHT_UP):
        ben.machine.sh(f"ip link set {used} down")
        bid(ann, ben)
        framing(ann, ben)


def new_addresses(room):
    """Everybody's address changes"""
    ann, ben = seat(room.laptops(2))
    bid(ann)
    with room.timing(CAUGHT_UP):
        ann.machine.readdress("10.77.9.1")
        ben.machine.readdress("10.77.9.2")
        bid(ben)
        framing(ann, ben)
    assert ann.play("/code")["addresses"][0].startswith("10.77.9.1:")


def restarts_without_mdns(room):
    """Everybody is killed; the guests resume with no mDNS and no host"""
    ann, ben, cyd = everyone = seat(room.laptops(3))
    drop_multicast(*everyone)
    for player in everyone:
        player.kill()
    ben.resume().play("/bid 1")
    with room.timing(("caught up, from a cold start", 3)):
        cyd.resume()
        agree(ben, cyd, sealed=["Ben"])
    bid(cyd, ann.resume())
    framing(*everyone)


CONDITIONS = [
    a_partition,
    a_short_gap,
    frozen,
    an_interface_goes_down,
    one_of_two_interfaces_goes_down,
    new_addresses,
    restarts_without_mdns,
]
