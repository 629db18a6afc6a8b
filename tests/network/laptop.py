"""A seat in a process of its own, and its remote control. They talk in lines of JSON."""

import asyncio
import json
import subprocess
import sys
import time
from pathlib import Path

from p2p_universalis.network.addresses import parse_address
from p2p_universalis.network.discovery.browser import Browser
from p2p_universalis.network.doctor import examine
from p2p_universalis.network.pairing.failures import PairingFailure
from p2p_universalis.network.pairing.joining import pair
from tests.network.seats import Seat, new_key

CODE = "417-tiger-apple-moon"


class Program:
    def __init__(self, interfaces):
        self.interfaces = interfaces
        self.browser = None

    async def host(self):
        return await self._sit(Seat(interfaces=self.interfaces, codes={"seat": CODE}))

    async def join(self, address=None, timeout=30):
        key, address = new_key(), address and parse_address(address)
        try:
            paired = await pair(CODE, key, b"", self.interfaces, address, timeout=timeout)
        except PairingFailure as error:
            return type(error).__name__
        seat = Seat(paired.table, key, self.interfaces, known=paired.known)
        seat.admitted.add(paired.peer)
        return await self._sit(seat)

    async def _sit(self, seat):
        self.seat = seat
        await seat.mesh.start()
        seat.advertise()
        return "seated"

    async def say(self, text):
        for peer in self.seat.mesh.links:
            self.seat.mesh.send(peer, text.encode())

    async def status(self):
        mesh = self.seat.mesh
        return {
            "discovery": mesh.discovery.value,
            "addresses": list(map(str, mesh.addresses)),
            "heard": [frame.decode() for frames in self.seat.frames.values() for frame in frames],
        }

    async def tables(self):
        """The hosts of each table in sight."""
        if self.browser is None:
            self.browser = Browser(self.interfaces)
            await self.browser.start()
        return [[address.host for address in table.addresses] for table in self.browser.tables]

    async def doctor(self):
        return [[found.sign.value, found.subject] for found in await examine(self.interfaces)]


async def main():
    program = Program(sys.argv[1:] or None)
    while line := await asyncio.to_thread(sys.stdin.readline):
        name, *arguments = json.loads(line)
        print(json.dumps(await getattr(program, name)(*arguments)), flush=True)


class Laptop:
    def __init__(self, host, *interfaces):
        self.host = host
        self.process = host.popen(
            [sys.executable, "-m", "tests.network.laptop", *interfaces],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,  # So that a logged traceback fails the test.
            text=True,
            cwd=Path(__file__).parents[2],
        )

    def __call__(self, *command):
        print(json.dumps(command), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def __getitem__(self, field):
        return self("status")[field]


def wait(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


if __name__ == "__main__":
    asyncio.run(main())
