"""A LAN of Linux network namespaces on a bridge, with no route out.

    with Lan() as lan:
        a, b = lan.host(), lan.host()
        process = a.popen([sys.executable, "-m", "..."], stdout=subprocess.PIPE)
        with lan.partition([a], [b]):
            ...

The namespaces have no names. Each lives as long as a process that waits on a pipe from us, so
parallel runs cannot clash and even a killed run leaves none behind. The machine's own namespace
is never touched. Needs root, iproute2, util-linux and nftables.
"""

import contextlib
import itertools
import os
import shutil
import signal
import subprocess
import sys
from functools import cache

# For `Host.firewall`.
NO_INBOUND = "tcp flags & (syn | ack) == syn drop"
NO_MULTICAST = "udp dport 5353 drop"


@cache
def obstacle():
    """Why namespaces cannot be made here, or None."""
    if sys.platform != "linux":
        return "network namespaces need Linux"
    if missing := [tool for tool in ("ip", "nft", "unshare", "nsenter") if not shutil.which(tool)]:
        return f"network namespace tests need {', '.join(missing)}"
    script = "ip link add name br0 type bridge && nft add table inet probe"
    probe = subprocess.run(["unshare", "--net", "sh", "-c", script], capture_output=True, text=True)
    return f"cannot make a network namespace: {probe.stderr.strip()}" if probe.returncode else None


def require_namespaces():
    """Skip the test where there can be no namespaces; in CI, fail it."""
    if reason := obstacle():
        import pytest

        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


class Namespace:
    def __init__(self):
        self._host = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo && exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        if not self._host.stdout.readline():
            raise RuntimeError("unshare failed")
        self.pid = self._host.pid
        self._processes = []
        self._tables = itertools.count()
        # Addresses are usable at once, without a second of duplicate detection.
        self.sh("echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad; ip link set lo up")

    def command(self, argv):
        """`argv` as it must be run to land in here. The process keeps its id."""
        return ["nsenter", f"--net=/proc/{self.pid}/ns/net", *map(str, argv)]

    def run(self, argv, **options):
        options = {"capture_output": True, "text": True, "timeout": 120, **options}
        return subprocess.run(self.command(argv), **options)

    def popen(self, argv, **options):
        """Start a process that is killed, children and all, when the LAN closes."""
        process = subprocess.Popen(self.command(argv), start_new_session=True, **options)
        self._processes.append(process)
        return process

    def sh(self, script, input=None):
        done = self.run(["sh", "-ec", script], input=input)
        if done.returncode:
            raise RuntimeError(f"{script}: {done.stderr}")
        return done.stdout

    def firewall(self, inbound=(), outbound=()):
        """Apply nftables rules until the returned fault is lifted or its `with` block ends."""
        name = f"fault{next(self._tables)}"
        chains = "".join(
            f"chain {hook} {{\ntype filter hook {hook} priority 0\n" + "\n".join(rules) + "\n}\n"
            for hook, rules in (("input", inbound), ("output", outbound))
        )
        self.sh("nft -f -", input=f"table inet {name} {{\n{chains}}}\n")
        return PeerFlaw(lambda: self.sh(f"nft delete table inet {name}"))

    def close(self):
        for process in self._processes:
            if process.returncode is None:  # Not yet reaped, so the id is still ours.
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
                with contextlib.suppress(OSError):
                    pipe.close()
        self._host.kill()
        self._host.communicate()


class PeerFlaw(contextlib.ExitStack):
    def __init__(self, *undo):
        super().__init__()
        for step in undo:
            self.callback(step)

    def lift(self):
        self.close()


class Host(Namespace):
    """A laptop whose `eth0` is plugged into the switch."""

    def __init__(self, switch, number, ipv4, ipv6, link_local):
        super().__init__()
        self._switch = switch
        self._port = f"port{number}"
        self.ipv4 = f"10.77.0.{number}" if ipv4 is True else ipv4 or None
        self.ipv6 = f"fd77::{number}" if ipv6 else None
        self.link_local = f"fe80::{number}" if link_local or ipv6 else None
        self.mac = f"02:77:00:00:00:{number:02x}"
        switch.sh(
            f"ip link add name {self._port} type veth "
            f"peer name eth0 address {self.mac} netns {self.pid}\n"
            f"ip link set {self._port} master br0 up"
        )
        addresses = [(self.ipv4, 16), (self.ipv6, 64), (self.link_local, 64)]
        self.sh(
            "ip link set eth0 addrgenmode none\n"
            + "".join(f"ip addr add {ip}/{bits} dev eth0\n" for ip, bits in addresses if ip)
            + "ip link set eth0 up"
        )

    def unplug(self):
        """Pull the cable: `eth0` loses its carrier until the fault is lifted."""
        self._switch.sh(f"ip link set {self._port} down")
        return PeerFlaw(lambda: self._switch.sh(f"ip link set {self._port} up"))

    def readdress(self, ipv4):
        """Swap the IPv4 address, as a new DHCP lease would."""
        self.sh(f"ip -4 addr flush dev eth0; ip addr add {ipv4}/16 dev eth0")
        self.ipv4 = ipv4

    def add_dead_end(self, name, cidr):
        """An interface that leads nowhere, like `docker0` or an idle VPN's `tun0`."""
        far = f"{self._port}{name}"[:15]
        self._switch.sh(
            f"ip link add name {far} type veth peer name {name} netns {self.pid}\n"
            f"ip link set {far} up"
        )
        self.sh(f"ip addr add {cidr} dev {name}; ip link set {name} up")

    def lose(self, percent):
        """Drop this share of arriving packets at random."""
        return self.firewall([f'iifname "eth0" numgen random mod 100 < {percent} drop'])

    def ignore(self, hosts):
        """Silently drop all that these hosts send here."""
        return self.firewall([f"ether saddr {host.mac} drop" for host in hosts])


class Lan:
    def __init__(self):
        require_namespaces()
        self.hosts = []
        self._switch = Namespace()
        self._switch.sh(
            "echo 1 > /proc/sys/net/ipv6/conf/default/disable_ipv6\n"
            "ip link add name br0 type bridge mcast_snooping 0; ip link set br0 up"
        )

    def host(self, ipv4=True, ipv6=False, link_local=False):
        """A new host. `ipv4` may be an address, such as 169.254.0.1; its network is a /16."""
        host = Host(self._switch, len(self.hosts) + 1, ipv4, ipv6, link_local)
        self.hosts.append(host)
        return host

    def partition(self, side, other):
        """Nothing passes between the two groups of hosts until the fault is lifted."""
        faults = [host.ignore(other) for host in side] + [host.ignore(side) for host in other]
        return PeerFlaw(*(fault.lift for fault in faults))

    def close(self):
        for namespace in (*self.hosts, self._switch):
            namespace.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()
