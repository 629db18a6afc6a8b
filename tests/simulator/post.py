"""Play by file: what a bundle holds and who can open it, without the encryption."""

from contextlib import suppress
from typing import NamedTuple

from p2p_universalis.ledger.identity import key_of
from p2p_universalis.storage.failures import StoreFull
from tests.simulator.machine import Crash


class File(NamedTuple):
    readers: set[bytes]
    contents: list[bytes]


def write_file(machine):
    """None if the program is not running, or crashes meanwhile."""

    def write():
        machine.program.admissions.propose()
        exchange = machine.table.exchange
        exchange.finish()
        machine.world.watchdog.sent(machine)
        return File(set(map(key_of, exchange.readers())), list(exchange.entries()))

    file = machine.run(write)
    return None if file is Crash else file


def import_file(machine, file):
    def merge():
        with suppress(StoreFull):
            machine.table.exchange.merge(file.contents)
            machine.program.admissions.propose()
            machine.table.exchange.finish()

    if file and machine.key in file.readers:
        machine.run(merge)
