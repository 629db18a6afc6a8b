"""Counts a hall's mDNS packets for docs/networks.md. As root: python -m tests.lanparty.traffic"""

import argparse
import tempfile
import threading
import time

from tests.lan import Lan
from tests.lanparty.hall import TITLES, count_mdns
from tests.lanparty.room import Room, listing, open_lobby, start
from tests.players import Players


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lobbies", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--ipv6", action="store_true", help="as well as IPv4")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Lan() as lan, Players(folder) as players:
        room = Room(lan, players, threading.Lock())
        for number in range(4):
            corner = room.laptop(f"corner {number}", ipv6=options.ipv6)
            start(corner, "tables", *TITLES[:10]).event("tables")
        time.sleep(2)  # The last table announces itself twice.
        lobbies = [room.laptop(f"lobby {n}", ipv6=options.ipv6) for n in range(options.lobbies)]
        listed = [listing(open_lobby(one), lambda tables: len(tables) == 40) for one in lobbies]
        print("All listed in", ", ".join(f"{one['seconds']:.2f} s" for one in listed))
        time.sleep(2)  # The last lobby's query is still being answered.
        count, totals = count_mdns(lan.host(ipv6=options.ipv6)), [0]
        for _ in range(options.seconds // 10):
            time.sleep(10)
            totals.append(count())
        for lobby in lobbies:
            assert all(len(event["tables"]) == 40 for event in lobby.events[lobby.looked :])
        worst = max(later - earlier for earlier, later in zip(totals, totals[3:], strict=False))
        print(f"Packets a second: {totals[-1] / options.seconds:.2f}")
        print(f"In the busiest 30 s: {worst / 30:.2f}. Running total, every 10 s: {totals}")


if __name__ == "__main__":
    main()
